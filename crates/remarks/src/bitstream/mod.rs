//! Reads standalone bitstream remarks: container version 0 (LLVM 16 to 21) and 1 (LLVM 22).

mod container;
mod metadata;

use std::sync::Arc;

use irscore_bitstream::{Block, Record};

use self::container::Container;
use self::metadata::StringTable;
use crate::remark::{Fields, StoredArgument, StoredLocation};
use crate::{Error, ErrorKind, Kind, Remark};

pub(crate) const MAGIC: &[u8] = b"RMRK";

const METADATA_BLOCK: u64 = 8;
const REMARK_BLOCK: u64 = 9;

const HEADER: u64 = 5;
const LOCATION: u64 = 6;
const HOTNESS: u64 = 7;
const LOCATED_ARGUMENT: u64 = 8;
const ARGUMENT: u64 = 9;

pub(crate) fn check_magic(start: &[u8]) -> Result<(), Error> {
    if start == MAGIC {
        return Ok(());
    }
    let detail = format!("expected the magic number 'RMRK', found '{}'", start.escape_ascii());
    Err(Error::new(ErrorKind::Malformed, "not bitstream remarks").with_detail(detail))
}

pub(crate) struct Reader {
    file: Arc<Vec<u8>>,
    strings: StringTable,
    container: Container,
}

impl Reader {
    /// Reads `file`, which starts with the magic number.
    pub fn new(file: Vec<u8>) -> Result<Self, Error> {
        let strings = StringTable::find(&file)?;
        Ok(Self { file: Arc::new(file), strings, container: Container::new() })
    }

    pub fn read_into(&mut self, remark: &mut Remark) -> Result<bool, Error> {
        while let Some(block) = self.container.next_block(&self.file)? {
            match block.id() {
                METADATA_BLOCK => {}
                REMARK_BLOCK => {
                    remark.storage = Arc::clone(&self.file);
                    remark.origin = 0;
                    read_remark(&mut self.container, block, &self.strings, &mut remark.fields)?;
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
    strings: &StringTable,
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

fn store(record: &Record, strings: &StringTable, fields: &mut Fields) -> Result<(), Error> {
    let error = |what| malformed(record.bit, what);
    let string = |index| strings.get(index).ok_or_else(|| error("a string is not in the table"));
    let number = |value| u32::try_from(value).map_err(|_| error("a line or column is too large"));
    let location = |file, line, column| -> Result<_, Error> {
        Ok(Some(StoredLocation {
            file: string(file)?,
            line: number(line)?,
            column: number(column)?,
        }))
    };
    let argument = |key, value, location| -> Result<_, Error> {
        Ok(StoredArgument { key: string(key)?, value: string(value)?, location })
    };
    match (record.code, &record.operands[..]) {
        (HEADER, &[kind, name, pass, function]) => {
            fields.kind = Kind::from_code(kind).ok_or_else(|| error("unknown remark type"))?;
            fields.name = string(name)?;
            fields.pass = string(pass)?;
            fields.function = string(function)?;
        }
        (LOCATION, &[file, line, column]) => fields.location = location(file, line, column)?,
        (HOTNESS, &[hotness]) => fields.hotness = Some(hotness),
        (LOCATED_ARGUMENT, &[key, value, file, line, column]) => {
            fields.arguments.push(argument(key, value, location(file, line, column)?)?);
        }
        (ARGUMENT, &[key, value]) => fields.arguments.push(argument(key, value, None)?),
        _ => return Err(error("unexpected record in a remark")),
    }
    Ok(())
}

#[cold]
fn malformed(bit: u64, what: &str) -> Error {
    let offset = bit / 8;
    Error::new(ErrorKind::Malformed, format!("malformed bitstream at byte {offset}: {what}"))
}
