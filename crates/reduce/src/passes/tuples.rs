//! Lists of debug info, loop hints and metadata that LLVM does not know can have any length.

use foldhash::HashSet;
use irscore_ir::raw::{NodeId, NodeValue, PackedSlot};
use irscore_ir::{Module, NodeKind};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "tuples",
    summary: "Remove elements of metadata tuples",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.3, needs: 1.5 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Nothing,
    plan,
};

/// The attachments whose tuples have a fixed form.
const FIXED: [&str; 20] = [
    "absolute_symbol",
    "alias.scope",
    "align",
    "associated",
    "callback",
    "callsite",
    "dereferenceable",
    "dereferenceable_or_null",
    "fpmath",
    "kcfi_type",
    "memprof",
    "noalias",
    "noalias.addrspace",
    "prof",
    "range",
    "section_prefix",
    "tbaa",
    "tbaa.struct",
    "type",
    "vcall_visibility",
];

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let (arena, fixed) = (survey.module().arena(), fixed_tuples(survey.module()));
    let tuples = arena
        .metadata
        .iter()
        .filter(|(id, node, _)| node.kind == NodeKind::Tuple && !fixed.contains(id));
    let items = tuples.flat_map(|(id, _, entries)| {
        // Positions shift as elements go, so an element is known by its value.
        let others =
            entries.iter().enumerate().filter(move |(_, it)| it.value() != NodeValue::Node(id));
        others.map(move |(at, entry)| Item::known_as((id, entry), (id, at)))
    });
    Plan::new(items, |editor, lost| {
        let tuples = lost.chunk_by(|a, b| a.0 == b.0).map(|own| {
            let entries = editor.module().arena().metadata.get(own[0].0).1.iter().enumerate();
            let kept = entries.filter(|&(at, _)| own.binary_search_by_key(&at, |it| it.1).is_err());
            (own[0].0, kept.map(|it| *it.1).collect())
        });
        editor.set_entries(tuples.collect())
    })
}

/// What LLVM's own named metadata, the arguments of calls and the `FIXED` attachments lead to.
fn fixed_tuples(module: &Module<'_>) -> HashSet<NodeId> {
    let arena = module.arena();
    let bodies = || arena.functions.iter().map(|it| &it.body);
    let of_code = bodies().flat_map(|it| {
        (0..it.instructions.len()).flat_map(|at| PackedSlot::attachments(it.slots_of(at)))
    });
    let globals = arena.data.iter().chain(arena.functions.iter().map(|it| &it.global));
    let attachments = globals.flat_map(|it| it.attachments.iter().copied()).chain(of_code);
    let attachments = attachments
        .filter(|it| FIXED.iter().any(|name| *arena.interned.strings[it.kind] == *name.as_bytes()));
    let named = arena
        .metadata
        .named
        .iter()
        .filter(|it| it.name.starts_with(b"llvm."))
        .flat_map(|it| it.nodes.iter().copied());
    let arguments = bodies().flat_map(|it| &it.metadata).filter_map(|it| it.node());

    let (mut fixed, mut pending) = (
        HashSet::default(),
        Vec::from_iter(attachments.map(|it| it.node).chain(named).chain(arguments)),
    );
    while let Some(id) = pending.pop() {
        let (node, entries) = arena.metadata.get(id);
        if node.kind == NodeKind::Tuple && fixed.insert(id) {
            pending.extend(entries.iter().filter_map(|it| it.node()));
        }
    }
    fixed
}
