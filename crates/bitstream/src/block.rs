//! Blocks that are yet to be read, and the abbreviations that they start with.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use crate::abbreviation::{Abbreviation, read_unabbreviated};
use crate::cursor::{DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, UNABBREVIATED};
use crate::{Bits, Cursor, Error, Record};

/// How many bits say what an entry is, outside any block. No block can do with fewer.
const LEAST_ID_WIDTH: u32 = 2;

/// The record of a [`BlockInfo`] that says which block the next abbreviations are for.
const SET_BLOCK_ID: u64 = 1;

/// A block whose contents are yet to be read. To skip it, drop it.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    id: u64,
    pub(crate) id_width: u32,
    pub(crate) contents: Bits<'a>,
}

impl<'a> Block<'a> {
    /// Reads a block's header, and steps over its contents.
    pub(crate) fn read(bits: &mut Bits<'a>) -> Result<Self, Error> {
        let id = bits.variable(8);
        let id_width = bits.width(4)?;
        if id_width < LEAST_ID_WIDTH {
            return Err(bits.error("a block's entries are too narrow to tell apart"));
        }
        bits.align();
        let words = bits.fixed(32);
        Ok(Self { id, id_width, contents: bits.take_aligned(words * 4)? })
    }

    /// What sort of block this is.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Where its contents are, in bits from the start of the stream.
    pub fn bits(&self) -> Range<u64> {
        self.contents.position()..self.contents.position() + self.contents.remaining()
    }

    /// How many bytes its contents take.
    pub fn byte_len(&self) -> usize {
        (self.contents.remaining() / 8) as usize
    }

    /// Starts to read it, with the abbreviations that `info` has for blocks of its sort.
    pub fn enter(self, info: &BlockInfo) -> Cursor<'a> {
        Cursor::new(self, info.0.get(&self.id).cloned().unwrap_or_default())
    }
}

/// The outermost blocks of a stream. An error is not stepped over, so stop at the first.
#[derive(Clone)]
pub struct Blocks<'a>(Bits<'a>);

impl<'a> Blocks<'a> {
    /// Starts `offset` bytes into `stream`: after its magic number, or after a block.
    pub fn new(stream: &'a [u8], offset: usize) -> Self {
        Self(Bits::new(stream, offset))
    }

    /// The offset in bytes of the first block that has not been returned.
    pub fn offset(&self) -> usize {
        (self.0.position() / 8) as usize
    }
}

impl<'a> Iterator for Blocks<'a> {
    type Item = Result<Block<'a>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.0.remaining() == 0 {
            return None;
        }
        let mut bits = self.0;
        if bits.fixed(LEAST_ID_WIDTH) != ENTER_BLOCK {
            return Some(Err(self.0.error("expected a block")));
        }
        Some(Block::read(&mut bits).inspect(|_| self.0 = bits))
    }
}

/// The abbreviations that one block defines for all the blocks after it, by their id.
#[derive(Clone, Default)]
pub struct BlockInfo(HashMap<u64, Arc<[Abbreviation]>>);

impl BlockInfo {
    /// The id of the block that holds them.
    pub const ID: u64 = 0;

    /// Reads such a block. It takes the place of any earlier one.
    pub fn read(block: Block) -> Result<Self, Error> {
        let mut bits = block.contents;
        let mut lists = HashMap::<u64, Vec<Abbreviation>>::default();
        let mut subject = None;
        loop {
            match (bits.fixed(block.id_width), subject) {
                (END_BLOCK, _) => break,
                (DEFINE_ABBREVIATION, Some(id)) => {
                    lists.entry(id).or_default().push(Abbreviation::define(&mut bits)?);
                }
                (UNABBREVIATED, _) => {
                    let mut record = Record::default();
                    read_unabbreviated(&mut bits, &mut record, |_| true)?;
                    if record.code == SET_BLOCK_ID {
                        subject = record.operands.first().copied();
                    }
                }
                _ => return Err(bits.error("unexpected entry in the block of abbreviations")),
            }
            bits.check()?;
        }
        bits.check()?;
        Ok(Self(lists.into_iter().map(|(id, list)| (id, list.into())).collect()))
    }
}
