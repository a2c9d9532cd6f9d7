//! All the uses of a number change together, since a bug may need them to be equal.

use irscore_edit::{Replacement, Use};
use irscore_ir::fold::FloatValue;
use irscore_ir::{Constant, ConstantKind, FloatKind, TypeKind, Value};
use std::collections::BTreeMap;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "numbers",
    summary: "Make numbers small",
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
    let mut numbers = BTreeMap::<_, Vec<Use>>::new();
    for operand in survey.operands() {
        if let Value::Constant(it) = operand.value()
            && !is_plain_number(it)
        {
            numbers.entry(it.id()).or_default().push(survey.id(operand).into());
        }
    }
    let items = numbers.into_iter().map(|it| Item::known_as(it.0, it));
    Plan::new(items, |editor, numbers| {
        let mut pairs = Vec::new();
        for (old, uses) in numbers {
            let old = editor.module().constant_at(*old);
            let (ty, lane) = (old.ty().id(), old.splat().unwrap_or(old));
            // Powers of two and other numbers take different ways through a compiler.
            let small = if lane.bits().is_some_and(u64::is_power_of_two) { 2 } else { 3 };
            let (lane, interned) = (lane.ty().id(), editor.interned());
            let new = match interned.types.is_integer(lane).then(|| interned.number(lane, small)) {
                Some(new) => {
                    Replacement::Constant(if lane == ty { new } else { interned.splat(ty, new) })
                }
                None => Replacement::One,
            };
            pairs.extend(uses.iter().map(|&it| (it, new)));
        }
        editor.replace_uses(&pairs)
    })
}

/// Whether it is no number or splat that a reader would wish to be smaller.
pub(crate) fn is_plain_number(constant: Constant<'_>) -> bool {
    let lane = constant.splat().unwrap_or(constant);
    let Some(number) = lane.number().filter(|_| lane.kind() == ConstantKind::Number) else {
        return true;
    };
    match lane.ty().kind() {
        TypeKind::Integer(_) => i8::try_from(number).is_ok_and(|it| (-1..=4).contains(&it)),
        TypeKind::Float(kind) => {
            let one = FloatValue::from_bits(FloatKind::Double, 1f64.to_bits().into());
            number == one.to_bits(kind).0.into()
        }
        _ => true,
    }
}
