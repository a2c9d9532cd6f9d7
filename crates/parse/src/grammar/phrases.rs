//! Remembers what stretches of text meant. A module repeats the same few lists of attributes, flags
//! and operations over and over, and comparing bytes is several times faster than reading words.

use irscore_builder::{Recent, Result};

use super::Parser;
use crate::lex::{scan, search};

/// The most bytes that a phrase has.
const LONGEST: usize = 96;

/// Text that starts at the next token. A production stops before its last byte, or with it if
/// that closes a parenthesis.
#[derive(Clone, Copy)]
pub(super) struct Phrase<'a> {
    text: &'a [u8],
    key: u128,
}

/// Where a phrase was last read, how many of its bytes that took, and what they meant.
#[derive(Clone, Copy)]
pub(super) struct Meaning<V> {
    start: u32,
    taken: u8,
    value: V,
}

pub(super) type Phrases<V> = Recent<Meaning<V>, 512>;

impl<'a> Parser<'a> {
    /// The text up to and including the first of `ends`, which no word holds. Whatever else its
    /// meaning depends on must be in `context`.
    #[inline(always)]
    pub(super) fn phrase<const N: usize>(&self, ends: [u8; N], context: u8) -> Phrase<'a> {
        let ahead = self.input.rest().first_chunk::<LONGEST>();
        let text =
            ahead.and_then(|it| it.get(..=search::run_before_any(it, ends))).unwrap_or_default();
        Phrase { text, key: scan::digest(text, context) }
    }

    /// Runs `read`, unless `phrases` knows what it would give.
    #[inline(always)]
    pub(super) fn remembering<V: Copy>(
        &mut self,
        Phrase { text, key }: Phrase<'a>,
        phrases: impl Fn(&mut Self) -> &mut Phrases<V>,
        read: impl FnOnce(&mut Self) -> Result<V>,
    ) -> Result<V> {
        if let Some(Meaning { start, taken, value }) = phrases(self).get(key)
            && self.input.source[start as usize..].starts_with(text)
        {
            match text.get(usize::from(taken)) {
                Some(b' ') => self.input.advance_spaced(taken.into()),
                _ => self.input.advance(taken.into()),
            }
            return Ok(value);
        }
        let start = self.offset();
        let value = read(self)?;
        let taken = self.since(start).range().len();
        // What follows the phrase must have had no say.
        let is_closed = taken == text.len() && text.ends_with(b")");
        if taken > 0 && (is_closed || ((self.offset() - start) as usize) < text.len()) {
            phrases(self).set(key, Meaning { start, taken: taken as u8, value });
        }
        Ok(value)
    }
}
