//! Reading the entries of one block.

use std::hint::cold_path;
use std::sync::Arc;

use crate::abbreviation::{Abbreviation, read_unabbreviated};
use crate::encoding::Encoding;
use crate::{Bits, Block, Error, Operands};

pub(crate) const END_BLOCK: u64 = 0;
pub(crate) const ENTER_BLOCK: u64 = 1;
pub(crate) const DEFINE_ABBREVIATION: u64 = 2;
pub(crate) const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// A record. One is filled again and again, so that reading does not allocate.
#[derive(Clone, Debug, Default)]
pub struct Record<'a> {
    /// Where it starts, in bits from the start of the stream.
    pub bit: u64,
    /// What sort of record it is, among those of its block.
    pub code: u64,
    /// Its numbers, then those of any array. Six-bit characters have become ASCII.
    pub operands: Operands,
    /// The bytes that end it, if its abbreviation has a blob.
    pub blob: Option<&'a [u8]>,
}

/// What comes next in a block.
#[derive(Clone, Copy)]
pub enum Entry<'a> {
    /// A record, which is now in the caller's [`Record`].
    Record,
    /// A nested block, which the cursor has stepped over.
    Block(Block<'a>),
    /// The end of the block. Reading on is an error.
    End,
}

/// A place in a block.
pub struct Cursor<'a> {
    bits: Bits<'a>,
    id: Encoding,
    /// From the [`BlockInfo`](crate::BlockInfo). The block's own are numbered after these.
    inherited: Arc<[Abbreviation]>,
    own: Vec<Abbreviation>,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(block: Block<'a>, inherited: Arc<[Abbreviation]>) -> Self {
        Self {
            bits: block.contents,
            id: Encoding::fixed(block.id_width),
            inherited,
            own: Vec::new(),
        }
    }

    /// Where the next entry starts, in bits from the start of the stream.
    pub fn position(&self) -> u64 {
        self.bits.position()
    }

    /// Reads the next entry, taking in any definitions of abbreviations on the way.
    #[inline(always)]
    pub fn next(&mut self, record: &mut Record<'a>) -> Result<Entry<'a>, Error> {
        self.skim(record, |_| true)
    }

    /// The same, but a record whose code is not wanted may lack operands, which are then unchecked.
    #[inline(always)]
    pub fn skim(
        &mut self,
        record: &mut Record<'a>,
        is_wanted: impl Fn(u64) -> bool,
    ) -> Result<Entry<'a>, Error> {
        loop {
            (record.bit, record.blob) = (self.bits.position(), None);
            match self.bits.fixed_as(&self.id) {
                id @ FIRST_ABBREVIATION.. => self.abbreviated(id, record, is_wanted)?,
                UNABBREVIATED => read_unabbreviated(&mut self.bits, record, is_wanted)?,
                DEFINE_ABBREVIATION => {
                    cold_path();
                    self.define()?;
                    continue;
                }
                ENTER_BLOCK => return Block::read(&mut self.bits).map(Entry::Block),
                END_BLOCK => return self.end().map(|()| Entry::End),
            }
            return Ok(Entry::Record);
        }
    }

    #[inline(never)]
    fn define(&mut self) -> Result<(), Error> {
        Abbreviation::define(&mut self.bits).map(|it| self.own.push(it))
    }

    #[inline(always)]
    fn abbreviated(
        &mut self,
        id: u64,
        record: &mut Record<'a>,
        is_wanted: impl Fn(u64) -> bool,
    ) -> Result<(), Error> {
        let index = (id - FIRST_ABBREVIATION) as usize;
        let found =
            self.inherited.get(index).or_else(|| self.own.get(index - self.inherited.len()));
        let abbreviation = found.ok_or_else(|| self.bits.error("undefined abbreviation"))?;
        abbreviation.read(&mut self.bits, record, is_wanted)
    }

    fn end(&mut self) -> Result<(), Error> {
        self.bits.align();
        if self.bits.remaining() > 0 {
            return Err(self.bits.error("a block ends before its stated length"));
        }
        self.bits.check()
    }
}
