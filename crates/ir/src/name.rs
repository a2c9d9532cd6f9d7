//! The names of globals.

use std::borrow::Cow;
use std::fmt;

/// A name without its sigil or escapes, or the number that stands in for one.
///
/// `@0` and `@"0"` print alike and are different names.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name<'a>(Repr<'a>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Repr<'a> {
    Text(Cow<'a, [u8]>),
    Number(u32),
}

impl<'a> Name<'a> {
    #[doc(hidden)]
    #[inline]
    pub fn from_text(text: Cow<'a, [u8]>) -> Self {
        Self(Repr::Text(text))
    }

    #[doc(hidden)]
    #[inline]
    pub fn from_number(number: u32) -> Self {
        Self(Repr::Number(number))
    }

    /// What follows `llvm.`, in the name of an intrinsic or of a list such as `llvm.used`.
    #[doc(hidden)]
    #[inline]
    pub fn reserved(&self) -> Option<&[u8]> {
        self.text()?.strip_prefix(b"llvm.")
    }

    /// The name's bytes, which need not be UTF-8. An unnamed value has none.
    #[inline]
    pub fn text(&self) -> Option<&[u8]> {
        match &self.0 {
            Repr::Text(text) => Some(text),
            Repr::Number(_) => None,
        }
    }

    /// The number of an unnamed value.
    #[inline]
    pub fn number(&self) -> Option<u32> {
        match self.0 {
            Repr::Text(_) => None,
            Repr::Number(number) => Some(number),
        }
    }

    /// The name's bytes, or the digits of its number.
    pub fn to_bytes(&self) -> Cow<'_, [u8]> {
        match &self.0 {
            Repr::Text(text) => Cow::Borrowed(text),
            Repr::Number(number) => Cow::Owned(number.to_string().into_bytes()),
        }
    }

    /// A name that no longer borrows from the source.
    pub fn into_owned(self) -> Name<'static> {
        Name(match self.0 {
            Repr::Text(text) => Repr::Text(Cow::Owned(text.into_owned())),
            Repr::Number(number) => Repr::Number(number),
        })
    }
}

/// Writes [`Name::to_bytes`], with U+FFFD in place of what is not UTF-8.
impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.to_bytes()))
    }
}

impl fmt::Debug for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Text(text) => write!(f, "\"{}\"", text.escape_ascii()),
            Repr::Number(number) => number.fmt(f),
        }
    }
}
