//! Merges blocks.

use foldhash::{HashMap, HashSet};
use irscore_ir::Opcode;
use irscore_ir::raw::Slot;

use super::Draft;

/// For each block that is bypassed, where it leads and what led to it.
type Bypassed = HashMap<u32, (u32, Vec<u32>)>;

/// The first block from `start` on that is not bypassed. It shortens the way for the next time.
fn onward(bypassed: &mut Bypassed, start: u32) -> u32 {
    let way: Vec<_> = std::iter::successors(Some(start), |it| Some(bypassed.get(it)?.0)).collect();
    let end = way[way.len() - 1];
    way.into_iter().for_each(|block| _ = bypassed.entry(block).and_modify(|it| it.0 = end));
    end
}

impl Draft {
    /// For each block, the source of each edge that enters it.
    pub fn predecessors(&self) -> Vec<Vec<u32>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for from in self.live_blocks() {
            self.terminator(from)
                .edges()
                .for_each(|(_, to)| predecessors[to as usize].push(from as u32));
        }
        predecessors
    }

    /// Makes the phis that take a value from a key of `moved` take it from that key's value.
    pub fn rename_incoming(&mut self, moved: &HashMap<u32, u32>) {
        for fact in self.instructions.iter_mut().flat_map(|it| &mut it.facts) {
            if let Slot::IncomingBlock(from) = fact {
                *from = moved.get(from).copied().unwrap_or(*from);
            }
        }
    }

    /// Appends each of `blocks` to its only predecessor, if that leads nowhere else.
    pub fn join_predecessors(&mut self, blocks: &[usize]) {
        let predecessors = self.predecessors();
        let mut followers = HashMap::default();
        for &block in blocks {
            let Some(&from) = predecessors[block].first() else { continue };
            let branch = self.terminator(from as usize);
            if matches!(branch.opcode, Opcode::Br | Opcode::Switch)
                && branch.edges().count() == predecessors[block].len()
                && predecessors[block].iter().all(|&it| it == from)
            {
                followers.insert(from as usize, block);
            }
        }
        // Starting where each chain does leaves a circle alone, which only dead code can be.
        let followers_only: HashSet<_> = followers.values().copied().collect();
        let (mut moved, mut values) = (HashMap::default(), Vec::new());
        for head in (0..self.blocks.len()).filter(|it| !followers_only.contains(it)) {
            let mut last = head;
            while let Some(&next) = followers.get(&last) {
                values.extend(
                    self.phis(next).into_iter().map(|at| (at, self.instructions[at].operands[0])),
                );
                let branch = self.blocks[head].terminator();
                self.instructions[branch].is_removed = true;
                let code = std::mem::take(&mut self.blocks[next].code);
                self.blocks[head].code.extend(code);
                self.blocks[next].is_removed = true;
                moved.insert(next as u32, head as u32);
                last = next;
            }
        }
        self.rename_incoming(&moved);
        self.forward(&values);
    }

    /// Removes those of `blocks` that only branch, and leads their edges on to where they did.
    pub fn bypass(&mut self, blocks: &[usize]) {
        let mut predecessors = self.predecessors();
        let edges =
            (0..).zip(&predecessors).flat_map(|(to, all)| all.iter().map(move |&from| (from, to)));
        let mut edges: HashSet<(u32, u32)> = edges.collect();
        let mut bypassed = Bypassed::default();
        for &block in blocks.iter().filter(|&&block| block > 0) {
            let Some(target) = self.bare_target(block).map(|it| onward(&mut bypassed, it)) else {
                continue;
            };
            let sources = predecessors[block].iter().copied();
            let sources: Vec<_> = sources.filter(|it| !bypassed.contains_key(it)).collect();
            // A phi has one value for each block, however many edges come from there.
            let conflicts = |&from: &u32| {
                edges.contains(&(from, target))
                    || self.terminator(from as usize).opcode == Opcode::CallBr
            };
            let first = &self.instructions[self.blocks[target as usize].code[0] as usize];
            if target as usize == block
                || first.opcode == Opcode::Phi && sources.iter().any(conflicts)
            {
                continue;
            }
            edges.extend(sources.iter().map(|&from| (from, target)));
            predecessors[target as usize].extend(&sources);
            bypassed.insert(block as u32, (target, sources));
            self.remove_block(block);
        }

        for it in self.instructions.iter_mut().filter(|it| !it.is_removed) {
            for operand in &mut it.operands {
                if let Slot::Block(target) = operand {
                    *target = onward(&mut bypassed, *target);
                }
            }
            if it.opcode == Opcode::Phi {
                let (mut pending, mut incoming) = (Vec::from_iter(it.incoming()), Vec::new());
                while let Some((value, from)) = pending.pop() {
                    match bypassed.get(&from) {
                        Some((_, sources)) => pending.extend(sources.iter().map(|&it| (value, it))),
                        None => incoming.push((value, from)),
                    }
                }
                incoming.reverse();
                it.set_incoming(&incoming);
            }
        }
    }

    /// Where a block leads that does nothing but branch.
    fn bare_target(&self, block: usize) -> Option<u32> {
        let mut code = self.blocks[block].code.iter().map(|&at| &self.instructions[at as usize]);
        let it = code.find(|it| !it.is_removed)?;
        match (it.opcode, &it.operands[..]) {
            (Opcode::Br, &[Slot::Block(target)]) => Some(target),
            _ => None,
        }
    }
}
