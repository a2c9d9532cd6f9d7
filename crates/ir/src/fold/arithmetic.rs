//! Integer arithmetic and bitwise operations.

use super::Folder;
use crate::Version::*;
use crate::raw::{ConstantData, ConstantId, Expression, TypeId};
use crate::{Flags, Opcode};

impl Folder<'_, '_> {
    /// A binary operation on integers or vectors of them.
    pub fn binary(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        operands: [ConstantId; 2],
    ) -> ConstantId {
        self.nested(|it| it.fold_binary(opcode, operands)).unwrap_or_else(|| {
            let expression = Expression { flags, ..self.operation(opcode, &operands) };
            self.make(self.ty(operands[0]), ConstantData::Expression(expression))
        })
    }

    fn fold_binary(&mut self, opcode: Opcode, operands: [ConstantId; 2]) -> Option<ConstantId> {
        use Opcode::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
        let [left, right] = operands;
        let ty = self.ty(left);
        let commutes = matches!(opcode, Add | Mul | And | Or | Xor);
        let identity = match opcode {
            Mul => 1,
            And => -1,
            _ => 0,
        };
        // LLVM 20 tells apart the spellings of a scalable splat, though it prints them alike.
        self.unsure |= opcode == Mul && self.version == V20 && self.is_scalable(left);
        if commutes && self.is_uniform(left, identity) {
            return Some(right);
        }
        let is_shift = matches!(opcode, Shl | LShr | AShr);
        // Before 18, LLVM overlooks some zeros.
        let is_seen = commutes || self.version >= V18 || (opcode == Sub && self.is_number(right));
        if is_seen && self.is_uniform(right, identity) {
            return Some(left);
        }
        if self.is_poison(left) || self.is_poison(right) {
            return Some(self.make(ty, ConstantData::Poison));
        }
        let shape = self.interned.types.shape(ty);
        let is_fixed_vector = matches!(shape, Some((_, false)));
        if !is_fixed_vector && (self.is_undefined(left) || self.is_undefined(right)) {
            return Some(self.with_undef(opcode, operands));
        }
        if shape.is_some() {
            let each = |folder: &mut Self, lanes| folder.binary(opcode, Flags::EMPTY, lanes);
            if let Some(vector) = self.lane_by_lane(ty, operands, each) {
                return Some(vector);
            }
        }
        if let Some(computed) = self.compute(opcode, operands) {
            return Some(computed);
        }
        if commutes && self.is_number(left) && !self.is_number(right) {
            return Some(self.binary(opcode, Flags::EMPTY, [right, left]));
        }
        let absorbs = |folder: &mut Self, operand| match opcode {
            Mul | And => folder.is_null(operand),
            Or => folder.is_uniform(operand, -1),
            _ => false,
        };
        if (shape.is_none() && absorbs(self, right))
            || (opcode == And && self.masks_alignment(left, right))
        {
            return Some(if opcode == And { self.uniform(ty, 0) } else { right });
        }
        if is_shift && (self.is_null(left) || ty == TypeId::I1) && shape.is_none() {
            return Some(left);
        }
        // The releases that have these operations rewrite them in more ways.
        let inner = self.expression(left).map(|it| it.0.opcode);
        self.unsure |= self.is_number(right)
            && matches!(
                (opcode, inner),
                (And | AShr, Some(Opcode::ZExt)) | (Xor, Some(Opcode::ICmp | Opcode::FCmp))
            );
        match self.expression(left) {
            // (a + b) + c becomes a + (b + c) if that is simpler.
            Some((inner, &[a, b])) if commutes && inner.opcode == opcode => {
                let sum = self.binary(opcode, Flags::EMPTY, [b, right]);
                if self.expression(sum).is_none_or(|it| it.0.opcode != opcode) {
                    return Some(self.binary(opcode, Flags::EMPTY, [a, sum]));
                }
            }
            _ if commutes && !self.is_expression(left) && self.is_expression(right) => {
                return self.fold_binary(opcode, [right, left]);
            }
            _ => {}
        }
        let on_bits = match opcode {
            Add | Sub => Xor,
            Mul if self.version < V18 => And,
            _ => return None,
        };
        (ty == TypeId::I1).then(|| self.binary(on_bits, Flags::EMPTY, operands))
    }

    /// The result when an operand is undef and neither is poison.
    fn with_undef(&mut self, opcode: Opcode, [left, right]: [ConstantId; 2]) -> ConstantId {
        let ty = self.ty(left);
        let both = left == right;
        let lanes = [left, right].map(|it| self.common_lane(it).unwrap_or(it));
        let is_odd = |&id| self.interned.constants.small(id).is_some_and(|bits| bits & 1 == 1);
        let data = match opcode {
            Opcode::Xor if both => ConstantData::Null,
            Opcode::Xor | Opcode::Add | Opcode::Sub => ConstantData::Undef,
            Opcode::And | Opcode::Or | Opcode::Mul if both => ConstantData::Undef,
            Opcode::Mul if lanes.iter().any(is_odd) => ConstantData::Undef,
            Opcode::Or => return self.uniform(ty, -1),
            Opcode::Shl | Opcode::LShr | Opcode::AShr if self.is_undefined(right) => {
                ConstantData::Poison
            }
            Opcode::Shl | Opcode::LShr | Opcode::AShr if self.is_null(right) => ConstantData::Undef,
            _ => ConstantData::Null,
        };
        self.make(ty, data)
    }

    /// The result when both operands are numbers.
    fn compute(&mut self, opcode: Opcode, [left, right]: [ConstantId; 2]) -> Option<ConstantId> {
        let ty = self.ty(left);
        let (a, b) = (self.bits(left)?, self.bits(right)?);
        let shift = u32::try_from(&b.unsigned).ok().filter(|&shift| shift < a.width);
        let value = match (opcode, shift) {
            (Opcode::Add, _) => a.signed + b.signed,
            (Opcode::Sub, _) => a.signed - b.signed,
            (Opcode::Mul, _) => a.signed * b.signed,
            (Opcode::And, _) => a.signed & b.signed,
            (Opcode::Or, _) => a.signed | b.signed,
            (Opcode::Xor, _) => a.signed ^ b.signed,
            (Opcode::Shl, Some(shift)) => a.signed << shift,
            (Opcode::LShr, Some(shift)) => a.unsigned >> shift,
            (Opcode::AShr, Some(shift)) => a.signed >> shift,
            _ => return Some(self.make(ty, ConstantData::Poison)),
        };
        Some(self.interned.big_number(ty, value))
    }
}
