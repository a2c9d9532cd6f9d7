//! Takes a record apart, and refuses one that is wrong.

use irscore_builder::{Failure, Result};
use irscore_ir::ErrorKind;
use num_bigint::BigInt;

use crate::reader::NOWHERE;

/// Makes the `Err` for bitcode that LLVM's reader refuses. The reader knows where it is.
macro_rules! corrupt {
    ($($message:tt)*) => { ::irscore_builder::malformed!(Default::default(), $($message)*) };
}

/// Makes the `Err` for bitcode that may be sound, but that we cannot read.
macro_rules! unreadable {
    ($($message:tt)*) => { ::irscore_builder::unsupported!(Default::default(), $($message)*) };
}

/// Returns early with [`corrupt!`] unless a condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return corrupt!($($message)*);
        }
    };
}

/// The numbers of a record that are yet to be read.
pub(crate) struct Fields<'r>(pub &'r [u64]);

impl<'r> Fields<'r> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The next number, if there is one. Later releases add theirs at the end of a record.
    #[inline(always)]
    pub fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    #[inline(always)]
    pub fn or_zero(&mut self) -> u64 {
        self.optional().unwrap_or(0)
    }

    #[inline(always)]
    pub fn next(&mut self) -> Result<u64> {
        self.optional().ok_or_else(too_short)
    }

    #[inline(always)]
    pub fn array<const N: usize>(&mut self) -> Result<[u64; N]> {
        let (first, rest) = self.0.split_first_chunk().ok_or_else(too_short)?;
        self.0 = rest;
        Ok(*first)
    }

    /// The next `N` numbers, with zeros for those that are missing.
    pub fn padded<const N: usize>(&mut self) -> [u64; N] {
        std::array::from_fn(|_| self.or_zero())
    }

    pub fn take(&mut self, count: u64) -> Result<&'r [u64]> {
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        self.0.split_off(..count).ok_or_else(too_short)
    }

    /// A length, and then that many numbers.
    pub fn counted(&mut self) -> Result<&'r [u64]> {
        let count = self.next()?;
        self.take(count)
    }

    /// Characters up to a zero.
    pub fn terminated(&mut self) -> Result<Vec<u8>> {
        let text = self.take(self.0.iter().take_while(|&&it| it != 0).count() as u64)?;
        self.next().map(|_| bytes(text))
    }

    /// The bounds of a range of integers that are `width` bits wide.
    pub fn range(&mut self, width: u64) -> Result<[BigInt; 2]> {
        if width <= 64 {
            return Ok(self.array()?.map(|bound| signed(bound).into()));
        }
        let lengths = self.next()?;
        Ok([wide(self.take(lengths & 0xFFFF_FFFF)?), wide(self.take(lengths >> 32)?)])
    }
}

#[cold]
fn too_short() -> Failure {
    Failure::new(ErrorKind::Malformed, NOWHERE, format_args!("a record is too short"))
}

/// The item at `index` of a table of `what`.
#[inline(always)]
pub(crate) fn lookup<T: Copy>(table: &[T], index: u64, what: &'static str) -> Result<T> {
    let found = usize::try_from(index).ok().and_then(|at| table.get(at));
    found.copied().ok_or_else(|| undefined(what, index))
}

/// The same where 0 stands for none, and the first item is 1.
#[inline(always)]
pub(crate) fn lookup_optional<T: Copy>(
    table: &[T],
    number: u64,
    what: &'static str,
) -> Result<Option<T>> {
    number.checked_sub(1).map(|index| lookup(table, index, what)).transpose()
}

#[cold]
pub(crate) fn undefined(what: &str, index: u64) -> Failure {
    Failure::new(ErrorKind::Malformed, NOWHERE, format_args!("there is no {what} {index}"))
}

#[cold]
pub(crate) fn unknown_record<T>(of: &str, code: u64) -> Result<T> {
    unreadable!("unknown {of} record {code}")
}

/// Text that has a number for each byte.
pub(crate) fn bytes(characters: &[u64]) -> Vec<u8> {
    characters.iter().map(|&character| character as u8).collect()
}

/// A number whose sign is its lowest bit. Negative zero is the least of all.
#[inline(always)]
pub(crate) fn signed(number: u64) -> i64 {
    match number {
        1 => i64::MIN,
        _ if number & 1 == 0 => (number >> 1).cast_signed(),
        _ => -(number >> 1).cast_signed(),
    }
}

/// The bits of an integer that is stored as [`signed`] words, lowest first.
pub(crate) fn wide(words: &[u64]) -> BigInt {
    let bytes: Vec<u8> = words.iter().flat_map(|&word| signed(word).to_le_bytes()).collect();
    BigInt::from_bytes_le(num_bigint::Sign::Plus, &bytes)
}
