//! Reads bitstream remarks: container version 0 (LLVM 16 to 21) and 1 (LLVM 22).

mod container;
mod metadata;

use std::io::Read;
use std::sync::Arc;

use irscore_bitstream::{Block, Record};
use irscore_yaml::Span;

use self::container::Container;
use self::metadata::{Contents, no_table};
use crate::remark::{Fields, StoredArgument, StoredLocation};
use crate::section::Following;
use crate::strings::StringTable;
use crate::{Error, ErrorKind, Format, Kind, Remark};

pub(crate) const MAGIC: &[u8] = b"RMRK";

const METADATA_BLOCK: u64 = 8;
const REMARK_BLOCK: u64 = 9;

const HEADER: u64 = 5;
const LOCATION: u64 = 6;
const HOTNESS: u64 = 7;
const LOCATED_ARGUMENT: u64 = 8;
const ARGUMENT: u64 = 9;

pub(crate) fn check_magic(start: &[u8]) -> Result<(), Error> {
    let start = &start[..start.len().min(MAGIC.len())];
    if start == MAGIC {
        return Ok(());
    }
    let detail = format!("expected the magic number 'RMRK', found '{}'", start.escape_ascii());
    Err(Error::new(ErrorKind::Malformed, "not bitstream remarks").with_detail(detail))
}

pub(crate) struct Reader {
    file: Arc<Vec<u8>>,
    /// What holds the strings: `file`, or the section that named it.
    storage: Arc<Vec<u8>>,
    strings: StringTable,
    container: Container,
}

impl Reader {
    /// Reads `file`, which starts with the magic number.
    pub fn new(file: Vec<u8>, following: &mut Following) -> Result<Self, Error> {
        let storage = Arc::new(file);
        let (file, table) = match Contents::of(&storage)? {
            Contents::Standalone(table) => (Arc::clone(&storage), table),
            Contents::WithoutStrings => return Err(no_table()),
            Contents::Section { path, table } => {
                let (mut file, mut rest) = following.open(path, Format::Bitstream)?;
                rest.read_to_end(&mut file).map_err(Error::io)?;
                match table {
                    _ if file.is_empty() => (Arc::default(), &[][..]),
                    Some(table) if matches!(Contents::of(&file)?, Contents::WithoutStrings) => {
                        (Arc::new(file), table)
                    }
                    _ => return Self::new(file, following),
                }
            }
        };
        let strings = StringTable::new(&storage, table);
        Ok(Self { file, storage, strings, container: Container::new() })
    }

    pub fn read_into(&mut self, remark: &mut Remark) -> Result<bool, Error> {
        while let Some(block) = self.container.next_block(&self.file)? {
            match block.id() {
                METADATA_BLOCK => {}
                REMARK_BLOCK => {
                    remark.storage = Arc::clone(&self.storage);
                    remark.origin = 0;
                    read_remark(&mut self.container, block, &mut self.strings, &mut remark.fields)?;
                    return Ok(true);
                }
                _ => return Err(malformed(block.bits().start, "unknown block")),
            }
        }
        Ok(false)
    }
}

fn read_remark(
    container: &mut Container,
    block: Block,
    strings: &mut StringTable,
    fields: &mut Fields,
) -> Result<(), Error> {
    let mut has_header = false;
    container.read_records(block, |record| {
        has_header |= record.code == HEADER;
        store(record, strings, fields)
    })?;
    if !has_header {
        return Err(malformed(block.bits().start, "a remark has no header"));
    }
    Ok(())
}

fn store(record: &Record, strings: &mut StringTable, fields: &mut Fields) -> Result<(), Error> {
    let error = |what| malformed(record.bit, what);
    let mut string = |index| {
        strings.get(index)?.map(Span::verbatim).ok_or_else(|| error("a string is not in the table"))
    };
    let number = |value| u32::try_from(value).map_err(|_| error("a line or column is too large"));
    let location = |file, line, column| -> Result<_, Error> {
        Ok(Some(StoredLocation { file, line: number(line)?, column: number(column)? }))
    };
    match (record.code, &record.operands[..]) {
        (HEADER, &[kind, name, pass, function]) => {
            fields.kind = Kind::from_code(kind).ok_or_else(|| error("unknown remark type"))?;
            fields.name = string(name)?;
            fields.pass = string(pass)?;
            fields.function = string(function)?;
        }
        (LOCATION, &[file, line, column]) => {
            fields.location = location(string(file)?, line, column)?
        }
        (HOTNESS, &[hotness]) => fields.hotness = Some(hotness),
        (LOCATED_ARGUMENT, &[key, value, file, line, column]) => {
            let location = location(string(file)?, line, column)?;
            fields.arguments.push(StoredArgument {
                key: string(key)?,
                value: string(value)?,
                location,
            });
        }
        (ARGUMENT, &[key, value]) => {
            fields.arguments.push(StoredArgument {
                key: string(key)?,
                value: string(value)?,
                location: None,
            });
        }
        _ => return Err(error("unexpected record in a remark")),
    }
    Ok(())
}

#[cold]
fn malformed(bit: u64, what: &str) -> Error {
    let offset = bit / 8;
    Error::new(ErrorKind::Malformed, format!("malformed bitstream at byte {offset}: {what}"))
}
