//! A whole module.

use std::fmt;

use super::{Constant, Function, Global, NamedMetadata, Node};
use crate::raw::{Arena, Definition, Id};
use crate::{Directive, Form, Level, Note, Release};

/// A module as one LLVM release's reader leaves it: folded, upgraded and fully resolved.
///
/// It borrows the source text, which its spans point into.
#[derive(Clone)]
pub struct Module<'a> {
    arena: Arena<'a>,
}

impl<'a> Module<'a> {
    #[doc(hidden)]
    pub fn from_arena(arena: Arena<'a>) -> Self {
        Self { arena }
    }

    /// Its pools. Not a stable interface.
    #[doc(hidden)]
    pub fn arena(&self) -> &Arena<'a> {
        &self.arena
    }

    /// Its pools, to change. Not a stable interface.
    #[doc(hidden)]
    pub fn arena_mut(&mut self) -> &mut Arena<'a> {
        &mut self.arena
    }

    /// How much of it was kept. That is more than was asked for if its debug info needed it.
    pub fn level(&self) -> Level {
        self.arena.level
    }

    /// Whether it was read from text or from bitcode, where every span is empty.
    pub fn form(&self) -> Form {
        self.arena.form
    }

    /// What is wrong with its debug info, if LLVM strips that for being broken.
    pub fn broken_debug_info(&self) -> Option<&Note> {
        self.arena.broken_debug_info.as_ref()
    }

    /// The bytes that the module was read from.
    pub fn source(&self) -> &'a [u8] {
        self.arena.source
    }

    /// The release that it was read as.
    pub fn release(&self) -> Release {
        self.arena.release
    }

    /// How many threads read it, and so how many are worth starting to go over it.
    #[doc(hidden)]
    pub fn threads(&self) -> usize {
        1 + self.arena.helper_threads
    }

    /// Why that release might have read it otherwise, in source order. Empty if there is no doubt.
    pub fn notes(&self) -> &[Note] {
        &self.arena.notes
    }

    /// Definitions and declarations in module order. Those that the reader adds come last.
    pub fn functions(&self) -> impl DoubleEndedIterator<Item = Function<'_>> + ExactSizeIterator {
        (0..self.arena.functions.len() as u32).map(|index| Function::new(&self.arena, index))
    }

    /// The function with this [`Function::index`].
    pub fn function(&self, index: usize) -> Option<Function<'_>> {
        (index < self.arena.functions.len()).then(|| Function::new(&self.arena, index as u32))
    }

    /// The variables, aliases and ifuncs, in module order.
    pub fn globals(&self) -> impl DoubleEndedIterator<Item = Global<'_>> + ExactSizeIterator {
        (0..self.arena.data.len() as u32).map(|at| Global::new(&self.arena, Definition::Data(at)))
    }

    /// The named metadata, in module order.
    pub fn named_metadata(&self) -> impl ExactSizeIterator<Item = NamedMetadata<'_>> {
        self.arena.metadata.named.iter().map(|raw| NamedMetadata::new(&self.arena, raw))
    }

    /// Every metadata node that is written, whether or not anything refers to it.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.arena.metadata.iter().map(|(_, node, entries)| Node::new(&self.arena, (node, entries)))
    }

    /// Every distinct constant that the reader made, used or not. Each follows its operands.
    ///
    /// The order is otherwise unspecified, and may vary with the number of threads.
    pub fn constants(&self) -> impl ExactSizeIterator<Item = Constant<'_>> {
        let count = self.arena.interned.constants.table.items().len();
        (0..count).map(|index| Constant::new(&self.arena, Id::new(index)))
    }

    /// The header lines, module asm, type definitions, comdats and attribute groups.
    pub fn directives(&self) -> &[Directive] {
        &self.arena.directives
    }
}

impl fmt::Debug for Module<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module")
            .field("release", &self.release())
            .field("functions", &self.functions().len())
            .field("globals", &self.globals().len())
            .field("notes", &self.notes())
            .finish_non_exhaustive()
    }
}
