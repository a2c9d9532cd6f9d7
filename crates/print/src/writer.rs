//! The buffer that text is put together in, and what all the printing methods share.

use std::io;
use std::ops::Range;

use foldhash::HashMap;
use irscore_ir::raw::{Arena, AttributeSetId, ConstantId};
use irscore_ir::{Version, Versions};

use crate::attributes::Place;
use crate::function::Scope;
use crate::order::{Locals, Numbering};

/// Appends each [`Piece`] in turn.
macro_rules! put {
    ($writer:expr, $($piece:expr),+) => {{ $($crate::writer::Piece::put($piece, $writer);)+ }};
}

/// Something that has one spelling.
pub(crate) trait Piece {
    fn put(self, writer: &mut Writer<'_>);
}

/// Where in [`Writer::texts`] something is spelled out. It is empty until that has happened.
pub(crate) type Cached = Range<usize>;

pub(crate) struct Writer<'m> {
    pub arena: &'m Arena<'m>,
    /// The version of the release whose syntax is written.
    pub version: Version,
    pub comments: bool,
    /// The text that has yet to be handed over.
    pub out: Vec<u8>,
    pub numbering: Numbering,
    /// The function whose locals can be named.
    pub scope: Option<Scope<'m>>,
    /// The numbers in each function that a `blockaddress` names.
    pub addressed: HashMap<usize, Locals>,
    /// How many types and constants are open.
    depth: u32,
    /// Text that is needed again and again, end to end.
    texts: Vec<u8>,
    pub type_texts: Vec<Cached>,
    pub set_texts: HashMap<(AttributeSetId, Place), Cached>,
    pub float_texts: HashMap<ConstantId, Cached>,
    /// The definitions of the type aliases.
    pub aliases: Cached,
    longest_line: usize,
}

impl<'m> Writer<'m> {
    pub fn new(arena: &'m Arena<'m>) -> Self {
        let mut writer = Self {
            arena,
            version: arena.release.version(),
            comments: true,
            out: Vec::new(),
            numbering: Numbering::new(arena),
            scope: None,
            addressed: HashMap::default(),
            depth: 0,
            texts: Vec::new(),
            type_texts: vec![0..0; arena.interned.types.table.items().len()],
            set_texts: HashMap::default(),
            float_texts: HashMap::default(),
            aliases: 0..0,
            longest_line: arena.source.len().saturating_mul(64).saturating_add(1 << 26),
        };
        writer.aliases = writer.remember(Self::type_aliases);
        writer.out.clear();
        writer
    }

    /// Ends a line, and hands the text over if there is enough of it.
    #[inline]
    pub fn end_line(&mut self, sink: &mut dyn io::Write) -> io::Result<()> {
        self.out.push(b'\n');
        if self.out.len() < 1 << 16 { Ok(()) } else { self.drain(sink) }
    }

    pub fn drain(&mut self, sink: &mut dyn io::Write) -> io::Result<()> {
        if self.is_overlong() {
            let message = format!("a line would be over {} bytes long", self.longest_line);
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        sink.write_all(&self.out).map(|()| self.out.clear())
    }

    /// Whether the line is past its limit, so that there is no point in going on with it.
    #[inline]
    pub fn is_overlong(&self) -> bool {
        self.out.len() > self.longest_line
    }

    /// Writes the inside of a type or a constant, which can nest and share parts without bound.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        if !self.is_overlong() {
            self.depth += 1;
            irscore_ir::raw::deeper(self.depth, || write(self));
            self.depth -= 1;
        }
    }

    /// Writes something, and keeps its text for [`Writer::repeat`].
    pub fn remember(&mut self, write: impl FnOnce(&mut Self)) -> Cached {
        let start = self.out.len();
        write(self);
        if self.is_overlong() {
            return 0..0;
        }
        let first = self.texts.len();
        self.texts.extend_from_slice(&self.out[start..]);
        first..self.texts.len()
    }

    #[inline]
    pub fn repeat(&mut self, text: Cached) {
        if !self.is_overlong() {
            self.out.extend_from_slice(&self.texts[text]);
        }
    }

    /// Writes each item, with commas between.
    #[inline]
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        for (position, item) in items.into_iter().enumerate() {
            if self.is_overlong() {
                break;
            }
            put!(self, (position > 0).then_some(", "));
            write(self, item);
        }
    }

    /// Whether to write a word that only `releases` read, in place of a spelling that all do.
    ///
    /// If the module has the word although its release does not, a note quotes it.
    #[inline]
    pub fn may_write(&self, word: &str, releases: Versions) -> bool {
        self.version.has(releases)
            || self.arena.notes.iter().any(|note| note.message().split('\'').any(|it| it == word))
    }
}

impl Piece for &[u8] {
    #[inline(always)]
    fn put(self, writer: &mut Writer<'_>) {
        writer.out.extend_from_slice(self);
    }
}

impl Piece for &str {
    #[inline(always)]
    fn put(self, writer: &mut Writer<'_>) {
        self.as_bytes().put(writer);
    }
}

impl<T: Piece> Piece for Option<T> {
    #[inline(always)]
    fn put(self, writer: &mut Writer<'_>) {
        if let Some(piece) = self {
            piece.put(writer);
        }
    }
}

impl<A: Piece, B: Piece> Piece for (A, B) {
    #[inline(always)]
    fn put(self, writer: &mut Writer<'_>) {
        put!(writer, self.0, self.1);
    }
}

impl<A: Piece, B: Piece, C: Piece> Piece for (A, B, C) {
    #[inline(always)]
    fn put(self, writer: &mut Writer<'_>) {
        put!(writer, self.0, self.1, self.2);
    }
}

macro_rules! decimal_pieces {
    ($($Number:ty),*) => {$(
        impl Piece for $Number {
            fn put(self, writer: &mut Writer<'_>) {
                itoa::Buffer::new().format(self).put(writer);
            }
        }
    )*};
}

decimal_pieces!(u32, u64, i64);
