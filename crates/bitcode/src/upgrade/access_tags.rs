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
    /// By the number of each node.
    is_tag: Vec<bool>,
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
        if self.is_tag.len() <= number {
            self.is_tag.resize(number + 1, false);
        }
        self.is_tag[number] = true;
    }

    fn numbers(&self) -> impl Iterator<Item = usize> {
        (0..self.is_tag.len()).filter(|&number| self.is_tag[number])
    }

    /// Takes in those of another thread, whose own nodes are numbered from `first` and move by
    /// `shift`.
    pub fn absorb(&mut self, other: Self, first: u32, shift: u32) {
        let moved = |at: usize| if at < first as usize { at } else { at + shift as usize };
        other.numbers().for_each(|number| self.mark(moved(number)));
        self.is_misused |= other.is_misused;
    }
}

impl Reader<'_> {
    pub(super) fn strip_unsound_tags(&mut self, are_sound: TagCheck) {
        let tags: Vec<_> = self.access_tags.numbers().map(NodeId::new).collect();
        if self.access_tags.is_misused
            || !(tags.is_empty() || are_sound(&self.builder.arena, &tags))
        {
            let kind = self.intern(b"tbaa");
            self.builder.arena.functions.iter_mut().for_each(|it| detach_all(&mut it.body, kind));
            self.has_orphans = true;
        }
    }
}
