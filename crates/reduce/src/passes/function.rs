//! Most tests need one function alone, and halving finds it on ever smaller candidates.

use irscore_edit::GlobalId;
use irscore_ir::{Function, Global};

use super::definitions::{declare, odds_by_size};
use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "function",
    summary: "Keep the body of one function alone",
    policy: Policy { when: When::First, goal: Goal::Isolate, teaches: false, heeds: false },
    tidy: Tidy::Declarations,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let is_data = |global: Global<'_>| global.as_function().is_none();
    Plan::new(by_odds(survey, survey.definitions()), move |editor, kept| {
        keep(editor, kept, is_data)
    })
}

/// The suspects come last, and weigh as much as all the others.
pub(super) fn by_odds<'s>(
    survey: &Survey<'s, '_>,
    functions: impl Iterator<Item = Function<'s>>,
) -> Vec<Item<GlobalId>> {
    let (suspects, others): (Vec<_>, _) =
        functions.map(Function::as_global).partition(|&it| survey.is_suspect(it));
    let item = |it| Item::new(survey.id(it)).weight(odds_by_size(it));
    [others, suspects]
        .into_iter()
        .flat_map(|all| sharing(all.into_iter().map(item).collect(), 1.0))
        .collect()
}

/// Takes every definition but those of `kept`, and of what they lead to that it `follows`.
pub(super) fn keep(
    editor: &mut Editor<'_>,
    kept: &[GlobalId],
    follows: fn(Global<'_>) -> bool,
) -> Edit {
    let needed = editor.reached_from(kept.to_vec(), |it| editor.get(it).is_some_and(follows));
    let others = globals(editor.module()).map(|it| editor.id(it)).filter(|it| !needed.contains(it));
    declare(editor, &others.collect::<Vec<_>>())
}
