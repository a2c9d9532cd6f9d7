//! Searches that take eight bytes at a time, for runs too short to repay a call to `memchr`.

#[inline(always)]
const fn splat(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The offset of the first byte at or after `from` that is not a space, or of the end.
#[inline(always)]
pub fn skip_spaces(text: &[u8], from: usize) -> usize {
    first_marked(text, from, |word| word ^ splat(b' '))
}

/// The offset of the first of `needles` at or after `from`, or of the end.
#[inline(always)]
pub fn find_any<const N: usize>(text: &[u8], from: usize, needles: [u8; N]) -> usize {
    // Marks the zero bytes. A borrow may mark others, but only after a true one.
    let zeros = |word: u64| word.wrapping_sub(splat(1)) & !word & splat(0x80);
    first_marked(text, from, |word| {
        needles.iter().fold(0, |marks, &needle| marks | zeros(word ^ splat(needle)))
    })
}

/// The offset of the first byte in which `mark` sets a bit.
#[inline(always)]
fn first_marked(text: &[u8], mut from: usize, mark: impl Fn(u64) -> u64) -> usize {
    while let Some(&word) = text.get(from..from + 8).and_then(|word| word.as_array()) {
        let marks = mark(u64::from_le_bytes(word));
        if marks != 0 {
            return from + marks.trailing_zeros() as usize / 8;
        }
        from += 8;
    }
    (from..text.len()).find(|&at| mark(text[at].into()) as u8 != 0).unwrap_or(text.len())
}
