//! A test may need a value that nothing uses.

use super::prelude::*;
use super::statements::plan;

pub(super) const PASS: Pass = Pass {
    name: "users",
    summary: "Remove stores, calls and results, but leave what they used",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.6, needs: f64::INFINITY },
        teaches: false,
        heeds: true,
    },
    tidy: Tidy::Nothing,
    plan,
};
