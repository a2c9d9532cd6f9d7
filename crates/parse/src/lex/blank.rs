//! What lies between tokens, and the classes of bytes that tell where a token ends.

use super::search;

/// White space. To LLVM that includes NUL.
pub(super) const SPACE: u8 = 1;
/// The start of a comment.
const COMMENT: u8 = 2;
/// What no token starts with.
pub(super) const BLANK: u8 = SPACE | COMMENT;
/// Part of a word or a number.
pub(super) const WORD: u8 = 4;
/// No part of a word, but it may make a label or a float of what it follows.
pub(super) const LABEL: u8 = 8;
/// It may go on with a type, as `*`, `(` and `addrspace` do.
pub(super) const SUFFIX: u8 = 16;

static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\r' | b'\n' | 0 => SPACE,
            b';' | b'/' => COMMENT,
            b'*' | b'(' => SUFFIX,
            b'a' => WORD | SUFFIX,
            b'b'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => WORD,
            b'-' | b'.' | b'$' | b':' => LABEL,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Whether `byte` is of one of these classes.
#[inline(always)]
pub(super) fn is(byte: u8, classes: u8) -> bool {
    CLASSES[usize::from(byte)] & classes != 0
}

/// The offset and the first byte of the first token from `at` on. At the end that byte is zero.
#[inline(always)]
pub(super) fn next_token(source: &[u8], at: u32) -> (u32, u8) {
    start_of_next_line(source, at).unwrap_or_else(|| next_token_after_any_blank(source, at))
}

/// The same, if the blank is a short one such as LLVM puts between lines.
#[inline(always)]
pub(super) fn start_of_next_line(source: &[u8], at: u32) -> Option<(u32, u8)> {
    let at = at + u32::from(source.get(at as usize) == Some(&b'\r'));
    let bytes: &[u8; 6] = source.get(at as usize..at as usize + 6)?.first_chunk()?;
    if bytes.starts_with(b"\n  ") && !is(bytes[3], BLANK) {
        Some((at + 3, bytes[3]))
    } else if bytes == b"\n    #" {
        Some((at + 5, b'#'))
    } else {
        let is_after_two = is(bytes[0], SPACE) && is(bytes[1], SPACE) && !is(bytes[2], BLANK);
        let is_after_one = is(bytes[0], SPACE) && !is(bytes[1], BLANK);
        let len = if is_after_two {
            2
        } else if is_after_one {
            1
        } else {
            return None;
        };
        Some((at + len, bytes[len as usize]))
    }
}

#[inline(never)]
fn next_token_after_any_blank(source: &[u8], at: u32) -> (u32, u8) {
    let mut rest = &source[at as usize..];
    loop {
        let at = (source.len() - rest.len()) as u32;
        let len = match *rest {
            [b' ', b' ', b' ', ..] => search::space_run(rest),
            [b';', ..] => {
                let len = search::line_length(rest);
                if let Some(found) = start_of_next_line(source, at + len as u32) {
                    return found;
                }
                len
            }
            [byte, ..] if is(byte, SPACE) => 1,
            [b'/', b'*', ..] if let Some(len) = block_comment_length(rest) => len,
            _ => return (at, rest.first().copied().unwrap_or(0)),
        };
        rest = &rest[len..];
    }
}

/// The length of the block comment that starts `text`, if it is closed.
fn block_comment_length(text: &[u8]) -> Option<usize> {
    // As in LLVM, a star hides the next character, so `**/` closes nothing.
    let mut len = "/*".len();
    loop {
        len += search::run_before(text.get(len..)?, b'*') + 2;
        if *text.get(len - 1)? == b'/' {
            return Some(len);
        }
    }
}

/// Where the first block comment starts in `gap`, which holds no token.
pub(crate) fn block_comment_in(gap: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += match gap.get(at)? {
            b'/' => return Some(at),
            b';' => search::line_length(&gap[at..]),
            _ => 1,
        };
    }
}
