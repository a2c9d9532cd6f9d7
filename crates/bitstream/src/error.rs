//! What is wrong with a stream, and where.

use std::fmt;

/// A stream that is cut short or damaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    /// The offset from the start of the stream, in bits.
    pub bit: u64,
    /// What is wrong there.
    pub message: &'static str,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bit {}: {}", self.bit, self.message)
    }
}

impl std::error::Error for Error {}
