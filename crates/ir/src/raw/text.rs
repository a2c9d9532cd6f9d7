//! Strings that are too many to hash: local names, and the strings of metadata.

use std::borrow::Cow;

use super::{Arena, StringId};

/// A string's plain bytes. Equal strings can have different `Text`s, so compare their bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Text {
    /// It stands in the source just as it is.
    Source {
        /// Its offset.
        start: u32,
        /// Its length.
        len: u16,
    },
    /// It is long, was written with escapes, or was never written.
    Stored(StringId),
}

impl Text {
    /// No bytes. As a local's name, it says that the local has none.
    pub const EMPTY: Self = Self::Source { start: 0, len: 0 };

    /// Whether it has no bytes. [`Arena::text`] never stores an empty string.
    #[inline]
    pub fn is_empty(self) -> bool {
        matches!(self, Self::Source { len: 0, .. })
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<'a> Arena<'a> {
    /// The text that has these bytes, which are stored only if they are no part of the source.
    #[inline]
    pub fn text(&mut self, bytes: Cow<'a, [u8]>) -> Text {
        let start = bytes.as_ptr().addr().wrapping_sub(self.source.as_ptr().addr());
        match u16::try_from(bytes.len()) {
            Ok(0) => Text::EMPTY,
            Ok(len) if start < self.source.len() => Text::Source { start: start as u32, len },
            _ => Text::Stored(self.interned.strings.intern(bytes)),
        }
    }

    /// The bytes of `text`.
    #[inline]
    pub fn bytes(&self, text: Text) -> &[u8] {
        match text {
            Text::Source { start, len } => &self.source[start as usize..][..len.into()],
            Text::Stored(id) => &self.interned.strings[id],
        }
    }
}
