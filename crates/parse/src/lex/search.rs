//! Searches of sixteen bytes at a time.
//!
//! Names, strings and comments mostly end within a few steps, where `memchr` would spend longer
//! choosing a routine than running it. Its first call also asks the processor what it can do, which
//! in a virtual machine is slow enough to show in the time from start to exit.

use wide::{bytemuck, i8x16, u8x16};

/// How many bytes are looked at together.
pub(crate) const STEP: usize = 16;

/// How many bytes of `text` come before the first that `ends` marks, or else its length.
#[inline(always)]
fn run_until(text: &[u8], ends: impl Fn(u8x16) -> u8x16) -> usize {
    let mut at = 0;
    while let Some(&step) = text.get(at..at + STEP).and_then(<[u8]>::first_chunk) {
        if let marks @ 1.. = ends(u8x16::from_array(step)).to_bitmask() {
            return at + marks.trailing_zeros() as usize;
        }
        at += STEP;
    }
    let rest = &text[at..];
    let marks = ends(u8x16::from_array(padded(rest))).to_bitmask();
    at + rest.len().min(marks.trailing_zeros() as usize)
}

/// A text that is no longer than a step, and then zeros.
#[cold]
pub(crate) fn padded(tail: &[u8]) -> [u8; STEP] {
    let mut step = [0; STEP];
    step[..tail.len()].copy_from_slice(tail);
    step
}

#[inline(always)]
fn are(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn are_within(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    // The processor compares only signed bytes, so the range is moved to start at the least.
    let moved: i8x16 = bytemuck::cast(bytes + u8x16::splat(0x80 - first));
    bytemuck::cast(i8x16::splat(i8::MIN + 1 + (last - first) as i8).simd_gt(moved))
}

/// A bit for each place in which two steps hold the same byte.
#[inline(always)]
pub(crate) fn agreement(a: &[u8; STEP], b: &[u8; STEP]) -> u32 {
    u8x16::from_array(*a).simd_eq(u8x16::from_array(*b)).to_bitmask()
}

/// How many bytes of `text` come before the first `byte`, or else its length.
#[inline(always)]
pub(crate) fn run_before(text: &[u8], byte: u8) -> usize {
    run_until(text, |bytes| are(bytes, byte))
}

/// The same for the end of a line.
#[inline(always)]
pub(crate) fn line_length(text: &[u8]) -> usize {
    run_before_any(text, *b"\n\r")
}

/// The same for any of these bytes.
#[inline(always)]
pub(crate) fn run_before_any<const N: usize>(text: &[u8], ends: [u8; N]) -> usize {
    run_until(text, |bytes| ends.iter().fold(u8x16::ZERO, |any, &end| any | are(bytes, end)))
}

/// The number of spaces that `text` starts with.
#[inline(always)]
pub(crate) fn space_run(text: &[u8]) -> usize {
    run_until(text, |bytes| !are(bytes, b' '))
}

/// The number of spaces and line ends that `step` starts with.
#[inline(always)]
pub(crate) fn short_blank_run(step: &[u8; STEP]) -> usize {
    let bytes = u8x16::from_array(*step);
    (are(bytes, b' ') | are(bytes, b'\n') | are(bytes, b'\r')).to_bitmask().trailing_ones() as usize
}

#[inline(always)]
fn are_of_words(bytes: u8x16) -> u8x16 {
    are_within(bytes | u8x16::splat(b'a' - b'A'), b'a', b'z')
        | are_within(bytes, b'0', b'9')
        | are(bytes, b'_')
}

/// The number of letters, digits and underscores that `text` starts with.
#[inline(always)]
pub(crate) fn word_run(text: &[u8]) -> usize {
    run_until(text, |bytes| !are_of_words(bytes))
}

#[inline(always)]
fn are_of_names(bytes: u8x16) -> u8x16 {
    are_of_words(bytes) | are_within(bytes, b'-', b'.') | are(bytes, b'$')
}

/// How many of the bytes that `step` starts with could be part of an unquoted name.
#[inline(always)]
pub(crate) fn name_run(step: &[u8; STEP]) -> usize {
    are_of_names(u8x16::from_array(*step)).to_bitmask().trailing_ones() as usize
}

/// How many of the bytes that `step` starts with are ASCII from the hyphen on, as all those of a
/// name are but `$`.
#[inline(always)]
pub(crate) fn high_run(step: &[u8; STEP]) -> usize {
    let bytes: i8x16 = bytemuck::cast(*step);
    bytes.simd_gt(i8x16::splat(b',' as i8)).to_bitmask().trailing_ones() as usize
}

/// The length of the unquoted name, without its sigil, that starts `text`.
#[inline(always)]
pub(crate) fn plain_name(text: &[u8]) -> Option<usize> {
    let len = run_until(text, |bytes| !are_of_names(bytes));
    (len > 0 && !text[0].is_ascii_digit()).then_some(len)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_may_end_anywhere_in_a_step_or_with_the_text() {
        for len in 0..3 * STEP {
            for after in ["", "\r", "\n0123456789abcdef"] {
                assert_eq!(line_length((" ".repeat(len) + after).as_bytes()), len);
                assert_eq!(word_run(("a".repeat(len) + after).as_bytes()), len);
            }
        }
    }
}
