//! A run cannot see an edit break one of these, so they go before any other edit is made.

use super::extras::by_kind;
use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "promises",
    summary: "In a defined program, remove the promises that a run does not check",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.1, needs: 0.2 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Declarations,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut kinds = if survey.guard.is_some() { by_kind(survey) } else { Vec::new() };
    kinds.retain(|kind| irscore_interpret::is_unchecked(&survey.editor.name_of(kind.step[0])));
    Plan::new(kinds, |editor, kinds| editor.remove_extras(&kinds.concat()))
}
