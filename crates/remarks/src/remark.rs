//! One remark, and the views of its parts.

use std::fmt;
use std::sync::Arc;

use irscore_yaml::Span;

use crate::{Kind, Text};

#[derive(Clone)]
pub(crate) struct StoredLocation {
    pub file: Span,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone)]
pub(crate) struct StoredArgument {
    pub key: Span,
    pub value: Span,
    pub location: Option<StoredLocation>,
}

/// Everything in a remark but the bytes of its strings.
#[derive(Clone, Default)]
pub(crate) struct Fields {
    pub kind: Kind,
    pub tag: Option<Span>,
    pub pass: Span,
    pub name: Span,
    pub function: Span,
    pub location: Option<StoredLocation>,
    pub hotness: Option<u64>,
    pub arguments: Vec<StoredArgument>,
}

impl Fields {
    /// Forgets everything but the room for arguments.
    pub fn clear(&mut self) {
        self.arguments.clear();
        *self = Self { arguments: std::mem::take(&mut self.arguments), ..Self::default() };
    }
}

/// What one pass had to say about one place in a function.
///
/// The default is an empty remark, for [`Reader::read_into`](crate::Reader::read_into) to fill.
#[derive(Clone, Default)]
pub struct Remark {
    /// For YAML, the document and then its decoded strings. For bitstream, the whole file, which
    /// its remarks share.
    pub(crate) storage: Arc<Vec<u8>>,
    /// The offset in the input of the first byte of `storage`.
    pub(crate) origin: u64,
    pub(crate) fields: Fields,
}

impl Remark {
    /// Whether an optimization was applied, missed, or only analysed.
    pub fn kind(&self) -> Kind {
        self.fields.kind
    }

    /// The YAML tag that gave the [kind](Self::kind), such as `!Passed`. Bitstream has none.
    #[doc(hidden)]
    pub fn tag(&self) -> Option<Text<'_>> {
        self.fields.tag.as_ref().map(|tag| self.text(tag))
    }

    /// The pass that made the remark, such as `inline`. May be empty.
    pub fn pass(&self) -> Text<'_> {
        self.text(&self.fields.pass)
    }

    /// Which of that pass's remarks this is, such as `TooCostly`.
    pub fn name(&self) -> Text<'_> {
        self.text(&self.fields.name)
    }

    /// The function's symbol, not demangled. Empty for an unnamed function.
    pub fn function(&self) -> Text<'_> {
        self.text(&self.fields.function)
    }

    /// The place in the source, if the code was compiled with debug info.
    pub fn location(&self) -> Option<Location<'_>> {
        self.fields.location.as_ref().map(|location| self.locate(location))
    }

    /// How often the code ran, if the compiler had profile data.
    pub fn hotness(&self) -> Option<u64> {
        self.fields.hotness
    }

    /// The pieces of the message, in order. Keys may repeat.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = Argument<'_>> + Clone {
        self.fields.arguments.iter().map(|stored| Argument { remark: self, stored })
    }

    /// The message as the compiler would print it: the arguments' values, joined.
    pub fn message(&self) -> Vec<u8> {
        self.arguments().map(|argument| argument.value().as_bytes()).collect::<Vec<_>>().concat()
    }

    #[inline]
    fn text(&self, span: &Span) -> Text<'_> {
        let source = self.origin + span.source.start as u64..self.origin + span.source.end as u64;
        Text::new(&self.storage[span.value.clone()], source)
    }

    fn locate(&self, stored: &StoredLocation) -> Location<'_> {
        Location { file: self.text(&stored.file), line: stored.line, column: stored.column }
    }
}

/// Remarks are equal when they say the same, whichever format they came from.
impl PartialEq for Remark {
    fn eq(&self, other: &Self) -> bool {
        self.kind() == other.kind()
            && self.pass() == other.pass()
            && self.name() == other.name()
            && self.function() == other.function()
            && self.location() == other.location()
            && self.hotness() == other.hotness()
            && self.arguments().eq(other.arguments())
    }
}

impl Eq for Remark {}

impl fmt::Debug for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remark")
            .field("kind", &self.kind())
            .field("pass", &self.pass())
            .field("name", &self.name())
            .field("function", &self.function())
            .field("location", &self.location())
            .field("hotness", &self.hotness())
            .field("arguments", &self.arguments().collect::<Vec<_>>())
            .finish()
    }
}

/// One piece of a remark's message.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    remark: &'a Remark,
    stored: &'a StoredArgument,
}

impl<'a> Argument<'a> {
    /// What the value is, such as `Callee`. Mere prose has the key `String`.
    #[inline]
    pub fn key(self) -> Text<'a> {
        self.remark.text(&self.stored.key)
    }

    /// The words that this argument adds to the message.
    #[inline]
    pub fn value(self) -> Text<'a> {
        self.remark.text(&self.stored.value)
    }

    /// Where the thing that the value names is in the source.
    pub fn location(self) -> Option<Location<'a>> {
        self.stored.location.as_ref().map(|location| self.remark.locate(location))
    }
}

impl PartialEq for Argument<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.key(), self.value(), self.location())
            == (other.key(), other.value(), other.location())
    }
}

impl Eq for Argument<'_> {}

impl fmt::Debug for Argument<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Argument")
            .field("key", &self.key())
            .field("value", &self.value())
            .field("location", &self.location())
            .finish()
    }
}

/// A place in the compiled program's source. Displays as `file:line:column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    file: Text<'a>,
    line: u32,
    column: u32,
}

impl<'a> Location<'a> {
    /// The path, as the compiler was given it.
    pub fn file(self) -> Text<'a> {
        self.file
    }

    /// The line, from 1; 0 if unknown.
    pub fn line(self) -> u32 {
        self.line
    }

    /// The column, from 1; 0 if unknown.
    pub fn column(self) -> u32 {
        self.column
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
