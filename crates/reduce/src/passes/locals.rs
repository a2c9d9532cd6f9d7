//! A stack slot can matter by being there, though nothing reads it any more.

use irscore_ir::{Function, Opcode, Value};

use super::prelude::*;
use super::values::cut;
use crate::liveness::{is_pure, operand};

pub(super) const PASS: Pass = Pass {
    name: "locals",
    summary: "Remove values in a function with stack slots, but leave what they used",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 3.0 },
        teaches: false,
        heeds: true,
    },
    tidy: Tidy::Nothing,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let has_slots = |it: &Function<'_>| it.instructions().any(|it| it.opcode() == Opcode::Alloca);
    let code = survey.definitions().filter(has_slots).flat_map(Function::instructions);
    let steps = code.filter(|&it| is_pure(it) && it.opcode() != Opcode::Alloca).map(|it| {
        let is_slot = |&base: &Value<'_>| {
            matches!(base, Value::Instruction(base) if base.opcode() == Opcode::Alloca && base.ty() == it.ty())
        };
        let slot = operand(it, 0).filter(is_slot).filter(|_| it.opcode() != Opcode::Load);
        (survey.id(it), slot.and_then(|it| survey.replacement(it)))
    });
    Plan::of(steps, |editor, steps| {
        let addresses: Vec<_> = steps.iter().filter_map(|&(id, slot)| Some((id, slot?))).collect();
        editor.forward_instructions(&addresses)?;
        cut(editor, &steps.iter().filter(|it| it.1.is_none()).map(|it| it.0).collect::<Vec<_>>())
    })
}
