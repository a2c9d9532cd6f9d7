//! The cases of a switch count up from zero, in the order in which they are written.

use irscore_ir::Value;

use super::numbers::is_plain_number;
use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "cases",
    summary: "Give the cases of a switch small values",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.4, needs: 2.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Nothing,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let is_large = |value| matches!(value, Value::Constant(it) if !is_plain_number(it));
    let switches = survey
        .instructions()
        .filter(|it| it.operands().any(|it| it.is_case_value() && is_large(it.value())));
    Plan::of(switches.map(|it| survey.id(it)), |editor, switches| editor.renumber_cases(switches))
}
