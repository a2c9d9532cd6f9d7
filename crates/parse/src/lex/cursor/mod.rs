//! A position in the text.
//!
//! The grammar nearly always knows what comes next, and testing for that spelling is several times
//! faster than finding out what a token is. So the cursor does not lex ahead: it rests on the first
//! byte of a token, and runs the automaton only when it is asked to.

mod numbers;
mod words;

use std::hint::cold_path;

use irscore_ir::Span;

use super::Lookahead;
use super::blank::{self, BLANK, LABEL, WORD, is};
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

// The productions of a function together outgrow the instruction cache, and a jump that is taken
// costs more than one that is not. So what is inlined into them expects one kind of blank, the one
// that LLVM prints there, and leaves any other to a call that is marked cold.
impl<'a> Cursor<'a> {
    /// The first token at or after `offset`.
    pub(crate) fn new(source: &'a [u8], offset: u32) -> Self {
        let mut cursor = Self { source, at: offset, consumed: offset, next: 0 };
        cursor.skip_to(offset);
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

    /// The span from `start` to the end of the last token taken.
    #[inline(always)]
    pub(crate) fn since(&self, start: u32) -> Span {
        Span::new(start, self.consumed)
    }

    /// The `len` bytes that start `skip` bytes into the next token, unless the source ends first.
    #[inline(always)]
    fn bytes(&self, skip: usize, len: usize) -> Option<&'a [u8]> {
        let start = self.at as usize + skip as u32 as usize;
        if start + len > self.source.len() {
            cold_path();
            return None;
        }
        Some(&self.source[start..start + len])
    }

    /// The byte that lies `skip` bytes into the next token, or zero past the end.
    #[inline(always)]
    fn byte(&self, skip: usize) -> u8 {
        self.bytes(skip, 1).map_or(0, |it| it[0])
    }

    /// Takes a token of `len` bytes and a blank of `gap` bytes, after which comes `next`.
    #[inline(always)]
    fn land(&mut self, len: usize, gap: u32, next: u8) {
        self.land_at(self.at + len as u32, gap, next);
    }

    /// The same for tokens that run up to `end`.
    #[inline(always)]
    fn land_at(&mut self, end: u32, gap: u32, next: u8) {
        (self.consumed, self.at, self.next) = (end, end + gap, next);
    }

    /// The text from the next token on, to take several tokens at once.
    #[inline(always)]
    pub(crate) fn lookahead(&self) -> Option<Lookahead<'a>> {
        Lookahead::at(self.source, self.at)
    }

    /// The same after the first byte.
    #[inline(always)]
    pub(crate) fn after_sigil(&self) -> Option<Lookahead<'a>> {
        Some(self.lookahead()?.after(1))
    }

    /// Takes the tokens before `rest`, which mostly starts with just this `blank`.
    #[inline(always)]
    pub(crate) fn catch_up(&mut self, rest: Lookahead<'_>, blank: &str) {
        match rest.token_after(blank) {
            Some(next) => self.land_at(rest.offset(), blank.len() as u32, next),
            None => {
                cold_path();
                self.skip_to(rest.offset());
            }
        }
    }

    /// Takes the tokens that run up to `end`, which anything may follow.
    #[inline(never)]
    pub(crate) fn skip_to(&mut self, end: u32) {
        match blank::short_blank(self.source, end) {
            Some((gap, next)) => self.land_at(end, gap, next),
            None => self.skip_any_blank(end),
        }
    }

    /// The same where spaces and a comment mostly follow.
    #[inline(never)]
    pub(crate) fn skip_comment(&mut self, end: u32) {
        self.skip_to(blank::comment_end(self.source, end).unwrap_or(end));
        self.consumed = end;
    }

    #[inline(never)]
    fn skip_any_blank(&mut self, end: u32) {
        self.consumed = end;
        (self.at, self.next) = blank::next_token(self.source, end);
    }

    /// Takes a token of `len` bytes, which mostly touches the next one.
    #[inline(always)]
    pub(crate) fn advance(&mut self, len: usize) {
        let after = self.byte(len);
        if is(after, BLANK) {
            cold_path();
            return self.advance_far(len);
        }
        self.land(len, 0, after);
    }

    /// Takes a token of `len` bytes, which one space mostly follows.
    #[inline(always)]
    pub(crate) fn advance_spaced(&mut self, len: usize) {
        match self.bytes(len, 2) {
            Some(&[b' ', next]) if !is(next, BLANK) => self.land(len, 1, next),
            _ => {
                cold_path();
                self.advance_far(len);
            }
        }
    }

    /// Takes a token of `len` bytes, which anything may follow.
    #[inline(always)]
    pub(crate) fn advance_far(&mut self, len: usize) {
        self.skip_to(self.at + len as u32);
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
            self.advance_far(text.len());
            (kind != Kind::End).then(|| (kind, self.since(start)))
        })
    }

    /// Whether the word or number in the next `len` bytes is a whole token.
    #[inline(always)]
    fn ends_after(&self, len: usize) -> bool {
        let after = self.byte(len);
        if is(after, WORD | LABEL) {
            cold_path();
            return is(after, LABEL) && has_length(self.rest(), len);
        }
        true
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
        match spelling {
            "," | "=" => self.advance_spaced(1),
            _ if !is_word(spelling) => self.advance(spelling.len()),
            // A list of fields or of operands comes next.
            _ if spelling.starts_with(['!', '#']) => return self.eat_whole(spelling.len()),
            _ => return self.eat_whole_spaced(spelling.len()),
        }
        true
    }

    /// The same for a token that is seldom there.
    #[inline(always)]
    pub(crate) fn eat_rare(&mut self, spelling: &str) -> bool {
        self.next == spelling.as_bytes()[0] && self.eat_out_of_line(spelling)
    }

    #[cold]
    #[inline(never)]
    fn eat_out_of_line(&mut self, spelling: &str) -> bool {
        self.eat(spelling)
    }

    /// Takes several tokens in one step if they are next, spaced just so, and before a space.
    #[inline(always)]
    pub(crate) fn eat_phrase(&mut self, phrase: &str) -> bool {
        let Some(text) = self.lookahead() else { return false };
        let Some(rest) = text.skip(phrase) else { return false };
        if rest.peek() == b' ' {
            self.catch_up(rest, " ");
        }
        rest.peek() == b' '
    }

    /// The same for a `phrase` that ends with a space and a sigil, which it leaves.
    #[inline(always)]
    pub(crate) fn eat_up_to_sigil(&mut self, phrase: &str) -> bool {
        let Some(text) = self.lookahead() else { return false };
        let is_next = text.skip(phrase).is_some();
        if is_next {
            self.land(phrase.len() - 2, 1, phrase.as_bytes()[phrase.len() - 1]);
        }
        is_next
    }

    /// Takes the word or number in the next `len` bytes, if it is a whole token.
    #[inline(always)]
    pub(crate) fn eat_whole(&mut self, len: usize) -> bool {
        let after = self.byte(len);
        if is(after, BLANK | WORD | LABEL) {
            cold_path();
            return self.eat_whole_far(len);
        }
        self.land(len, 0, after);
        true
    }

    /// The same for a word that one space mostly follows.
    #[inline(always)]
    fn eat_whole_spaced(&mut self, len: usize) -> bool {
        match self.bytes(len, 2) {
            Some(&[b' ', next]) if !is(next, BLANK) => self.land(len, 1, next),
            _ => {
                cold_path();
                return self.eat_whole_far(len);
            }
        }
        true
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
        match self.bytes(1, 2) {
            Some(&[b' ', next]) if next == byte => return false,
            Some(&[b' ', next]) if !is(next, BLANK) => self.land(1, 1, next),
            _ => return self.eat_unspaced_comma_unless(byte),
        }
        true
    }

    #[cold]
    #[inline(never)]
    fn eat_unspaced_comma_unless(&mut self, byte: u8) -> bool {
        Self::new(self.source, self.at + 1).next != byte && self.eat(",")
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
    use crate::lex::search::STEP;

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
    fn a_blank_may_end_anywhere_in_a_step() {
        for blank in [" ", "\n", "\r\n", "\t", "\n  ", " ;c\n"] {
            for count in 1..2 * STEP {
                let source = format!("a{0}b{0}", blank.repeat(count));
                assert_eq!(texts(&source), ["a", "b"], "{source:?}");
            }
        }
    }

    #[test]
    fn a_form_feed_is_no_white_space() {
        assert_eq!(texts(" \0\r\n\t                    \x0C       "), ["\x0C"]);
    }
}
