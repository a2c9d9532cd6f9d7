//! A position in the text.
//!
//! The grammar nearly always knows what comes next, and testing for that spelling is several times
//! faster than finding out what a token is. So the cursor does not lex ahead: it rests on the first
//! byte of a token, and runs the automaton only when it is asked to.

use irscore_ir::Span;

use super::token::{Kind, first_token};
use super::words::{WORDS, Word};
use super::{scan, search, text};

/// What a byte can be, as bits.
mod class {
    /// White space. To LLVM that includes NUL.
    pub const SPACE: u8 = 1;
    /// The start of a comment.
    pub const COMMENT: u8 = 2;
    /// Part of a word or a number.
    pub const WORD: u8 = 4;
    /// No part of a word, but it may make a label or a float of what it follows.
    pub const LABEL: u8 = 8;
}

static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\r' | b'\n' | 0 => class::SPACE,
            b';' | b'/' => class::COMMENT,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => class::WORD,
            b'-' | b'.' | b'$' | b':' => class::LABEL,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
fn is(byte: u8, classes: u8) -> bool {
    CLASSES[usize::from(byte)] & classes != 0
}

/// Whether a token that is spelled so ends only where a word would.
#[inline(always)]
fn is_word(spelling: &str) -> bool {
    spelling.as_bytes().last().is_some_and(u8::is_ascii_alphanumeric)
}

/// The start of a token in the source.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub source: &'a [u8],
    at: u32,
    /// Where the token before ended.
    consumed: u32,
    /// The byte at `at`, or zero at the end.
    next: u8,
    /// Where the first block comment that was passed starts. Not every release reads them.
    pub block_comment: Option<u32>,
}

impl<'a> Cursor<'a> {
    /// The first token at or after `offset`.
    #[inline(never)]
    pub(crate) fn new(source: &'a [u8], offset: u32) -> Self {
        let mut cursor =
            Self { source, at: offset, consumed: offset, next: 0, block_comment: None };
        cursor.skip_blank();
        cursor
    }

    /// Where the next token starts.
    #[inline(always)]
    pub(crate) fn offset(&self) -> u32 {
        self.at
    }

    /// The first byte of the next token, or zero at the end.
    #[inline(always)]
    pub(crate) fn peek(&self) -> u8 {
        self.next
    }

    /// The text from the next token on.
    #[inline(always)]
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.source.get(self.at as usize..).unwrap_or_default()
    }

    /// The next sixteen bytes, with zeros past the end.
    #[inline(always)]
    pub(crate) fn window(&self) -> [u8; search::STEP] {
        let window = self.bytes(0, search::STEP).and_then(<[u8]>::first_chunk);
        window.copied().unwrap_or_else(|| search::padded(self.rest()))
    }

    /// The span from `start` to the end of the last token taken.
    #[inline(always)]
    pub(crate) fn since(&self, start: u32) -> Span {
        Span::new(start, self.consumed)
    }

    /// The `len` bytes that start `skip` bytes into the next token, unless the source ends first.
    #[inline(always)]
    fn bytes(&self, skip: usize, len: usize) -> Option<&'a [u8]> {
        let start = self.at as usize + skip;
        self.source.get(start..start + len)
    }

    /// Takes a token of `len` bytes, and the blank after it.
    #[inline(always)]
    pub(crate) fn advance(&mut self, len: usize) {
        if !self.advance_plainly(len, 0) {
            self.consumed = self.at + len as u32;
            self.skip_blank();
        }
    }

    /// Takes a token of `len` bytes if one space follows it and then the next token, or else the
    /// next token at once, which does not start with a byte of these `classes`.
    #[inline(always)]
    fn advance_plainly(&mut self, len: usize, classes: u8) -> bool {
        const BLANK: u8 = class::SPACE | class::COMMENT;
        let end = self.at + len as u32;
        (self.at, self.next) = match self.bytes(len, 2) {
            Some(&[b' ' | b'\t', next]) if !is(next, BLANK) => (end + 1, next),
            Some(&[next, _]) if !is(next, BLANK | classes) => (end, next),
            _ => return false,
        };
        self.consumed = end;
        true
    }

    /// Moves past the blank that follows the last token. Most often that ends a line.
    #[inline(never)]
    fn skip_blank(&mut self) {
        let at = self.consumed + u32::from(self.source.get(self.consumed as usize) == Some(&b'\r'));
        (self.at, self.next) = match self.source.get(at as usize..at as usize + 4) {
            Some(&[b'\n', b' ', b' ', next @ (b'%' | b'a'..=b'z')]) => (at + 3, next),
            Some(&[b'\n', b'!', ..]) => (at + 1, b'!'),
            _ => return self.skip_any_blank(),
        };
    }

    #[inline(never)]
    fn skip_any_blank(&mut self) {
        let mut rest = &self.source[self.consumed as usize..];
        loop {
            let len = match *rest {
                [b' ', b' ', ..] => search::space_run(rest),
                [byte, ..] if is(byte, class::SPACE) => 1,
                [b';', ..] => search::line_length(rest),
                [b'/', b'*', ..] if let Some(len) = block_comment_length(rest) => {
                    self.block_comment.get_or_insert((self.source.len() - rest.len()) as u32);
                    len
                }
                _ => break,
            };
            rest = &rest[len..];
        }
        self.at = (self.source.len() - rest.len()) as u32;
        self.next = rest.first().copied().unwrap_or(0);
    }

    /// The kind and the text of the next token.
    pub(crate) fn token(&self) -> (Kind, &'a [u8]) {
        let (kind, len) = first_token(self.rest());
        (kind, &self.rest()[..len])
    }

    /// The span of the next token.
    pub(crate) fn here(&self) -> Span {
        Span::new(self.at, self.at + self.token().1.len() as u32)
    }

    /// Whether the word or number in the next `len` bytes is a whole token.
    #[inline(always)]
    fn ends_after(&self, len: usize) -> bool {
        match self.source.get(self.at as usize + len) {
            Some(&byte) if is(byte, class::WORD | class::LABEL) => {
                is(byte, class::LABEL) && self.token().1.len() == len
            }
            _ => true,
        }
    }

    #[inline(always)]
    fn starts_with(&self, spelling: &str) -> bool {
        let bytes = spelling.as_bytes();
        self.next == bytes[0] && (bytes.len() == 1 || self.bytes(0, bytes.len()) == Some(bytes))
    }

    /// Whether the next token is spelled so.
    #[inline(always)]
    pub(crate) fn at(&self, spelling: &str) -> bool {
        self.starts_with(spelling) && (!is_word(spelling) || self.ends_after(spelling.len()))
    }

    /// Takes the next token if it is spelled so.
    #[inline(always)]
    pub(crate) fn eat(&mut self, spelling: &str) -> bool {
        if !self.starts_with(spelling) {
            return false;
        }
        if is_word(spelling) {
            return self.eat_whole(spelling.len());
        }
        self.advance(spelling.len());
        true
    }

    /// Whether `name` and a colon are next.
    #[inline(always)]
    pub(crate) fn at_label(&self, name: &str) -> bool {
        self.starts_with(name) && self.bytes(name.len(), 1) == Some(b":")
    }

    /// Takes `name` and a colon if they are next.
    #[inline(always)]
    pub(crate) fn eat_label(&mut self, name: &str) -> bool {
        let is_next = self.at_label(name);
        if is_next {
            self.advance(name.len() + 1);
        }
        is_next
    }

    /// Takes the word or number in the next `len` bytes, if it is a whole token.
    #[inline(always)]
    pub(crate) fn eat_whole(&mut self, len: usize) -> bool {
        self.advance_plainly(len, class::WORD | class::LABEL) || self.eat_whole_otherwise(len)
    }

    #[inline(never)]
    fn eat_whole_otherwise(&mut self, len: usize) -> bool {
        let is_whole = self.ends_after(len);
        if is_whole {
            self.consumed = self.at + len as u32;
            self.skip_blank();
        }
        is_whole
    }

    /// The first byte of the token after the punctuation that is next.
    #[inline(always)]
    pub(crate) fn peek_second(&self) -> u8 {
        match self.bytes(1, 2) {
            Some(&[b' ', next]) if !is(next, class::SPACE | class::COMMENT) => next,
            _ => Self::new(self.source, self.at + 1).next,
        }
    }

    /// The word that is next, or nothing.
    #[inline]
    pub(crate) fn word_text(&self) -> &'a [u8] {
        let len = search::word_run(self.rest());
        if self.next > b'9' && self.ends_after(len) { &self.rest()[..len] } else { &[] }
    }

    /// What the word that is next means, and its length, if it is short and known.
    #[inline(always)]
    pub(crate) fn short_word(&self) -> Option<(Word, usize)> {
        let (bytes, len) = scan::short_run(scan::word_at(self.source, self.at as usize)?)?;
        Some((WORDS.get_short(bytes)?, len))
    }

    /// What the word that is next means, and its length.
    #[inline(always)]
    pub(crate) fn word(&self) -> (Word, usize) {
        self.short_word().unwrap_or_else(|| self.long_word())
    }

    #[inline(never)]
    fn long_word(&self) -> (Word, usize) {
        let halves = || {
            let [head, tail] =
                [0, 8].map(|skip| scan::word_at(self.source, self.at as usize + skip));
            let (tail, len) = scan::short_run(tail?)?;
            Some((WORDS.get_long(head?, tail)?, 8 + len))
        };
        if self.next < b'a' || self.next == b'{' {
            (Word::Other, 0)
        } else {
            halves().unwrap_or_else(|| self.any_word())
        }
    }

    #[inline(never)]
    fn any_word(&self) -> (Word, usize) {
        match self.word_text().len() {
            0 => (Word::Other, 0),
            len => (WORDS.get(self.rest(), len).unwrap_or(Word::Other), len),
        }
    }

    /// The value of up to seven digits that start `skip` bytes into the next token, and their end.
    #[inline(always)]
    pub(crate) fn short_digits(&self, skip: usize) -> Option<(u32, usize)> {
        scan::short_number(self.source, self.at as usize + skip)
            .map(|(value, len)| (value, skip + len))
    }

    /// The value of the digits that start `skip` bytes into the next token, and where they end.
    /// There is none if they do not fit.
    #[inline(always)]
    pub(crate) fn digits(&self, skip: usize) -> Option<(u64, usize)> {
        let start = self.at as usize + skip;
        let (value, len) = match scan::short_number(self.source, start) {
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

    /// The length of the name, with any quotes, that starts `skip` bytes into the next token.
    #[inline(always)]
    pub(crate) fn name_length(&self, skip: usize) -> Option<usize> {
        match self.rest().get(skip..)? {
            [b'"', inside @ ..] => {
                Some(search::run_before(inside, b'"') + 2).filter(|&len| len < inside.len() + 2)
            }
            text => search::plain_name(text),
        }
    }

    /// Takes a string, and gives what is between its quotes, with the escapes left in.
    #[inline(always)]
    pub(crate) fn string(&mut self) -> Option<&'a [u8]> {
        let [b'"', inside @ ..] = self.rest() else { return None };
        let len = search::run_before(inside, b'"');
        inside.get(len)?;
        self.advance(len + 2);
        Some(&inside[..len])
    }
}

/// The length of the block comment that starts `text`, if it is closed.
fn block_comment_length(text: &[u8]) -> Option<usize> {
    // As in LLVM, a star hides the next character, so `**/` closes nothing.
    let mut len = "/*".len();
    loop {
        len += search::run_before(text.get(len..)?, b'*') + 2;
        if *text.get(len - 1)? == b'/' {
            return Some(len);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        let mut cursor = Cursor::new(source.as_bytes(), 0);
        let next = || {
            let text = &source[cursor.here().range()];
            cursor.advance(text.len());
            Some(text).filter(|text| !text.is_empty())
        };
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn tokens_may_touch() {
        assert_eq!(
            texts("undef,i1-1[4x%a.b]"),
            ["undef", ",", "i1", "-1", "[", "4", "x", "%a.b", "]"]
        );
    }

    #[test]
    fn anything_before_a_colon_is_a_label() {
        assert_eq!(texts("add: -1a.b: \"a b\": i32:"), ["add:", "-1a.b:", "\"a b\":", "i32:"]);
        let at_add = |source: &str| Cursor::new(source.as_bytes(), 0).at("add");
        assert_eq!(
            ["add", "add-1", "add-1:", "add:", "adds"].map(at_add),
            [true, true, false, false, false]
        );
    }

    #[test]
    fn a_star_hides_the_next_character_of_a_comment() {
        assert_eq!(texts("a /* **/ b */ c ; d\re"), ["a", "c", "e"]);
    }

    #[test]
    fn a_form_feed_is_no_white_space() {
        assert_eq!(texts(" \0\r\n\t                    \x0C       "), ["\x0C"]);
    }
}
