//! Shrinks a module while a test finds it interesting, in as few runs of the test as it can.
//!
//! A pass lists `Step`s, each with the odds that the test needs what it takes. The search tries
//! them in groups that are as likely to pass as to fail, and halves a group that fails. A step also
//! takes what only its subject used. What a failed candidate lost is remembered, so a later one
//! that loses all of that too is never run.
//!
//! This crate knows neither files nor processes. Depend on the `irscore` crate, which re-exports it.

mod isolate;
mod liveness;
mod memory;
mod passes;
mod references;
mod search;
mod step;
mod trial;

use std::fmt;

use foldhash::HashSet;
use irscore_edit::{Editor, GlobalId};
use irscore_ir::{Error, ErrorKind, Module, Span};
use irscore_score::Key;

use crate::memory::Memory;
pub use crate::passes::Pass;

/// Says which candidates are interesting, and hears how the reduction goes.
pub trait Test {
    /// What ends the reduction early.
    type Error;

    /// Whether this text is interesting.
    ///
    /// # Errors
    ///
    /// Any error ends the reduction.
    fn run(&mut self, candidate: &[u8]) -> Result<bool, Self::Error>;

    /// How many candidates [`Test::run_all`] should be given at once.
    fn jobs(&self) -> usize {
        1
    }

    /// The verdict on each candidate, in order.
    ///
    /// # Errors
    ///
    /// As for [`Test::run`].
    fn run_all(&mut self, candidates: &[&[u8]]) -> Result<Vec<bool>, Self::Error> {
        candidates.iter().map(|candidate| self.run(candidate)).collect()
    }

    /// Hears of a pass that is about to ask for verdicts.
    fn begin(&mut self, pass: Pass) {
        _ = pass;
    }

    /// Is called between edits, so that a deadline or an interrupt need not wait for a run.
    ///
    /// # Errors
    ///
    /// As for [`Test::run`].
    fn poll(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Hears of each new best result.
    ///
    /// # Errors
    ///
    /// As for [`Test::run`].
    fn keep(&mut self, best: &[u8]) -> Result<(), Self::Error> {
        _ = best;
        Ok(())
    }
}

/// How a reduction ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// No pass has anything left to try.
    Reduced,
    /// The test turned down a result that it had taken before. The best stays the smallest that
    /// once held.
    Flaky,
}

/// A module that is being reduced, and what has been learned about it.
pub struct Reducer<'a> {
    editor: Editor<'a>,
    passes: Vec<Pass>,
    /// The globals that the failure names.
    suspects: HashSet<GlobalId>,
    memory: Memory,
    best: Vec<u8>,
    runs: u64,
}

impl<'a> Reducer<'a> {
    /// A reducer of `module`, with every pass.
    ///
    /// # Errors
    ///
    /// If the module was not read at the full level, does not verify, or cannot be printed.
    pub fn new(module: Module<'a>) -> Result<Self, Error> {
        let editor = Editor::new(module)?;
        let best = editor.text().map_err(|error| {
            Error::new(ErrorKind::Unsupported, Span::default(), error.to_string(), &[])
        })?;
        let (suspects, memory) = Default::default();
        Ok(Self { editor, passes: Pass::ALL.to_vec(), suspects, memory, best, runs: 0 })
    }

    /// Leaves out the passes for which `keep` is false.
    pub fn retain_passes(&mut self, mut keep: impl FnMut(Pass) -> bool) {
        self.passes.retain(|&pass| keep(pass));
    }

    /// Takes the globals that are named in `output`, such as a compiler's message, for suspects.
    pub fn hint(&mut self, output: &[u8]) {
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
        let words: HashSet<_> = output.split(|byte| !is_in_name(byte)).collect();
        let named = references::globals(self.editor.module())
            .filter(|global| global.name().text().is_some_and(|name| words.contains(name)));
        self.suspects.extend(named.map(|global| self.editor.id(global)));
    }

    /// The text of the best module so far, which at first is the input.
    pub fn best(&self) -> &[u8] {
        &self.best
    }

    /// Reduces the module. Check first that `test` finds [`Reducer::best`] interesting.
    ///
    /// Every candidate verifies, is new, and has a lower [`Key`] than the best so far. The result is
    /// then tested once more.
    ///
    /// # Errors
    ///
    /// The first error of `test`. [`Reducer::best`] still has the best so far.
    pub fn run<T: Test>(&mut self, test: &mut T) -> Result<Outcome, T::Error> {
        let input = self.key();
        self.search(test)?;
        let holds = self.key() == input || test.run(&self.best)?;
        Ok(if holds { Outcome::Reduced } else { Outcome::Flaky })
    }

    fn key(&self) -> Key {
        self.editor.report().key(self.best.len())
    }
}

impl fmt::Debug for Reducer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reducer").field("runs", &self.runs).finish_non_exhaustive()
    }
}
