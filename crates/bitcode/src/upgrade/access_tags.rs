//! Strips all `!tbaa` if the verifier would refuse any.

use foldhash::HashSet;
use irscore_builder::detach_all;
use irscore_ir::Opcode::{self, AtomicCmpXchg, AtomicRMW, Call, Load, Store, VAArg};
use irscore_ir::raw::{Arena, NodeId};

use crate::reader::Reader;

/// Tells whether the verifier accepts all these nodes as `!tbaa`.
pub type TagCheck = fn(&Arena<'_>, &[NodeId]) -> bool;

/// The nodes that are attached as `!tbaa`.
#[derive(Default)]
pub(crate) struct AccessTags {
    nodes: HashSet<NodeId>,
    is_misused: bool,
}

impl AccessTags {
    #[inline]
    pub fn add(&mut self, node: NodeId, on: Opcode) {
        let is_access = matches!(on, Load | Store | Call | VAArg | AtomicRMW | AtomicCmpXchg);
        match node.loose_position() {
            None if is_access => _ = self.nodes.insert(node),
            _ => self.is_misused = true,
        }
    }

    /// Takes in those of another thread, whose own nodes are numbered from `first` and move by
    /// `shift`.
    pub fn absorb(&mut self, other: Self, first: u32, shift: u32) {
        let moved = |at: u32| NodeId::new(if at < first { at } else { at + shift } as usize);
        self.nodes.extend(other.nodes.iter().map(|node| moved(node.index() as u32)));
        self.is_misused |= other.is_misused;
    }
}

impl Reader<'_> {
    pub(super) fn strip_unsound_tags(&mut self, are_sound: TagCheck) {
        let mut tags: Vec<_> = self.access_tags.nodes.drain().collect();
        tags.sort_unstable();
        if self.access_tags.is_misused
            || !(tags.is_empty() || are_sound(&self.builder.arena, &tags))
        {
            let kind = self.intern(b"tbaa");
            self.builder.arena.functions.iter_mut().for_each(|it| detach_all(&mut it.body, kind));
            self.has_orphans = true;
        }
    }
}
