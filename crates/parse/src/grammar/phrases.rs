//! Remembers what stretches of text meant. A module repeats the same few lists of attributes, flags
//! and operations over and over, and comparing bytes is several times faster than reading words.

use irscore_builder::{Recent, Result};

use super::Parser;
use crate::lex::{scan, search};

/// The most bytes that a phrase has.
const LONGEST: usize = 240;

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

/// The phrases that were read last.
pub(super) struct Phrases<V>(Recent<Meaning<V>, 512>);

impl<V: Copy> Default for Phrases<V> {
    fn default() -> Self {
        Self(Recent::default())
    }
}

impl<'a> Phrase<'a> {
    /// The text from `start` up to and including the first of `ends`, which no word holds. Whatever
    /// else its meaning depends on must be in `context`.
    #[inline(always)]
    pub(super) fn at<const N: usize>(
        source: &'a [u8],
        start: u32,
        ends: [u8; N],
        context: u8,
    ) -> Self {
        let ahead = source.get(start as usize..start as usize + LONGEST);
        let text =
            ahead.and_then(|it| it.get(..=search::run_before_any(it, ends))).unwrap_or_default();
        Self { text, key: scan::digest(text, context) }
    }
}

impl<V: Copy> Phrases<V> {
    /// What `phrase` meant, and how many of its bytes that took.
    #[inline(always)]
    pub(super) fn recall(&self, source: &[u8], phrase: Phrase<'_>) -> Option<(V, u8)> {
        let Meaning { start, taken, value } = self.0.get(phrase.key)?;
        let start = start as usize;
        (source.get(start..start + phrase.text.len())? == phrase.text).then_some((value, taken))
    }
}

impl<'a> Parser<'a> {
    /// The phrase that starts at the next token.
    #[inline(always)]
    pub(super) fn phrase<const N: usize>(&self, ends: [u8; N], context: u8) -> Phrase<'a> {
        Phrase::at(self.input.source, self.offset(), ends, context)
    }

    /// Runs `read`, unless `phrases` knows what it would give.
    #[inline(always)]
    pub(super) fn remembering<V: Copy>(
        &mut self,
        phrase @ Phrase { text, key }: Phrase<'a>,
        phrases: impl Fn(&mut Self) -> &mut Phrases<V>,
        read: impl FnOnce(&mut Self) -> Result<V>,
    ) -> Result<V> {
        let source = self.input.source;
        if let Some((value, taken)) = phrases(self).recall(source, phrase) {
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
            phrases(self).0.set(key, Meaning { start, taken: taken as u8, value });
        }
        Ok(value)
    }
}
