//! A test of what a program prints needs the printing, and seldom more than one thing that goes
//! into it. What `main` does comes first, and the helpers that everything calls come last.

use irscore_ir::{Opcode, Value};

use super::prelude::*;
use crate::defined::is_main;
use crate::liveness::is_pure;

pub(super) const PASS: Pass = Pass {
    name: "silent",
    summary: "In a defined program, remove the stores and calls that print nothing",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 2.0 },
        teaches: true,
        heeds: true,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut statements = Vec::new();
    if let Some(trace) = survey.trace() {
        let all = trace.instructions(survey.module());
        statements.extend(all.filter(|&it| {
            matches!(it.opcode(), Opcode::Store | Opcode::Call)
                && !is_pure(it)
                && !trace.has_printed(it)
        }));
        statements.reverse();
        statements.sort_by_key(|it| {
            let calls =
                it.function().instruction(0).map(|first| trace.count(Value::Instruction(first)));
            (!is_main(it.function().as_global()), calls)
        });
    }
    Plan::of(statements.into_iter().map(|it| survey.id(it)), |editor, statements| {
        editor.remove_instructions(statements)
    })
}
