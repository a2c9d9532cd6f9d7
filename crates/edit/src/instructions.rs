//! Edits of single instructions.

use std::mem::take;

use foldhash::{HashMap, HashSet};
use irscore_ir::raw::{Interned, Slot};
use irscore_ir::{Instruction, Opcode, Value};

use crate::draft::{self, is_pad};
use crate::error::{Result, require};
use crate::ids::Serial;
use crate::{Editor, Id, InstructionId, Replacement};

/// # Instructions
///
/// ```
/// # use irscore::edit::Editor;
/// # let options = irscore::Options::new().level(irscore::Level::Full);
/// let source = b"define i32 @f(i32 %x) { %y = mul i32 %x, 3  ret i32 %y }";
/// let mut editor = Editor::new(irscore::parse(source, &options)?)?;
/// let function = editor.module().function(0).unwrap();
/// let [mul, ret] = [0, 1].map(|index| editor.id(function.instruction(index).unwrap()));
///
/// assert!(editor.remove_instructions(&[mul, ret]).is_err());
/// editor.remove_instructions(&[mul])?;
/// assert!(editor.text()?.ends_with(b"{\n  ret i32 0\n}\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Editor<'_> {
    /// Whether [`Editor::remove_instructions`] takes it: it is no pad, and no terminator but a call.
    pub fn is_removable(&self, instruction: InstructionId) -> bool {
        self.get(instruction).is_some_and(is_removable)
    }

    /// Removes instructions. Their uses become zero, and poison in debug info.
    ///
    /// What cannot take a constant goes too, such as the user of a token or the lifetime marker of
    /// an `alloca`. An `invoke` or a `callbr` leaves a branch to its normal destination.
    pub fn remove_instructions(&mut self, instructions: &[InstructionId]) -> Result {
        let doomed = self.locate(instructions, |it| {
            require(is_removable(it), "a terminator or a pad goes only with its block")?;
            Ok((it.function().index(), (it.block().index(), it.index())))
        })?;
        self.edit_functions(doomed, |draft, editor, doomed| {
            for (block, at) in doomed {
                if !draft.instructions[at].is_removed {
                    draft.remove_instruction(block, at, editor.interned());
                }
            }
            Ok(())
        })
    }

    /// Makes each `invoke` a `call`, which keeps its id, and a branch to its normal destination.
    pub fn invokes_to_calls(&mut self, invokes: &[InstructionId]) -> Result {
        let unwinding = self.locate(invokes, |it| {
            let label = it.operands().rfind(|it| matches!(it.value(), Value::Block(_)));
            let label = label.filter(|_| it.opcode() == Opcode::Invoke);
            label.map(|it| self.id(it)).ok_or_else(|| crate::EditError::refused("it is no invoke"))
        })?;
        self.remove_edges(&unwinding, crate::Ending::Unreachable)
    }

    /// Removes instructions, whose uses take these replacements. One may be replaced itself.
    /// Nothing can replace a token, so its users go too.
    #[doc(hidden)]
    pub fn forward_instructions(&mut self, pairs: &[(InstructionId, Replacement)]) -> Result {
        let pairs = self.locate_each(pairs, |it, &new| {
            require(is_removable(it), "a terminator or a pad goes only with its block")?;
            Ok((it.block().index(), it.index(), new))
        })?;
        self.edit_functions(pairs, |draft, editor, pairs| {
            let (mut parameters, mut slots) = (HashMap::default(), Vec::new());
            for &(_, at, new) in &pairs {
                let old = Slot::Instruction(at as u32);
                if editor.is_plain(draft.instructions[at].ty) {
                    slots.push((at, editor.slot_for(draft, old, new, &mut parameters)?));
                }
            }
            pairs
                .iter()
                .for_each(|&(block, at, _)| draft.remove_instruction(block, at, editor.interned()));
            let olds: HashSet<_> = slots.iter().map(|it| Slot::Instruction(it.0 as u32)).collect();
            draft.remove_markers_of(|value| olds.contains(&value), editor.interned());
            draft.forward(&slots);
            Ok(())
        })
    }

    /// Puts a new instruction in the place of each, with its type, its name and its location. It has
    /// this opcode, and as operands those of the old one that are at these positions.
    #[doc(hidden)]
    pub fn replace_instructions(
        &mut self,
        pairs: &[(InstructionId, (Opcode, Vec<usize>))],
    ) -> Result {
        let pairs = self.locate_each(pairs, |it, new| {
            let suits =
                !it.opcode().is_terminator() && new.1.iter().all(|&at| at < it.operands().len());
            require(suits, "it is a terminator, or has no such operand").map(|()| (it.index(), new))
        })?;
        self.edit_functions(pairs, |draft, editor, pairs| {
            for (at, (opcode, operands)) in pairs {
                let old = &mut draft.instructions[at];
                old.retain_attachments(editor.interned(), |kind| kind == b"dbg");
                let operands = operands.iter().map(|&at| old.operands[at]).collect();
                let new = draft::Instruction::new(*opcode, old.ty, operands);
                let (attachments, records) = (take(&mut old.attachments), take(&mut old.records));
                *old = draft::Instruction { name: old.name, attachments, records, ..new };
            }
            Ok(())
        })
    }

    /// Moves each instruction to just before another of its function.
    #[doc(hidden)]
    pub fn move_instructions(&mut self, pairs: &[(InstructionId, InstructionId)]) -> Result {
        let pairs = self.locate_each(pairs, |it, &user| {
            let user = self.find(user)?;
            let suits = user.function() == it.function() && user.index() > it.index();
            require(suits, "an instruction moves only down its own function")?;
            Ok((it.index() as u32, user.index() as u32))
        })?;
        self.edit_functions(pairs, |draft, _, pairs| {
            draft.move_before(&pairs);
            Ok(())
        })
    }

    /// Gives the position of each instruction's function, and what `place` makes of the pair.
    pub(crate) fn locate_each<'p, A, T>(
        &self,
        pairs: &'p [(InstructionId, A)],
        place: impl Fn(Instruction<'_>, &'p A) -> Result<T>,
    ) -> Result<Vec<(usize, T)>> {
        let locate = |(id, more): &'p (InstructionId, A)| {
            let it = self.find(*id)?;
            Ok((it.function().index(), place(it, more)?))
        };
        pairs.iter().map(locate).collect()
    }

    /// Applies `place` to the handle of each id.
    pub(crate) fn locate<'e, I: Id, T>(
        &'e self,
        ids: &[I],
        place: impl Fn(I::Handle<'e>) -> Result<T>,
    ) -> Result<Vec<T>> {
        ids.iter().map(|&id| place(self.find(id)?)).collect()
    }
}

fn is_removable(instruction: Instruction<'_>) -> bool {
    let opcode = instruction.opcode();
    opcode.is_call_like() || !(opcode.is_terminator() || is_pad(opcode))
}

impl draft::Draft {
    /// Moves the first instruction of each pair to just before the second, wherever that goes.
    fn move_before(&mut self, pairs: &[(u32, u32)]) {
        let mut leaders = HashMap::<u32, Vec<u32>>::default();
        let moved: HashMap<_, _> = pairs.iter().copied().collect();
        pairs.iter().for_each(|&(at, user)| leaders.entry(user).or_default().push(at));
        for block in &mut self.blocks {
            // It is laid out backwards, so that a leader can have leaders of its own.
            let mut pending = take(&mut block.code);
            pending.retain(|at| !moved.contains_key(at));
            while let Some(at) = pending.pop() {
                block.code.push(at);
                pending.extend(leaders.remove(&at).unwrap_or_default());
            }
            block.code.reverse();
        }
    }
}

impl draft::Instruction {
    /// Takes the destinations from an `invoke`.
    pub fn become_call(&mut self, interned: &Interned<'_>) {
        let callee = self.operands.len() - 1;
        debug_assert!(matches!(self.operands[callee - 1], Slot::Block(_)));
        self.operands.drain(callee - 2..callee);
        (self.opcode, self.layout) = (Opcode::Call, Serial::fresh());
        self.retain_attachments(interned, |kind| kind != b"prof" && kind != b"llvm.loop");
    }
}
