//! The metadata in a body: attachments, arguments and debug records.

use irscore_ir::Span;
use irscore_ir::raw::{Attachment, Leaf, PackedSlot, Record, RecordKind, Slot, StringId, TypeId};

use super::Operand;
use crate::limits::MAX_ATTACHMENTS;
use crate::{Builder, Result};

impl Builder<'_> {
    /// Attaches a node to the last instruction, whose text now ends with `span`. It replaces an
    /// earlier one of its kind.
    #[inline(always)]
    pub fn attach(&mut self, Attachment { kind, node }: Attachment, span: Span) -> Result<()> {
        let body = &mut self.open.body;
        if let Some(whole) = body.instruction_spans.last_mut() {
            std::hint::cold_path();
            *whole = Span::new(whole.start(), span.end());
        }
        let (name, kind, node) = (kind, Slot::AttachmentKind(kind), Slot::Node(node));
        let has_others = body.slots.last().is_some_and(|last| last.is_like(node));
        if !has_others || !self.replace_attachment(name, node, span)? {
            self.open.body.slots.extend([kind.pack(), node.pack()]);
            self.open.first_slot += 2;
        }
        Ok(())
    }

    /// Gives whether the last instruction had an attachment of this kind.
    #[inline(never)]
    fn replace_attachment(&mut self, name: StringId, node: Slot, span: Span) -> Result<bool> {
        let (body, kind, mut count) = (&mut self.open.body, Slot::AttachmentKind(name), 0);
        let first = body.instructions.last().map_or(0, |it| it.first_slot as usize);
        let pairs = body.slots[first..].as_rchunks_mut().1.iter_mut().rev();
        for [other, old] in pairs.take_while(|[other, _]| other.is_like(kind)) {
            if *other == kind.pack() {
                *old = node.pack();
                self.note_repeated(name, span);
                return Ok(true);
            }
            count += 1;
        }
        if count == MAX_ATTACHMENTS {
            return unsupported!(span, "an instruction has over {MAX_ATTACHMENTS} attachments");
        }
        Ok(false)
    }

    /// Of two `!DIAssignID`s, LLVM keeps not the last but the one whose node is defined last.
    #[cold]
    fn note_repeated(&mut self, kind: StringId, span: Span) {
        if *self.arena.interned.strings[kind] == *b"DIAssignID" {
            self.note(span, "of an instruction's two !DIAssignIDs, LLVM may keep either".into());
        }
    }

    /// The position in [`Body::metadata`](irscore_ir::raw::Body::metadata) of the next slot.
    #[inline(always)]
    pub fn next_metadata(&self) -> u32 {
        self.open.body.metadata.len() as u32
    }

    /// Adds a slot of a `metadata` argument or of a debug record.
    #[inline(always)]
    pub fn push_metadata(&mut self, slot: PackedSlot) {
        self.open.body.metadata.push(slot);
    }

    /// The argument whose slots were pushed from the position `first`.
    #[inline]
    pub fn metadata_operand(&self, first: u32, span: Span) -> Operand {
        Operand { slot: Slot::Metadata(first).pack(), ty: TypeId::METADATA, span }
    }

    /// The slot of a `DIExpression` that is held in place. It takes the [entries](Self::entries)
    /// that were pushed from `first`.
    #[inline(never)]
    pub fn expression_leaf(&mut self, first: usize) -> PackedSlot {
        let (interned, entries) = (&mut self.arena.interned, &mut self.arena.metadata.open.entries);
        let leaf = Leaf::Expression(interned.expressions.intern(&entries[first..]));
        entries.truncate(first);
        Slot::Leaf(interned.leaves.intern(leaf)).pack()
    }

    /// The slot of `!DIExpression()`, which most debug records hold.
    #[inline(always)]
    pub fn empty_expression(&mut self) -> PackedSlot {
        self.empty_expression.unwrap_or_else(|| {
            let slot = self.expression_leaf(self.arena.metadata.open.entries.len());
            *self.empty_expression.insert(slot)
        })
    }

    /// Puts a debug record before the next instruction. Its operands were pushed from `first_operand`.
    #[inline(always)]
    pub fn record(&mut self, kind: RecordKind, first_operand: u32, span: Span) {
        let body = &mut self.open.body;
        body.records.push(Record {
            span,
            before: body.instructions.len() as u32,
            first_operand,
            kind,
        });
    }
}
