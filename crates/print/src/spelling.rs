//! How strings and names are quoted and escaped.

use crate::writer::{Piece, Writer};

/// A string between quotes.
pub(crate) struct Quoted<'s>(pub &'s [u8]);

/// The name of a value, a type or a comdat without its sigil, in quotes if it needs them.
pub(crate) struct Identifier<'s>(pub &'s [u8]);

/// The name of an attachment or of named metadata, with its `!`. It is never in quotes.
pub(crate) struct MetadataName<'s>(pub &'s [u8]);

/// A number in upper-case hexadecimal, with at least this many digits.
pub(crate) struct Hex(pub u64, pub u32);

/// Unlike `all`, this has no branch, so that it takes many bytes at a time.
#[inline]
fn every(bytes: &[u8], test: impl Fn(u8) -> bool) -> bool {
    bytes.iter().fold(true, |so_far, &byte| so_far & test(byte))
}

#[inline]
fn is_plain_in_string(byte: u8) -> bool {
    matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\')
}

#[inline]
fn is_plain_in_name(byte: u8) -> bool {
    (byte | 0x20).is_ascii_lowercase()
        | byte.is_ascii_digit()
        | matches!(byte, b'-'..=b'.')
        | (byte == b'_')
}

impl Piece for Quoted<'_> {
    fn put(self, writer: &mut Writer<'_>) {
        if every(self.0, is_plain_in_string) {
            return put!(writer, "\"", self.0, "\"");
        }
        put!(writer, "\"");
        for &byte in self.0 {
            match byte {
                b'\\' => put!(writer, r"\\"),
                _ if is_plain_in_string(byte) => writer.out.push(byte),
                _ => put!(writer, "\\", Hex(byte.into(), 2)),
            }
        }
        put!(writer, "\"");
    }
}

impl Piece for Identifier<'_> {
    fn put(self, writer: &mut Writer<'_>) {
        if self.0.first().is_some_and(|it| !it.is_ascii_digit()) && every(self.0, is_plain_in_name)
        {
            put!(writer, self.0);
        } else {
            put!(writer, Quoted(self.0));
        }
    }
}

impl Piece for MetadataName<'_> {
    fn put(self, writer: &mut Writer<'_>) {
        put!(writer, "!");
        for (position, &byte) in self.0.iter().enumerate() {
            if byte == b'$' || (is_plain_in_name(byte) && (position > 0 || !byte.is_ascii_digit()))
            {
                writer.out.push(byte);
            } else {
                put!(writer, "\\", Hex(byte.into(), 2));
            }
        }
    }
}

impl Piece for Hex {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        let Self(number, least) = self;
        let count = (u64::BITS - number.leading_zeros()).div_ceil(4).max(least);
        let digit = |place| b"0123456789ABCDEF"[(number >> (4 * place)) as usize % 16];
        writer.out.extend((0..count).rev().map(digit));
    }
}
