//! How one number is stored, worked out once as the masks that read it.

/// Half of what is left of a word that starts at the last bit of a byte. Two numbers whose chunks
/// are no wider can be read from one word.
pub(crate) const HALF_WORD: u32 = 28;

/// A literal, a number of fixed width, or one in chunks whose top bit says that another follows.
///
/// All three are read alike: a number of fixed width is one chunk without such a bit, and a literal
/// is a chunk of no width.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Encoding {
    pub literal: u64,
    /// Of one chunk.
    pub width: u32,
    /// The bits of the first chunk that hold the number.
    pub payload: u64,
    /// Its bit that says that another follows.
    pub more: u64,
    /// Those bits of the first four chunks, or of as many as fit in half a word.
    pub tops: u64,
    /// The payloads of the first and the third chunk.
    evens: u64,
    /// Those of the second and the fourth, once they are moved next to them.
    odds: u64,
    /// The payloads of the first two, once they are joined.
    low: u64,
}

impl Encoding {
    pub const fn literal(literal: u64) -> Self {
        Self { literal, width: 0, payload: 0, more: 0, tops: 0, evens: 0, odds: 0, low: 0 }
    }

    /// `width` is at most 32.
    pub const fn fixed(width: u32) -> Self {
        Self { width, payload: (1 << width) - 1, ..Self::literal(0) }
    }

    /// `width` is from 1 to 32.
    #[inline(always)]
    pub const fn variable(width: u32) -> Self {
        let more = 1 << (width - 1);
        let first = Self { width, payload: more - 1, more, ..Self::literal(0) };
        if 2 * width > HALF_WORD {
            return first;
        }
        let (two, evens) = (more | more << width, first.payload | first.payload << (2 * width));
        let (odds, low) = (evens << (width - 1), (1 << (2 * width - 2)) - 1);
        let tops = (two | two << (2 * width)) & ((1 << HALF_WORD) - 1);
        Self { tops, evens, odds, low, ..first }
    }

    /// The number in up to four `chunks`.
    #[inline(always)]
    pub fn join(&self, chunks: u64) -> u64 {
        // Close the gaps within each pair of chunks, and then the one between the pairs.
        let pairs = chunks & self.evens | chunks >> 1 & self.odds;
        pairs & self.low | pairs >> 2 & !self.low
    }
}
