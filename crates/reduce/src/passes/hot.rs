//! Each candidate is interpreted, so a program that runs long is first made to run short.

use irscore_edit::{InstructionId, Replacement, Use};
use irscore_interpret::Trace;
use irscore_ir::raw::TypeId;
use irscore_ir::{Instruction, Opcode, TypeKind, Value};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "hot",
    summary: "In a defined program that runs long, remove slow calls and lower the bounds of loops",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 1.0, needs: f64::INFINITY },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

/// A program with fewer steps takes less time to interpret than a compiler takes to start.
const LONG: u64 = 500_000;

/// A call is slow if it takes one in this many of all steps.
const SLOW_SHARE: u64 = 8;

/// A loop is slow if it has a round for every this many steps.
const SLOW_ROUND: u64 = 1000;

/// A bound becomes this many times smaller. A vectorized loop still has whole rounds after that.
const DIVISORS: [u64; 2] = [1024, 16];

#[derive(Clone, Copy, Hash)]
enum Step {
    Remove(InstructionId),
    /// An operand takes this number.
    Lower(Use, TypeId, u64),
}

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut items = Vec::new();
    if let Some(guard) = survey.guard.filter(|it| it.steps() > LONG) {
        let trace = guard.trace(survey.module());
        let mut calls: Vec<_> = survey
            .instructions()
            .filter(|&it| trace.cost(it) > guard.steps() / SLOW_SHARE)
            .collect();
        calls.sort_by_key(|&it| std::cmp::Reverse(trace.cost(it)));
        let calls = calls.into_iter().filter(|&it| !trace.has_printed(it));
        items.extend(calls.map(|it| Item::new(Step::Remove(survey.id(it)))));
        for it in survey.instructions().filter(|&it| is_hot(it, trace, guard.steps())) {
            items.extend(survey.ladder(lower_bounds(survey, it).map(Item::new)));
        }
    }
    Plan::new(items.into_iter().map(|it| it.about(())), |editor, steps| match steps[0] {
        Step::Remove(call) => editor.remove_instructions(&[call]),
        Step::Lower(bound, ty, number) => {
            let new = editor.interned().number(ty, number as i64);
            editor.replace_uses(&[(bound, Replacement::Constant(new))])
        }
    })
}

/// Whether it may bound a slow loop: a comparison in it, or a call that passes it a count.
fn is_hot(it: Instruction<'_>, trace: &Trace, steps: u64) -> bool {
    match it.opcode() {
        Opcode::ICmp | Opcode::Phi => trace.count(Value::Instruction(it)) > steps / SLOW_ROUND,
        _ => trace.cost(it) > steps / SLOW_SHARE,
    }
}

fn lower_bounds(survey: &Survey<'_, '_>, it: Instruction<'_>) -> impl Iterator<Item = Step> {
    let bounds = it.operands().filter_map(|operand| match operand.value() {
        Value::Constant(bound) if matches!(bound.ty().kind(), TypeKind::Integer(_)) => Some((
            Use::from(survey.id(operand)),
            bound.ty().id(),
            u64::try_from(bound.number()?).ok()?,
        )),
        _ => None,
    });
    bounds.flat_map(|(bound, ty, old)| {
        let lower = DIVISORS.into_iter().filter(move |divisor| old / divisor > 1);
        lower
            .map(move |divisor| Step::Lower(bound, ty, (old / divisor + 1).next_power_of_two() / 2))
    })
}
