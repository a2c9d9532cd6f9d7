//! What makes a run of the test interesting.

use std::fmt;

use irscore_harness::{Ending, Failure, Run};
use regex_lite::Regex;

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
}

impl Goal {
    pub fn is_met_by(&self, run: &Run) -> bool {
        match self {
            Self::Success => run.succeeded(),
            Self::AnyFailure => Failure::of(run).is_some(),
            Self::Failure(held) => Failure::of(run).is_some_and(|it| held.is_repeated_by(&it)),
            Self::Output(pattern) => pattern.is_match(&run.output()),
            Self::Hang => run.ending == Ending::TimedOut,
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
            Self::Hang => Ending::TimedOut.fmt(f),
        }
    }
}
