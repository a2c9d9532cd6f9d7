//! A position in the text.
//!
//! The grammar nearly always knows what comes next, and testing for that spelling is several times
//! faster than finding out what a token is. So the cursor does not lex ahead: it rests on the first
//! byte of a token, and runs the automaton only when it is asked to.

use irscore_ir::Span;

use super::blank::{self, BLANK, LABEL, SPACE, WORD, is};
use super::token::{Kind, first_token};
use super::words::{WORDS, Word};
use super::{scan, search, text};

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

// What is not inlined takes and gives plain numbers, so that a cursor can stay in registers.
impl<'a> Cursor<'a> {
    /// The first token at or after `offset`.
    #[inline]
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
        let start = self.at as usize + skip as u32 as usize;
        self.source.get(start..start + len)
    }

    /// Takes a token of `len` bytes, and the blank after it.
    #[inline(always)]
    pub(crate) fn advance(&mut self, len: usize) {
        if !self.advance_plainly(len, 0) {
            *self = Self::new(self.source, self.at + len as u32);
        }
    }

    /// Takes a token of `len` bytes if one space follows it and then the next token, or else the
    /// next token at once, which does not start with a byte of these `classes`.
    #[inline(always)]
    fn advance_plainly(&mut self, len: usize, classes: u8) -> bool {
        let end = self.at + len as u32;
        (self.at, self.next) = match self.bytes(len, 2) {
            Some(&[gap, next]) if is(gap, SPACE) && !is(next, BLANK) => (end + 1, next),
            Some(&[next, _]) if !is(next, BLANK | classes) => (end, next),
            _ => return false,
        };
        self.consumed = end;
        true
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
        self.advance(spelling.len());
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

    /// Takes a token of `len` bytes and an equals sign, if they are spaced as LLVM does it.
    #[inline(always)]
    pub(crate) fn eat_before_equals(&mut self, len: usize) -> bool {
        let Some(&[b' ', b'=', b' ', next @ (b'a'..=b'z' | b'!')]) = self.bytes(len, 4) else {
            return false;
        };
        self.at += (len + " = ".len()) as u32;
        (self.consumed, self.next) = (self.at - 1, next);
        true
    }

    /// Takes `sigil` and up to seven digits if they are next, and gives their value.
    #[inline(always)]
    pub(crate) fn eat_short_number(&mut self, sigil: u8) -> Option<u32> {
        if self.next != sigil {
            return None;
        }
        let (number, len) = self.short_digits(1)?;
        self.advance(len);
        Some(number)
    }

    /// Takes the word or number in the next `len` bytes, if it is a whole token.
    #[inline(always)]
    pub(crate) fn eat_whole(&mut self, len: usize) -> bool {
        if self.advance_plainly(len, WORD | LABEL) {
            return true;
        }
        let is_whole = self.ends_after(len);
        if is_whole {
            *self = Self::new(self.source, self.at + len as u32);
        }
        is_whole
    }

    /// Takes a comma, unless the token after it starts with `byte`.
    #[inline(always)]
    pub(crate) fn eat_comma_unless(&mut self, byte: u8) -> bool {
        if self.next != b',' {
            return false;
        }
        let Some(&[b' ', next @ (b'!' | b'%' | b'0'..=b'9' | b'['..=b'{')]) = self.bytes(1, 2)
        else {
            return Self::new(self.source, self.at + 1).next != byte && self.eat(",");
        };
        if next != byte {
            (self.consumed, self.at, self.next) = (self.at + 1, self.at + 2, next);
        }
        next != byte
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
        if let Some(found) = self.short_word() { found } else { self.long_word() }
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

    /// Whether there is a digit `skip` bytes into the next token.
    #[inline(always)]
    pub(crate) fn is_digit_after(&self, skip: usize) -> bool {
        matches!(self.bytes(skip, 1), Some([b'0'..=b'9']))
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
        match self.source.get(self.at as usize + skip..)? {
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
