//! Code from a front end keeps each variable in memory, and a defined program needs its stores.

use foldhash::HashMap;
use irscore_edit::ValueId;
use irscore_ir::{Function, Opcode, Type, Value};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "promote",
    summary: "In a defined program, keep a variable in values and not in memory",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.3, needs: 0.5 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut items = Vec::new();
    for function in survey.definitions().filter(|_| survey.guard.is_some()) {
        let id = survey.id(function);
        for place in places(function) {
            items.extend(match place {
                Value::Instruction(it) => {
                    Some(Item::new((id, ValueId::from(survey.id(it)))).weight(0.2))
                }
                Value::Global(it) if survey.editor.users_of(survey.id(it)).eq([id.into()]) => {
                    Some(Item::new((id, survey.id(it).into())).weight(5.0))
                }
                _ => None,
            });
        }
    }
    Plan::new(by_weight(items), |editor, places| editor.promote(places))
}

/// The allocas and variables that `function` only loads and stores whole, and stores at all.
fn places(function: Function<'_>) -> Vec<Value<'_>> {
    let (mut stored, mut is_plain) = (Vec::new(), HashMap::default());
    for operand in function.instructions().flat_map(|it| it.operands()) {
        let (place, user) = (operand.value(), operand.instruction());
        let Some(ty) = content(place) else { continue };
        let suits = match (user.opcode(), operand.index(), user.callee()) {
            (Opcode::Load, ..) => user.ty() == ty,
            (Opcode::Store, 1, _) => user.operand(0).and_then(|it| it.value().ty()) == Some(ty),
            (.., Some(Value::Global(callee))) => {
                callee.name().to_bytes().starts_with(b"llvm.lifetime.")
            }
            _ => false,
        };
        *is_plain.entry(place).or_insert(true) &= suits;
        stored.extend((user.opcode() == Opcode::Store).then_some(place));
    }
    stored.retain(|place| is_plain.remove(place) == Some(true));
    stored
}

fn content(place: Value<'_>) -> Option<Type<'_>> {
    match place {
        Value::Instruction(it) if it.opcode() == Opcode::Alloca => it.type_argument(),
        Value::Global(it) => it.initializer().map(|it| it.ty()),
        _ => None,
    }
}
