//! A position in the text.
//!
//! The grammar nearly always knows what comes next, and testing for that spelling is several times
//! faster than finding out what a token is. So the cursor does not lex ahead: it rests on the first
//! byte of a token, and runs the automaton only when it is asked to.

mod numbers;
mod words;

use std::hint::cold_path;

use irscore_ir::Span;

use super::blank::{self, BLANK, LABEL, SPACE, WORD, is};
use super::search;
use super::token::{Kind, first_token};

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
}

// The productions of a function together outgrow the instruction cache. So what is inlined into them
// is kept short, and all but the commonest case is marked cold to move it out of their way.
impl<'a> Cursor<'a> {
    /// The first token at or after `offset`.
    #[inline(always)]
    pub(crate) fn new(source: &'a [u8], offset: u32) -> Self {
        let (at, next) = blank::next_token(source, offset);
        Self { source, at, consumed: offset, next }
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
        self.ahead().copied().unwrap_or_else(|| search::padded(self.rest()))
    }

    /// The span from `start` to the end of the last token taken.
    #[inline(always)]
    pub(crate) fn since(&self, start: u32) -> Span {
        Span::new(start, self.consumed)
    }

    /// The `len` bytes that start `skip` bytes into the next token, unless the source ends first.
    #[inline(always)]
    fn bytes(&self, skip: usize, len: usize) -> Option<&'a [u8]> {
        let start = self.at as usize + skip as u32 as usize;
        self.source.get(start..start + len)
    }

    /// Takes a token of `len` bytes, and the blank after it.
    #[inline(always)]
    pub(crate) fn advance(&mut self, len: usize) {
        if !self.advance_plainly(len, 0) {
            cold_path();
            self.advance_far(len);
        }
    }

    /// Takes a token of `len` bytes, and any blank after it.
    #[inline(never)]
    fn advance_far(&mut self, len: usize) {
        self.consumed = self.at + len as u32;
        (self.at, self.next) = blank::next_token(self.source, self.consumed);
    }

    /// The same for a token that a space usually follows.
    #[inline(always)]
    pub(crate) fn advance_spaced(&mut self, len: usize) {
        if !self.advance_over_space(len) {
            cold_path();
            self.advance_far(len);
        }
    }

    /// Takes a token of `len` bytes if one space follows it and then the next token, or else the
    /// next token at once, which does not start with a byte of these `classes`.
    #[inline(always)]
    fn advance_plainly(&mut self, len: usize, classes: u8) -> bool {
        self.bytes(len, 2).is_some_and(|after| self.step(len, after, classes))
    }

    /// The same, given two or more of the bytes `after` the token.
    #[inline(always)]
    fn step(&mut self, len: usize, after: &[u8], classes: u8) -> bool {
        let end = self.at + len as u32;
        (self.at, self.next) = match *after {
            [next, ..] if !is(next, BLANK | classes) => (end, next),
            [gap, next, ..] if is(gap, SPACE) && !is(next, BLANK) => (end + 1, next),
            _ => return false,
        };
        self.consumed = end;
        true
    }

    /// Takes a token of `len` bytes if one space follows it and then the next token.
    #[inline(always)]
    fn advance_over_space(&mut self, len: usize) -> bool {
        let Some(&[b' ', next]) = self.bytes(len, 2).filter(|it| !is(it[1], BLANK)) else {
            return false;
        };
        self.consumed = self.at + len as u32;
        (self.at, self.next) = (self.consumed + 1, next);
        true
    }

    /// The next sixteen bytes, unless the source ends first. One check of bounds then serves for
    /// a short token and the blank after it.
    #[inline(always)]
    fn ahead(&self) -> Option<&'a [u8; search::STEP]> {
        self.bytes(0, search::STEP)?.first_chunk()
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

    /// The span of each token from here on, and its kind.
    pub(crate) fn tokens(mut self) -> impl Iterator<Item = (Kind, Span)> {
        std::iter::from_fn(move || {
            let (start, (kind, text)) = (self.at, self.token());
            self.advance(text.len());
            (kind != Kind::End).then(|| (kind, self.since(start)))
        })
    }

    /// Whether the word or number in the next `len` bytes is a whole token.
    #[inline(always)]
    fn ends_after(&self, len: usize) -> bool {
        match self.source.get(self.at as usize + len) {
            Some(&byte) if is(byte, WORD | LABEL) => {
                is(byte, LABEL) && has_length(self.rest(), len)
            }
            _ => true,
        }
    }

    /// Looks two bytes further than it must, so that one check of bounds serves `advance` too.
    #[inline(always)]
    fn starts_with(&self, spelling: &str) -> bool {
        let bytes = spelling.as_bytes();
        if self.next != bytes[0] || bytes.len() == 1 {
            return self.next == bytes[0];
        }
        match self.bytes(0, bytes.len() + 2) {
            Some(text) => text.starts_with(bytes),
            None => starts_near_end(self.rest(), bytes),
        }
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
        match spelling {
            "," | "=" => self.advance_spaced(1),
            _ => self.advance(spelling.len()),
        }
        true
    }

    /// Takes several tokens in one step if they are next, and spaced just as `pieces` spell them.
    /// The last piece ends with a space.
    #[inline(always)]
    pub(crate) fn eat_phrase(&mut self, [a, b, c]: [&str; 3]) -> bool {
        let len = a.len() + b.len() + c.len();
        let Some(text) = self.bytes(0, len + 1) else { return false };
        // Of the phrases that are tried in one place, it is the middle pieces that differ.
        let is_next = text[a.len()..].starts_with(b.as_bytes())
            && text.starts_with(a.as_bytes())
            && text[..len].ends_with(c.as_bytes())
            && !is(text[len], BLANK);
        if is_next {
            self.at += len as u32;
            (self.consumed, self.next) = (self.at - 1, text[len]);
        }
        is_next
    }

    /// Takes the word or number in the next `len` bytes, if it is a whole token.
    #[inline(always)]
    pub(crate) fn eat_whole(&mut self, len: usize) -> bool {
        self.advance_plainly(len, WORD | LABEL) || {
            cold_path();
            self.eat_whole_far(len)
        }
    }

    #[inline(never)]
    fn eat_whole_far(&mut self, len: usize) -> bool {
        let is_whole = self.ends_after(len);
        if is_whole {
            self.advance_far(len);
        }
        is_whole
    }

    /// Takes a comma, unless the token after it starts with `byte`.
    #[inline(always)]
    pub(crate) fn eat_comma_unless(&mut self, byte: u8) -> bool {
        if self.next != b',' {
            return false;
        }
        let Some(&[b' ', next]) = self.bytes(1, 2).filter(|it| !is(it[1], BLANK)) else {
            cold_path();
            return Self::new(self.source, self.at + 1).next != byte && self.eat(",");
        };
        if next != byte {
            (self.consumed, self.at, self.next) = (self.at + 1, self.at + 2, next);
        }
        next != byte
    }
}

#[cold]
fn starts_near_end(text: &[u8], start: &[u8]) -> bool {
    text.starts_with(start)
}

/// Whether the token that starts `text` has `len` bytes.
#[cold]
fn has_length(text: &[u8], len: usize) -> bool {
    first_token(text).1 == len
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        Cursor::new(source.as_bytes(), 0).tokens().map(|(_, span)| &source[span.range()]).collect()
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
