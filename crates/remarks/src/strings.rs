//! A table of strings, which remarks refer to by index.

use std::ops::Range;

use memchr::memchr_iter;

use crate::{Error, ErrorKind};

/// A few bits can name a long string, so a small file could be made to stand for any amount of
/// text. This much is allowed in all, and then this much more for each string that is named.
const ALLOWANCE: u64 = 1 << 30;
const ALLOWANCE_PER_USE: u64 = 4 << 10;

pub(crate) struct StringTable {
    /// Where each string starts, and then where the last one's NUL ends.
    starts: Vec<usize>,
    allowance: u64,
}

impl StringTable {
    /// Indexes `table`, a part of `file` in which a NUL ends each string.
    pub fn new(file: &[u8], table: &[u8]) -> Self {
        let start = table.first().and_then(|first| file.element_offset(first)).unwrap_or(0);
        let starts = memchr_iter(0, table).map(|nul| start + nul + 1);
        Self { starts: [start].into_iter().chain(starts).collect(), allowance: ALLOWANCE }
    }

    /// Where a string is in the file, if the table has it.
    #[inline]
    pub fn get(&mut self, index: u64) -> Result<Option<Range<usize>>, Error> {
        let rest = usize::try_from(index).ok().and_then(|index| self.starts.get(index..));
        let Some(&[start, next, ..]) = rest else { return Ok(None) };
        let left = (self.allowance + ALLOWANCE_PER_USE).checked_sub((next - start) as u64);
        self.allowance = left.ok_or_else(|| {
            Error::new(ErrorKind::Unsupported, "the remarks repeat long strings for over 1 GiB")
        })?;
        Ok(Some(start..next - 1))
    }
}
