//! Why a file was refused.

use std::fmt;

use irscore_ir::{Location, Span, named_enum};

named_enum! {
    /// Whose fault an [`Error`] is.
    pub enum ErrorKind {
        /// The text is not Machine IR: LLVM refuses it too.
        Malformed = "malformed",
        /// The input may be sound, but it is past a limit, or has no exact score under
        /// [`Options::strict`](crate::Options::strict).
        Unsupported = "unsupported",
    }
}

/// Why a file was refused, and where. It displays as `line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) location: Location,
    pub(crate) message: String,
}

impl Error {
    /// Whether the input is malformed or unsupported.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where the fault is.
    pub fn location(&self) -> Location {
        self.location
    }

    /// The cause, as one short line without control characters.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)
    }
}

impl std::error::Error for Error {}

/// An error or a note at an offset. Lines are counted only once it is reported.
pub(crate) struct Fault(Box<(usize, String)>);

impl Fault {
    #[cold]
    pub fn new(offset: usize, message: impl Into<String>) -> Self {
        Self(Box::new((offset, message.into())))
    }

    /// A message that ends by quoting the input.
    #[cold]
    pub fn about(offset: usize, message: &str, text: &[u8]) -> Self {
        const MAX_QUOTED: usize = 60;
        let cut = if text.len() > MAX_QUOTED { "..." } else { "" };
        let shown = text[..text.len().min(MAX_QUOTED)].escape_ascii();
        Self::new(offset, format!("{message} '{shown}{cut}'"))
    }

    /// The same fault, in the text that surrounds the one it was found in.
    pub fn moved(mut self, to: impl FnOnce(usize) -> usize) -> Self {
        self.0.0 = to(self.0.0);
        self
    }

    pub fn locate(self, kind: ErrorKind, source: &[u8]) -> Error {
        let (offset, message) = *self.0;
        let location = Location::of(Span::new(offset as u32, offset as u32), source);
        Error { kind, location, message }
    }
}

impl From<irscore_yaml::Fault> for Fault {
    fn from(fault: irscore_yaml::Fault) -> Self {
        Self::new(fault.offset, fault.message)
    }
}
