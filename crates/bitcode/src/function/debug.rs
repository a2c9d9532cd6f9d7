//! The metadata in a body: locations, debug records and arguments.

use irscore_builder::{Operand, Result};
use irscore_ir::raw::{Attachment, Leaf, RecordKind, Slot};
use irscore_ir::tables::features;

use crate::metadata::Item;
use crate::reader::{NOWHERE, Reader};
use crate::record::{Fields, lookup};

pub(super) const SAME_LOCATION: u64 = 33;
pub(super) const LOCATION: u64 = 35;

const VALUE: u64 = 61;
const DECLARE: u64 = 62;
const ASSIGN: u64 = 63;
/// A `#dbg_value` that has a value in place of metadata.
const PLAIN_VALUE: u64 = 64;
const LABEL: u64 = 65;
const DECLARE_VALUE: u64 = 66;
pub(super) const FIRST_RECORD: u64 = VALUE;
pub(super) const LAST_RECORD: u64 = DECLARE_VALUE;

/// What LLVM writes for a debug record that has none.
const NO_LOCATION: u64 = u32::MAX as u64;

impl Reader<'_> {
    /// Gives the last instruction its `!dbg`.
    #[inline]
    pub(super) fn location(&mut self, code: u64, mut fields: Fields) -> Result<()> {
        require!(!self.function.positions.is_empty(), "a location belongs to no instruction");
        if code == LOCATION {
            let [line, column, scope, inlined_at] = fields.array()?;
            let [is_implicit, group, rank] = fields.padded();
            let stored = [0, line, column, scope, inlined_at, is_implicit, group, rank];
            self.function.last_location = Some(self.unique_location(stored)?);
        }
        let Some(node) = self.function.last_location else { return Ok(()) };
        let kind = self.dbg();
        self.builder.attach(Attachment { kind, node }, NOWHERE)
    }

    /// Puts a debug record before the last instruction.
    #[inline]
    pub(super) fn debug_record(&mut self, code: u64, mut fields: Fields) -> Result<()> {
        require!(!self.function.positions.is_empty(), "a debug record belongs to no instruction");
        self.builder.only_in(features::DEBUG_RECORDS, NOWHERE, "a debug record");
        let (first, location) = (self.builder.next_metadata(), fields.next()?);
        let kind = match code {
            PLAIN_VALUE => {
                let [variable, expression] = fields.array()?;
                let value = lookup(&self.tables.values, self.number_at(fields.next()?), "value")?;
                require!(value.slot.is_operand(), "a debug record holds a retired constant");
                self.builder.push_metadata(value.slot);
                self.push_metadata(variable)?;
                self.push_metadata(expression)?;
                RecordKind::Value
            }
            LABEL => self.push_metadata(fields.next()?).map(|()| RecordKind::Label)?,
            _ => {
                let [variable, expression, value] = fields.array()?;
                self.push_all([value, variable, expression])?;
                match code {
                    VALUE => RecordKind::Value,
                    DECLARE => RecordKind::Declare,
                    ASSIGN => {
                        let [id, expression, address] = fields.array()?;
                        self.push_all([id, address, expression]).map(|()| RecordKind::Assign)?
                    }
                    _ => {
                        self.builder.only_in(
                            features::DECLARE_VALUE_RECORDS,
                            NOWHERE,
                            "'#dbg_declare_value'",
                        );
                        RecordKind::DeclareValue
                    }
                }
            }
        };
        if location == NO_LOCATION {
            // What is no location breaks the debug info, which LLVM then strips.
            let stand_in = self.builder.empty_expression();
            self.builder.push_metadata(stand_in);
        } else {
            self.push_metadata(location)?;
        }
        self.builder.record_before_last(kind, first);
        Ok(())
    }

    pub(super) fn metadata_argument(&mut self, number: u64) -> Result<Operand> {
        let first = self.builder.next_metadata();
        self.push_metadata(number).map(|()| self.builder.metadata_operand(first, NOWHERE))
    }

    fn push_all(&mut self, numbers: [u64; 3]) -> Result<()> {
        numbers.into_iter().try_for_each(|number| self.push_metadata(number))
    }

    /// Adds the slots of the metadata with this number.
    #[inline(always)]
    fn push_metadata(&mut self, number: u64) -> Result<()> {
        match self.tables.metadata.get(number) {
            Some(&Item::Node(node)) => self.builder.push_metadata(Slot::Node(node).pack()),
            Some(&Item::Expression(leaf)) => self.builder.push_metadata(Slot::Leaf(leaf).pack()),
            _ => self.push_rarer_metadata(number)?,
        }
        Ok(())
    }

    fn push_rarer_metadata(&mut self, number: u64) -> Result<()> {
        let slot = match self.tables.metadata.item(number)? {
            Item::Constant(constant) => Slot::Constant(constant).pack(),
            Item::Local(record) => {
                let [ty, number] = Fields(self.tables.metadata.operands(record)).array()?;
                let ty = self.ty(ty)?;
                match self.tables.values.get(number as usize) {
                    Some(value) => {
                        self.builder.check_type(value.ty, ty, NOWHERE).map(|()| value.slot)?
                    }
                    None => self.forward(number, ty).slot,
                }
            }
            Item::String(text) => {
                let text = self.builder.arena.bytes(text).to_vec();
                self.spend(text.len() / 8)?;
                let leaf = Leaf::String(self.intern(text));
                Slot::Leaf(self.builder.interned().leaves.intern(leaf)).pack()
            }
            Item::Values(record) => {
                let len = self.tables.metadata.operands(record).len();
                self.spend(len)?;
                self.builder.push_metadata(Slot::Number(len as u32).pack());
                return (0..len).try_for_each(|at| {
                    let number = self.tables.metadata.operands(record)[at];
                    match self.tables.metadata.item(number)? {
                        Item::Constant(_) | Item::Local(_) => self.push_rarer_metadata(number),
                        _ => corrupt!("a 'DIArgList' can hold only values"),
                    }
                });
            }
            Item::Node(node) => Slot::Node(node).pack(),
            Item::Expression(leaf) => Slot::Leaf(leaf).pack(),
        };
        require!(!slot.is_like(Slot::Number(0)), "metadata holds a retired constant");
        self.builder.push_metadata(slot);
        Ok(())
    }
}
