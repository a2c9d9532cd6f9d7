//! A return keeps a value alive at less cost than the stores and calls that did.

use irscore_ir::{Function, Opcode, TypeKind};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "results",
    summary: "Return a value as soon as it is computed",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 2.0 },
        teaches: false,
        heeds: true,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let functions =
        survey.definitions().filter(|&it| is_uncalled(survey.editor, it) && may_return(it));
    let values = functions.flat_map(|it| it.instructions().rev()).filter(|it| {
        !matches!(it.ty().kind(), TypeKind::Void | TypeKind::Token)
            && it.opcode() != Opcode::Alloca
            && !it.opcode().is_terminator()
    });
    Plan::of(values.map(|it| survey.id(it)), |editor, values| {
        // A function returns once, so its earliest value stands for the others.
        let mut functions = values.chunk_by(|a, b| a.function() == b.function());
        functions.try_for_each(|own| editor.make_result(own[own.len() - 1]))
    })
}

/// A kernel and an interrupt handler have no result.
fn may_return(function: Function<'_>) -> bool {
    let name = function.convention().name().unwrap_or_default();
    !["_kernel", "_cs_chain", "_intrcc"].iter().any(|it| name.contains(it))
}
