//! Remembers what stretches of text meant. A module repeats the same few lists of attributes, flags,
//! operations and callees over and over, and comparing bytes is several times faster than reading them.

use std::num::NonZero;

use irscore_builder::{Result, home_slot};

use super::Parser;
use crate::lex::search;

/// The most bytes that a phrase has.
const LONGEST: usize = 240;

/// Text that starts at the next token. A production stops before its last byte, or with it if
/// that closes a parenthesis.
#[derive(Clone, Copy)]
pub(super) struct Phrase<'a> {
    text: &'a [u8],
    context: u8,
}

/// Where a phrase was last read, how many of its bytes that took, and what they meant.
#[derive(Clone, Copy)]
struct Meaning<V> {
    start: u32,
    len: u8,
    context: u8,
    taken: NonZero<u8>,
    value: V,
}

/// The phrases that were read last. Each has one place, and takes it from the phrase that had it.
pub(super) struct Phrases<V>(Vec<Option<Meaning<V>>>);

const PLACES: usize = 512;

impl<V> Default for Phrases<V> {
    /// The places are made on first use, since a small module pays for every page that it touches.
    fn default() -> Self {
        Self(Vec::new())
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
        Self { text, context }
    }

    #[inline(always)]
    fn place(self) -> usize {
        let [first, last] = [self.text.first_chunk(), self.text.last_chunk()]
            .map(|it| it.copied().map_or(0, u64::from_le_bytes));
        home_slot(first ^ (self.text.len() << 8 | usize::from(self.context)) as u64, last, PLACES)
    }
}

impl<V: Copy> Phrases<V> {
    /// What `phrase` meant, and how many of its bytes that took.
    #[inline(always)]
    pub(super) fn recall(&self, source: &[u8], phrase: Phrase<'_>) -> Option<(V, u8)> {
        let Meaning { start, len, context, taken, value } = (*self.0.get(phrase.place())?)?;
        let text = source.get(start as usize..start as usize + usize::from(len))?;
        (context == phrase.context && text == phrase.text).then_some((value, taken.get()))
    }

    #[inline(never)]
    fn learn(&mut self, phrase: Phrase<'_>, start: u32, taken: NonZero<u8>, value: V) {
        let (len, context) = (phrase.text.len() as u8, phrase.context);
        self.0.resize(PLACES, None);
        self.0[phrase.place()] = Some(Meaning { start, len, context, taken, value });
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
        phrase @ Phrase { text, .. }: Phrase<'a>,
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
        if (is_closed || ((self.offset() - start) as usize) < text.len())
            && let Some(taken) = NonZero::new(taken as u8)
        {
            phrases(self).learn(phrase, start, taken, value);
        }
        Ok(value)
    }
}
