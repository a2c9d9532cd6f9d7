//! The variables begin with what the first statements of `main` left in them.

use irscore_edit::{InstructionId, Replacement, Use};
use irscore_interpret::{Limits, Seen, variables_after};
use irscore_ir::{Opcode, Operand};

use super::prelude::*;
use crate::defined::{constant, is_main};
use crate::liveness::is_pure;

pub(super) const PASS: Pass = Pass {
    name: "start",
    summary: "In a defined program, run the start of main into the initializers",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 1.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut items = Vec::new();
    if let Some((trace, limits)) = survey.trace().zip(survey.guard.map(|it| it.limits())) {
        let is_local =
            |it: Operand<'_>| trace.last(it.value()).is_some_and(|it| it.contains(&Seen::Local));
        let statements = trace.instructions(survey.module()).filter(|&it| {
            matches!(it.opcode(), Opcode::Store | Opcode::Call)
                && is_main(it.function().as_global())
                && !(is_pure(it) || trace.has_printed(it) || it.operands().any(is_local))
        });
        items.extend(statements.map(|it| {
            Item::known_as(
                survey.id(it),
                (survey.id(it), Limits { steps: trace.time(it), ..limits }),
            )
        }));
    }
    Plan::new(items, |editor, steps: &[(InstructionId, Limits)]| {
        let Some(limits) = steps.iter().map(|it| it.1).max_by_key(|it| it.steps) else {
            return Ok(());
        };
        let variables = variables_after(editor.module(), limits);
        let variables: Vec<_> = variables
            .into_iter()
            .map(|(it, lanes)| (editor.id(it), it.value_type().id(), lanes))
            .collect();
        let new = |(id, ty, lanes): &(_, _, Vec<_>)| {
            (Use::Initializer(*id), Replacement::Constant(constant(editor, *ty, &mut lanes.iter())))
        };
        let initializers: Vec<_> = variables.iter().map(new).collect();
        editor.replace_uses(&initializers)?;
        editor.remove_instructions(&steps.iter().map(|it| it.0).collect::<Vec<_>>())
    })
}
