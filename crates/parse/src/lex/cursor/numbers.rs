//! Numbers at the cursor, bare or after a sigil.

use super::Cursor;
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

    /// Takes a number of up to seven digits that has no sign.
    #[inline(always)]
    pub(crate) fn eat_digits(&mut self) -> Option<u32> {
        let (number, rest) = self.lookahead()?.few_digits()?;
        rest.ends_word().then(|| {
            self.catch_up(rest, "");
            number
        })
    }

    /// Takes `!` and up to seven digits if they are next, and gives their value.
    #[inline(always)]
    pub(crate) fn eat_node_number(&mut self) -> Option<u32> {
        if self.next != b'!' {
            return None;
        }
        let (number, rest) = self.after_sigil()?.digits()?;
        self.catch_up(rest, "");
        Some(number)
    }
}
