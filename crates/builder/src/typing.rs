//! The type rules that instructions and constant expressions share.

use irscore_ir::Version::*;
use irscore_ir::raw::{ConstantData, ConstantId, TypeData, TypeId};
use irscore_ir::tables::features;
use irscore_ir::{Flag, Flags, Opcode, Span, Version};

use crate::limits::MAX_CHAIN;
use crate::{Builder, Head, Operand, Result};

/// The first release in which `opcode` takes `flag`.
#[inline]
pub fn flag_since(opcode: Opcode, flag: Flag) -> Option<Version> {
    use Flag::*;
    use Opcode::*;
    Some(match (opcode, flag) {
        (Add | Sub | Mul | Shl, NoUnsignedWrap | NoSignedWrap) => V16,
        (UDiv | SDiv | LShr | AShr, Exact) | (GetElementPtr, InBounds) => V16,
        (Or, Disjoint) | (ZExt, NonNegative) => V18,
        (Trunc, NoUnsignedWrap | NoSignedWrap) | (UIToFP, NonNegative) => V19,
        (GetElementPtr, NoUnsignedWrap | NoUnsignedSignedWrap) => {
            features::ADDRESS_WRAP_FLAGS.first
        }
        (ICmp, SameSign) => V20,
        _ if !Flags::FAST_MATH.contains(flag) => return None,
        (FNeg | FAdd | FSub | FMul | FDiv | FRem | FCmp | Call | Phi | Select, _) => V16,
        (FPTrunc | FPExt, _) => V20,
        (UIToFP | SIToFP, _) => V23,
        _ => return None,
    })
}

impl Builder<'_> {
    /// Refuses the value at `span` unless it has the type that is wanted.
    #[inline(always)]
    pub fn check_type(&self, found: TypeId, wanted: TypeId, span: Span) -> Result<()> {
        if found == wanted { Ok(()) } else { self.wrong_type(found, wanted, span) }
    }

    #[cold]
    fn wrong_type(&self, found: TypeId, wanted: TypeId, span: Span) -> Result<()> {
        let (found, wanted) = (self.quote_type(found), self.quote_type(wanted));
        malformed!(span, "{} has type {found}, but {wanted} is expected", self.quote(span))
    }

    /// Refuses an operand of type `ty` unless it `suits` the operation.
    #[inline(always)]
    pub(crate) fn check_operand(
        &self,
        suits: bool,
        opcode: Opcode,
        ty: TypeId,
        span: Span,
    ) -> Result<()> {
        if suits { Ok(()) } else { self.unsuitable_operand(opcode, ty, span) }
    }

    #[cold]
    fn unsuitable_operand(&self, opcode: Opcode, ty: TypeId, span: Span) -> Result<()> {
        malformed!(span, "'{opcode}' cannot take {} here", self.quote_type(ty))
    }

    /// Whether a value can have this type.
    #[inline]
    pub fn has_values(&self, ty: TypeId) -> bool {
        ty.is_common_value()
            || !matches!(self.types()[ty], TypeData::Void | TypeData::Function { .. })
    }

    /// Checks the operands of arithmetic or a comparison.
    #[inline]
    pub(crate) fn check_arithmetic(&self, opcode: Opcode, ty: TypeId, span: Span) -> Result<()> {
        use Opcode::{FAdd, FCmp, FDiv, FMul, FNeg, FRem, FSub, ICmp};
        let types = self.types();
        let suits = match opcode {
            FNeg | FAdd | FSub | FMul | FDiv | FRem | FCmp => types.is_floating(ty),
            ICmp => types.is_integral(ty) || types.address_space(ty).is_some(),
            _ => types.is_integral(ty),
        };
        self.check_operand(suits, opcode, ty, span)
    }

    pub(crate) fn check_cast(
        &mut self,
        opcode: Opcode,
        from: TypeId,
        to: TypeId,
        span: Span,
    ) -> Result<()> {
        use Opcode::*;
        use TypeData::{Byte, Float, Integer, Pointer};
        let types = self.types();
        let same_shape = types.shape(from) == types.shape(to);
        let is_valid =
            match (opcode, types[types.scalar(from)], types[types.scalar(to)]) {
                (BitCast, Byte(_), Pointer(_)) | (BitCast, Pointer(_), Byte(_)) => true,
                (BitCast, Pointer(a), Pointer(b)) => {
                    let lanes = |ty| types.shape(ty).unwrap_or((1, false));
                    a == b && lanes(from) == lanes(to)
                }
                (BitCast, Pointer(_), _) | (BitCast, _, Pointer(_)) => false,
                (BitCast, ..) => {
                    self.total_bits(from).is_some_and(|it| Some(it) == self.total_bits(to))
                }
                _ if !same_shape => false,
                (Trunc, Integer(a), Integer(b)) => a > b,
                (ZExt | SExt, Integer(a), Integer(b)) => a < b,
                (FPTrunc, Float(a), Float(b)) => a.bits() > b.bits(),
                (FPExt, Float(a), Float(b)) => a.bits() < b.bits(),
                (FPToUI | FPToSI, Float(_), Integer(_))
                | (UIToFP | SIToFP, Integer(_), Float(_)) => true,
                (PtrToInt | PtrToAddr, Pointer(_), Integer(_))
                | (IntToPtr, Integer(_), Pointer(_)) => true,
                (AddrSpaceCast, Pointer(a), Pointer(b)) => a != b,
                _ => false,
            };
        ensure!(
            is_valid,
            span,
            "'{opcode}' cannot turn {} into {}",
            self.quote_type(from),
            self.quote_type(to)
        );
        if opcode == PtrToAddr {
            self.introduced(V22, span, "'ptrtoaddr'");
        }
        Ok(())
    }

    /// The size that a `bitcast` must keep, and whether it scales. Aggregates have none.
    fn total_bits(&self, ty: TypeId) -> Option<(u64, bool)> {
        let types = self.types();
        let (lanes, scalable) = types.shape(ty).unwrap_or((1, false));
        let width = match types[types.scalar(ty)] {
            TypeData::X86Mmx => 64,
            TypeData::X86Amx => 8192,
            TypeData::Target { .. } | TypeData::Token => 0,
            _ => types.width(types.scalar(ty))?,
        };
        Some((u64::from(lanes) * u64::from(width), scalable))
    }

    /// The result of `select` or a vector operation on three operands, or two for `extractelement`.
    pub(crate) fn lane_operation_type(
        &mut self,
        opcode: Opcode,
        operands: &[Operand],
        span: Span,
    ) -> Result<TypeId> {
        let mut operand_types = [TypeId::VOID; 4];
        operand_types.iter_mut().zip(operands).for_each(|(ty, operand)| *ty = operand.ty);
        if let (Opcode::ShuffleVector, [vector, _, mask]) = (opcode, operands) {
            self.check_mask(*mask, vector.ty)?;
        }
        let types = &mut self.interned().types;
        let is_index = |ty| types.is_integer(ty);
        let result = match (opcode, &operand_types[..operands.len().min(4)]) {
            (Opcode::Select, &[condition, a, b]) => {
                let is_per_lane = types.scalar(condition) == TypeId::I1
                    && types.shape(condition) == types.shape(a);
                (a == b && a != TypeId::TOKEN && (condition == TypeId::I1 || is_per_lane))
                    .then_some(a)
            }
            (_, &[vector, ..]) if types.shape(vector).is_none() => None,
            (Opcode::ExtractElement, &[vector, index]) => {
                is_index(index).then(|| types.scalar(vector))
            }
            (Opcode::InsertElement, &[vector, element, index]) => {
                (element == types.scalar(vector) && is_index(index)).then_some(vector)
            }
            (Opcode::ShuffleVector, &[a, b, mask]) => {
                let scales = |ty| types.shape(ty).map(|(_, scalable)| scalable);
                let is_valid =
                    a == b && types.scalar(mask) == TypeId::I32 && scales(mask) == scales(a);
                is_valid.then(|| types.shaped_like(mask, types.scalar(a)))
            }
            _ => None,
        };
        result.map_or_else(|| malformed!(span, "the operands do not suit '{opcode}'"), Ok)
    }

    /// Refuses a shuffle mask that is not spelled out, or picks a lane that neither vector has.
    fn check_mask(&self, Operand { slot, span, .. }: Operand, vector: TypeId) -> Result<()> {
        let Some(mask) = slot.constant() else {
            return malformed!(span, "a shuffle mask must be a constant");
        };
        let interned = &self.arena.interned;
        let lanes = interned.types.shape(vector).map_or(0, |(len, _)| 2 * u64::from(len));
        let is_undefined =
            |id| matches!(interned.constants[id].data, ConstantData::Undef | ConstantData::Poison);
        let is_lane = |&id: &ConstantId| {
            is_undefined(id) || interned.unsigned(id).is_some_and(|lane| lane < lanes)
        };
        let is_valid = !matches!(interned.constants[mask].data, ConstantData::Expression(_))
            && interned.constants.operands(mask).iter().all(is_lane);
        ensure!(is_valid, span, "a shuffle mask must list lanes of its two vectors");
        Ok(())
    }

    /// Some instructions take fast-math flags only if their result is made of floats.
    #[inline(always)]
    pub(crate) fn check_fast_math(&mut self, head: Head, ty: TypeId) -> Result<()> {
        if !head.flags.is_empty() {
            let Some(since) = self.fast_math_since(ty) else {
                return malformed!(
                    head.span,
                    "fast-math flags do not apply to {}",
                    self.quote_type(ty)
                );
            };
            self.introduced(since, head.span, "a fast-math flag on a struct");
        }
        Ok(())
    }

    /// The release from which a value of type `ty` can have fast-math flags.
    pub fn fast_math_since(&self, mut ty: TypeId) -> Option<Version> {
        let types = self.types();
        if let TypeData::Struct { fields, .. } = types[ty] {
            let fields = &types.lists[fields];
            let first = *fields.first()?;
            // Looking at every field of a vast struct for each instruction would be quadratic.
            let alike = fields.iter().take(MAX_CHAIN).all(|&field| field == first);
            return (alike && types.is_floating(first)).then_some(features::FLOAT_STRUCTS.first);
        }
        for _ in 0..MAX_CHAIN {
            let TypeData::Array { element, .. } = types[ty] else { break };
            ty = element;
        }
        types.is_floating(ty).then_some(Version::OLDEST)
    }

    /// The result of a `getelementptr` that steps over `stride`: a pointer, or a vector of them.
    #[inline(always)]
    pub(crate) fn address_type(
        &mut self,
        stride: TypeId,
        base: Operand,
        indices: &[Operand],
    ) -> Result<TypeId> {
        let is_pointer = base.ty == TypeId::PTR || self.types().address_space(base.ty).is_some();
        self.check_operand(is_pointer, Opcode::GetElementPtr, base.ty, base.span)?;
        if !stride.is_common_value()
            && let Some([first, ..]) = self.types().fields(stride)
        {
            let scales = matches!(self.types().shape(*first), Some((_, true)));
            self.check_operand(!scales, Opcode::GetElementPtr, stride, base.span)?;
        }
        let (mut result, mut pointee) = (base.ty, Some(stride));
        for (position, &index) in indices.iter().enumerate() {
            if !self.types().is_integer(index.ty) {
                result = self.vector_address_type(result, index)?;
            }
            // The first index does not step into anything.
            match pointee {
                _ if position == 0 => self.check_sized(stride, index.span)?,
                Some(outer) => pointee = self.indexed_type(outer, &indices[position..])?,
                None => {}
            }
        }
        Ok(result)
    }

    fn vector_address_type(
        &mut self,
        address: TypeId,
        Operand { ty, span, .. }: Operand,
    ) -> Result<TypeId> {
        self.check_operand(self.types().is_integral(ty), Opcode::GetElementPtr, ty, span)?;
        let types = &mut self.interned().types;
        let agrees = types.shape(address).is_none_or(|it| Some(it) == types.shape(ty));
        ensure!(agrees, span, "the vectors of a 'getelementptr' differ in length");
        Ok(types.shaped_like(ty, types.scalar(address)))
    }

    /// What the first of `indices` selects in `outer`, unless that is missing from a piece.
    fn indexed_type(&mut self, outer: TypeId, indices: &[Operand]) -> Result<Option<TypeId>> {
        let Operand { slot, ty, span } = indices[0];
        let interned = &self.arena.interned;
        let field = || {
            let index = slot.constant().filter(|_| interned.types.scalar(ty) == TypeId::I32)?;
            let lane = match interned.constants[index].data {
                ConstantData::Splat(lane) => lane,
                _ => index,
            };
            interned.types.member(outer, interned.constants.small(lane)? as u64)
        };
        let field = field();
        let data = interned.types[outer];
        match data {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => Ok(Some(element)),
            _ if field.is_some() => Ok(field),
            _ if self.indexes_missing_struct(outer, indices) => Ok(None),
            _ => {
                malformed!(span, "{} is no index into {}", self.quote(span), self.quote_type(outer))
            }
        }
    }
}
