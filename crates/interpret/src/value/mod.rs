//! Values, and the operations on them that need no memory.
//!
//! Every value is a flat list of [`Lane`]s: one for a scalar, and one for each scalar in a vector,
//! an array or a struct. A lane does not know its type. Each operation is told the widths.

pub mod bits;
pub mod doubt;
pub mod float;
pub mod integer;

use std::rc::Rc;

use irscore_ir::raw::Align;
use num_bigint::BigInt;
use smallvec::SmallVec;

use self::bits::{Bits, ones};
use self::doubt::{Cause, Doubt};
use crate::memory::{Access, ObjectId};
use crate::stop::{Result, Stop};

/// The lanes of one value.
pub type Lanes = SmallVec<[Lane; 1]>;

/// One integer, float or pointer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lane {
    /// Known bits that fit in a word. As a pointer, it points to no object.
    Number(u64),
    /// A pointer to an object, or an integer that was made of all its bits.
    Address(Pointer),
    /// A larger number, or one that is not wholly known.
    Other(Rc<Bits>),
}

/// A place in an object, or outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub object: ObjectId,
    pub offset: u64,
    /// The object's alignment, which tells the low bits of the address.
    pub align: Align,
    /// What the attributes of a parameter allow through this pointer.
    pub allowed: Access,
}

impl Pointer {
    /// The pointer `bytes` further on.
    pub fn plus(self, bytes: u64) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }

    /// The alignment that it is sure to have.
    pub fn alignment(self) -> u64 {
        1 << self.offset.trailing_zeros().min(self.align.0.into())
    }
}

impl Lane {
    pub const ZERO: Self = Self::Number(0);

    /// A lane of which no bit is known.
    pub fn unknown(doubt: impl Into<Doubt>) -> Self {
        Bits::new(BigInt::ZERO, BigInt::from(-1), Some(doubt.into())).into()
    }

    /// The low `width` bits of `number`.
    pub fn wrapping(number: impl Into<BigInt>, width: u32) -> Self {
        Bits::known(number.into() & ones(width)).into()
    }

    /// Why it is not one known number, if it is not.
    pub fn doubt(&self) -> Option<Doubt> {
        match self {
            Self::Number(_) => None,
            Self::Address(_) => Some(Cause::Address.into()),
            Self::Other(bits) => bits.doubt,
        }
    }

    pub fn address(&self) -> Option<Pointer> {
        if let Self::Address(pointer) = self { Some(*pointer) } else { None }
    }

    /// Lifts what attributes have ruled out for a pointer.
    pub fn allow_all(&mut self) {
        if let Self::Address(pointer) = self {
            pointer.allowed = Access::Both;
        }
    }

    pub fn is_poison(&self) -> bool {
        self.doubt().is_some_and(Doubt::is_poison)
    }

    /// What is known of its `width` bits.
    pub fn bits(&self, width: u32) -> Bits {
        match self {
            Self::Number(number) => Bits::known((*number).into()),
            Self::Address(pointer) => {
                let low = ones(width.min(pointer.align.0.into()));
                Bits::new(pointer.offset.into(), ones(width) ^ low, self.doubt())
            }
            Self::Other(bits) => Bits { unknown: &bits.unknown & ones(width), ..(**bits).clone() },
        }
    }

    /// Its bits as an unsigned number, if they are all known.
    pub fn known(&self) -> Result<BigInt, Doubt> {
        match self {
            Self::Number(number) => Ok((*number).into()),
            Self::Address(_) => Err(Cause::Address.into()),
            Self::Other(bits) => bits.doubt.map_or_else(|| Ok(bits.value.clone()), Err),
        }
    }

    /// The number that `what`, such as "the size", must be. A larger one saturates.
    #[inline]
    pub fn require(&self, what: &str) -> Result<u64> {
        match self {
            Self::Number(number) => Ok(*number),
            _ => self.doubt().map_or(Ok(u64::MAX), |doubt| Err(Stop::doubtful(what, doubt))),
        }
    }

    /// The pointer that it must be, to be followed.
    #[inline]
    pub fn pointer(&self) -> Result<Pointer> {
        match self {
            Self::Address(pointer) => Ok(*pointer),
            _ => Err(self.no_pointer()),
        }
    }

    #[cold]
    fn no_pointer(&self) -> Stop {
        match self.doubt() {
            Some(doubt) if doubt.cause == Cause::Address && !doubt.is_poison() => {
                Stop::unsupported("a pointer that was computed from the bits of an address")
            }
            Some(doubt) => Stop::doubtful("the address", doubt),
            None if *self == Self::ZERO => Stop::undefined("the pointer is null"),
            None => Stop::undefined("the pointer points to no object"),
        }
    }
}

impl From<Bits> for Lane {
    fn from(bits: Bits) -> Self {
        match u64::try_from(&bits.value) {
            Ok(number) if bits.doubt.is_none() => Self::Number(number),
            _ => Self::Other(Rc::new(bits)),
        }
    }
}

impl From<bool> for Lane {
    fn from(truth: bool) -> Self {
        Self::Number(truth.into())
    }
}

/// The low `width` bits of a word, for a `width` from 1 to 64.
#[inline]
pub fn truncate(word: u64, width: u32) -> u64 {
    word & (u64::MAX >> (64 - width))
}

/// The same bits, read as a signed number.
#[inline]
pub fn sign_extend(word: u64, width: u32) -> i64 {
    word.cast_signed() << (64 - width) >> (64 - width)
}
