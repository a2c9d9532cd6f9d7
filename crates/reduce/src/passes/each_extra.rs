//! For the kinds of extra that the test needs some of.

use super::extras::by_kind;
use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "each-extra",
    summary: "Remove those one by one",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 2.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Declarations,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let kinds = by_kind(survey).into_iter().map(|it| it.step).filter(|extras| extras.len() > 1);
    Plan::of(kinds.flat_map(|extras| extras.to_vec()), |editor, extras| {
        editor.remove_extras(extras)
    })
}
