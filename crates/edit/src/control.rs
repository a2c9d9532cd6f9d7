//! Edits of control flow.

use foldhash::{HashMap, HashSet};
use irscore_ir::raw::{Interned, Slot, TypeId};
use irscore_ir::{Opcode, Value};

use crate::draft::{Draft, Instruction, is_pad};
use crate::error::{Result, require};
use crate::ids::Serial;
use crate::{BlockId, Editor, FunctionId, InstructionId, OperandId, constants};

/// How a block ends that has nowhere to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// With `unreachable`.
    Unreachable,
    /// With a `ret`, of zero if the function has a result.
    Return,
}

/// # Control flow
///
/// These mend the phis. A value whose definition goes is replaced with zero.
///
/// ```
/// # use irscore::edit::{Editor, Ending};
/// # let options = irscore::Options::new().level(irscore::Level::Full);
/// let source = b"define i32 @f(i1 %c) {
///     entry: br i1 %c, label %side, label %join
///     side: br label %join
///     join: %x = phi i32 [ 1, %entry ], [ 2, %side ]  ret i32 %x
/// }";
/// let mut editor = Editor::new(irscore::parse(source, &options)?)?;
/// let function = editor.module().function(0).unwrap();
/// let [side, join] = [1, 2].map(|index| editor.id(function.block(index).unwrap()));
///
/// editor.remove_blocks(&[side], Ending::Return)?;
/// editor.merge_blocks(&[join])?;
/// assert!(editor.text()?.ends_with(b"entry:\n  ret i32 1\n}\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Editor<'_> {
    /// Removes edges, each given as a label among the operands of a terminator.
    ///
    /// A `switch` loses that case, or takes its last case for a default. An `invoke` becomes a
    /// `call`. Blocks stay, even if nothing leads to them any more.
    pub fn remove_edges(&mut self, labels: &[OperandId], ending: Ending) -> Result {
        let edges = self.locate(labels, |label| {
            let from = label.instruction();
            let is_edge = from.opcode().is_terminator() && matches!(label.value(), Value::Block(_));
            require(is_edge, "only a label of a terminator is an edge")?;
            Ok((from.function().index(), (from.block().index(), label.index())))
        })?;
        self.edit_functions(edges, |draft, editor, mut edges| {
            draft.ending = ending;
            edges.sort_unstable();
            for of_block in edges.chunk_by(|a, b| a.0 == b.0) {
                let lost: Vec<_> = of_block.iter().map(|&(_, index)| index).collect();
                draft.cut_edges(of_block[0].0, &lost, editor.interned());
            }
            Ok(())
        })
    }

    /// Removes blocks other than the entry, and the edges that lead to them.
    pub fn remove_blocks(&mut self, blocks: &[BlockId], ending: Ending) -> Result {
        let blocks = self.locate(blocks, |block| {
            require(block.index() > 0, "the entry block cannot be removed")?;
            Ok((block.function().index(), block.index()))
        })?;
        self.edit_functions(blocks, |draft, _, blocks| {
            draft.ending = ending;
            blocks.into_iter().for_each(|block| draft.remove_block(block));
            Ok(())
        })
    }

    /// Removes the blocks that no path from the entry reaches.
    pub fn remove_unreachable_blocks(&mut self, functions: &[FunctionId]) -> Result {
        let unreachable = self.locate(functions, |function| {
            let mut is_reached = vec![false; function.blocks().len()];
            let mut pending: Vec<_> = function.block(0).into_iter().collect();
            while let Some(block) = pending.pop() {
                if !std::mem::replace(&mut is_reached[block.index()], true) {
                    pending.extend(block.successors());
                }
            }
            Ok(function
                .blocks()
                .filter(|it| !is_reached[it.index()])
                .map(|it| self.id(it))
                .collect::<Vec<_>>())
        })?;
        self.remove_blocks(&unreachable.concat(), Ending::Unreachable)
    }

    /// Merges each block with a neighbour, and passes over one that has no neighbour to suit.
    ///
    /// A block joins its only predecessor if that leads nowhere else. Failing that, a block that
    /// does nothing but branch gives way to its successor, if the phis there allow it.
    pub fn merge_blocks(&mut self, blocks: &[BlockId]) -> Result {
        let blocks = self.locate(blocks, |block| Ok((block.function().index(), block.index())))?;
        self.edit_functions(blocks, |draft, _, blocks| {
            draft.join_predecessors(&blocks);
            draft.bypass(&blocks);
            Ok(())
        })
    }

    /// Ends the block of each instruction just before it. It must not be a phi or a pad.
    pub fn end_blocks(&mut self, before: &[InstructionId], ending: Ending) -> Result {
        let cuts = self.locate(before, |it| {
            let is_fixed = it.opcode() == Opcode::Phi || is_pad(it.opcode());
            require(!is_fixed, "a block cannot end before a phi or a pad")?;
            Ok((it.function().index(), (it.block().index(), it.index())))
        })?;
        self.edit_functions(cuts, |draft, editor, mut cuts| {
            draft.ending = ending;
            cuts.sort_unstable();
            cuts.dedup_by_key(|&mut (block, _)| block);
            for (block, first) in cuts {
                let last = draft.blocks[block].terminator();
                draft.instructions[first..last].iter_mut().for_each(|it| it.is_removed = true);
                draft.replace_terminator(block, None, editor.interned());
            }
            Ok(())
        })
    }
}

impl Draft {
    /// Ends `block` with a branch to `target`, or else as [`Draft::ending`] says.
    pub fn replace_terminator(
        &mut self,
        block: usize,
        target: Option<u32>,
        interned: &mut Interned<'_>,
    ) {
        let old = self.blocks[block].terminator();
        self.instructions[old].is_removed = true;
        self.append_terminator(block, target, interned);
    }

    /// The same, but what ended the block before stays. It passes on its location.
    pub fn append_terminator(
        &mut self,
        block: usize,
        target: Option<u32>,
        interned: &mut Interned<'_>,
    ) {
        let mut new = match (target, self.ending) {
            (Some(target), _) => Instruction::branch(target),
            (None, Ending::Unreachable) => {
                Instruction::new(Opcode::Unreachable, TypeId::VOID, Vec::new())
            }
            (None, Ending::Return) => {
                let result =
                    (self.result != TypeId::VOID).then(|| constants::zero(interned, self.result));
                Instruction::new(
                    Opcode::Ret,
                    TypeId::VOID,
                    result.map(Slot::Constant).into_iter().collect(),
                )
            }
        };
        let old = self.terminator(block);
        if old.is_removed {
            new.attachments.clone_from(&old.attachments);
            new.retain_attachments(interned, |kind| kind == b"dbg");
        }
        let new = self.add(new);
        self.blocks[block].code.push(new);
    }

    /// Cuts the edges that leave `block` by the operands at `lost`, which is sorted.
    pub fn cut_edges(&mut self, block: usize, lost: &[usize], interned: &mut Interned<'_>) {
        let it = &mut self.instructions[self.blocks[block].terminator()];
        let is_lost = |at: usize| lost.binary_search(&at).is_ok();
        let kept: Vec<_> = it.edges().filter(|&(at, _)| !is_lost(at)).collect();
        let labels = kept.iter().map(|&(_, target)| Slot::Block(target));
        let operands = match it.opcode {
            Opcode::Invoke => {
                let normal = it.edges().next().filter(|&(at, _)| !is_lost(at));
                it.become_call(interned);
                return self.append_terminator(block, normal.map(|(_, target)| target), interned);
            }
            Opcode::CatchSwitch => {
                let unwinds = it.facts.is_empty() && !is_lost(it.operands.len() - 1);
                if kept.len() == usize::from(unwinds) {
                    return self.remove_block(block);
                }
                it.facts = if unwinds { Vec::new() } else { vec![Slot::Number(0)] };
                labels.collect()
            }
            Opcode::IndirectBr if !kept.is_empty() => labels.collect(),
            Opcode::Switch if kept.len() > 1 => {
                let (default, cases) = match &kept[..] {
                    [(1, default), cases @ ..] | [cases @ .., (_, default)] => (*default, cases),
                    [] => return,
                };
                let cases =
                    cases.iter().flat_map(|&(at, to)| [it.operands[at - 1], Slot::Block(to)]);
                [Slot::Block(default)].into_iter().chain(cases).collect::<Vec<_>>()
            }
            _ => return self.replace_terminator(block, kept.first().map(|it| it.1), interned),
        };
        it.operands.splice(1.., operands);
        it.layout = Serial::fresh();
        // There is a weight for each edge.
        it.retain_attachments(interned, |kind| kind != b"prof");
    }

    /// For each block, the source of each edge that enters it.
    fn predecessors(&self) -> Vec<Vec<u32>> {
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
        let (mut moved, mut values) = (HashMap::default(), HashMap::default());
        for head in (0..self.blocks.len()).filter(|it| !followers_only.contains(it)) {
            let mut last = head;
            while let Some(&next) = followers.get(&last) {
                for at in self.phis(next) {
                    let value = self.instructions[at].operands[0];
                    let value = values.get(&value).copied().unwrap_or(value);
                    values.insert(Slot::Instruction(at as u32), value);
                    self.instructions[at].is_removed = true;
                }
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
        // A phi can take the value of one in a chain that was joined later.
        self.replace_values(|value| {
            std::iter::successors(values.get(&value), |it| values.get(it))
                .take(values.len())
                .last()
                .copied()
        });
    }

    fn bypass(&mut self, blocks: &[usize]) {
        let mut predecessors = self.predecessors();
        for &block in blocks {
            let &[only] = &self.blocks[block].code[..] else { continue };
            let branch = &self.instructions[only as usize];
            let (Opcode::Br, &[Slot::Block(target)]) = (branch.opcode, &branch.operands[..]) else {
                continue;
            };
            if block == 0 || target as usize == block || self.blocks[block].is_removed {
                continue;
            }
            let (sources, phis) = (&predecessors[block], self.phis(target as usize));
            // A phi has one value for a block, and cannot take an invoke's result from its own.
            let conflicts = |from: &u32| {
                let it = self.terminator(*from as usize);
                it.opcode == Opcode::CallBr || it.edges().any(|(_, to)| to == target)
            };
            if !phis.is_empty() && sources.iter().any(conflicts) {
                continue;
            }
            for at in phis {
                let phi = &mut self.instructions[at];
                let spread = |(value, from): (Slot, u32)| match from as usize == block {
                    true => sources.iter().map(|&source| (value, source)).collect(),
                    false => vec![(value, from)],
                };
                let incoming: Vec<_> = phi.incoming().flat_map(spread).collect();
                phi.set_incoming(&incoming);
            }
            let sources = std::mem::take(&mut predecessors[block]);
            for &from in &sources {
                let labels =
                    &mut self.instructions[self.blocks[from as usize].terminator()].operands;
                let own = labels.iter_mut().filter(|it| **it == Slot::Block(block as u32));
                own.for_each(|label| *label = Slot::Block(target));
            }
            predecessors[target as usize].retain(|&from| from as usize != block);
            predecessors[target as usize].extend(sources);
            self.remove_block(block);
        }
    }
}
