//! A statement is there for its effect or for nothing. It takes with it what only it used.

use irscore_edit::{FunctionId, InstructionId};
use irscore_ir::TypeKind;

use super::prelude::*;
use super::values::cut;
use crate::liveness::{is_pure, live};

pub(super) const PASS: Pass = Pass {
    name: "statements",
    summary: "Remove stores, calls and results, with what they used",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 2.0 },
        teaches: true,
        heeds: true,
    },
    tidy: Tidy::Code,
    plan,
};

#[derive(Clone, Copy, Hash)]
enum Statement {
    Result(FunctionId),
    Instruction(InstructionId),
}

pub(super) fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut all = Vec::new();
    for function in survey.definitions() {
        let result = function.as_global().value_type().result();
        all.extend(
            result
                .filter(|it| it.kind() != TypeKind::Void)
                .map(|_| Statement::Result(survey.id(function))),
        );
        let is_live = live(function, |_| false);
        let own = function.instructions().rev().filter(|&it| !is_pure(it) || !is_live[it.index()]);
        let own = own.map(|it| survey.id(it)).filter(|&it| survey.editor.is_removable(it));
        all.extend(own.map(Statement::Instruction));
    }
    Plan::of(all, |editor, statements| {
        let (mut functions, mut instructions) = (Vec::new(), Vec::new());
        for &statement in statements {
            match statement {
                Statement::Result(it) => functions.push(it),
                Statement::Instruction(it) => instructions.push(it),
            }
        }
        cut(editor, &instructions)?;
        editor.remove_results(&functions)
    })
}
