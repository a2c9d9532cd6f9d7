//! Turns the code of an exception handler into ordinary code.

use irscore_ir::Opcode::*;
use irscore_ir::raw::{ConstantData, Interned, Slot, TypeId};

use irscore_ir::{Block, Value};

use crate::draft::Draft;
use crate::error::{Result, require};
use crate::{Editor, Ending, InstructionId};

impl Editor<'_> {
    /// Removes pads, but not their blocks. An `invoke` that unwound to one always goes on there,
    /// and what lay within a funclet lies within its parent.
    #[doc(hidden)]
    pub fn dissolve_pads(&mut self, pads: &[InstructionId]) -> Result {
        let pads = self.locate(pads, |it| {
            let entrance = match (it.opcode(), it.operand(0).map(|it| it.value())) {
                (CatchPad, Some(Value::Instruction(switch))) => switch.block(),
                _ => it.block(),
            };
            let has_phi = |it: Block<'_>| it.instructions().any(|it| it.opcode() == Phi);
            let suits = matches!(it.opcode(), CatchPad | CleanupPad | LandingPad);
            require(suits, "it is no pad")?;
            require(!has_phi(entrance) && !has_phi(it.block()), "it follows a phi")?;
            Ok((it.function().index(), (it.index(), it.block().index(), entrance.index())))
        })?;
        self.edit_functions(pads, |draft, editor, pads| {
            draft.ending = Ending::Return;
            for (pad, block, entrance) in pads {
                if !draft.blocks[entrance].is_removed {
                    draft.enter_by_branches(pad, block, entrance, editor.interned());
                    draft.leave_to_parent(pad, editor.interned());
                }
                if entrance != block {
                    draft.remove_block(entrance);
                }
            }
            Ok(())
        })
    }
}

impl Draft {
    /// Mends the edges that enter the handler at `entrance`, and those that return from its pad.
    fn enter_by_branches(
        &mut self,
        pad: usize,
        block: usize,
        entrance: usize,
        interned: &mut Interned<'_>,
    ) {
        for from in self.live_blocks() {
            let it = &mut self.instructions[self.blocks[from].terminator()];
            let last = it.edges().next_back();
            let enters = last.filter(|&(_, to)| to as usize == entrance);
            let is_own = it.operands.first() == Some(&Slot::Instruction(pad as u32));
            match it.opcode {
                CatchRet if is_own => self.replace_terminator(from, last.map(|it| it.1), interned),
                CleanupRet if is_own => self.replace_terminator(from, None, interned),
                Invoke if enters.is_some() => {
                    it.become_call(interned);
                    self.append_terminator(from, Some(block as u32), interned);
                }
                _ if let Some((label, _)) = enters => self.cut_edges(from, &[label], interned),
                _ => {}
            }
        }
    }

    /// Removes a pad, and gives its users the pad that it lies within.
    fn leave_to_parent(&mut self, pad: usize, interned: &mut Interned<'_>) {
        let it = &mut self.instructions[pad];
        it.is_removed = true;
        let parent = match (it.opcode, it.operands.first().copied()) {
            (CatchPad, Some(Slot::Instruction(switch))) => {
                self.instructions[switch as usize].operands[0]
            }
            (CleanupPad, Some(parent)) => parent,
            _ => return,
        };
        let pad = Slot::Instruction(pad as u32);
        if parent == Slot::Constant(interned.constants.intern(TypeId::TOKEN, ConstantData::Null)) {
            let funclet = interned.strings.find(&b"funclet".into());
            for call in self.instructions.iter_mut().filter(|it| it.operands.contains(&pad)) {
                call.retain_bundles(|tag| Some(tag) != funclet, interned);
            }
        }
        self.replace_values(|value| (value == pad).then_some(parent));
    }
}
