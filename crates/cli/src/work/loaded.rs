//! A module that has been read, as a command's work sees it.

use std::path::Path;

use irscore::ir::Module;
use irscore::mir;

use crate::diagnostic::{Failure, Kind};

/// A module, and where it came from.
pub struct Loaded<'m> {
    pub path: &'m Path,
    pub content: Content<'m>,
    /// How many threads the work may use, where 0 means one for each core.
    pub threads: usize,
}

#[derive(Clone, Copy)]
pub enum Content<'m> {
    Ir(&'m Module<'m>),
    Mir(&'m Machine<'m>),
}

impl<'m> Loaded<'m> {
    /// The module, for work that makes no sense of Machine IR.
    pub fn ir(&self) -> Result<&'m Module<'m>, Failure> {
        match self.content {
            Content::Ir(module) => Ok(module),
            Content::Mir(_) => Err(not_ir()),
        }
    }
}

pub fn not_ir() -> Failure {
    Failure::new(Kind::Unsupported, "this is Machine IR, and this command needs LLVM IR")
}

/// A file of Machine IR. The library keeps only its scores, and scans it again for more.
pub struct Machine<'m> {
    pub source: &'m [u8],
    pub report: mir::Report,
}

impl Machine<'_> {
    /// Visits each thing that has a cost or an opcode, with its function's index in the report.
    pub fn for_each_entry(&self, mut visit: impl FnMut(usize, mir::Entry<'_>)) {
        let functions = self.report.functions().iter().enumerate();
        let mut starts: Vec<_> = functions.map(|(index, it)| (it.span().start(), index)).collect();
        starts.sort_unstable();
        // It has been read once without error.
        _ = mir::explain(
            self.source,
            &mir::Options::new().release(self.report.release()),
            |entry| {
                let begun = starts.partition_point(|&(start, _)| start <= entry.span().start());
                starts[..begun].last().into_iter().for_each(|&(_, index)| visit(index, entry));
            },
        );
    }
}
