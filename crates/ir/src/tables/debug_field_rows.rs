//! The fields of each kind of debug-info node, in the order in which LLVM prints them.

use super::debug_classes::*;
use super::debug_fields::{Field, FieldRule, Holds};
use super::debug_names::Family;
use crate::NodeKind;
use crate::Version::*;

const NOTHING: Classes = Classes::of(&[]);
const CONSTANT: Classes = NOTHING.with(Class::CONSTANT);

const fn only(kind: NodeKind) -> Classes {
    Classes::of(&[kind])
}

macro_rules! fields {
    ($($Kind:ident { $($Field:ident: $holds:expr $(, $option:ident($($argument:expr),*))*;)* })*) => {
        /// The fields of a kind of node. There are at most 32.
        pub const fn fields_of(kind: NodeKind) -> &'static [FieldRule] {
            use Holds::*;
            use NodeKind::*;
            match kind {
                $(NodeKind::$Kind => const {
                    &[$(FieldRule::new(Field::$Field, $holds)$(.$option($($argument),*))*,)*]
                },)*
                _ => &[],
            }
        }
    };
}

fields! {
    Location {
        Line: Unsigned(32);
        Column: Unsigned(16);
        Scope: Metadata, required(), filled(), names(CODE_SCOPE);
        InlinedAt: Metadata, names(only(Location));
        IsImplicitCode: Boolean;
        AtomGroup: Unsigned(64), since(V21);
        AtomRank: Unsigned(8), since(V21);
    }
    Subprogram {
        Name: String;
        LinkageName: String;
        Scope: Metadata, names(SCOPE);
        File: Metadata, names(FILE);
        Line: Unsigned(32);
        Type: Metadata, names(only(SubroutineType));
        IsLocal: Boolean;
        IsDefinition: Boolean, checked();
        ScopeLine: Unsigned(32);
        ContainingType: Metadata, names(TYPE);
        Virtuality: Word(Family::Virtuality), range(0, 2);
        VirtualIndex: Unsigned(32);
        ThisAdjustment: Signed, range(i32::MIN as i128, i32::MAX as i128);
        Flags: Word(Family::Flags);
        SpFlags: Word(Family::SubprogramFlags);
        IsOptimized: Boolean;
        Unit: Metadata, names(only(CompileUnit));
        TemplateParams: Metadata, lists(TEMPLATE_PARAMETER);
        Declaration: Metadata, names(NOTHING.with(Class::DECLARATION));
        RetainedNodes: Metadata, lists(RETAINED);
        ThrownTypes: Metadata, lists(TYPE);
        Annotations: Metadata;
        TargetFuncName: String;
        KeyInstructions: Boolean, since(V21);
    }
    LocalVariable {
        Name: String, checked();
        Arg: Unsigned(16), checked();
        Scope: Metadata, required(), filled(), names(LOCAL_SCOPE);
        File: Metadata, names(FILE);
        Line: Unsigned(32), checked();
        Type: Metadata, names(TYPE);
        Flags: Word(Family::Flags);
        Align: Unsigned(32);
        Annotations: Metadata;
    }
    DerivedType {
        Tag: Word(Family::Tag), required();
        Name: String;
        Scope: Metadata, names(SCOPE);
        File: Metadata, names(FILE);
        Line: Unsigned(32);
        BaseType: Metadata, required(), names(TYPE);
        Size: Size, names(AMOUNT);
        Align: Unsigned(32);
        Offset: Size;
        Flags: Word(Family::Flags);
        ExtraData: Metadata;
        DwarfAddressSpace: Unsigned(32), checked();
        Annotations: Metadata;
        PtrAuthKey: Unsigned(3), since(V19);
        PtrAuthIsAddressDiscriminated: Boolean, since(V19);
        PtrAuthExtraDiscriminator: Unsigned(16), since(V19);
        PtrAuthIsaPointer: Boolean, since(V19);
        PtrAuthAuthenticatesNullValues: Boolean, since(V19);
    }
    SubroutineType {
        Flags: Word(Family::Flags);
        Cc: Word(Family::Convention);
        Types: Metadata, required(), lists(TYPE.with(Class::NULL));
    }
    LexicalBlock {
        Scope: Metadata, required(), filled(), names(CODE_SCOPE);
        File: Metadata;
        Line: Unsigned(32);
        Column: Unsigned(16);
    }
    CompositeType {
        Tag: Word(Family::Tag), required();
        Name: String;
        Scope: Metadata, names(SCOPE);
        File: Metadata, names(FILE);
        Line: Unsigned(32);
        BaseType: Metadata, names(TYPE);
        Size: Size, names(AMOUNT);
        Align: Unsigned(32);
        Offset: Size;
        NumExtraInhabitants: Unsigned(32), since(V20);
        Flags: Word(Family::Flags);
        Elements: Metadata, names(TUPLE);
        RuntimeLang: Word(Family::Language);
        VtableHolder: Metadata, names(TYPE);
        TemplateParams: Metadata, lists(TEMPLATE_PARAMETER);
        Identifier: String;
        Discriminator: Metadata, names(only(DerivedType));
        DataLocation: Metadata;
        Associated: Metadata;
        Allocated: Metadata;
        Rank: Bound;
        Annotations: Metadata;
        Specification: Metadata, since(V20);
        EnumKind: Word(Family::EnumKind), since(V21), range(0, 1);
        BitStride: Metadata, since(V21);
    }
    TemplateTypeParameter {
        Name: String;
        Type: Metadata, required(), names(TYPE);
        Defaulted: Boolean;
    }
    LexicalBlockFile {
        Scope: Metadata, required(), filled(), names(CODE_SCOPE);
        File: Metadata;
        Discriminator: Unsigned(32), required();
    }
    BasicType {
        Tag: Word(Family::Tag);
        Name: String;
        Scope: Metadata, since(V23), names(SCOPE);
        File: Metadata, since(V23), names(FILE);
        Line: Unsigned(32), since(V23);
        Size: Size, names(CONSTANT);
        Align: Unsigned(32);
        DataSize: Unsigned(32), since(V22);
        Encoding: Word(Family::Encoding);
        NumExtraInhabitants: Unsigned(32), since(V20);
        Flags: Word(Family::Flags);
    }
    CommonBlock {
        Scope: Metadata, required(), names(SCOPE);
        Declaration: Metadata, names(only(GlobalVariable));
        Name: String;
        File: Metadata;
        Line: Unsigned(32);
    }
    CompileUnit {
        Language: Word(Family::Language);
        SourceLanguageName: Word(Family::LanguageName), since(V22);
        SourceLanguageVersion: Unsigned(32), since(V22);
        File: Metadata, required(), filled(), names(FILE);
        Producer: String;
        IsOptimized: Boolean;
        Flags: String;
        RuntimeVersion: Unsigned(32);
        SplitDebugFilename: String;
        EmissionKind: Word(Family::Emission), range(0, 3);
        Enums: Metadata, lists(NOTHING.with(Class::ENUMERATION));
        RetainedTypes: Metadata, lists(TYPE.with(Class::DECLARATION));
        Globals: Metadata, lists(only(GlobalVariableExpression));
        Imports: Metadata, lists(only(ImportedEntity));
        Macros: Metadata, lists(MACRO);
        DwoId: Unsigned(64);
        SplitDebugInlining: Boolean;
        DebugInfoForProfiling: Boolean;
        NameTableKind: Word(Family::NameTable), range(0, 3);
        RangesBaseAddress: Boolean;
        Sysroot: String;
        Sdk: String;
        Dialect: Word(Family::Dialect), since(V23), range(1, 2);
    }
    Enumerator {
        Name: String, required();
        Value: Signed, required(), unbounded(), checked();
        IsUnsigned: Boolean;
    }
    File {
        Filename: String, required();
        Directory: String, required();
        Checksumkind: Word(Family::Checksum);
        Checksum: String, checked();
        Source: String;
    }
    FixedPointType {
        Tag: Word(Family::Tag);
        Name: String;
        Scope: Metadata, since(V23), names(SCOPE);
        File: Metadata, since(V23), names(FILE);
        Line: Unsigned(32), since(V23);
        Size: Size, names(CONSTANT);
        Align: Unsigned(32);
        Encoding: Word(Family::Encoding);
        Flags: Word(Family::Flags);
        Kind: Word(Family::FixedPoint), range(0, 2);
        Factor: Signed;
        Numerator: Signed, unbounded();
        Denominator: Signed, unbounded();
    }
    Generic {
        Tag: Word(Family::Tag), required();
        Header: String;
        Operands: List;
    }
    GenericSubrange {
        Count: Bound, names(COMPUTED);
        LowerBound: Bound, names(COMPUTED);
        UpperBound: Bound, names(COMPUTED);
        Stride: Bound, names(COMPUTED);
    }
    GlobalVariable {
        Name: String, filled();
        LinkageName: String;
        Scope: Metadata, names(SCOPE);
        File: Metadata, names(FILE);
        Line: Unsigned(32);
        Type: Metadata, names(TYPE);
        IsLocal: Boolean;
        IsDefinition: Boolean, checked();
        Declaration: Metadata, names(only(DerivedType));
        TemplateParams: Metadata;
        Align: Unsigned(32);
        Annotations: Metadata;
    }
    GlobalVariableExpression {
        Var: Metadata, required();
        Expr: Metadata, required();
    }
    ImportedEntity {
        Tag: Word(Family::Tag), required();
        Name: String;
        Scope: Metadata, required(), names(SCOPE);
        Entity: Metadata, names(ENTITY);
        File: Metadata;
        Line: Unsigned(32);
        Elements: Metadata;
    }
    Label {
        Scope: Metadata, required(), filled(), names(LOCAL_SCOPE);
        Name: String, required();
        File: Metadata, required(), names(FILE);
        Line: Unsigned(32), required();
        Column: Unsigned(16), since(V21);
        IsArtificial: Boolean, since(V21);
        CoroSuspendIdx: Unsigned(64), since(V21);
    }
    Macro {
        Type: Word(Family::MacroKind), required();
        Line: Unsigned(32);
        Name: String, required();
        Value: String;
    }
    MacroFile {
        Type: Word(Family::MacroKind);
        Line: Unsigned(32);
        File: Metadata, required(), names(FILE);
        Nodes: Metadata, lists(MACRO);
    }
    Module {
        Scope: Metadata, required();
        Name: String, required();
        ConfigMacros: String;
        IncludePath: String;
        Apinotes: String;
        File: Metadata;
        Line: Unsigned(32);
        IsDecl: Boolean;
    }
    Namespace {
        Name: String;
        Scope: Metadata, required(), names(SCOPE);
        ExportSymbols: Boolean;
    }
    ObjCProperty {
        Name: String;
        File: Metadata, names(FILE);
        Line: Unsigned(32);
        Setter: String;
        Getter: String;
        Attributes: Unsigned(32);
        Type: Metadata, names(TYPE);
    }
    StringType {
        Tag: Word(Family::Tag);
        Name: String;
        StringLength: Metadata;
        StringLengthExpression: Metadata;
        StringLocationExpression: Metadata;
        Size: Size;
        Align: Unsigned(32);
        Encoding: Word(Family::Encoding);
    }
    Subrange {
        Count: Bound, filled(), range(-1, i64::MAX as i128), names(AMOUNT);
        LowerBound: Bound, names(AMOUNT);
        UpperBound: Bound, names(AMOUNT);
        Stride: Bound, names(AMOUNT);
    }
    SubrangeType {
        Name: String;
        Scope: Metadata;
        File: Metadata;
        Line: Unsigned(32);
        Size: Size, names(CONSTANT);
        Align: Unsigned(32);
        Flags: Word(Family::Flags);
        BaseType: Metadata, names(TYPE);
        LowerBound: Bound, names(AMOUNT.or(only(DerivedType)));
        UpperBound: Bound, names(AMOUNT.or(only(DerivedType)));
        Stride: Bound, names(AMOUNT);
        Bias: Bound, names(AMOUNT);
    }
    TemplateValueParameter {
        Tag: Word(Family::Tag);
        Name: String;
        Type: Metadata, names(TYPE);
        Defaulted: Boolean;
        Value: Metadata, required();
    }
}
