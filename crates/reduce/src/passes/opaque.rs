//! Where a constant would let the compiler fold the bug away, a volatile load hides the value.

use foldhash::HashSet;
use irscore_edit::InstructionId;
use irscore_ir::{Opcode, Qualifier, Value};

use super::prelude::*;
use super::steady::{Last, last_values};
use crate::defined::constant;
use crate::liveness::{live, operand};

pub(super) const PASS: Pass = Pass {
    name: "opaque",
    summary: "In a defined program, load a value's last constant from a volatile variable",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 2.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut values = last_values(survey);
    values.retain(|Last { instruction: it, .. }| {
        let is_such_a_load = it.qualifiers().contains(Qualifier::Volatile)
            && matches!(operand(*it, 0), Some(Value::Global(from)) if from.value_type() == it.ty());
        !is_such_a_load && it.opcode() != Opcode::Phi && !it.opcode().is_terminator()
    });
    let items = values.into_iter().map(|Last { instruction: it, lanes, .. }| {
        Item::known_as(survey.id(it), (survey.id(it), it.ty().id(), lanes))
    });
    Plan::new(items, |editor, steps| {
        let pair =
            |(id, ty, lanes): &(_, _, Vec<_>)| (*id, constant(editor, *ty, &mut lanes.iter()));
        let pairs: Vec<_> = steps.iter().map(pair).collect();
        editor.load_instead(&pairs)?;
        editor.remove_instructions(&needless(editor, pairs.iter().map(|it| it.0).collect()))
    })
}

/// Those of the new `loads` that no code needs. Being volatile, they would not go by themselves.
fn needless(editor: &Editor<'_>, mut loads: HashSet<InstructionId>) -> Vec<InstructionId> {
    for function in editor.changed_functions().into_iter().filter_map(|it| editor.get(it)) {
        let is_live = live(function, |_| false);
        for operand in
            function.instructions().filter(|it| is_live[it.index()]).flat_map(|it| it.operands())
        {
            if let Value::Instruction(used) = operand.value() {
                loads.remove(&editor.id(used));
            }
        }
    }
    loads.into_iter().collect()
}
