//! Takes the source locations out of `!llvm.loop` nodes.

use irscore_ir::Version::*;
use irscore_ir::raw::{Entry, Metadata, Node, NodeId, NodeValue, deeper};
use irscore_ir::tables::debug_fields::Field;
use irscore_ir::{NodeKind, Version};

/// How much of a node is locations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Share {
    None,
    Some,
    All,
}

/// What stripping does to the loops that it has been asked about. Loops share properties, so each
/// node is searched once.
pub(crate) struct Loops {
    /// LLVM 16 discards a whole property that merely contains a location.
    discards_whole: bool,
    /// By rank, once a loop has been met.
    shares: Vec<Option<Share>>,
    /// The nodes that lose some of their elements, and whether each is a loop's own.
    mixed: Vec<(NodeId, bool)>,
}

impl Loops {
    pub(crate) fn new(version: Version) -> Self {
        Self { discards_whole: version == V16, shares: Vec::new(), mixed: Vec::new() }
    }

    /// Whether the loop has nothing but locations, so that its attachment goes.
    pub(crate) fn goes(&mut self, metadata: &Metadata<'_>, id: NodeId) -> bool {
        self.shares.resize(metadata.rank_limit(), None);
        let (node, entries) = metadata.get(id);
        // LLVM takes any node for a loop's, and looks at its operands after the first.
        let second = match node.kind {
            NodeKind::Tuple => return self.share(metadata, id, 0) == Share::All,
            NodeKind::Location => Field::InlinedAt,
            NodeKind::LexicalBlock | NodeKind::LexicalBlockFile => Field::Scope,
            _ => return false,
        };
        Entry::find(entries, second)
            .node()
            .is_some_and(|it| self.share(metadata, it, 1) == Share::All)
    }

    fn share(&mut self, metadata: &Metadata<'_>, id: NodeId, depth: u32) -> Share {
        let ((node, entries), rank) = (metadata.get(id), metadata.rank(id));
        match (node.kind, self.shares[rank]) {
            (NodeKind::Location, _) => return Share::All,
            (NodeKind::Tuple, None) => self.shares[rank] = Some(Share::None),
            (_, known) => return known.unwrap_or(Share::None),
        }
        let is_loop = depth == 0;
        let (mut least, mut most) = (Share::All, Share::None);
        for entry in entries.iter().skip(is_loop.into()).filter(|it| it.node() != Some(id)) {
            let search = |next| deeper(depth, || self.share(metadata, next, depth + 1));
            let share = entry.node().map_or(Share::None, search);
            (least, most) = (least.min(share), most.max(share));
        }
        let share = match (least, most) {
            (_, Share::None) => Share::None,
            (Share::All, _) => Share::All,
            _ if self.discards_whole && !is_loop => Share::All,
            _ => Share::Some,
        };
        if share == Share::Some {
            self.mixed.push((id, is_loop));
        }
        self.shares[rank] = Some(share);
        share
    }

    /// Takes the locations out of the loops that stay.
    pub(crate) fn rewrite(self, metadata: &mut Metadata<'_>) {
        let mut taken = Vec::new();
        for &(id, is_loop) in &self.mixed {
            let is_locations = |next| {
                metadata.get(next).0.kind == NodeKind::Location
                    || self.shares[metadata.rank(next)] == Some(Share::All)
            };
            let mut kept = metadata.get(id).1.to_vec();
            if is_loop {
                kept[0] = Entry::new(Field::Element, NodeValue::Node(id));
            }
            taken.extend(kept.extract_if(.., |it| it.node().is_some_and(is_locations)));
            let (node, entries) = metadata.get_mut(id);
            entries[node.first_entry as usize..][..kept.len()].copy_from_slice(&kept);
            node.entry_count = kept.len() as u32;
            node.distinct |= is_loop;
        }
        // The residual counts what was written. So what is taken stays, unreferenced like all the
        // stripped nodes, in a tuple that itself stands for the first.
        if let [_, others @ ..] = &taken[..] {
            metadata.add_loose(Node::new(NodeKind::Tuple), others);
        }
    }
}
