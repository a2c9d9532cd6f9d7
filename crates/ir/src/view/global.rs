//! What functions, variables, aliases and ifuncs have in common.

use super::{Attachment, Constant, Function, Type};
use crate::raw::{self, Arena, Definition};
use crate::{GlobalKind, Linkage, Name, Properties, Span};

/// A function, a variable, an alias or an ifunc.
#[derive(Clone, Copy)]
pub struct Global<'m> {
    pub(super) arena: &'m Arena<'m>,
    definition: Definition,
}

identified_by!(Global, |global| global.arena, global.name());

impl<'m> Global<'m> {
    #[inline]
    pub(super) fn new(arena: &'m Arena<'m>, definition: Definition) -> Self {
        Self { arena, definition }
    }

    #[inline]
    pub(super) fn raw(self) -> &'m raw::Global {
        self.arena.global(self.definition)
    }

    /// Where it is stored, if that is in `arena`. Not a stable interface.
    #[doc(hidden)]
    pub fn definition_in(self, arena: &Arena<'_>) -> Option<Definition> {
        std::ptr::addr_eq(self.arena, arena).then_some(self.definition)
    }

    /// What it is.
    pub fn kind(self) -> GlobalKind {
        self.raw().kind
    }

    /// The function, if it is one.
    #[inline]
    pub fn as_function(self) -> Option<Function<'m>> {
        match self.definition {
            Definition::Function(index) => Some(Function::new(self.arena, index)),
            Definition::Data(_) => None,
        }
    }

    /// Its name. An intrinsic keeps the name it is written with, even if LLVM would remangle it.
    #[inline]
    pub fn name(self) -> &'m Name<'m> {
        &self.arena.interned.names[self.raw().symbol]
    }

    /// All of its text. For a declaration that the reader adds, an empty span at what caused it.
    pub fn span(self) -> Span {
        self.raw().span
    }

    /// The type of what its address points to.
    pub fn value_type(self) -> Type<'m> {
        Type::new(self.arena, self.raw().value_type)
    }

    /// Its address, as a constant.
    pub fn address(self) -> Constant<'m> {
        Constant::new(self.arena, self.arena.interned.symbols[self.raw().symbol.index()].address)
    }

    /// Its linkage.
    pub fn linkage(self) -> Linkage {
        self.raw().linkage
    }

    /// What else it spells out.
    pub fn properties(self) -> Properties {
        self.raw().properties
    }

    /// The number of its attributes: for a function, those of the result and parameters too.
    pub fn attribute_count(self) -> usize {
        self.arena.interned.attributes.count(self.raw().attributes)
    }

    /// A variable's initializer, the target of an alias or an ifunc, or a function's prefix,
    /// prologue and personality.
    pub fn operands(self) -> impl ExactSizeIterator<Item = Constant<'m>> {
        self.raw().operands.iter().map(move |&id| Constant::new(self.arena, id))
    }

    /// Its metadata. Unlike an instruction, a global can have several of one kind.
    pub fn attachments(self) -> impl ExactSizeIterator<Item = Attachment<'m>> {
        self.raw().attachments.iter().map(move |&raw| Attachment::new(self.arena, raw))
    }
}
