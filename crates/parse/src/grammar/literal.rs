//! Numbers and strings as constants.

use std::borrow::Cow;

use irscore_ir::fold::FloatValue;
use irscore_ir::raw::{ConstantData, ConstantId, TypeData, TypeId};
use irscore_ir::{FloatKind, Span};
use num_bigint::BigInt;

use super::tokens::string;
use super::{Parser, UPCOMING};
use crate::failure::Result;
use crate::lex::{Kind, search, text};
use crate::limits::MAX_LITERAL_BYTES;

impl<'a> Parser<'a> {
    /// An integer, truncated to `ty`.
    pub(super) fn integer_literal(&mut self, ty: TypeId) -> Result<ConstantId> {
        if !matches!(self.types()[ty], TypeData::Integer(_) | TypeData::Byte(_)) {
            return self.not_a_value_of(ty, self.here());
        }
        let small = match self.tokens.text() {
            [b'u' | b's', ..] => None,
            [b'-', digits @ ..] => text::decimal::<i64>(digits).map(|magnitude| -magnitude),
            digits => text::decimal(digits),
        };
        match small {
            Some(value) => {
                self.skip();
                Ok(self.small_number(ty, value))
            }
            None => self.big_literal(ty),
        }
    }

    #[inline(always)]
    pub(super) fn small_number(&mut self, ty: TypeId, value: i64) -> ConstantId {
        let key = (ty.index() as u128) << u64::BITS | u128::from(value.cast_unsigned());
        self.recent.numbers.get(key).unwrap_or_else(|| self.new_number(key, ty, value))
    }

    #[inline(never)]
    fn new_number(&mut self, key: u128, ty: TypeId, value: i64) -> ConstantId {
        let constant = self.interned().number(ty, value);
        self.recent.numbers.set(key, constant)
    }

    #[inline(never)]
    fn big_literal(&mut self, ty: TypeId) -> Result<ConstantId> {
        let parse =
            |digits, radix| BigInt::parse_bytes(digits, radix).expect("the lexer saw digits");
        let value = match self.bounded_literal()?.as_bytes() {
            [b'u', _, _, digits @ ..] => parse(digits, 16),
            [b's', _, _, digits @ ..] => {
                // The highest set bit is the sign.
                let bits = parse(digits, 16);
                let weight = BigInt::from(u8::from(bits.bits() > 0)) << bits.bits();
                bits - weight
            }
            digits => parse(digits, 10),
        };
        Ok(self.interned().big_number(ty, value))
    }

    fn bounded_literal(&mut self) -> Result<&'a str> {
        if self.tokens.text().len() > MAX_LITERAL_BYTES {
            return unsupported!(self.here(), "a number is longer than {MAX_LITERAL_BYTES} digits");
        }
        Ok(str::from_utf8(self.bump()).expect("a number is ASCII"))
    }

    pub(super) fn float_literal(&mut self, ty: TypeId) -> Result<ConstantId> {
        let (form, span) = (self.peek(), self.here());
        let TypeData::Float(kind) = self.types()[ty] else { return self.not_a_value_of(ty, span) };
        let literal = self.bounded_literal()?;
        let bits = match form {
            Kind::HexFloat => hexadecimal_bits(&literal.as_bytes()[2..], kind),
            Kind::DecimalFloat => {
                let double: f64 = literal.parse().expect("the lexer saw a float");
                exactly(double.to_bits(), kind).or_else(|| {
                    self.introduced(UPCOMING, span, "a decimal that its type cannot hold exactly");
                    Some(
                        FloatValue::from_bits(FloatKind::Double, double.to_bits().into())
                            .to_bits(kind)
                            .0,
                    )
                })
            }
            _ => {
                self.introduced(UPCOMING, span, "this way to write a float");
                new_form_bits(literal, kind)
            }
        };
        let Some(bits) = bits else { return self.not_a_value_of(ty, span) };
        Ok(match kind.bits() <= u64::BITS {
            true => self.interned().number(ty, bits as i64),
            false => self.interned().big_number(ty, bits.into()),
        })
    }

    /// `c"..."`.
    pub(super) fn string_literal(&mut self) -> Result<ConstantId> {
        self.skip();
        let escaped = self.run(string())?;
        // Most strings have no escape before their closing NUL.
        let (plain, rest) = escaped.split_at(search::run_before(escaped, b'\\'));
        let start = (plain.len() as u64, plain.iter().fold(0, |bits, byte| bits | byte));
        let (len, bits) =
            text::unescaped_bytes(rest).fold(start, |(len, bits), byte| (len + 1, bits | byte));
        let interned = self.interned();
        let ty = interned.types.intern(TypeData::Array { len, element: TypeId::I8 });
        let data = match bits {
            0 => ConstantData::Null,
            _ => ConstantData::Text(interned.strings.intern(Cow::Borrowed(escaped))),
        };
        Ok(interned.constants.intern(ty, data))
    }

    #[cold]
    pub(super) fn not_a_value_of<T>(&self, ty: TypeId, span: Span) -> Result<T> {
        malformed!(span, "{} is not a value of type {}", self.quote(span), self.quote_type(ty))
    }
}

/// The bits of a double in the format `kind`, if that is no wider and holds it exactly.
fn exactly(double: u64, kind: FloatKind) -> Option<u128> {
    if kind == FloatKind::Double {
        return Some(double.into());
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
fn new_form_bits(literal: &str, kind: FloatKind) -> Option<u128> {
    if let Some(digits) = literal.strip_prefix("f0x") {
        let bits = text::hexadecimal(digits.as_bytes())?;
        return (bits.checked_shr(kind.bits()).unwrap_or(0) == 0).then_some(bits);
    }
    // No score tells one NaN from another.
    let number = if literal.contains("nan") { "nan" } else { literal.trim_start_matches('+') };
    Some(FloatValue::parse(number)?.to_bits(kind).0)
}
