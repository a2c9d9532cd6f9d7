//! Places in the source text.

use std::fmt;
use std::ops::Range;

/// A range of bytes in the source.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The span from `start` up to, but not including, `end`.
    #[inline]
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// The offset of the first byte.
    #[inline]
    pub const fn start(self) -> u32 {
        self.start
    }

    /// The offset just past the last byte.
    #[inline]
    pub const fn end(self) -> u32 {
        self.end
    }

    /// The span as an index into the source.
    #[inline]
    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether the span covers no bytes.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.start >= self.end
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.range().fmt(f)
    }
}

/// Where the text in `source` starts: after its byte order mark, if it has one.
#[doc(hidden)]
pub fn text_start(source: &[u8]) -> usize {
    const MARK: &[u8] = "\u{feff}".as_bytes();
    if source.starts_with(MARK) { MARK.len() } else { 0 }
}

/// A span, with the line and column at which it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    span: Span,
    line: u32,
    column: u32,
}

impl Location {
    /// Finds the line and column of `span`, in time linear in its offset.
    pub fn of(span: Span, source: &[u8]) -> Self {
        let before = source.get(..span.start as usize).unwrap_or(source);
        let line_so_far = match memchr::memrchr(b'\n', before) {
            Some(newline) => &before[newline + 1..],
            None => &before[text_start(before)..],
        };
        let one_based = |count: usize| (count as u32).saturating_add(1);
        Self {
            span,
            line: one_based(memchr::memchr_iter(b'\n', before).count()),
            column: one_based(line_so_far.len()),
        }
    }

    /// The same for a `span` that starts no earlier, in time linear in the distance to it.
    #[doc(hidden)]
    pub fn advanced_to(self, span: Span, source: &[u8]) -> Self {
        let between = source.get(self.span.start as usize..span.start as usize).unwrap_or_default();
        let column = match memchr::memrchr(b'\n', between) {
            Some(newline) => (between.len() - newline) as u32,
            None => self.column + between.len() as u32,
        };
        Self { span, line: self.line + memchr::memchr_iter(b'\n', between).count() as u32, column }
    }

    /// The bytes meant.
    pub fn span(self) -> Span {
        self.span
    }

    /// The line, from 1.
    pub fn line(self) -> u32 {
        self.line
    }

    /// The column, from 1. It counts bytes, as LLVM's does.
    pub fn column(self) -> u32 {
        self.column
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// A reason why LLVM might read the module otherwise, and so score it otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    location: Location,
    message: String,
}

impl Note {
    #[doc(hidden)]
    pub fn new(location: Location, message: String) -> Self {
        Self { location, message }
    }

    /// Where the reason first arises.
    pub fn location(&self) -> Location {
        self.location
    }

    /// The reason, as one line without control characters.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn locate(source: &str, offset: u32) -> String {
        Location::of(Span::new(offset, offset), source.as_bytes()).to_string()
    }

    #[test]
    fn lines_and_columns_count_from_one() {
        assert_eq!(locate("ab\r\ncd", 0), "1:1");
        assert_eq!(locate("ab\r\ncd", 5), "2:2");
        assert_eq!(locate("ab\n", 3), "2:1");
    }

    #[test]
    fn a_byte_order_mark_takes_no_column() {
        assert_eq!(locate("\u{feff}ab", 4), "1:2");
    }
}
