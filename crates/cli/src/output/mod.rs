//! Standard output, standard error and the exit code, and the formats written to them.

mod csv;
pub mod file;
pub mod json;
pub mod measures;
mod message;
pub mod plot;
mod progress;
mod report;
mod screen;
pub mod table;
pub mod words;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use clap::ColorChoice;

use crate::diagnostic::{self, Diagnostic, Failure};
use crate::flag::Flag;
use crate::selection::Order;
use crate::status::{Status, Stop};
use crate::work::Outcome;
use message::Severity;
use progress::Terminal;
pub(crate) use report::record;
pub use report::{Record, Report};
pub use screen::{Screen, style};

/// What stands for the path in a message about no one file.
const PROGRAM: &str = "irscore";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

impl Format {
    /// The order of functions, unless `--sort` says.
    pub fn order(self) -> Order {
        if self == Self::Text { Order::Score } else { Order::Module }
    }
}

/// Where a command writes. As a [`Write`] it is standard output, buffered.
pub struct Output {
    stdout: BufWriter<Terminal>,
    color: ColorChoice,
    status: Status,
    /// The options that were written on the command line.
    options: Vec<String>,
    has_begun: bool,
}

impl Output {
    pub fn new(color: ColorChoice, options: Vec<String>) -> Self {
        let stdout = BufWriter::with_capacity(32 << 10, Terminal::new());
        Self { stdout, color, status: Status::Done, options, has_begun: false }
    }

    /// How to dress text for standard output. Asking costs a few system calls.
    pub fn screen(&self) -> Screen {
        Screen::of_stdout(self.color)
    }

    /// The exit code so far.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Makes the exit code at least `status`.
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Begins a text report, after a blank line unless it is the first.
    pub fn paragraph(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.has_begun, true) { writeln!(self) } else { Ok(()) }
    }

    /// Prints an outcome's warnings and returns its value, or reports its failure.
    pub fn accept<T>(&mut self, outcome: Outcome<T>, format: Format) -> io::Result<Option<T>> {
        if outcome.progress.is_some_and(|progress| self.stdout.get_mut().advance(progress)) {
            self.flush()?;
        }
        outcome.warnings.iter().try_for_each(|warning| self.warn(&outcome.path, warning))?;
        match outcome.result {
            Ok(value) => Ok(Some(value)),
            Err(failure) => self.fail(&outcome.path, &failure, format).map(|()| None),
        }
    }

    /// Reports a bad file on standard error, in the exit code and, for JSON, in a row.
    pub fn fail(&mut self, path: &Path, failure: &Failure, format: Format) -> io::Result<()> {
        self.raise(failure.status());
        self.report(path, failure, format)
    }

    /// The same, but leaves the exit code to the caller.
    pub fn report(&mut self, path: &Path, failure: &Failure, format: Format) -> io::Result<()> {
        self.diagnose(path, &failure.diagnostic, Severity::Error)?;
        if format == Format::Json {
            json::error_row(self, path, failure)?;
        }
        Ok(())
    }

    /// Prints an error about no one file, and leaves the exit code to the caller.
    pub fn complain(&mut self, message: impl Into<String>) -> io::Result<()> {
        self.diagnose(PROGRAM.as_ref(), &Diagnostic::new(message), Severity::Error)
    }

    /// Prints a warning about a file.
    pub fn warn(&mut self, path: &Path, warning: &Diagnostic) -> io::Result<()> {
        self.diagnose(path, warning, Severity::Warning)
    }

    /// Prints a remark about a file.
    pub fn note(&mut self, path: &Path, note: &Diagnostic) -> io::Result<()> {
        self.diagnose(path, note, Severity::Note)
    }

    /// Prints a warning about no one file.
    pub fn caution(&mut self, message: impl Into<String>) -> io::Result<()> {
        self.warn(PROGRAM.as_ref(), &Diagnostic::new(message))
    }

    /// Warns of each of `flags` that was given, since it does nothing `when`, as in "with --total".
    pub fn ignore(&mut self, flags: &[Flag], when: &str) -> io::Result<()> {
        let is_ignored = |given: &mut String| flags.iter().any(|flag| flag.to_string() == *given);
        let given: Vec<_> = self.options.extract_if(.., is_ignored).collect();
        given.iter().try_for_each(|option| self.caution(format!("{option} has no effect {when}")))
    }

    /// Prints to standard error, in step with standard output. An error is standard output's.
    fn diagnose(&mut self, path: &Path, what: &Diagnostic, severity: Severity) -> io::Result<()> {
        let text = message::render(path, what, severity, Screen::of_stderr(self.color));
        let flushed = self.flush();
        // If standard error is closed there is nowhere left to complain.
        _ = self.stdout.get_ref().above_bar(|| io::stderr().write_all(text.as_bytes()));
        flushed
    }

    /// Writes what is left, reports why the command stopped, and gives the exit code.
    pub fn finish(mut self, ending: Result<(), Stop>) -> Status {
        let message = match ending.and_then(|()| Ok(self.flush()?)) {
            Ok(()) => return self.status,
            Err(Stop::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                return self.status;
            }
            Err(Stop::Output(error)) => {
                format!("cannot write the output: {}", diagnostic::describe(&error))
            }
            Err(Stop::Usage(message)) => message,
        };
        _ = self.complain(message);
        self.status.max(Status::Trouble)
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdout.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stdout.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}
