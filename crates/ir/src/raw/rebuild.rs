//! Builds a new body from an old one, an instruction at a time.

use super::{Attachment, Body, Instruction, PackedSlot, Record, RecordKind, Slot, Text};
use crate::Span;

/// An instruction and its slots, apart from any body.
#[derive(Clone)]
pub struct Detached {
    /// The instruction, whose `first_slot` means nothing here.
    pub instruction: Instruction,
    /// Where it is written.
    pub span: Span,
    /// Its slots, and where each is written.
    pub slots: Vec<(Slot, Span)>,
}

impl Detached {
    /// The position of its first attachment among its slots.
    pub fn first_attachment(&self) -> usize {
        let is_kind = |(slot, _): &(Slot, Span)| matches!(slot, Slot::AttachmentKind(_));
        self.slots.iter().position(is_kind).unwrap_or(self.slots.len())
    }

    /// Removes the attachments for which `keep` is false.
    pub fn retain_attachments(&mut self, mut keep: impl FnMut(Attachment) -> bool) {
        for pair in self.slots.split_off(self.first_attachment()).chunks(2) {
            if let [(Slot::AttachmentKind(kind), _), (Slot::Node(node), _)] = *pair
                && keep(Attachment { kind, node })
            {
                self.slots.extend(pair);
            }
        }
    }
}

/// The new body so far.
///
/// What is emitted speaks of the old body. A [`Slot::Metadata`] is a position in its pool, and a
/// [`Slot::Instruction`] stands for the last instruction that was emitted in that one's place,
/// which also takes its name. [`Rebuilder::emit`] gives slots for the others.
pub struct Rebuilder<'b> {
    /// The body that is being rebuilt.
    pub old: &'b Body,
    new: Body,
    /// That of the old instruction in hand.
    name: Text,
}

/// Calls `edit` for each instruction in turn. It must emit something for any that has a result or
/// ends a block. Debug records stay where they are, and all else is kept.
pub fn rebuild(old: &Body, mut edit: impl FnMut(&mut Rebuilder<'_>, usize)) -> Body {
    let new = Body {
        blocks: old.blocks.clone(),
        instructions: Vec::with_capacity(old.instructions.len()),
        instruction_spans: Vec::with_capacity(old.instruction_spans.len()),
        slots: Vec::with_capacity(old.slots.len()),
        slot_spans: Vec::with_capacity(old.slot_spans.len()),
        block_names: old.block_names.clone(),
        rarities: old.rarities.clone(),
        ..Body::default()
    };
    let mut it = Rebuilder { old, new, name: Text::EMPTY };
    let mut positions = Vec::with_capacity(old.instructions.len());
    let mut records = old.records.iter().peekable();
    for block in 0..old.blocks.len() {
        it.new.blocks[block].first_instruction = it.new.instructions.len() as u32;
        for index in old.instruction_range(block) {
            while let Some(record) = records.next_if(|record| record.before as usize <= index) {
                it.emit_record(record.kind, record.span, old.record_operands(record));
            }
            it.name = old.instruction_names.get(index).copied().unwrap_or_default();
            edit(&mut it, index);
            it.name_last();
            positions.push(it.new.instructions.len().saturating_sub(1) as u32);
        }
    }
    let mut new = it.new;
    let orders = new.rarities.iter_mut().flat_map(|it| &mut it.use_orders);
    for slot in new.slots.iter_mut().chain(&mut new.metadata).chain(orders.map(|it| &mut it.value))
    {
        match slot.unpack() {
            Slot::Instruction(old) => *slot = Slot::Instruction(positions[old as usize]).pack(),
            Slot::Forward(new) => *slot = Slot::Instruction(new).pack(),
            _ => {}
        }
    }
    new
}

impl Rebuilder<'_> {
    /// Emits an old instruction as it is.
    pub fn keep(&mut self, index: usize) {
        let (old, range) = (self.old, self.old.slot_range(index));
        self.new.slot_spans.extend(old.slot_spans.get(range.clone()).unwrap_or_default());
        self.add(old.instructions[index], old.span_of(index), old.slots[range].iter().copied());
    }

    /// A copy of an old instruction, to change and emit.
    pub fn copy(&self, index: usize) -> Detached {
        let slot = |at: usize| {
            let span = self.old.slot_spans.get(at);
            (self.old.slots[at].unpack(), span.copied().unwrap_or_default())
        };
        let slots = self.old.slot_range(index).map(slot).collect();
        Detached { instruction: self.old.instructions[index], span: self.old.span_of(index), slots }
    }

    /// Emits an instruction, and gives the operand that stands for its result.
    pub fn emit(&mut self, it: &Detached) -> Slot {
        if !self.old.instruction_spans.is_empty() {
            self.new.slot_spans.extend(it.slots.iter().map(|(_, span)| span));
        }
        self.add(it.instruction, it.span, it.slots.iter().map(|(slot, _)| slot.pack()));
        Slot::Forward(self.new.instructions.len() as u32 - 1)
    }

    /// Puts a debug record before the next instruction, given the slots of each of its operands.
    pub fn emit_record<'s>(
        &mut self,
        kind: RecordKind,
        span: Span,
        operands: impl IntoIterator<Item = &'s [PackedSlot]>,
    ) {
        let Body { instructions, records, metadata, .. } = &mut self.new;
        let (before, first_operand) = (instructions.len() as u32, metadata.len() as u32);
        records.push(Record { span, before, first_operand, kind });
        operands.into_iter().for_each(|slots| metadata.extend(slots));
    }

    /// Gives the name of the old instruction in hand to the last that was emitted.
    pub fn name_last(&mut self) {
        let name = std::mem::take(&mut self.name);
        if !name.is_empty() {
            self.new.instruction_names.resize(self.new.instructions.len() - 1, Text::EMPTY);
            self.new.instruction_names.push(name);
        }
    }

    /// Leaves what is emitted for the old instruction in hand without a name.
    pub fn forget_name(&mut self) {
        self.name = Text::EMPTY;
    }

    /// Replaces the last slot of the last `metadata` argument that was emitted.
    pub fn replace_last_metadata(&mut self, slot: PackedSlot) {
        self.new.metadata.pop();
        self.new.metadata.push(slot);
    }

    fn add(&mut self, it: Instruction, span: Span, slots: impl Iterator<Item = PackedSlot>) {
        let new = &mut self.new;
        if !self.old.instruction_spans.is_empty() {
            new.instruction_spans.push(span);
        }
        new.instructions.push(Instruction { first_slot: new.slots.len() as u32, ..it });
        new.slots.extend(slots.map(|slot| {
            if !slot.is_like(Slot::Metadata(0)) {
                return slot;
            }
            let position = new.metadata.len() as u32;
            new.metadata.extend(self.old.metadata_at(slot.payload()));
            Slot::Metadata(position).pack()
        }));
    }
}
