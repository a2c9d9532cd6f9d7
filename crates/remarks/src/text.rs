//! The strings of a remark.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

/// A string of a remark, unquoted and unescaped. It need not be UTF-8.
///
/// Two texts are equal when their bytes are, however they were spelled.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    bytes: &'a [u8],
    source_start: u64,
    source_end: u64,
}

impl<'a> Text<'a> {
    pub(crate) fn new(bytes: &'a [u8], source: Range<u64>) -> Self {
        Self { bytes, source_start: source.start, source_end: source.end }
    }

    /// The exact bytes.
    pub fn as_bytes(self) -> &'a [u8] {
        self.bytes
    }

    /// The text, with U+FFFD in place of invalid UTF-8.
    pub fn to_string_lossy(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes)
    }

    /// The byte offsets at which the input spells this text, quotes included.
    #[doc(hidden)]
    pub fn source(self) -> Range<u64> {
        self.source_start..self.source_end
    }
}

impl AsRef<[u8]> for Text<'_> {
    fn as_ref(&self) -> &[u8] {
        self.bytes
    }
}

impl PartialEq for Text<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for Text<'_> {}

impl PartialEq<&str> for Text<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.bytes == other.as_bytes()
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_string_lossy())
    }
}

impl fmt::Debug for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.bytes.escape_ascii())
    }
}

/// Reads digits alone: no sign, space or radix prefix.
pub(crate) fn decimal(digits: &[u8]) -> Option<u64> {
    if digits.is_empty() {
        return None;
    }
    digits.iter().try_fold(0u64, |number, &byte| {
        number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into())
    })
}
