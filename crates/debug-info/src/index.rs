//! What the checks need to know of a node without reading it: five bytes for each.
//!
//! Code names nodes all over the module, so reading them there would miss the cache each time.

use std::convert::Infallible;
use std::hint::cold_path;

use irscore_ir::raw::{Arena, Entry, Metadata, Node, NodeId, NodeValue, map_on_threads};
use irscore_ir::tables::debug_classes::Class;
use irscore_ir::tables::debug_fields::Field;
use irscore_ir::{NodeKind, Version};

use crate::dwarf::{DISPFlagDefinition, DW_TAG_enumeration_type};
use crate::item::Item;

/// How many ranks a thread takes at a time.
pub(crate) const CHUNK: usize = 1 << 14;

/// A fact about a node, in one of the two bits that its class leaves free.
#[derive(Clone, Copy)]
pub(crate) struct Mark(u8);

impl Mark {
    /// Of a location.
    pub(crate) const INLINED: Self = Self(1 << Class::BITS);
    /// Of a location.
    pub(crate) const IN_ATOM_GROUP: Self = Self(2 << Class::BITS);
    /// Of a local variable.
    pub(crate) const ARGUMENT: Self = Self(1 << Class::BITS);
    /// Of a subprogram.
    pub(crate) const HAS_KEY_INSTRUCTIONS: Self = Self(1 << Class::BITS);
    /// Of a compile unit, in `!llvm.dbg.cu`.
    pub(crate) const LISTED: Self = Self(1 << Class::BITS);

    fn when(self, applies: bool) -> u8 {
        if applies { self.0 } else { 0 }
    }
}

/// Where a chain of nodes ends: at the node whose rank is one less, or nowhere.
///
/// What is local leads to its subprogram, an inlined location to the subprogram that it was
/// inlined into, and a derived type to the first type that has a size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct End(u32);

impl End {
    pub(crate) const CYCLE: Self = Self(u32::MAX);

    #[inline]
    fn at(rank: usize) -> Self {
        Self(rank as u32 + 1)
    }
}

/// A value for each node. The numbered ones lie apart, so that their ids are their positions.
struct Table<T> {
    numbered: Vec<T>,
    loose: Vec<T>,
}

impl<T: Copy> Table<T> {
    fn new(mut by_rank: Vec<T>, metadata: &Metadata<'_>) -> Self {
        Self { loose: by_rank.split_off(metadata.first_loose_rank()), numbered: by_rank }
    }

    #[inline(always)]
    fn get(&self, id: NodeId) -> T {
        self.numbered.get(id.index()).copied().unwrap_or_else(|| {
            cold_path();
            self.loose[id.index() - NodeId::FIRST_LOOSE]
        })
    }
}

/// Side tables of the nodes.
pub(crate) struct Index<'a> {
    pub arena: &'a Arena<'a>,
    pub version: Version,
    /// Each node's class and marks.
    classes: Table<u8>,
    /// Each node's [`End`]. A number that no node has stays zero.
    links: Table<u32>,
}

impl<'a> Index<'a> {
    pub(crate) fn new(arena: &'a Arena<'a>) -> Self {
        let (metadata, count) = (&arena.metadata, arena.metadata.rank_limit());
        let (mut classes, mut links) = (vec![0; count], vec![0; count]);
        let chunks = classes.chunks_mut(CHUNK).zip(links.chunks_mut(CHUNK)).enumerate();
        map_on_threads(chunks, arena.helper_threads + 1, |(chunk, (classes, links))| {
            let (first, links) = (chunk * CHUNK, &mut links[..classes.len()]);
            metadata.try_each(first..first + CHUNK, |id, node, entries| {
                let rank = rank_of(arena, id);
                let Row { class, marks, link } = Row::of(arena, rank, node, entries);
                (classes[rank - first], links[rank - first]) = (class.bits() | marks, link.0);
                Ok::<_, Infallible>(())
            })
        });
        for &unit in metadata.named_nodes("llvm.dbg.cu") {
            let is_unit = metadata.get(unit).0.kind == NodeKind::CompileUnit;
            classes[metadata.rank(unit)] |= Mark::LISTED.when(is_unit);
        }
        shorten(&mut links);
        let (classes, links) = (Table::new(classes, metadata), Table::new(links, metadata));
        Self { arena, version: arena.release.version(), classes, links }
    }

    #[inline]
    pub(crate) fn item(&self, id: NodeId) -> Item<'_> {
        let (node, entries) = self.arena.metadata.get(id);
        Item { index: self, id, node, entries }
    }

    #[inline(always)]
    pub(crate) fn class(&self, id: NodeId) -> Class {
        Class::from_bits(self.classes.get(id))
    }

    /// The class of an entry's value. What is no metadata counts as null.
    #[inline(always)]
    pub(crate) fn class_of(&self, entry: Entry) -> Class {
        if let Some(id) = entry.node() {
            return self.class(id);
        }
        match entry.value() {
            NodeValue::Constant(_) => Class::CONSTANT,
            NodeValue::String(_) => Class::STRING,
            _ => Class::NULL,
        }
    }

    #[inline(always)]
    pub(crate) fn is(&self, id: NodeId, kind: NodeKind) -> bool {
        self.class(id) == Class::of(kind)
    }

    #[inline(always)]
    pub(crate) fn is_marked(&self, id: NodeId, mark: Mark) -> bool {
        self.classes.get(id) & mark.0 != 0
    }

    /// The number of the argument that a local variable stands for, or 0.
    #[inline]
    pub(crate) fn argument_number(&self, variable: NodeId) -> u16 {
        argument_number(self.arena.metadata.get(variable).1)
    }

    /// The subprogram that a location is written in, wherever that was inlined.
    #[inline(always)]
    pub(crate) fn own_subprogram(&self, location: NodeId) -> End {
        if !self.is_marked(location, Mark::INLINED) {
            return self.end_of(location);
        }
        let scope = Entry::of(self.arena.metadata.get(location).1, Field::Scope);
        self.end_of(scope.and_then(Entry::node).unwrap_or(location))
    }

    /// Where the chain that starts at a node ends.
    #[inline(always)]
    pub(crate) fn end_of(&self, id: NodeId) -> End {
        End(self.links.get(id))
    }

    /// The node at the end of a chain that is no cycle.
    #[inline]
    pub(crate) fn node_at(&self, end: End) -> Option<NodeId> {
        let rank = (end != End::CYCLE).then(|| end.0 as usize - 1)?;
        Some(rank.checked_sub(self.classes.numbered.len()).map_or(NodeId::new(rank), NodeId::loose))
    }
}

/// What the tables say of one node.
struct Row {
    class: Class,
    marks: u8,
    /// The next in its chain, or itself if it is the last.
    link: End,
}

impl Row {
    #[inline(always)]
    fn of(arena: &Arena<'_>, rank: usize, node: &Node, entries: &[Entry]) -> Self {
        use NodeKind::*;
        let link = |next: Option<NodeId>| match next.map(|id| rank_of(arena, id)) {
            Some(next) if next == rank => End::CYCLE,
            next => End::at(next.unwrap_or(rank)),
        };
        let named = |field| Entry::of(entries, field)?.node();
        let next = |field| link(named(field));
        let plain = Self { class: Class::of(node.kind), marks: 0, link: End::at(rank) };
        // Half of all nodes are locations, which a branch predicts better than a table does.
        if node.kind == Location {
            let caller = if node.is_set(Field::InlinedAt) { named(Field::InlinedAt) } else { None };
            let marks = Mark::INLINED.when(caller.is_some())
                | Mark::IN_ATOM_GROUP.when(node.is_set(Field::AtomGroup));
            return Self { marks, link: link(caller.or_else(|| named(Field::Scope))), ..plain };
        }
        match node.kind {
            LocalVariable => {
                let marks = Mark::ARGUMENT.when(argument_number(entries) != 0);
                Self { marks, link: next(Field::Scope), ..plain }
            }
            LexicalBlock | LexicalBlockFile | Label | ImportedEntity => {
                Self { link: next(Field::Scope), ..plain }
            }
            DerivedType
                if !node.is_set(Field::Size)
                    || size_in(arena, Entry::find(entries, Field::Size)) == 0 =>
            {
                Self { link: next(Field::BaseType), ..plain }
            }
            Subprogram if is_definition(entries) => {
                let marks = Mark::HAS_KEY_INSTRUCTIONS.when(node.is_set(Field::KeyInstructions));
                Self { marks, ..plain }
            }
            Subprogram => Self { class: Class::DECLARATION, ..plain },
            CompositeType
                if Entry::of(entries, Field::Tag).and_then(Entry::number)
                    == Some(DW_TAG_enumeration_type as i64) =>
            {
                Self { class: Class::ENUMERATION, ..plain }
            }
            Tuple if is_loop(arena, rank, entries) => Self { class: Class::LOOP, ..plain },
            _ => plain,
        }
    }
}

#[inline]
fn argument_number(entries: &[Entry]) -> u16 {
    Entry::of(entries, Field::Arg).and_then(Entry::number).unwrap_or(0) as u16
}

#[inline(always)]
fn rank_of(arena: &Arena<'_>, id: NodeId) -> usize {
    if id.loose_position().is_none() {
        return id.index();
    }
    cold_path();
    arena.metadata.rank(id)
}

/// Whether a subprogram with these entries is a definition. Its flags overrule the older field.
#[inline]
fn is_definition(entries: &[Entry]) -> bool {
    match Entry::find(entries, Field::SpFlags) {
        NodeValue::Number(flags) => flags.cast_unsigned() & DISPFlagDefinition != 0,
        _ => Entry::find(entries, Field::IsDefinition) != NodeValue::Number(0),
    }
}

#[inline]
fn is_loop(arena: &Arena<'_>, rank: usize, entries: &[Entry]) -> bool {
    let [first, second, ..] = entries else { return false };
    first.node().is_some_and(|it| rank_of(arena, it) == rank)
        && second.node().is_some_and(|it| arena.metadata.get(it).0.kind == NodeKind::Location)
}

/// The number of bits that a type's `size` gives, or 0.
#[inline]
pub(crate) fn size_in(arena: &Arena<'_>, size: NodeValue) -> u64 {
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
#[inline(never)]
fn shorten(links: &mut [u32]) {
    let mut path = Vec::new();
    // A printed node mostly comes before what it names.
    for start in (0..links.len()).rev() {
        // Most links lead to an end, or to a link that does.
        let after = |link: u32| links.get((link as usize).wrapping_sub(1)).map_or(link, |&it| it);
        let second = after(links[start]);
        if after(second) == second {
            // Writing zeros would make the numbers that no node has take memory.
            if second != 0 {
                links[start] = second;
            }
            continue;
        }
        // Each node on the way is marked as a cycle, which it stays if the way comes back to it.
        let mut at = start;
        while ![End::at(at).0, End::CYCLE.0, 0].contains(&links[at]) {
            path.push(at);
            at = std::mem::replace(&mut links[at], End::CYCLE.0) as usize - 1;
        }
        while let Some(step) = path.pop() {
            links[step] = links[at];
        }
    }
}
