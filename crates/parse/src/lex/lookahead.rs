//! The next 64 bytes, for text that is spaced just as LLVM prints it.
//!
//! The cursor pays for a check of bounds and a look for blanks at each token. A production that
//! knows how its next few tokens are printed takes them from here at the price of one, and then has
//! the cursor catch up. If anything differs it has taken nothing, and reads token by token.

use super::blank::{BLANK, LABEL, WORD, is};
use super::prefix_table::PrefixTable;
use super::{scan, search, text};

/// How far a production can read. It is no use within this many bytes of the end.
const REACH: usize = 64;

/// A place in the source, a little after one that was checked against its end.
#[derive(Clone, Copy)]
pub(crate) struct Lookahead<'a> {
    text: &'a [u8; REACH],
    start: usize,
    taken: usize,
}

impl<'a> Lookahead<'a> {
    #[inline(always)]
    pub(crate) fn at(source: &'a [u8], start: u32) -> Option<Self> {
        let start = start as usize;
        let text = source.get(start..start + REACH)?.first_chunk()?;
        Some(Self { text, start, taken: 0 })
    }

    /// What follows `text`, if that is at `start`. It reaches as far as any other.
    #[inline(always)]
    pub(crate) fn past(source: &'a [u8], start: u32, text: &str) -> Option<Self> {
        let both = source.get(start as usize..start as usize + text.len() + REACH)?;
        let rest = both.strip_prefix(text.as_bytes())?.first_chunk()?;
        Some(Self { text: rest, start: start as usize + text.len(), taken: 0 })
    }

    #[inline(always)]
    pub(crate) fn offset(self) -> u32 {
        (self.start + self.taken) as u32
    }

    /// The next `N` bytes.
    #[inline(always)]
    pub(super) fn bytes<const N: usize>(self) -> &'a [u8; N] {
        self.text[self.taken..].first_chunk().expect("no production reads that far")
    }

    #[inline(always)]
    pub(crate) fn peek(self) -> u8 {
        self.bytes::<1>()[0]
    }

    #[inline(always)]
    pub(super) fn after(self, len: usize) -> Self {
        Self { taken: self.taken + len, ..self }
    }

    /// What follows `text`, if that is next. Each eight bytes of a constant take one comparison.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn skip(mut self, text: impl AsRef<[u8]>) -> Option<Self> {
        let (words, rest) = text.as_ref().as_chunks::<8>();
        for word in words {
            self = (self.bytes() == word).then_some(self.after(word.len()))?;
        }
        let mut last = [0; 8];
        last[..rest.len()].copy_from_slice(rest);
        let difference = u64::from_le_bytes(*self.bytes()) ^ u64::from_le_bytes(last);
        (difference.unbounded_shl(64 - 8 * rest.len() as u32) == 0)
            .then_some(self.after(rest.len()))
    }

    /// The byte after `blank`, if that is next and a token follows it.
    #[inline(always)]
    pub(super) fn token_after(self, blank: &str) -> Option<u8> {
        let next = self.skip(blank)?.peek();
        (!is(next, BLANK)).then_some(next)
    }

    /// The value of up to seven digits, and what follows them.
    #[inline(always)]
    pub(crate) fn digits(self) -> Option<(u32, Self)> {
        let (value, len) = scan::short_number(u64::from_le_bytes(*self.bytes()))?;
        Some((value, self.after(len)))
    }

    /// What follows from one to `most` digits.
    #[inline(always)]
    pub(crate) fn skip_digits(self, most: usize) -> Option<Self> {
        let len = scan::digit_count(u64::from_le_bytes(*self.bytes()));
        (1..=most).contains(&len).then(|| self.after(len))
    }

    /// The value of up to three digits, and what follows them.
    #[inline(always)]
    pub(crate) fn three_digits(self) -> Option<(u32, Self)> {
        let (value, len) = scan::small_number(u32::from_le_bytes(*self.bytes()))?;
        Some((value, self.after(len)))
    }

    /// The same for up to seven, where there are mostly up to three.
    #[inline(always)]
    pub(crate) fn few_digits(self) -> Option<(u32, Self)> {
        match self.three_digits() {
            None if self.peek().is_ascii_digit() => self.digits(),
            short => short,
        }
    }

    /// The [`text::short_key`] of a name of under sixteen bytes that has no quotes, and what
    /// follows it.
    #[inline(always)]
    pub(crate) fn short_name(self) -> Option<(u128, Self)> {
        let step = self.bytes();
        let len = search::name_run(step);
        if len == 0 || step[0].is_ascii_digit() {
            return None;
        }
        Some((text::short_key(step, len)?, self.after(len)))
    }

    /// The same for whatever comes before a space, a comma or a parenthesis. That is quicker to
    /// find, and is the next name if its key is that of a name without quotes.
    #[inline(always)]
    pub(crate) fn short_run(self) -> Option<(u128, Self)> {
        let step = self.bytes();
        let len = search::high_run(step);
        let key = text::short_key(step, len)?;
        (step[len] != b'$').then(|| (key, self.after(len)))
    }

    /// Whether the word or number that was just taken is a whole token.
    #[inline(always)]
    pub(crate) fn ends_word(self) -> bool {
        !is(self.peek(), WORD | LABEL)
    }

    /// The value of one of `words` that the text starts with, and what follows it.
    #[inline(always)]
    pub(crate) fn word<V: Copy, const KEY: usize, const PLACES: usize>(
        self,
        words: &PrefixTable<V, KEY, PLACES>,
    ) -> Option<(V, Self)> {
        words.get(self.bytes()).map(|(value, len)| (value, self.after(len)))
    }
}
