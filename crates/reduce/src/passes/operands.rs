//! Zero is the cheapest operand of all.

use irscore_edit::{Replacement, Use};
use irscore_ir::{ConstantKind, Opcode, Operand, Value};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "operands",
    summary: "Make operands zero",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.6, needs: f64::INFINITY },
        teaches: false,
        heeds: true,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let is_zero = |value| matches!(value, Value::Constant(it) if it.kind() == ConstantKind::Null);
    // An `alloca` of no elements is a trap for the reader, and longer to write than one of one.
    replacing(survey, Replacement::Zero, |it| {
        !is_zero(it.value()) && it.instruction().opcode() != Opcode::Alloca
    })
}

/// Puts `new` in the place of each operand that it `suits`, and of the constants first.
pub(super) fn replacing<'s>(
    survey: &Survey<'s, '_>,
    new: Replacement,
    suits: impl Fn(Operand<'s>) -> bool,
) -> Plan {
    let items = survey.operands().filter(|&it| suits(it)).map(|it| {
        let weight = if matches!(it.value(), Value::Constant(_)) { 0.5 } else { 1.0 };
        Item::new((Use::from(survey.id(it)), new)).weight(weight)
    });
    Plan::new(by_weight(items), |editor, pairs| editor.replace_uses(pairs))
}
