//! Strips all `!tbaa` if the verifier would refuse any.

use irscore_builder::detach_all;
use irscore_ir::Opcode::{self, AtomicCmpXchg, AtomicRMW, Call, Load, Store, VAArg};
use irscore_ir::raw::{Arena, NodeId};

use crate::reader::Reader;

/// Tells whether the verifier accepts all these nodes as `!tbaa`.
pub type TagCheck = fn(&Arena<'_>, &[NodeId]) -> bool;

/// The nodes that are attached as `!tbaa`.
#[derive(Default)]
pub(crate) struct AccessTags {
    /// In the order of their first uses.
    tags: Vec<NodeId>,
    /// A bit for the number of each node.
    is_tag: Vec<u64>,
    is_misused: bool,
}

impl AccessTags {
    #[inline]
    pub fn add(&mut self, node: NodeId, on: Opcode) {
        let is_access = matches!(on, Load | Store | Call | VAArg | AtomicRMW | AtomicCmpXchg);
        match node.loose_position() {
            None if is_access => self.mark(node.index()),
            _ => self.is_misused = true,
        }
    }

    #[inline]
    fn mark(&mut self, number: usize) {
        let (at, bit) = (number / 64, 1 << (number % 64));
        if self.is_tag.len() <= at {
            self.is_tag.resize(at + 1, 0);
        }
        if self.is_tag[at] & bit == 0 {
            self.is_tag[at] |= bit;
            self.tags.push(NodeId::new(number));
        }
    }

    /// Takes in those of another thread, whose own nodes are numbered from `first` and move by
    /// `shift`.
    pub fn absorb(&mut self, other: Self, first: u32, shift: u32) {
        let moved = |at: usize| if at < first as usize { at } else { at + shift as usize };
        other.tags.iter().for_each(|tag| self.mark(moved(tag.index())));
        self.is_misused |= other.is_misused;
    }
}

impl Reader<'_> {
    pub(super) fn strip_unsound_tags(&mut self, are_sound: TagCheck) {
        let AccessTags { tags, is_misused, .. } = &self.access_tags;
        if *is_misused || !(tags.is_empty() || are_sound(&self.builder.arena, tags)) {
            let kind = self.intern(b"tbaa");
            self.builder.arena.functions.iter_mut().for_each(|it| detach_all(&mut it.body, kind));
            self.has_orphans = true;
        }
    }
}
