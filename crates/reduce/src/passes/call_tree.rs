//! For a bug that needs a caller and its callees, as those of the inliner do.

use super::function::{by_odds, keep};
use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "call-tree",
    summary: "Keep one function and all that it leads to",
    policy: Policy { when: When::First, goal: Goal::Isolate, teaches: false, heeds: false },
    tidy: Tidy::Declarations,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let roots = survey.definitions().filter(|it| is_unused(survey.editor, it.as_global()));
    Plan::new(by_odds(survey, roots), |editor, kept| keep(editor, kept, |_| true))
}
