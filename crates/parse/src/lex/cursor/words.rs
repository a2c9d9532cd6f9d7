//! Words, names and strings at the cursor.

use irscore_ir::Opcode;
use irscore_ir::raw::TypeId;

use super::Cursor;
use crate::lex::blank::{BLANK, SUFFIX, is};
use crate::lex::words::{COMMON_OPCODES, WORDS, Word};
use crate::lex::{Lookahead, PrefixTable, scan, search, text};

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

    /// The opcode that is next and what follows it, if it is common and a space follows.
    #[inline(always)]
    pub(crate) fn common_opcode(&self) -> Option<(Opcode, Lookahead<'a>)> {
        self.lookahead()?.word(&COMMON_OPCODES).filter(|(_, rest)| rest.peek() == b' ')
    }

    /// Takes one of `types`, if what follows is plainly no part of the type.
    #[inline(always)]
    pub(crate) fn eat_type<const KEY: usize>(
        &mut self,
        types: &PrefixTable<TypeId, KEY, 64>,
    ) -> Option<TypeId> {
        let (ty, after) = self.lookahead()?.word(types)?;
        match *after.bytes() {
            [b' ', next, _] if !is(next, BLANK | SUFFIX) => self.land_at(after.offset(), 1, next),
            // This is `align`, and not `addrspace`.
            [b' ', b'a', b'l'] => self.land_at(after.offset(), 1, b'a'),
            [next @ (b',' | b')'), ..] => self.land_at(after.offset(), 0, next),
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

    /// Takes a string, and gives what is between its quotes, with the escapes left in.
    #[inline(always)]
    pub(crate) fn string(&mut self) -> Option<&'a [u8]> {
        text::quoted(self.rest()).inspect(|inside| self.advance(inside.len() + 2))
    }
}
