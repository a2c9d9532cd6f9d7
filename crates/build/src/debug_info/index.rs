//! What the checks need to know of a node without reading it: nine bytes for each.
//!
//! Code names nodes all over the module, so reading them there would miss the cache each time.

use std::convert::Infallible;

use irscore_ir::NodeKind;
use irscore_ir::raw::{Arena, Entry, Node, NodeId, NodeValue, map_on_threads};
use irscore_ir::tables::debug_classes::Class;
use irscore_ir::tables::debug_fields::Field;

use super::dwarf::{DISPFlagDefinition, DW_TAG_enumeration_type};
use super::item::Item;

/// How many ranks a thread takes at a time.
pub(super) const CHUNK: usize = 1 << 14;

/// A fact about a node, in one of the two bits that its class leaves free.
#[derive(Clone, Copy)]
pub(super) struct Mark(u8);

impl Mark {
    /// Of a location.
    pub(super) const INLINED: Self = Self(1 << Class::BITS);
    /// Of a location.
    pub(super) const IN_ATOM_GROUP: Self = Self(2 << Class::BITS);
    /// Of a subprogram.
    pub(super) const HAS_KEY_INSTRUCTIONS: Self = Self(1 << Class::BITS);
    /// Of a compile unit, in `!llvm.dbg.cu`.
    pub(super) const LISTED: Self = Self(1 << Class::BITS);

    fn when(self, applies: bool) -> u8 {
        if applies { self.0 } else { 0 }
    }
}

/// A link is the rank of another node plus one, or one of these.
const NO_LINK: u32 = 0;
const CYCLE: u32 = u32::MAX;

/// Side tables by rank.
pub(super) struct Index<'a> {
    pub arena: &'a Arena<'a>,
    pub major: u32,
    /// Each node's class and marks.
    classes: Vec<u8>,
    /// Each node's [end](Index::end_of).
    links: Vec<u32>,
    /// The id of a location's scope, or the number of the argument that a variable stands for.
    details: Vec<u32>,
}

impl<'a> Index<'a> {
    pub(super) fn new(arena: &'a Arena<'a>) -> Self {
        let metadata = &arena.metadata;
        let mut classes = vec![0; metadata.rank_limit()];
        let mut links = vec![NO_LINK; metadata.rank_limit()];
        let mut details = vec![0; metadata.rank_limit()];
        let tables = classes.chunks_mut(CHUNK).zip(links.chunks_mut(CHUNK));
        let chunks = tables.zip(details.chunks_mut(CHUNK)).enumerate();
        map_on_threads(chunks, arena.helper_threads + 1, |(chunk, ((classes, links), details))| {
            let first = chunk * CHUNK;
            metadata.try_each(first..first + CHUNK, |rank, node, entries| {
                let row = Row::of(arena, metadata.id_at(rank), node, entries);
                classes[rank - first] = row.class.bits() | row.marks;
                links[rank - first] = row.next.map_or(NO_LINK, |it| metadata.rank(it) as u32 + 1);
                details[rank - first] = row.detail;
                Ok::<_, Infallible>(())
            })
        });
        for &unit in metadata.named_nodes("llvm.dbg.cu") {
            let is_unit = metadata.get(unit).0.kind == NodeKind::CompileUnit;
            classes[metadata.rank(unit)] |= Mark::LISTED.when(is_unit);
        }
        shorten(&mut links);
        Self { arena, major: arena.release.major(), classes, links, details }
    }

    #[inline]
    pub(super) fn item(&self, id: NodeId) -> Item<'_> {
        let (node, entries) = self.arena.metadata.get(id);
        Item { index: self, id, node, entries }
    }

    #[inline]
    pub(super) fn class(&self, id: NodeId) -> Class {
        Class::from_bits(self.classes[self.arena.metadata.rank(id)])
    }

    /// The class of a value that is metadata.
    #[inline]
    pub(super) fn class_of(&self, value: NodeValue) -> Option<Class> {
        match value {
            NodeValue::Node(id) => Some(self.class(id)),
            NodeValue::Null => Some(Class::NULL),
            NodeValue::Constant(_) => Some(Class::CONSTANT),
            NodeValue::String(_) => Some(Class::STRING),
            NodeValue::Number(_) | NodeValue::Verbatim(_) => None,
        }
    }

    #[inline]
    pub(super) fn is(&self, id: NodeId, kind: NodeKind) -> bool {
        self.class(id) == Class::of(kind)
    }

    #[inline]
    pub(super) fn is_marked(&self, id: NodeId, mark: Mark) -> bool {
        self.classes[self.arena.metadata.rank(id)] & mark.0 != 0
    }

    /// The number of the argument that a local variable stands for, or 0.
    #[inline]
    pub(super) fn argument_number(&self, variable: NodeId) -> u16 {
        self.details[self.arena.metadata.rank(variable)] as u16
    }

    /// The subprogram that a location is written in, wherever that was inlined.
    #[inline]
    pub(super) fn own_subprogram(&self, location: NodeId) -> Option<NodeId> {
        if !self.is_marked(location, Mark::INLINED) {
            return self.end_of(location);
        }
        self.end_of(NodeId::new(self.details[self.arena.metadata.rank(location)] as usize))
    }

    /// Where the chain that starts at a node ends, unless it is a cycle.
    ///
    /// What is local leads to its subprogram, an inlined location to the subprogram that it was
    /// inlined into, and a derived type to the first type that has a size.
    #[inline]
    pub(super) fn end_of(&self, id: NodeId) -> Option<NodeId> {
        match self.links[self.arena.metadata.rank(id)] {
            NO_LINK => Some(id),
            CYCLE => None,
            link => Some(self.arena.metadata.id_at(link as usize - 1)),
        }
    }
}

/// What the tables say of one node.
struct Row {
    class: Class,
    marks: u8,
    /// The next in its chain.
    next: Option<NodeId>,
    detail: u32,
}

impl Row {
    #[inline(always)]
    fn of(arena: &Arena<'_>, id: NodeId, node: &Node, entries: &[Entry]) -> Self {
        use NodeKind::*;
        let get = |field| Entry::find(entries, field);
        let named = |field| entries.iter().find(|it| it.field == field)?.node();
        let plain = Self { class: Class::of(node.kind), marks: 0, next: None, detail: 0 };
        match node.kind {
            Location => {
                let (scope, caller) = (named(Field::Scope), named(Field::InlinedAt));
                let marks = Mark::INLINED.when(caller.is_some())
                    | Mark::IN_ATOM_GROUP.when(node.is_set(Field::AtomGroup));
                let detail = scope.unwrap_or(id).index() as u32;
                Self { marks, next: caller.or(scope), detail, ..plain }
            }
            LocalVariable => {
                let detail = arena.number_in(get(Field::Arg)).unwrap_or(0) as u32;
                Self { next: named(Field::Scope), detail, ..plain }
            }
            LexicalBlock | LexicalBlockFile | Label | ImportedEntity => {
                Self { next: named(Field::Scope), ..plain }
            }
            DerivedType if size_in(arena, get(Field::Size)) == 0 => {
                Self { next: named(Field::BaseType), ..plain }
            }
            Subprogram if is_definition(entries) => {
                let marks = Mark::HAS_KEY_INSTRUCTIONS.when(node.is_set(Field::KeyInstructions));
                Self { marks, ..plain }
            }
            Subprogram => Self { class: Class::DECLARATION, ..plain },
            CompositeType
                if get(Field::Tag) == NodeValue::Number(DW_TAG_enumeration_type as i64) =>
            {
                Self { class: Class::ENUMERATION, ..plain }
            }
            Tuple if is_loop(arena, id, entries) => Self { class: Class::LOOP, ..plain },
            _ => plain,
        }
    }
}

/// Whether a subprogram with these entries is a definition. Its flags overrule the older field.
#[inline]
fn is_definition(entries: &[Entry]) -> bool {
    match Entry::find(entries, Field::SpFlags) {
        NodeValue::Number(flags) => flags.cast_unsigned() & DISPFlagDefinition != 0,
        _ => Entry::find(entries, Field::IsDefinition) != NodeValue::Number(0),
    }
}

fn is_loop(arena: &Arena<'_>, id: NodeId, entries: &[Entry]) -> bool {
    let is_location = |it| arena.metadata.get(it).0.kind == NodeKind::Location;
    matches!(entries, [first, second, ..] if first.node() == Some(id) && second.node().is_some_and(is_location))
}

/// The number of bits that a type's `size` gives, or 0.
#[inline]
pub(super) fn size_in(arena: &Arena<'_>, size: NodeValue) -> u64 {
    match size {
        NodeValue::Constant(id)
            if arena.interned.types.is_integer(arena.interned.constants[id].ty) =>
        {
            arena.interned.unsigned(id).unwrap_or(0)
        }
        _ => arena.number_in(size).unwrap_or(0) as u64,
    }
}

/// Points each link at the end of its chain.
fn shorten(links: &mut [u32]) {
    let mut path = Vec::new();
    for start in 0..links.len() {
        if links[start] == NO_LINK {
            continue;
        }
        // Each node on the way is marked as a cycle, which it stays if the way comes back to it.
        let mut at = start;
        while !matches!(links[at], NO_LINK | CYCLE) {
            path.push(at);
            at = std::mem::replace(&mut links[at], CYCLE) as usize - 1;
        }
        let end = if links[at] == CYCLE { CYCLE } else { at as u32 + 1 };
        while let Some(step) = path.pop() {
            links[step] = end;
        }
    }
}
