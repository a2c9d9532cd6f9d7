//! For the fields of debug info that cannot be left out.

use irscore_ir::NodeKind;
use irscore_ir::raw::{Arena, Entry, NodeId, NodeValue, Text};
use irscore_ir::tables::debug_fields::Field::{self, *};
use std::collections::BTreeMap;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "debug-values",
    summary: "Shorten names and paths in debug info, and simplify its flags and numbers",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.2, needs: 0.5 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Nothing,
    plan,
};

const DW_LANG_C: i64 = 2;
const DI_SP_FLAG_DEFINITION: i64 = 8;

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let arena = survey.module().arena();
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for (id, node, entries) in arena.metadata.iter() {
        for entry in
            entries.iter().filter(|&&it| simpler(arena, node.kind, it, Text::EMPTY).is_some())
        {
            kinds.entry((node.kind as u8, entry.field as u8)).or_default().push((id, entry.field));
        }
    }
    let mut items = Vec::new();
    for (kind, places) in kinds {
        let all = Item::known_as(kind, places.clone());
        let each = places.iter().filter(|_| places.len() > 1 && survey.has_failed(&all));
        items.extend(
            each.map(|&it| Item::new(vec![it])).collect::<Vec<_>>().into_iter().chain([all]),
        );
    }
    Plan::new(items, simplify)
}

fn simplify(editor: &mut Editor<'_>, steps: &[Vec<(NodeId, Field)>]) -> Edit {
    let letter = Text::Stored(editor.interned().strings.intern(b"a".into()));
    let (arena, mut nodes) = (editor.module().arena(), BTreeMap::new());
    for &(id, field) in steps.iter().flatten() {
        let (node, entries) = arena.metadata.get(id);
        for entry in nodes
            .entry(id)
            .or_insert_with(|| entries.to_vec())
            .iter_mut()
            .filter(|it| it.field == field)
        {
            *entry = simpler(arena, node.kind, *entry, letter)
                .map_or(*entry, |it| Entry::new(field, it));
        }
    }
    editor.set_entries(nodes.into_iter().collect())
}

/// A simpler value for an entry, in which a name is `letter`.
fn simpler(arena: &Arena<'_>, kind: NodeKind, entry: Entry, letter: Text) -> Option<NodeValue> {
    let new = match (entry.field, entry.value()) {
        (Directory, NodeValue::String(text)) if !text.is_empty() => NodeValue::String(Text::EMPTY),
        (Name | LinkageName | Filename, NodeValue::String(text)) if arena.bytes(text).len() > 1 => {
            NodeValue::String(letter)
        }
        (Line | Column | Count, NodeValue::Number(10..)) => NodeValue::Number(1),
        (Language, NodeValue::Number(_)) => NodeValue::Number(DW_LANG_C),
        (SpFlags, NodeValue::Number(flags)) => NodeValue::Number(flags & DI_SP_FLAG_DEFINITION),
        (Types, _) => NodeValue::Null,
        (BaseType, _) if kind == NodeKind::DerivedType => NodeValue::Null,
        _ => return None,
    };
    (new != entry.value()).then_some(new)
}
