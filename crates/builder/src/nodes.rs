//! Which metadata numbers have been used and defined.

use foldhash::HashMap;
use irscore_ir::NodeKind;
use irscore_ir::raw::{Entry, Node, NodeId};

use crate::Builder;

const USED: u8 = 1;
const DEFINED: u8 = 2;

#[derive(Default)]
pub(crate) struct NodeNumbers {
    /// The state of each number that is its node's id.
    near: Vec<u8>,
    /// Numbers beyond the length of the source, which must not size a table.
    far: HashMap<u32, (NodeId, u8)>,
}

impl NodeNumbers {
    /// Takes in what another thread saw, unless both defined one number or either met a far one.
    pub(crate) fn absorb(&mut self, other: &Self) -> Option<()> {
        self.near.resize(self.near.len().max(other.near.len()), 0);
        let mut in_both = 0;
        for (mine, theirs) in self.near.iter_mut().zip(&other.near) {
            in_both |= *mine & theirs;
            *mine |= theirs;
        }
        (in_both & DEFINED == 0 && self.far.is_empty() && other.far.is_empty()).then_some(())
    }
}

impl Builder<'_> {
    /// Whether some number is used but not defined.
    pub fn has_undefined_nodes(&self) -> bool {
        let NodeNumbers { near, far } = &self.node_numbers;
        near.contains(&USED) || far.values().any(|&(_, state)| state == USED)
    }

    /// Defines each number that is only used as `node`, and gives their ids.
    pub(crate) fn define_missing_nodes(&mut self, node: Node) -> Vec<NodeId> {
        let NodeNumbers { near, far } = &self.node_numbers;
        let numbers = (0..near.len() as u32).chain(far.keys().copied());
        let missing: Vec<_> = numbers.filter(|&number| self.is_undefined_node(number)).collect();
        let define = |number| {
            let no_entries = self.entries().len();
            self.define_node(number, node, no_entries);
            self.use_node(number)
        };
        missing.into_iter().map(define).collect()
    }

    /// Whether this number is used but not defined.
    pub fn is_undefined_node(&self, number: u32) -> bool {
        let NodeNumbers { near, far } = &self.node_numbers;
        far.get(&number).map(|(_, state)| state).or(near.get(number as usize)) == Some(&USED)
    }

    /// The id and the state of the node that is written with `number`.
    #[inline(always)]
    fn numbered_node(&mut self, number: u32) -> (NodeId, &mut u8) {
        let index = number as usize;
        if index < self.node_numbers.near.len() {
            return (NodeId::new(index), &mut self.node_numbers.near[index]);
        }
        self.new_or_far_node(number)
    }

    #[cold]
    fn new_or_far_node(&mut self, number: u32) -> (NodeId, &mut u8) {
        let (index, NodeNumbers { near, far }) = (number as usize, &mut self.node_numbers);
        let limit = self.arena.source.len().min(NodeId::FIRST_LOOSE);
        if index < limit {
            near.resize((index + 1024).min(limit), 0);
            return (NodeId::new(index), &mut near[index]);
        }
        let (id, state) = far.entry(number).or_insert_with(|| {
            let loose = &mut self.arena.metadata.loose.nodes;
            loose.push(Node::new(NodeKind::Tuple));
            (NodeId::loose(loose.len() - 1), 0)
        });
        (*id, state)
    }

    /// The node with this number, which may be defined later.
    #[inline(always)]
    pub fn use_node(&mut self, number: u32) -> NodeId {
        let (id, state) = self.numbered_node(number);
        *state |= USED;
        id
    }

    /// Where a reader pushes the entries of a node, before it defines that.
    #[inline(always)]
    pub fn entries(&mut self) -> &mut Vec<Entry> {
        &mut self.arena.metadata.open.entries
    }

    /// Defines the node with this number, whose entries were pushed from `first`. Gives false if
    /// `number` is already defined.
    #[inline(always)]
    pub fn define_node(&mut self, number: u32, node: Node, first: usize) -> bool {
        let (id, state) = self.numbered_node(number);
        if *state & DEFINED != 0 {
            return false;
        }
        *state |= DEFINED;
        match id.loose_position() {
            None => self.arena.metadata.define(number, node, first),
            Some(reserved) => {
                self.arena.metadata.define_loose(node, first);
                self.arena.metadata.loose.nodes.swap_remove(reserved);
            }
        }
        true
    }
}
