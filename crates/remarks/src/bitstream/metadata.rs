//! What a bitstream file says about itself, and its table of strings.

use irscore_bitstream::Block;

use super::container::Container;
use super::{MAGIC, METADATA_BLOCK, malformed};
use crate::{Error, ErrorKind};

const FIRST_BIT: u64 = MAGIC.len() as u64 * 8;

const CONTAINER_INFO: u64 = 1;
const REMARK_VERSION: u64 = 2;
const STRING_TABLE: u64 = 3;
const EXTERNAL_FILE: u64 = 4;

/// What a file holds.
pub(super) enum Contents<'a> {
    /// Remarks, and this table of their strings.
    Standalone(&'a [u8]),
    /// Remarks alone, as compilers up to LLVM 21 write them.
    WithoutStrings,
    /// A section, with the path of the remarks, and up to LLVM 21 their strings.
    Section { path: &'a [u8], table: Option<&'a [u8]> },
}

impl<'a> Contents<'a> {
    pub fn of(file: &'a [u8]) -> Result<Self, Error> {
        let mut container = Container::new();
        let mut metadata = Metadata::default();
        match container.next_block(file)? {
            Some(block) if block.id() == METADATA_BLOCK => metadata.read(&mut container, block)?,
            _ => return Err(malformed(FIRST_BIT, "expected a metadata block")),
        }
        let Metadata { external_file: path, string_table: table, .. } = metadata;
        match metadata.container {
            _ if metadata.remark_version != 0 => Err(too_new("remark", metadata.remark_version)),
            Some((0, 2) | (1, 1)) => {
                metadata.find_table(&mut container, file).map(Self::Standalone)
            }
            Some((0, 1)) => Ok(Self::WithoutStrings),
            Some((0 | 1, 0)) => Ok(Self::Section { path, table }),
            Some((version @ 2.., _)) => Err(too_new("container", version)),
            _ => Err(malformed(FIRST_BIT, "no valid container type")),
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

    /// From LLVM 22 the table follows the remarks.
    fn find_table(mut self, container: &mut Container, file: &'a [u8]) -> Result<&'a [u8], Error> {
        loop {
            if let Some(table) = self.string_table {
                return Ok(table);
            }
            match container.next_block(file) {
                Ok(Some(block)) if block.id() == METADATA_BLOCK => self.read(container, block)?,
                Ok(Some(_)) => {}
                Ok(None) => return Err(unfinished(file.len())),
                Err(_) => return Err(unfinished(container.offset)),
            }
        }
    }
}

fn too_new(what: &str, version: u64) -> Error {
    Error::new(ErrorKind::Unsupported, format!("unknown {what} version {version}"))
        .with_detail("convert the file with its own LLVM's 'llvm-remarkutil bitstream2yaml'")
}

const NO_TABLE: &str = "the string table is missing";

pub(super) fn no_table() -> Error {
    Error::new(ErrorKind::Unsupported, NO_TABLE).with_detail(
        "LLVM 21 and earlier keep it in the object file; compile again with \
         -fsave-optimization-record=yaml (llc: -pass-remarks-format=yaml), or on macOS read the \
         object's __remarks section or the standalone file that dsymutil makes",
    )
}

fn unfinished(offset: usize) -> Error {
    Error::new(ErrorKind::Malformed, NO_TABLE).with_detail(format!(
        "it is written last, and the file is cut short or damaged at byte {offset}; compile \
         again, with YAML remarks if the compiler does not finish"
    ))
}
