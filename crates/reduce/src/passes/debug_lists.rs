//! A unit's lists keep most of the debug info alive, however little code is left.

use irscore_ir::NodeKind;
use irscore_ir::raw::Entry;
use irscore_ir::tables::debug_fields::Field::{self, *};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "debug-lists",
    summary: "Empty the lists of types, imports, members and variables in debug info",
    policy: Policy {
        when: When::First,
        goal: Goal::Remove { chance: 0.1, needs: 0.3 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Nothing,
    plan,
};

const LISTS: [(NodeKind, &[Field]); 2] = [
    (NodeKind::CompileUnit, &[Imports, Enums, RetainedTypes, Macros, Globals]),
    (NodeKind::Subprogram, &[TemplateParams, Declaration, Scope, RetainedNodes]),
];

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let has_units = !survey.module().arena().metadata.named_nodes("llvm.dbg.cu").is_empty();
    let lists = LISTS.iter().flat_map(|&(kind, fields)| fields.iter().map(move |&it| (kind, it)));
    Plan::of(lists.filter(|_| has_units), |editor, lists| {
        let nodes = editor.module().arena().metadata.iter().filter_map(|(id, node, entries)| {
            let stays = |it: &Entry| !lists.contains(&(node.kind, it.field));
            let changes = LISTS.iter().any(|it| it.0 == node.kind) && !entries.iter().all(stays);
            changes.then(|| (id, entries.iter().copied().filter(stays).collect()))
        });
        editor.set_entries(nodes.collect())
    })
}
