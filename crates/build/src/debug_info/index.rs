//! What the checks need to know of a node without reading it: five bytes for each.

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
    /// Of a local variable.
    pub(super) const ARGUMENT: Self = Self(1 << Class::BITS);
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
}

impl<'a> Index<'a> {
    pub(super) fn new(arena: &'a Arena<'a>) -> Self {
        let metadata = &arena.metadata;
        let mut classes = vec![0; metadata.rank_limit()];
        let mut links = vec![NO_LINK; metadata.rank_limit()];
        let chunks = classes.chunks_mut(CHUNK).zip(links.chunks_mut(CHUNK)).enumerate();
        map_on_threads(chunks, arena.helper_threads + 1, |(chunk, (classes, links))| {
            let first = chunk * CHUNK;
            metadata.try_each(first..first + CHUNK, |rank, node, entries| {
                let (class, next) = classify(arena, metadata.id_at(rank), node, entries);
                classes[rank - first] = class;
                links[rank - first] =
                    next.node().map_or(NO_LINK, |it| metadata.rank(it) as u32 + 1);
                Ok::<_, Infallible>(())
            })
        });
        for &unit in metadata.named_nodes("llvm.dbg.cu") {
            let is_unit = metadata.get(unit).0.kind == NodeKind::CompileUnit;
            classes[metadata.rank(unit)] |= Mark::LISTED.when(is_unit);
        }
        shorten(&mut links);
        Self { arena, major: arena.release.major(), classes, links }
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

/// A node's class with its marks, and the next in its chain.
#[inline(always)]
fn classify(arena: &Arena<'_>, id: NodeId, node: &Node, entries: &[Entry]) -> (u8, NodeValue) {
    use NodeKind::*;
    let get = |field| Entry::find(entries, field);
    let plain = Class::of(node.kind).bits();
    let class = match node.kind {
        Location => {
            let plain = plain | Mark::IN_ATOM_GROUP.when(node.is_set(Field::AtomGroup));
            return match get(Field::InlinedAt) {
                NodeValue::Null => (plain, get(Field::Scope)),
                caller => (plain | Mark::INLINED.0, caller),
            };
        }
        LocalVariable => {
            return (plain | Mark::ARGUMENT.when(node.is_set(Field::Arg)), get(Field::Scope));
        }
        LexicalBlock | LexicalBlockFile | Label | ImportedEntity => {
            return (plain, get(Field::Scope));
        }
        DerivedType if size_in(arena, get(Field::Size)) == 0 => {
            return (plain, get(Field::BaseType));
        }
        Subprogram if !is_definition(entries) => Class::DECLARATION,
        CompositeType if get(Field::Tag) == NodeValue::Number(DW_TAG_enumeration_type as i64) => {
            Class::ENUMERATION
        }
        Tuple if is_loop(arena, id, entries) => Class::LOOP,
        kind => Class::of(kind),
    };
    (class.bits(), NodeValue::Null)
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
