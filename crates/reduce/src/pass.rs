//! What a pass is.

use std::fmt;
use std::time::Duration;

use irscore_search::Policy;

use crate::plan::Plan;
use crate::survey::Survey;
use crate::tidy::Tidy;

/// One kind of step that a reducer tries.
#[derive(Clone, Copy)]
pub struct Pass {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) policy: Policy,
    pub(crate) tidy: Tidy,
    pub(crate) plan: fn(&Survey<'_, '_>) -> Plan,
}

impl Pass {
    /// Every pass, in the order in which they run.
    pub const ALL: &'static [Self] = crate::passes::ALL;

    /// The word for it.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// What it tries, in a few words.
    pub fn summary(self) -> &'static str {
        self.summary
    }
}

impl Eq for Pass {}

impl PartialEq for Pass {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pass").field(&self.name).finish()
    }
}

/// What one pass has cost and gained so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassStats {
    /// The runs of the test that were started on its candidates.
    pub runs: u64,
    /// Its candidates that became the best result.
    pub gains: u64,
    /// Its edits that did not apply.
    pub refused: u64,
    /// Its edits that the verifier turned down. The test saw none of them.
    pub invalid: u64,
    /// The time that making its candidates took, without the test's.
    pub own_time: Duration,
}
