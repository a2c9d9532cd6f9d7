//! The fields of debug-info nodes, and what each may hold.

pub use super::debug_field_rows::fields_of;

use super::debug_classes::{ANYTHING, Class, Classes, TUPLE};
use super::debug_names::Family;
use crate::{NodeKind, Version};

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
        Dialect = "dialect",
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
    pub since: Version,
    /// Whether text may not write it as null or as an empty string.
    pub is_filled: bool,
    /// The least and the greatest number that text may write.
    pub range: (i128, i128),
    /// The metadata that it may hold besides null. With any other, the debug info is broken.
    pub names: Classes,
    /// The same for the elements of the tuple that it names, null among them.
    pub members: Classes,
}

impl FieldRule {
    pub(super) const fn new(field: Field, holds: Holds) -> Self {
        use Family::*;
        let is_checked = matches!(holds, Holds::Word(_) | Holds::Size | Holds::Bound);
        let range = match holds {
            Holds::Signed | Holds::Bound => (i64::MIN as i128, i64::MAX as i128),
            Holds::Unsigned(bits) => (0, (1 << bits) - 1),
            Holds::Word(Encoding | Convention | MacroKind) => (0, u8::MAX as i128),
            Holds::Word(Tag | Language) => (0, u16::MAX as i128),
            Holds::Word(_) => (0, u32::MAX as i128),
            _ => (0, u64::MAX as i128),
        };
        Self {
            field,
            holds,
            is_required: false,
            is_checked,
            since: Version::OLDEST,
            is_filled: false,
            range,
            names: ANYTHING,
            members: ANYTHING,
        }
    }

    /// Whether it names a tuple of which not just anything may be a member.
    #[inline]
    pub const fn is_list(&self) -> bool {
        !self.members.contains(Class::STRING)
    }

    pub(super) const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub(super) const fn checked(self) -> Self {
        Self { is_checked: true, ..self }
    }

    pub(super) const fn since(self, since: Version) -> Self {
        Self { since, ..self }
    }

    pub(super) const fn filled(self) -> Self {
        Self { is_filled: true, ..self }
    }

    pub(super) const fn range(self, least: i128, greatest: i128) -> Self {
        Self { range: (least, greatest), ..self }
    }

    pub(super) const fn unbounded(self) -> Self {
        Self { range: (i128::MIN, i128::MAX), ..self }
    }

    pub(super) const fn names(self, names: Classes) -> Self {
        Self { names, ..self }
    }

    pub(super) const fn lists(self, members: Classes) -> Self {
        Self { names: TUPLE, members, ..self }
    }
}

/// The position of `field` in [`fields_of`] this kind.
#[inline]
pub fn position_of(kind: NodeKind, field: Field) -> Option<usize> {
    const ABSENT: u8 = u8::MAX;
    static POSITIONS: [[u8; Field::ALL.len()]; NodeKind::ALL.len()] = {
        let mut positions = [[ABSENT; _]; _];
        let mut kind = 0;
        while kind < positions.len() {
            let (rules, mut at) = (fields_of(NodeKind::ALL[kind]), 0);
            while at < rules.len() {
                positions[kind][rules[at].field as usize] = at as u8;
                at += 1;
            }
            kind += 1;
        }
        positions
    };
    let position = POSITIONS[kind as usize][field as usize];
    (position != ABSENT).then_some(position.into())
}
