//! An attribute such as `byval` or `zeroext` must be on both sides of a call or on neither.

use irscore_edit::Owner;
use irscore_ir::Value;
use std::collections::BTreeMap;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "twins",
    summary: "Remove an attribute from a function and its calls together",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 2.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Nothing,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let (editor, mut twins) = (survey.editor, BTreeMap::<_, Vec<_>>::new());
    for extra in survey.extras() {
        let function = match extra.owner() {
            Owner::Global(id) => editor.get(id),
            Owner::Instruction(id)
                if let Some(Value::Global(callee)) = editor.get(id).and_then(|it| it.callee()) =>
            {
                Some(callee)
            }
            _ => None,
        };
        if let (Some(function), Some(position)) = (function, extra.position()) {
            twins
                .entry((function.address().id(), position, editor.name_of(extra)))
                .or_default()
                .push(extra);
        }
    }
    Plan::of(twins.into_values().filter(|it| it.len() > 1), |editor, twins| {
        editor.remove_extras(&twins.concat())
    })
}
