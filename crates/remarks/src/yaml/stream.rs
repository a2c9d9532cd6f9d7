//! Cuts a stream into documents, holding little more than one at a time.

use std::io::Read;
use std::ops::Range;

use irscore_yaml::{Marker, without_bom};
use memchr::{memchr, memchr_iter, memrchr};

use crate::{Error, ErrorKind, Position};

/// Keeps a file that is not remarks at all from being buffered whole.
pub(super) const MAX_DOCUMENT_BYTES: usize = 64 << 20;
/// Small enough that what is read is still in the cache when it is parsed.
const READ_BYTES: u64 = 64 << 10;

/// The pieces of the input from one `---` to the next. The first may be only comments.
pub(super) struct Documents<R> {
    input: R,
    exhausted: bool,
    buffer: Vec<u8>,
    current: Range<usize>,
    /// Where `current` ended before it was truncated.
    piece_end: usize,
    /// How much of the input came before `buffer`, which always starts a line.
    dropped_bytes: u64,
    dropped_lines: u64,
}

impl<R: Read> Documents<R> {
    pub fn new(mut start: Vec<u8>, input: R) -> Self {
        let bom = start.len() - without_bom(&start).len();
        start.drain(..bom);
        Self {
            input,
            exhausted: false,
            buffer: start,
            current: 0..0,
            piece_end: 0,
            dropped_bytes: bom as u64,
            dropped_lines: 0,
        }
    }

    /// Moves to the next document, and returns whether there is one.
    pub fn advance(&mut self) -> Result<bool, Error> {
        self.current.start = self.current.end;
        if self.current.end < self.piece_end {
            self.current.end = self.piece_end;
            return Ok(true);
        }
        let mut searched = 0;
        loop {
            let rest = &self.buffer[self.current.start..];
            // What looks like a marker at the very end of the buffer may go on as `----`.
            let marker = (Marker::Start.find(&rest[searched..]).map(|at| searched + at))
                .filter(|at| self.exhausted || at + Marker::LEN < rest.len());
            let len = marker.unwrap_or(rest.len());
            if len > MAX_DOCUMENT_BYTES {
                let message = format!("a remark is larger than {} MiB", MAX_DOCUMENT_BYTES >> 20);
                return Err(Error::new(ErrorKind::Unsupported, message).at(self.position(0)));
            }
            if marker.is_some() || self.exhausted {
                self.piece_end = self.current.start + len;
                self.current.end = self.piece_end;
                return Ok(len > 0);
            }
            searched = len.saturating_sub(Marker::LEN + 1);
            self.refill()?;
        }
    }

    /// Drops the documents before the current one, and reads some more.
    fn refill(&mut self) -> Result<(), Error> {
        let done = self.current.start;
        self.dropped_bytes += done as u64;
        self.dropped_lines += count_lines(&self.buffer[..done]);
        self.buffer.drain(..done);
        self.current = 0..0;

        let mut next = self.input.by_ref().take(READ_BYTES);
        next.read_to_end(&mut self.buffer).map_err(Error::io)?;
        self.exhausted = next.limit() > 0;
        Ok(())
    }

    /// Leaves all but the first `len` bytes of the current piece to be the next.
    pub fn truncate(&mut self, len: usize) {
        self.current.end = self.current.start + len;
    }

    pub fn current(&self) -> &[u8] {
        &self.buffer[self.current.clone()]
    }

    /// Where the current document starts in the input.
    pub fn offset(&self) -> u64 {
        self.dropped_bytes + self.current.start as u64
    }

    /// Locates an offset in the current document.
    pub fn position(&self, offset: usize) -> Position {
        let (before, after) = self.buffer.split_at(self.current.start + offset);
        let start = memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let end = before.len() + memchr(b'\n', after).unwrap_or(after.len());
        let line = &self.buffer[start..end];
        Position {
            line: self.dropped_lines + count_lines(before) + 1,
            column: before.len() - start + 1,
            source_line: line.strip_suffix(b"\r").unwrap_or(line).to_vec(),
        }
    }
}

fn count_lines(text: &[u8]) -> u64 {
    memchr_iter(b'\n', text).count() as u64
}
