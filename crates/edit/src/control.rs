//! Edits of control flow.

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

    /// Gives the cases of each `switch` the values from zero up.
    #[doc(hidden)]
    pub fn renumber_cases(&mut self, switches: &[InstructionId]) -> Result {
        let switches = self.locate(switches, |it| {
            require(it.opcode() == Opcode::Switch, "it is no switch")?;
            Ok((it.function().index(), it.index()))
        })?;
        self.edit_functions(switches, |draft, editor, switches| {
            for at in switches {
                let ty = draft.type_of(draft.instructions[at].operands[0], editor.interned());
                for (value, case) in
                    (0..).zip(draft.instructions[at].operands.iter_mut().skip(2).step_by(2))
                {
                    *case = Slot::Constant(editor.interned().number(ty, value));
                }
            }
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
}
