//! Instructions that compute a value from others.

use irscore_ir::raw::{Detail, PackedSlot, Slot, TypeId};
use irscore_ir::{Opcode, Predicate, Span};

use super::{Head, Operand};
use crate::limits::MAX_IDS;
use crate::{Builder, Result};

impl Builder<'_> {
    /// `fneg` or `freeze`.
    pub fn unary(&mut self, head: Head, value: Operand) -> Result<TypeId> {
        if head.opcode == Opcode::FNeg {
            self.check_arithmetic(head.opcode, value.ty, value.span)?;
        }
        self.push_operand(value);
        self.add(head, value.ty)
    }

    /// An arithmetic or bitwise operation on two values.
    #[inline(always)]
    pub fn binary(&mut self, head: Head, left: Operand, right: Operand) -> Result<TypeId> {
        self.push_pair(head.opcode, left, right)?;
        self.add(head, left.ty)
    }

    /// `icmp` or `fcmp`, with a predicate that suits it.
    #[inline(always)]
    pub fn compare(
        &mut self,
        head: Head,
        predicate: Predicate,
        left: Operand,
        right: Operand,
    ) -> Result<TypeId> {
        self.push_pair(head.opcode, left, right)?;
        self.push(Slot::Number(predicate as u32));
        let ty = self.interned().types.shaped_like(left.ty, TypeId::I1);
        self.add(head, ty)
    }

    #[inline(always)]
    fn push_pair(&mut self, opcode: Opcode, left: Operand, right: Operand) -> Result<()> {
        self.check_arithmetic(opcode, left.ty, left.span)?;
        self.check_type(right.ty, left.ty, right.span)?;
        self.push_operand(left);
        self.push_operand(right);
        Ok(())
    }

    /// A conversion of `value` to the type `to`.
    #[inline]
    pub fn cast(
        &mut self,
        head: Head,
        value: Operand,
        to: TypeId,
        detail: &Detail,
    ) -> Result<TypeId> {
        self.check_cast(head.opcode, value.ty, to, head.span)?;
        self.push_operand(value);
        self.add_detailed(head, to, detail)
    }

    /// `select`, `extractelement`, `insertelement`, or `shufflevector` with its mask last.
    pub fn lane_operation(&mut self, head: Head, operands: &[Operand]) -> Result<TypeId> {
        let ty = self.lane_operation_type(head.opcode, operands, head.span)?;
        self.check_fast_math(head, ty)?;
        match operands {
            [vectors @ .., mask]
                if head.opcode == Opcode::ShuffleVector
                    && let Some(mask) = mask.slot.constant() =>
            {
                self.push_operands(vectors);
                self.push(Slot::Mask(mask));
            }
            _ => self.push_operands(operands),
        }
        self.add(head, ty)
    }

    /// `extractvalue`, or `insertvalue` if something is `inserted`.
    pub fn member_operation(
        &mut self,
        head: Head,
        aggregate: Operand,
        inserted: Option<Operand>,
        indices: &[(u32, Span)],
    ) -> Result<TypeId> {
        ensure!(!indices.is_empty(), head.span, "'{}' needs an index", head.opcode);
        self.push_operand(aggregate);
        self.push_operands(inserted.as_slice());
        let mut member = aggregate.ty;
        for &(index, span) in indices {
            let Some(inner) = self.types().member(member, index.into()) else {
                return malformed!(span, "{index} is no index into {}", self.quote_type(member));
            };
            if index as usize >= MAX_IDS {
                return unsupported!(span, "an index must be below {MAX_IDS}");
            }
            self.push(Slot::Number(index));
            member = inner;
        }
        let Some(value) = inserted else { return self.add(head, member) };
        self.check_type(value.ty, member, value.span)?;
        self.add(head, aggregate.ty)
    }

    /// A `phi` of `values` of type `ty`, each from the block or forward id beside it in `blocks`.
    #[inline]
    pub fn phi(
        &mut self,
        head: Head,
        ty: TypeId,
        values: &[Operand],
        blocks: &[PackedSlot],
    ) -> Result<TypeId> {
        self.check_operand(self.has_values(ty), head.opcode, ty, head.span)?;
        self.check_fast_math(head, ty)?;
        self.push_operands(values);
        for block in blocks {
            if block.is_like(Slot::Forward(0)) {
                self.open.forward_slots.push(self.open.body.slots.len() as u32);
            }
            self.push(Slot::IncomingBlock(block.payload() as u32));
        }
        self.add(head, ty)
    }

    /// `va_arg`.
    pub fn variadic_argument(&mut self, head: Head, list: Operand, ty: TypeId) -> Result<TypeId> {
        self.check_operand(self.has_values(ty), head.opcode, ty, head.span)?;
        self.push_operand(list);
        self.add(head, ty)
    }
}
