//! Who wrote the bitcode, and what follows from that.

use std::fmt::{self, Display};

use irscore_bitstream::Block;
use irscore_builder::Result;
use irscore_ir::{Error, ErrorKind, Quoted, Span};

use crate::reader::Reader;
use crate::record::{Fields, bytes};

const NAME: u64 = 1;
const EPOCH: u64 = 2;

/// LLVM upgrades the bitcode of earlier releases in ways that are not modelled.
const OLDEST: u32 = 14;

/// What the writer calls itself, such as `LLVM22.1.2`.
#[derive(Clone, Default)]
pub(crate) struct Producer(Option<Vec<u8>>);

impl Producer {
    /// Its major version, if it is LLVM.
    pub fn major(&self) -> Option<u32> {
        let version = str::from_utf8(self.0.as_ref()?.strip_prefix(b"LLVM")?).ok()?;
        version.split('.').next()?.parse().ok()
    }

    /// Why it may have written what the release `major` reads otherwise than we do.
    fn mismatch(&self, major: u32) -> Option<String> {
        match self.major()? {
            ..OLDEST => Some(format!("{}, which is older than LLVM {OLDEST}", self.credit())),
            own if own > major => {
                Some(format!("{}, which is newer than LLVM {major}", self.credit()))
            }
            _ => None,
        }
    }

    pub fn credit(&self) -> String {
        match &self.0 {
            Some(name) => format!("the bitcode was written by {}", Quoted(name)),
            None => "the bitcode does not say who wrote it".into(),
        }
    }

    /// Names the producer in an error that it may explain.
    pub fn explain(&self, error: Error, major: u32) -> Error {
        let is_unsupported = error.kind() == ErrorKind::Unsupported;
        match self.mismatch(major).or_else(|| is_unsupported.then(|| self.credit())) {
            Some(cause) if cause != error.message() => {
                let message = format!("{}; {cause}", error.message());
                Error::new(ErrorKind::Unsupported, Span::default(), message, &[])
            }
            _ => error,
        }
    }
}

impl<'a> Reader<'a> {
    pub fn identification(&mut self, block: Block<'a>) -> Result<()> {
        self.each_record(block, |reader, record| {
            match (record.code, &record.operands[..]) {
                (NAME, name) => reader.tables.producer = Producer(Some(bytes(name))),
                (EPOCH, [epoch @ (1..), ..]) => {
                    return unreadable!("unknown bitcode epoch {epoch}");
                }
                _ => {}
            }
            Ok(())
        })?;
        self.builder.written_by(self.tables.producer.major().unwrap_or(0));
        if let Some(doubt) = self.tables.producer.mismatch(self.builder.version().major()) {
            self.builder.note(Span::default(), doubt);
        }
        Ok(())
    }

    /// The numbers of a record that LLVM refuses if it has more.
    #[inline(always)]
    pub fn exactly<const N: usize>(&mut self, numbers: &[u64]) -> Result<[u64; N]> {
        if numbers.len() > N {
            self.note_long_record();
        }
        Fields(numbers).array()
    }

    #[cold]
    pub fn note_long_record(&mut self) {
        let version = self.builder.version();
        self.note_skipped(format_args!("a record is longer than LLVM {version} allows"));
    }

    /// Notes something that we step over for not knowing it.
    #[cold]
    pub fn note_unknown(&mut self, what: &str, which: impl Display) {
        self.note_skipped(format_args!("unknown {what} {which}"));
    }

    /// Notes the `rest` of the record of `owner`, unless it holds only defaults.
    #[inline]
    pub fn note_more_fields(&mut self, owner: &str, rest: &Fields) {
        if rest.0.iter().any(|&it| it != 0) {
            self.note_skipped(format_args!("{owner} has an unknown field"));
        }
    }

    #[cold]
    pub fn note_skipped(&mut self, what: fmt::Arguments<'_>) {
        let message = format!("{what}; {}", self.tables.producer.credit());
        self.builder.arena.skipped.get_or_insert_with(|| message.clone());
        self.builder.note(Span::default(), message);
    }
}
