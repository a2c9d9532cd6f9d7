//! Edits of metadata nodes.

use foldhash::HashMap;
use irscore_ir::Span;
use irscore_ir::raw::{Arena, Attachment, Entry, Function, Node, NodeId, NodeValue, Slot};
use irscore_ir::tables::debug_fields::{Holds, fields_of, position_of};

use crate::Editor;
use crate::chains::ends_of;
use crate::error::Result;
use crate::journal::{Change, Risk};

/// Nodes become equal from the leaves up, a level a round. Deeper ones wait for the next edit.
const MERGING_ROUNDS: usize = 6;

#[doc(hidden)]
impl Editor<'_> {
    /// Gives each node these entries, which are no more than it has.
    pub fn set_entries(&mut self, nodes: Vec<(NodeId, Vec<Entry>)>) -> Result {
        self.operation(|editor| {
            nodes.into_iter().for_each(|(id, entries)| editor.rewrite_node(id, entries));
            Ok(())
        })
    }

    /// Makes whatever names the first of a pair name the second, which may be replaced itself.
    pub fn replace_nodes(&mut self, pairs: &[(NodeId, NodeId)]) -> Result {
        let substitutes = ends_of(pairs);
        let new = |id| substitutes.get(&id).copied().unwrap_or(id);
        let is_replaced = |id: Option<NodeId>| id.is_some_and(|id| substitutes.contains_key(&id));
        let has_any = |all: &[Attachment]| all.iter().any(|it| is_replaced(Some(it.node)));
        let replace = |all: &mut [Attachment]| all.iter_mut().for_each(|it| it.node = new(it.node));

        let mut nodes = Vec::new();
        for (id, _, entries) in self.arena().metadata.iter() {
            if entries.iter().any(|it| is_replaced(it.node())) {
                let entry = |&it: &Entry| {
                    it.node().map_or(it, |id| Entry::new(it.field, NodeValue::Node(new(id))))
                };
                nodes.push((id, entries.iter().map(entry).collect()));
            }
        }
        let is_user = |(_, it): &(usize, &Function)| {
            let mut slots = it.body.slots.iter().chain(&it.body.metadata);
            has_any(&it.global.attachments) || slots.any(|slot| is_replaced(slot.node()))
        };
        let functions = self.arena().functions.iter().enumerate().filter(is_user);
        let functions: Vec<_> = functions.map(|(position, _)| (position, ())).collect();

        self.operation(|editor| {
            editor.set_entries(nodes)?;
            for position in 0..editor.arena().data.len() {
                if has_any(&editor.arena().data[position].attachments) {
                    let mut global = editor.arena().data[position].clone();
                    replace(&mut global.attachments);
                    editor.replace_datum(position, global);
                }
            }
            editor.update(
                Risk::Anything,
                |arena| &mut arena.metadata.named,
                |lists| {
                    lists.iter_mut().flat_map(|it| &mut it.nodes).for_each(|it| *it = new(*it));
                },
            );
            editor.edit_functions(functions, |draft, _, _| {
                replace(&mut draft.global.attachments);
                draft.instructions.iter_mut().for_each(|it| replace(&mut it.attachments));
                draft.replace_values(|slot| Some(Slot::Node(new(slot.pack().node()?))));
                Ok(())
            })
        })
    }

    /// Keeps one of the nodes that say the same and are not `distinct`, as LLVM's reader would.
    pub fn merge_equal_nodes(&mut self) -> Result {
        self.operation(|editor| {
            for _ in 0..MERGING_ROUNDS {
                editor.sweep_nodes();
                let duplicates = duplicates(editor.arena());
                if duplicates.is_empty() {
                    break;
                }
                editor.replace_nodes(&duplicates)?;
            }
            Ok(())
        })
    }
}

impl Editor<'_> {
    /// Writes `entries` over the node's own, so that trials never make a pool grow.
    pub(crate) fn rewrite_node(&mut self, id: NodeId, entries: Vec<Entry>) {
        let (&old, old_entries) = self.arena().metadata.get(id);
        assert!(entries.len() <= old_entries.len(), "a node cannot grow");
        let position = |entry: &Entry| position_of(old.kind, entry.field);
        let count = |entries: &[Entry]| entries.iter().filter_map(position).count() as u8;
        let set_field = |entry: &Entry| {
            let position = position(entry)?;
            let is_set = match entry.value() {
                _ if fields_of(old.kind)[position].holds == Holds::List => old.is_set(entry.field),
                NodeValue::Null | NodeValue::Number(0) => false,
                NodeValue::String(text) => !text.is_empty(),
                _ => true,
            };
            is_set.then_some(1 << position)
        };
        let new = Node {
            span: Span::default(),
            entry_count: entries.len() as u32,
            set_fields: entries.iter().filter_map(set_field).fold(0, |all, bit| all | bit),
            field_count: old.field_count.saturating_sub(count(old_entries) - count(&entries)),
            ..old
        };
        self.make(Change::Node(id, new, entries));
    }
}

/// Each node that is written like an earlier one, and that one.
fn duplicates(arena: &Arena<'_>) -> Vec<(NodeId, NodeId)> {
    let (mut firsts, mut duplicates) = (HashMap::default(), Vec::new());
    for (id, node, entries) in arena.metadata.iter().filter(|(_, node, _)| !node.distinct) {
        // Equal strings can lie in different places.
        let spelled = entries.iter().map(|&it| match it.value() {
            NodeValue::String(text) => Err((it.field, arena.bytes(text))),
            _ => Ok(it),
        });
        let first = *firsts.entry((node.kind, spelled.collect::<Vec<_>>())).or_insert(id);
        duplicates.extend((first != id).then_some((id, first)));
    }
    duplicates
}
