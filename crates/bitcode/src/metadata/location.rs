//! Locations. An instruction spells its own out, and LLVM makes one node of all that are equal.

use hashbrown::hash_map::Entry;
use irscore_builder::Result;
use irscore_ir::NodeKind;
use irscore_ir::raw::NodeId;

use super::MetadataTable;
use crate::reader::Reader;
use crate::record::Fields;

/// Unlike those of `std`, its look-ups are inlined.
type HashMap<K, V> = hashbrown::HashMap<K, V, foldhash::fast::RandomState>;

/// A location's fields in the order of its record, with its scope stored as other references are.
pub(crate) type Stored = [u64; 8];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    /// The line, the column, whether it is implicit, and the rank.
    place: u64,
    /// The scope, and where it is inlined.
    references: u64,
    group: u64,
}

/// The locations that are not distinct.
#[derive(Clone, Default)]
pub(super) struct Locations {
    /// Those that any function may use.
    kept: HashMap<Key, NodeId>,
    recent: HashMap<Key, NodeId>,
}

impl Locations {
    pub fn has_recent(&self) -> bool {
        !self.recent.is_empty()
    }

    pub fn keep(&mut self) {
        self.keep_those_of(u64::MAX);
    }

    /// Keeps those that refer only to the first `count` items of metadata, and forgets the rest.
    pub fn keep_those_of(&mut self, count: u64) {
        let lasts = |key: &Key| (key.references >> 32).max(key.references & 0xFFFF_FFFF) <= count;
        self.kept.extend(self.recent.iter().filter(|(key, _)| lasts(key)));
        self.forget();
    }

    pub fn forget(&mut self) {
        // Clearing costs as much as the table is large, and a large function may be followed by
        // many small ones.
        if self.recent.capacity() > 64 * self.recent.len().max(256) {
            self.recent = HashMap::default();
        }
        self.recent.clear();
    }
}

impl Reader<'_> {
    /// A location that is a record of metadata.
    #[inline]
    pub(super) fn location_node(&mut self, fields: Fields) -> Result<NodeId> {
        let stored = self.stored_location(fields)?;
        self.location_of(stored)
    }

    #[inline(always)]
    pub(super) fn stored_location(&mut self, mut fields: Fields) -> Result<Stored> {
        self.check_length(NodeKind::Location, fields.0.len())?;
        let [distinct, line, column, scope, inlined_at] = fields.array()?;
        let [is_implicit, group, rank] = fields.padded();
        Ok([distinct, line, column, scope.saturating_add(1), inlined_at, is_implicit, group, rank])
    }

    /// The location of an instruction, all of whose metadata has been read.
    #[inline]
    pub fn unique_location(&mut self, stored: Stored) -> Result<NodeId> {
        require!(stored[3] != 0, "a location has no scope");
        let node = self.location_of(stored)?;
        self.resolve_forwards().map(|()| node)
    }

    #[inline(always)]
    fn location_of(&mut self, mut stored: Stored) -> Result<NodeId> {
        match self.tables.metadata.find_location(&mut stored) {
            Some(node) => Ok(node),
            None => self.new_location(&stored),
        }
    }
}

impl MetadataTable {
    /// Drops a column that is too large, and gives the node that the location then shares with an
    /// equal one. If there is none, the location must become the next node.
    #[inline(always)]
    pub(super) fn find_location(&mut self, stored: &mut Stored) -> Option<NodeId> {
        if stored[2] > u16::MAX.into() {
            stored[2] = 0;
        }
        let [0, line, column, scope, inlined_at, is_implicit, group, rank] = *stored else {
            return None;
        };
        let key = Key {
            place: line << 32 | column << 16 | u64::from(is_implicit != 0) << 8 | (rank & 0xFF),
            references: scope << 32 | (inlined_at & 0xFFFF_FFFF),
            group,
        };
        let Locations { kept, recent } = &mut self.locations;
        // An entry is hashed once, whether it is found or added.
        match recent.entry(key) {
            Entry::Occupied(known) => Some(*known.get()),
            Entry::Vacant(_) if let Some(&node) = kept.get(&key) => Some(node),
            Entry::Vacant(new) => {
                new.insert(NodeId::new(self.node_count as usize));
                None
            }
        }
    }
}
