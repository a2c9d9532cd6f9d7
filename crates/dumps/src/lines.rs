//! The lines of a compiler's output, without what saving or pasting them has added.

use std::io::{self, BufRead, Read};

use crate::banner;

/// No module is longer, so a longer line or dump is cut here.
pub(crate) const MAX_BYTES: usize = u32::MAX as usize;

/// A cursor on one line.
pub(crate) struct Lines<R> {
    input: R,
    /// The line, without white space at its end. It is empty once the input is over.
    pub text: Vec<u8>,
    /// Counts from 1.
    pub number: u64,
    /// What the line announces, if it is a banner.
    pub announcement: Option<String>,
    pub is_over: bool,
    /// What the last banner was indented or quoted with. The lines under it lose that too.
    margin: Vec<u8>,
}

impl<R: BufRead> Lines<R> {
    /// A cursor before the first line.
    pub fn new(input: R) -> Self {
        let (text, margin) = (Vec::new(), Vec::new());
        Self { input, text, number: 0, announcement: None, is_over: false, margin }
    }

    pub fn advance(&mut self) -> io::Result<()> {
        self.text.clear();
        self.number += 1;
        // An error ends the input too.
        if !std::mem::replace(&mut self.is_over, true) {
            let mut input = self.input.by_ref().take(MAX_BYTES as u64);
            self.is_over = input.read_until(b'\n', &mut self.text)? == 0;
        }
        if !self.text.is_ascii() {
            self.text = with_plain_spaces(&self.text);
        }
        self.text.truncate(self.text.trim_ascii_end().len());

        self.announcement = banner::announcement(&self.text);
        if self.announcement.is_some() {
            self.margin = self.text.iter().copied().take_while(|it| b" \t>".contains(it)).collect();
        }
        let margin = self.text.iter().zip(&self.margin).take_while(|(a, b)| a == b).count();
        self.text.drain(..margin);
        Ok(())
    }
}

/// Browsers and mail programs put in non-breaking and invisible spaces. None can be LLVM's, which
/// escapes every byte of a name or a string that is not ASCII.
fn with_plain_spaces(line: &[u8]) -> Vec<u8> {
    let plain = |text: &str| {
        text.replace(['\u{200B}', '\u{2060}', '\u{FEFF}'], "").replace(char::is_whitespace, " ")
    };
    line.utf8_chunks()
        .flat_map(|it| [plain(it.valid()).as_bytes(), it.invalid()].concat())
        .collect()
}
