//! Reads remarks in YAML.
//!
//! [`stream`] cuts the input into documents, and [`schema`] says what is expected next in one.
//! [`layout`] is a short cut through a document that is just as LLVM wrote it.

mod indices;
mod layout;
mod schema;
mod stream;

use std::io::Read;
use std::sync::Arc;

use irscore_yaml::{Cursor, Marker};

pub(crate) use self::indices::Strings;
use crate::remark::Fields;
use crate::{Error, ErrorKind, Remark};

/// Which tags a document may have.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tags {
    Known,
    Any,
}

pub(crate) struct Reader<R> {
    documents: stream::Documents<R>,
    /// Kept for its memory.
    decoded: Vec<u8>,
    /// For `yaml-strtab`.
    strings: Option<Strings>,
}

impl<R: Read> Reader<R> {
    /// Reads `start`, which holds any byte order mark whole, and then `rest`.
    pub fn new(start: Vec<u8>, rest: R, strings: Option<Strings>) -> Self {
        Self { documents: stream::Documents::new(start, rest), decoded: Vec::new(), strings }
    }

    pub fn read_into(&mut self, remark: &mut Remark, tags: Tags) -> Result<bool, Error> {
        while self.documents.advance()? {
            if self.read_fields(&mut remark.fields, tags)? {
                if Arc::get_mut(&mut remark.storage).is_none() {
                    remark.storage = Arc::default();
                }
                let storage = Arc::make_mut(&mut remark.storage);
                storage.clear();
                storage.extend_from_slice(self.documents.current());
                storage.extend_from_slice(&self.decoded);
                remark.origin = self.documents.offset();
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads the current document, and returns whether it holds a remark.
    fn read_fields(&mut self, fields: &mut Fields, tags: Tags) -> Result<bool, Error> {
        // The layout has no bare numbers, and so no indices.
        if layout::read(self.documents.current(), &mut self.decoded, fields).is_some() {
            return Ok(true);
        }
        fields.clear();
        // What follows `...` is another document, whose faults must not cost this remark.
        if let Some(end) = Marker::End.find(self.documents.current()) {
            self.documents.truncate(end);
        }
        let text = self.documents.current();
        let mut cursor = Cursor::new(text, &mut self.decoded);
        if cursor.at_end() && !matches!(Marker::leading(text), Some(Marker::Start)) {
            return Ok(false);
        }
        let read = schema::read(&mut cursor, fields, tags).and_then(|()| match &mut self.strings {
            Some(strings) => strings.resolve(text, &mut self.decoded, fields),
            None if self.documents.offset() == 0 => indices::refuse(text, fields),
            None => Ok(()),
        });
        read.map(|()| true).map_err(|fault| fault.error.at(self.documents.position(fault.offset)))
    }
}

/// An error at an offset in a document. Lines are counted only once one is reported.
struct Fault {
    offset: usize,
    error: Error,
}

impl Fault {
    #[cold]
    fn new(offset: usize, message: &'static str) -> Self {
        Self { offset, error: Error::new(ErrorKind::Malformed, message) }
    }

    #[cold]
    fn unsupported(offset: usize, message: &'static str) -> Self {
        Self { offset, error: Error::new(ErrorKind::Unsupported, message) }
    }

    fn with_detail(self, detail: &'static str) -> Self {
        Self { error: self.error.with_detail(detail), ..self }
    }
}

impl From<irscore_yaml::Fault> for Fault {
    fn from(fault: irscore_yaml::Fault) -> Self {
        Self::new(fault.offset, fault.message)
    }
}
