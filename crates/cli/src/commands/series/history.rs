//! The steps of a reduction, gathered from files or from a log.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use irscore::Key;

use crate::diagnostic::{Diagnostic, Failure};
use crate::log::{self, Line};
use crate::output::{Format, Output, words};
use crate::rows::{Language, Scale, Totals, delta};
use crate::status::Stop;
use crate::work::Outcome;

/// A scored file.
pub struct Step {
    /// Its position from 0, with bad inputs counted.
    pub number: usize,
    pub path: PathBuf,
    /// A log can name a release that this build does not know.
    pub release: String,
    pub language: Language,
    pub key: Key,
    pub is_exact: bool,
    /// When it was logged.
    pub time: Option<SystemTime>,
    /// Where `track --best` kept the simplest file so far.
    pub best_copy: Option<PathBuf>,
    /// Its `score --total` row, if JSON was asked for.
    pub json: Vec<u8>,
}

/// An input that was passed over.
pub struct BadStep {
    pub number: usize,
    pub path: PathBuf,
    pub failure: Failure,
}

/// A step, and how it stands to the others.
#[derive(Clone, Copy)]
pub struct Row<'h> {
    pub step: &'h Step,
    /// The key of the last good step before it.
    pub previous: Option<Key>,
    pub is_best: bool,
}

impl Row<'_> {
    pub fn delta(self) -> Option<i64> {
        self.previous.map(|previous| delta(previous.score(), self.step.key.score()))
    }

    /// Whether the score and the residual are those of the step before.
    pub fn is_flat(self) -> bool {
        self.delta() == Some(0)
            && self.previous.map(Key::residual) == Some(self.step.key.residual())
    }
}

#[derive(Default)]
pub struct History {
    steps: Vec<Step>,
    failures: Vec<BadStep>,
    /// An index into `steps`.
    best: usize,
    mixes_releases: bool,
    scale: Scale,
    keeps_json: bool,
}

impl History {
    pub fn new(format: Format) -> Self {
        Self { keeps_json: format == Format::Json, ..Self::default() }
    }

    /// Adds a file. Warnings and errors go to standard error as they arise.
    pub fn add_file(&mut self, outcome: Outcome<Totals>, out: &mut Output) -> Result<(), Stop> {
        if let Err(failure) = outcome.result {
            return Ok(self.pass_over(&outcome.path, failure, out)?);
        }
        let Some(totals) = out.accept(outcome, Format::Text)? else { return Ok(()) };
        self.push(Step {
            number: self.len(),
            language: totals.input,
            key: totals.key(),
            json: if self.keeps_json {
                serde_json::to_vec(&totals).map_err(io::Error::from)?
            } else {
                Vec::new()
            },
            path: totals.path,
            release: totals.llvm,
            is_exact: totals.exact,
            time: None,
            best_copy: None,
        })
    }

    /// Adds the rows in a piece of the log at `path`, which begins with line `first`.
    pub fn add_log(
        &mut self,
        path: &Path,
        piece: &[u8],
        first: u64,
        out: &mut Output,
    ) -> Result<(), Stop> {
        let was_mixed = self.mixes_releases;
        for line in log::lines(piece, first) {
            match line {
                Line::Row(row, json) => self.push(Step {
                    number: self.len(),
                    path: row.path.into(),
                    release: row.llvm,
                    language: row.input,
                    key: Key::new(row.score, row.residual, row.bytes),
                    is_exact: row.exact,
                    time: Some(row.time),
                    best_copy: row.best_copy.map(Into::into),
                    json: if self.keeps_json { json.to_vec() } else { Vec::new() },
                })?,
                Line::Torn(warning) => out.warn(path, &warning)?,
                Line::Bad(failure) => self.pass_over(path, failure, out)?,
            }
        }
        if self.mixes_releases && !was_mixed {
            let message = "the rows are of several releases, whose scores do not compare";
            out.warn(path, &Diagnostic::new(message))?;
        }
        Ok(())
    }

    pub fn pass_over(&mut self, path: &Path, failure: Failure, out: &mut Output) -> io::Result<()> {
        out.fail(path, &failure, Format::Text)?;
        self.failures.push(BadStep { number: self.len(), path: path.into(), failure });
        Ok(())
    }

    fn push(&mut self, step: Step) -> Result<(), Stop> {
        self.scale.admit(step.language, step.key.bytes())?;
        // A file of no bytes is more likely a failed write than a result.
        let rank = |step: &Step| (step.key.bytes() == 0, step.key);
        if let Some(best) = self.best() {
            let (is_better, differs) = (rank(&step) < rank(best), step.release != best.release);
            self.best = if is_better { self.steps.len() } else { self.best };
            self.mixes_releases |= differs;
        }
        self.steps.push(step);
        Ok(())
    }

    /// The number of steps, good and bad.
    pub fn len(&self) -> usize {
        self.steps.len() + self.failures.len()
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn failures(&self) -> &[BadStep] {
        &self.failures
    }

    /// The simplest step; of equals, the first.
    pub fn best(&self) -> Option<&Step> {
        self.steps.get(self.best)
    }

    /// The good steps from number `first` on.
    pub fn rows(&self, first: usize) -> impl Iterator<Item = Row<'_>> {
        (self.steps.partition_point(|step| step.number < first)..self.steps.len()).map(|index| {
            Row {
                step: &self.steps[index],
                previous: self.steps[..index].last().map(|step| step.key),
                is_best: index == self.best,
            }
        })
    }

    /// The time from the first step to `step`, if they were logged.
    pub fn elapsed(&self, step: &Step) -> Option<Duration> {
        Some(step.time?.duration_since(self.steps.first()?.time?).unwrap_or_default())
    }

    /// Whose scores these are, as plain words.
    pub fn release_title(&self) -> String {
        let step = self.steps.first().filter(|_| !self.mixes_releases);
        step.map_or("several releases".into(), |step| {
            words::scale(&step.release, self.scale.language())
        })
    }

    /// From the first step to the best, as plain words.
    pub fn headline(&self) -> Option<String> {
        let (first, best) = (self.steps.first()?.key, self.best()?);
        let (from, to) = (first.score(), best.key.score());
        let mut line =
            format!("from {from} to {to} at step {}: {}", best.number, words::verdict(from, to));
        if first.residual() != best.key.residual() {
            line += &format!("; residual from {} to {}", first.residual(), best.key.residual());
        }
        Some(line)
    }
}
