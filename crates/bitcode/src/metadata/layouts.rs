//! Where the record of each kind of debug info has its fields, and when LLVM prints them.
//!
//! A record's first number holds flags, of which the lowest is `distinct`. A field that an older
//! record lacks is zero.

use irscore_ir::tables::debug_fields::{Field, Holds, fields_of};
use irscore_ir::{NodeKind, Version};

pub(super) struct Layout {
    pub kind: NodeKind,
    /// The fields in the order in which LLVM prints them.
    pub columns: &'static [Column],
}

/// One field, with what reading it needs of its rule.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub field: Field,
    /// Its position in the record.
    pub at: u8,
    pub printed: Printed,
    pub holds: Holds,
    /// Its position among the fields of its kind.
    pub bit: u8,
    pub is_checked: bool,
    pub since: Version,
}

#[derive(Clone, Copy)]
pub(super) enum Printed {
    Always,
    /// Unless this is stored.
    Unless(u32),
    /// If the record has something other than zero at this position.
    With(u8),
}

use Printed::*;

const IF_SET: Printed = Unless(0);

const fn column(kind: NodeKind, field: Field, at: u8, printed: Printed) -> Column {
    let (rules, mut bit) = (fields_of(kind), 0);
    while rules[bit].field as u8 != field as u8 {
        bit += 1;
    }
    let rule = &rules[bit];
    let (holds, is_checked, since) = (rule.holds, rule.is_checked, rule.since);
    Column { field, at, printed, holds, bit: bit as u8, is_checked, since }
}

macro_rules! layout {
    ($Kind:ident { $($Field:ident $at:literal $($printed:expr)?,)* }) => {
        Layout {
            kind: NodeKind::$Kind,
            columns: &[$(
                const { column(NodeKind::$Kind, Field::$Field, $at, [$($printed,)? IF_SET][0]) },
            )*],
        }
    };
}

macro_rules! layouts {
    ($($code:literal => $Kind:ident $columns:tt)*) => {
        /// The layout of the record with this code.
        #[inline]
        pub(super) const fn layout_of(code: u64) -> Option<&'static Layout> {
            match code {
                $($code => Some(const { &layout!($Kind $columns) }),)*
                _ => None,
            }
        }
    };
}

pub(super) const LOCATION: Layout = layout!(Location {
    Line 1 Always, Column 2, Scope 3 Always, InlinedAt 4, IsImplicitCode 5, AtomGroup 6, AtomRank 7,
});

/// From here on, positions hold what `debug_info` has unpacked from other numbers of the record.
pub(super) const UNPACKED: usize = 27;

const TAG_BASE_TYPE: u32 = 0x24;
const TAG_STRING_TYPE: u32 = 0x12;
const TAG_TEMPLATE_VALUE: u32 = 0x30;

layouts! {
    12 => Generic { Tag 1 Always, Header 3, Operands 4 With(27), }
    13 => Subrange {
        Count 1, Count 27 With(29), LowerBound 2, LowerBound 28 With(30), UpperBound 3, Stride 4,
    }
    14 => Enumerator { Name 2 Always, Value 27 Always, IsUnsigned 28, }
    15 => BasicType {
        Tag 1 Unless(TAG_BASE_TYPE), Name 2, Scope 11, File 9, Line 10, Size 3, Align 4, DataSize 8, Encoding 5,
        NumExtraInhabitants 7, Flags 6,
    }
    16 => File {
        Filename 1 Always, Directory 2 Always, Checksumkind 3 With(27), Checksum 4 With(27),
        Source 5 With(28),
    }
    17 => DerivedType {
        Tag 1 Always, Name 2, Scope 5, File 3, Line 4, BaseType 6 Always, Size 7, Align 8, Offset 9,
        Flags 10, ExtraData 11, DwarfAddressSpace 27 With(12), Annotations 13, PtrAuthKey 28,
        PtrAuthIsAddressDiscriminated 29 With(14), PtrAuthExtraDiscriminator 30,
        PtrAuthIsaPointer 31 With(14), PtrAuthAuthenticatesNullValues 32 With(14),
    }
    18 => CompositeType {
        Tag 1 Always, Name 2, Scope 5, File 3, Line 4, BaseType 6, Size 7, Align 8, Offset 9,
        NumExtraInhabitants 22, Flags 10, Elements 11, RuntimeLang 12, VtableHolder 13,
        TemplateParams 14, Identifier 15, Discriminator 16, DataLocation 17, Associated 18,
        Allocated 19, Rank 20, Annotations 21, Specification 23, EnumKind 24 With(27), BitStride 25,
    }
    19 => SubroutineType { Flags 1, Cc 3, Types 2 Always, }
    20 => CompileUnit {
        Language 1 With(27), SourceLanguageName 1 With(28), SourceLanguageVersion 22, File 2 Always,
        Producer 3, IsOptimized 4 Always, Flags 5, RuntimeVersion 6 Always, SplitDebugFilename 7,
        EmissionKind 8 Always, Enums 9, RetainedTypes 10, Globals 12, Imports 13, Macros 15,
        DwoId 14, SplitDebugInlining 16 Unless(1), DebugInfoForProfiling 17, NameTableKind 18,
        RangesBaseAddress 19, Sysroot 20, Sdk 21, Dialect 23,
    }
    21 => Subprogram {
        Name 2, LinkageName 3, Scope 1 Always, File 4, Line 5, Type 6, ScopeLine 7,
        ContainingType 8, VirtualIndex 10 With(27), ThisAdjustment 16, Flags 11, SpFlags 9 Always,
        Unit 12, TemplateParams 13, Declaration 14, RetainedNodes 15, ThrownTypes 17,
        Annotations 18, TargetFuncName 19, KeyInstructions 20,
    }
    22 => LexicalBlock { Scope 1 Always, File 2, Line 3, Column 4, }
    23 => LexicalBlockFile { Scope 1 Always, File 2, Discriminator 3 Always, }
    24 => Namespace { Name 2, Scope 1 Always, ExportSymbols 27, }
    25 => TemplateTypeParameter { Name 1, Type 2 Always, Defaulted 3, }
    26 => TemplateValueParameter {
        Tag 1 Unless(TAG_TEMPLATE_VALUE), Name 2, Type 3, Defaulted 4, Value 5 Always,
    }
    27 => GlobalVariable {
        Name 2, LinkageName 3, Scope 1 Always, File 4, Line 5, Type 6, IsLocal 7 Always,
        IsDefinition 8 Always, Declaration 9, TemplateParams 10, Align 11, Annotations 12,
    }
    28 => LocalVariable {
        Name 2, Arg 6, Scope 1 Always, File 3, Line 4, Type 5, Flags 7, Align 8, Annotations 9,
    }
    30 => ObjCProperty { Name 1, File 2, Line 3, Setter 4, Getter 5, Attributes 6, Type 7, }
    31 => ImportedEntity {
        Tag 1 Always, Name 5, Scope 2 Always, Entity 3, File 6, Line 4, Elements 7,
    }
    32 => Module {
        Scope 2 Always, Name 3, ConfigMacros 4, IncludePath 5, Apinotes 6, File 1, Line 7, IsDecl 8,
    }
    33 => Macro { Type 1 Always, Line 2, Name 3, Value 4, }
    34 => MacroFile { Line 2, File 3 Always, Nodes 4, }
    37 => GlobalVariableExpression { Var 1, Expr 2, }
    40 => Label {
        Scope 1 Always, Name 2, File 3, Line 4, Column 5, IsArtificial 27, CoroSuspendIdx 6 With(28),
    }
    41 => StringType {
        Tag 1 Unless(TAG_STRING_TYPE), Name 2, StringLength 3, StringLengthExpression 4,
        StringLocationExpression 5, Size 6, Align 7, Encoding 8,
    }
    44 => CommonBlock { Scope 1 Always, Declaration 2 Always, Name 3, File 4, Line 5, }
    45 => GenericSubrange { Count 1, LowerBound 2, UpperBound 3, Stride 4, }
    47 => AssignId {}
    48 => SubrangeType {
        Name 1, Scope 4, File 2, Line 3, Size 5, Align 6, Flags 7, BaseType 8 Always, LowerBound 9,
        UpperBound 10, Stride 11, Bias 12,
    }
    49 => FixedPointType {
        Tag 1 Unless(TAG_BASE_TYPE), Name 2, Scope 32, File 30, Line 31, Size 3, Align 4, Encoding 5, Flags 6, Kind 7 Always,
        Factor 8, Numerator 27 With(29), Denominator 28 With(29),
    }
}
