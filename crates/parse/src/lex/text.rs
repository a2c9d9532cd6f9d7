//! The values that tokens spell.

use std::borrow::Cow;

use super::search;

/// The value of a run of decimal digits, if it fits.
#[inline]
pub(crate) fn decimal<T: TryFrom<u64>>(digits: &[u8]) -> Option<T> {
    /// No number of this many digits overflows.
    const SAFE_DIGITS: usize = u64::MAX.ilog10() as usize;
    let mut digits = digits.iter().map(|digit| u64::from(digit.wrapping_sub(b'0')));
    let value = if digits.len() <= SAFE_DIGITS {
        digits.fold(0, |value: u64, digit| value.wrapping_mul(10).wrapping_add(digit))
    } else {
        digits.try_fold(0, |value: u64, digit| value.checked_mul(10)?.checked_add(digit))?
    };
    value.try_into().ok()
}

/// The value and the number of the digits that start `text`, if there are any and they fit.
#[inline(never)]
pub(crate) fn leading_decimal(text: &[u8]) -> Option<(u64, usize)> {
    let len = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    Some((decimal(&text[..len]).filter(|_| len > 0)?, len))
}

/// The value of a run of hexadecimal digits, if it fits.
pub(crate) fn hexadecimal(digits: &[u8]) -> Option<u128> {
    digits.iter().try_fold(0, |value: u128, &digit| {
        Some(value.checked_mul(16)? | u128::from(char::from(digit).to_digit(16)?))
    })
}

/// The bytes that `text` stands for. Only `\\` and `\XX` are escapes.
fn unescaped_bytes(mut text: &[u8]) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let (byte, rest) = match text {
            [b'\\', b'\\', rest @ ..] => (b'\\', rest),
            [b'\\', high, low, rest @ ..] if let Some(byte) = hexadecimal(&[*high, *low]) => {
                (byte as u8, rest)
            }
            [byte, rest @ ..] => (*byte, rest),
            [] => return None,
        };
        text = rest;
        Some(byte)
    })
}

/// The same, borrowed unless there is an escape.
#[inline(never)]
pub(crate) fn unescape(text: &[u8]) -> Cow<'_, [u8]> {
    let (plain, rest) = text.split_at(search::run_before(text, b'\\'));
    if rest.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut bytes = Vec::with_capacity(text.len());
    bytes.extend_from_slice(plain);
    bytes.extend(unescaped_bytes(rest));
    Cow::Owned(bytes)
}

/// What is between the quotes of the string that starts `text`, with the escapes left in.
#[inline(always)]
pub(crate) fn quoted(text: &[u8]) -> Option<&[u8]> {
    let inside = text.strip_prefix(b"\"")?;
    let len = search::run_before(inside, b'"');
    (len < inside.len()).then(|| &inside[..len])
}

/// What the string that starts `text` stands for, and its length with the quotes.
#[inline(always)]
pub(crate) fn string(text: &[u8]) -> Option<(Cow<'_, [u8]>, usize)> {
    let inside = text.strip_prefix(b"\"")?;
    match inside.split_at(search::run_before_any(inside, *b"\"\\")) {
        (plain, [b'"', ..]) => Some((plain.into(), plain.len() + 2)),
        _ => quoted(text).map(|written| (unescape(written), written.len() + 2)),
    }
}

/// What a name stands for, given its text after the sigil, with or without quotes.
#[inline(always)]
pub(crate) fn unquote(text: &[u8]) -> Cow<'_, [u8]> {
    match text {
        [b'"', inside @ .., b'"'] => unescape(inside),
        _ => Cow::Borrowed(text),
    }
}

/// The first `len` bytes of `window` and their number, as one number, if that leaves room.
#[inline(always)]
pub(crate) fn short_key(window: &[u8; 16], len: usize) -> Option<u128> {
    static MASKS: [u128; 16] = {
        let (mut masks, mut len) = ([0; 16], 1);
        while len < 16 {
            (masks[len], len) = (masks[len - 1] << 8 | 0xFF, len + 1);
        }
        masks
    };
    Some(u128::from_le_bytes(*window) & MASKS.get(len)? | (len as u128) << 120)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_that_starts_no_escape_is_itself() {
        assert_eq!(*unescape(br"\41\\\4x\"), *br"A\\4x\");
    }

    #[test]
    fn a_number_that_does_not_fit_is_none() {
        assert_eq!(decimal::<u64>(b"00000018446744073709551615"), Some(u64::MAX));
        assert_eq!(decimal::<u64>(b"18446744073709551616"), None);
        assert_eq!(decimal::<u32>(b"4294967296"), None);
    }
}
