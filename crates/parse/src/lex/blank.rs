//! What lies between tokens, and the classes of bytes that tell where a token ends.

use super::search;

/// White space. To LLVM that includes NUL.
const SPACE: u8 = 1;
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
    if let Some(step) = source.get(at as usize..).and_then(<[u8]>::first_chunk::<{ search::STEP }>)
    {
        if step.starts_with(b"\n  ") && !is(step[3], BLANK) {
            return (at + 3, step[3]);
        }
        if is(step[0], SPACE) && !is(step[1], BLANK) {
            return (at + 1, step[1]);
        }
        // Which longer blank comes is hard to predict, so it is measured without a branch.
        let len = search::short_space_run(step);
        if let Some(&next) = step.get(len)
            && !is(next, BLANK)
        {
            return (at + len as u32, next);
        }
    }
    next_token_after_any_blank(source, at)
}

#[inline(never)]
fn next_token_after_any_blank(source: &[u8], at: u32) -> (u32, u8) {
    let mut rest = &source[at as usize..];
    loop {
        rest = &rest[search::space_run(rest)..];
        let next = rest.first().copied().unwrap_or(0);
        let len = match *rest {
            [b';', ..] => search::line_length(rest),
            [b'\t' | 0, ..] => 1,
            [b'/', b'*', ..] if let Some(len) = block_comment_length(rest) => len,
            _ => return ((source.len() - rest.len()) as u32, next),
        };
        rest = &rest[len..];
        // The comment after a label leads to an instruction.
        if let [b'\n', b' ', b' ', next, ..] = *rest
            && !is(next, BLANK)
        {
            return ((source.len() - rest.len() + 3) as u32, next);
        }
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
