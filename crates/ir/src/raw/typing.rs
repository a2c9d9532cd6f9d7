//! The typing rules of instructions, as functions of the types. Readers and edits share them.

use super::{AtomicOperation, ConstantData, ConstantId, Interned, TypeData, TypeId, Types};
use crate::Opcode::{self, *};
use crate::Version;
use crate::tables::features;

/// Looking further into a type than this for each instruction would be quadratic.
const MAX_PARTS: usize = 256;

impl Types<'_> {
    /// Whether arithmetic or a comparison takes operands of type `ty`.
    #[inline]
    pub fn suits_arithmetic(&self, opcode: Opcode, ty: TypeId) -> bool {
        match opcode {
            FNeg | FAdd | FSub | FMul | FDiv | FRem | FCmp => self.is_floating(ty),
            ICmp => self.is_integral(ty) || self.address_space(ty).is_some(),
            _ => self.is_integral(ty),
        }
    }

    /// Whether an `atomicrmw` takes a value of type `ty`, in any release.
    pub fn suits_atomic(&self, operation: AtomicOperation, ty: TypeId) -> bool {
        use AtomicOperation::*;
        match operation {
            Exchange => {
                self.is_integral(ty) || self.is_floating(ty) || self.address_space(ty).is_some()
            }
            FAdd | FSub | FMax | FMin | FMaximum | FMinimum | FMaximumNum | FMinimumNum => {
                self.is_floating(ty)
            }
            _ => self.is_integral(ty),
        }
    }

    /// Whether a cast turns one type into another.
    pub fn can_cast(&self, opcode: Opcode, from: TypeId, to: TypeId) -> bool {
        use TypeData::{Byte, Float, Integer, Pointer};
        match (opcode, self[self.scalar(from)], self[self.scalar(to)]) {
            (BitCast, Byte(_), Pointer(_)) | (BitCast, Pointer(_), Byte(_)) => true,
            (BitCast, Pointer(a), Pointer(b)) => {
                let lanes = |ty| self.shape(ty).unwrap_or((1, false));
                a == b && lanes(from) == lanes(to)
            }
            (BitCast, Pointer(_), _) | (BitCast, _, Pointer(_)) => false,
            (BitCast, ..) => {
                self.total_bits(from).is_some_and(|it| Some(it) == self.total_bits(to))
            }
            _ if self.shape(from) != self.shape(to) => false,
            (Trunc, Integer(a), Integer(b)) => a > b,
            (ZExt | SExt, Integer(a), Integer(b)) => a < b,
            (FPTrunc, Float(a), Float(b)) => a.bits() > b.bits(),
            (FPExt, Float(a), Float(b)) => a.bits() < b.bits(),
            (FPToUI | FPToSI, Float(_), Integer(_)) | (UIToFP | SIToFP, Integer(_), Float(_)) => {
                true
            }
            (PtrToInt | PtrToAddr, Pointer(_), Integer(_)) | (IntToPtr, Integer(_), Pointer(_)) => {
                true
            }
            (AddrSpaceCast, Pointer(a), Pointer(b)) => a != b,
            _ => false,
        }
    }

    /// The size that a `bitcast` must keep, and whether it scales. Aggregates have none.
    fn total_bits(&self, ty: TypeId) -> Option<(u64, bool)> {
        let (lanes, scalable) = self.shape(ty).unwrap_or((1, false));
        let width = match self[self.scalar(ty)] {
            TypeData::X86Mmx => 64,
            TypeData::X86Amx => 8192,
            TypeData::Target { .. } | TypeData::Token => 0,
            _ => self.width(self.scalar(ty))?,
        };
        Some((u64::from(lanes) * u64::from(width), scalable))
    }

    /// The result of `select` or of a vector operation, if it takes operands of these types. A
    /// shuffle's mask is its last. The two types are the arguments for [`Types::shaped_like`].
    pub fn lane_operation(&self, opcode: Opcode, operands: &[TypeId]) -> Option<(TypeId, TypeId)> {
        let plain = |ty, suits: bool| suits.then_some((TypeId::VOID, ty));
        match (opcode, operands) {
            (Select, &[condition, a, b]) => {
                let is_per_lane = self.is_shaped_like(condition, a, TypeId::I1);
                plain(a, a == b && a != TypeId::TOKEN && (condition == TypeId::I1 || is_per_lane))
            }
            (_, &[vector, ..]) if self.shape(vector).is_none() => None,
            (ExtractElement, &[vector, index]) => {
                plain(self.scalar(vector), self.is_integer(index))
            }
            (InsertElement, &[vector, element, index]) => {
                plain(vector, element == self.scalar(vector) && self.is_integer(index))
            }
            (ShuffleVector, &[a, b, mask]) => {
                let scales = |ty| self.shape(ty).map(|(_, scalable)| scalable);
                let suits = a == b && self.scalar(mask) == TypeId::I32 && scales(mask) == scales(a);
                suits.then_some((mask, self.scalar(a)))
            }
            _ => None,
        }
    }

    /// Whether `ty` is what [`Types::shaped_like`] makes of `model` and `element`.
    pub fn is_shaped_like(&self, ty: TypeId, model: TypeId, element: TypeId) -> bool {
        match self.shape(model) {
            None => ty == element,
            shape => self.shape(ty) == shape && self.scalar(ty) == element,
        }
    }

    /// The result of the function type `ty`, if it takes arguments of these types.
    #[inline(always)]
    pub fn result_of_call(
        &self,
        ty: TypeId,
        arguments: impl ExactSizeIterator<Item = TypeId>,
    ) -> Option<TypeId> {
        let (result, parameters, variadic) = self.signature(ty)?;
        let count = arguments.len();
        let suits = (count == parameters.len() || (variadic && count > parameters.len()))
            && arguments.zip(parameters).all(|(argument, &parameter)| argument == parameter);
        suits.then_some(result)
    }

    /// The release from which a value of type `ty` can have fast-math flags.
    pub fn fast_math_since(&self, mut ty: TypeId) -> Option<Version> {
        if let TypeData::Struct { fields, .. } = self[ty] {
            let fields = &self.lists[fields];
            let first = *fields.first()?;
            let alike = fields.iter().take(MAX_PARTS).all(|&field| field == first);
            return (alike && self.is_floating(first)).then_some(features::FLOAT_STRUCTS.first);
        }
        for _ in 0..MAX_PARTS {
            let TypeData::Array { element, .. } = self[ty] else { break };
            ty = element;
        }
        self.is_floating(ty).then_some(Version::OLDEST)
    }
}

impl Interned<'_> {
    /// Whether `mask` is spelled out, and picks only lanes that two vectors of this type have.
    pub fn is_mask(&self, mask: ConstantId, vector: TypeId) -> bool {
        let lanes = self.types.shape(vector).map_or(0, |(len, _)| 2 * u64::from(len));
        let is_lane = |&id: &ConstantId| {
            matches!(self.constants[id].data, ConstantData::Undef | ConstantData::Poison)
                || self.unsigned(id).is_some_and(|lane| lane < lanes)
        };
        !matches!(self.constants[mask].data, ConstantData::Expression(_))
            && self.constants.operands(mask).iter().all(is_lane)
    }

    /// What an index of a `getelementptr` selects in `outer`. A struct takes only a constant.
    #[inline]
    pub fn indexed_type(&self, outer: TypeId, index: Option<ConstantId>) -> Option<TypeId> {
        if let TypeData::Array { element, .. } | TypeData::Vector { element, .. } =
            self.types[outer]
        {
            return Some(element);
        }
        let index = index?;
        let lane =
            if let ConstantData::Splat(lane) = self.constants[index].data { lane } else { index };
        let is_i32 = self.types.scalar(self.constants[index].ty) == TypeId::I32;
        self.types.member(outer, self.constants.small(lane).filter(|_| is_i32)? as u64)
    }
}
