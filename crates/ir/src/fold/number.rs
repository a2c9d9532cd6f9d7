//! Integers, and the bit patterns of floats.

use std::borrow::Cow;

use num_bigint::BigInt;

use super::Folder;
use crate::raw::{Constant, ConstantData, ConstantId, Interned, TypeData, TypeId};

/// Arithmetic on wider numbers is not folded: each result could take a megabyte.
const MAX_FOLDED_WIDTH: u32 = 4096;

impl Interned<'_> {
    /// The number `value`, truncated to the width of `ty`.
    #[inline]
    pub fn number(&mut self, ty: TypeId, value: i64) -> ConstantId {
        let unused = self.types.width(ty).map_or(0, |width| i64::BITS.saturating_sub(width));
        let data = match value << unused >> unused {
            0 => ConstantData::Null,
            bits => ConstantData::Bits(bits),
        };
        self.constants.intern(ty, data)
    }

    /// The same for a value of any size.
    pub fn big_number(&mut self, ty: TypeId, mut value: BigInt) -> ConstantId {
        let width = u64::from(self.types.width(ty).unwrap_or(i64::BITS));
        if value.bits() >= width {
            let modulus = BigInt::from(1) << width;
            value &= &modulus - 1;
            if value.bit(width - 1) {
                value -= modulus;
            }
        }
        match i64::try_from(&value) {
            Ok(small) => self.number(ty, small),
            Err(_) => {
                let bytes = self.strings.intern(Cow::Owned(value.to_signed_bytes_le()));
                self.constants.intern(ty, ConstantData::WideBits(bytes))
            }
        }
    }

    /// The bits of a scalar as an unsigned number, if that fits.
    #[inline]
    pub fn unsigned(&self, id: ConstantId) -> Option<u64> {
        let width = self.types.width(self.constants[id].ty)?;
        let Some(bits) = self.constants.small(id) else {
            return u64::try_from(self.signed(id)?).ok();
        };
        match u64::BITS.checked_sub(width) {
            Some(unused) => Some(bits.cast_unsigned() << unused >> unused),
            None => u64::try_from(bits).ok(),
        }
    }

    /// The bits of a scalar, sign-extended.
    fn signed(&self, id: ConstantId) -> Option<BigInt> {
        match self.constants[id].data {
            ConstantData::WideBits(bytes) => {
                Some(BigInt::from_signed_bytes_le(&self.strings[bytes]))
            }
            _ => self.constants.small(id).map(BigInt::from),
        }
    }

    /// Whether `id` is a float or a byte whose bits are known, and are not all zero.
    pub fn is_float_or_byte(&self, id: ConstantId) -> bool {
        let Constant { ty, data } = self.constants[id];
        matches!(self.types[ty], TypeData::Float(_) | TypeData::Byte(_))
            && matches!(data, ConstantData::Bits(_) | ConstantData::WideBits(_))
    }

    /// Whether `id` is a number of a type that LLVM stores packed in arrays and vectors.
    pub fn is_packable(&self, id: ConstantId) -> bool {
        let ty = self.constants[id].ty;
        matches!(self.types.width(ty), Some(8 | 16 | 32 | 64)) && self.constants.small(id).is_some()
    }
}

/// A scalar's bits, read both ways.
pub(super) struct Number {
    pub signed: BigInt,
    pub unsigned: BigInt,
    pub width: u32,
}

impl Folder<'_, '_> {
    /// The bits of an integer or a float.
    pub(super) fn bits(&mut self, id: ConstantId) -> Option<Number> {
        let width = self.interned.types.width(self.ty(id))?;
        let signed = self.interned.signed(id)?;
        if width > MAX_FOLDED_WIDTH {
            return self.doubt();
        }
        let unsigned = &signed & ((BigInt::from(1) << width) - 1);
        Some(Number { signed, unsigned, width })
    }

    /// `value` as a scalar, or in every lane of a vector.
    pub(super) fn uniform(&mut self, ty: TypeId, value: i64) -> ConstantId {
        let scalar = self.interned.number(self.interned.types.scalar(ty), value);
        match self.interned.types[ty] {
            TypeData::Vector { .. } => self.interned.splat(ty, scalar),
            _ => scalar,
        }
    }

    /// Whether `id` is what [`Self::uniform`] makes of `value`.
    pub(super) fn is_uniform(&mut self, id: ConstantId, value: i64) -> bool {
        let types = &self.interned.types;
        types.width(types.scalar(self.ty(id))).is_some() && id == self.uniform(self.ty(id), value)
    }
}
