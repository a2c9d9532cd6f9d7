//! Errors and warnings about an input, kept apart from its bytes until they are printed.

use std::io;
use std::ops::Range;

use irscore::run::{Fault, FaultKind, Position};
use irscore::{ErrorKind, Location, Note, mir, remarks};
use serde::{Deserialize, Serialize};

use crate::escape;
use crate::status::Status;

/// Whose fault a [`Failure`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Io,
    Malformed,
    /// LLVM's verifier refuses it.
    Invalid,
    Unsupported,
    /// It is a program that has no one defined behaviour.
    Undefined,
}

/// Why an input has no result. It serializes as the `error` of a JSON row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub kind: Kind,
    #[serde(flatten)]
    pub diagnostic: Box<Diagnostic>,
}

impl Failure {
    /// A failure of the input as a whole.
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, diagnostic: Box::new(Diagnostic::new(message)) }
    }

    /// The library's refusal of `source`.
    pub fn refusal(error: &irscore::Error, source: &[u8]) -> Self {
        let kind = match error.kind() {
            ErrorKind::Malformed => Kind::Malformed,
            ErrorKind::Invalid => Kind::Invalid,
            _ => Kind::Unsupported,
        };
        let mut diagnostic = Diagnostic::located(error.message(), error.location(), source);
        diagnostic.bit = error.bit();
        // Another kind of file is refused whole, and has no line to show.
        if kind == Kind::Unsupported && error.location().span().end() == 0 {
            diagnostic.excerpt = None;
        }
        Self { kind, diagnostic: Box::new(diagnostic) }
    }

    /// The library's refusal of Machine IR.
    pub fn of_mir(error: &mir::Error, source: &[u8]) -> Self {
        let kind = match error.kind() {
            mir::ErrorKind::Malformed => Kind::Malformed,
            _ => Kind::Unsupported,
        };
        Self {
            kind,
            diagnostic: Diagnostic::located(error.message(), error.location(), source).into(),
        }
    }

    /// What stopped a run of the module in `source`, with the calls that led there as notes.
    pub fn of_fault(fault: &Fault, source: &[u8]) -> Self {
        let at = |position: &Position, message: &str| match position.location {
            Some(location) => Diagnostic::located(message, location, source),
            None => Diagnostic::new(format!("{position}: {message}")),
        };
        let origin = fault.origin.iter().map(|it| at(it, "that value comes from here"));
        let calls = fault.backtrace.iter().skip(1).map(|it| Diagnostic {
            excerpt: None,
            ..at(it, &format!("called from '@{}'", it.function))
        });
        let related = origin
            .chain(calls)
            .rfold(None, |related, it| Some(Box::new(Diagnostic { related, ..it })));
        let first = fault.backtrace.first();
        let first =
            first.map_or_else(|| Diagnostic::new(&fault.message), |it| at(it, &fault.message));
        let kind =
            if fault.kind == FaultKind::Undefined { Kind::Undefined } else { Kind::Unsupported };
        Self { kind, diagnostic: Box::new(Diagnostic { related, ..first }) }
    }

    pub fn status(&self) -> Status {
        match self.kind {
            Kind::Undefined => Status::False,
            Kind::Io => Status::Trouble,
            Kind::Malformed | Kind::Invalid => Status::Malformed,
            Kind::Unsupported => Status::Unsupported,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(Kind::Io, describe(&error))
    }
}

impl From<remarks::Error> for Failure {
    fn from(error: remarks::Error) -> Self {
        let kind = match error.kind() {
            remarks::ErrorKind::Io => return io::Error::other(error).into(),
            remarks::ErrorKind::Malformed => Kind::Malformed,
            _ => Kind::Unsupported,
        };
        let mut failure = match error.detail() {
            Some(detail) => Self::new(kind, format!("{}: {detail}", error.message())),
            None => Self::new(kind, error.message()),
        };
        if let Some(at) = error.position() {
            let offset = at.column() - 1;
            failure.diagnostic.line = Some(at.line());
            failure.diagnostic.column = Some(at.column() as u64);
            failure.diagnostic.excerpt = Excerpt::new(at.source_line(), offset..offset, offset);
        }
        failure
    }
}

/// The system's words for an error, without its number.
pub fn describe(error: &io::Error) -> String {
    let mut words = error.to_string();
    words.truncate(words.rfind(" (os error ").unwrap_or(words.len()));
    words
}

/// A message, and the place in the input that it is about.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Diagnostic {
    /// From 1. Null in JSON for a message about no one place.
    pub line: Option<u64>,
    /// From 1, in bytes.
    pub column: Option<u64>,
    /// From 0, in bitcode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bit: Option<u64>,
    pub message: String,
    /// A second place that helps to see it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Box<Diagnostic>>,
    /// What to do about it.
    #[serde(skip)]
    pub help: Option<String>,
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
}

impl Diagnostic {
    /// A message about no one place.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// The library's doubt about `source`.
    pub fn note(note: &Note, source: &[u8]) -> Self {
        Self::located(note.message(), note.location(), source)
    }

    /// The reasons why the score of `source` is not exact.
    pub fn notes(notes: &[Note], source: &[u8]) -> Vec<Self> {
        let note = |note| Self { excerpt: None, ..Self::note(note, source) };
        notes.iter().map(note).collect()
    }

    /// A message about a place in `source`. Bitcode has no lines to name.
    pub fn located(message: &str, location: Location, source: &[u8]) -> Self {
        if irscore::is_bitcode(source) {
            return Self::new(message);
        }
        let (line, column) = (location.line(), location.column());
        let excerpt = Excerpt::new(source, location.span().range(), column as usize - 1);
        Self { line: Some(line.into()), column: Some(column.into()), excerpt, ..Self::new(message) }
    }
}

/// A source line, or a window on a long one, escaped and with a stretch of it marked.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub text: String,
    pub marked: Range<usize>,
}

impl Excerpt {
    /// How many bytes are kept on each side of the mark's start: more than a screen shows.
    const REACH: usize = 1000;

    /// The line of `source` in which `span` starts, `indent` bytes in. There is none if that line
    /// is blank or binary.
    fn new(source: &[u8], span: Range<usize>, indent: usize) -> Option<Self> {
        let (before, after) = source.split_at_checked(span.start)?;
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let before = &before[before.len().saturating_sub(indent.min(Self::REACH))..];
        let before = before.rsplit(is_break).next()?;
        let after = after[..after.len().min(Self::REACH)].split(is_break).next()?;

        let is_binary = before.iter().chain(after).filter(|&&byte| byte == 0).count() > 1;
        if is_binary || before.iter().chain(after).all(u8::is_ascii_whitespace) {
            return None;
        }
        let (marked, after) = after.split_at(span.len().min(after.len()));
        let [before, marked, after] = [before, marked, after].map(escape::source);
        let text = format!("{before}{marked}{after}");
        Some(Self { text, marked: before.len()..before.len() + marked.len() })
    }
}

#[cfg(test)]
mod tests {
    use irscore::Span;

    use super::*;

    fn excerpt(source: &str, marked: &str) -> Option<(String, Range<usize>)> {
        let start = source.rfind(marked).unwrap() as u32;
        let span = Span::new(start, start + marked.len() as u32);
        let place = Location::of(span, source.as_bytes());
        Diagnostic::located("", place, source.as_bytes()).excerpt.map(|it| (it.text, it.marked))
    }

    #[test]
    fn the_mark_follows_the_escaped_text() {
        let shown = excerpt("a\r\n\t漢\x1b %x y\r\nb", "%x");
        assert_eq!(shown, Some(("  漢\\x1b %x y".into(), 10..12)));
        assert_eq!(excerpt("\u{feff}one two\nthree", "two\nthree"), Some(("one two".into(), 4..7)));
    }

    #[test]
    fn binary_and_blank_lines_are_not_shown() {
        assert_eq!(excerpt("\x7fELF\x02\x01\x01\0\0\0", "\x7f"), None);
        assert_eq!(excerpt("define void @f() {\n", ""), None);
    }
}
