//! Where documents start and end.
//!
//! YAML forbids `---` and `...` at the start of a line even inside a scalar, so documents can be
//! told apart without parsing them.

use std::iter;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::is_separator;

/// A stream, less the byte order mark that it may start with.
pub fn without_bom(stream: &[u8]) -> &[u8] {
    stream.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(stream)
}

/// Three characters at the start of a line, alone or before a space.
#[derive(Clone, Copy)]
pub enum Marker {
    /// `---`.
    Start,
    /// `...`.
    End,
}

impl Marker {
    /// The length of either.
    pub const LEN: usize = 3;

    /// Finds the marker on any line but the first.
    pub fn find(self, text: &[u8]) -> Option<usize> {
        static FINDERS: LazyLock<[Finder; 2]> =
            LazyLock::new(|| ["\n---", "\n..."].map(Finder::new));
        let mut from = 0;
        loop {
            from += FINDERS[self as usize].find(&text[from..])? + 1;
            if is_separator(text.get(from + Self::LEN).copied()) {
                return Some(from);
            }
        }
    }

    /// The marker that `text` starts with.
    #[inline]
    pub fn leading(text: &[u8]) -> Option<Self> {
        let marker = match text.first_chunk()? {
            b"---" => Self::Start,
            b"..." => Self::End,
            _ => return None,
        };
        is_separator(text.get(Self::LEN).copied()).then_some(marker)
    }

    fn cut(self, stream: &[u8], mut rest: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        iter::from_fn(move || {
            let start = rest.start;
            rest.start += self.find(&stream[rest.clone()]).unwrap_or(rest.len());
            (start < rest.start).then_some(start..rest.start)
        })
    }
}

/// Cuts a whole stream before each marker. Many of the pieces hold nothing but that marker.
pub fn documents(stream: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let all = stream.len() - without_bom(stream).len()..stream.len();
    Marker::Start.cut(stream, all).flat_map(|piece| Marker::End.cut(stream, piece))
}
