//! The fields of each kind of debug-info node, in the order in which LLVM prints them.

use super::debug_names::Family;
use crate::NodeKind;

named_enum! {
    /// What an entry of a metadata node is. Those with an empty name are not written with one.
    pub enum Field {
        /// A member of a tuple, a `DIArgList` or a list of `operands`, or a number in an expression.
        Element = "",
        /// An operation in an expression. An encoding there is an `Encoding`, without its name.
        Operation = "",
        /// The name of a node of [unknown](NodeKind::Unknown) kind, which is its first entry.
        KindName = "",
        /// The name of a field that no modelled release has. An `UnknownValue` follows.
        UnknownName = "",
        /// The value of such a field, or of one with no name. All but metadata is verbatim.
        UnknownValue = "",
        Align = "align",
        Allocated = "allocated",
        Annotations = "annotations",
        Apinotes = "apinotes",
        Arg = "arg",
        Associated = "associated",
        AtomGroup = "atomGroup",
        AtomRank = "atomRank",
        Attributes = "attributes",
        BaseType = "baseType",
        Bias = "bias",
        BitStride = "bitStride",
        Cc = "cc",
        Checksum = "checksum",
        Checksumkind = "checksumkind",
        Column = "column",
        ConfigMacros = "configMacros",
        ContainingType = "containingType",
        CoroSuspendIdx = "coroSuspendIdx",
        Count = "count",
        DataLocation = "dataLocation",
        DataSize = "dataSize",
        DebugInfoForProfiling = "debugInfoForProfiling",
        Declaration = "declaration",
        Defaulted = "defaulted",
        Denominator = "denominator",
        Directory = "directory",
        Discriminator = "discriminator",
        DwarfAddressSpace = "dwarfAddressSpace",
        DwoId = "dwoId",
        Elements = "elements",
        EmissionKind = "emissionKind",
        Encoding = "encoding",
        Entity = "entity",
        EnumKind = "enumKind",
        Enums = "enums",
        ExportSymbols = "exportSymbols",
        Expr = "expr",
        ExtraData = "extraData",
        Factor = "factor",
        File = "file",
        Filename = "filename",
        Flags = "flags",
        Getter = "getter",
        Globals = "globals",
        Header = "header",
        Identifier = "identifier",
        Imports = "imports",
        IncludePath = "includePath",
        InlinedAt = "inlinedAt",
        IsArtificial = "isArtificial",
        IsDecl = "isDecl",
        IsDefinition = "isDefinition",
        IsImplicitCode = "isImplicitCode",
        IsLocal = "isLocal",
        IsOptimized = "isOptimized",
        IsUnsigned = "isUnsigned",
        KeyInstructions = "keyInstructions",
        Kind = "kind",
        Language = "language",
        Line = "line",
        LinkageName = "linkageName",
        LowerBound = "lowerBound",
        Macros = "macros",
        Name = "name",
        NameTableKind = "nameTableKind",
        Nodes = "nodes",
        NumExtraInhabitants = "num_extra_inhabitants",
        Numerator = "numerator",
        Offset = "offset",
        Operands = "operands",
        Producer = "producer",
        PtrAuthAuthenticatesNullValues = "ptrAuthAuthenticatesNullValues",
        PtrAuthExtraDiscriminator = "ptrAuthExtraDiscriminator",
        PtrAuthIsAddressDiscriminated = "ptrAuthIsAddressDiscriminated",
        PtrAuthIsaPointer = "ptrAuthIsaPointer",
        PtrAuthKey = "ptrAuthKey",
        RangesBaseAddress = "rangesBaseAddress",
        Rank = "rank",
        RetainedNodes = "retainedNodes",
        RetainedTypes = "retainedTypes",
        RuntimeLang = "runtimeLang",
        RuntimeVersion = "runtimeVersion",
        Scope = "scope",
        ScopeLine = "scopeLine",
        Sdk = "sdk",
        Setter = "setter",
        Size = "size",
        Source = "source",
        SourceLanguageName = "sourceLanguageName",
        SourceLanguageVersion = "sourceLanguageVersion",
        SpFlags = "spFlags",
        Specification = "specification",
        SplitDebugFilename = "splitDebugFilename",
        SplitDebugInlining = "splitDebugInlining",
        Stride = "stride",
        StringLength = "stringLength",
        StringLengthExpression = "stringLengthExpression",
        StringLocationExpression = "stringLocationExpression",
        Sysroot = "sysroot",
        Tag = "tag",
        TargetFuncName = "targetFuncName",
        TemplateParams = "templateParams",
        ThisAdjustment = "thisAdjustment",
        ThrownTypes = "thrownTypes",
        Type = "type",
        Types = "types",
        Unit = "unit",
        UpperBound = "upperBound",
        Value = "value",
        Var = "var",
        VirtualIndex = "virtualIndex",
        Virtuality = "virtuality",
        VtableHolder = "vtableHolder",
    }
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Any metadata, or null.
    Metadata,
    /// A string.
    String,
    /// The number 0 or 1.
    Boolean,
    /// A number of up to this many bits.
    Unsigned(u8),
    /// A number that may be negative.
    Signed,
    /// A number that is written as a word of this family, if there is one.
    Word(Family),
    /// A number of up to 64 bits or, from LLVM 21, metadata.
    Size,
    /// A number that may be negative, or metadata.
    Bound,
    /// Null, and then an [`Element`](Field::Element) for each member.
    List,
}

/// One field of one kind of node.
#[derive(Clone, Copy, Debug)]
pub struct FieldRule {
    /// Which it is.
    pub field: Field,
    /// What it holds.
    pub holds: Holds,
    /// Whether text must spell it out.
    pub is_required: bool,
    /// Whether the checks of debug info need its value, so that a summary keeps it.
    pub is_checked: bool,
    /// The first release that has it.
    pub since: u8,
}

impl FieldRule {
    const fn new(field: Field, holds: Holds) -> Self {
        let is_checked = matches!(holds, Holds::Word(_) | Holds::Size | Holds::Bound);
        Self { field, holds, is_required: false, is_checked, since: 16 }
    }

    const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    const fn checked(self) -> Self {
        Self { is_checked: true, ..self }
    }

    const fn since(self, since: u8) -> Self {
        Self { since, ..self }
    }
}

macro_rules! fields {
    ($($Kind:ident { $($Field:ident: $holds:expr $(, $option:ident($($argument:expr),*))*;)* })*) => {
        /// The fields of a kind of node. There are at most 32.
        pub const fn fields_of(kind: NodeKind) -> &'static [FieldRule] {
            use Holds::*;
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
        Scope: Metadata, required();
        InlinedAt: Metadata;
        IsImplicitCode: Boolean;
        AtomGroup: Unsigned(64), since(21);
        AtomRank: Unsigned(8), since(21);
    }
    Subprogram {
        Name: String;
        LinkageName: String;
        Scope: Metadata;
        File: Metadata;
        Line: Unsigned(32);
        Type: Metadata;
        IsLocal: Boolean;
        IsDefinition: Boolean, checked();
        ScopeLine: Unsigned(32);
        ContainingType: Metadata;
        Virtuality: Word(Family::Virtuality);
        VirtualIndex: Unsigned(32);
        ThisAdjustment: Signed;
        Flags: Word(Family::Flags);
        SpFlags: Word(Family::SubprogramFlags);
        IsOptimized: Boolean;
        Unit: Metadata;
        TemplateParams: Metadata;
        Declaration: Metadata;
        RetainedNodes: Metadata;
        ThrownTypes: Metadata;
        Annotations: Metadata;
        TargetFuncName: String;
        KeyInstructions: Boolean, since(21);
    }
    LocalVariable {
        Name: String;
        Arg: Unsigned(16), checked();
        Scope: Metadata, required();
        File: Metadata;
        Line: Unsigned(32);
        Type: Metadata;
        Flags: Word(Family::Flags);
        Align: Unsigned(32);
        Annotations: Metadata;
    }
    DerivedType {
        Tag: Word(Family::Tag), required();
        Name: String;
        Scope: Metadata;
        File: Metadata;
        Line: Unsigned(32);
        BaseType: Metadata, required();
        Size: Size;
        Align: Unsigned(32);
        Offset: Size;
        Flags: Word(Family::Flags);
        ExtraData: Metadata;
        DwarfAddressSpace: Unsigned(32);
        Annotations: Metadata;
        PtrAuthKey: Unsigned(32), since(19);
        PtrAuthIsAddressDiscriminated: Boolean, since(19);
        PtrAuthExtraDiscriminator: Unsigned(16), since(19);
        PtrAuthIsaPointer: Boolean, since(19);
        PtrAuthAuthenticatesNullValues: Boolean, since(19);
    }
    SubroutineType {
        Flags: Word(Family::Flags);
        Cc: Word(Family::Convention);
        Types: Metadata, required();
    }
    LexicalBlock {
        Scope: Metadata, required();
        File: Metadata;
        Line: Unsigned(32);
        Column: Unsigned(16);
    }
    CompositeType {
        Tag: Word(Family::Tag), required();
        Name: String;
        Scope: Metadata;
        File: Metadata;
        Line: Unsigned(32);
        BaseType: Metadata;
        Size: Size;
        Align: Unsigned(32);
        Offset: Size;
        NumExtraInhabitants: Unsigned(32), since(20);
        Flags: Word(Family::Flags);
        Elements: Metadata;
        RuntimeLang: Word(Family::Language);
        VtableHolder: Metadata;
        TemplateParams: Metadata;
        Identifier: String;
        Discriminator: Metadata;
        DataLocation: Metadata;
        Associated: Metadata;
        Allocated: Metadata;
        Rank: Bound;
        Annotations: Metadata;
        Specification: Metadata, since(20);
        EnumKind: Word(Family::EnumKind), since(21);
        BitStride: Metadata, since(21);
    }
    TemplateTypeParameter {
        Name: String;
        Type: Metadata, required();
        Defaulted: Boolean;
    }
    LexicalBlockFile {
        Scope: Metadata, required();
        File: Metadata;
        Discriminator: Unsigned(32), required();
    }
    BasicType {
        Tag: Word(Family::Tag);
        Name: String;
        Size: Size;
        Align: Unsigned(32);
        DataSize: Unsigned(32), since(22);
        Encoding: Word(Family::Encoding);
        NumExtraInhabitants: Unsigned(32), since(20);
        Flags: Word(Family::Flags);
    }
    CommonBlock {
        Scope: Metadata, required();
        Declaration: Metadata;
        Name: String;
        File: Metadata;
        Line: Unsigned(32);
    }
    CompileUnit {
        Language: Word(Family::Language);
        SourceLanguageName: Word(Family::LanguageName), since(22);
        SourceLanguageVersion: Unsigned(32), since(22);
        File: Metadata, required();
        Producer: String;
        IsOptimized: Boolean;
        Flags: String;
        RuntimeVersion: Unsigned(32);
        SplitDebugFilename: String;
        EmissionKind: Word(Family::Emission);
        Enums: Metadata;
        RetainedTypes: Metadata;
        Globals: Metadata;
        Imports: Metadata;
        Macros: Metadata;
        DwoId: Unsigned(64);
        SplitDebugInlining: Boolean;
        DebugInfoForProfiling: Boolean;
        NameTableKind: Word(Family::NameTable);
        RangesBaseAddress: Boolean;
        Sysroot: String;
        Sdk: String;
    }
    Enumerator {
        Name: String, required();
        Value: Signed, required();
        IsUnsigned: Boolean;
    }
    File {
        Filename: String, required();
        Directory: String, required();
        Checksumkind: Word(Family::Checksum);
        Checksum: String;
        Source: String;
    }
    FixedPointType {
        Tag: Word(Family::Tag);
        Name: String;
        Size: Size;
        Align: Unsigned(32);
        Encoding: Word(Family::Encoding);
        Flags: Word(Family::Flags);
        Kind: Word(Family::FixedPoint);
        Factor: Signed;
        Numerator: Signed;
        Denominator: Signed;
    }
    Generic {
        Tag: Word(Family::Tag), required();
        Header: String;
        Operands: List;
    }
    GenericSubrange {
        Count: Bound;
        LowerBound: Bound;
        UpperBound: Bound;
        Stride: Bound;
    }
    GlobalVariable {
        Name: String;
        LinkageName: String;
        Scope: Metadata;
        File: Metadata;
        Line: Unsigned(32);
        Type: Metadata;
        IsLocal: Boolean;
        IsDefinition: Boolean, checked();
        Declaration: Metadata;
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
        Scope: Metadata, required();
        Entity: Metadata;
        File: Metadata;
        Line: Unsigned(32);
        Elements: Metadata;
    }
    Label {
        Scope: Metadata, required();
        Name: String, required();
        File: Metadata, required();
        Line: Unsigned(32), required();
        Column: Unsigned(16), since(21);
        IsArtificial: Boolean, since(21);
        CoroSuspendIdx: Unsigned(32), since(21);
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
        File: Metadata, required();
        Nodes: Metadata;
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
        Scope: Metadata, required();
        ExportSymbols: Boolean;
    }
    ObjCProperty {
        Name: String;
        File: Metadata;
        Line: Unsigned(32);
        Setter: String;
        Getter: String;
        Attributes: Unsigned(32);
        Type: Metadata;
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
        Count: Bound;
        LowerBound: Bound;
        UpperBound: Bound;
        Stride: Bound;
    }
    SubrangeType {
        Name: String;
        Scope: Metadata;
        File: Metadata;
        Line: Unsigned(32);
        Size: Size;
        Align: Unsigned(32);
        Flags: Word(Family::Flags);
        BaseType: Metadata;
        LowerBound: Bound;
        UpperBound: Bound;
        Stride: Bound;
        Bias: Bound;
    }
    TemplateValueParameter {
        Tag: Word(Family::Tag);
        Name: String;
        Type: Metadata;
        Defaulted: Boolean;
        Value: Metadata, required();
    }
}

/// The position of `field` in [`fields_of`] this kind.
#[inline]
pub fn position_of(kind: NodeKind, field: Field) -> Option<usize> {
    fields_of(kind).iter().position(|rule| rule.field == field)
}
