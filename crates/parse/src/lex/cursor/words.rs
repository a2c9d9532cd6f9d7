//! Words, names and strings at the cursor.

use std::hint::cold_path;

use irscore_ir::raw::TypeId;

use super::Cursor;
use crate::lex::blank::{BLANK, SUFFIX, is};
use crate::lex::words::{TypeWord, WORDS, Word};
use crate::lex::{scan, search, text};

impl<'a> Cursor<'a> {
    /// The word that is next, or nothing.
    #[inline]
    pub(crate) fn word_text(&self) -> &'a [u8] {
        let len = search::word_run(self.rest());
        if self.next > b'9' && self.ends_after(len) { &self.rest()[..len] } else { &[] }
    }

    /// What the word that is next means, and its length.
    #[inline(always)]
    pub(crate) fn word(&self) -> (Word, usize) {
        self.short_word().unwrap_or_else(|| {
            let (word, len) = self.long_word();
            (word, len as usize)
        })
    }

    /// What the word that is next means, and its length, if it is short and known.
    #[inline(always)]
    fn short_word(&self) -> Option<(Word, usize)> {
        let (bytes, len) = scan::short_run(scan::word_at(self.source, self.at as usize)?)?;
        Some((WORDS.get_short(bytes)?, len))
    }

    /// A narrow length lets the result come back in a register.
    #[inline(never)]
    fn long_word(&self) -> (Word, u32) {
        let halves = || {
            let [head, tail] =
                [0, 8].map(|skip| scan::word_at(self.source, self.at as usize + skip));
            let (tail, len) = scan::short_run(tail?)?;
            Some((WORDS.get_long(head?, tail)?, 8 + len as u32))
        };
        if self.next < b'a' || self.next == b'{' {
            (Word::Other, 0)
        } else {
            halves().unwrap_or_else(|| self.any_word())
        }
    }

    #[inline(never)]
    fn any_word(&self) -> (Word, u32) {
        match self.word_text().len() {
            0 => (Word::Other, 0),
            len => (WORDS.get(self.rest(), len).unwrap_or(Word::Other), len as u32),
        }
    }

    /// Whether the next token starts as most types do, and as no flag, attribute or convention does.
    #[inline(always)]
    pub(crate) fn at_plain_type(&self) -> bool {
        match self.next {
            b'i' => self.is_digit_after(1),
            b'a'..=b'z' => matches!(self.bytes(0, 4), Some(b"ptr " | b"ptr," | b"void")),
            next => next != b'"',
        }
    }

    /// Takes `word` if a space and `sigil` follow it, as in the commonest operands.
    #[inline(always)]
    pub(crate) fn eat_before(&mut self, word: &str, sigil: u8) -> bool {
        let is_next = self.bytes(0, word.len() + 2).is_some_and(|text| {
            text.starts_with(word.as_bytes())
                && text[word.len()] == b' '
                && text[word.len() + 1] == sigil
        });
        if is_next {
            self.land(word.len(), 1, sigil);
        }
        is_next
    }

    /// Takes a word that is a common type of value, if what follows is plainly no part of the type.
    #[inline(always)]
    pub(crate) fn eat_common_type(&mut self) -> Option<TypeId> {
        let ahead = self.ahead()?;
        let TypeWord { bytes, mask, len, ty } = *TypeWord::likeliest(ahead[1]);
        if scan::word_at(ahead, 0)? & mask != bytes {
            cold_path();
            return None;
        }
        // The remainder spares a check of bounds.
        let len = usize::from(len) % 16;
        match ahead[len..] {
            [b' ', next, ..] if !is(next, BLANK | SUFFIX) => self.land(len, 1, next),
            [b',', ..] => self.land(len, 0, b','),
            _ => return None,
        }
        Some(ty)
    }

    /// The length of the name, with any quotes, that starts `skip` bytes into the next token.
    #[inline(always)]
    pub(crate) fn name_length(&self, skip: usize) -> Option<usize> {
        match self.source.get(self.at as usize + skip..)? {
            text @ [b'"', ..] => text::quoted(text).map(|inside| inside.len() + 2),
            text => search::plain_name(text),
        }
    }

    /// Takes a sigil and a name of under sixteen bytes that has no quotes. Gives the name's
    /// [`text::short_key`].
    #[inline(always)]
    pub(crate) fn eat_short_name(&mut self) -> Option<u128> {
        let window: &[u8; search::STEP] = self.bytes(1, search::STEP)?.first_chunk()?;
        let len =
            Some(search::name_run(window)).filter(|&len| len > 0 && !window[0].is_ascii_digit())?;
        let key = text::short_key(window, len)?;
        self.step(1 + len, window[len]);
        Some(key)
    }

    /// Takes a string, and gives what is between its quotes, with the escapes left in.
    #[inline(always)]
    pub(crate) fn string(&mut self) -> Option<&'a [u8]> {
        text::quoted(self.rest()).inspect(|inside| self.advance(inside.len() + 2))
    }
}
