//! Why a module was refused.

use std::fmt;

use crate::{Location, Span};

named_enum! {
    /// Whose fault an [`Error`] is.
    pub enum ErrorKind {
        /// The input is not LLVM IR: LLVM's reader refuses it too.
        Malformed = "malformed",
        /// The input may be sound, but it is another kind of file, is past a limit, or has no
        /// exact score although the options ask for one.
        Unsupported = "unsupported",
        /// The module can be read, but LLVM's verifier refuses it.
        Invalid = "invalid",
    }
}

/// Why a module was refused, and where. It displays as `line:column: message`, or for
/// bitcode as `bit N: message`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    location: Location,
    bit: Option<u64>,
    message: String,
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, span: Span, message: String, source: &[u8]) -> Self {
        Self(Box::new(Details { kind, location: Location::of(span, source), bit: None, message }))
    }

    /// The same error, at this offset in bitcode.
    #[doc(hidden)]
    pub fn at_bit(mut self, bit: u64) -> Self {
        self.0.bit = Some(bit);
        self
    }

    /// In bitcode, which has no lines, the offset of the fault in bits.
    pub fn bit(&self) -> Option<u64> {
        self.0.bit
    }

    /// Whether the input is malformed, unsupported or invalid.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where the fault is. If it is the whole input's, an empty span at the start.
    pub fn location(&self) -> Location {
        self.0.location
    }

    /// The cause, as one short line without control characters.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bit() {
            Some(bit) => write!(f, "bit {bit}: {}", self.message()),
            None => write!(f, "{}: {}", self.location(), self.message()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} input at {self}", self.kind())
    }
}

impl std::error::Error for Error {}
