//! Scans of eight bytes at a time, for runs too short to be worth a vectorised search.

use std::hint::cold_path;

/// `byte` in each of a word's eight places.
const fn each(byte: u8) -> u64 {
    u64::from_ne_bytes([byte; 8])
}

/// The eight bytes at `at`, the first one lowest.
#[inline(always)]
pub(crate) fn word_at(source: &[u8], at: usize) -> Option<u64> {
    source.get(at..at + 8)?.first_chunk().copied().map(u64::from_le_bytes)
}

/// How many of a word's bytes come before the first that is not zero.
#[inline(always)]
fn leading_zero_bytes(word: u64) -> usize {
    word.trailing_zeros() as usize / 8
}

/// The top bit of the first byte of `word` that is below `floor`. A borrow may mark later ones.
#[inline(always)]
fn below(word: u64, floor: u8) -> u64 {
    word.wrapping_sub(each(floor)) & !word & each(0x80)
}

/// The bytes of `word` before the first space, comma or parenthesis, and their number, if there is
/// one. Those all sort below the hyphen, and nothing in a word or a label does but `$`.
#[inline(always)]
pub(crate) fn short_run(word: u64) -> Option<(u64, usize)> {
    let ends = below(word, b'-');
    (ends != 0).then(|| (word & (ends ^ (ends - 1)) >> 8, leading_zero_bytes(ends)))
}

/// The top bit of the first byte of `word` that is no digit. A carry may mark later ones.
#[inline(always)]
fn other_than_digits(word: u64) -> u64 {
    let values = word ^ each(b'0');
    (values.wrapping_add(each(0x80 - 10)) | values) & each(0x80)
}

/// The number of digits that `word` starts with.
#[inline(always)]
pub(crate) fn digit_count(word: u64) -> usize {
    leading_zero_bytes(other_than_digits(word))
}

/// The value and the number of the digits that `word` starts with, if they are from one to seven.
#[inline(always)]
pub(crate) fn short_number(word: u64) -> Option<(u32, usize)> {
    let others = other_than_digits(word);
    if others == 0 {
        cold_path();
        return None;
    }
    let bit @ 15.. = others.trailing_zeros() else { return None };
    // Each step joins neighbours: into pairs of digits, then fours, then all eight.
    let digits = (word ^ each(b'0')) << (71 - bit);
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1);
    Some(((fours as u32 >> 16) * 10_000 + (fours >> 48) as u32, bit as usize / 8))
}

/// The same for one to three digits, whose sums fit in half a word. That is quicker.
#[inline(always)]
pub(crate) fn small_number(word: u32) -> Option<(u32, usize)> {
    let values = word ^ each(b'0') as u32;
    let others = (values.wrapping_add(each(0x80 - 10) as u32) | values) & each(0x80) as u32;
    if others == 0 {
        cold_path();
        return None;
    }
    let bit @ 15.. = others.trailing_zeros() else { return None };
    let pairs = (values << (39 - bit)).wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF;
    Some((pairs.wrapping_mul(100 << 16 | 1) >> 16, bit as usize / 8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_each_length_are_read() {
        for text in ["0", "9", "10", "007", "4096", "98765", "123456", "9999999"] {
            let word = word_at(format!("{text}:12345678").as_bytes(), 0).unwrap();
            let expected = Some((text.parse().unwrap(), text.len()));
            assert_eq!(short_number(word), expected);
            assert_eq!(small_number(word as u32), expected.filter(|it| it.1 <= 3));
        }
        for word in [*b"12345678", *b":1234567"].map(u64::from_le_bytes) {
            assert_eq!([short_number(word), small_number(word as u32)], [None; 2]);
        }
    }
}
