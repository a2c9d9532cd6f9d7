//! The instructions on integers.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use irscore_ir::{Flag, Flags, Opcode, Predicate};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::bits::{Bits, are_opposite, ones, signed};
use super::doubt::{Cause, Doubt};
use super::{Lane, Pointer, sign_extend, truncate};
use crate::stop::{Result, Stop};

/// A type that holds the exact result of an operation: `i128` for up to 64 bits, or `BigInt`.
trait Exact:
    Clone
    + Ord
    + Signed
    + ToPrimitive
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    fn times(self, other: Self) -> Self;

    #[inline(always)]
    fn low(self, width: u32) -> Self {
        self & ((Self::one() << width) - Self::one())
    }

    #[inline(always)]
    fn signed(self, width: u32) -> Self {
        let sign = Self::one() << (width - 1);
        (self.low(width) ^ sign.clone()) - sign
    }
}

impl Exact for i128 {
    /// A product that wraps is negative, so it is still seen not to fit.
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }
}

impl Exact for BigInt {
    fn times(self, other: Self) -> Self {
        self * other
    }
}

/// Why an operation on known numbers gives none.
enum Failure {
    Poison(Cause),
    Undefined(&'static str),
}

/// An operation on two integers of one width.
#[derive(Clone, Copy)]
pub struct Binary {
    pub opcode: Opcode,
    pub flags: Flags,
    pub width: u32,
}

impl Binary {
    pub fn new(opcode: Opcode, width: u32) -> Self {
        Self { opcode, flags: Flags::EMPTY, width }
    }

    #[inline(always)]
    pub fn apply(self, left: &Lane, right: &Lane) -> Result<Lane> {
        if let (&Lane::Number(a), &Lane::Number(b), ..=64) = (left, right, self.width)
            && let Ok(result) = self.exact(i128::from(a), i128::from(b))
        {
            return Ok(Lane::Number(result as u64));
        }
        self.apply_slowly(left, right)
    }

    #[inline(always)]
    fn exact<N: Exact>(self, a: N, b: N) -> Result<N, Failure> {
        let Self { opcode, flags, width } = self;
        let signed = |number: &N| number.clone().signed(width);
        let keeps = |flag, holds: &dyn Fn() -> bool| match !flags.contains(flag) || holds() {
            true => Ok(()),
            false => Err(Failure::Poison(Cause::Flag)),
        };
        let result = match opcode {
            Opcode::Add | Opcode::Sub | Opcode::Mul => {
                let apply = |a: N, b: N| match opcode {
                    Opcode::Add => a + b,
                    Opcode::Sub => a - b,
                    _ => a.times(b),
                };
                let result = apply(a.clone(), b.clone());
                keeps(Flag::NoUnsignedWrap, &|| result.clone().low(width) == result)?;
                keeps(Flag::NoSignedWrap, &|| apply(signed(&a), signed(&b)) == signed(&result))?;
                result
            }
            Opcode::Shl | Opcode::LShr | Opcode::AShr => {
                let by = b.to_u32().filter(|&by| by < width);
                let by = by.ok_or(Failure::Poison(Cause::Shift))?;
                keeps(Flag::Exact, &|| a.clone().low(by).is_zero())?;
                keeps(Flag::NoUnsignedWrap, &|| (a.clone() >> (width - by)).is_zero())?;
                keeps(Flag::NoSignedWrap, &|| a.clone().signed(width - by) == signed(&a))?;
                match opcode {
                    Opcode::Shl => a << by,
                    Opcode::LShr => a >> by,
                    _ => signed(&a) >> by,
                }
            }
            Opcode::And => a & b,
            Opcode::Xor => a ^ b,
            Opcode::Or => {
                keeps(Flag::Disjoint, &|| (a.clone() & b.clone()).is_zero())?;
                a | b
            }
            _ if b.is_zero() => return Err(Failure::Undefined("division by zero")),
            _ => {
                let is_signed = matches!(opcode, Opcode::SDiv | Opcode::SRem);
                let (a, b) = if is_signed { (signed(&a), signed(&b)) } else { (a, b) };
                if b == -N::one() && a == -(N::one() << (width - 1)) {
                    return Err(Failure::Undefined("the least number is divided by -1"));
                }
                keeps(Flag::Exact, &|| (a.clone() % b.clone()).is_zero())?;
                if matches!(opcode, Opcode::UDiv | Opcode::SDiv) { a / b } else { a % b }
            }
        };
        Ok(result.low(width))
    }

    #[inline(never)]
    fn apply_slowly(self, left: &Lane, right: &Lane) -> Result<Lane> {
        if let Some(lane) = self.on_addresses(left, right) {
            return Ok(lane);
        }
        let (a, b) = (left.bits(self.width), right.bits(self.width));
        let Some(doubt) = Doubt::worst([a.doubt, b.doubt]) else {
            return match self.exact(a.value, b.value) {
                Ok(result) => Ok(Bits::known(result).into()),
                Err(Failure::Poison(cause)) => Ok(Lane::unknown(cause)),
                Err(Failure::Undefined(why)) => Err(Stop::undefined(why)),
            };
        };
        let mut is_poison = doubt.is_poison();
        for (a, b) in pairs_of_extremes(&a, &b, self.width) {
            match self.exact(a, b) {
                Ok(_) => {}
                Err(Failure::Poison(_)) => is_poison = true,
                Err(Failure::Undefined(_)) => {
                    return Err(Stop::doubtful("whether the division is defined", doubt));
                }
            }
        }
        Ok(if is_poison { Lane::unknown(doubt.poisoned()) } else { self.on_bits(&a, &b, doubt) })
    }

    /// The results that keep an address whole, or that no longer depend on one.
    fn on_addresses(self, left: &Lane, right: &Lane) -> Option<Lane> {
        use Lane::{Address, Number};
        let width = self.width.min(64);
        let at = |pointer: &Pointer, offset: u64| {
            Address(Pointer { offset: sign_extend(offset, width).cast_unsigned(), ..*pointer })
        };
        let is_low = |pointer: &Pointer, bits: u64| truncate(bits, width) < pointer.align.bytes();
        Some(match (self.opcode, left, right) {
            (Opcode::Add, Address(a), Number(b)) | (Opcode::Add, Number(b), Address(a)) => {
                at(a, a.offset.wrapping_add(*b))
            }
            (Opcode::Sub, Address(a), Number(b)) => at(a, a.offset.wrapping_sub(*b)),
            (Opcode::Sub, Address(a), Address(b)) if a.object == b.object => {
                let difference = [a, b].map(|it| i128::from(it.offset.cast_signed()));
                match difference[0] - difference[1] {
                    ..0 if self.flags.contains(Flag::NoUnsignedWrap) => Lane::unknown(Cause::Flag),
                    difference => Number(truncate(difference as u64, width)),
                }
            }
            (Opcode::And, Address(a), Number(b)) if is_low(a, !b) => at(a, a.offset & b),
            (Opcode::Or, Address(a), Number(b)) if is_low(a, *b) && a.offset & b == 0 => {
                at(a, a.offset | b)
            }
            (Opcode::URem, Address(a), Number(b)) if b.is_power_of_two() && is_low(a, b - 1) => {
                Number(a.offset & (b - 1))
            }
            (Opcode::And, ..) if are_opposite(left, right) => false.into(),
            (Opcode::Or, ..) if are_opposite(left, right) => true.into(),
            _ => return None,
        })
    }

    /// What is known of a result that is not poison, when some bits of the operands are unknown.
    fn on_bits(self, a: &Bits, b: &Bits, doubt: Doubt) -> Lane {
        let plain = Self::new(self.opcode, self.width);
        let exact = |a: &BigInt| plain.exact(a.clone(), b.value.clone()).unwrap_or_default();
        let either = &a.unknown | &b.unknown;
        let unknown = match self.opcode {
            Opcode::And => either & a.possible() & b.possible(),
            Opcode::Or => either & !&a.value & !&b.value,
            Opcode::Xor => either,
            Opcode::Shl | Opcode::LShr | Opcode::AShr if b.doubt.is_none() => exact(&a.unknown),
            Opcode::Mul if a.possible().is_zero() || b.possible().is_zero() => BigInt::ZERO,
            // A carry goes only upward.
            Opcode::Add | Opcode::Sub | Opcode::Mul => (-&either | either) & ones(self.width),
            _ => return Lane::unknown(doubt),
        };
        Bits::new(exact(&a.value), unknown, Some(doubt)).into()
    }
}

fn pairs_of_extremes(a: &Bits, b: &Bits, width: u32) -> Vec<(BigInt, BigInt)> {
    let (a, b) = (a.extremes(width), b.extremes(width));
    a.iter().flat_map(|a| b.iter().map(|b| (a.clone(), b.clone()))).collect()
}

/// An `icmp`.
#[derive(Clone, Copy)]
pub struct Compare {
    pub predicate: Predicate,
    pub flags: Flags,
    pub width: u32,
}

impl Compare {
    pub fn new(predicate: Predicate, width: u32) -> Self {
        Self { predicate, flags: Flags::EMPTY, width }
    }

    pub fn is_signed(self) -> bool {
        matches!(self.predicate, Predicate::Sgt | Predicate::Sge | Predicate::Slt | Predicate::Sle)
    }

    pub fn is_equality(self) -> bool {
        matches!(self.predicate, Predicate::Eq | Predicate::Ne)
    }

    /// Whether it is true of operands in this order.
    #[inline(always)]
    pub fn holds(self, order: Ordering) -> bool {
        match self.predicate {
            Predicate::Eq => order.is_eq(),
            Predicate::Sgt | Predicate::Ugt => order.is_gt(),
            Predicate::Sge | Predicate::Uge => order.is_ge(),
            Predicate::Slt | Predicate::Ult => order.is_lt(),
            Predicate::Sle | Predicate::Ule => order.is_le(),
            _ => order.is_ne(),
        }
    }

    #[inline(always)]
    pub fn apply(self, left: &Lane, right: &Lane) -> Lane {
        if let (&Lane::Number(a), &Lane::Number(b), ..=64) = (left, right, self.width)
            && let Some(truth) = self.exact(i128::from(a), i128::from(b))
        {
            return truth.into();
        }
        self.on_bits(&left.bits(self.width), &right.bits(self.width))
    }

    /// Gives nothing for poison.
    #[inline(always)]
    fn exact<N: Exact>(self, a: N, b: N) -> Option<bool> {
        let signed = (a.clone().signed(self.width), b.clone().signed(self.width));
        if self.flags.contains(Flag::SameSign) && signed.0.is_negative() != signed.1.is_negative() {
            return None;
        }
        Some(self.holds(if self.is_signed() { signed.0.cmp(&signed.1) } else { a.cmp(&b) }))
    }

    #[inline(never)]
    fn on_bits(self, a: &Bits, b: &Bits) -> Lane {
        let pairs = pairs_of_extremes(a, b, self.width);
        let answers: Option<Vec<_>> = pairs.into_iter().map(|(a, b)| self.exact(a, b)).collect();
        let (doubt, answers) = match (Doubt::worst([a.doubt, b.doubt]), answers) {
            (None, None) => return Lane::unknown(Cause::Flag),
            (None, Some(answers)) => return answers[0].into(),
            (Some(doubt), Some(answers)) if !doubt.is_poison() => (doubt, answers),
            (Some(doubt), _) => return Lane::unknown(doubt.poisoned()),
        };
        let differ = || {
            !((&a.value ^ &b.value) & !&a.unknown & !&b.unknown).is_zero()
                || a.extremes(self.width)[0] > b.possible()
        };
        let agree = || answers.iter().all(|&answer| answer == answers[0]);
        let is_certain = if self.is_equality() { differ() } else { agree() };
        if is_certain { answers[0].into() } else { Lane::unknown(doubt) }
    }
}

/// A change of width: `trunc`, `zext`, `sext`, or a cast between a pointer and an integer.
#[derive(Clone, Copy)]
pub struct Resize {
    pub is_signed: bool,
    pub flags: Flags,
    pub from: u32,
    pub to: u32,
}

impl Resize {
    #[inline(always)]
    pub fn apply(self, lane: &Lane) -> Lane {
        if let (&Lane::Number(number), ..=64, ..=64) = (lane, self.from, self.to)
            && self.keeps_flags(i128::from(number))
        {
            let signed = sign_extend(number, self.from).cast_unsigned();
            return Lane::Number(truncate(if self.is_signed { signed } else { number }, self.to));
        }
        self.apply_slowly(lane)
    }

    #[inline(always)]
    fn keeps_flags<N: Exact>(self, number: N) -> bool {
        let signed = |width| number.clone().signed(width);
        !(self.flags.contains(Flag::NonNegative) && signed(self.from).is_negative()
            || self.flags.contains(Flag::NoUnsignedWrap) && number.clone().low(self.to) != number
            || self.flags.contains(Flag::NoSignedWrap) && signed(self.to) != signed(self.from))
    }

    #[inline(never)]
    fn apply_slowly(self, lane: &Lane) -> Lane {
        if self.from == self.to && self.flags.is_empty() {
            return lane.clone();
        }
        let bits = lane.bits(self.from);
        if !bits.extremes(self.from).into_iter().all(|it| self.keeps_flags(it)) {
            return Lane::unknown(bits.doubt.map_or(Cause::Flag.into(), Doubt::poisoned));
        }
        let extend = |it: &BigInt| if self.is_signed { signed(it, self.from) } else { it.clone() };
        bits.rearrange(|it| extend(it) & ones(self.to))
    }
}
