//! Runs the test on candidates, from any thread, and says which are interesting.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use indicatif::ProgressBar;
use irscore_harness::{Command, Ending, Run, Runner};

use super::bitcode::Assembler;
use super::goal::Goal;
use super::halt::{Halt, Problem};

/// For a run that nothing cancels.
pub static NEVER: AtomicBool = AtomicBool::new(false);

pub struct Judge {
    pub runner: Runner,
    pub command: Command,
    pub goal: Goal,
    /// Set if the test takes only bitcode.
    pub assembler: Option<Assembler>,
    /// The text that the search starts from, which is interesting.
    pub input: Vec<u8>,
    pub bar: ProgressBar,
    runs: AtomicU64,
    /// Whether a shell's "not found" has already led to a check that the test still works.
    has_rechecked: AtomicBool,
}

impl Judge {
    pub fn new(runner: Runner, command: Command, goal: Goal, bar: ProgressBar) -> Self {
        let (assembler, input, runs, has_rechecked) = Default::default();
        Self { runner, command, goal, assembler, input, bar, runs, has_rechecked }
    }

    pub fn runs(&self) -> u64 {
        self.runs.load(Ordering::Relaxed)
    }

    /// Runs the test on these very bytes.
    pub fn run_file(&self, bytes: &[u8]) -> Result<Run, Halt> {
        self.launch(&self.command, bytes, &NEVER)
    }

    /// Runs the test on a module's text, in the form that it takes.
    pub fn run(&self, text: &[u8]) -> Result<Run, Halt> {
        self.run_with(&self.command, text, &NEVER)
    }

    /// The same with any command, until it is cancelled.
    pub fn run_with(
        &self,
        command: &Command,
        text: &[u8],
        cancelled: &AtomicBool,
    ) -> Result<Run, Halt> {
        match &self.assembler {
            Some(assembler) => {
                self.launch(command, &assembler.assemble(&self.runner, text)?, cancelled)
            }
            None => self.launch(command, text, cancelled),
        }
    }

    /// The file's name is ours, so a shell can do no harm with it.
    fn launch(&self, command: &Command, bytes: &[u8], cancelled: &AtomicBool) -> Result<Run, Halt> {
        let name = if irscore::is_bitcode(bytes) { "candidate.bc" } else { "candidate.ll" };
        self.bar.set_position(self.runs.fetch_add(1, Ordering::Relaxed) + 1);
        Ok(self.runner.run_unless(cancelled, command, name, bytes)?)
    }

    pub fn accepts(&self, candidate: &[u8], cancelled: &AtomicBool) -> Result<bool, Halt> {
        let run = match self.run_with(&self.command, candidate, cancelled) {
            Err(Halt::Test(Problem::NotAssembled, _)) => return Ok(false),
            Err(_) if cancelled.load(Ordering::Relaxed) => return Ok(false),
            run => run?,
        };
        let holds = self.goal.is_met_by(candidate, &run);
        // A shell gives these codes while a compiler is being rebuilt.
        let is_missing = matches!(run.ending, Ending::Code(126 | 127));
        if !holds && is_missing && !self.has_rechecked.swap(true, Ordering::Relaxed) {
            self.check_input()?;
        }
        Ok(holds)
    }

    /// Checks that the test still works.
    pub fn check_input(&self) -> Result<(), Halt> {
        let run = self.run(&self.input)?;
        if self.goal.is_met_by(&self.input, &run) {
            Ok(())
        } else {
            Err(Problem::Broke.shown_by(run))
        }
    }
}
