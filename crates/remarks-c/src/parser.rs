//! The state behind a parser handle.

use std::ffi::{c_char, c_void};
use std::{ptr, slice};

use irscore_remarks::{Error, ErrorKind, Format, Reader, Remark};

use crate::entry::{Entry, Strings};

pub struct Parser<'a> {
    reader: Reader<&'a [u8]>,
    remark: Remark,
    strings: Strings<'a>,
    /// Whether the input has text, but has yet to give a remark.
    owes_remark: bool,
    /// With its terminating NUL.
    error: Option<Vec<u8>>,
}

impl<'a> Parser<'a> {
    /// # Safety
    ///
    /// Unless it is null, `buffer` must hold `size` bytes that do not change during `'a`.
    pub unsafe fn new(buffer: *const c_void, size: u64, format: Format) -> Self {
        let input: &[u8] = match usize::try_from(size) {
            // SAFETY: the caller vouches for the buffer.
            Ok(size) if !buffer.is_null() => unsafe { slice::from_raw_parts(buffer.cast(), size) },
            _ => &[],
        };
        Self {
            reader: Reader::with_format(input, format).follow_sections(),
            remark: Remark::default(),
            strings: Strings::new(input, format),
            owes_remark: format == Format::Yaml && !input.is_empty(),
            error: None,
        }
    }

    pub fn accept_any_tag(self) -> Self {
        Self { reader: self.reader.accept_any_tag(), ..self }
    }

    pub fn next_entry(&mut self) -> Option<Entry> {
        let owed = std::mem::take(&mut self.owes_remark);
        let mut message = match self.reader.read_into(&mut self.remark) {
            Ok(true) => {
                self.strings.are_external = self.reader.has_followed();
                return Some(self.strings.entry(&self.remark));
            }
            // LLVM takes blank text for a document of the wrong type. It does the same with an
            // empty file, which is no error here: compilers write those.
            Ok(false) if owed => diagnostic(1, 1, "document root is not of mapping type", b""),
            Ok(false) => return None,
            Err(error) => describe(&error),
        };
        message.push(0);
        self.error = Some(message);
        None
    }

    pub fn has_error(&self) -> bool {
        self.error.is_some()
    }

    pub fn error_message(&self) -> *const c_char {
        self.error.as_ref().map_or(ptr::null(), |message| message.as_ptr().cast())
    }
}

fn describe(error: &Error) -> Vec<u8> {
    let Some(position) = error.position() else { return error.to_string().into_bytes() };
    // Clients match the messages that LLVM has too, so those go without their detail.
    let message = match (error.kind(), error.detail()) {
        (ErrorKind::Unsupported, Some(advice)) => format!("{}: {advice}", error.message()),
        _ => error.message().to_owned(),
    };
    diagnostic(position.line(), position.column(), &message, position.source_line())
}

/// Lays out a YAML error as LLVM does.
fn diagnostic(line: u64, column: usize, message: &str, source_line: &[u8]) -> Vec<u8> {
    let heading = format!("YAML:{line}:{column}: error: {message}.\n\n");
    [heading.as_bytes(), source_line, b"\n", &b" ".repeat(column - 1), b"^\n\n"].concat()
}
