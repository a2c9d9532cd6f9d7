//! Branches, returns and exception handling.

use irscore_builder::{Operand, Result};
use irscore_ir::Opcode;
use irscore_ir::raw::{Detail, Marker, Markers, TypeId};

use super::Opening;
use crate::grammar::Parser;

impl Parser<'_> {
    #[inline(never)]
    pub(super) fn ret(&mut self, opening: Opening) -> Result<TypeId> {
        let start = self.offset();
        let ty = self.type_or_void()?;
        let value = (ty != TypeId::VOID).then(|| self.operand(ty)).transpose()?;
        self.builder.ret(self.head_of(opening), value, self.since(start))
    }

    /// `label %name`.
    #[inline(always)]
    fn destination(&mut self) -> Result<Operand> {
        if !self.input.eat_up_to_sigil("label %") {
            self.expect("label")?;
        }
        self.block_operand()
    }

    /// The same after a comma.
    #[inline(always)]
    fn next_destination(&mut self) -> Result<Operand> {
        if self.input.eat_up_to_sigil(", label %") {
            return self.block_operand();
        }
        self.expect(",")?;
        self.destination()
    }

    pub(super) fn push_destination(&mut self) -> Result<()> {
        self.destination().map(|label| self.stacks.operands.push(label))
    }

    /// `[label %a, label %b]`.
    pub(super) fn push_destinations(&mut self) -> Result<()> {
        self.expect("[")?;
        self.list("]", Self::push_destination)
    }

    #[inline(never)]
    pub(super) fn branch(&mut self, opening: Opening) -> Result<TypeId> {
        if self.at("label") {
            let target = self.destination()?;
            return self.builder.leave(self.head_of(opening), &[target]);
        }
        let condition = self.typed_operand()?;
        let (taken, other) = (self.next_destination()?, self.next_destination()?);
        self.builder.leave(self.head_of(opening), &[condition, taken, other])
    }

    #[inline(never)]
    pub(super) fn switch(&mut self, opening: Opening) -> Result<TypeId> {
        let condition = self.any_operand()?;
        self.expect(",")?;
        let default = self.destination()?;
        self.expect("[")?;
        self.stacks.operands.clear();
        while !self.eat("]") {
            let value = self.any_operand()?;
            self.stacks.operands.push(value);
            self.expect(",")?;
            self.push_destination()?;
        }
        self.builder.switch(self.head_of(opening), condition, default, &self.stacks.operands)
    }

    /// `unreachable`, `resume` or `indirectbr`.
    #[inline(never)]
    pub(super) fn other_exit(&mut self, opening: Opening) -> Result<TypeId> {
        self.stacks.operands.clear();
        if opening.opcode != Opcode::Unreachable {
            let value = self.any_operand()?;
            self.stacks.operands.push(value);
        }
        if opening.opcode == Opcode::IndirectBr {
            self.expect(",")?;
            self.push_destinations()?;
        }
        self.builder.leave(self.head_of(opening), &self.stacks.operands)
    }

    #[inline(never)]
    pub(super) fn landing_pad(&mut self, opening: Opening) -> Result<TypeId> {
        let ty = self.ty()?;
        let detail =
            Detail { markers: self.marker(Marker::Cleanup, Markers::EMPTY), ..Detail::default() };
        self.stacks.operands.clear();
        loop {
            let is_filter = self.eat("filter");
            if !is_filter && !self.eat("catch") {
                return self.builder.landing_pad(
                    self.head_of(opening),
                    ty,
                    &self.stacks.operands,
                    &detail,
                );
            }
            let clause = self.any_operand()?;
            let suits = self.builder.is_filter(clause.ty) == is_filter;
            ensure!(suits, clause.span, "a 'filter' takes an array, and a 'catch' anything else");
            self.stacks.operands.push(clause);
        }
    }

    /// The instructions of Windows-style exception handling.
    #[inline(never)]
    pub(super) fn funclet(&mut self, opening: Opening) -> Result<TypeId> {
        let returns = matches!(opening.opcode, Opcode::CleanupRet | Opcode::CatchRet);
        self.expect(if returns { "from" } else { "within" })?;
        // Only these two can stand outside any other pad.
        let may_be_outermost = matches!(opening.opcode, Opcode::CleanupPad | Opcode::CatchSwitch);
        if !(returns || self.at("%") || (may_be_outermost && self.at("none"))) {
            return self.expected("the pad that this is within");
        }
        let pad = self.operand(TypeId::TOKEN)?;
        self.stacks.operands.clear();
        self.stacks.operands.push(pad);
        match opening.opcode {
            Opcode::CatchRet => {
                self.expect("to")?;
                self.push_destination()?;
            }
            Opcode::CleanupRet => {
                let unwind = self.unwind_destination()?;
                self.stacks.operands.extend(unwind);
            }
            Opcode::CatchSwitch => {
                self.push_destinations()?;
                ensure!(
                    self.stacks.operands.len() > 1,
                    self.since(opening.start),
                    "a 'catchswitch' needs a handler"
                );
                let unwind = self.unwind_destination()?;
                return self.builder.catch_switch(
                    self.head_of(opening),
                    &self.stacks.operands,
                    unwind,
                );
            }
            _ => {
                self.expect("[")?;
                self.list("]", |parser| parser.ty().and_then(|ty| parser.push_argument(ty)))?;
                return self.builder.pad(self.head_of(opening), &self.stacks.operands);
            }
        }
        self.builder.leave(self.head_of(opening), &self.stacks.operands)
    }

    /// `unwind to caller` or `unwind label %name`.
    fn unwind_destination(&mut self) -> Result<Option<Operand>> {
        self.expect("unwind")?;
        if self.eat("to") {
            self.expect("caller").map(|()| None)
        } else {
            self.destination().map(Some)
        }
    }
}
