//! The code of one function.

use std::ops::Range;

use super::{AttributeListId, DetailId, Id, PackedSlot, Slot, StringId, Text, TypeId};
use crate::{Flags, Opcode, Qualifiers, Span};

/// One function's pools. Ids of instructions and blocks are positions in them.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// The blocks, in source order.
    pub blocks: Vec<Block>,
    /// The instructions of all blocks, end to end.
    pub instructions: Vec<Instruction>,
    /// Empty, or the text of each of `instructions`.
    pub instruction_spans: Vec<Span>,
    /// The slots of all instructions, end to end.
    pub slots: Vec<PackedSlot>,
    /// Empty, or the text of each of `slots`. What is not written has an empty span.
    pub slot_spans: Vec<Span>,
    /// The debug records, in order.
    pub records: Vec<Record>,
    /// The operands of `records`, and the `metadata` operands of instructions.
    ///
    /// Each is one slot: a value, a [`Slot::Node`] or a [`Slot::Leaf`]. Only a `DIArgList` is
    /// more: a [`Slot::Number`], and then that many values.
    pub metadata: Vec<PackedSlot>,
    /// The names of `blocks`, at least up to the last that has one. A summary has none.
    pub block_names: Vec<Text>,
    /// The same for `instructions`.
    pub instruction_names: Vec<Text>,
    /// What few functions have.
    pub rarities: Option<Box<Rarities>>,
}

/// What few functions have.
#[derive(Clone, Debug, Default)]
pub struct Rarities {
    /// For each key in a `blockaddress` of this function, the position of the block. Sorted by key.
    pub addressed_blocks: Vec<(StringId, u32)>,
    /// The `uselistorder` directives at the end of the body.
    pub use_orders: Vec<UseOrder>,
}

/// A `uselistorder` directive.
#[derive(Clone, Debug)]
pub struct UseOrder {
    /// The operand whose uses it orders. For `uselistorder_bb`, the `blockaddress` of the block.
    pub value: PackedSlot,
    /// Whether it is a `uselistorder_bb`.
    pub is_of_block: bool,
    /// The new position of each use.
    pub indices: Vec<u32>,
    /// Its text.
    pub span: Span,
}

named_enum! {
    /// What a debug record says. Its name follows `#dbg_`.
    pub enum RecordKind {
        Value = "value",
        Declare = "declare",
        Assign = "assign",
        Label = "label",
        DeclareValue = "declare_value",
    }
}

impl RecordKind {
    /// The number of its operands, of which the last is its location.
    #[inline]
    pub fn operand_count(self) -> usize {
        match self {
            Self::Label => 2,
            Self::Assign => 7,
            _ => 4,
        }
    }
}

/// A debug record.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    /// Its text, or that of the call that it was.
    pub span: Span,
    /// The position of the instruction that it precedes.
    pub before: u32,
    /// The position of its first operand in [`Body::metadata`]. The others follow, as written.
    pub first_operand: u32,
    /// What it says.
    pub kind: RecordKind,
}

/// A basic block. Its instructions run up to the next block's first.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The offset of its label, or of its first instruction if it has none.
    pub start: u32,
    /// The position of its first instruction.
    pub first_instruction: u32,
}

/// An instruction. Its slots run up to the next instruction's first.
///
/// Its operands come first, as they are written but with a callee last. An `alloca` always has its
/// size. Then come the slots below, its `Detail` if it has one, and its attachments.
///
/// | Instruction | Slots after the operands |
/// |---|---|
/// | `call`, `invoke`, `callbr` | `Number` of arguments, `Type`, and `Attributes` if it has any |
/// | `alloca`, `getelementptr` | `Type` |
/// | `icmp`, `fcmp` | `Number` of the predicate |
/// | `extractvalue`, `insertvalue` | A `Number` for each index |
/// | `phi` | An `IncomingBlock` for each operand |
/// | `shufflevector` | `Mask` |
///
/// The last label of a `cleanupret` or a `catchswitch` is where it unwinds to. A `catchswitch`
/// that unwinds to its caller ends with a `Number` of 0 instead. A clause of a `landingpad` is a
/// filter if its type is an array.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// The type of its result.
    pub ty: TypeId,
    /// The position of its first slot.
    pub first_slot: u32,
    /// Its operation.
    pub opcode: Opcode,
    /// Its qualifiers.
    pub qualifiers: Qualifiers,
    /// Its flags.
    pub flags: Flags,
}

const _: () = assert!(size_of::<Instruction>() == 12);

impl Body {
    /// The positions of a block's instructions.
    #[inline]
    pub fn instruction_range(&self, block: usize) -> Range<usize> {
        let next = self.blocks.get(block + 1).map(|next| next.first_instruction as usize);
        self.blocks[block].first_instruction as usize..next.unwrap_or(self.instructions.len())
    }

    /// An instruction's text, if that was recorded, or else an empty span.
    #[inline]
    pub fn span_of(&self, instruction: usize) -> Span {
        self.instruction_spans.get(instruction).copied().unwrap_or_default()
    }

    /// The positions of an instruction's slots.
    #[inline]
    pub fn slot_range(&self, instruction: usize) -> Range<usize> {
        let first = |at: usize| {
            self.instructions.get(at).map_or(self.slots.len(), |it| it.first_slot as usize)
        };
        first(instruction)..first(instruction + 1)
    }

    /// An instruction's slots: its operands, then its details, then its attachments.
    #[inline]
    pub fn slots_of(&self, instruction: usize) -> &[PackedSlot] {
        // With no panic in it, a lookup whose result goes unused is optimised away.
        self.slots.get(self.slot_range(instruction)).unwrap_or_default()
    }

    /// Each instruction and its slots.
    #[inline]
    pub fn instructions_with_slots(&self) -> impl Iterator<Item = (&Instruction, &[PackedSlot])> {
        let mut rest = self.instructions.iter();
        std::iter::from_fn(move || {
            let instruction = rest.next()?;
            let end = rest.as_slice().first().map_or(self.slots.len(), |it| it.first_slot as usize);
            Some((instruction, &self.slots[instruction.first_slot as usize..end]))
        })
    }

    /// An instruction's operands.
    #[inline]
    pub fn operands_of(&self, instruction: usize) -> &[PackedSlot] {
        PackedSlot::operands(self.slots_of(instruction))
    }

    /// The slots of the metadata that starts at this position of [`Body::metadata`].
    #[inline]
    pub fn metadata_at(&self, position: usize) -> &[PackedSlot] {
        let first = self.metadata[position];
        let more = if first.is_like(Slot::Number(0)) { first.payload() } else { 0 };
        &self.metadata[position..=position + more]
    }

    /// The slots of each operand of a debug record.
    #[inline]
    pub fn record_operands(&self, record: &Record) -> impl Iterator<Item = &[PackedSlot]> {
        let mut position = record.first_operand as usize;
        (0..record.kind.operand_count()).map(move |_| {
            let operand = self.metadata_at(position);
            position += operand.len();
            operand
        })
    }

    /// What a `call`, `invoke` or `callbr` calls, and how.
    #[inline]
    pub fn call(&self, instruction: usize) -> Option<Call> {
        if !self.instructions[instruction].opcode.is_call_like() {
            return None;
        }
        let (operands, facts) = self.parts_of(instruction);
        Some(facts.call(operands))
    }

    /// An instruction's detail. In a summary there is none.
    #[inline]
    pub fn detail_of(&self, instruction: usize) -> Option<DetailId> {
        let is_detail = |slot: &&PackedSlot| slot.is_like(Slot::Detail(Id::new(0)));
        self.slots_of(instruction).iter().rfind(is_detail).map(|slot| Id::new(slot.payload()))
    }

    /// The `uselistorder` directives at its end.
    pub fn use_orders(&self) -> &[UseOrder] {
        self.rarities.as_ref().map_or(&[], |it| &it.use_orders)
    }

    /// The position of the block that a `blockaddress` names by `key`.
    pub fn addressed_block(&self, key: StringId) -> Option<u32> {
        let blocks = &self.rarities.as_ref()?.addressed_blocks;
        blocks.binary_search_by_key(&key, |&(key, _)| key).ok().map(|at| blocks[at].1)
    }
}

/// What a `call`, `invoke` or `callbr` has besides its other operands.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    /// Its last operand.
    pub callee: Slot,
    /// How many of its operands, from the first, are arguments.
    pub argument_count: usize,
    /// The type of function that it calls.
    pub ty: TypeId,
    /// Its attributes.
    pub attributes: AttributeListId,
}
