//! Those with no use come first.

use irscore_analysis::LocalUses;
use irscore_ir::Value;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "parameters",
    summary: "Remove parameters",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.4, needs: 2.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut items = Vec::new();
    for function in survey.module().functions().filter(|it| !it.as_global().is_reserved()) {
        let uses = LocalUses::new(function);
        items.extend(function.parameters().map(|it| {
            let (id, is_used) = (survey.id(it), !uses.of(Value::Parameter(it)).is_empty());
            Item::known_as((id, is_used), id).weight(if is_used { 1.0 } else { 0.1 })
        }));
    }
    Plan::new(by_weight(items), |editor, parameters| editor.remove_parameters(parameters))
}
