//! What a bitstream file says about itself, and its table of strings.

use irscore_bitstream::Block;
use irscore_yaml::Span;
use memchr::memchr_iter;

use super::container::Container;
use super::{MAGIC, METADATA_BLOCK, malformed};
use crate::{Error, ErrorKind};

const FIRST_BIT: u64 = MAGIC.len() as u64 * 8;

const CONTAINER_INFO: u64 = 1;
const REMARK_VERSION: u64 = 2;
const STRING_TABLE: u64 = 3;
const EXTERNAL_FILE: u64 = 4;

/// Where each string starts in the file, and then where the last one's NUL ends.
pub(super) struct StringTable(Vec<usize>);

impl StringTable {
    /// Finds the table of a standalone file, or explains why there is none.
    pub fn find(file: &[u8]) -> Result<Self, Error> {
        let mut container = Container::new();
        let mut metadata = Metadata::default();
        match container.next_block(file)? {
            Some(block) if block.id() == METADATA_BLOCK => {
                metadata.read(&mut container, block)?;
            }
            _ => return Err(malformed(FIRST_BIT, "expected a metadata block")),
        }
        metadata.check_standalone()?;

        // From LLVM 22 the table follows the remarks.
        let table = loop {
            if let Some(table) = metadata.string_table.take() {
                break table;
            }
            match container.next_block(file) {
                Ok(Some(block)) if block.id() == METADATA_BLOCK => {
                    metadata.read(&mut container, block)?;
                }
                Ok(Some(_)) => {}
                Ok(None) => return Err(unfinished(file.len())),
                Err(_) => return Err(unfinished(container.offset)),
            }
        };
        let start = table.first().and_then(|first| file.element_offset(first)).unwrap_or(0);
        let starts = memchr_iter(0, table).map(|nul| start + nul + 1);
        Ok(Self([start].into_iter().chain(starts).collect()))
    }

    pub fn get(&self, index: u64) -> Option<Span> {
        match *self.0.get(usize::try_from(index).ok()?..)? {
            [start, next, ..] => Some(Span::verbatim(start..next - 1)),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Metadata<'a> {
    /// The container's version and type.
    container: Option<(u64, u64)>,
    remark_version: u64,
    string_table: Option<&'a [u8]>,
    external_file: &'a [u8],
}

impl<'a> Metadata<'a> {
    fn read(&mut self, container: &mut Container, block: Block<'a>) -> Result<(), Error> {
        container.read_records(block, |record| {
            match (record.code, &record.operands[..], record.blob) {
                (CONTAINER_INFO, &[version, kind], None) => self.container = Some((version, kind)),
                (REMARK_VERSION, &[version], None) => self.remark_version = version,
                (STRING_TABLE, [], Some(table)) => self.string_table = Some(table),
                (EXTERNAL_FILE, [], Some(path)) => self.external_file = path,
                _ => return Err(malformed(record.bit, "unexpected metadata record")),
            }
            Ok(())
        })
    }

    fn check_standalone(&self) -> Result<(), Error> {
        let unsupported = |message: String| Error::new(ErrorKind::Unsupported, message);
        let too_new = |what: &str, version: u64| {
            unsupported(format!("unknown {what} version {version}")).with_detail(
                "convert the file with its own LLVM's 'llvm-remarkutil bitstream2yaml'",
            )
        };
        match self.container {
            _ if self.remark_version != 0 => Err(too_new("remark", self.remark_version)),
            Some((0, 2) | (1, 1)) => Ok(()),
            Some((0, 1)) => Err(unsupported(NO_TABLE.into()).with_detail(
                "LLVM 21 and earlier keep it in the object file; compile again with \
                 -fsave-optimization-record=yaml (llc: -pass-remarks-format=yaml), or on macOS \
                 read the standalone file that dsymutil makes",
            )),
            Some((version @ (0 | 1), 0)) => {
                let path = String::from_utf8_lossy(self.external_file);
                let advice = match version {
                    0 => "run dsymutil to join the two, or compile again with YAML remarks",
                    _ => "read that file instead",
                };
                let message = format!("this file only points to the remarks in {path:?}");
                Err(unsupported(message).with_detail(advice))
            }
            Some((version @ 2.., _)) => Err(too_new("container", version)),
            _ => Err(malformed(FIRST_BIT, "no valid container type")),
        }
    }
}

const NO_TABLE: &str = "the string table is missing";

fn unfinished(offset: usize) -> Error {
    Error::new(ErrorKind::Malformed, NO_TABLE).with_detail(format!(
        "it is written last, and the file is cut short or damaged at byte {offset}; compile \
         again, with YAML remarks if the compiler does not finish"
    ))
}
