//! What lies between tokens, and the classes of bytes that tell where a token ends.

use super::{Lookahead, search};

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

/// The length of the blank at `at` and the byte after it, if it is short and holds no comment.
#[inline(always)]
pub(super) fn short_blank(source: &[u8], at: u32) -> Option<(u32, u8)> {
    let text = Lookahead::at(source, at)?;
    macro_rules! expect {
        ($($blank:literal),*) => {{$(
            if let Some(next) = text.token_after($blank) {
                return Some(($blank.len() as u32, next));
            }
        )*}};
    }
    // These are the blanks that LLVM prints, the commonest first.
    match text.peek() {
        b'\n' => expect!("\n  ", "\n    ", "\n\n", "\n"),
        b' ' => expect!(" "),
        _ => expect!(""),
    }
    let step = text.bytes();
    let len = search::short_blank_run(step);
    step.get(len).filter(|&&next| !is(next, BLANK)).map(|&next| (len as u32, next))
}

/// Where the line ends, if only a few spaces and a comment lie between `at` and there.
#[inline(always)]
pub(super) fn comment_end(source: &[u8], at: u32) -> Option<u32> {
    let text: &[u8; 64] = Lookahead::at(source, at)?.bytes();
    let start = at as usize + search::space_run(text);
    let comment = source.get(start..).filter(|it| it.starts_with(b";"))?;
    Some((start + search::line_length(comment)) as u32)
}

/// The offset and the first byte of the first token from `at` on. At the end that byte is zero.
#[inline(always)]
pub(super) fn next_token(source: &[u8], at: u32) -> (u32, u8) {
    let mut rest = &source[at as usize..];
    loop {
        let offset = (source.len() - rest.len()) as u32;
        let len = match *rest {
            // A comment mostly leads to an instruction.
            [b'\n', b' ', b' ', next, ..] if !is(next, BLANK) => return (offset + 3, next),
            [b'\n', b';', ..] | [b';', ..] => 1 + search::line_length(&rest[1..]),
            [b' ', ..] => search::space_run(rest),
            [b'\n' | b'\r' | b'\t' | 0, ..] => 1,
            [b'/', b'*', ..] if let Some(len) = block_comment_length(rest) => len,
            _ => return (offset, rest.first().copied().unwrap_or(0)),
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
