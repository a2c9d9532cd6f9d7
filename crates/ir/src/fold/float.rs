//! Floating-point values.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

use super::Folder;
use crate::raw::{ConstantData, ConstantId, TypeData, TypeId};
use crate::{FloatKind, Opcode};

/// A value of any floating-point type, held in the widest format.
#[derive(Clone, Copy, Debug)]
pub struct FloatValue(Quad);

/// Runs `$body` with `$Format` as the type that models `$kind`. A `ppc_fp128` is a pair of
/// doubles, and its low word is the larger one.
macro_rules! in_format {
    ($kind:expr, $Format:ident => $body:expr) => {
        in_format!($kind, $Format => $body;
            FloatKind::Half => Half,
            FloatKind::BFloat => BFloat,
            FloatKind::Float => Single,
            FloatKind::Double | FloatKind::PpcFp128 => Double,
            FloatKind::X86Fp80 => X87DoubleExtended,
            FloatKind::Fp128 => Quad)
    };
    ($kind:expr, $Format:ident => $body:expr; $($pattern:pat => $Model:ty),*) => {
        match $kind {
            $($pattern => {
                type $Format = $Model;
                $body
            })*
        }
    };
}

impl FloatValue {
    /// The value that `bits` has in the format `kind`.
    pub fn from_bits(kind: FloatKind, bits: u128) -> Self {
        Self(in_format!(kind, Format => {
            let mask = u128::MAX >> (u128::BITS as usize - Format::BITS);
            Format::from_bits(bits & mask).convert(&mut false).value
        }))
    }

    /// The bits of the value of the format `kind` that is nearest to a decimal or hexadecimal
    /// literal, `inf` or `nan`. There is none if that overflows, or underflows to zero.
    pub fn parse(text: &str, kind: FloatKind) -> Option<u128> {
        fn nearest<Format: Float>(text: &str) -> Option<u128> {
            let StatusAnd { status, value } =
                Format::from_str_r(text, Round::NearestTiesToEven).ok()?;
            let is_lost = status.contains(Status::OVERFLOW)
                || status.contains(Status::UNDERFLOW) && value.is_zero();
            (!is_lost).then(|| value.to_bits())
        }
        match kind {
            FloatKind::PpcFp128 => nearest::<DoubleDouble>(text),
            _ => in_format!(kind, Format => nearest::<Format>(text)),
        }
    }

    /// Six digits as LLVM writes them, which are not always the nearest.
    pub fn digits(kind: FloatKind, bits: u128) -> String {
        match kind {
            FloatKind::PpcFp128 => format!("{:#1$.6}", DoubleDouble::from_bits(bits), 0),
            _ => in_format!(kind, Format => format!("{:#1$.6}", Format::from_bits(bits), 0)),
        }
    }

    /// The bits of infinity in the format `kind`, and the bit that makes a NaN quiet.
    pub fn special_bits(kind: FloatKind) -> (u128, u128) {
        in_format!(kind, Format => (Format::INFINITY.to_bits(), 1 << (Format::PRECISION - 2)))
    }

    /// The bits of the nearest value in the format `kind`, and whether it is this very value.
    pub fn to_bits(self, kind: FloatKind) -> (u128, bool) {
        let mut loses_information = false;
        let bits = in_format!(kind, Format => {
            let narrowed: Format = self.0.convert(&mut loses_information).value;
            narrowed.to_bits()
        });
        (bits, !loses_information)
    }
}

impl Folder<'_, '_> {
    fn float_kind(&mut self, ty: TypeId) -> Option<FloatKind> {
        match self.interned.types[ty] {
            TypeData::Float(FloatKind::PpcFp128) => self.doubt(),
            TypeData::Float(kind) => Some(kind),
            _ => None,
        }
    }

    fn float(&mut self, id: ConstantId) -> Option<Quad> {
        let kind = self.float_kind(self.ty(id))?;
        let bits = u128::try_from(self.bits(id)?.unsigned).ok()?;
        Some(FloatValue::from_bits(kind, bits).0)
    }

    /// The order of two floats, if both are numbers. NaNs have none.
    pub(super) fn order_floats(
        &mut self,
        left: ConstantId,
        right: ConstantId,
    ) -> Option<Option<Ordering>> {
        match (self.float(left), self.float(right)) {
            (Some(left), Some(right)) => Some(left.partial_cmp(&right)),
            _ if left == right => self.doubt(),
            _ => None,
        }
    }

    /// Folds a cast of a number to or from a floating-point type.
    pub(super) fn convert_float(
        &mut self,
        opcode: Opcode,
        value: ConstantId,
        to: TypeId,
    ) -> Option<ConstantId> {
        let float = match opcode {
            Opcode::FPTrunc | Opcode::FPExt => self.float(value)?,
            Opcode::FPToSI | Opcode::FPToUI => return self.float_to_integer(opcode, value, to),
            Opcode::SIToFP | Opcode::UIToFP => {
                let bits = self.bits(value)?;
                let integer = if opcode == Opcode::SIToFP { bits.signed } else { bits.unsigned };
                Quad::from_i128(i128::try_from(integer).ok().or_else(|| self.doubt())?).value
            }
            _ => return None,
        };
        let (bits, _) = FloatValue(float).to_bits(self.float_kind(to)?);
        Some(self.interned.big_number(to, bits.into()))
    }

    fn float_to_integer(
        &mut self,
        opcode: Opcode,
        value: ConstantId,
        to: TypeId,
    ) -> Option<ConstantId> {
        let float = self.float(value)?;
        let width = self.interned.types.width(to).filter(|&width| width <= u128::BITS);
        let width = width.or_else(|| self.doubt())? as usize;
        let integer = match opcode {
            Opcode::FPToSI => float.to_i128(width),
            _ => float.to_u128(width).map(u128::cast_signed),
        };
        Some(if integer.status.contains(Status::INVALID_OP) {
            self.make(to, ConstantData::Poison)
        } else {
            self.interned.big_number(to, integer.value.into())
        })
    }
}
