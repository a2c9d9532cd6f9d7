//! Edits that bring a new global with them: a variable to load from, or the C library's `exit`.

use foldhash::HashSet;
use irscore_ir::raw::{
    self, Body, ConstantId, Detail, Global, Marker, Markers, Slot, SymbolId, Text, TypeData, TypeId,
};
use irscore_ir::{GlobalKind, Name, Opcode, Span};

use crate::draft::{Draft, Instruction};
use crate::error::{Result, require};
use crate::ids::Serial;
use crate::journal::Change;
use crate::{EditError, Editor, Ending, InstructionId};

/// The largest prime that is an exit status. A change in any one bit changes the remainder.
const MODULUS: i64 = 251;

#[doc(hidden)]
impl Editor<'_> {
    /// Puts a volatile load in the place of each instruction, from a new variable with this value.
    pub fn load_instead(&mut self, pairs: &[(InstructionId, ConstantId)]) -> Result {
        let pairs = self.locate_each(pairs, |it, &value| {
            let suits = it.opcode() != Opcode::Phi && !it.opcode().is_terminator();
            require(suits, "no load can stand there").map(|()| (it.index(), value))
        })?;
        let names = &self.arena().interned.names;
        let taken: HashSet<_> =
            self.all_globals().map(|it| names[it.symbol].clone().into_owned()).collect();
        let names =
            (0u64..).map(|number| Name::from_text(format!("g{number}").into_bytes().into()));
        let mut names = names.filter(|name| !taken.contains(name));
        self.edit_functions(pairs, |draft, editor, pairs| {
            for ((at, value), name) in pairs.into_iter().zip(&mut names) {
                let old = &mut draft.instructions[at];
                let symbol = editor.interned().symbol(name, TypeId::PTR);
                let variable = Global::new(symbol, GlobalKind::Variable, old.ty, Span::default());
                let variable = Global { operands: vec![value], ..variable };
                editor.make(Change::PutIn(Vec::new(), vec![(editor.arena().data.len(), variable)]));
                *old = Instruction {
                    detail: Detail {
                        markers: Markers::of(&[Marker::Volatile]),
                        ..Detail::default()
                    },
                    records: std::mem::take(&mut old.records),
                    name: old.name,
                    serial: old.serial,
                    layout: Serial::fresh(),
                    ..Instruction::new(Opcode::Load, old.ty, vec![editor.address(symbol)])
                };
            }
            Ok(())
        })
    }

    /// Ends the program right after an instruction, with its integer or float in the exit status.
    pub fn exit_with(&mut self, instruction: InstructionId) -> Result {
        let it = self.find(instruction)?;
        let (function, block, at) = (it.function().index(), it.block().index(), it.index());
        let is_in_main = it.function().name().text() == Some(b"main");
        require(!it.opcode().is_terminator(), "nothing can follow a terminator")?;
        self.edit_functions([(function, ())], |draft, editor, _| {
            let last = draft.blocks[block].terminator();
            let later = draft.instructions[at + 1..last].iter_mut();
            later
                .filter(|it| it.opcode != Opcode::Phi && !it.is_pad())
                .for_each(|it| it.is_removed = true);
            draft.ending = if is_in_main { Ending::Return } else { Ending::Unreachable };
            draft.replace_terminator(block, None, editor.interned());
            let status = editor.status_of(draft, block, at)?;
            if is_in_main {
                let ret = draft.blocks[block].terminator();
                draft.instructions[ret].operands = vec![status];
            } else {
                let ty = editor.interned().types.function(TypeId::VOID, &[TypeId::I32], false);
                let call =
                    Instruction::new(Opcode::Call, TypeId::VOID, vec![status, editor.exit(ty)]);
                draft.append(
                    block,
                    Instruction { facts: vec![Slot::Number(1), Slot::Type(ty)], ..call },
                );
            }
            Ok(())
        })
    }

    /// Adds the code that makes an `i32` of the instruction `at`, whose low byte tells the most.
    fn status_of(&mut self, draft: &mut Draft, block: usize, at: usize) -> Result<Slot> {
        let (interned, old) = (self.interned(), draft.instructions[at].ty);
        let width =
            interned.types.width(old).ok_or_else(|| EditError::refused("it is no number"))?;
        let ty = interned.types.intern(TypeData::Integer(width));
        let modulus = Slot::Constant(interned.number(ty, MODULUS));
        let steps = [
            (old != ty, Opcode::BitCast, ty, None),
            (width > 8, Opcode::URem, ty, Some(modulus)),
            (width != 32, if width < 32 { Opcode::ZExt } else { Opcode::Trunc }, TypeId::I32, None),
        ];
        let needed = steps.into_iter().filter(|step| step.0);
        Ok(needed.fold(Slot::Instruction(at as u32), |value, (_, opcode, ty, second)| {
            draft.append(
                block,
                Instruction::new(opcode, ty, [value].into_iter().chain(second).collect()),
            )
        }))
    }

    /// The address of `exit`, which is declared with the type `ty` unless it is there.
    fn exit(&mut self, ty: TypeId) -> Slot {
        let symbol = self.interned().symbol(Name::from_text(b"exit".into()), TypeId::PTR);
        if self.definition(symbol).is_none() {
            let status =
                raw::Parameter { ty: TypeId::I32, name: Text::EMPTY, span: Span::default() };
            let function = raw::Function {
                global: Global::new(symbol, GlobalKind::Function, ty, Span::default()),
                header: Span::default(),
                parameters: [status].into(),
                body: Body::default(),
            };
            self.make(Change::PutIn(vec![(self.arena().functions.len(), function)], Vec::new()));
        }
        self.address(symbol)
    }

    fn address(&self, symbol: SymbolId) -> Slot {
        Slot::Constant(self.arena().interned.symbols[symbol.index()].address)
    }
}

impl Draft {
    /// Puts a new instruction before the terminator of `block`, and gives its value.
    fn append(&mut self, block: usize, instruction: Instruction) -> Slot {
        let new = self.add(instruction);
        let code = &mut self.blocks[block].code;
        code.insert(code.len() - 1, new);
        Slot::Instruction(new)
    }
}
