//! `irscore verify`: whether LLVM's verifier accepts each module.

use std::io;
use std::path::{Path, PathBuf};

use irscore::Level;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Failure, Kind};
use crate::input::{self, Globs};
use crate::output::{Format, Output, Record, Report, record};
use crate::status::Stop;
use crate::work::{Findings, Loaded, Reading};

const EXAMPLES: &str = "\
Examples:
  irscore verify crash.ll              Silent if LLVM 22 accepts it
  irscore verify --all --llvm 19 a.bc  Every problem that LLVM 19 would have
  irscore verify tests/ --format json  A row for each module

The exit code is 3 if a module is malformed or invalid.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("strict", |it| it.help("Also refuse broken debug info, and what cannot be checked")))]
#[command(mut_arg("verify", |it| it.hide(true)))]
pub struct Args {
    /// Files, directories, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// List every problem of a module, not the first alone
    #[arg(long)]
    all: bool,

    /// How to print the verdicts; text prints only problems
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    globs: Globs,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        let inputs = super::expand(&self.paths, &self.globs, input::MODULES, out)?;
        let reading = Reading { level: Level::Full, verify: false, ..self.reading.clone() };
        for mut outcome in reading.each(inputs.list, |it| self.check(&reading, &it)) {
            if reading.strict {
                // What would be a warning is among the problems.
                outcome.warnings.clear();
            }
            let (path, unread) = (outcome.path.clone(), outcome.result.as_ref().err().cloned());
            let Some(findings) = out.accept(outcome, Format::Text)? else {
                self.row(out, &path, unread.as_slice())?;
                continue;
            };
            findings.doubts.iter().try_for_each(|doubt| out.warn(&path, doubt))?;
            findings.problems.iter().try_for_each(|it| out.fail(&path, it, Format::Text))?;
            self.row(out, &path, &findings.problems)?;
        }
        Ok(())
    }

    fn check(&self, reading: &Reading, loaded: &Loaded<'_>) -> Result<Findings, Failure> {
        let (module, limit) = (loaded.ir()?, if self.all { usize::MAX } else { 1 });
        let mut findings = reading.findings(module, limit)?;
        if reading.strict {
            let broken = module.broken_debug_info().map(|it| Diagnostic::note(it, module.source()));
            let doubts = findings.doubts.drain(..).map(|it| (Kind::Unsupported, it));
            let refused = broken.map(|it| (Kind::Invalid, it)).into_iter().chain(doubts);
            findings
                .problems
                .extend(refused.map(|(kind, it)| Failure { kind, diagnostic: it.into() }));
            findings.problems.truncate(limit);
        }
        Ok(findings)
    }

    fn row(&self, out: &mut Output, path: &Path, failures: &[Failure]) -> io::Result<()> {
        let (path, error) = (&*path.to_string_lossy(), failures.first());
        let valid = match error.map(|it| it.kind) {
            None => Some(true),
            Some(Kind::Malformed | Kind::Invalid) => Some(false),
            Some(_) => None,
        };
        let row = Row { path, valid, error, errors: self.all.then_some(failures) };
        out.print(self.format, &row, |_| Ok(()))
    }
}

#[derive(Serialize)]
struct Row<'a> {
    path: &'a str,
    valid: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a Failure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    errors: Option<&'a [Failure]>,
}

impl Report for Row<'_> {
    fn objects(&self) -> impl IntoIterator<Item = impl Serialize> {
        [self]
    }

    fn columns(&self) -> impl IntoIterator<Item = &str> {
        ["path", "valid", "line", "column", "message"]
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        let record =
            |it: &Diagnostic| record![self.path, self.valid, it.line, it.column, it.message];
        let others = self.errors.into_iter().flatten().skip(1);
        let first = record(self.error.map_or(&Diagnostic::default(), |it| &it.diagnostic));
        [first].into_iter().chain(others.map(move |it| record(&it.diagnostic)))
    }
}
