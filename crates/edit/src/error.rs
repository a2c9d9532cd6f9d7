//! Why an edit was not made.

use std::fmt;

use irscore_ir::named_enum;

pub(crate) type Result<T = ()> = std::result::Result<T, EditError>;

named_enum! {
    /// What kind of [`EditError`] it is.
    pub enum EditErrorKind {
        /// An id or a checkpoint names something that is gone, or that another editor has.
        Stale = "stale",
        /// The operation does not apply there.
        Refused = "refused",
        /// The operation applies, but the module would not be valid after it.
        Invalid = "invalid",
    }
}

/// Why an edit was not made. The module is as it was before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditError {
    kind: EditErrorKind,
    message: String,
}

impl EditError {
    pub(crate) fn stale() -> Self {
        let message = "what this names is gone, or belongs to another editor".into();
        Self { kind: EditErrorKind::Stale, message }
    }

    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self { kind: EditErrorKind::Refused, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self { kind: EditErrorKind::Invalid, message: message.into() }
    }

    /// Whether an id was stale, the edit did not apply, or its result was not valid.
    pub fn kind(&self) -> EditErrorKind {
        self.kind
    }
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for EditError {}

/// Refuses the edit for this `reason`, unless what it needs `holds`.
pub(crate) fn require(holds: bool, reason: &str) -> Result {
    if holds { Ok(()) } else { Err(EditError::refused(reason)) }
}
