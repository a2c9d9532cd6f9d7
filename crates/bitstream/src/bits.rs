//! Numbers of any width, packed least significant bit first.

use crate::Error;

const CUT_SHORT: &str = "the data is cut short";

/// Reads the numbers in a run of bits.
///
/// Reading never fails, which keeps it fast: what is read past the end is meaningless, and
/// [`check`](Self::check) must be called before any number is relied on.
#[derive(Clone, Copy)]
pub struct Bits<'a> {
    /// The whole stream, so that a word can be loaded even at the end of a block.
    stream: &'a [u8],
    position: u64,
    end: u64,
    overflowed: bool,
}

impl<'a> Bits<'a> {
    /// The widest field that the format allows.
    pub const MAX_WIDTH: u32 = 32;

    /// What is left of a word that starts at the last bit of a byte.
    const PEEKED_WIDTH: u32 = 57;

    /// Reads `stream` from the byte at `offset`.
    pub fn new(stream: &'a [u8], offset: usize) -> Self {
        let (position, end) = (offset as u64 * 8, stream.len() as u64 * 8);
        Self { stream, position, end, overflowed: false }
    }

    /// The offset of the next bit from the start of the stream.
    #[inline]
    pub fn position(&self) -> u64 {
        self.position
    }

    /// How many bits are left.
    #[inline]
    pub fn remaining(&self) -> u64 {
        self.end.saturating_sub(self.position)
    }

    /// Fails unless everything read so far was there, and fitted in 64 bits.
    #[inline(always)]
    pub fn check(&self) -> Result<(), Error> {
        if self.position > self.end {
            Err(self.error(CUT_SHORT))
        } else if self.overflowed {
            Err(self.error("a number is wider than 64 bits"))
        } else {
            Ok(())
        }
    }

    /// Reads `width` bits, at most [`MAX_WIDTH`](Self::MAX_WIDTH).
    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        debug_assert!(width <= Self::MAX_WIDTH);
        let value = self.peek() & ((1 << width) - 1);
        self.position += u64::from(width);
        value
    }

    /// The next [`PEEKED_WIDTH`](Self::PEEKED_WIDTH) bits or more.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let offset = (self.position / 8) as usize;
        let word = match self.stream.get(offset..offset + 8).and_then(|word| word.as_array()) {
            Some(&word) => u64::from_le_bytes(word),
            None => last_word(self.stream, offset),
        };
        word >> (self.position % 8)
    }

    /// Reads chunks of `width` bits, two or more, whose top bit says that another follows.
    #[inline(always)]
    pub fn variable(&mut self, width: u32) -> u64 {
        // How many chunks a number has is hard to predict, so up to four are read without a branch.
        if width <= Self::PEEKED_WIDTH / 4 {
            let (word, top, payload) = (self.peek(), 1 << (width - 1), (1 << (width - 1)) - 1);
            let tops = top | top << width;
            let last_tops = !word & (tops | tops << (2 * width));
            if last_tops != 0 {
                self.position += u64::from(last_tops.trailing_zeros() + 1);
                let chunks = word & (last_tops ^ (last_tops - 1));
                // Close the gaps within each pair of chunks, and then the one between the pairs.
                let evens = payload | payload << (2 * width);
                let pairs = chunks & evens | chunks >> 1 & evens << (width - 1);
                let low = (1 << (2 * width - 2)) - 1;
                return pairs & low | pairs >> 2 & !low;
            }
        }
        std::hint::cold_path();
        self.long_variable(width)
    }

    #[inline(always)]
    fn long_variable(&mut self, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let mut chunk = self.fixed(width);
        let (mut value, mut shift) = (chunk & !more, 0);
        while chunk & more != 0 {
            chunk = self.fixed(width);
            shift += width - 1;
            let payload = chunk & !more;
            if shift >= u64::BITS || payload << shift >> shift != payload {
                self.overflowed = true;
                break;
            }
            value |= payload << shift;
        }
        value
    }

    /// Reads how many items follow, each of `least_width` bits or more, if there is room for them.
    #[inline(always)]
    pub(crate) fn count(&mut self, least_width: u32) -> Result<usize, Error> {
        let count = self.variable(6);
        if count.saturating_mul(least_width.into()) > self.remaining() {
            return Err(self.error(CUT_SHORT));
        }
        usize::try_from(count).map_err(|_| self.error("a record is too long"))
    }

    /// Reads the width of a field, as a number in chunks of `chunk_width` bits.
    pub(crate) fn width(&mut self, chunk_width: u32) -> Result<u32, Error> {
        (u32::try_from(self.variable(chunk_width)).ok().filter(|&width| width <= Self::MAX_WIDTH))
            .ok_or_else(|| self.error("a field is wider than 32 bits"))
    }

    /// Skips to a multiple of 32 bits.
    #[inline]
    pub(crate) fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// Splits off `len` bytes, and skips the padding on each side of them.
    #[inline]
    pub(crate) fn take_aligned(&mut self, len: u64) -> Result<Self, Error> {
        self.align();
        if len > self.remaining() / 8 {
            return Err(self.error(CUT_SHORT));
        }
        let taken = Self { end: self.position + len * 8, ..*self };
        self.position = taken.end;
        self.align();
        self.check().map(|()| taken)
    }

    /// The bytes that are left, of bits that [`take_aligned`](Self::take_aligned) gave.
    pub(crate) fn bytes(&self) -> &'a [u8] {
        &self.stream[(self.position / 8) as usize..(self.end / 8) as usize]
    }

    /// An error here. Running past the end makes nonsense of what is read, so that comes first.
    #[inline(always)]
    pub(crate) fn error(&self, message: &'static str) -> Error {
        let message = if self.position > self.end { CUT_SHORT } else { message };
        Error { bit: self.position.min(self.end), message }
    }
}

/// The fewer than eight bytes from `offset`, and then zeros.
#[cold]
fn last_word(stream: &[u8], offset: usize) -> u64 {
    stream.iter().skip(offset).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}
