//! Floating-point constants.

use irscore_ir::FloatKind;
use irscore_ir::fold::FloatValue;
use irscore_ir::tables::features;

use crate::spelling::Hex;
use crate::writer::Writer;

impl Writer<'_> {
    /// The value with these bits, which may be sign-extended.
    pub fn float(&mut self, kind: FloatKind, bits: u128) {
        let (low, high) = (bits as u64, (bits >> u64::BITS) as u64);
        match kind {
            _ if self.version.has(features::TYPED_FLOATS) => self.typed_float(kind, bits),
            FloatKind::Half => put!(self, "0xH", Hex(low & 0xFFFF, 4)),
            FloatKind::BFloat => put!(self, "0xR", Hex(low & 0xFFFF, 4)),
            FloatKind::Float => self.double(widen(low as u32)),
            FloatKind::X86Fp80 => put!(self, "0xK", Hex(high & 0xFFFF, 4), Hex(low, 16)),
            FloatKind::Fp128 => put!(self, "0xL", Hex(low, 16), Hex(high, 16)),
            FloatKind::PpcFp128 => put!(self, "0xM", Hex(low, 16), Hex(high, 16)),
            _ => self.double(low),
        }
    }

    /// A name, six digits if those give the value back in its own type, or else its bits.
    fn typed_float(&mut self, kind: FloatKind, bits: u128) {
        let bits = bits & u128::MAX >> (u128::BITS - kind.bits());
        let (infinity, quiet) = FloatValue::special_bits(kind);
        let sign_bit = 1 << infinity.ilog2() << 1;
        let (sign, payload) = (if bits & sign_bit == 0 { "+" } else { "-" }, bits & (quiet - 1));
        let text = match bits & !sign_bit & !payload ^ infinity {
            0 if payload == 0 => format!("{sign}inf"),
            0 => format!("{sign}snan({payload:#X})"),
            rest if rest == quiet && payload == 0 => format!("{sign}qnan"),
            rest if rest == quiet => format!("{sign}nan({payload:#X})"),
            _ => Some(FloatValue::digits(kind, bits))
                .filter(|digits| FloatValue::parse(digits, kind) == Some(bits))
                .unwrap_or_else(|| format!("f0x{bits:00$X}", kind.bits() as usize / 4)),
        };
        put!(self, text.as_str());
    }

    /// Decimal is for values that six digits give exactly.
    fn double(&mut self, bits: u64) {
        let value = f64::from_bits(bits);
        let is_exact = |text: &String| text.parse() == Ok(value);
        // Rust's digits rule most values out quickly. LLVM's own are not always the nearest.
        let may_be_short = value.is_finite() && is_exact(&format!("{value:.5e}"));
        let llvm_digits = || FloatValue::digits(FloatKind::Double, bits.into());
        match may_be_short.then(llvm_digits).filter(is_exact) {
            Some(text) => put!(self, text.as_str()),
            None => put!(self, "0x", Hex(bits, 1)),
        }
    }
}

/// The bits of a `float` as a `double`. A cast could change a NaN.
fn widen(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    let (sign, payload) = (u64::from(bits >> 31), u64::from(bits & 0x7F_FFFF));
    sign << 63 | f64::INFINITY.to_bits() | payload << 29
}
