//! Single-quoted and double-quoted scalars.

use crate::{Cursor, Fault, Scope, Span, find_any};

impl Cursor<'_> {
    /// Reads the scalar whose opening quote is under the cursor.
    #[inline(always)]
    pub(crate) fn quoted(&mut self, scope: Scope) -> Result<Span, Fault> {
        let span = self.quoted_at(self.offset, scope)?;
        self.continue_at(span.source.end);
        Ok(span)
    }

    /// Reads the scalar whose opening quote is at `open`, and leaves the cursor where it is.
    #[inline(always)]
    pub fn quoted_at(&mut self, open: usize, scope: Scope) -> Result<Span, Fault> {
        let stop = self.next_special(open + 1, open)?;
        if self.closes(stop, self.text[open]) {
            return Ok(Span { source: open..stop + 1, value: open + 1..stop });
        }
        self.decode_quoted(open, stop, scope)
    }

    /// Finds the next byte that does not stand for itself, in the scalar that starts at `open`.
    #[inline(always)]
    fn next_special(&self, from: usize, open: usize) -> Result<usize, Fault> {
        let stop = match self.text[open] {
            b'"' => find_any(self.text, from, [b'"', b'\\', b'\n']),
            _ => find_any(self.text, from, [b'\'', b'\n']),
        };
        if stop == self.text.len() {
            return Err(Fault::new(open, "unterminated quote"));
        }
        Ok(stop)
    }

    #[inline(always)]
    fn closes(&self, offset: usize, quote: u8) -> bool {
        self.text[offset] == quote && (quote == b'"' || self.byte(offset + 1) != Some(b'\''))
    }

    /// Decodes a scalar whose first escape or line break is at `stop`.
    fn decode_quoted(&mut self, open: usize, mut stop: usize, scope: Scope) -> Result<Span, Fault> {
        let (decoded, mut outdented) = (self.decoded_end(), false);
        let quote = self.text[open];
        let mut from = open + 1;
        loop {
            let end = if self.text[stop] == b'\n' { self.trim_end(from, stop) } else { stop };
            self.decoded.extend_from_slice(&self.text[from..end]);
            if self.closes(stop, quote) {
                // LLVM takes any indentation. But a lost quote pairs with the next value's, and
                // then it is the one to report.
                if outdented && !self.may_follow_value(stop + 1, scope) {
                    return Err(Fault::new(open, "unterminated quote"));
                }
                return Ok(Span { source: open..stop + 1, value: decoded..self.decoded_end() });
            }
            from = match self.text[stop] {
                b'\'' => {
                    self.decoded.push(b'\'');
                    stop + 2
                }
                b'\\' => self.decode_escape(stop)?,
                _ => {
                    let (breaks, next) = self.skip_breaks(stop);
                    outdented |= next - self.line_start < scope.min_column;
                    self.push_fold(breaks);
                    next
                }
            };
            stop = self.next_special(from, open)?;
        }
    }

    fn may_follow_value(&self, offset: usize, scope: Scope) -> bool {
        match self.text[offset..].iter().find(|byte| !matches!(byte, b' ' | b'\t' | b'\r')) {
            None | Some(b'\n' | b'#') => true,
            Some(next) => scope.in_flow && b",}]".contains(next),
        }
    }

    /// Skips white space from `offset`; returns the number of line breaks in it and where it ends.
    fn skip_breaks(&mut self, mut offset: usize) -> (usize, usize) {
        let mut breaks = 0;
        while let Some(byte @ (b' ' | b'\t' | b'\r' | b'\n')) = self.byte(offset) {
            offset += 1;
            if byte == b'\n' {
                breaks += 1;
                self.line_start = offset;
            }
        }
        (breaks, offset)
    }

    /// Decodes the escape whose backslash is at `start`, and returns where it ends.
    fn decode_escape(&mut self, start: usize) -> Result<usize, Fault> {
        let (character, len) = match &self.text[start + 1..] {
            [b'\n', ..] | [b'\r', b'\n', ..] => {
                let (breaks, next) = self.skip_breaks(start + 1);
                self.push_breaks(breaks - 1);
                return Ok(next);
            }
            [b'x', digits @ ..] => (hexadecimal(digits, 2), 4),
            [b'u', digits @ ..] => (hexadecimal(digits, 4), 6),
            [b'U', digits @ ..] => (hexadecimal(digits, 8), 10),
            letter => (letter.first().copied().and_then(named_escape), 2),
        };
        let character = character.ok_or_else(|| Fault::new(start, "invalid escape sequence"))?;
        self.decoded.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        Ok(start + len)
    }
}

fn hexadecimal(text: &[u8], digits: usize) -> Option<char> {
    let add = |code: u32, &digit: &u8| Some(code << 4 | char::from(digit).to_digit(16)?);
    char::from_u32(text.get(..digits)?.iter().try_fold(0, add)?)
}

fn named_escape(letter: u8) -> Option<char> {
    Some(match letter {
        b'0' => '\0',
        b'a' => '\x07',
        b'b' => '\x08',
        b't' | b'\t' => '\t',
        b'n' => '\n',
        b'v' => '\x0B',
        b'f' => '\x0C',
        b'r' => '\r',
        b'e' => '\x1B',
        b' ' | b'"' | b'/' | b'\\' => letter.into(),
        b'N' => '\u{85}',
        b'_' => '\u{A0}',
        b'L' => '\u{2028}',
        b'P' => '\u{2029}',
        _ => return None,
    })
}
