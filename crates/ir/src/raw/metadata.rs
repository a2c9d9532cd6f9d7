//! Metadata nodes and named metadata.

use std::borrow::Cow;

use super::{ConstantId, Id, PackedSlot};
use crate::{NodeKind, Span};

/// A metadata node. Below [`NodeId::FIRST_LOOSE`] the id is the number that the node is written
/// with, so that a reference needs no lookup.
pub type NodeId = Id<Node>;

impl NodeId {
    /// From here on, ids are positions in [`Metadata::loose`].
    pub const FIRST_LOOSE: usize = PackedSlot::PAYLOAD_LIMIT / 2;

    /// The id of the node at this position of [`Metadata::loose`].
    pub fn loose(position: usize) -> Self {
        Self::new(Self::FIRST_LOOSE + position)
    }

    /// The inverse of [`NodeId::loose`].
    #[inline]
    pub fn loose_position(self) -> Option<usize> {
        self.index().checked_sub(Self::FIRST_LOOSE)
    }
}

/// A metadata node.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Its text, with its number if it has one.
    pub span: Span,
    /// The position of its first operand in its pool.
    pub first_operand: u32,
    /// The number of its stored operands.
    pub operand_count: u32,
    /// The number of its fields that are not stored: numbers, names and flags.
    pub plain_field_count: u16,
    /// What it is.
    pub kind: NodeKind,
    /// Whether it is `distinct`.
    pub distinct: bool,
}

/// An element of a tuple, or a reference in a field of debug info.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeOperand {
    /// `null`.
    Null,
    /// A node.
    Node(NodeId),
    /// A constant.
    Constant(ConstantId),
    /// A string, by the offset of its opening quote.
    String(u32),
}

/// Nodes and their operands.
#[derive(Clone, Debug, Default)]
pub struct NodePool {
    /// The nodes.
    pub nodes: Vec<Node>,
    /// Their operands.
    pub operands: Vec<NodeOperand>,
}

impl NodePool {
    /// Adds a node, and gives its position.
    #[inline(always)]
    pub fn push(&mut self, node: Node, operands: &[NodeOperand]) -> usize {
        self.nodes.push(Node { first_operand: self.operands.len() as u32, ..node });
        self.operands.extend_from_slice(operands);
        self.nodes.len() - 1
    }

    /// The operands of one of this pool's nodes.
    #[inline]
    pub fn operands_of(&self, node: &Node) -> &[NodeOperand] {
        &self.operands[node.first_operand as usize..][..node.operand_count as usize]
    }
}

/// A list such as `!llvm.ident`.
#[derive(Clone, Debug)]
pub struct NamedMetadata<'a> {
    /// Its name.
    pub name: Cow<'a, [u8]>,
    /// The text of its first definition.
    pub span: Span,
    /// The nodes of all its definitions.
    pub nodes: Vec<NodeId>,
}

/// Nodes with consecutive numbers that lie side by side in one pool.
#[derive(Clone, Copy, Debug)]
struct Run {
    first_number: u32,
    len: u32,
    pool: u32,
    first_node: u32,
}

/// All of a module's metadata.
#[derive(Debug, Default)]
pub struct Metadata<'a> {
    /// Numbered nodes: a pool for each thread that read some, so that none is ever copied.
    pub numbered: Vec<NodePool>,
    /// Nodes that are written inline, or whose number is too large to be an id.
    pub loose: NodePool,
    /// Named metadata.
    pub named: Vec<NamedMetadata<'a>>,
    /// Where each number's node lies. As LLVM prints a module, there is one run a pool.
    runs: Vec<Run>,
}

impl Metadata<'_> {
    /// Adds the node that is written with `number`.
    #[inline(always)]
    pub fn define(&mut self, number: u32, node: Node, operands: &[NodeOperand]) {
        if self.numbered.is_empty() {
            self.numbered.push(NodePool::default());
        }
        let pool = &mut self.numbered[0];
        match self.runs.last_mut() {
            Some(run) if run.first_number + run.len == number => run.len += 1,
            _ => {
                let first_node = pool.nodes.len() as u32;
                self.runs.push(Run { first_number: number, len: 1, pool: 0, first_node });
            }
        }
        pool.push(node, operands);
    }

    /// Takes over the numbered nodes of `other`. No node may be defined afterwards.
    pub fn adopt_numbered(&mut self, other: &mut Self) {
        let shift = self.numbered.len() as u32;
        self.runs.extend(other.runs.drain(..).map(|run| Run { pool: run.pool + shift, ..run }));
        self.numbered.append(&mut other.numbered);
    }

    /// Makes [`Metadata::get`] work. No node may be defined afterwards.
    pub fn seal(&mut self) {
        self.runs.sort_unstable_by_key(|run| run.first_number);
    }

    /// A node that is defined, and its operands.
    pub fn get(&self, id: NodeId) -> (&Node, &[NodeOperand]) {
        let (pool, position) = match id.loose_position() {
            Some(position) => (&self.loose, position),
            None => {
                let number = id.index() as u32;
                let run =
                    self.runs[self.runs.partition_point(|run| run.first_number <= number) - 1];
                let position = run.first_node + (number - run.first_number);
                (&self.numbered[run.pool as usize], position as usize)
            }
        };
        let node = &pool.nodes[position];
        (node, pool.operands_of(node))
    }

    /// Every node and its operands: the numbered ones in order, then the loose ones.
    pub fn iter(&self) -> impl Iterator<Item = (&Node, &[NodeOperand])> {
        let numbered = self.runs.iter().map(|run| {
            let pool = &self.numbered[run.pool as usize];
            (pool, &pool.nodes[run.first_node as usize..][..run.len as usize])
        });
        numbered
            .chain([(&self.loose, &self.loose.nodes[..])])
            .flat_map(|(pool, nodes)| nodes.iter().map(|node| (node, pool.operands_of(node))))
    }
}
