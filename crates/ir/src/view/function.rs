//! Functions, their parameters and their blocks.

use super::{Global, Instruction, Type, Value};
use crate::raw::{self, Arena, Body, Definition};
use crate::{Name, Release, Span};

/// A function's definition or declaration.
#[derive(Clone, Copy)]
pub struct Function<'m> {
    pub(super) arena: &'m Arena<'m>,
    raw: &'m raw::Function,
    index: u32,
}

identified_by!(Function, |function| function.arena, function.name());

impl<'m> Function<'m> {
    #[inline]
    pub(super) fn new(arena: &'m Arena<'m>, index: u32) -> Self {
        Self { arena, raw: &arena.functions[index as usize], index }
    }

    /// A function that need not be stored in `arena`, for analyses of its code. Not a stable
    /// interface.
    #[doc(hidden)]
    pub fn detached(arena: &'m Arena<'m>, raw: &'m raw::Function) -> Self {
        let address = arena.interned.symbols[raw.global.symbol.index()].address;
        Self { arena, raw, index: arena.function_at(address).unwrap_or_default() as u32 }
    }

    /// The pools of its code. Not a stable interface.
    #[doc(hidden)]
    #[inline]
    pub fn body(self) -> &'m Body {
        &self.raw.body
    }

    /// Its position in [`Module::functions`](crate::Module::functions).
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The release that its module was read as.
    #[inline]
    pub fn release(self) -> Release {
        self.arena.release
    }

    /// Its type, linkage, attributes and the rest of what every global has.
    #[inline]
    pub fn as_global(self) -> Global<'m> {
        Global::new(self.arena, Definition::Function(self.index))
    }

    /// Short for [`Global::name`].
    #[inline]
    pub fn name(self) -> &'m Name<'m> {
        self.as_global().name()
    }

    /// Short for [`Global::span`].
    pub fn span(self) -> Span {
        self.raw.global.span
    }

    /// Its text without the body and its braces.
    pub fn header_span(self) -> Span {
        self.raw.header
    }

    /// Whether it has no body.
    #[inline]
    pub fn is_declaration(self) -> bool {
        self.body().blocks.is_empty()
    }

    /// Its parameters.
    pub fn parameters(self) -> impl DoubleEndedIterator<Item = Parameter<'m>> + ExactSizeIterator {
        (0..self.raw.parameters.len() as u32).map(move |index| Parameter::new(self, index))
    }

    /// The parameter with this [`Parameter::index`].
    pub fn parameter(self, index: usize) -> Option<Parameter<'m>> {
        (index < self.raw.parameters.len()).then(|| Parameter::new(self, index as u32))
    }

    /// Its blocks in source order, the entry first.
    #[inline]
    pub fn blocks(self) -> impl DoubleEndedIterator<Item = Block<'m>> + ExactSizeIterator {
        (0..self.body().blocks.len() as u32).map(move |index| Block::new(self, index))
    }

    /// The block with this [`Block::index`].
    #[inline]
    pub fn block(self, index: usize) -> Option<Block<'m>> {
        (index < self.body().blocks.len()).then(|| Block::new(self, index as u32))
    }

    /// The instructions of all its blocks, in source order.
    #[inline]
    pub fn instructions(
        self,
    ) -> impl DoubleEndedIterator<Item = Instruction<'m>> + ExactSizeIterator {
        Instruction::all(self)
    }

    /// The instruction with this [`Instruction::index`].
    #[inline]
    pub fn instruction(self, index: usize) -> Option<Instruction<'m>> {
        (index < self.body().instructions.len()).then(|| Instruction::new(self, index as u32))
    }

    /// The text of each `#dbg_` record, and of each debug call that the reader made into one.
    pub fn debug_records(self) -> impl ExactSizeIterator<Item = Span> {
        self.body().records.iter().map(|record| record.span)
    }
}

/// A function's parameter.
#[derive(Clone, Copy)]
pub struct Parameter<'m> {
    function: Function<'m>,
    index: u32,
}

identified_by!(Parameter, |it| it.function.arena, (it.function.index, it.index));

impl<'m> Parameter<'m> {
    #[inline]
    pub(super) fn new(function: Function<'m>, index: u32) -> Self {
        Self { function, index }
    }

    /// The function that it belongs to.
    pub fn function(self) -> Function<'m> {
        self.function
    }

    /// Its position among the function's parameters.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// Its type.
    #[inline]
    pub fn ty(self) -> Type<'m> {
        Type::new(self.function.arena, self.function.raw.parameters[self.index()].ty)
    }

    /// Its text: the type, the attributes and the name.
    pub fn span(self) -> Span {
        self.function.raw.parameters[self.index()].span
    }
}

/// A basic block. It has at least one instruction, and its last is its only terminator.
#[derive(Clone, Copy)]
pub struct Block<'m> {
    function: Function<'m>,
    index: u32,
}

identified_by!(Block, |it| it.function.arena, (it.function.index, it.index));

impl<'m> Block<'m> {
    #[inline]
    pub(super) fn new(function: Function<'m>, index: u32) -> Self {
        Self { function, index }
    }

    /// The function that it belongs to.
    #[inline]
    pub fn function(self) -> Function<'m> {
        self.function
    }

    /// Its position in [`Function::blocks`].
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// Its text, from the label to the terminator. Without code spans, an empty span at its start.
    pub fn span(self) -> Span {
        let start = self.function.body().blocks[self.index()].start;
        Span::new(start, self.terminator().span().end().max(start))
    }

    /// Its instructions.
    #[inline]
    pub fn instructions(
        self,
    ) -> impl DoubleEndedIterator<Item = Instruction<'m>> + ExactSizeIterator {
        let range = self.function.body().instruction_range(self.index());
        range.map(move |index| Instruction::new(self.function, index as u32))
    }

    /// Its last instruction.
    #[inline]
    pub fn terminator(self) -> Instruction<'m> {
        let end = self.function.body().instruction_range(self.index()).end;
        Instruction::new(self.function, end as u32 - 1)
    }

    /// The target of each edge that leaves it. A block that is named twice comes twice.
    #[inline]
    pub fn successors(self) -> impl Iterator<Item = Block<'m>> {
        let terminator = self.terminator();
        // A call's argument can be a label without being a destination.
        let destinations = terminator.operands().skip(terminator.arguments().len());
        destinations.filter_map(|operand| match operand.value() {
            Value::Block(block) => Some(block),
            _ => None,
        })
    }
}
