//! Numbers the module's metadata without building its nodes.
//!
//! That is all that a body needs of it, so helpers can start on the bodies while the first thread
//! is still building. That thread also finds whatever is wrong with the block.

use irscore_bitstream::{Block, Entry, Record};
use irscore_builder::Result;

use super::layouts::layout_of;
use super::{DISTINCT_TUPLE, GLOBAL_ATTACHMENTS, INDEX, Item, LOCATION, NAME, NAMED, TUPLE};
use crate::reader::Reader;
use crate::record::Fields;

impl<'a> Reader<'a> {
    /// Leaves the table of metadata as [`Reader::metadata`] would, if that accepts `block`.
    pub fn outline(&mut self, block: Block<'a>) -> Result<()> {
        let (mut cursor, mut record) = (block.enter(&self.tables.abbreviations), Record::default());
        let is_wanted = |code| code != INDEX && layout_of(code).is_none();
        loop {
            match cursor.skim(&mut record, is_wanted).or_else(|error| self.damaged(error))? {
                Entry::Record => self.outline_record(&record)?,
                Entry::Block(_) => {}
                Entry::End => return Ok(()),
            }
        }
    }

    #[inline(always)]
    fn outline_record(&mut self, record: &Record<'a>) -> Result<()> {
        let node = match record.code {
            TUPLE | DISTINCT_TUPLE => {
                self.count_weights(&record.operands);
                None
            }
            LOCATION => {
                let mut stored = self.stored_location(Fields(&record.operands))?;
                self.tables.metadata.find_location(&mut stored)
            }
            NAME | NAMED | GLOBAL_ATTACHMENTS => return Ok(()),
            code if layout_of(code).is_some() => None,
            _ => return self.other_metadata(record),
        };
        let node = node.map_or_else(|| self.tables.metadata.new_number(), Ok)?;
        self.tables.metadata.own.push(Item::Node(node));
        Ok(())
    }

    /// About how many bytes of `block` are nodes. LLVM starts it with all its strings.
    pub fn node_bytes(&self, block: Block<'a>) -> usize {
        let mut first = Record::default();
        _ = block.enter(&self.tables.abbreviations).skim(&mut first, |_| false);
        block.byte_len() - first.blob.map_or(0, <[u8]>::len)
    }
}
