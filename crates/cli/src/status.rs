//! How a run ends.

use std::io;

/// An exit code. When several apply, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// `test` is false, `run` finds undefined behaviour, or `mix` could not read its remarks.
    False = 1,
    /// A usage or I/O error.
    Trouble = 2,
    Malformed = 3,
    Unsupported = 4,
    /// A signal stopped `reduce`.
    Interrupted = 130,
}

/// What ends a command early. A bad input does not: that is a [`Failure`].
///
/// [`Failure`]: crate::diagnostic::Failure
#[derive(Debug)]
pub enum Stop {
    /// Standard output could not be written. `?` makes this of any I/O error.
    Output(io::Error),
    /// The arguments ask for what cannot be done.
    Usage(String),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
