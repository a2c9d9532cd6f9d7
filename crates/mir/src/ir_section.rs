//! The little that is needed of the IR which may start a file. It adds nothing to the score, so it
//! is searched and not parsed.

use std::borrow::Cow;

use foldhash::HashMap;
use irscore_yaml::skip_spaces;
use memchr::{memchr, memchr_iter, memmem};

use crate::body::number;
use crate::scanner::Scanner;

pub(crate) struct IrSection {
    /// Apart from blank lines and comments.
    pub lines: u64,
    /// Where each function is defined or declared, by name.
    pub functions: HashMap<Vec<u8>, usize>,
}

impl IrSection {
    pub fn search(text: &[u8]) -> Self {
        let starts = [0].into_iter().chain(memchr_iter(b'\n', text).map(|at| at + 1));
        let firsts = starts.filter_map(|start| text.get(skip_spaces(text, start)));
        let lines = firsts.filter(|first| !matches!(first, b'\n' | b'\r' | b';')).count() as u64;

        let mut functions = HashMap::default();
        for keyword in ["declare", "define"] {
            let (finder, mut from) = (memmem::Finder::new(keyword), 0);
            while let Some(len) = finder.find(&text[from..]) {
                from += len + keyword.len();
                if !text.get(from).is_some_and(u8::is_ascii_whitespace) {
                    continue;
                }
                let Some(len) = memchr(b'@', &text[from..]) else { break };
                from += len + 1;
                functions.insert(name(&text[from..]).into_owned(), from);
            }
        }
        Self { lines, functions }
    }
}

/// The name that `text` starts with.
fn name(text: &[u8]) -> Cow<'_, [u8]> {
    let Some(mut rest) = text.strip_prefix(b"\"") else { return Scanner::at(text).word().into() };
    let mut name = Vec::new();
    loop {
        let (byte, len) = match rest {
            [] | [b'"', ..] => return name.into(),
            [b'\\', b'\\', ..] => (b'\\', 2),
            &[b'\\', high, low, ..] => {
                number(&[high, low], 16).map_or((b'\\', 1), |it| (it as u8, 3))
            }
            &[byte, ..] => (byte, 1),
        };
        name.push(byte);
        rest = &rest[len..];
    }
}
