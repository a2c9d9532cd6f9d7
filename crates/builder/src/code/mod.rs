//! The body of a function: its blocks, and how an instruction is laid out.

mod asm;
mod call;
mod compute;
mod control;
mod late;
mod memory;
mod metadata;

use std::hint::cold_path;

use irscore_ir::raw::{Block, Body, Detail, Instruction, PackedSlot, Slot, Text, TypeId};
use irscore_ir::{Flags, Opcode, Qualifiers, Span};

pub use call::CallSite;
pub use late::{Code, attach_all, detach_all};

use crate::limits::MAX_LOCALS;
use crate::{Builder, Result};

/// A value as an instruction uses it.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    /// The value. One that is not yet defined is a [`Slot::Forward`] with an id of the reader's.
    pub slot: PackedSlot,
    /// Its type.
    pub ty: TypeId,
    /// Its text.
    pub span: Span,
}

/// What every instruction has.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// Its operation.
    pub opcode: Opcode,
    /// Its flags, which suit the operation.
    pub flags: Flags,
    /// Its text, without attachments.
    pub span: Span,
}

/// The body that is being built. Its pools are reused from one function to the next.
pub(crate) struct OpenBody {
    body: Body,
    result: TypeId,
    parameters: Vec<TypeId>,
    /// The position of the first slot of the next instruction.
    first_slot: u32,
    /// The positions of the slots that hold an id of the reader's.
    forward_slots: Vec<u32>,
}

impl Default for OpenBody {
    fn default() -> Self {
        let (body, parameters, forward_slots) = Default::default();
        Self { body, result: TypeId::VOID, parameters, first_slot: 0, forward_slots }
    }
}

impl Builder<'_> {
    /// Starts the body of a function of type `ty`.
    pub fn begin_body(&mut self, ty: TypeId) {
        let (result, parameters, _) =
            self.arena.interned.types.signature(ty).unwrap_or((ty, &[], false));
        self.open.parameters.clear();
        self.open.parameters.extend(parameters);
        (self.open.result, self.open.first_slot) = (result, 0);
    }

    /// The body so far.
    #[inline(always)]
    pub fn body(&self) -> &Body {
        &self.open.body
    }

    /// The type of `slot`, if it is a parameter or an instruction that has been added.
    #[inline(always)]
    pub fn type_of_local(&self, slot: PackedSlot) -> Option<TypeId> {
        if slot.is_like(Slot::Instruction(0)) {
            return self.open.body.instructions.get(slot.payload()).map(|it| it.ty);
        }
        self.open
            .parameters
            .get(slot.payload())
            .copied()
            .filter(|_| slot.is_like(Slot::Argument(0)))
    }

    /// Whether that is `ty`.
    #[inline(always)]
    pub fn has_type(&self, slot: PackedSlot, ty: TypeId) -> bool {
        let OpenBody { body, parameters, .. } = &self.open;
        match slot.instruction() {
            Some(at) => body.instructions.get(at).is_some_and(|it| it.ty == ty),
            None => slot.is_like(Slot::Argument(0)) && parameters.get(slot.payload()) == Some(&ty),
        }
    }

    /// Starts a block at this offset. The one before must have ended with a terminator.
    #[inline(always)]
    pub fn block(&mut self, start: u32) {
        let body = &mut self.open.body;
        body.blocks.push(Block { start, first_instruction: body.instructions.len() as u32 });
    }

    /// Names a block or an instruction.
    #[inline]
    pub fn name_local(&mut self, local: PackedSlot, name: Text) {
        let body = &mut self.open.body;
        let is_block = local.is_like(Slot::Block(0));
        let names = if is_block { &mut body.block_names } else { &mut body.instruction_names };
        names.resize(names.len().max(local.payload() + 1), Text::EMPTY);
        names[local.payload()] = name;
    }

    /// Ends the body, which starts at `span`. `resolve` gives the definition for each
    /// [`Slot::Forward`] id, whose type the reader has checked.
    pub fn end_body(&mut self, span: Span, resolve: impl Fn(u32) -> PackedSlot) -> Result<Body> {
        let OpenBody { body, forward_slots, .. } = &mut self.open;
        if body.instructions.len().max(body.blocks.len()).max(body.metadata.len() / 2) >= MAX_LOCALS
        {
            return unsupported!(span, "a function has {MAX_LOCALS} values or more");
        }
        for at in forward_slots.drain(..) {
            let slot = &mut body.slots[at as usize];
            let definition = resolve(slot.payload() as u32);
            *slot = match slot.is_like(Slot::Forward(0)) {
                true => definition,
                false => Slot::IncomingBlock(definition.payload() as u32).pack(),
            };
        }
        if PackedSlot::any_like(&body.metadata, Slot::Forward(0)) {
            for slot in body.metadata.iter_mut().filter(|slot| slot.is_like(Slot::Forward(0))) {
                *slot = resolve(slot.payload() as u32);
            }
        }
        if self.options.code_spans {
            body.slot_spans.resize(body.slots.len(), Span::default());
        }
        Ok(Body {
            blocks: take_exact(&mut body.blocks),
            instructions: take_exact(&mut body.instructions),
            instruction_spans: take_exact(&mut body.instruction_spans),
            slots: take_exact(&mut body.slots),
            slot_spans: take_exact(&mut body.slot_spans),
            records: take_exact(&mut body.records),
            metadata: take_exact(&mut body.metadata),
            block_names: take_exact(&mut body.block_names),
            instruction_names: take_exact(&mut body.instruction_names),
            rarities: None,
        })
    }

    /// Adds something that has no text of its own to the next instruction.
    #[inline(always)]
    fn push(&mut self, slot: Slot) {
        self.open.body.slots.push(slot.pack());
    }

    #[inline(always)]
    fn push_operand(&mut self, operand: Operand) {
        if operand.slot.is_like(Slot::Forward(0)) || self.options.code_spans {
            cold_path();
            self.track_operand(operand.slot, operand.span);
        }
        self.open.body.slots.push(operand.slot);
    }

    /// Keeps what must be known of the next slot besides its value.
    #[inline(never)]
    fn track_operand(&mut self, slot: PackedSlot, span: Span) {
        let OpenBody { body, forward_slots, .. } = &mut self.open;
        if slot.is_like(Slot::Forward(0)) {
            forward_slots.push(body.slots.len() as u32);
        }
        if self.options.code_spans {
            body.slot_spans.resize(body.slots.len(), Span::default());
            body.slot_spans.push(span);
        }
    }

    #[inline(always)]
    fn push_operands(&mut self, operands: &[Operand]) {
        for &operand in operands {
            self.push_operand(operand);
        }
    }

    /// Adds the instruction whose slots were pushed, and gives back the type of its result.
    #[inline(always)]
    fn add(&mut self, head: Head, ty: TypeId) -> Result<TypeId> {
        self.add_qualified(head, ty, Qualifiers::EMPTY)
    }

    /// The same for one that can have a detail.
    #[inline(always)]
    fn add_detailed(&mut self, head: Head, ty: TypeId, detail: &Detail) -> Result<TypeId> {
        if self.is_full() {
            cold_path();
            self.push_detail(*detail);
        }
        let is_access = matches!(head.opcode, Opcode::Load | Opcode::Store);
        self.add_qualified(head, ty, detail.qualifiers(is_access))
    }

    #[inline(never)]
    fn push_detail(&mut self, detail: Detail) {
        if let Some(id) = self.interned().details.intern(detail) {
            self.push(Slot::Detail(id));
        }
    }

    #[inline(always)]
    fn add_qualified(&mut self, head: Head, ty: TypeId, qualifiers: Qualifiers) -> Result<TypeId> {
        let Head { opcode, flags, span } = head;
        let OpenBody { body, first_slot, .. } = &mut self.open;
        let first_slot = std::mem::replace(first_slot, body.slots.len() as u32);
        body.instructions.push(Instruction { ty, first_slot, opcode, qualifiers, flags });
        if self.options.code_spans {
            cold_path();
            body.instruction_spans.push(span);
        }
        Ok(ty)
    }
}

/// Empties a reusable pool into one with no spare room. A giant pool is not worth holding twice.
fn take_exact<T: Copy>(pool: &mut Vec<T>) -> Vec<T> {
    const GIANT_BYTES: usize = 1 << 20;
    if size_of_val(pool.as_slice()) < GIANT_BYTES {
        let exact = pool.clone();
        pool.clear();
        return exact;
    }
    pool.shrink_to_fit();
    std::mem::take(pool)
}
