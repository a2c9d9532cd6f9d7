//! Standard output, standard error and the exit code, and the formats written to them.

pub mod csv;
pub mod demangle;
pub mod escape;
pub mod file;
pub mod json;
mod progress;
mod screen;
pub mod table;

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;

use clap::ColorChoice;

use crate::diagnostic::{self, Diagnostic, Failure, Severity};
use crate::input::Input;
use crate::reading::Outcome;
use crate::status::{Status, Stop};
use progress::Progress;
pub use screen::{Screen, style};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

/// Where a command writes. As a [`Write`] it is standard output, buffered.
pub struct Output {
    stdout: BufWriter<StdoutLock<'static>>,
    color: ColorChoice,
    status: Status,
    progress: Option<Progress>,
}

impl Output {
    pub fn new(color: ColorChoice) -> Self {
        let stdout = BufWriter::with_capacity(32 << 10, io::stdout().lock());
        Self { stdout, color, status: Status::Done, progress: None }
    }

    /// How to dress text for standard output. Asking costs a few system calls.
    pub fn screen(&self) -> Screen {
        Screen::of_stdout(self.color)
    }

    /// Makes the exit code at least `status`.
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Prints an outcome's warnings and returns its value, or reports its failure.
    pub fn accept<T>(
        &mut self,
        input: &Input,
        outcome: Outcome<T>,
        format: Format,
    ) -> io::Result<Option<T>> {
        match outcome {
            Ok((value, warnings)) => {
                warnings.iter().try_for_each(|warning| self.warn(input.path(), warning))?;
                Ok(Some(value))
            }
            Err(failure) => self.fail(input.path(), &failure, format).map(|()| None),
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
            json::row(self, &json::ErrorRow { path: &path.to_string_lossy(), error: failure })?;
        }
        Ok(())
    }

    /// Prints a warning about a file.
    pub fn warn(&mut self, path: &Path, warning: &Diagnostic) -> io::Result<()> {
        self.diagnose(path, warning, Severity::Warning)
    }

    /// Prints to standard error, in step with standard output. An error is standard output's.
    pub fn diagnose(
        &mut self,
        path: &Path,
        what: &Diagnostic,
        severity: Severity,
    ) -> io::Result<()> {
        let mut text = String::new();
        what.render(&escape::path(path), severity, Screen::of_stderr(self.color), &mut text);
        let flushed = self.flush();
        // If standard error is closed there is nowhere left to complain.
        _ = io::stderr().write_all(text.as_bytes());
        flushed
    }

    /// Begins a batch, which gets a progress bar if it turns out to be long.
    pub fn start_progress(&mut self, total: usize) {
        self.progress = Some(Progress::new(total));
    }

    pub fn advance_progress(&mut self) {
        if let Some(progress) = &mut self.progress {
            progress.advance(&mut self.stdout);
        }
    }

    pub fn end_progress(&mut self) {
        self.progress = None;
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
        _ = self.diagnose(Path::new("irscore"), &Diagnostic::new(message), Severity::Error);
        self.status.max(Status::Trouble)
    }

    fn hide_progress(&mut self) {
        if let Some(progress) = &mut self.progress {
            progress.hide();
        }
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.len() >= self.stdout.capacity() - self.stdout.buffer().len() {
            self.hide_progress();
        }
        self.stdout.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.hide_progress();
        self.stdout.flush()
    }
}
