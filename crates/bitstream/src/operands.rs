//! The numbers of a record, in a buffer that is filled again and again.

use std::fmt;
use std::ops::Deref;

/// The numbers of a [`Record`](crate::Record), to be used as a slice.
///
/// Unlike a `Vec`, it can be lengthened without writing anything, as old numbers stay in its buffer.
#[derive(Default)]
pub struct Operands {
    buffer: Vec<u64>,
    len: usize,
}

impl Operands {
    /// Keeps the first `kept` numbers, and gives the room for `count` more.
    #[inline(always)]
    pub(crate) fn after(&mut self, kept: usize, count: usize) -> &mut [u64] {
        self.len = kept + count;
        if self.buffer.len() < self.len {
            self.grow();
        }
        &mut self.buffer[kept..kept + count]
    }

    #[cold]
    fn grow(&mut self) {
        self.buffer.resize(self.len, 0);
    }

    /// Forgets the numbers, and frees the room for more than `most`.
    pub fn release(&mut self, most: usize) {
        self.len = 0;
        self.buffer.truncate(most);
        self.buffer.shrink_to(2 * most);
    }
}

impl Deref for Operands {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.buffer[..self.len]
    }
}

impl Clone for Operands {
    fn clone(&self) -> Self {
        Self { buffer: self.to_vec(), len: self.len }
    }
}

impl fmt::Debug for Operands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
