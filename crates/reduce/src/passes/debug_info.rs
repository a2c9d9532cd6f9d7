//! Most bugs do not need debug info, and it is most of the text.

use irscore_ir::NodeKind;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "debug-info",
    summary: "Strip all debug info",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 0.5 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Declarations,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let has_some = survey.module().nodes().any(|it| it.kind() != NodeKind::Tuple);
    Plan::of(has_some.then_some(()), |editor, _| editor.strip_debug_info())
}
