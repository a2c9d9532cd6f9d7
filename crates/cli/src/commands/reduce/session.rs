//! A reduction in progress: the search, with a judge of its candidates and a keeper of its results.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use irscore::reduce::{Outcome, Pass, Test};

use super::Args;
use super::goal::Goal;
use super::halt::Halt;
use super::judge::{Judge, NEVER};
use super::keeper::Keeper;
use super::start::Start;
use super::stats::Stats;
use crate::diagnostic::Failure;

/// A line on standard error, if that is a terminal.
pub fn progress_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{elapsed_precise}  {pos} runs  {prefix}  {msg}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is sound"));
    bar.enable_steady_tick(Duration::from_millis(250));
    bar.with_finish(ProgressFinish::AndClear)
}

pub struct Session<'s> {
    pub args: &'s Args,
    pub judge: Judge,
    pub keeper: Keeper,
    pub start: Start,
    pub stats: Stats,
}

impl Session<'_> {
    /// Reduces the module and, if that is asked for, the command by turns with it.
    pub fn reduce(&mut self) -> Result<Outcome, Halt> {
        // This comes first, since it makes each later run faster.
        if self.args.reduce_command {
            self.reduce_command()?;
        }
        loop {
            let outcome = self.reduce_module()?;
            if outcome != Outcome::Reduced || !self.args.reduce_command || !self.reduce_command()? {
                return Ok(outcome);
            }
        }
    }

    /// Reduces the judge's input.
    fn reduce_module(&mut self) -> Result<Outcome, Halt> {
        let Self { args, judge, keeper, start, stats } = self;
        let mut reducer = args.reducer(&judge.input, &args.rereading(start.llvm))?;
        reducer.hint(start.run.output().as_bytes());
        reducer.retain_passes(|it| {
            (args.passes.is_empty() || args.passes.contains(&it)) && !args.skip_passes.contains(&it)
        });
        if args.keeps_defined() {
            let refused = |fault| Halt::Module(Failure::of_fault(&fault, &judge.input));
            reducer.keep_defined().map_err(refused)?;
        }
        if matches!(&judge.goal, Goal::WrongCode(wrong) if !wrong.passes_status) {
            reducer.retain_passes(|it| it.name() != "exit");
        }
        let mut search = Search { judge, keeper };
        let outcome = match args.jobs {
            1 => reducer.run(&mut search),
            jobs => reducer.run_with_workers(&mut search, jobs.into(), |candidate, cancelled| {
                judge.accepts(candidate, cancelled)
            }),
        };
        reducer.stats().for_each(|(pass, it)| stats.add(pass, it));
        let outcome = outcome?;
        // Both are what a test gives that has stopped working.
        if outcome == Outcome::Flaky || keeper.text == judge.input {
            judge.check_input()?;
        }
        Ok(outcome)
    }
}

struct Search<'s> {
    judge: &'s Judge,
    keeper: &'s mut Keeper,
}

impl Test for Search<'_> {
    type Error = Halt;

    fn run(&mut self, candidate: &[u8]) -> Result<bool, Halt> {
        self.judge.accepts(candidate, &NEVER)
    }

    fn begin(&mut self, pass: Pass) {
        self.judge.bar.set_message(pass.name());
    }

    fn poll(&mut self) -> Result<(), Halt> {
        Ok(self.judge.runner.poll()?)
    }

    fn keep(&mut self, best: &[u8]) -> Result<(), Halt> {
        self.keeper.keep(best, self.judge)
    }
}
