//! `icmp`, `fcmp` and `select`, which are constant expressions up to LLVM 18.

use std::cmp::Ordering;

use super::Folder;
use crate::raw::{ConstantData, ConstantId, Expression, TypeId};
use crate::{Opcode, Predicate};

impl Folder<'_, '_> {
    /// `icmp` or `fcmp`.
    pub fn compare(
        &mut self,
        opcode: Opcode,
        predicate: Predicate,
        operands: [ConstantId; 2],
    ) -> ConstantId {
        let ty = self.interned.types.shaped_like(self.ty(operands[0]), TypeId::I1);
        self.fold_compare(opcode, predicate, ty, operands).unwrap_or_else(|| {
            // An expression goes on the left, and null on the right.
            let [left, right] = operands;
            let swaps = (!self.is_expression(left) && self.is_expression(right))
                || (self.is_null(left) && !self.is_null(right));
            if swaps && opcode == Opcode::ICmp {
                return self.compare(opcode, swapped(predicate), [right, left]);
            }
            let operation = self.operation(opcode, &operands);
            let expression = Expression { predicate: Some(predicate), ..operation };
            self.make(ty, ConstantData::Expression(expression))
        })
    }

    fn fold_compare(
        &mut self,
        opcode: Opcode,
        predicate: Predicate,
        ty: TypeId,
        operands: [ConstantId; 2],
    ) -> Option<ConstantId> {
        use Predicate::{Eq, False, Ne, Sge, Sgt, Sle, Slt, True, Uge, Ugt, Ule, Ult};
        let [left, right] = operands;
        let is_equality = matches!(predicate, Eq | Ne);
        let ordering = if matches!(predicate, False | True) {
            None
        } else if self.is_poison(left) || self.is_poison(right) {
            return Some(self.make(ty, ConstantData::Poison));
        } else if self.is_undefined(left) || self.is_undefined(right) {
            if is_equality || (opcode == Opcode::ICmp && left == right) {
                return Some(self.make(ty, ConstantData::Undef));
            }
            // Undef is taken to be the other integer, or a NaN.
            (opcode == Opcode::ICmp).then_some(Ordering::Equal)
        } else if opcode == Opcode::ICmp && self.is_null(right) && matches!(predicate, Uge | Ult) {
            Some(Ordering::Equal)
        } else if ty != TypeId::I1 {
            self.unsure |= matches!(self.interned.types.shape(ty), Some((_, true)));
            let each = |folder: &mut Self, lanes| folder.compare(opcode, predicate, lanes);
            return self.lane_by_lane(ty, operands, each);
        } else if opcode == Opcode::FCmp {
            self.order_floats(left, right)?
        } else if left == right {
            Some(Ordering::Equal)
        } else if let (Some(a), Some(b)) = (self.bits(left), self.bits(right)) {
            let is_signed = matches!(predicate, Sgt | Sge | Slt | Sle);
            Some(if is_signed { a.signed.cmp(&b.signed) } else { a.unsigned.cmp(&b.unsigned) })
        } else {
            let ordering = self.order_addresses(left, right)?;
            let involves_null = self.is_null(left) || self.is_null(right);
            let is_unsigned = matches!(predicate, Ugt | Uge | Ult | Ule);
            (is_equality || (involves_null && is_unsigned)).then_some(Some(ordering))?
        };
        Some(self.uniform(ty, holds(predicate, ordering).into()))
    }

    /// An order for two constants that are certain to differ. It is real only against null.
    fn order_addresses(&mut self, left: ConstantId, right: ConstantId) -> Option<Ordering> {
        if self.is_null(left) {
            return self.order_addresses(right, left).map(Ordering::reverse);
        }
        let is_plain = |id| matches!(self.data(id), ConstantData::Global(_) | ConstantData::Null);
        if !is_plain(left) || !is_plain(right) {
            let is_opaque = |id| match self.expression(id) {
                Some((it, _)) => matches!(it.opcode, Opcode::Add | Opcode::Sub | Opcode::Mul),
                None => matches!(self.data(id), ConstantData::Bits(_)),
            };
            return if is_opaque(left) && is_opaque(right) { None } else { self.doubt() };
        }
        let differ = match self.is_null(right) {
            true => self.ty(left) == TypeId::PTR && self.facts(left)?.is_nonnull,
            false => self.facts(left)?.is_unique && self.facts(right)?.is_unique,
        };
        differ.then_some(Ordering::Greater)
    }

    /// `select`.
    pub fn select(&mut self, operands: [ConstantId; 3]) -> ConstantId {
        let [condition, then, otherwise] = operands;
        let ty = self.ty(then);
        if self.is_null(condition) {
            return otherwise;
        }
        if self.is_uniform(self.splatted(condition).unwrap_or(condition), -1) {
            return then;
        }
        if let ConstantData::Splat(_) | ConstantData::Aggregate(_) = self.data(condition)
            && !self.is_scalable(condition)
        {
            let lanes = self.interned.constants.operands(condition);
            self.unsure |= !lanes.iter().all(|&it| self.is_number(it));
            if let Some(vector) = self.lane_by_lane(ty, operands, Self::select) {
                return vector;
            }
        }
        if self.is_poison(condition) {
            return self.make(ty, ConstantData::Poison);
        }
        if self.is_undefined(condition) {
            return if self.is_undefined(then) { then } else { otherwise };
        }
        if then == otherwise || self.is_poison(otherwise) {
            return then;
        }
        if self.is_poison(then) {
            return otherwise;
        }
        let is_select = |id| self.expression(id).is_some_and(|it| it.0.opcode == Opcode::Select);
        self.unsure |=
            [then, otherwise].into_iter().any(|it| self.is_undefined(it) || is_select(it));
        self.keep(Opcode::Select, ty, &operands)
    }
}

/// The condition of an `icmp` that says the same with its operands swapped.
fn swapped(predicate: Predicate) -> Predicate {
    use Predicate::*;
    let pairs = [(Sgt, Slt), (Sge, Sle), (Ugt, Ult), (Uge, Ule)];
    let mut both_ways = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    both_ways.find(|pair| pair.0 == predicate).map_or(predicate, |pair| pair.1)
}

/// Whether `predicate` is true of operands in this order. Only NaNs have none.
fn holds(predicate: Predicate, ordering: Option<Ordering>) -> bool {
    use Predicate::*;
    let Some(ordering) = ordering else {
        return matches!(predicate, Ueq | Une | Ugt | Uge | Ult | Ule | Uno | True);
    };
    match predicate {
        Eq | Oeq | Ueq => ordering.is_eq(),
        Ne | One | Une => ordering.is_ne(),
        Sgt | Ugt | Ogt => ordering.is_gt(),
        Sge | Uge | Oge => ordering.is_ge(),
        Slt | Ult | Olt => ordering.is_lt(),
        Sle | Ule | Ole => ordering.is_le(),
        Ord | True => true,
        Uno | False => false,
    }
}
