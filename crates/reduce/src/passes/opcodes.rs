//! An operation that any will do for is written as the plainest one.

use irscore_ir::Opcode::{self, *};
use irscore_ir::{Instruction, TypeKind};

use super::prelude::*;
use crate::liveness::is_pure;
use crate::survey::lane_kind;

pub(super) const PASS: Pass = Pass {
    name: "opcodes",
    summary: "Replace arithmetic or an intrinsic with a plainer instruction",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.6, needs: f64::INFINITY },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let steps = survey.instructions().filter_map(|it| Some((survey.id(it), plainer(it)?)));
    Plan::of(steps, |editor, steps| editor.replace_instructions(steps))
}

pub(crate) fn plainer_opcode(opcode: Opcode) -> Option<Opcode> {
    match opcode {
        Mul | UDiv | SDiv | URem | SRem => Some(Add),
        FMul | FDiv | FRem => Some(FAdd),
        SExt => Some(ZExt),
        _ => None,
    }
}

/// The opcode, and the positions of the operands that it takes.
fn plainer(it: Instruction<'_>) -> Option<(Opcode, Vec<usize>)> {
    if it.opcode() != Call || !is_pure(it) {
        return Some((plainer_opcode(it.opcode())?, (0..it.operands().len()).collect()));
    }
    let alike = it.arguments().filter(|argument| argument.value().ty() == Some(it.ty()));
    let alike: Vec<_> = alike.map(|it| it.index()).take(2).collect();
    match (lane_kind(it.ty()), alike.len()) {
        (TypeKind::Integer(_), 2) => Some((Add, alike)),
        (TypeKind::Float(_), 2) => Some((FAdd, alike)),
        (TypeKind::Float(_), 1) => Some((FNeg, alike)),
        _ => None,
    }
}
