//! Globals lose their definitions, from the least likely to be needed to the most.

use foldhash::HashSet;
use irscore_edit::GlobalId;
use irscore_ir::Global;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "definitions",
    summary: "Remove functions and variables, or make them declarations",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.6, needs: 1.4 },
        teaches: false,
        heeds: true,
    },
    tidy: Tidy::Declarations,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let editor = survey.editor;
    let listed =
        globals(survey.module()).filter(|&it| !is_declaration(it) || is_unused(editor, it));
    let items = listed.map(|global| {
        let id = survey.id(global);
        // One that was needed gets another try when it loses its last user or its last use.
        let surroundings = (is_unused(editor, global), editor.named_by(id).next().is_none());
        (global, Item::known_as((id, surroundings), id).weight(odds_by_size(global)))
    });
    let (needed, open): (Vec<_>, Vec<_>) = items.partition(|(_, item)| survey.has_failed(item));

    // What a needed global leads to, or is named by, is often needed too.
    let ids: Vec<_> = needed.iter().map(|(_, item)| item.step).collect();
    let near: HashSet<_> =
        ids.iter().flat_map(|&it| editor.named_by(it).chain(editor.users_of(it))).collect();
    let shares =
        if ids.is_empty() { [0.1, 1.0, 0.0, 0.0, 8.0] } else { [0.03, 0.1, 0.3, 1.0, 8.0] };
    let reached = editor.reached_from(ids, |_| true);
    let mut ranks: [Vec<_>; 5] = Default::default();
    for (global, item) in open {
        let rank = match is_declaration(global) {
            false if survey.is_suspect(global) => 4,
            _ if near.contains(&item.step) => 3,
            _ if reached.contains(&item.step) => 2,
            is_declared => usize::from(!is_declared && global.as_function().is_some()),
        };
        ranks[rank].push(item);
    }
    let open = ranks.into_iter().zip(shares).flat_map(|(items, share)| sharing(items, share));
    Plan::new(open.chain(needed.into_iter().map(|it| it.1)), declare)
}

/// A larger function is the likelier culprit, but not in proportion.
pub(super) fn odds_by_size(global: Global<'_>) -> f64 {
    (global.as_function().map_or(0, |it| it.instructions().len()) as f64 + 1.0).sqrt()
}

/// Takes the definitions of globals, and the globals themselves if nothing names them then.
pub(super) fn declare(editor: &mut Editor<'_>, globals: &[GlobalId]) -> Edit {
    editor.make_declarations(globals)?;
    let is_orphan = |&id: &GlobalId| editor.get(id).is_some_and(|it| is_unused(editor, it));
    editor.remove_globals(&globals.iter().copied().filter(is_orphan).collect::<Vec<_>>())
}
