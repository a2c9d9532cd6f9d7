//! The blocks of a remark file, none of which holds another.

use irscore_bitstream::{Block, BlockInfo, Blocks, Entry, Operands, Record};

use super::{MAGIC, malformed};
use crate::Error;

/// A place between blocks. It does not borrow the file, which remarks share.
pub(super) struct Container {
    /// Where the first block that has not been returned starts.
    pub offset: usize,
    info: BlockInfo,
    /// Kept for its memory.
    operands: Operands,
}

impl Container {
    pub fn new() -> Self {
        Self { offset: MAGIC.len(), info: BlockInfo::default(), operands: Operands::default() }
    }

    pub fn next_block<'a>(&mut self, file: &'a [u8]) -> Result<Option<Block<'a>>, Error> {
        let mut blocks = Blocks::new(file, self.offset);
        while let Some(block) = blocks.next().transpose().map_err(damaged)? {
            self.offset = blocks.offset();
            if block.id() != BlockInfo::ID {
                return Ok(Some(block));
            }
            self.info = BlockInfo::read(block).map_err(damaged)?;
        }
        Ok(None)
    }

    /// Calls `visit` with each record of `block`.
    pub fn read_records<'a>(
        &mut self,
        block: Block<'a>,
        mut visit: impl FnMut(&Record<'a>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut cursor = block.enter(&self.info);
        let mut record =
            Record { operands: std::mem::take(&mut self.operands), ..Record::default() };
        loop {
            match cursor.next(&mut record).map_err(damaged)? {
                Entry::Record => visit(&record)?,
                Entry::Block(_) => return Err(malformed(record.bit, "unexpected nested block")),
                Entry::End => break,
            }
        }
        self.operands = record.operands;
        Ok(())
    }
}

fn damaged(error: irscore_bitstream::Error) -> Error {
    malformed(error.bit, error.message)
}
