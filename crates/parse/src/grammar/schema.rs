//! The fields of each kind of debug-info node, as LLVM 22 knows them.

use irscore_ir::NodeKind;

use crate::lex::WordTable;

/// The kinds of value that a field can take, as bits.
pub(super) mod takes {
    pub const INTEGER: u8 = 1;
    pub const STRING: u8 = 2;
    pub const METADATA: u8 = 4;
    pub const BOOLEAN: u8 = 8;
    /// `DW_TAG_member`, `FullDebug`, or flags joined by `|`.
    pub const NAME: u8 = 16;
    /// `{...}`.
    pub const LIST: u8 = 32;
    pub const ANYTHING: u8 = u8::MAX;
}

use takes::*;

/// Every field, by what it takes in any kind of node.
const FIELD_GROUPS: &[(u8, &str)] = &[
    (
        METADATA,
        "scope inlinedAt file baseType templateParams retainedNodes declaration unit elements
         types entity containingType vtableHolder extraData annotations var expr enums
         retainedTypes globals imports macros nodes thrownTypes dataLocation associated allocated
         specification stringLength stringLengthExpression stringLocationExpression",
    ),
    (
        INTEGER,
        "line column scopeLine arg align atomGroup atomRank virtualIndex thisAdjustment
         runtimeVersion dwoId dwarfAddressSpace num_extra_inhabitants dataSize factor numerator
         denominator ptrAuthKey ptrAuthExtraDiscriminator sourceLanguageVersion coroSuspendIdx
         attributes",
    ),
    (
        STRING,
        "name linkageName identifier filename directory checksum source producer header sysroot sdk
         splitDebugFilename targetFuncName configMacros includePath apinotes setter getter",
    ),
    (
        BOOLEAN,
        "isLocal isDefinition isOptimized isUnsigned isImplicitCode isDecl isArtificial defaulted
         exportSymbols splitDebugInlining debugInfoForProfiling rangesBaseAddress keyInstructions
         ptrAuthIsAddressDiscriminated ptrAuthIsaPointer ptrAuthAuthenticatesNullValues",
    ),
    (
        NAME | INTEGER,
        "tag spFlags encoding cc virtuality language sourceLanguageName runtimeLang emissionKind
         nameTableKind checksumkind enumKind kind",
    ),
    (
        METADATA | INTEGER,
        "size offset count lowerBound upperBound stride bias rank bitStride discriminator",
    ),
    (METADATA | NAME | INTEGER, "type"),
    (METADATA | STRING | INTEGER, "value"),
    (NAME | STRING | INTEGER, "flags"),
    (LIST, "operands"),
];

/// Hands a macro each kind of node, the commonest first, with its fields in the order in which LLVM
/// prints them. Only speed depends on either order.
macro_rules! with_node_fields {
    ($then:ident) => {
        $then! {
            Location { line column scope(REQUIRED) inlinedAt isImplicitCode atomGroup atomRank }
            Subprogram {
                name linkageName scope file line type isLocal isDefinition scopeLine containingType
                virtuality virtualIndex thisAdjustment flags spFlags isOptimized unit templateParams
                declaration retainedNodes thrownTypes annotations targetFuncName keyInstructions
            }
            LocalVariable { name arg scope(REQUIRED) file line type flags align annotations }
            DerivedType {
                tag(REQUIRED) name scope file line baseType(REQUIRED) size align offset flags
                extraData dwarfAddressSpace annotations ptrAuthKey ptrAuthIsAddressDiscriminated
                ptrAuthExtraDiscriminator ptrAuthIsaPointer ptrAuthAuthenticatesNullValues
            }
            SubroutineType { flags cc types(REQUIRED) }
            LexicalBlock { scope(REQUIRED) file line column }
            CompositeType {
                tag(REQUIRED) name scope file line baseType size align offset num_extra_inhabitants
                flags elements runtimeLang vtableHolder templateParams identifier discriminator
                dataLocation associated allocated rank annotations specification enumKind bitStride
            }
            TemplateTypeParameter { name type(REQUIRED) defaulted }
            LexicalBlockFile { scope(REQUIRED) file discriminator(REQUIRED) }
            BasicType { tag name size align dataSize encoding num_extra_inhabitants flags }
            CommonBlock { scope(REQUIRED) declaration name file line }
            CompileUnit {
                language sourceLanguageName sourceLanguageVersion file(REQUIRED) producer
                isOptimized flags runtimeVersion splitDebugFilename emissionKind enums retainedTypes
                globals imports macros dwoId splitDebugInlining debugInfoForProfiling nameTableKind
                rangesBaseAddress sysroot sdk
            }
            Enumerator { name(REQUIRED) value(REQUIRED) isUnsigned }
            File { filename(REQUIRED) directory(REQUIRED) checksumkind checksum source }
            FixedPointType { tag name size align encoding flags kind factor numerator denominator }
            Generic { tag(REQUIRED) header operands }
            GenericSubrange { count lowerBound upperBound stride }
            GlobalVariable {
                name linkageName scope file line type isLocal isDefinition declaration
                templateParams align annotations
            }
            GlobalVariableExpression { var(REQUIRED) expr(REQUIRED) }
            ImportedEntity { tag(REQUIRED) name scope(REQUIRED) entity file line elements }
            Label {
                scope(REQUIRED) name(REQUIRED) file(REQUIRED) line(REQUIRED) column isArtificial
                coroSuspendIdx
            }
            Macro { type(REQUIRED) line name(REQUIRED) value }
            MacroFile { type line file(REQUIRED) nodes }
            Module {
                scope(REQUIRED) name(REQUIRED) configMacros includePath apinotes file line isDecl
            }
            Namespace { name scope(REQUIRED) exportSymbols }
            ObjCProperty { name file line setter getter attributes type }
            StringType {
                tag name stringLength stringLengthExpression stringLocationExpression size align
                encoding
            }
            Subrange { count lowerBound upperBound stride }
            SubrangeType {
                name scope file line size align flags baseType lowerBound upperBound stride bias
            }
            TemplateValueParameter { tag name type defaulted value(REQUIRED) }
        }
    };
}

pub(super) use with_node_fields;

/// A field's name.
#[derive(Clone, Copy)]
pub(super) struct Field {
    index: u8,
    /// The kinds of value that it takes.
    pub takes: u8,
}

impl Field {
    pub(super) const fn named(name: &str) -> Self {
        FIELDS.get(name.as_bytes(), name.len()).expect("every field is in a group")
    }

    /// Its bit in a set of fields.
    #[inline]
    pub(super) const fn bit(self) -> u128 {
        1 << (self.index % 128)
    }
}

/// The fields of one kind of node.
#[derive(Clone, Copy)]
pub(super) struct Schema {
    pub required: u128,
    pub known: u128,
}

type Fields = WordTable<Field, 512>;

pub(super) static FIELDS: Fields = {
    let mut table = Fields::new();
    let (mut groups, mut index) = (FIELD_GROUPS, 0);
    while let [(takes, names), others @ ..] = groups {
        let mut names = names.as_bytes();
        while let Some(name) = Fields::next_word(&mut names) {
            assert!(index < 128);
            table.insert(name, Field { index, takes: *takes });
            index += 1;
        }
        groups = others;
    }
    table
};

macro_rules! schemas {
    ($($Kind:ident { $($name:ident $(($required:ident))?)* })*) => {{
        const REQUIRED: bool = true;
        let mut schemas = [Schema { required: 0, known: 0 }; NodeKind::ALL.len()];
        $($(
            let (schema, bit) =
                (&mut schemas[NodeKind::$Kind as usize], Field::named(stringify!($name)).bit());
            schema.known |= bit;
            $(schema.required |= if $required { bit } else { 0 };)?
        )*)*
        schemas
    }};
}

/// Indexed by [`NodeKind`].
pub(super) static SCHEMAS: [Schema; NodeKind::ALL.len()] = with_node_fields!(schemas);

pub(super) static KINDS: WordTable<NodeKind, 128> = {
    let mut table = WordTable::new();
    let mut kinds = NodeKind::ALL;
    while let [kind, others @ ..] = kinds {
        if !matches!(kind, NodeKind::Tuple | NodeKind::Unknown) {
            table.insert(kind.name().as_bytes(), *kind);
        }
        kinds = others;
    }
    table
};

/// What a name means to the parser.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// It marks a subprogram as a definition.
    Definition,
    Nothing,
}

/// The names that a field or a `!DIExpression` can hold. `cargo xtask debug-names` writes the list.
pub(super) static NAMES: WordTable<Meaning, 2048> = {
    let mut table = WordTable::new();
    let mut names = include_bytes!("debug_names.txt").as_slice();
    while let Some(name) = Fields::next_word(&mut names) {
        let defines = name.eq_ignore_ascii_case(b"DISPFlagDefinition");
        table.insert(name, if defines { Meaning::Definition } else { Meaning::Nothing });
    }
    table.insert_all(
        "NoDebug FullDebug LineTablesOnly DebugDirectivesOnly Default GNU None Apple
         CSK_MD5 CSK_SHA1 CSK_SHA256 Binary Decimal Rational",
        Meaning::Nothing,
    );
    table
};

/// The name of the first field in `fields`.
pub(super) fn first_name(fields: u128) -> &'static str {
    let mut names = FIELD_GROUPS.iter().flat_map(|(_, names)| names.split_ascii_whitespace());
    names.nth(fields.trailing_zeros() as usize).unwrap_or_default()
}
