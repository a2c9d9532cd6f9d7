//! What makes a run of the test interesting.

use std::fmt;

use irscore_harness::{Ending, Failure, Run};
use regex_lite::Regex;

use super::wrong_code::WrongCode;
use crate::escape;

#[derive(Clone)]
pub enum Goal {
    /// A script exits 0.
    Success,
    /// A command fails in any way. Its first run turns this into [`Goal::Failure`].
    AnyFailure,
    Failure(Failure),
    Output(Regex),
    Hang,
    /// A command compiles a program wrongly. Its first runs turn this into [`Goal::WrongCode`].
    AnyWrongCode,
    WrongCode(WrongCode),
}

impl Goal {
    /// Whether `run`, which was on the module `text`, is interesting.
    pub fn is_met_by(&self, text: &[u8], run: &Run) -> bool {
        match self {
            Self::Success => run.succeeded(),
            Self::AnyFailure => Failure::of(run).is_some(),
            Self::Failure(held) => Failure::of(run).is_some_and(|it| held.is_repeated_by(&it)),
            Self::Output(pattern) => pattern.is_match(&run.output()),
            Self::Hang => run.ending == Ending::TimedOut,
            Self::AnyWrongCode => false,
            Self::WrongCode(wrong) => wrong.is_shown_by(text, run),
        }
    }
}

/// Completes "the test gave exit code 2, and not ...".
impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Success => Ending::Code(0).fmt(f),
            Self::AnyFailure => f.write_str("a failure"),
            Self::Failure(_) => f.write_str("the same failure"),
            Self::Output(pattern) => {
                write!(f, "output that matches {}", escape::bytes(pattern.as_str().as_bytes()))
            }
            Self::AnyWrongCode | Self::WrongCode(_) => f.write_str("wrong code"),
            Self::Hang => Ending::TimedOut.fmt(f),
        }
    }
}
