//! The fast path: a remark laid out to the byte as LLVM writes it.
//!
//! Knowing what comes next makes this three times as fast as [`schema`](super::schema). It reports
//! nothing: at the first surprise it gives up, and that module reads the document from the start.
//! So it may refuse anything, but what it accepts it must read as that module would.

use irscore_yaml::{Cursor, Scope, Span, find_any, is_separator, skip_spaces};
use memchr::memchr3;

use crate::Kind;
use crate::remark::{Fields, StoredArgument, StoredLocation};
use crate::text::decimal;

/// Reads `text`, which runs up to the next `---`.
pub(super) fn read(text: &[u8], decoded: &mut Vec<u8>, fields: &mut Fields) -> Option<()> {
    let mut input = Layout { cursor: Cursor::new(text, decoded), offset: 0 };
    input.expect(b"--- ")?;
    let tag = input.take_until(find_any(text, input.offset, [b'\n']));
    fields.kind = Kind::from_tag(&text[tag.source.clone()])?;
    fields.tag = Some(tag);

    input.expect(b"\nPass:            ")?;
    fields.pass = input.value(b'\n')?;
    input.expect(b"\nName:            ")?;
    fields.name = input.value(b'\n')?;
    if input.eat(b"\nDebugLoc:        { File: ") {
        fields.location = Some(input.location()?);
    }
    input.expect(b"\nFunction:        ")?;
    fields.function = input.value(b'\n')?;
    if input.eat(b"\nHotness:         ") {
        fields.hotness = Some(input.number()?);
    }
    if input.eat(b"\nArgs:\n  - ") {
        loop {
            fields.arguments.push(input.argument()?);
            if !input.eat(b"\n  - ") {
                break;
            }
        }
    }
    (input.rest() == b"\n...\n").then_some(())
}

struct Layout<'a> {
    cursor: Cursor<'a>,
    offset: usize,
}

impl<'a> Layout<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.cursor.text()[self.offset..]
    }

    #[inline(always)]
    fn eat<const N: usize>(&mut self, literal: &[u8; N]) -> bool {
        let found = self.rest().first_chunk() == Some(literal);
        if found {
            self.offset += N;
        }
        found
    }

    fn expect<const N: usize>(&mut self, literal: &[u8; N]) -> Option<()> {
        self.eat(literal).then_some(())
    }

    fn take_until(&mut self, end: usize) -> Span {
        Span::verbatim(std::mem::replace(&mut self.offset, end)..end)
    }

    #[inline(always)]
    fn argument(&mut self) -> Option<StoredArgument> {
        let text = self.cursor.text();
        self.rest().first().filter(|first| first.is_ascii_alphabetic())?;
        let key = self.plain_until(find_any(text, self.offset, [b':', b'#', b'\n']))?;
        self.expect(b": ")?;
        self.offset = skip_spaces(text, self.offset);
        let value = self.value(b'\n')?;
        let located = self.eat(b"\n    DebugLoc:        { File: ");
        let location = if located { Some(self.location()?) } else { None };
        Some(StoredArgument { key, value, location })
    }

    fn location(&mut self) -> Option<StoredLocation> {
        let file = self.value(b',')?;
        let plain = &self.cursor.text()[file.source.clone()];
        if file.source == file.value && memchr3(b'\n', b'}', b']', plain).is_some() {
            return None;
        }
        self.next_entry(b"Line: ")?;
        let line = self.number()?.try_into().ok()?;
        self.next_entry(b"Column: ")?;
        let column = self.number()?.try_into().ok()?;
        self.expect(b" }")?;
        Some(StoredLocation { file, line, column })
    }

    /// Steps over a comma, the line break that follows it after a long path, and `key`.
    #[inline(always)]
    fn next_entry<const N: usize>(&mut self, key: &[u8; N]) -> Option<()> {
        self.expect(b", ")?;
        if self.eat(b"\n") {
            self.offset = skip_spaces(self.cursor.text(), self.offset);
        }
        self.expect(key)
    }

    #[inline(always)]
    fn number(&mut self) -> Option<u64> {
        let rest = self.rest();
        let len = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.offset += len;
        decimal(&rest[..len])
    }

    /// Reads a scalar on one line. The caller must then expect `terminator`.
    #[inline(always)]
    fn value(&mut self, terminator: u8) -> Option<Span> {
        match *self.rest().first()? {
            b'\'' | b'"' => {
                let span = self.cursor.quoted_at(self.offset, Scope::ROOT).ok()?;
                self.offset = span.source.end;
                let was_decoded = span.value.end > span.source.end;
                let source = &self.cursor.text()[span.source.clone()];
                (!was_decoded || !source.contains(&b'\n')).then_some(span)
            }
            first if first.is_ascii_alphabetic() || matches!(first, b'_' | b'.' | b'/') => {
                self.plain_until(self.offset + memchr3(terminator, b':', b'#', self.rest())?)
            }
            _ => None,
        }
    }

    /// Takes the text up to `end`, which is not empty, unless it would have to be trimmed.
    #[inline(always)]
    fn plain_until(&mut self, end: usize) -> Option<Span> {
        (!is_separator(Some(self.cursor.text()[end - 1]))).then(|| self.take_until(end))
    }
}
