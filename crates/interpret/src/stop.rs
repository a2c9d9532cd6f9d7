//! What ends a run before `main` returns.

use crate::value::doubt::{Doubt, Site};
use crate::{Ending, FaultKind};

pub type Result<T, E = Stop> = std::result::Result<T, E>;

/// Why the machine stops. It is one word wide, so that a step that succeeds stays cheap.
#[derive(Clone, Debug)]
pub struct Stop(pub Box<Reason>);

#[derive(Clone, Debug)]
pub enum Reason {
    /// The program calls `exit` or `abort`.
    End(Ending),
    Fault {
        kind: FaultKind,
        message: String,
        origin: Option<Site>,
    },
}

impl Stop {
    #[cold]
    fn fault(kind: FaultKind, message: String, origin: Option<Site>) -> Self {
        Self(Box::new(Reason::Fault { kind, message, origin }))
    }

    pub fn end(ending: Ending) -> Self {
        Self(Box::new(Reason::End(ending)))
    }

    pub fn undefined(message: impl Into<String>) -> Self {
        Self::fault(FaultKind::Undefined, message.into(), None)
    }

    /// `what`, such as "the branch", needs bits that are not known.
    #[cold]
    pub fn doubtful(what: &str, doubt: Doubt) -> Self {
        let message = format!("{what} depends on {}", doubt.cause.words());
        Self::fault(FaultKind::Undefined, message, doubt.origin)
    }

    pub fn unsupported(what: impl std::fmt::Display) -> Self {
        Self::fault(FaultKind::Unsupported, format!("cannot run {what}"), None)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::fault(FaultKind::Limit, message.into(), None)
    }
}
