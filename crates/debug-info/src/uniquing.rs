//! Tells whether LLVM reads two nodes as one, as it does if they are equal and not `distinct`.

use foldhash::HashSet;
use irscore_ir::raw::{NodeId, NodeValue, deeper};
use irscore_ir::tables::debug_classes::Class;
use irscore_ir::tables::debug_fields::{Field, Holds, fields_of};
use irscore_ir::{Form, Level, NodeKind};

use crate::dwarf::DW_TAG_member;
use crate::index::Index;
use crate::item::Item;

/// In the order in which the answer for one field overrules those for the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sameness {
    Same,
    /// They may differ in what a summary lacks, or in what one has by default.
    Unknown,
    Different,
}

/// The pairs that have been compared. The checks stop at the first that is not the same.
#[derive(Default)]
pub(crate) struct Uniquing {
    same: HashSet<(NodeId, NodeId)>,
    met: HashSet<(NodeId, NodeId)>,
}

impl Uniquing {
    pub(crate) fn compare(&mut self, a: Item<'_>, b: Item<'_>, depth: u32) -> Sameness {
        if a.id == b.id || self.same.contains(&(a.id, b.id)) {
            return Sameness::Same;
        }
        // LLVM writes each node to bitcode once.
        let is_text = a.index.arena.form == Form::Text;
        if !is_text || a.node.kind != b.node.kind || a.is_distinct() || b.is_distinct() {
            return Sameness::Different;
        }
        // A cycle. The limit keeps the work linear.
        if !self.met.insert((a.id, b.id)) || self.met.len() > a.index.arena.metadata.rank_limit() {
            return Sameness::Unknown;
        }
        let answer = deeper(depth, || self.compare_entries(a, b, depth + 1));
        if answer == Sameness::Same {
            self.same.insert((a.id, b.id));
        }
        answer
    }

    fn compare_entries(&mut self, a: Item<'_>, b: Item<'_>, depth: u32) -> Sameness {
        let mut answer = Sameness::Same;
        let mut compare = |values| self.compare_values(a, values, depth);
        if matches!(a.node.kind, NodeKind::Tuple | NodeKind::Expression) {
            if a.entries.len() != b.entries.len() {
                return Sameness::Different;
            }
            let pairs = a.entries.iter().zip(b.entries).map(|(a, b)| (a.value(), b.value()));
            return pairs.map(compare).max().unwrap_or(answer);
        }
        let is_full = a.index.arena.level == Level::Full;
        for rule in fields_of(a.node.kind) {
            let field = rule.field;
            answer = answer.max(match (a.is_set(field), b.is_set(field)) {
                (false, false) => Sameness::Same,
                (true, true) if rule.holds == Holds::List => Sameness::Unknown,
                (true, true) if is_full || rule.is_checked || rule.holds == Holds::Metadata => {
                    compare((a.get(field), b.get(field)))
                }
                (true, true) => Sameness::Unknown,
                // One may spell out what the other has by default.
                _ if field == Field::Tag || rule.holds == Holds::Boolean => Sameness::Unknown,
                _ => Sameness::Different,
            });
            if answer == Sameness::Different {
                break;
            }
        }
        answer
    }

    fn compare_values(
        &mut self,
        it: Item<'_>,
        values: (NodeValue, NodeValue),
        depth: u32,
    ) -> Sameness {
        use NodeValue::*;
        let index = it.index;
        let is_same = match values {
            (Node(a), Node(b)) => return self.compare(index.item(a), index.item(b), depth),
            (String(a), String(b)) | (Verbatim(a), Verbatim(b)) => {
                index.arena.bytes(a) == index.arena.bytes(b)
            }
            (a, b) => a == b,
        };
        if is_same { Sameness::Same } else { Sameness::Different }
    }
}

/// The members that LLVM may replace by another, which it does whatever else they say if they have
/// one name and belong to a type with an `identifier`. What LLVM has written has none.
///
/// A summary keeps no names, so there any two members of a type may be namesakes.
pub(crate) fn namesakes(index: &Index<'_>) -> Vec<NodeId> {
    let mut members = Vec::new();
    if index.arena.form != Form::Text {
        return Vec::new();
    }
    for (id, node, entries) in index.arena.metadata.iter() {
        let it = Item { index, id, node, entries };
        let key = match node.kind {
            NodeKind::DerivedType if it.number(Field::Tag) == Some(DW_TAG_member) => Field::Name,
            _ if index.class(id) == Class::DECLARATION => Field::LinkageName,
            _ => continue,
        };
        let name = match it.get(key) {
            NodeValue::String(text) => index.arena.bytes(text),
            _ => &[],
        };
        if it.is_set(key)
            && let Some(scope) = it.follow(Field::Scope).filter(|it| it.is_set(Field::Identifier))
        {
            members.push((scope.id, name, id));
        }
    }
    members.sort_unstable();
    let groups = members.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    groups.filter(|it| it.len() > 1).flatten().map(|&(.., id)| id).collect()
}
