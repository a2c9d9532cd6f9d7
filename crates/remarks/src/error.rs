//! Why reading stopped, and where.

use std::borrow::Cow;
use std::{fmt, io};

/// Why a [`Reader`](crate::Reader) stopped early.
///
/// Displays as `line:column: message: detail`, less whichever parts it lacks.
#[derive(Debug)]
pub struct Error(Box<Inner>);

#[derive(Debug)]
struct Inner {
    kind: ErrorKind,
    message: Cow<'static, str>,
    detail: Option<Cow<'static, str>>,
    position: Option<Position>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input could not be read.
    Io,
    /// The input is not remarks, or is damaged.
    Malformed,
    /// The input may be sound, but it needs another file, has an unknown version or is past a limit.
    Unsupported,
}

/// A place in YAML input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(crate) line: u64,
    pub(crate) column: usize,
    pub(crate) source_line: Vec<u8>,
}

impl Position {
    /// The line, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The column in bytes, from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The text of that line, without its line break.
    pub fn source_line(&self) -> &[u8] {
        &self.source_line
    }
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<Cow<'static, str>>) -> Self {
        Self(Box::new(Inner { kind, message: message.into(), detail: None, position: None }))
    }

    pub(crate) fn io(error: io::Error) -> Self {
        Self::new(ErrorKind::Io, error.to_string())
    }

    pub(crate) fn with_detail(mut self, detail: impl Into<Cow<'static, str>>) -> Self {
        self.0.detail = Some(detail.into());
        self
    }

    pub(crate) fn at(mut self, position: Position) -> Self {
        self.0.position = Some(position);
        self
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong. For a YAML remark of the wrong shape these are LLVM's words, which clients
    /// of its C API look for.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// More about the cause, or what to do about it.
    pub fn detail(&self) -> Option<&str> {
        self.0.detail.as_deref()
    }

    /// Where it is wrong, in YAML. The message about a bitstream gives a byte offset instead.
    pub fn position(&self) -> Option<&Position> {
        self.0.position.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Position { line, column, .. }) = self.position() {
            write!(f, "{line}:{column}: ")?;
        }
        f.write_str(self.message())?;
        self.detail().map_or(Ok(()), |detail| write!(f, ": {detail}"))
    }
}

impl std::error::Error for Error {}
