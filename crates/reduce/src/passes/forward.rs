//! The uses of an instruction take one of its operands, its earlier twin, or what a load would find.

use foldhash::HashMap;
use irscore_analysis::{Cfg, Dominators, LocalUses};
use irscore_edit::Replacement;
use irscore_ir::{Instruction, Opcode, Operand, Value};

use super::prelude::*;
use crate::liveness::{is_pure, operand};

pub(super) const PASS: Pass = Pass {
    name: "forward",
    summary: "Skip an instruction, or a store and its load",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 4.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut items = Vec::new();
    for function in survey.definitions() {
        let (uses, dominators) = (LocalUses::new(function), Dominators::new(&Cfg::new(function)));
        let (mut stored, mut twins) = (HashMap::default(), HashMap::default());
        for it in function.instructions() {
            let found = match (it.opcode(), operand(it, 0)) {
                (Opcode::Store, value) => stored.insert(operand(it, 1), value).and(None),
                (Opcode::Load, place) => stored.get(&place).copied().flatten(),
                (opcode, _) if is_pure(it) && opcode != Opcode::Alloca => {
                    let operands: Vec<_> = it.operands().map(Operand::value).collect();
                    let form = (opcode, it.type_argument(), it.predicate(), operands);
                    Some(*twins.entry(form).or_insert(Value::Instruction(it)))
                }
                _ => None,
            };
            let (id, use_count) = (survey.id(it), uses.of(Value::Instruction(it)).len());
            if use_count == 0 || !survey.editor.is_removable(id) {
                continue;
            }
            // A step that failed gets another try when an operand has become a constant.
            let constants =
                it.operands().filter(|it| matches!(it.value(), Value::Constant(_))).count();
            let item = |new| Item::known_as((id, new, constants), (id, new)).about(id);
            let suits = |&value: &Value<'_>| {
                value.ty() == Some(it.ty()) && can_stand_in(value, it, &dominators)
            };
            let operands = it
                .operands()
                .take(3)
                .map(Operand::value)
                .filter(|it| !matches!(it, Value::Constant(_)));
            items.extend(
                found
                    .filter(suits)
                    .and_then(|it| survey.replacement(it))
                    .map(|it| item(it).weight(0.2)),
            );
            items.extend(operands.filter(suits).filter_map(|it| survey.replacement(it)).map(item));
            // The uses of one value may have to change together.
            items.extend(
                (use_count > 1 && it.opcode() != Opcode::Phi).then(|| item(Replacement::Zero)),
            );
        }
    }
    Plan::new(items, |editor, pairs| editor.forward_instructions(pairs))
}

fn can_stand_in<'m>(value: Value<'m>, old: Instruction<'m>, dominators: &Dominators<'m>) -> bool {
    match value {
        Value::Instruction(it) if it.block() == old.block() => it.index() < old.index(),
        Value::Instruction(it) => {
            !it.opcode().is_terminator() && dominators.dominates(it.block(), old.block())
        }
        _ => old.callee() != Some(value),
    }
}
