//! Prints a module as its release has read it, laid out as that release's `llvm-dis` lays it out.
//!
//! What was written stays, even if LLVM would drop it, and nothing that LLVM would fill in is
//! added. So the text has the score and the residual of the module.
//!
//! Depend on the `irscore` crate, which re-exports what is meant to be used.

#[macro_use]
mod writer;

mod attributes;
mod call;
mod constants;
mod float;
mod function;
mod globals;
mod instruction;
mod metadata;
mod module;
mod order;
mod spelling;
mod types;

use std::{fmt, io};

use irscore_ir::raw::{Arena, Definition};
use irscore_ir::{Error, ErrorKind, Function, Global, Instruction, Level, Module, Span};

use crate::writer::Writer;

/// Gives the text of a module or of its parts, which all share the module's numbering.
///
/// Making one goes over the whole module, so keep it for as many parts as you need.
pub struct Printer<'m> {
    writer: Writer<'m>,
}

impl<'m> Printer<'m> {
    /// A printer of `module`.
    ///
    /// # Errors
    ///
    /// If the module was not read at [`Level::Full`].
    pub fn new(module: &'m Module<'_>) -> Result<Self, Error> {
        Self::of_arena(module.arena())
    }

    /// The same for a module's pools. Not a stable interface.
    #[doc(hidden)]
    pub fn of_arena(arena: &'m Arena<'_>) -> Result<Self, Error> {
        if arena.level != Level::Full {
            let message = "a summary cannot be printed; read the module at the full level".into();
            return Err(Error::new(ErrorKind::Unsupported, Span::default(), message, arena.source));
        }
        Ok(Self { writer: Writer::new(arena) })
    }

    /// Whether to write the comments that LLVM writes, such as `; preds =`. By default it does.
    #[must_use]
    pub fn comments(mut self, comments: bool) -> Self {
        self.writer.comments = comments;
        self
    }

    /// Writes the whole module. It buffers what it writes, so `out` need not.
    ///
    /// # Errors
    ///
    /// If `out` fails, or with [`io::ErrorKind::InvalidData`] if one line would be vastly longer
    /// than the module's source, as it can be when bitcode shares the parts of a constant. The
    /// same if the text would lack a part of newer bitcode.
    pub fn write(&mut self, mut out: impl io::Write) -> io::Result<()> {
        self.writer
            .arena
            .check_whole()
            .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error.message()))?;
        self.writer.out.clear();
        self.writer.module(&mut out)?;
        self.writer.drain(&mut out)?;
        out.flush()
    }

    /// The text of a function, from `define` or `declare` to its end.
    ///
    /// # Panics
    ///
    /// Like the other methods, if the handle is of another module.
    pub fn function(&mut self, function: Function<'_>) -> String {
        self.global(function.as_global())
    }

    /// The text of a function without its body.
    pub fn header(&mut self, function: Function<'_>) -> String {
        self.check_owner(function.as_global());
        self.text(|writer| writer.header(function.index()))
    }

    /// The text of an instruction, from the name of its result to its last attachment.
    ///
    /// Going from one function to another costs the size of the other.
    pub fn instruction(&mut self, instruction: Instruction<'_>) -> String {
        self.check_owner(instruction.function().as_global());
        self.instruction_at(instruction.function().index(), instruction.index())
    }

    /// The text of a variable, an alias, an ifunc or a function.
    pub fn global(&mut self, global: Global<'_>) -> String {
        self.global_at(self.check_owner(global))
    }

    /// The instruction at a position in the function at another. Not a stable interface.
    #[doc(hidden)]
    pub fn instruction_at(&mut self, function: usize, instruction: usize) -> String {
        self.text(|writer| {
            writer.enter(function);
            writer.instruction(instruction);
        })
    }

    /// The global that is stored at `definition`. Not a stable interface.
    #[doc(hidden)]
    pub fn global_at(&mut self, definition: Definition) -> String {
        self.text(|writer| match definition {
            Definition::Data(_) => writer.data(writer.arena.global(definition)),
            Definition::Function(index) => {
                let mut text = Vec::new();
                // Only a line past the limit fails, and the text then ends there.
                let _ = writer.function(index as usize, &mut text);
                writer.out.splice(..0, text);
            }
        })
    }

    /// The definition of a node. Not a stable interface.
    #[doc(hidden)]
    pub fn node_at(&mut self, node: irscore_ir::raw::NodeId) -> String {
        self.text(|writer| writer.node_definition(node))
    }

    fn text(&mut self, write: impl FnOnce(&mut Writer<'m>)) -> String {
        self.writer.out.clear();
        write(&mut self.writer);
        String::from_utf8_lossy(&self.writer.out).into_owned()
    }

    fn check_owner(&self, global: Global<'_>) -> Definition {
        global.definition_in(self.writer.arena).expect("the handle is of another module")
    }
}

impl fmt::Debug for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Printer").finish_non_exhaustive()
    }
}
