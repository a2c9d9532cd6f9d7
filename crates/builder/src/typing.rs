//! Holds instructions and constant expressions to the typing rules, and says what is wrong.

use irscore_ir::Version::*;
use irscore_ir::raw::{TypeData, TypeId};
use irscore_ir::tables::features;
use irscore_ir::{Flag, Flags, Opcode, Span, Version};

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
        let suits = self.types().suits_arithmetic(opcode, ty);
        self.check_operand(suits, opcode, ty, span)
    }

    pub(crate) fn check_cast(
        &mut self,
        opcode: Opcode,
        from: TypeId,
        to: TypeId,
        span: Span,
    ) -> Result<()> {
        ensure!(
            self.types().can_cast(opcode, from, to),
            span,
            "'{opcode}' cannot turn {} into {}",
            self.quote_type(from),
            self.quote_type(to)
        );
        if opcode == Opcode::PtrToAddr {
            self.introduced(V22, span, "'ptrtoaddr'");
        }
        Ok(())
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
        let result = types.lane_operation(opcode, &operand_types[..operands.len().min(4)]);
        let result = result.map(|(model, element)| types.shaped_like(model, element));
        result.map_or_else(|| malformed!(span, "the operands do not suit '{opcode}'"), Ok)
    }

    /// Refuses a shuffle mask that is not spelled out, or picks a lane that neither vector has.
    fn check_mask(&self, Operand { slot, span, .. }: Operand, vector: TypeId) -> Result<()> {
        let Some(mask) = slot.constant() else {
            return malformed!(span, "a shuffle mask must be a constant");
        };
        let is_valid = self.arena.interned.is_mask(mask, vector);
        ensure!(is_valid, span, "a shuffle mask must list lanes of its two vectors");
        Ok(())
    }

    /// Some instructions take fast-math flags only if their result is made of floats.
    #[inline(always)]
    pub(crate) fn check_fast_math(&mut self, head: Head, ty: TypeId) -> Result<()> {
        if !head.flags.is_empty() {
            let Some(since) = self.types().fast_math_since(ty) else {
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
        let Operand { slot, span, .. } = indices[0];
        match self.arena.interned.indexed_type(outer, slot.constant()) {
            Some(inner) => Ok(Some(inner)),
            _ if self.indexes_missing_struct(outer, indices) => Ok(None),
            _ => {
                malformed!(span, "{} is no index into {}", self.quote(span), self.quote_type(outer))
            }
        }
    }
}
