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

static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\r' | b'\n' | 0 => SPACE,
            b';' | b'/' => COMMENT,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => WORD,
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
///
/// Most often a line ends here, and the next is indented as LLVM does it.
#[inline(never)]
pub(super) fn next_token(source: &[u8], at: u32) -> (u32, u8) {
    let at = at + u32::from(source.get(at as usize) == Some(&b'\r'));
    match source.get(at as usize..at as usize + 6) {
        Some(&[b'\n', b' ', b' ', next, ..]) if !is(next, BLANK) => (at + 3, next),
        Some(&[b'\n', b' ', b' ', b' ', b' ', b'#']) => (at + 5, b'#'),
        Some(&[a, b, next, ..]) if is(a, SPACE) && is(b, SPACE) && !is(next, BLANK) => {
            (at + 2, next)
        }
        _ => next_token_after_any_blank(source, at),
    }
}

#[inline(never)]
fn next_token_after_any_blank(source: &[u8], at: u32) -> (u32, u8) {
    let mut rest = &source[at as usize..];
    loop {
        let len = match *rest {
            [b' ', b' ', b' ', ..] => search::space_run(rest),
            [byte, ..] if is(byte, SPACE) => 1,
            [b';', ..] => search::line_length(rest),
            [b'/', b'*', ..] if let Some(len) = block_comment_length(rest) => len,
            _ => return ((source.len() - rest.len()) as u32, rest.first().copied().unwrap_or(0)),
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
