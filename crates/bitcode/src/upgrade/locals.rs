//! From LLVM 17, what a function imports is listed by that function, not by its compile unit.
//! From 23, so are its enumerations and its static variables.

use std::iter::repeat;

use foldhash::HashMap;
use irscore_builder::Result;
use irscore_builder::limits::MAX_CHAIN;
use irscore_ir::NodeKind;
use irscore_ir::raw::{Entry, Metadata, Node, NodeId, NodeValue};
use irscore_ir::tables::debug_fields::{Field, position_of};
use irscore_ir::tables::features;

use super::{Done, empty_tuple};
use crate::reader::Reader;

impl Reader<'_> {
    pub(super) fn move_locals(&mut self, done: &mut Done) -> Result<()> {
        let (mut moved, mut order) = (HashMap::<NodeId, Vec<Entry>>::default(), Vec::new());
        let fields: &[_] = match self.builder.has(features::RETAINED_LOCALS) {
            true => &[Field::Globals, Field::Imports, Field::Enums],
            false => &[Field::Imports],
        };
        let units = self.builder.arena.metadata.named_nodes("llvm.dbg.cu").to_vec();
        for (unit, &field) in units.into_iter().flat_map(|it| repeat(it).zip(fields)) {
            let members = self.listed(unit, field)?;
            let metadata = &self.builder.arena.metadata;
            let mut kept = members.clone();
            kept.retain(|&member| {
                let Some(owner) = member.node().and_then(|it| subprogram_of(metadata, it)) else {
                    return true;
                };
                let list = moved.entry(owner).or_default();
                order.extend(list.is_empty().then_some(owner));
                list.push(member);
                false
            });
            if kept.len() < members.len() {
                self.set_list(unit, field, &kept, done);
            }
        }
        for subprogram in order {
            let mut seen = foldhash::HashSet::default();
            let mut retained = self.listed(subprogram, Field::RetainedNodes)?;
            retained.extend(moved[&subprogram].iter().filter(|&&it| seen.insert(it)));
            self.set_list(subprogram, Field::RetainedNodes, &retained, done);
        }
        Ok(())
    }

    /// The elements of the tuple in a field of `node`.
    fn listed(&mut self, node: NodeId, field: Field) -> Result<Vec<Entry>> {
        let metadata = &self.builder.arena.metadata;
        let list = Entry::find(metadata.get(node).1, field).node().map(|it| metadata.get(it));
        let elements =
            list.filter(|it| it.0.kind == NodeKind::Tuple).map_or(&[][..], |it| it.1).to_vec();
        self.spend(elements.len()).map(|()| elements)
    }

    /// Puts a new tuple in a field of `owner`, whose kind has that field.
    fn set_list(&mut self, owner: NodeId, field: Field, elements: &[Entry], done: &mut Done) {
        let metadata = &mut self.builder.arena.metadata;
        let list = match elements {
            [] => empty_tuple(metadata, done),
            _ => metadata.add_loose(Node::new(NodeKind::Tuple), elements),
        };
        let (node, pool) = metadata.get_mut(owner);
        let mut entries = pool[node.first_entry as usize..][..node.entry_count as usize].to_vec();
        entries.retain(|it| it.field != field);
        entries.push(Entry::new(field, NodeValue::Node(list)));
        entries.sort_by_key(|it| position_of(node.kind, it.field));
        node.field_count += u8::from(!node.is_set(field));
        node.set_fields |= position_of(node.kind, field).map_or(0, |bit| 1 << bit);
        (node.first_entry, node.entry_count) = (pool.len() as u32, entries.len() as u32);
        pool.extend(entries);
        self.has_orphans = true;
    }
}

/// The subprogram that a member of a unit's list is local to, if any.
fn subprogram_of(metadata: &Metadata<'_>, member: NodeId) -> Option<NodeId> {
    use NodeKind::{LexicalBlock, LexicalBlockFile, Subprogram};
    let follow = |node, field| Entry::find(metadata.get(node).1, field).node();
    let scope_of = |&inner: &NodeId| {
        let is_block = matches!(metadata.get(inner).0.kind, LexicalBlock | LexicalBlockFile);
        follow(inner, Field::Scope).filter(|_| is_block)
    };
    let scope = follow(follow(member, Field::Var).unwrap_or(member), Field::Scope);
    let outermost = std::iter::successors(scope, scope_of).take(MAX_CHAIN).last();
    outermost.filter(|&it| metadata.get(it).0.kind == Subprogram)
}
