//! Once this has passed, every other candidate is swept too.

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "unused",
    summary: "Remove the metadata, types and comdats that nothing uses",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 0.5 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Nothing,
    plan,
};

fn plan(_: &Survey<'_, '_>) -> Plan {
    Plan::of([()], |editor, _| editor.sweep())
}
