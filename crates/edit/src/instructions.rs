//! Edits of single instructions.

use irscore_ir::raw::{Interned, Slot};
use irscore_ir::{Instruction, Opcode};

use crate::draft::{self, is_pad};
use crate::error::{Result, require};
use crate::ids::Serial;
use crate::{Editor, Id, InstructionId};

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
            let label = it.operands().nth_back(1).filter(|_| it.opcode() == Opcode::Invoke);
            label.map(|it| self.id(it)).ok_or_else(|| crate::EditError::refused("it is no invoke"))
        })?;
        self.remove_edges(&unwinding, crate::Ending::Unreachable)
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
