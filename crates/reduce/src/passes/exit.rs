//! Once a wrong value is the exit status, the checksum and the printing can go.

use irscore_analysis::LocalUses;
use irscore_ir::{Instruction, Opcode, TypeKind, Value};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "exit",
    summary: "In a defined program, make a value the exit status as soon as it is computed",
    // A program ends once, so each is tried alone.
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 1.0, needs: f64::INFINITY },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut values = Vec::new();
    if let Some(trace) = survey.trace() {
        let uses: Vec<_> = survey.module().functions().map(LocalUses::new).collect();
        let is_passed_on = |it| {
            let mut users = uses[Instruction::function(it).index()]
                .of(Value::Instruction(it))
                .iter()
                .map(|it| it.instruction().opcode());
            users.any(|it| matches!(it, Opcode::Call | Opcode::Store) || it.is_terminator())
        };
        let is_number = |it: &Instruction<'_>| {
            matches!(it.ty().kind(), TypeKind::Integer(_) | TypeKind::Float(_))
        };
        values.extend((1_usize..).zip(trace.instructions(survey.module()).filter(is_number)));
        // The likeliest to be wrong are results that are computed once. Among those, spread the tries.
        values.sort_by_key(|&(at, it)| {
            (!is_passed_on(it), trace.count(Value::Instruction(it)) > 1, at.reverse_bits())
        });
    }
    let items = values.into_iter().map(|(_, it)| Item::new(survey.id(it)).about(()));
    Plan::new(items, |editor, values| editor.exit_with(values[0]))
}
