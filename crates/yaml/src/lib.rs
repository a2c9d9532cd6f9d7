//! Reads the YAML that LLVM's remarks and Machine IR are written in.
//!
//! General YAML parsers are slower than LLVM's and refuse some of its output. Here a stream is cut
//! into [`documents`], the caller says what it expects next in one, and a [`Cursor`] reads that:
//! there is no token stream and no tree.
//!
//! ```
//! use irscore_yaml::{Cursor, Fault, Scope};
//!
//! let mut decoded = Vec::new();
//! let mut cursor = Cursor::new(b"---\nflags: [a, {b: c}]\nname: 'it''s'\n", &mut decoded);
//! let mut name = None;
//! cursor.mapping(Scope::ROOT, |cursor, key, scope| match cursor.value(&key) {
//!     b"name" => cursor.scalar(scope).map(|value| name = value),
//!     _ => cursor.skip(scope),
//! })?;
//! assert_eq!(cursor.value(&name.unwrap()), b"it's");
//! # Ok::<(), Fault>(())
//! ```
//!
//! This crate is a part of `irscore`, and has no stable interface.

mod block;
mod cursor;
mod document;
mod quoted;
mod scalar;
mod scan;

use std::ops::Range;

pub use cursor::{Cursor, Scope};
pub use document::{Marker, documents, without_bom};
pub use scan::{find_any, skip_spaces};

/// Where a string lies. Offsets past the end of the document go on into what was decoded from it.
#[derive(Clone, Debug, Default)]
pub struct Span {
    /// As the input spells it.
    pub source: Range<usize>,
    /// What it means: a part of `source`, unless it had to be decoded.
    pub value: Range<usize>,
}

impl Span {
    /// A string that means what it spells.
    #[inline]
    pub fn verbatim(range: Range<usize>) -> Self {
        Self { source: range.clone(), value: range }
    }
}

/// Text that is not YAML.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Where in the document.
    pub offset: usize,
    /// What is wrong.
    pub message: &'static str,
}

impl Fault {
    #[cold]
    fn new(offset: usize, message: &'static str) -> Self {
        Self { offset, message }
    }
}

/// Whether `byte` may follow an indicator such as `:`, `-` or `---`. `None` is the end of the text.
#[inline]
pub fn is_separator(byte: Option<u8>) -> bool {
    matches!(byte, None | Some(b' ' | b'\t' | b'\r' | b'\n'))
}
