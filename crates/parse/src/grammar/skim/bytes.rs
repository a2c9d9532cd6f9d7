//! The cursor of the fast paths.

use crate::lex::{Kind, WORDS, WordTable, scan, search, text};

/// The rest of the source.
#[derive(Clone, Copy)]
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    /// Runs `read` on a copy. A cursor that is lent to a call could not stay in registers.
    #[inline(always)]
    pub(super) fn lend<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = *self;
        let value = read(&mut copy);
        *self = copy;
        value
    }

    /// Runs `read`, and moves on only if that gives something.
    #[inline(always)]
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        let value = read(&mut copy)?;
        *self = copy;
        Some(value)
    }

    #[inline(always)]
    pub(super) fn peek(self) -> Option<u8> {
        self.0.first().copied()
    }

    #[inline(always)]
    pub(super) fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        let taken;
        (taken, self.0) = self.0.split_at_checked(len)?;
        Some(taken)
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, len: usize) -> Option<()> {
        self.take(len).map(drop)
    }

    #[inline(always)]
    pub(super) fn require(&mut self, text: &str) -> Option<()> {
        let (next, rest) = self.0.split_at_checked(text.len())?;
        (next == text.as_bytes()).then(|| self.0 = rest)
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.require(text).is_some()
    }

    /// Skips to the end of the line.
    #[inline(always)]
    pub(super) fn comment(&mut self) -> Option<()> {
        self.advance(search::line_length(self.0))
    }

    #[inline(always)]
    pub(super) fn number(&mut self) -> Option<u32> {
        let (number, len) = match scan::short_digit_run(self.0, 0) {
            Some(len) => (scan::short_number(self.0, 0, len)?, len),
            None if self.peek()?.is_ascii_digit() => long_number(self.0)?,
            None => return None,
        };
        self.advance(len).map(|()| number)
    }

    #[inline(always)]
    pub(super) fn alignment(&mut self) -> Option<()> {
        match self.0 {
            [b'1' | b'2' | b'4' | b'8', ..b'0', ..] => self.advance(1),
            _ => self.number()?.is_power_of_two().then_some(()),
        }
    }

    /// A name after its sigil, with any quotes. It is not empty, and has no escapes.
    #[inline(always)]
    pub(super) fn name(&mut self) -> Option<&'a [u8]> {
        let [b'"', inside @ ..] = self.0 else { return self.take(search::plain_name(self.0)?) };
        let len = search::unescaped_run(inside);
        (len > 0 && *inside.get(len)? == b'"').then(|| self.take(len + 2))?
    }

    /// The value that `table` gives to the word that is next.
    #[inline(always)]
    pub(super) fn word<V: Copy, const SLOTS: usize>(
        &mut self,
        table: &WordTable<V, SLOTS>,
    ) -> Option<V> {
        /// Spaces, commas and parentheses all sort below the hyphen.
        const FLOOR: u8 = b'-';
        let head = scan::word_at(self.0, 0)?;
        let (value, len) = if let Some((word, len)) = scan::short_run(head, FLOOR) {
            (table.get_short(word), len)
        } else if let Some((tail, len)) = scan::short_run(scan::word_at(self.0, 8)?, FLOOR) {
            (table.get_long(head, tail), 8 + len)
        } else {
            scan::run_at_or_above(self.0, FLOOR).map(|len| (table.get(self.0, len), len))?
        };
        self.advance(len).and(value)
    }

    /// A keyword. The caller requires something after it that no token runs on through.
    #[inline(always)]
    pub(super) fn keyword(&mut self) -> Option<Kind> {
        self.word(&WORDS)
    }
}

/// The number that starts `text`, and its length. Only a giant module has eight digits or more.
#[cold]
fn long_number(text: &[u8]) -> Option<(u32, usize)> {
    let len = text.iter().position(|byte| !byte.is_ascii_digit())?;
    Some((text::decimal(&text[..len])?, len))
}
