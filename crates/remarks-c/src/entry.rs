//! A remark as LLVM's reader would hand it out.

use std::collections::HashSet;
use std::ptr;

use irscore_remarks::{Format, Kind, Location, Remark, Text};

/// `LLVMOptRemarkStringRef`, and what an `LLVMRemarkStringRef` points to.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Str {
    pub data: *const u8,
    pub len: u32,
}

impl Str {
    pub const ABSENT: Self = Self { data: ptr::null(), len: 0 };

    fn new(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr(), len: saturate(bytes.len()) }
    }
}

/// `LLVMOptRemarkDebugLoc`, and what an `LLVMRemarkDebugLocRef` points to.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DebugLoc {
    pub file: Str,
    pub line: u32,
    pub column: u32,
}

impl DebugLoc {
    const ABSENT: Self = Self { file: Str::ABSENT, line: 0, column: 0 };

    pub fn if_present(&self) -> Option<&Self> {
        (!self.file.data.is_null()).then_some(self)
    }
}

/// `LLVMOptRemarkArg`, and what an `LLVMRemarkArgRef` points to.
#[repr(C)]
pub struct Arg {
    pub key: Str,
    pub value: Str,
    pub location: DebugLoc,
}

/// What an `LLVMRemarkEntryRef` points to.
pub struct Entry {
    pub kind: Kind,
    pub tag: Str,
    pub pass: Str,
    pub name: Str,
    pub function: Str,
    pub location: DebugLoc,
    pub hotness: u64,
    pub args: Vec<Arg>,
}

/// Turns remarks into entries whose strings point into the caller's buffer, as LLVM's do. Clients
/// keep such pointers after disposing of the entry.
pub struct Strings<'a> {
    input: &'a [u8],
    format: Format,
    /// Whether `input` is only a section that names the file with the remarks.
    pub are_external: bool,
    /// The strings that are not found as they are in `input`: those of that file, and blocks.
    copies: HashSet<Box<[u8]>>,
}

impl<'a> Strings<'a> {
    pub fn new(input: &'a [u8], format: Format) -> Self {
        Self { input, format, are_external: false, copies: HashSet::new() }
    }

    pub fn entry(&mut self, remark: &Remark) -> Entry {
        Entry {
            kind: remark.kind(),
            tag: remark.tag().map_or(Str::ABSENT, |tag| self.spelling(tag)),
            pass: self.value(remark.pass()),
            name: self.value(remark.name()),
            function: self.value(remark.function()),
            location: self.location(remark.location()),
            hotness: remark.hotness().unwrap_or(0),
            args: (remark.arguments())
                .map(|argument| Arg {
                    key: self.spelling(argument.key()),
                    value: self.value(argument.value()),
                    location: self.location(argument.location()),
                })
                .collect(),
        }
    }

    fn location(&mut self, location: Option<Location>) -> DebugLoc {
        location.map_or(DebugLoc::ABSENT, |location| DebugLoc {
            file: self.value(location.file()),
            line: location.line(),
            column: location.column(),
        })
    }

    /// LLVM decodes a block, but from any other YAML value only drops a `'` at each end.
    fn value(&mut self, text: Text) -> Str {
        if self.format != Format::Yaml || self.are_external {
            return self.spelling(text);
        }
        let source = self.source(text);
        if let [b'|' | b'>', ..] = source {
            return self.copy(text);
        }
        let rest = source.strip_prefix(b"'").unwrap_or(source);
        Str::new(rest.strip_suffix(b"'").unwrap_or(rest))
    }

    fn spelling(&mut self, text: Text) -> Str {
        if self.are_external { self.copy(text) } else { Str::new(self.source(text)) }
    }

    fn source(&self, text: Text) -> &'a [u8] {
        let source = text.source();
        &self.input[source.start as usize..source.end as usize]
    }

    fn copy(&mut self, text: Text) -> Str {
        if let Some(copy) = self.copies.get(text.as_bytes()) {
            return Str::new(copy);
        }
        self.copies.insert(text.as_bytes().into());
        self.copy(text)
    }
}

pub fn saturate(number: impl TryInto<u32>) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}
