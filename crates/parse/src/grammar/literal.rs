//! Numbers as constants.

use irscore_builder::Result;
use irscore_builder::limits::MAX_LITERAL_BYTES;
use irscore_ir::FloatKind;
use irscore_ir::fold::FloatValue;
use irscore_ir::raw::{ConstantId, TypeData, TypeId};
use irscore_ir::tables::features;
use num_bigint::BigInt;

use super::Parser;
use crate::lex::{Kind, text};

impl<'a> Parser<'a> {
    /// An integer, truncated to `ty`.
    #[inline(never)]
    pub(super) fn integer_literal(&mut self, ty: TypeId) -> Result<ConstantId> {
        if self.builder.types().is_integer(ty)
            && let Some(value) = self.input.eat_digits()
        {
            return Ok(self.builder.number(ty, value.into()));
        }
        self.rare_integer_literal(ty)
    }

    #[inline(never)]
    fn rare_integer_literal(&mut self, ty: TypeId) -> Result<ConstantId> {
        let (kind, text) = self.input.token();
        let is_integer =
            matches!(self.builder.types()[ty], TypeData::Integer(_) | TypeData::Byte(_));
        if !is_integer || !matches!(kind, Kind::Integer | Kind::HexInteger) {
            return self.builder.not_a_value_of(ty, self.input.here());
        }
        if let Some(value) = str::from_utf8(text).ok().and_then(|text| text.parse().ok()) {
            self.input.advance(text.len());
            return Ok(self.builder.number(ty, value));
        }
        self.integer().map(|value| self.builder.interned().big_number(ty, value))
    }

    /// An integer of any size and sign.
    pub(super) fn integer(&mut self) -> Result<BigInt> {
        if !matches!(self.input.token().0, Kind::Integer | Kind::HexInteger) {
            return self.expected("an integer");
        }
        let parse =
            |digits, radix| BigInt::parse_bytes(digits, radix).expect("the lexer saw digits");
        Ok(match self.bounded_literal()?.as_bytes() {
            [b'u', _, _, digits @ ..] => parse(digits, 16),
            [b's', _, _, digits @ ..] => {
                // The highest set bit is the sign.
                let bits = parse(digits, 16);
                let weight = BigInt::from(u8::from(bits.bits() > 0)) << bits.bits();
                bits - weight
            }
            digits => parse(digits, 10),
        })
    }

    fn bounded_literal(&mut self) -> Result<&'a str> {
        let text = self.input.token().1;
        let span = self.take(text.len());
        if text.len() > MAX_LITERAL_BYTES {
            return unsupported!(span, "a number is longer than {MAX_LITERAL_BYTES} digits");
        }
        Ok(str::from_utf8(text).expect("a number is ASCII"))
    }

    pub(super) fn float_literal(&mut self, ty: TypeId) -> Result<ConstantId> {
        let (form, start) = (self.input.token().0, self.offset());
        let (literal, span) = (self.bounded_literal()?, self.since(start));
        let TypeData::Float(kind) = self.builder.types()[ty] else {
            return self.builder.not_a_value_of(ty, span);
        };
        let is_typed = self.builder.has(features::TYPED_FLOATS);
        let bits = match form {
            Kind::HexFloat => hexadecimal_bits(&literal.as_bytes()[2..], kind),
            Kind::DecimalFloat => {
                let double: f64 = literal.parse().expect("the lexer saw a float");
                match exactly(double.to_bits(), kind) {
                    Some(bits) if double.is_normal() || !is_typed => Some(bits),
                    _ => {
                        let what = "a decimal that its type cannot hold exactly";
                        self.builder.only_in(features::TYPED_FLOATS, span, what);
                        FloatValue::parse(literal, kind)
                    }
                }
            }
            _ => {
                self.builder.only_in(features::TYPED_FLOATS, span, "this way to write a float");
                typed_bits(literal, kind)
            }
        };
        let Some(bits) = bits else { return self.builder.not_a_value_of(ty, span) };
        Ok(match kind.bits() <= u64::BITS {
            true => self.builder.interned().number(ty, bits as i64),
            false => self.builder.interned().big_number(ty, bits.into()),
        })
    }
}

/// The bits of a double in the format `kind`, if that is no wider and holds it exactly.
fn exactly(double: u64, kind: FloatKind) -> Option<u128> {
    if kind == FloatKind::Double {
        return Some(double.into());
    }
    // Converting a NaN would make it quiet, so its bits are moved instead.
    if f64::from_bits(double).is_nan() && kind.bits() < u64::BITS {
        let (infinity, _) = FloatValue::special_bits(kind);
        let (payload, lost) = (double << 12 >> 12, 52 - infinity.trailing_zeros());
        let sign = u128::from(double >> 63) << (kind.bits() - 1);
        return (payload.trailing_zeros() >= lost)
            .then_some(sign | infinity | u128::from(payload >> lost));
    }
    let (bits, is_exact) = FloatValue::from_bits(FloatKind::Double, double.into()).to_bits(kind);
    (is_exact && kind.bits() < u64::BITS).then_some(bits)
}

/// What follows `0x`: a double, or a letter that names a format and then that format's bits.
fn hexadecimal_bits(literal: &[u8], kind: FloatKind) -> Option<u128> {
    let word = |digits| u64::try_from(text::hexadecimal(digits)?).ok().map(u128::from);
    match (literal, kind) {
        ([b'H', digits @ ..], FloatKind::Half) | ([b'R', digits @ ..], FloatKind::BFloat) => {
            word(digits)
        }
        ([b'K', digits @ ..], FloatKind::X86Fp80) => {
            let (high, low) = digits.split_at(digits.len().min(4));
            Some(word(high)? << 64 | word(low)?)
        }
        ([b'L', digits @ ..], FloatKind::Fp128) | ([b'M', digits @ ..], FloatKind::PpcFp128) => {
            let (low, high) = digits.split_at_checked(16).unwrap_or((&[], digits));
            Some(word(high)? << 64 | word(low)?)
        }
        _ => exactly(word(literal)? as u64, kind),
    }
}

/// `f0x7FC00000`, `0x1.8p3`, `+inf`, `-qnan` or `+nan(0x1)`.
fn typed_bits(literal: &str, kind: FloatKind) -> Option<u128> {
    if let Some(digits) = literal.strip_prefix("f0x") {
        let is_whole = digits.len() * 4 == kind.bits() as usize;
        return text::hexadecimal(digits.as_bytes()).filter(|_| is_whole);
    }
    let Some((form, payload)) = literal.split_once("nan") else {
        return FloatValue::parse(literal.trim_start_matches('+'), kind);
    };
    let (_, quiet) = FloatValue::special_bits(kind);
    let infinity = FloatValue::parse(if form.starts_with('-') { "-inf" } else { "inf" }, kind)?;
    let digits = payload.trim_matches(['(', ')']).trim_start_matches("0x");
    let payload = text::hexadecimal(digits.as_bytes())? & (quiet - 1);
    Some(match (form.ends_with('s'), payload) {
        // With no bit set, it would be an infinity.
        (true, 0) => infinity | quiet >> 1,
        (true, _) => infinity | payload,
        (false, _) => infinity | quiet | payload,
    })
}
