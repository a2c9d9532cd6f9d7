//! Drops the `!DIAssignID` attachments that LLVM's reader of text loses.
//!
//! It holds each one back until its node is defined, and attaches it if that is a `DIAssignID`. So
//! one whose node came earlier, or is of another kind, is never attached.

use irscore_ir::raw::{Arena, Attachment, PackedSlot, Slot, map_on_threads, rebuild};
use irscore_ir::{Form, NodeKind};

const FUNCTIONS_PER_PARCEL: usize = 64;

pub(crate) fn drop_lost(arena: &mut Arena<'_>) {
    let kind = arena.interned.strings.find(&b"DIAssignID".into());
    let Some(kind) = kind.filter(|_| arena.form == Form::Text) else { return };
    let (metadata, threads) = (&arena.metadata, arena.helper_threads + 1);
    let parcels = arena.functions.chunks_mut(FUNCTIONS_PER_PARCEL);
    map_on_threads(parcels, threads, |parcel| {
        parcel.iter_mut().for_each(|function| {
            let (end, body) = (function.global.span.end(), &function.body);
            let is_lost = |it: Attachment| {
                let node = metadata.get(it.node).0;
                it.kind == kind && (node.kind != NodeKind::AssignId || node.span.start() < end)
            };
            let pairs =
                body.slots.windows(2).filter(|it| it[0] == Slot::AttachmentKind(kind).pack());
            if pairs.flat_map(PackedSlot::attachments).any(is_lost) {
                function.body = rebuild(body, |new, index| {
                    let mut instruction = new.copy(index);
                    instruction.retain_attachments(|it| !is_lost(it));
                    new.emit(&instruction);
                });
            }
        })
    });
}
