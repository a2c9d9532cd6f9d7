//! Numbers of any width, whose bits are each known or not.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::doubt::{Cause, Doubt, Severity};
use super::{Lane, Lanes};
use crate::memory::ObjectId;

/// What is known of a lane.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bits {
    /// The known bits as an unsigned number, with zero for the others.
    pub value: BigInt,
    /// The bits that are not known. All of them are, in poison.
    pub unknown: BigInt,
    /// There is one if any bit is unknown.
    pub doubt: Option<Doubt>,
    pub relation: Option<Relation>,
}

/// What is known of a value besides its bits.
///
/// A vectorized loop first tests whether its arrays overlap. Each step of that test depends on
/// where they lie, but the answer does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// It is true just if the first object lies below the second.
    Below(ObjectId, ObjectId),
    /// As an unsigned number it is no less than this.
    AtLeast(u64),
}

/// The number whose low `width` bits are set.
pub fn ones(width: u32) -> BigInt {
    (BigInt::one() << width) - 1
}

/// The `width` bits of `unsigned`, read as a signed number.
pub fn signed(unsigned: &BigInt, width: u32) -> BigInt {
    if unsigned.bit((width - 1).into()) {
        unsigned - (BigInt::one() << width)
    } else {
        unsigned.clone()
    }
}

impl Bits {
    pub fn known(value: BigInt) -> Self {
        Self { value, unknown: BigInt::ZERO, doubt: None, relation: None }
    }

    /// `value`, except for the `unknown` bits. Without any such bits, `doubt` is dropped.
    pub fn new(value: BigInt, unknown: BigInt, doubt: Option<Doubt>) -> Self {
        let doubt = doubt.filter(|_| !unknown.is_zero());
        Self { value: value & !&unknown, unknown, doubt, relation: None }
    }

    /// A number of which only the sign is known, and that it is not zero.
    pub fn nonzero(is_negative: bool, width: u32, cause: Cause) -> Self {
        let bits = Self::new(
            BigInt::from(is_negative) << (width - 1),
            ones(width - 1),
            Some(cause.into()),
        );
        Self { relation: (!is_negative).then_some(Relation::AtLeast(1)), ..bits }
    }

    /// Moves the known and the unknown bits alike, as a shift or an extension does.
    pub fn rearrange(&self, rearrange: impl Fn(&BigInt) -> BigInt) -> Lane {
        match self.doubt {
            Some(doubt) if doubt.is_poison() => Lane::unknown(doubt),
            doubt => Self::new(rearrange(&self.value), rearrange(&self.unknown), doubt).into(),
        }
    }

    /// The bits that may be set.
    pub fn possible(&self) -> BigInt {
        &self.value | &self.unknown
    }

    /// The least and the greatest that it can be, as an unsigned and as a signed number. What
    /// overflows for any choice of the unknown bits does so for one of these.
    pub fn extremes(&self, width: u32) -> Vec<BigInt> {
        let sign = &self.unknown & (BigInt::one() << (width - 1));
        let mut least = self.value.clone();
        if let Some(Relation::AtLeast(bound)) = self.relation {
            least = least.max(bound.into());
        }
        let mut extremes = vec![
            least.clone(),
            (&self.value | &sign).max(least),
            self.possible() ^ sign,
            self.possible(),
        ];
        extremes.dedup();
        extremes
    }
}

/// Reads the bits of `lanes`, which are `from` wide, as lanes that are `to` wide.
pub fn regroup(lanes: &[Lane], from: u32, to: u32, is_big_endian: bool) -> Lanes {
    let (from_width, to_width) = (u64::from(from), u64::from(to));
    let total = lanes.len() as u64 * from_width;
    let position = |index: u64, count: u64| if is_big_endian { count - 1 - index } else { index };
    let lane = |index| {
        let start = position(index, total / to_width) * to_width;
        let (mut value, mut unknown, mut doubt) = (BigInt::ZERO, BigInt::ZERO, None);
        for part in start / from_width..(start + to_width).div_ceil(from_width) {
            let bits = lanes[position(part, lanes.len() as u64) as usize].bits(from);
            let place = |bits: BigInt| match (part * from_width).checked_sub(start) {
                Some(up) => bits << up,
                None => bits >> (start - part * from_width),
            };
            value |= place(bits.value);
            unknown |= place(bits.unknown);
            doubt = Doubt::worst([doubt, bits.doubt]);
        }
        Bits { value, unknown, doubt, relation: None }.rearrange(|bits| bits & ones(to))
    };
    (0..total / to_width).map(lane).collect()
}

pub fn freeze(lane: &Lane) -> Lane {
    match lane {
        Lane::Other(bits) if bits.doubt.is_some_and(|it| it.severity > Severity::Chosen) => {
            Bits { doubt: Some(Cause::Freeze.into()), ..(**bits).clone() }.into()
        }
        _ => lane.clone(),
    }
}

pub fn select(condition: &Lane, if_true: &Lane, if_false: &Lane) -> Lane {
    match condition {
        Lane::Number(0) => if_false.clone(),
        Lane::Number(_) => if_true.clone(),
        _ => match (Doubt::among([condition, if_true, if_false]), if_true, if_false) {
            (Some(doubt), ..) if doubt.is_poison() => Lane::unknown(doubt),
            (_, Lane::Number(_) | Lane::Address(_), _) if if_true == if_false => if_true.clone(),
            (_, _, Lane::Number(0)) if are_opposite(condition, if_true) => Lane::ZERO,
            (_, Lane::Number(1), _) if are_opposite(condition, if_false) => true.into(),
            (doubt, Lane::Number(a), Lane::Number(b)) => {
                Bits::new((*a).into(), (a ^ b).into(), doubt).into()
            }
            (doubt, ..) => Lane::unknown(doubt.unwrap_or(Cause::Undef.into())),
        },
    }
}

/// Whether just one of two conditions is true, wherever the objects lie.
pub fn are_opposite(left: &Lane, right: &Lane) -> bool {
    let (Lane::Other(left), Lane::Other(right)) = (left, right) else { return false };
    matches!(left.relation, Some(Relation::Below(a, b)) if right.relation == Some(Relation::Below(b, a)))
}
