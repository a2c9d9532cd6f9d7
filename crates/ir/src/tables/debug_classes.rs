//! The sorts of metadata that the fields of debug info tell apart.

use crate::NodeKind::{self, *};

/// A kind of node, a part of one kind that some field singles out, or metadata that is no node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Class(u8);

impl Class {
    /// A `DISubprogram` that is no definition.
    pub const DECLARATION: Self = Self(NodeKind::ALL.len() as u8);
    /// A `DICompositeType` that is an enumeration.
    pub const ENUMERATION: Self = Self(Self::DECLARATION.0 + 1);
    /// A tuple that names itself and then a location, as a loop's does.
    pub const LOOP: Self = Self(Self::DECLARATION.0 + 2);
    /// `null`.
    pub const NULL: Self = Self(Self::DECLARATION.0 + 3);
    /// A constant.
    pub const CONSTANT: Self = Self(Self::DECLARATION.0 + 4);
    /// A string.
    pub const STRING: Self = Self(Self::DECLARATION.0 + 5);

    /// How many bits of [`Class::bits`] are in use.
    pub const BITS: u32 = 6;

    /// The nodes of this kind that have no class of their own.
    #[inline]
    pub const fn of(kind: NodeKind) -> Self {
        Self(kind as u8)
    }

    /// Its number.
    #[inline]
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// The class whose number is in the low bits of `bits`.
    #[inline]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits % (1 << Self::BITS))
    }
}

const _: () = assert!(Class::STRING.0 < 1 << Class::BITS);

/// A set of classes. Nodes of unknown kind are in every set, since nothing is known against them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Classes(u64);

impl Classes {
    /// The set of the [plain classes](Class::of) of these kinds.
    pub const fn of(kinds: &[NodeKind]) -> Self {
        match kinds {
            [] => Self(1 << Unknown as u8),
            [first, rest @ ..] => Self::of(rest).with(Class::of(*first)),
        }
    }

    /// This set and `class`.
    pub const fn with(self, class: Class) -> Self {
        Self(self.0 | 1 << class.0)
    }

    /// This set less `class`.
    pub const fn without(self, class: Class) -> Self {
        Self(self.0 & !(1 << class.0))
    }

    /// The members of both sets.
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The members of either set.
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether `class` is in the set.
    #[inline]
    pub const fn contains(self, class: Class) -> bool {
        self.0 >> class.0 & 1 != 0
    }
}

macro_rules! sets {
    ($($(#[$meta:meta])* $NAME:ident = $value:expr;)*) => {
        $($(#[$meta])* pub const $NAME: Classes = $value;)*
    };
}

sets! {
    /// All metadata.
    ANYTHING = Classes(u64::MAX);
    /// Tuples.
    TUPLE = Classes::of(&[Tuple]).with(Class::LOOP);
    /// Files.
    FILE = Classes::of(&[File]);
    /// Types.
    TYPE = Classes::of(&[BasicType, FixedPointType, StringType, SubrangeType])
        .or(Classes::of(&[DerivedType, CompositeType, SubroutineType]))
        .with(Class::ENUMERATION);
    /// The scopes that code can be in.
    CODE_SCOPE = Classes::of(&[Subprogram, LexicalBlock, LexicalBlockFile]);
    /// The scopes that a local variable can be in.
    LOCAL_SCOPE = CODE_SCOPE.with(Class::DECLARATION);
    /// Scopes.
    SCOPE = Classes::of(&[File, CompileUnit, Namespace, Module, CommonBlock])
        .or(LOCAL_SCOPE)
        .or(TYPE);
    /// What computes a number when the program runs.
    COMPUTED = Classes::of(&[LocalVariable, GlobalVariable, Expression]);
    /// What gives a size or a bound.
    AMOUNT = COMPUTED.with(Class::CONSTANT);
    /// The parameters of templates.
    TEMPLATE_PARAMETER = Classes::of(&[TemplateTypeParameter, TemplateValueParameter]);
    /// What a subprogram can retain, in some release.
    RETAINED = Classes::of(&[LocalVariable, Label, ImportedEntity, GlobalVariableExpression])
        .or(TYPE);
    /// Macros, and files of them.
    MACRO = Classes::of(&[Macro, MacroFile]);
    /// What an import can name.
    ENTITY = Classes::of(&[LocalVariable, GlobalVariable, Label, Enumerator, ImportedEntity])
        .or(Classes::of(&[Subrange, GenericSubrange, ObjCProperty, AssignId, Generic]))
        .or(TEMPLATE_PARAMETER)
        .or(SCOPE);
}
