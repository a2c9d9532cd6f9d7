//! The instructions and the exactly rounded functions on floats.

use std::cmp::Ordering;

use irscore_ir::fold::FloatValue;
use irscore_ir::{Flag, Flags, FloatKind, Predicate};
use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Category, Float, FloatConvert, Round, Status, StatusAnd};

use super::Lane;
use super::bits::{Bits, ones, signed};
use super::doubt::{Cause, Doubt};

/// Calls a function that is generic over the format. `ppc_fp128` is refused before it gets here.
macro_rules! in_format {
    ($kind:expr, $($function:ident).+($($argument:expr),*)) => {
        match $kind {
            FloatKind::Half => $($function).+::<Half>($($argument),*),
            FloatKind::BFloat => $($function).+::<BFloat>($($argument),*),
            FloatKind::Float => $($function).+::<Single>($($argument),*),
            FloatKind::Double => $($function).+::<Double>($($argument),*),
            FloatKind::X86Fp80 => $($function).+::<X87DoubleExtended>($($argument),*),
            _ => $($function).+::<Quad>($($argument),*),
        }
    };
}

/// The flags that let LLVM round otherwise than the operations are written.
const LOOSE: Flags = Flags::of(&[
    Flag::Reassociate,
    Flag::AllowReciprocal,
    Flag::Contract,
    Flag::ApproximateFunctions,
]);

const NEAREST: Round = Round::NearestTiesToEven;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Fma,
    /// Fused or not, as LLVM likes.
    MulAdd,
    Sqrt,
    Round(Round),
    /// The lesser or the greater operand, or the one that is a number.
    Number(Ordering),
    /// The lesser or the greater operand, or NaN.
    Extreme(Ordering),
    Negate,
    Abs,
    CopySign,
    Compare(Predicate),
    Convert(FloatKind),
    ToInteger {
        is_signed: bool,
        saturates: bool,
        width: u32,
    },
    FromInteger {
        is_signed: bool,
        width: u32,
    },
}

/// An operation whose float operands, or else whose result, are of one `kind`.
#[derive(Clone, Copy)]
pub struct FloatOperation {
    pub function: Function,
    pub flags: Flags,
    pub kind: FloatKind,
}

impl FloatOperation {
    pub fn apply(self, operands: &[&Lane]) -> Lane {
        in_format!(self.kind, self.apply_in(operands)).unwrap_or_else(Lane::unknown)
    }

    fn apply_in<F: Float + FloatConvert<Quad>>(self, operands: &[&Lane]) -> Result<Lane, Doubt> {
        if let Some(doubt) = Doubt::among(operands.iter().copied()).filter(|it| it.is_poison()) {
            return Err(doubt);
        }
        match self.function {
            Function::FromInteger { is_signed, width } => {
                return self.convert_integer::<F>(&operands[0].known()?, is_signed, width);
            }
            Function::Negate | Function::Abs | Function::CopySign => {
                return self.sign::<F>(operands);
            }
            _ => {}
        }
        let mut floats = [F::ZERO; 3];
        for (float, lane) in floats.iter_mut().zip(operands) {
            *float = self.read(lane)?;
        }
        let [a, b, c] = floats;
        let result = match self.function {
            Function::Add => a + b,
            Function::Sub => a - b,
            Function::Mul => a * b,
            Function::Div => a / b,
            Function::Rem => Status::OK.and(a.c_fmod(b).value),
            Function::MulAdd if !is_same(a.mul_add(b, c).value, ((a * b).value + c).value) => {
                return Err(Cause::Rounding.into());
            }
            Function::Fma | Function::MulAdd => a.mul_add(b, c),
            Function::Sqrt => square_root(a),
            Function::Round(round) => Status::OK.and(a.round_to_integral(round).value),
            Function::Number(_) if a.is_signaling() || b.is_signaling() => {
                return Err(Cause::Nan.into());
            }
            Function::Number(_) if a.is_nan() || b.is_nan() => {
                Status::OK.and(if a.is_nan() { b } else { a })
            }
            Function::Number(_) if a == b && !is_same(a, b) => return Ok(either_zero::<F>()),
            Function::Number(order) | Function::Extreme(order) => {
                Status::OK.and(if order.is_lt() { a.minimum(b) } else { a.maximum(b) })
            }
            Function::Compare(predicate) => return Ok(holds(predicate, a.partial_cmp(&b)).into()),
            Function::ToInteger { is_signed, saturates, width } => {
                return to_integer(a, is_signed, saturates, width);
            }
            Function::Convert(kind) => {
                return in_format!(kind, self.convert(a.convert(&mut false).value, kind));
            }
            _ => Status::OK.and(a),
        };
        self.write(result)
    }

    /// Reads an operand. Its bits need not all be known, if the open ones cannot matter.
    fn read<F: Float>(self, lane: &Lane) -> Result<F, Doubt> {
        let ignores_sign = self.flags.contains(Flag::NoSignedZeros)
            || matches!(self.function, Function::Compare(_) | Function::ToInteger { .. });
        let float = match lane {
            Lane::Number(bits) => F::from_bits((*bits).into()),
            _ => {
                let bits = lane.bits(F::BITS as u32);
                let float = F::from_bits(bits.value.to_u128().unwrap_or_default());
                match bits.doubt {
                    Some(doubt) if doubt.cause == Cause::Nan && float.is_nan() => {}
                    Some(_) if ignores_sign && float.is_zero() && bits.unknown == sign::<F>() => {}
                    Some(doubt) if self.excludes(F::NAN) || self.excludes(F::INFINITY) => {
                        return Err(doubt.poisoned());
                    }
                    Some(doubt) => return Err(doubt),
                    None => {}
                }
                float
            }
        };
        if self.excludes(float) { Err(Cause::Flag.into()) } else { Ok(float) }
    }

    fn excludes<F: Float>(self, float: F) -> bool {
        self.flags.contains(Flag::NoNans) && float.is_nan()
            || self.flags.contains(Flag::NoInfinities) && float.is_infinite()
    }

    fn write<F: Float>(self, StatusAnd { status, value }: StatusAnd<F>) -> Result<Lane, Doubt> {
        if self.excludes(value) {
            Err(Cause::Flag.into())
        } else if value.is_nan() {
            let open = sign::<F>() | ones(F::PRECISION as u32 - 2);
            Ok(Bits::new(F::NAN.to_bits().into(), open, Some(Cause::Nan.into())).into())
        } else if status.contains(Status::INEXACT) && !self.flags.intersection(LOOSE).is_empty() {
            Err(Cause::Rounding.into())
        } else if value.is_zero() && self.flags.contains(Flag::NoSignedZeros) {
            Ok(either_zero::<F>())
        } else {
            let bits = value.to_bits();
            Ok(u64::try_from(bits).map_or_else(|_| Bits::known(bits.into()).into(), Lane::Number))
        }
    }

    /// The operations that change only the sign bit, even of a NaN.
    fn sign<F: Float>(self, operands: &[&Lane]) -> Result<Lane, Doubt> {
        if !self.flags.is_empty() {
            operands.iter().try_for_each(|lane| self.read::<F>(lane).map(drop))?;
        }
        let (width, sign) = (F::BITS as u32, sign::<F>());
        let rest = operands[0].bits(width);
        let source = match self.function {
            Function::Negate => Bits { value: !&rest.value, ..rest.clone() },
            Function::CopySign => operands[operands.len() - 1].bits(width),
            _ => Bits::known(BigInt::ZERO),
        };
        if self.flags.contains(Flag::NoSignedZeros) && (rest.possible() & !&sign).is_zero() {
            return Ok(either_zero::<F>());
        }
        let join = |rest: BigInt, source: BigInt| rest & !&sign | source & &sign;
        let doubt = Doubt::worst([rest.doubt, source.doubt]);
        Ok(Bits::new(join(rest.value, source.value), join(rest.unknown, source.unknown), doubt)
            .into())
    }

    fn convert<To: Float>(self, float: Quad, kind: FloatKind) -> Result<Lane, Doubt> {
        let (bits, is_exact) =
            FloatValue::from_bits(FloatKind::Fp128, float.to_bits()).to_bits(kind);
        self.write(if is_exact { Status::OK } else { Status::INEXACT }.and(To::from_bits(bits)))
    }

    fn convert_integer<F: Float>(
        self,
        bits: &BigInt,
        is_signed: bool,
        width: u32,
    ) -> Result<Lane, Doubt> {
        if self.flags.contains(Flag::NonNegative) && signed(bits, width).is_negative() {
            return Err(Cause::Flag.into());
        }
        let number = if is_signed { signed(bits, width) } else { bits.clone() };
        let float = nearest::<F>(&number.abs(), 0, false).value;
        self.write(Status::OK.and(if number.is_negative() { -float } else { float }))
    }
}

fn sign<F: Float>() -> BigInt {
    BigInt::one() << (F::BITS - 1)
}

fn either_zero<F: Float>() -> Lane {
    Bits::new(BigInt::ZERO, sign::<F>(), Some(Cause::ZeroSign.into())).into()
}

fn is_same<F: Float>(a: F, b: F) -> bool {
    a.bitwise_eq(b) || a.is_nan() && b.is_nan()
}

fn holds(predicate: Predicate, order: Option<Ordering>) -> bool {
    use Predicate::*;
    match order {
        None => matches!(predicate, Ueq | Une | Ugt | Uge | Ult | Ule | Uno | True),
        Some(Ordering::Less) => matches!(predicate, One | Une | Olt | Ult | Ole | Ule | Ord | True),
        Some(Ordering::Equal) => {
            matches!(predicate, Oeq | Ueq | Oge | Uge | Ole | Ule | Ord | True)
        }
        Some(Ordering::Greater) => {
            matches!(predicate, One | Une | Ogt | Ugt | Oge | Uge | Ord | True)
        }
    }
}

/// The magnitude of a finite float, as an integer and the power of two that scales it.
pub fn decompose<F: Float>(float: F) -> (BigInt, i32) {
    let exponent = if float.is_zero() { 0 } else { float.ilogb() + 1 - F::PRECISION as i32 };
    (float.abs().scalbn(-exponent).to_u128(128).value.into(), exponent)
}

/// The float nearest to `magnitude` times two to the `exponent`, or to a little more than that.
fn nearest<F: Float>(magnitude: &BigInt, exponent: i32, is_more: bool) -> StatusAnd<F> {
    let dropped = magnitude.bits().saturating_sub(128);
    let is_more = is_more || magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let kept = (magnitude >> dropped).to_u128().unwrap_or_default() | u128::from(is_more);
    F::from_u128_r(kept, NEAREST).map(|float| float.scalbn(exponent + dropped as i32))
}

fn square_root<F: Float>(float: F) -> StatusAnd<F> {
    if float.is_negative() && !float.is_zero() {
        return Status::OK.and(F::NAN);
    } else if !float.is_finite_non_zero() {
        return Status::OK.and(float);
    }
    // The root gets a few more bits than the format has, and the exponent becomes even.
    let (magnitude, exponent) = decompose(float);
    let shift = F::PRECISION as i32 + 6;
    let shift = shift + (exponent - shift).rem_euclid(2);
    let square = magnitude << shift;
    let root = square.sqrt();
    nearest(&root, (exponent - shift) / 2, &root * &root != square)
}

fn to_integer<F: Float>(
    float: F,
    is_signed: bool,
    saturates: bool,
    width: u32,
) -> Result<Lane, Doubt> {
    let magnitude = match float.category() {
        Category::NaN if saturates => BigInt::ZERO,
        Category::NaN | Category::Infinity => BigInt::one() << (width + 1),
        _ => match decompose(float) {
            (magnitude, exponent @ 0..) => magnitude << exponent,
            (magnitude, exponent) => magnitude >> -exponent,
        },
    };
    let number = if float.is_negative() { -magnitude } else { magnitude };
    let most = ones(width - u32::from(is_signed));
    let fitted = number.clone().clamp(if is_signed { !&most } else { BigInt::ZERO }, most);
    if saturates || fitted == number {
        Ok(Lane::wrapping(fitted, width))
    } else {
        Err(Cause::Conversion.into())
    }
}

/// The value of `bits` in the widest format.
pub fn widen(kind: FloatKind, bits: &BigInt) -> Quad {
    let float = FloatValue::from_bits(kind, bits.to_u128().unwrap_or_default());
    Quad::from_bits(float.to_bits(FloatKind::Fp128).0)
}

/// Whether a float is in one of the `classes`, as `nofpclass` and `llvm.is.fpclass` number them.
pub fn is_in_class(kind: FloatKind, lane: &Lane, classes: u64) -> Result<bool, Doubt> {
    let bits = lane.bits(kind.bits());
    let is_in = |bits: &BigInt| classes & in_format!(kind, class(bits)) != 0;
    let answer = is_in(&bits.value);
    match bits.doubt {
        None => Ok(answer),
        Some(doubt) if doubt.is_poison() => Err(doubt),
        Some(_) if widen(kind, &bits.value).is_nan() && matches!(classes & 3, 0 | 3) => Ok(answer),
        Some(_)
            if bits.unknown.magnitude().count_ones() == 1 && is_in(&bits.possible()) == answer =>
        {
            Ok(answer)
        }
        Some(doubt) => Err(doubt),
    }
}

fn class<F: Float>(bits: &BigInt) -> u64 {
    let float = F::from_bits(bits.to_u128().unwrap_or_default());
    let steps_from_zero = match float.category() {
        Category::NaN => return if float.is_signaling() { 1 } else { 2 },
        Category::Zero => 0,
        Category::Normal if float.is_denormal() => 1,
        Category::Normal => 2,
        Category::Infinity => 3,
    };
    if float.is_negative() { 0x20 >> steps_from_zero } else { 0x40 << steps_from_zero }
}
