//! Numbers at the cursor, bare or after a sigil.

use std::hint::cold_path;

use irscore_ir::Span;

use super::Cursor;
use crate::lex::blank::{BLANK, is};
use crate::lex::{Kind, scan, text};

impl Cursor<'_> {
    /// Whether there is a digit `skip` bytes into the next token.
    #[inline(always)]
    pub(crate) fn is_digit_after(&self, skip: usize) -> bool {
        self.byte(skip).is_ascii_digit()
    }

    /// The value of the digits that start `skip` bytes into the next token, and where they end.
    /// There is none if they do not fit.
    #[inline(always)]
    pub(crate) fn digits(&self, skip: usize) -> Option<(u64, usize)> {
        let start = self.at as usize + skip;
        let (value, len) = match scan::word_at(self.source, start).and_then(scan::short_number) {
            Some((value, len)) => (value.into(), len),
            None => text::leading_decimal(self.source.get(start..)?)?,
        };
        Some((value, skip + len))
    }

    /// The decimal number that is next, and its length, if it has no sign and fits.
    #[inline(always)]
    pub(crate) fn decimal(&self) -> Option<(u64, usize)> {
        let (value, len) = self.digits(0)?;
        // A number can run into a word, as in `4x`. Only `0x` starts something else.
        let is_whole = self.ends_after(len) || self.token() == (Kind::Integer, &self.rest()[..len]);
        is_whole.then_some((value, len))
    }

    /// Takes a number of up to `most` digits that has no sign and no zero in front. Gives its
    /// value, and whether that is zero, which is quicker to find.
    #[inline(always)]
    pub(crate) fn eat_digits(&mut self, most: usize) -> Option<(u32, bool)> {
        let ahead = self.ahead()?;
        let (number, len) = scan::short_number(scan::word_at(ahead, 0)?)?;
        let is_zero = ahead[0] == b'0';
        if len > most || (is_zero && len > 1) {
            cold_path();
            return None;
        }
        self.step_whole(len, ahead[len]).then_some((number, is_zero))
    }

    /// Takes `sigil` and up to seven digits if they are next, and gives their value.
    #[inline(always)]
    pub(crate) fn eat_short_number(&mut self, sigil: u8) -> Option<u32> {
        if self.next != sigil {
            return None;
        }
        let (number, len) = self.number_after_sigil()?;
        self.step(len, self.ahead()?[len]);
        Some(number)
    }

    /// The value of up to seven digits after any sigil, and the length of both.
    #[inline(always)]
    pub(crate) fn number_after_sigil(&self) -> Option<(u32, usize)> {
        let (number, len) = scan::short_number(scan::word_at(self.ahead()?, 1)?)?;
        Some((number, 1 + len))
    }

    /// Takes a sigil, up to seven digits and an equals sign, if they are spaced as LLVM does it.
    /// Gives the value of the digits, and the span that they have with the sigil.
    #[inline(always)]
    pub(crate) fn eat_number_and_equals(&mut self) -> Option<(u32, Span)> {
        let (ahead, start) = (self.ahead()?, self.at);
        let (number, len) = self.number_after_sigil()?;
        let after = *ahead[len..].first_chunk::<4>()?;
        let next = after[3];
        if u32::from_le_bytes(after) << 8 != u32::from_le_bytes(*b"\0 = ") || is(next, BLANK) {
            cold_path();
            return None;
        }
        self.land(len + " =".len(), 1, next);
        Some((number, Span::new(start, start + len as u32)))
    }
}
