//! Numbers of any width, packed least significant bit first.

use std::hint::cold_path;

use crate::Error;
use crate::encoding::Encoding;

const CUT_SHORT: &str = "the data is cut short";

/// The position after a number that is too wide. It lies past the end of any stream.
const OVERFLOWED: u64 = 1 << 62;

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
}

impl<'a> Bits<'a> {
    /// The widest field that the format allows.
    pub const MAX_WIDTH: u32 = 32;

    /// Reads `stream` from the byte at `offset`.
    pub fn new(stream: &'a [u8], offset: usize) -> Self {
        let (position, end) = (offset as u64 * 8, stream.len() as u64 * 8);
        Self { stream, position, end }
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
        if self.position > self.end { Err(self.error(CUT_SHORT)) } else { Ok(()) }
    }

    /// Reads `width` bits, at most [`MAX_WIDTH`](Self::MAX_WIDTH).
    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        debug_assert!(width <= Self::MAX_WIDTH);
        self.fixed_as(&Encoding::fixed(width))
    }

    /// The same with a mask that is already made.
    #[inline(always)]
    pub(crate) fn fixed_as(&mut self, encoding: &Encoding) -> u64 {
        let value = self.peek() & encoding.payload;
        self.position += u64::from(encoding.width);
        value
    }

    /// The next 57 bits or more.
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
        self.read(&Encoding::variable(width))
    }

    #[inline(always)]
    pub(crate) fn read(&mut self, encoding: &Encoding) -> u64 {
        self.read_from(&mut self.peek(), encoding)
    }

    /// Reads a number from `word`, which holds the next bits, and shifts it out.
    #[inline(always)]
    fn read_from(&mut self, word: &mut u64, encoding: &Encoding) -> u64 {
        let (value, width) = if *word & encoding.more == 0 {
            (*word & encoding.payload | encoding.literal, encoding.width.into())
        } else if let last_tops @ 1.. = !*word & encoding.tops {
            // How many more chunks follow is hard to predict, so they are read without a branch.
            let chunks = *word & (last_tops ^ (last_tops - 1));
            (encoding.join(chunks), u64::from(last_tops.trailing_zeros()) + 1)
        } else {
            cold_path();
            let (value, position) = long_variable(self.stream, self.position, encoding.width);
            self.position = position;
            *word = self.peek();
            return value;
        };
        self.position += width;
        *word >>= width;
        value
    }

    /// Reads two numbers whose chunks are at most [`HALF_WORD`](crate::encoding::HALF_WORD) wide.
    #[inline(always)]
    pub(crate) fn read_pair(&mut self, first: &Encoding, second: &Encoding) -> [u64; 2] {
        let mut word = self.peek();
        [self.read_from(&mut word, first), self.read_from(&mut word, second)]
    }

    /// Fills `values` with such numbers, each in the encoding beside it.
    #[inline(always)]
    pub(crate) fn fill(&mut self, values: &mut [u64], encodings: &[Encoding]) {
        // A copy can stay in registers.
        let mut bits = *self;
        let ((pairs, odd), (encodings, last)) = (values.as_chunks_mut(), encodings.as_chunks());
        for (pair, [first, second]) in pairs.iter_mut().zip(encodings) {
            *pair = bits.read_pair(first, second);
        }
        if let ([value], [encoding]) = (odd, last) {
            *value = bits.read(encoding);
        }
        self.position = bits.position;
    }

    /// The same with one encoding for all.
    #[inline(always)]
    pub(crate) fn fill_alike(&mut self, values: &mut [u64], encoding: &Encoding) {
        let (mut bits, (pairs, odd)) = (*self, values.as_chunks_mut());
        for pair in pairs {
            *pair = bits.read_pair(encoding, encoding);
        }
        if let [value] = odd {
            *value = bits.read(encoding);
        }
        self.position = bits.position;
    }

    /// Steps over `count` numbers in chunks of six bits, however wide they are.
    #[inline(always)]
    pub(crate) fn skip(&mut self, mut count: usize) {
        /// The lowest bit of each of the nine chunks in a word.
        const ONES: u64 = 0o01_01_01_01_01_01_01_01_01;
        while count > 0 {
            // Each chunk of the product holds how many numbers have ended up to there.
            let ended = (!self.peek() >> 5 & ONES).wrapping_mul(ONES);
            let all = (ended >> 48 & 0xF) as usize;
            if all >= count {
                // The first chunk that reaches `count` is the first to carry into its top bit.
                let reached = ended.wrapping_add((32 - count as u64) * ONES) & ONES << 5;
                self.position += u64::from(reached.trailing_zeros()) + 1;
                return;
            }
            (self.position, count) = (self.position + 54, count - all);
        }
    }

    /// Checks that there is room for `count` items, each of `least_width` bits or more.
    #[inline(always)]
    pub(crate) fn room_for(&self, count: u64, least_width: u32) -> Result<usize, Error> {
        if count.saturating_mul(least_width.into()) > self.remaining() {
            return Err(self.error(CUT_SHORT));
        }
        usize::try_from(count).map_err(|_| self.error("a record is too long"))
    }

    /// Reads the width of a field, as a number in chunks of `chunk_width` bits.
    #[inline]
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
    #[cold]
    pub(crate) fn error(self, message: &'static str) -> Error {
        let message = match self.position {
            OVERFLOWED.. => "a number is wider than 64 bits",
            position if position > self.end => CUT_SHORT,
            _ => message,
        };
        Error { bit: (self.position % OVERFLOWED).min(self.end), message }
    }
}

/// A number of any length at `position`, and the position after it.
#[cold]
fn long_variable(stream: &[u8], position: u64, width: u32) -> (u64, u64) {
    let (mut bits, more) = (Bits { stream, position, end: 0 }, 1 << (width - 1));
    let (mut value, mut shift) = (0, 0);
    while shift < u64::BITS {
        let chunk = bits.fixed(width);
        let payload = chunk & !more;
        if payload << shift >> shift != payload {
            break;
        }
        value |= payload << shift;
        if chunk & more == 0 {
            return (value, bits.position);
        }
        shift += width - 1;
    }
    (0, OVERFLOWED | position)
}

/// The fewer than eight bytes from `offset`, and then zeros.
#[cold]
fn last_word(stream: &[u8], offset: usize) -> u64 {
    stream.iter().skip(offset).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}
