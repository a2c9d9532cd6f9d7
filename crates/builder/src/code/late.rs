//! What bitcode gives later than text does: a body after its function's header, and metadata after
//! its instruction.

use irscore_ir::Span;
use irscore_ir::raw::{
    Attachment, Body, PackedSlot, Record, RecordKind, Slot, StringId, Text, rebuild,
};

use crate::limits::MAX_ATTACHMENTS;
use crate::{Builder, Result};

/// What a definition adds to a function that is already declared.
#[derive(Default)]
pub struct Code {
    /// Its body.
    pub body: Body,
    /// Its own attachments.
    pub attachments: Vec<Attachment>,
    /// The names of its parameters, at least up to the last that has one.
    pub parameter_names: Vec<Text>,
}

impl Builder<'_> {
    /// Gives the function at `position` its code.
    pub fn define_code(&mut self, position: usize, code: Code) {
        let function = &mut self.arena.functions[position];
        function.body = code.body;
        function.global.attachments.extend(code.attachments);
        for (parameter, name) in function.parameters.iter_mut().zip(code.parameter_names) {
            parameter.name = name;
        }
    }

    /// Puts a debug record before the last instruction. Its operands were pushed from
    /// `first_operand`.
    #[inline(always)]
    pub fn record_before_last(&mut self, kind: RecordKind, first_operand: u32) {
        let body = &mut self.open.body;
        let before = body.instructions.len() as u32 - 1;
        body.records.push(Record { span: Span::default(), before, first_operand, kind });
    }
}

/// Moves `attachments` to the instructions at their positions in a body that has no spans. Each
/// replaces an earlier one of its kind.
pub fn attach_all(body: &mut Body, attachments: &mut Vec<(u32, Attachment)>) -> Result<()> {
    if attachments.is_empty() {
        return Ok(());
    }
    attachments.sort_by_key(|&(position, _)| position);
    let mut slots = Vec::with_capacity(body.slots.len() + 2 * attachments.len());
    // How many of the old slots have been copied, how many instructions have been told so, and
    // where the last of those starts.
    let (mut copied, mut moved, mut first) = (0, 0, 0);
    for &(position, attachment) in &*attachments {
        if moved <= position as usize {
            let shift = (slots.len() - copied) as u32;
            for instruction in &mut body.instructions[moved..=position as usize] {
                instruction.first_slot += shift;
                first = instruction.first_slot as usize;
            }
            moved = position as usize + 1;
            let next = body.instructions.get(moved);
            let end = next.map_or(body.slots.len(), |it| it.first_slot as usize);
            slots.extend_from_slice(&body.slots[copied..end]);
            copied = end;
        }
        attach(&mut slots, first, attachment)?;
    }
    let shift = (slots.len() - copied) as u32;
    slots.extend_from_slice(&body.slots[copied..]);
    body.instructions[moved..].iter_mut().for_each(|it| it.first_slot += shift);
    body.slots = slots;
    attachments.clear();
    Ok(())
}

/// Takes the attachments of one kind off every instruction.
pub fn detach_all(body: &mut Body, kind: StringId) {
    *body = rebuild(body, |new, position| {
        let mut instruction = new.copy(position);
        instruction.retain_attachments(|attachment| attachment.kind != kind);
        new.emit(&instruction);
    });
}

/// Attaches to the instruction whose slots run from `first` to the end.
#[inline(always)]
fn attach(
    slots: &mut Vec<PackedSlot>,
    first: usize,
    Attachment { kind, node }: Attachment,
) -> Result<()> {
    let (kind, node, mut count) = (Slot::AttachmentKind(kind), Slot::Node(node), 0);
    let pairs = slots[first..].as_rchunks_mut().1.iter_mut().rev();
    for [other, old] in pairs.take_while(|[_, old]| old.is_like(node)) {
        if *other == kind.pack() {
            *old = node.pack();
            return Ok(());
        }
        count += 1;
    }
    if count > MAX_ATTACHMENTS {
        return unsupported!(
            Span::default(),
            "an instruction has over {MAX_ATTACHMENTS} attachments"
        );
    }
    slots.extend([kind.pack(), node.pack()]);
    Ok(())
}
