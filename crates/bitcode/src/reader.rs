//! The reader's state, and how it walks a block.

use std::borrow::Cow;
use std::mem;

use foldhash::HashMap;
use irscore_bitstream::{Block, BlockInfo, Cursor, Entry, Record};
use irscore_builder::{Builder, Operand, Result};
use irscore_ir::raw::{AttributeListId, ConstantId, PackedSlot, Slot, StringId, TypeId};
use irscore_ir::{KnownLayouts, Span};

use crate::constants::Compounds;
use crate::function::OpenFunction;
use crate::metadata::MetadataTable;
use crate::producer::Producer;
use crate::record::{bytes, lookup};
use crate::upgrade::AccessTags;

/// Bitcode has no text.
pub(crate) const NOWHERE: Span = Span::new(0, 0);

/// What records refer to by number.
#[derive(Clone, Default)]
pub(crate) struct Tables {
    pub producer: Producer,
    pub abbreviations: BlockInfo,
    pub types: Vec<TypeId>,
    /// If there are typed pointers: by number, what each points to, and each function's parameters.
    pub pointer_parts: HashMap<u64, Vec<u64>>,
    pub attribute_lists: Vec<AttributeListId>,
    /// The globals, the module's constants, and then the values of one function.
    pub values: Vec<Value>,
    pub compounds: Compounds,
    pub metadata: MetadataTable,
    pub bundle_tags: Vec<StringId>,
    /// The default scope has no name.
    pub sync_scopes: Vec<Option<StringId>>,
}

/// A value that has a number.
#[derive(Clone, Copy)]
pub(crate) struct Value {
    /// An operand, or the [`Slot::Number`] of one of the [`Compounds`] that is no constant.
    pub slot: PackedSlot,
    pub ty: TypeId,
}

impl Value {
    #[inline(always)]
    pub fn new(slot: Slot, ty: TypeId) -> Self {
        Self { slot: slot.pack(), ty }
    }

    #[inline(always)]
    pub fn operand(self) -> Operand {
        Operand { slot: self.slot, ty: self.ty, span: NOWHERE }
    }
}

/// Reads a module, or on a helper thread some of its bodies.
#[derive(Default)]
pub(crate) struct Reader<'a> {
    pub builder: Builder<'a>,
    pub tables: Tables,
    /// The module's metadata, for as long as it can wait to be read beside the bodies.
    pub unread_metadata: Option<Block<'a>>,
    pub function: OpenFunction,
    pub access_tags: AccessTags,
    /// Whether an upgrade has dropped a use of a node.
    pub has_orphans: bool,
    /// Where the record starts that is being read.
    pub bit: u64,
    /// How much more may be copied. See [`Reader::spend`].
    pub allowance: usize,
    /// What is left of a list of attributes on a function or a call of each type.
    pub suited_attributes: HashMap<(AttributeListId, TypeId), AttributeListId>,
    /// The function and the position of each block whose address is taken, and its key.
    pub addressed_blocks: Vec<(ConstantId, u32, StringId)>,
    /// The function and the position of each `atomicrmw` that does arithmetic on floats, in order.
    pub float_atomics: Vec<(usize, u32)>,
    /// The same for each `musttail` call, in a release that lets no cast follow one.
    pub must_tail_calls: Vec<(usize, u32)>,
    pub layouts: KnownLayouts,
    spare_records: Vec<Record<'a>>,
}

impl<'a> Reader<'a> {
    pub fn new(builder: Builder<'a>, tables: Tables) -> Self {
        let reader = Self { builder, tables, ..Self::default() };
        Self { allowance: reader.full_allowance(), ..reader }
    }

    /// The allowance that it starts with.
    pub fn full_allowance(&self) -> usize {
        self.builder.arena.source.len().saturating_mul(8).saturating_add(1 << 22)
    }

    /// Accounts for copying `count` things that the file states once and uses often, such as a
    /// type's parameters. Otherwise a small file could take quadratic time and memory.
    #[inline]
    pub fn spend(&mut self, count: usize) -> Result<()> {
        let Some(rest) = self.allowance.checked_sub(count) else {
            return unreadable!("the module is too large for the size of its file");
        };
        self.allowance = rest;
        Ok(())
    }

    /// Calls `on_record` for each record of `block`, and `on_block` for each block in it.
    #[inline(always)]
    pub fn each_entry(
        &mut self,
        block: Block<'a>,
        mut on_record: impl FnMut(&mut Self, &mut Record<'a>) -> Result<()>,
        mut on_block: impl FnMut(&mut Self, Block<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut cursor: Cursor<'a> = block.enter(&self.tables.abbreviations);
        let mut record = self.spare_records.pop().unwrap_or_default();
        loop {
            let entry = cursor.next(&mut record);
            self.bit = record.bit;
            match entry {
                Ok(Entry::Record) => on_record(self, &mut record)?,
                Ok(Entry::Block(inner)) => on_block(self, inner)?,
                Ok(Entry::End) => break,
                Err(error) => return self.damaged(error),
            }
        }
        // The index of a module's metadata is one record, with an operand for each node.
        record.operands.release(1024);
        self.spare_records.push(mem::take(&mut record));
        Ok(())
    }

    /// Calls `visit` for each record of `block`, which like LLVM steps over any blocks in it.
    #[inline(always)]
    pub fn each_record(
        &mut self,
        block: Block<'a>,
        visit: impl FnMut(&mut Self, &mut Record<'a>) -> Result<()>,
    ) -> Result<()> {
        self.each_entry(block, visit, |_, _| Ok(()))
    }

    #[cold]
    pub fn damaged<T>(&mut self, error: irscore_bitstream::Error) -> Result<T> {
        self.bit = error.bit;
        corrupt!("{}", error.message)
    }

    #[inline(always)]
    pub fn ty(&self, number: u64) -> Result<TypeId> {
        lookup(&self.tables.types, number, "type")
    }

    /// The value with this number, which must be a constant.
    pub fn constant(&self, number: u64) -> Result<ConstantId> {
        let Some(constant) = lookup(&self.tables.values, number, "value")?.slot.constant() else {
            return corrupt!("value {number} is no constant in LLVM {}", self.builder.version());
        };
        Ok(constant)
    }

    pub fn push_constant(&mut self, constant: ConstantId) {
        let ty = self.builder.type_of(constant);
        self.tables.values.push(Value::new(Slot::Constant(constant), ty));
    }

    pub fn intern(&mut self, text: impl Into<Cow<'a, [u8]>>) -> StringId {
        self.builder.interned().strings.intern(text.into())
    }

    pub fn intern_characters(&mut self, characters: &[u64]) -> StringId {
        self.intern(bytes(characters))
    }
}
