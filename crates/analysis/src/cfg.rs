//! The control-flow graph, and the depth-first search that the other analyses build on.

use irscore_ir::{Block, Function};

use crate::groups::Groups;

/// A function's control-flow graph, and which blocks its entry reaches.
///
/// Methods that take a block panic if it belongs to another function.
///
/// ```
/// # use irscore_analysis::Cfg;
/// # use irscore_parse::{Options, parse};
/// let source = b"define void @f() { br label %end  dead: br label %end  end: ret void }";
/// let module = parse(source, &Options::new())?;
/// let function = module.functions().next().unwrap();
/// let [entry, dead, end] = [0, 1, 2].map(|index| function.block(index).unwrap());
///
/// let cfg = Cfg::new(function);
/// assert!(cfg.predecessors(end).eq([entry, dead]));
/// assert!(!cfg.is_reachable(dead));
/// # Ok::<(), irscore_parse::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cfg<'m> {
    successors: Groups<u32>,
    predecessors: Groups<u32>,
    pub(crate) ranks: Ranks<'m>,
    /// By rank, the rank of the block from which the search came. The entry names itself.
    pub(crate) search_parents: Vec<u32>,
    postorder: Vec<u32>,
}

impl<'m> Cfg<'m> {
    /// Finds the edges of `function`. A declaration gives an empty graph.
    pub fn new(function: Function<'m>) -> Self {
        let count = function.blocks().len();
        let mut edges = Vec::with_capacity(2 * count);
        for block in function.blocks() {
            edges.extend(block.successors().map(|to| (block.index() as u32, to.index() as u32)));
        }
        let successors = Groups::new(count, &edges);
        edges.iter_mut().for_each(|edge| *edge = (edge.1, edge.0));

        let mut cfg = Self {
            successors,
            predecessors: Groups::new(count, &edges),
            ranks: Ranks {
                function,
                of_block: vec![None; count],
                blocks: Vec::with_capacity(count),
            },
            search_parents: Vec::with_capacity(count),
            postorder: Vec::with_capacity(count),
        };
        if count > 0 {
            cfg.search();
        }
        cfg
    }

    fn search(&mut self) {
        let mut path = vec![(self.ranks.assign(0), self.successors.get(0))];
        self.search_parents.push(0);
        while let Some((rank, untried)) = path.last_mut() {
            match untried.split_off_first() {
                Some(&block) if self.ranks.of_block[block as usize].is_some() => {}
                Some(&block) => {
                    self.search_parents.push(*rank);
                    path.push((self.ranks.assign(block), self.successors.get(block as usize)));
                }
                None => {
                    self.postorder.push(*rank);
                    path.pop();
                }
            }
        }
    }

    /// The function that it describes.
    pub fn function(&self) -> Function<'m> {
        self.ranks.function
    }

    /// The target of each edge that leaves `block`. A block that is named twice comes twice.
    pub fn successors(&self, block: Block<'m>) -> impl ExactSizeIterator<Item = Block<'m>> {
        self.neighbours(&self.successors, block)
    }

    /// The source of each edge that enters `block`, reachable or not, in source order.
    pub fn predecessors(&self, block: Block<'m>) -> impl ExactSizeIterator<Item = Block<'m>> {
        self.neighbours(&self.predecessors, block)
    }

    /// Whether a path leads from the entry to `block`.
    pub fn is_reachable(&self, block: Block<'m>) -> bool {
        self.ranks.of(block).is_some()
    }

    /// The reachable blocks. Each comes before its successors, unless they share a cycle.
    pub fn reverse_postorder(
        &self,
    ) -> impl DoubleEndedIterator<Item = Block<'m>> + ExactSizeIterator {
        self.postorder.iter().rev().map(|&rank| self.ranks.block(rank))
    }

    /// The ranks of a reachable block's reachable predecessors.
    pub(crate) fn ranked_predecessors(&self, rank: u32) -> impl Iterator<Item = u32> {
        let sources = self.predecessors.get(self.ranks.blocks[rank as usize] as usize);
        sources.iter().filter_map(|&source| self.ranks.of_block[source as usize])
    }

    fn neighbours(
        &self,
        edges: &Groups<u32>,
        block: Block<'m>,
    ) -> impl ExactSizeIterator<Item = Block<'m>> {
        edges.get(self.ranks.index_of(block)).iter().map(|&index| self.ranks.block_at(index))
    }
}

/// Numbers the reachable blocks in the order that a depth-first search finds them.
///
/// A block ranks after all that dominate it, which is what the other analyses rely on.
#[derive(Clone, Debug)]
pub(crate) struct Ranks<'m> {
    function: Function<'m>,
    of_block: Vec<Option<u32>>,
    blocks: Vec<u32>,
}

impl<'m> Ranks<'m> {
    /// The number of reachable blocks.
    pub fn len(&self) -> u32 {
        self.blocks.len() as u32
    }

    pub fn of(&self, block: Block<'m>) -> Option<u32> {
        self.of_block[self.index_of(block)]
    }

    pub fn block(&self, rank: u32) -> Block<'m> {
        self.block_at(self.blocks[rank as usize])
    }

    fn assign(&mut self, block: u32) -> u32 {
        let rank = self.len();
        self.of_block[block as usize] = Some(rank);
        self.blocks.push(block);
        rank
    }

    fn index_of(&self, block: Block<'m>) -> usize {
        // A function's own equality compares names, which is too slow to do for every edge.
        assert!(block.function().index() == self.function.index(), "a block of another function");
        block.index()
    }

    fn block_at(&self, index: u32) -> Block<'m> {
        self.function.block(index as usize).expect("the index came from this function")
    }
}
