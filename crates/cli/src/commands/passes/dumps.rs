//! Cuts a compiler's output into dumps, and sifts the IR in them from whatever else it printed.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use super::banner::{Banner, announcement};

const MODULE_ID: &[u8] = b"; ModuleID = ";

/// No module can be longer, so neither is a line kept whole that is.
const MAX_BYTES: usize = u32::MAX as usize;

/// What follows a banner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contents {
    Module,
    Functions,
    /// Only the blocks of a loop.
    Loop,
    MachineCode,
    /// From `-print-changed=diff`.
    Difference,
    Nothing,
}

pub struct Dump {
    pub banner: Banner,
    pub contents: Contents,
    /// The IR, with a blank line for each other line in its midst.
    pub text: Vec<u8>,
    /// Where each definition is in `text`.
    pub functions: Vec<Range<usize>>,
    /// How many lines of the input come before `text`.
    pub lines_before: u64,
}

impl Dump {
    /// The line that tells one module from another.
    pub fn module_id(&self) -> &[u8] {
        self.text.split(|&byte| byte == b'\n').next().unwrap_or_default()
    }
}

pub struct Dumps<R> {
    input: R,
    /// The current line, without its line break.
    line: Vec<u8>,
    lines_read: u64,
    at_end: bool,
}

impl<R: BufRead> Dumps<R> {
    pub fn new(input: R) -> Self {
        Self { input, line: Vec::new(), lines_read: 0, at_end: false }
    }

    pub fn next(&mut self) -> io::Result<Option<Dump>> {
        let banner = loop {
            let banner = announcement(&self.line).and_then(|it| Banner::parse(&it.0, &it.1));
            match (banner, self.advance()?) {
                (Some(banner), _) => break banner,
                (None, false) => return Ok(None),
                (None, true) => {}
            }
        };
        // `-print-loop-func-scope` names the loop on a line of its own.
        while !self.at_end && (self.line.is_empty() || self.line.starts_with(b" (")) {
            self.advance()?;
        }
        let contents = match &self.line[..] {
            line if line.starts_with(MODULE_ID) => Contents::Module,
            line if line.starts_with(b"; Preheader:") => Contents::Loop,
            line if line.starts_with(b"# Machine code") => Contents::MachineCode,
            line if line.starts_with(b"; Function Attrs:") || line.starts_with(b"define ") => {
                Contents::Functions
            }
            [b' ' | b'+' | b'-' | 0x1B, ..] => Contents::Difference,
            [] => Contents::Nothing,
            line if announcement(line).is_some() => Contents::Nothing,
            // A loop without a preheader starts with a block.
            _ => Contents::Loop,
        };
        let (text, functions, lines_before) = (Vec::new(), Vec::new(), self.lines_read - 1);
        let mut dump = Dump { banner, contents, text, functions, lines_before };
        if contents <= Contents::Functions {
            self.read_ir(&mut dump)?;
        }
        Ok(Some(dump))
    }

    fn read_ir(&mut self, dump: &mut Dump) -> io::Result<()> {
        let (mut open_function, mut other_lines) = (None, 0);
        while !self.at_end && announcement(&self.line).is_none() && dump.text.len() <= MAX_BYTES {
            let line = &self.line[..];
            // The compiler's own output may follow the last dump.
            if line.starts_with(MODULE_ID) && !dump.text.is_empty() {
                break;
            }
            if open_function.is_some() || is_top_level(line) {
                dump.text.resize(dump.text.len() + std::mem::take(&mut other_lines), b'\n');
                if line.starts_with(b"define ") {
                    open_function.get_or_insert(dump.text.len());
                }
                dump.text.extend_from_slice(line);
                dump.text.push(b'\n');
                if let Some(start) = open_function.take_if(|_| line == b"}") {
                    dump.functions.push(start..dump.text.len());
                }
            } else if dump.contents == Contents::Functions && !line.is_empty() {
                break;
            } else {
                other_lines += 1;
            }
            self.advance()?;
        }
        // One that is cut short is kept, for the parser to refuse.
        dump.functions.extend(open_function.map(|start| start..dump.text.len()));
        Ok(())
    }

    /// Moves to the next line, and returns whether there is one.
    fn advance(&mut self) -> io::Result<bool> {
        self.line.clear();
        self.at_end = self.at_end
            || self.input.by_ref().take(MAX_BYTES as u64).read_until(b'\n', &mut self.line)? == 0;
        self.line.truncate(self.line.trim_ascii_end().len());
        if self.lines_read == 0 && self.line.starts_with("\u{FEFF}".as_bytes()) {
            self.line.drain(..3);
        }
        self.lines_read += 1;
        Ok(!self.at_end)
    }
}

/// Whether LLVM prints lines like this one outside functions.
fn is_top_level(line: &[u8]) -> bool {
    const STARTS: &[&str] = &[
        "; ModuleID",
        "; Function Attrs:",
        "define ",
        "declare ",
        "attributes #",
        "source_filename = ",
        "target datalayout = ",
        "target triple = ",
        "module asm ",
        "uselistorder",
    ];
    let has = |text: &str| memchr::memmem::find(line, text.as_bytes()).is_some();
    match line.first() {
        Some(b'@' | b'!') => has(" = "),
        Some(b'%') => has(" = type "),
        Some(b'$') => has(" = comdat "),
        _ => STARTS.iter().any(|start| line.starts_with(start.as_bytes())),
    }
}
