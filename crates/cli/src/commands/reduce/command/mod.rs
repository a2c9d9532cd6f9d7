//! `--reduce-command`: a shorter command that fails in the same way.

mod clang;
mod opt;

use std::ops::Range;

use irscore_harness::{Command, Failure, Run, shell};

use super::goal::Goal;
use super::halt::Halt;
use super::judge::NEVER;
use super::session::Session;
use super::tell;

pub use clang::emit_ir;

impl Session<'_> {
    /// Shortens the command, which may change the module too. Returns whether it got shorter.
    pub fn reduce_command(&mut self) -> Result<bool, Halt> {
        self.judge.bar.set_message("command");
        let before = self.judge.command.clone();
        let tool = |it: &Self| it.judge.command.own_tool();
        if tool(self).is_some_and(|it| it.is_clang()) {
            self.leave_clang()?;
        }
        if tool(self).is_some_and(|it| it.name() == "opt") {
            self.reduce_pipeline()?;
        }
        self.drop_in_chunks(Command::spare_options, |it, range| Some(it.without_options(range)))?;
        for [writer, command] in self.judge.command.target_moves() {
            if self.adopt_with_output(command, &writer)? {
                break;
            }
        }
        let has_changed = self.judge.command != before;
        if has_changed {
            self.announce_command();
        }
        Ok(has_changed)
    }

    /// The result's file needs this command now, and a reduction that is killed has no summary.
    fn announce_command(&self) {
        let line = shell::join(&self.judge.command.words_for(self.keeper.files.result.path()));
        self.judge.bar.suspend(|| tell(format_args!("The command is now: {line}")));
    }

    /// Drops the parts of the command that are not needed: all, then halves, and at last each one.
    fn drop_in_chunks(
        &mut self,
        count: impl Fn(&Command) -> usize,
        without: impl Fn(&Command, Range<usize>) -> Option<Command>,
    ) -> Result<(), Halt> {
        let halve = |size: &usize| (*size > 1).then(|| size.div_ceil(2));
        for size in std::iter::successors(Some(count(&self.judge.command)), halve) {
            let mut end = count(&self.judge.command);
            while end > 0 {
                let start = end.saturating_sub(size);
                if let Some(command) = without(&self.judge.command, start..end) {
                    self.adopt(command)?;
                }
                end = start.min(count(&self.judge.command));
            }
        }
        Ok(())
    }

    /// Runs a command that is not the test on the module.
    fn consult(&self, command: &Command) -> Result<Run, Halt> {
        Ok(self.judge.runner.run(command, "candidate.ll", &self.keeper.text)?)
    }

    /// Goes over to `command` if it is interesting on the module.
    fn adopt(&mut self, command: Command) -> Result<bool, Halt> {
        self.adopt_with(command, self.keeper.text.clone())
    }

    /// The same on the module that `writer` prints, which then replaces ours.
    fn adopt_with_output(&mut self, command: Command, writer: &Command) -> Result<bool, Halt> {
        let run = self.consult(writer)?;
        match self.args.reducer(&run.stdout, &self.args.rereading(self.start.llvm)) {
            Ok(reducer) if run.succeeded() => self.adopt_with(command, reducer.best().to_vec()),
            _ => Ok(false),
        }
    }

    fn adopt_with(&mut self, command: Command, text: Vec<u8>) -> Result<bool, Halt> {
        let judge = &mut self.judge;
        let run = judge.run_with(&command, &text, &NEVER)?;
        let is_same_tool = command.words().next() == judge.command.words().next();
        let goal = if is_same_tool {
            judge.goal.is_met_by(&text, &run).then(|| judge.goal.clone())
        } else {
            in_another_tool(&judge.goal, &text, &run)
        };
        let Some(goal) = goal else { return Ok(false) };
        // A message about the command itself may match a pattern too.
        if goal.is_met_by(b"\n", &judge.run_with(&command, b"\n", &NEVER)?) {
            return Ok(false);
        }
        (judge.command, judge.goal, judge.input, self.start.run) = (command, goal, text, run);
        if judge.input != self.keeper.text {
            self.keeper.keep(&judge.input, judge)?;
        }
        Ok(true)
    }
}

/// The goal from now on, if `run`, which is another tool's, meets `goal` as far as it can.
fn in_another_tool(goal: &Goal, text: &[u8], run: &Run) -> Option<Goal> {
    match goal {
        Goal::Failure(held) => Failure::of(run).filter(|it| held.is_like(it)).map(Goal::Failure),
        _ => goal.is_met_by(text, run).then(|| goal.clone()),
    }
}
