//! Numbered values are awkward to edit, since the numbers must stay in order.

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "readable",
    summary: "Give short names to numbered values and blocks, last of all",
    policy: Policy {
        when: When::Last,
        goal: Goal::Remove { chance: 0.1, needs: 0.1 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Nothing,
    plan,
};

fn plan(_: &Survey<'_, '_>) -> Plan {
    Plan::of([()], |editor, _| editor.name_numbered())
}
