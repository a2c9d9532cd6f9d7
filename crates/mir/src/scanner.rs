//! The tokens of a function's body. Between calls the scanner rests on the next one.

use irscore_yaml::{find_any, skip_spaces};
use memchr::{memchr, memmem};

use crate::error::Fault;

/// The bytes that a token is made of.
#[derive(Clone, Copy)]
pub(crate) enum Class {
    Digit = 1,
    /// A word without dots, as a dot starts a subregister.
    Register = 2,
    Word = 4,
}

/// For each byte, the classes that it is in.
static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'0'..=b'9' => Class::Digit as u8 | Class::Register as u8 | Class::Word as u8,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'-' | b'$' => {
                Class::Register as u8 | Class::Word as u8
            }
            b'.' => Class::Word as u8,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

pub(crate) struct Scanner<'a> {
    text: &'a [u8],
    pub offset: usize,
    /// Where the last token ended.
    pub consumed: usize,
}

impl<'a> Scanner<'a> {
    /// Starts at the very first byte, be it a blank.
    pub fn at(text: &'a [u8]) -> Self {
        Self { text, offset: 0, consumed: 0 }
    }

    pub fn new(text: &'a [u8]) -> Self {
        let mut scanner = Self::at(text);
        scanner.advance(0);
        scanner
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.offset..]
    }

    /// The next token's first byte. The text ends as if with a line break.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.byte(self.offset)
    }

    #[inline(always)]
    fn byte(&self, offset: usize) -> u8 {
        self.text.get(offset).copied().unwrap_or(b'\n')
    }

    /// Steps over a token of `len` bytes, and the blanks and comments after it on its line.
    #[inline(always)]
    pub fn advance(&mut self, len: usize) {
        self.consumed = self.offset + len;
        self.offset = self.consumed + usize::from(self.byte(self.consumed) == b' ');
        if matches!(self.peek(), b' ' | b'\t' | b'\r' | b';' | b'/') {
            self.skip_blanks();
        }
    }

    fn skip_blanks(&mut self) {
        loop {
            self.offset += match self.rest() {
                [b' ' | b'\t' | b'\r', ..] => 1,
                rest @ [b';', ..] => memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', rest @ ..] => match memmem::find(rest, b"*/") {
                    Some(len) => len + 4,
                    None => return,
                },
                _ => return,
            };
        }
    }

    /// Steps over line breaks, and returns whether there is a token left.
    #[inline(always)]
    pub fn skip_line_breaks(&mut self) -> bool {
        while self.text.get(self.offset) == Some(&b'\n') {
            self.offset = skip_spaces(self.text, self.offset + 1);
            self.advance(0);
        }
        self.offset < self.text.len()
    }

    #[inline(always)]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.peek() == punctuation;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, punctuation: u8, what: &str) -> Result<(), Fault> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected(what)) }
    }

    /// The bytes of `class` that start `skip` bytes into the next token.
    #[inline(always)]
    pub fn run(&self, skip: usize, class: Class) -> &'a [u8] {
        let rest = &self.text[self.offset + skip..];
        let end = rest.iter().position(|&byte| CLASSES[usize::from(byte)] & class as u8 == 0);
        &rest[..end.unwrap_or(rest.len())]
    }

    /// The next token if it is a word or a number, and otherwise nothing.
    #[inline(always)]
    pub fn word(&self) -> &'a [u8] {
        self.run(0, Class::Word)
    }

    /// Steps over `skip` bytes and the name after them, which is a word or is quoted.
    #[inline]
    pub fn name(&mut self, skip: usize) -> Result<(), Fault> {
        let start = self.offset + skip;
        let end = match self.byte(start) {
            b'"' => self.closing::<b'"'>(start)? + 1,
            _ => start + self.run(skip, Class::Word).len(),
        };
        if end == start {
            self.offset = start;
            return Err(self.expected("a name or a number"));
        }
        self.advance(end - self.offset);
        Ok(())
    }

    /// Steps over any parentheses and all that is between them, and returns whether there were any.
    #[inline(always)]
    pub fn parentheses(&mut self) -> Result<bool, Fault> {
        if self.peek() == b'(' { self.group().map(|()| true) } else { Ok(false) }
    }

    fn group(&mut self) -> Result<(), Fault> {
        let (mut at, mut depth) = (self.offset, 1usize);
        while depth > 0 {
            at = find_any(self.text, at + 1, *b"()\"`\n");
            match self.byte(at) {
                b'(' => depth += 1,
                b')' => depth -= 1,
                b'"' => at = self.closing::<b'"'>(at)?,
                b'`' => at = self.closing::<b'`'>(at)?,
                _ => return Err(Fault::new(self.offset, "this '(' is not closed on its line")),
            }
        }
        self.advance(at + 1 - self.offset);
        Ok(())
    }

    fn closing<const QUOTE: u8>(&self, open: usize) -> Result<usize, Fault> {
        let close = find_any(self.text, open + 1, [QUOTE, b'\n']);
        if self.byte(close) != QUOTE {
            return Err(Fault::new(open, "this quote is not closed on its line"));
        }
        Ok(close)
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Fault {
        let unprintable = match self.peek() {
            b'\n' => Some("the end of the line"),
            0x1B => Some("a terminal's colour code; save the text without colour"),
            0x80.. => Some("a character that is not ASCII"),
            _ => None,
        };
        if let Some(found) = unprintable {
            return Fault::new(self.offset, format!("expected {what}, found {found}"));
        }
        let takes_word = !self.word().is_empty() || b"%@&!".contains(&self.peek());
        let len = 1 + if takes_word { self.run(1, Class::Word).len() } else { 0 };
        Fault::about(self.offset, &format!("expected {what}, found"), &self.rest()[..len])
    }
}
