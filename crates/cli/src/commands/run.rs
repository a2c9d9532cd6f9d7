//! `irscore run`: what a program prints, and whether that is its only possible behaviour.

use std::io::{self, Write};
use std::path::PathBuf;

use irscore::Level;
use irscore::run::{Ending, Limits, Run};
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Failure, Kind};
use crate::input::Input;
use crate::output::{Format, Output, json};
use crate::status::Stop;
use crate::work::Reading;

const EXAMPLES: &str = "\
Examples:
  irscore run prog.ll                Print what the program must print
  irscore run prog.bc --format json  The same, with its status and its steps

The exit code is 0 if the program has one defined behaviour, 1 if it has not,
and 4 if it cannot be run.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("verify", |it| it.hide(true)))]
pub struct Args {
    /// A file, or - for standard input
    file: PathBuf,

    /// Give up after this many instructions
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps)]
    max_steps: u64,

    /// How to print the outcome
    #[arg(long, value_enum, default_value_t)]
    format: RunFormat,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum RunFormat {
    #[default]
    Text,
    Json,
}

#[derive(Serialize)]
struct Row<'a> {
    path: &'a str,
    defined: Option<bool>,
    stdout: &'a str,
    status: Option<u8>,
    steps: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a Failure>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        let source = match Input::new(&self.file).read() {
            Ok(source) => source,
            Err(failure) => return Ok(self.report(out, None, Some(&failure))?),
        };
        let limits = Limits { steps: self.max_steps, ..Limits::default() };
        let reading =
            Reading { level: Level::Full, verify: true, code_spans: true, ..self.reading.clone() };
        let outcome = reading.ir(&self.file, &source);
        outcome.warnings.iter().try_for_each(|warning| out.warn(&self.file, warning))?;
        let refused = |error| Failure::refusal(&error, &source);
        match outcome.result.and_then(|module| irscore::run(&module, limits).map_err(refused)) {
            Ok(run) => {
                let failure = run.ending.as_ref().err().map(|it| Failure::of_fault(it, &source));
                Ok(self.report(out, Some(&run), failure.as_ref())?)
            }
            Err(failure) => Ok(self.report(out, None, Some(&failure))?),
        }
    }

    fn report(
        &self,
        out: &mut Output,
        run: Option<&Run>,
        failure: Option<&Failure>,
    ) -> io::Result<()> {
        let stdout = run.map_or(&[][..], |run| &run.stdout);
        let ending = run.and_then(|run| run.ending.as_ref().ok());
        // A reader that goes away must not hide the verdict.
        failure.into_iter().for_each(|failure| out.raise(failure.status()));
        if self.format == RunFormat::Json {
            let row = Row {
                path: &self.file.to_string_lossy(),
                defined: failure
                    .map_or(Some(true), |it| (it.kind == Kind::Undefined).then_some(false)),
                stdout: &String::from_utf8_lossy(stdout),
                status: ending.map(|ending| ending.status()),
                steps: run.map_or(0, |run| run.steps),
                error: failure,
            };
            json::row(out, &row)?;
        } else {
            out.write_all(stdout)?;
        }
        let note = match (failure, ending) {
            (Some(failure), _) => return out.fail(&self.file, failure, Format::Text),
            (_, Some(Ending::Abort)) => "the program aborts".into(),
            (_, Some(Ending::Exit(status @ 1..))) => {
                format!("the program exits with status {status}")
            }
            _ => return Ok(()),
        };
        out.note(&self.file, &Diagnostic::new(note))
    }
}
