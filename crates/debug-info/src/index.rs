//! What the checks need to know of a node without reading it: five bytes for each.
//!
//! Code names nodes all over the module, so reading them there would miss the cache each time.

use std::convert::Infallible;

use irscore_ir::raw::{Arena, Entry, Node, NodeId, NodeValue, map_on_threads};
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

/// Side tables by rank.
pub(crate) struct Index<'a> {
    pub arena: &'a Arena<'a>,
    pub version: Version,
    /// Each node's class and marks.
    classes: Vec<u8>,
    /// Each node's [`End`]. A number that no node has stays zero.
    links: Vec<u32>,
}

impl<'a> Index<'a> {
    pub(crate) fn new(arena: &'a Arena<'a>) -> Self {
        let metadata = &arena.metadata;
        let version = arena.release.version();
        let empty = Self { arena, version, classes: Vec::new(), links: Vec::new() };
        let mut classes = vec![0; metadata.rank_limit()];
        let mut links = vec![0; metadata.rank_limit()];
        let chunks = classes.chunks_mut(CHUNK).zip(links.chunks_mut(CHUNK)).enumerate();
        map_on_threads(chunks, arena.helper_threads + 1, |(chunk, (classes, links))| {
            let first = chunk * CHUNK;
            metadata.try_each(first..first + CHUNK, |rank, node, entries| {
                let row = Row::of(&empty, rank, node, entries);
                let link = match row.next {
                    Some(next) if next == rank => End::CYCLE,
                    next => End::at(next.unwrap_or(rank)),
                };
                classes[rank - first] = row.class.bits() | row.marks;
                links[rank - first] = link.0;
                Ok::<_, Infallible>(())
            })
        });
        for &unit in metadata.named_nodes("llvm.dbg.cu") {
            let is_unit = metadata.get(unit).0.kind == NodeKind::CompileUnit;
            classes[metadata.rank(unit)] |= Mark::LISTED.when(is_unit);
        }
        shorten(&mut links);
        Self { classes, links, ..empty }
    }

    #[inline(always)]
    fn rank(&self, id: NodeId) -> usize {
        #[cold]
        #[inline(never)]
        fn loose(index: &Index<'_>, id: NodeId) -> usize {
            index.arena.metadata.rank(id)
        }
        if id.index() < NodeId::FIRST_LOOSE { id.index() } else { loose(self, id) }
    }

    #[inline]
    pub(crate) fn item(&self, id: NodeId) -> Item<'_> {
        let (node, entries) = self.arena.metadata.get(id);
        Item { index: self, id, node, entries }
    }

    #[inline(always)]
    pub(crate) fn class(&self, id: NodeId) -> Class {
        Class::from_bits(self.classes[self.rank(id)])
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
        self.classes[self.rank(id)] & mark.0 != 0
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
        End(self.links[self.rank(id)])
    }

    /// The node at the end of a chain that is no cycle.
    #[inline]
    pub(crate) fn node_at(&self, end: End) -> Option<NodeId> {
        (end != End::CYCLE).then(|| self.arena.metadata.id_at(end.0 as usize - 1))
    }
}

/// What the tables say of one node.
struct Row {
    class: Class,
    marks: u8,
    /// The rank of the next in its chain.
    next: Option<usize>,
}

impl Row {
    #[inline(always)]
    fn of(index: &Index<'_>, rank: usize, node: &Node, entries: &[Entry]) -> Self {
        use NodeKind::*;
        let next = |field| Entry::of(entries, field)?.node().map(|id| index.rank(id));
        let plain = Self { class: Class::of(node.kind), marks: 0, next: None };
        // Half of all nodes are locations, which a branch predicts better than a table does.
        if node.kind == Location {
            let (mut scope, mut caller) = (None, None);
            for entry in entries {
                match entry.node() {
                    Some(id) if entry.field == Field::Scope => scope = Some(index.rank(id)),
                    Some(id) => caller = Some(index.rank(id)),
                    None => {}
                }
            }
            let marks = Mark::INLINED.when(caller.is_some())
                | Mark::IN_ATOM_GROUP.when(node.is_set(Field::AtomGroup));
            return Self { marks, next: caller.or(scope), ..plain };
        }
        match node.kind {
            LocalVariable => {
                let marks = Mark::ARGUMENT.when(argument_number(entries) != 0);
                Self { marks, next: next(Field::Scope), ..plain }
            }
            LexicalBlock | LexicalBlockFile | Label | ImportedEntity => {
                Self { next: next(Field::Scope), ..plain }
            }
            DerivedType
                if !node.is_set(Field::Size)
                    || size_in(index.arena, Entry::find(entries, Field::Size)) == 0 =>
            {
                Self { next: next(Field::BaseType), ..plain }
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
            Tuple if is_loop(index, rank, entries) => Self { class: Class::LOOP, ..plain },
            _ => plain,
        }
    }
}

#[inline]
fn argument_number(entries: &[Entry]) -> u16 {
    Entry::of(entries, Field::Arg).and_then(Entry::number).unwrap_or(0) as u16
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
fn is_loop(index: &Index<'_>, rank: usize, entries: &[Entry]) -> bool {
    let [first, second, ..] = entries else { return false };
    first.node().is_some_and(|it| index.rank(it) == rank)
        && second.node().is_some_and(|it| index.arena.metadata.get(it).0.kind == NodeKind::Location)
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
fn shorten(links: &mut [u32]) {
    let mut path = Vec::new();
    for start in 0..links.len() {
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
