//! The first come first, since a value that is needed shows that its users are too.

use irscore_analysis::LocalUses;
use irscore_edit::{InstructionId, Replacement};
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::{Function, Value};

use super::prelude::*;
use crate::liveness::is_pure;

pub(super) const PASS: Pass = Pass {
    name: "values",
    summary: "Turn values into parameters, or into zero",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 3.0 },
        teaches: true,
        heeds: true,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    Plan::of(survey.instructions().filter(|&it| is_pure(it)).map(|it| survey.id(it)), cut)
}

/// Removes instructions. Their uses take new parameters if nothing calls the function, since that
/// keeps the users as they are, where zero would let the optimiser fold them away.
pub(super) fn cut(editor: &mut Editor<'_>, instructions: &[InstructionId]) -> Edit {
    let mut pairs = Vec::new();
    for own in instructions.chunk_by(|a, b| a.function() == b.function()) {
        let free =
            editor.get(own[0].function()).filter(|&it| is_uncalled(editor, it) && takes_more(it));
        let uses = free.map(LocalUses::new);
        let is_used = |id| Some(!uses.as_ref()?.of(Value::Instruction(editor.get(id)?)).is_empty());
        let new = |id| {
            if is_used(id) == Some(true) { Replacement::NewParameter } else { Replacement::Zero }
        };
        pairs.extend(own.iter().map(|&id| (id, new(id))));
    }
    editor.forward_instructions(&pairs)
}

/// No parameter may follow one that is `inalloca`.
fn takes_more(function: Function<'_>) -> bool {
    !function.as_global().attributes().sets().any(|it| it.has(AttributeKind::InAlloca))
}
