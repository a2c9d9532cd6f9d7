//! A value moves down to its only user, which may leave its block empty.

use irscore_analysis::LocalUses;
use irscore_ir::{Instruction, Opcode::*, Value};

use super::prelude::*;
use crate::liveness::is_pure;

pub(super) const PASS: Pass = Pass {
    name: "sink",
    summary: "Move a definition into the block that uses it",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.4, needs: 1.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Nothing,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut steps = Vec::new();
    for function in survey.definitions().filter(|it| it.blocks().len() > 1) {
        let uses = LocalUses::new(function);
        let only_user = |it| match uses.of(Value::Instruction(it)) {
            [only] if can_sink(it, only.instruction()) => Some(only.instruction()),
            _ => None,
        };
        // It pays only if all of a block can go, so its code moves together.
        for block in function.blocks() {
            let code = block.instructions().take(block.instructions().len() - 1);
            let pairs: Option<Vec<_>> =
                code.map(|it| Some((survey.id(it), survey.id(only_user(it)?)))).collect();
            steps.extend(pairs.filter(|it| !it.is_empty()));
        }
    }
    Plan::of(steps, |editor, steps| editor.move_instructions(&steps.concat()))
}

fn can_sink(it: Instruction<'_>, user: Instruction<'_>) -> bool {
    is_pure(it)
        && !matches!(it.opcode(), Phi | Alloca)
        && !matches!(user.opcode(), Phi | LandingPad | CatchPad | CleanupPad)
        && it.index() < user.index()
}
