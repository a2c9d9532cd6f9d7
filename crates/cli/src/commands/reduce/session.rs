//! A reduction in progress: the test's runs, the files that it keeps, and what it shows meanwhile.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use irscore::reduce::{Pass, Test};
use irscore::{Key, Options};

use super::goal::Goal;
use super::process::{Halt, Run, Runner};
use crate::log::Appender;
use crate::output::file;
use crate::rows::Totals;

pub struct Session<'s> {
    pub runner: Runner,
    pub goal: Goal,
    pub jobs: usize,
    /// How to read a candidate.
    pub options: Options,
    /// Where the best so far is kept, unless it goes to standard output in the end.
    pub output: Option<&'s Path>,
    pub log: Option<(&'s Path, Appender)>,
    pub start: Instant,
    pub runs: AtomicU64,
    /// Each best result, after so many runs.
    pub history: Vec<(u64, Key)>,
    pub bar: ProgressBar,
}

/// A line on standard error, if that is a terminal.
pub fn progress_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{elapsed_precise}  {pos} runs  {prefix}  {msg}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is sound"));
    bar.enable_steady_tick(Duration::from_millis(250));
    bar.with_finish(ProgressFinish::AndClear)
}

impl Session<'_> {
    pub fn runs(&self) -> u64 {
        self.runs.load(Ordering::Relaxed)
    }

    /// Runs the test on a file with this name and these bytes.
    pub fn run_on(&self, name: &OsStr, bytes: &[u8]) -> Result<Run, Halt> {
        let run = self.runner.run(bytes, name)?;
        self.bar.set_position(self.runs.fetch_add(1, Ordering::Relaxed) + 1);
        Ok(run)
    }

    pub fn run_on_text(&self, text: &[u8]) -> Result<Run, Halt> {
        self.run_on("candidate.ll".as_ref(), text)
    }

    fn judge(&self, candidate: &[u8]) -> Result<bool, Halt> {
        self.run_on_text(candidate).map(|run| self.goal.is_met_by(&run))
    }
}

impl Test for Session<'_> {
    type Error = Halt;

    fn run(&mut self, candidate: &[u8]) -> Result<bool, Halt> {
        self.judge(candidate)
    }

    fn begin(&mut self, pass: Pass) {
        self.bar.set_message(pass.name());
    }

    fn keep(&mut self, best: &[u8]) -> Result<(), Halt> {
        if let Some(path) = self.output {
            file::replace(path, best).map_err(Halt::about(path))?;
        }
        let Ok(report) = irscore::score(best, &self.options) else { return Ok(()) };
        self.bar.set_prefix(format!("score {}", report.score()));
        self.history.push((self.runs(), report.key()));
        let Some((path, log)) = &mut self.log else { return Ok(()) };
        let totals = Totals::of_report(self.output.unwrap_or("-".as_ref()), &report, best);
        log.append(&totals, self.output).map_err(Halt::about(path))
    }
}
