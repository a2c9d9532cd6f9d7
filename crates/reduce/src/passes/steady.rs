//! The earliest come first, since what is computed before the bug strikes is right.

use irscore_analysis::LocalUses;
use irscore_edit::{Replacement, ValueId};
use irscore_interpret::Seen;
use irscore_ir::{Instruction, Opcode, TypeKind, Value};

use super::prelude::*;
use crate::defined::constant;
use crate::liveness::is_pure;

pub(super) const PASS: Pass = Pass {
    name: "steady",
    summary: "In a defined program, replace a value with the constant that it always held",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 3.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut values = last_values(survey);
    // With its last value in the place of a phi, a loop has only its last round to run.
    values.retain(|it| it.is_steady || it.instruction.opcode() == Opcode::Phi);
    let items = values.into_iter().map(|Last { instruction: it, lanes, .. }| {
        Item::known_as(survey.id(it), (survey.id(it), it.ty().id(), is_pure(it), lanes))
    });
    Plan::new(items, |editor, steps| {
        let (mut gone, mut kept) = (Vec::new(), Vec::new());
        for &(id, ty, is_pure, ref lanes) in steps {
            let new = Replacement::Constant(constant(editor, ty, &mut lanes.iter()));
            if is_pure { gone.push((id, new)) } else { kept.push((ValueId::from(id), new)) }
        }
        editor.replace_values(&kept)?;
        editor.forward_instructions(&gone)
    })
}

/// An instruction with a use, and the value that it had last, which can be written.
pub(super) struct Last<'s> {
    pub instruction: Instruction<'s>,
    pub lanes: Vec<Seen>,
    is_steady: bool,
}

/// Those that never changed in the order of the run, and then the others.
pub(super) fn last_values<'s>(survey: &Survey<'s, '_>) -> Vec<Last<'s>> {
    let Some(trace) = survey.trace() else { return Vec::new() };
    let uses: Vec<_> = survey.module().functions().map(LocalUses::new).collect();
    let last = |instruction: Instruction<'s>| {
        let (value, ty) = (Value::Instruction(instruction), instruction.ty());
        let can_be_written = |lane: &Seen| match lane {
            Seen::Local => false,
            Seen::Address(..) => matches!(ty.element().unwrap_or(ty).kind(), TypeKind::Pointer(_)),
            Seen::Number(_) | Seen::Unknown => true,
        };
        let is_used = !uses[instruction.function().index()].of(value).is_empty();
        let lanes = trace.last(value).filter(|it| is_used && it.iter().all(can_be_written))?;
        Some(Last { instruction, lanes, is_steady: trace.constant(value).is_some() })
    };
    let mut values: Vec<_> = trace.instructions(survey.module()).filter_map(last).collect();
    values.sort_by_key(|it| !it.is_steady);
    values
}
