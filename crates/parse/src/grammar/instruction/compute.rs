//! Instructions that compute a value from others.

use irscore_builder::Result;
use irscore_ir::raw::{Detail, Marker, TypeId};
use irscore_ir::{Opcode, Predicate};

use super::Opening;
use crate::grammar::Parser;
use crate::lex::Word;

impl Parser<'_> {
    /// `fneg`, `freeze`, or a binary operation.
    #[inline(never)]
    pub(super) fn arithmetic(&mut self, opening: Opening) -> Result<TypeId> {
        let left = self.typed_operand()?;
        if !opening.opcode.is_binary() {
            return self.builder.unary(self.head_of(opening), left);
        }
        self.expect(",")?;
        let right = self.operand(left.ty)?;
        self.builder.binary(self.head_of(opening), left, right)
    }

    #[inline(never)]
    pub(super) fn comparison(&mut self, opening: Opening) -> Result<TypeId> {
        let (predicate, left) = (self.predicate(opening.opcode)?, self.typed_operand()?);
        self.expect(",")?;
        let right = self.operand(left.ty)?;
        self.builder.compare(self.head_of(opening), predicate, left, right)
    }

    /// The condition of `opcode`.
    #[inline(always)]
    pub(in crate::grammar) fn predicate(&mut self, opcode: Opcode) -> Result<Predicate> {
        match self.input.word() {
            (Word::Predicate(predicate), len) if predicate.suits(opcode) => {
                self.input.advance_spaced(len);
                Ok(predicate)
            }
            _ => self.expected("a predicate"),
        }
    }

    #[inline(never)]
    pub(super) fn cast(&mut self, opening: Opening) -> Result<TypeId> {
        let mut detail = Detail::default();
        if opening.opcode == Opcode::AddrSpaceCast {
            detail.markers = self.marker(Marker::NonNull, detail.markers);
        }
        let value = self.typed_operand()?;
        self.expect("to")?;
        let to = self.ty()?;
        self.builder.cast(self.head_of(opening), value, to, &detail)
    }

    /// `select`, or an operation on the lanes of a vector.
    #[inline(never)]
    pub(super) fn lane_operation(&mut self, opening: Opening) -> Result<TypeId> {
        let (first, second) = (self.any_operand()?, self.next_operand()?);
        if opening.opcode == Opcode::ExtractElement {
            return self.builder.lane_operation(self.head_of(opening), &[first, second]);
        }
        let third = self.next_operand()?;
        self.builder.lane_operation(self.head_of(opening), &[first, second, third])
    }

    /// `extractvalue` or `insertvalue`.
    #[inline(never)]
    pub(super) fn member_operation(&mut self, opening: Opening) -> Result<TypeId> {
        let aggregate = self.any_operand()?;
        let inserted =
            (opening.opcode == Opcode::InsertValue).then(|| self.next_operand()).transpose()?;
        self.stacks.indices.clear();
        while self.continues() {
            let start = self.offset();
            let index = (self.unsigned("an index")?, self.since(start));
            self.stacks.indices.push(index);
        }
        self.builder.member_operation(
            self.head_of(opening),
            aggregate,
            inserted,
            &self.stacks.indices,
        )
    }

    #[inline(never)]
    pub(super) fn phi(&mut self, opening: Opening) -> Result<TypeId> {
        let ty = self.ty()?;
        self.stacks.operands.clear();
        self.stacks.blocks.clear();
        let mut more = self.at("[");
        while more {
            if !self.input.eat_phrase("[") {
                self.expect("[")?;
            }
            let value = self.operand(ty)?;
            self.expect(",")?;
            let block = self.block_operand()?;
            self.expect("]")?;
            self.stacks.operands.push(value);
            self.stacks.blocks.push(block.slot);
            more = self.continues();
        }
        self.builder.phi(self.head_of(opening), ty, &self.stacks.operands, &self.stacks.blocks)
    }

    #[inline(never)]
    pub(super) fn variadic_argument(&mut self, opening: Opening) -> Result<TypeId> {
        let list = self.any_operand()?;
        self.expect(",")?;
        let ty = self.ty()?;
        self.builder.variadic_argument(self.head_of(opening), list, ty)
    }
}
