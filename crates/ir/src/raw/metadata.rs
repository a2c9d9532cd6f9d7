//! Where a module's nodes lie, and its named metadata.

use std::borrow::Cow;
use std::ops::Range;

use super::{Entry, Node, NodeId};
use crate::Span;

/// Nodes and their entries.
#[derive(Clone, Debug, Default)]
pub struct NodePool {
    /// The nodes.
    pub nodes: Vec<Node>,
    /// Their entries.
    pub entries: Vec<Entry>,
}

impl NodePool {
    /// Adds a node, and gives its position.
    #[inline(always)]
    pub fn push(&mut self, node: Node, entries: &[Entry]) -> usize {
        let (first_entry, entry_count) = (self.entries.len() as u32, entries.len() as u32);
        self.nodes.push(Node { first_entry, entry_count, ..node });
        self.entries.extend_from_slice(entries);
        self.nodes.len() - 1
    }

    /// The entries of one of this pool's nodes.
    #[inline]
    pub fn entries_of(&self, node: &Node) -> &[Entry] {
        // With no panic in it, a lookup whose result goes unused is optimised away.
        let first = node.first_entry as usize;
        self.entries.get(first..first + node.entry_count as usize).unwrap_or_default()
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
#[derive(Clone, Copy, Debug, Default)]
struct Run {
    first_number: u32,
    len: u32,
    pool: u32,
    first_node: u32,
}

/// All of a module's metadata.
#[derive(Clone, Debug, Default)]
pub struct Metadata<'a> {
    /// The numbered nodes that are being read. A reader pushes entries here, and then defines their
    /// node.
    pub open: NodePool,
    /// Numbered nodes: a pool for each thread that read some, so that none is ever copied.
    pub numbered: Vec<NodePool>,
    /// Nodes that are written inline, or whose number is too large to be an id.
    pub loose: NodePool,
    /// Named metadata.
    pub named: Vec<NamedMetadata<'a>>,
    /// Where each number's node lies. As LLVM prints a module, there is one run a pool.
    runs: Vec<Run>,
    /// The run that is being read, which is not yet among them.
    open_run: Run,
    /// For each page of numbers, how many runs start before it. Threads leave many runs.
    runs_before: Vec<u32>,
}

/// How many numbers a page has.
const PAGE: usize = 1 << 10;

impl Metadata<'_> {
    /// Adds the node that is written with `number`, whose entries end the open pool from `first`.
    #[inline(always)]
    pub fn define(&mut self, number: u32, node: Node, first: usize) {
        if self.open_run.first_number + self.open_run.len != number || self.open_run.len == 0 {
            self.start_run(number);
        }
        self.open_run.len += 1;
        let NodePool { nodes, entries } = &mut self.open;
        nodes.push(Node {
            first_entry: first as u32,
            entry_count: (entries.len() - first) as u32,
            ..node
        });
    }

    #[cold]
    fn start_run(&mut self, first_number: u32) {
        let (pool, first_node) = (self.numbered.len() as u32, self.open.nodes.len() as u32);
        let last =
            std::mem::replace(&mut self.open_run, Run { first_number, len: 0, pool, first_node });
        self.runs.extend(Some(last).filter(|it| it.len > 0));
    }

    /// The same for a node that has no number, which takes its entries out of the open pool.
    #[inline(never)]
    pub fn define_loose(&mut self, node: Node, first: usize) -> NodeId {
        let position = self.loose.push(node, &self.open.entries[first..]);
        self.open.entries.truncate(first);
        NodeId::loose(position)
    }

    /// Adds a node that has no number.
    #[inline]
    pub fn add_loose(&mut self, node: Node, entries: &[Entry]) -> NodeId {
        NodeId::loose(self.loose.push(node, entries))
    }

    /// Adds `shift` to the number of each node, but not to any reference.
    pub fn renumber(&mut self, shift: u32) {
        self.start_run(0);
        self.runs.iter_mut().for_each(|run| run.first_number += shift);
    }

    /// Takes over the numbered nodes of `other`, which is sealed. No node may be defined afterwards.
    pub fn adopt_numbered(&mut self, other: &mut Self) {
        self.seal();
        let shift = self.numbered.len() as u32;
        self.runs.extend(other.runs.drain(..).map(|run| Run { pool: run.pool + shift, ..run }));
        self.numbered.append(&mut other.numbered);
        self.seal();
    }

    /// Makes [`Metadata::get`] work. No node may be defined afterwards.
    pub fn seal(&mut self) {
        self.start_run(0);
        if !self.open.nodes.is_empty() {
            self.numbered.push(std::mem::take(&mut self.open));
        }
        self.runs.sort_unstable_by_key(|run| run.first_number);
        let pages = 0..=self.first_loose_rank().div_ceil(PAGE);
        let runs_before =
            |page| self.runs.partition_point(|run| (run.first_number as usize) < page * PAGE);
        self.runs_before = pages.map(|page| runs_before(page) as u32).collect();
    }

    /// The position of a node, and of its pool unless that is the loose one.
    #[inline]
    fn locate(&self, id: NodeId) -> (Option<usize>, usize) {
        if let Some(position) = id.loose_position() {
            return (None, position);
        }
        let number = id.index() as u32;
        let run = match self.runs[..] {
            [only] => only,
            _ => {
                let [first, end] =
                    [0, 1].map(|next| self.runs_before[id.index() / PAGE + next] as usize);
                self.runs[first
                    + self.runs[first..end].partition_point(|run| run.first_number <= number)
                    - 1]
            }
        };
        (Some(run.pool as usize), (run.first_node + (number - run.first_number)) as usize)
    }

    /// A node that is defined, and its entries.
    #[inline]
    pub fn get(&self, id: NodeId) -> (&Node, &[Entry]) {
        let (pool, position) = self.locate(id);
        let pool = pool.map_or(&self.loose, |at| &self.numbered[at]);
        (&pool.nodes[position], pool.entries_of(&pool.nodes[position]))
    }

    /// A node that is defined, and all the entries of its pool.
    pub fn get_mut(&mut self, id: NodeId) -> (&mut Node, &mut Vec<Entry>) {
        let (pool, position) = self.locate(id);
        let pool = pool.map_or(&mut self.loose, |at| &mut self.numbered[at]);
        (&mut pool.nodes[position], &mut pool.entries)
    }

    /// Every node and its entries: the numbered ones in order, then the loose ones.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &Node, &[Entry])> {
        let numbered = self.runs.iter().map(|run| self.nodes_of(run));
        let loose = (NodeId::FIRST_LOOSE, &self.loose, &self.loose.nodes[..]);
        numbered.chain([loose]).flat_map(|(first, pool, nodes)| {
            let kept = (first..).zip(nodes).filter(|(_, node)| !node.is_removed);
            kept.map(|(id, node)| (NodeId::new(id), node, pool.entries_of(node)))
        })
    }

    /// Calls `visit` with each node whose [rank](Metadata::rank) is among `ranks`, in order, until
    /// it fails. Threads can share the nodes this way.
    #[inline]
    pub fn try_each<'m, E>(
        &'m self,
        ranks: Range<usize>,
        mut visit: impl FnMut(NodeId, &'m Node, &'m [Entry]) -> Result<(), E>,
    ) -> Result<(), E> {
        let first =
            self.runs.partition_point(|run| (run.first_number + run.len) as usize <= ranks.start);
        let runs =
            self.runs[first..].iter().map(|run| (run.first_number as usize, self.nodes_of(run)));
        let loose = (NodeId::FIRST_LOOSE, &self.loose, &self.loose.nodes[..]);
        let all = runs.chain([(self.first_loose_rank(), loose)]);
        for (rank, (id, pool, nodes)) in all.take_while(|it| it.0 < ranks.end) {
            let skipped = ranks.start.saturating_sub(rank);
            let within = nodes.get(skipped..nodes.len().min(ranks.end - rank));
            for (id, node) in (id + skipped..).zip(within.unwrap_or_default()) {
                if !node.is_removed {
                    let first = node.first_entry as usize;
                    let entries = &pool.entries[first..first + node.entry_count as usize];
                    visit(NodeId::new(id), node, entries)?;
                }
            }
        }
        Ok(())
    }

    /// A run's first number, its pool and its nodes.
    fn nodes_of(&self, run: &Run) -> (usize, &NodePool, &[Node]) {
        let pool = &self.numbered[run.pool as usize];
        (
            run.first_number as usize,
            pool,
            &pool.nodes[run.first_node as usize..][..run.len as usize],
        )
    }

    /// How long a table must be that [`Metadata::rank`] indexes. It is bounded by the source.
    pub fn rank_limit(&self) -> usize {
        self.first_loose_rank() + self.loose.nodes.len()
    }

    /// A node's position in a side table.
    #[inline]
    pub fn rank(&self, id: NodeId) -> usize {
        id.loose_position().map_or(id.index(), |position| self.first_loose_rank() + position)
    }

    /// The rank of the first node that has no number.
    #[inline]
    pub fn first_loose_rank(&self) -> usize {
        self.runs.last().map_or(0, |run| (run.first_number + run.len) as usize)
    }

    /// The nodes of the named metadata `name`.
    pub fn named_nodes(&self, name: &str) -> &[NodeId] {
        self.named.iter().find(|it| it.name == name.as_bytes()).map_or(&[], |it| &it.nodes)
    }
}
