//! A report or an error, laid out as the header declares.

use std::ffi::c_char;
use std::panic::{self, UnwindSafe};

use irscore::{Error, ErrorKind, Key, Location, Name, Note, Report, Span, mir};

const NO_BIT: u64 = u64::MAX;

/// `irscore_result`.
pub(crate) struct Outcome {
    pub(crate) scores: Result<Scores, Failure>,
    /// Owns the text that the structs point to. Moving a `Vec` does not move its bytes.
    _strings: Strings,
}

pub(crate) struct Scores {
    pub(crate) key: Key,
    pub(crate) functions: Vec<Function>,
    pub(crate) notes: Vec<Diagnostic>,
}

pub(crate) struct Failure {
    pub(crate) status: Status,
    pub(crate) diagnostic: Diagnostic,
}

/// `irscore_status`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    Ok = 0,
    InvalidArgument = 2,
    Malformed = 3,
    Unsupported = 4,
    InternalError = 5,
    Invalid = 6,
}

/// `irscore_diagnostic`.
#[repr(C)]
pub(crate) struct Diagnostic {
    message: *const c_char,
    line: u32,
    column: u32,
    bit: u64,
}

/// `irscore_function`.
#[repr(C)]
pub(crate) struct Function {
    name: *const c_char,
    name_length: usize,
    score: u64,
    residual: u64,
    start: usize,
    end: usize,
    is_declaration: bool,
}

impl Failure {
    pub(crate) const NULL_POINTER: Self = Self::unlocated(Status::InvalidArgument, c"NULL pointer");
    const PANIC: Self = Self::unlocated(Status::InternalError, c"internal error in irscore");

    const fn unlocated(status: Status, message: &'static std::ffi::CStr) -> Self {
        Self {
            status,
            diagnostic: Diagnostic { message: message.as_ptr(), line: 0, column: 0, bit: NO_BIT },
        }
    }
}

impl Outcome {
    /// Runs `score`, and makes a panic a failure: unwinding into C would abort the program.
    pub(crate) fn of(
        score: impl FnOnce(&mut Strings) -> Result<Scores, Failure> + UnwindSafe,
    ) -> Self {
        let outcome = panic::catch_unwind(|| {
            let mut strings = Strings::default();
            Self { scores: score(&mut strings), _strings: strings }
        });
        outcome
            .unwrap_or_else(|_| Self { scores: Err(Failure::PANIC), _strings: Strings::default() })
    }
}

/// Builds the structs, and keeps their text.
#[derive(Default)]
pub(crate) struct Strings {
    kept: Vec<Vec<u8>>,
    /// Bitcode has no lines.
    pub(crate) is_bitcode: bool,
}

impl Strings {
    fn keep(&mut self, text: &[u8]) -> *const c_char {
        let terminated = [text, b"\0"].concat();
        let pointer = terminated.as_ptr().cast();
        self.kept.push(terminated);
        pointer
    }

    pub(crate) fn of_ir(&mut self, result: Result<Report, Error>) -> Result<Scores, Failure> {
        let report = result.map_err(|error| self.failure(&error))?;
        let functions = report.functions().iter().map(|it| Function {
            is_declaration: it.is_declaration(),
            ..self.function(it.name(), it.span(), it.score(), it.residual())
        });
        Ok(Scores {
            key: report.key(),
            functions: functions.collect(),
            notes: self.notes(report.notes()),
        })
    }

    pub(crate) fn of_mir(
        &mut self,
        result: Result<mir::Report, mir::Error>,
    ) -> Result<Scores, Failure> {
        let report = result.map_err(|error| Failure {
            status: match error.kind() {
                mir::ErrorKind::Malformed => Status::Malformed,
                _ => Status::Unsupported,
            },
            diagnostic: self.diagnostic(error.message(), error.location()),
        })?;
        let key = Key::new(report.score(), report.residual(), report.bytes());
        let functions = report.functions().iter();
        let functions =
            functions.map(|it| self.function(it.name(), it.span(), it.score(), it.residual()));
        Ok(Scores { key, functions: functions.collect(), notes: self.notes(report.notes()) })
    }

    fn failure(&mut self, error: &Error) -> Failure {
        let status = match error.kind() {
            ErrorKind::Malformed => Status::Malformed,
            ErrorKind::Invalid => Status::Invalid,
            _ => Status::Unsupported,
        };
        let diagnostic = self.diagnostic(error.message(), error.location());
        Failure {
            status,
            diagnostic: Diagnostic { bit: error.bit().unwrap_or(NO_BIT), ..diagnostic },
        }
    }

    fn notes(&mut self, notes: &[Note]) -> Vec<Diagnostic> {
        notes.iter().map(|note| self.diagnostic(note.message(), note.location())).collect()
    }

    fn diagnostic(&mut self, message: &str, at: Location) -> Diagnostic {
        let (line, column) = if self.is_bitcode { (0, 0) } else { (at.line(), at.column()) };
        Diagnostic { message: self.keep(message.as_bytes()), line, column, bit: NO_BIT }
    }

    fn function(&mut self, name: &Name<'_>, span: Span, score: u64, residual: u64) -> Function {
        let (name, text) = (name.to_bytes(), span.range());
        Function {
            name: self.keep(&name),
            name_length: name.len(),
            score,
            residual,
            start: text.start,
            end: text.end,
            is_declaration: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let outcome = Outcome::of(|_| panic!("a bug"));
        assert_eq!(outcome.scores.err().map(|failure| failure.status), Some(Status::InternalError));
    }
}
