//! Cuts a compiler's output into dumps, and sifts the IR in them from whatever else it printed.

use std::io::{self, BufRead};
use std::ops::Range;

use crate::banner::Banner;
use crate::lines::{Lines, MAX_BYTES};

const MODULE_ID: &[u8] = b"; ModuleID = ";

/// What follows a banner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contents {
    /// A whole module.
    Module,
    /// Definitions, without the rest of their module.
    Functions,
    /// The blocks of a loop.
    Loop,
    /// The blocks of a region, which is all that a pass such as `structurizecfg` ever dumps.
    Region,
    /// A function of Machine IR.
    MachineCode,
    /// Added and removed lines, from `-print-changed=diff`.
    Difference,
    /// Something that LLVM does not print there.
    Unknown,
    /// The banner stands alone.
    Nothing,
}

impl Contents {
    /// Whether such a dump has a score.
    pub fn is_ir(self) -> bool {
        matches!(self, Self::Module | Self::Functions)
    }

    /// Judges a dump by its first line that is not blank.
    fn of(line: &[u8], banner: &Banner) -> Self {
        let starts = |text: &str| line.starts_with(text.as_bytes());
        let is_label = line.split(|&byte| byte == b' ').next().is_some_and(|it| it.ends_with(b":"));
        match line {
            // The code generator's passes over the call graph also visit its empty nodes.
            [] | b"Printing <null> Function" => Self::Nothing,
            _ if starts("; Function Attrs:") || starts("define ") => Self::Functions,
            _ if is_top_level(line) => Self::Module,
            _ if starts("# Machine code") => Self::MachineCode,
            _ if starts("; Preheader:") => Self::Loop,
            // An instruction is indented by two, and a difference has a column in front of that.
            [b' ', b' ', b'!'..=b'~', ..] => Self::Region,
            [b' ' | b'+' | b'-' | 0x1B, ..] => Self::Difference,
            // A loop need not have a preheader. The banner of a region names no function.
            _ if is_label && banner.function.is_some() => Self::Loop,
            _ if is_label => Self::Region,
            _ => Self::Unknown,
        }
    }
}

/// A banner, and what follows it.
#[derive(Clone, Debug)]
pub struct Dump {
    /// Which pass it is about.
    pub banner: Banner,
    /// The banner's line in the input, from 1.
    pub line: u64,
    /// What was dumped.
    pub contents: Contents,
    /// The IR, with a blank line for each line of other output in between.
    pub(crate) text: Vec<u8>,
    /// Where each definition is in `text`.
    pub(crate) functions: Vec<Range<usize>>,
    /// How many lines of the input come before `text`.
    pub(crate) lines_before: u64,
}

impl Dump {
    /// The line that tells one module from another.
    pub(crate) fn module_id(&self) -> Option<&[u8]> {
        self.text.split(|&byte| byte == b'\n').next().filter(|line| line.starts_with(MODULE_ID))
    }
}

/// An iterator over the dumps in a compiler's output. It holds one at a time.
pub struct Reader<R> {
    line: Lines<R>,
}

impl<R: BufRead> Reader<R> {
    /// Reads what a compiler wrote to standard error, or a file of `-ir-dump-directory`.
    pub fn new(input: R) -> Self {
        Self { line: Lines::new(input) }
    }

    fn dump(&mut self) -> io::Result<Option<Dump>> {
        let banner = loop {
            match self.line.announcement.as_deref().and_then(Banner::parse) {
                Some(banner) => break banner,
                None if self.line.is_over => return Ok(None),
                None => self.line.advance()?,
            }
        };
        let line = self.line.number;
        self.line.advance()?;
        // `-print-loop-func-scope` names the loop on a line of its own.
        while self.is_in_dump() && matches!(self.line.text[..], [] | [b' ', b'(', ..]) {
            self.line.advance()?;
        }
        let contents = Contents::of(if self.is_in_dump() { &self.line.text } else { &[] }, &banner);
        let (text, functions, lines_before) = (Vec::new(), Vec::new(), self.line.number - 1);
        let mut dump = Dump { banner, line, contents, text, functions, lines_before };
        if contents.is_ir() {
            self.read_ir(&mut dump)?;
        }
        Ok(Some(dump))
    }

    fn is_in_dump(&self) -> bool {
        !self.line.is_over && self.line.announcement.is_none()
    }

    fn read_ir(&mut self, dump: &mut Dump) -> io::Result<()> {
        let (mut open_function, mut other_lines) = (None, 0);
        while self.is_in_dump() && dump.text.len() <= MAX_BYTES {
            let line = &self.line.text[..];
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
            self.line.advance()?;
        }
        // One that is cut short is kept, for the parser to refuse.
        dump.functions.extend(open_function.map(|start| start..dump.text.len()));
        Ok(())
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = io::Result<Dump>;

    fn next(&mut self) -> Option<Self::Item> {
        self.dump().transpose()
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
        "module asm",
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
