//! The order of attachments.

use irscore_ir::raw::{Arena, Attachment, PackedSlot, Slot};

/// The kinds that LLVM numbers in advance, in that order, and the first release with each.
#[rustfmt::skip]
const FIXED_KINDS: [(&str, u32); 47] = [
    ("dbg", 16), ("tbaa", 16), ("prof", 16), ("fpmath", 16), ("range", 16), ("tbaa.struct", 16),
    ("invariant.load", 16), ("alias.scope", 16), ("noalias", 16), ("nontemporal", 16),
    ("llvm.mem.parallel_loop_access", 16), ("nonnull", 16), ("dereferenceable", 16),
    ("dereferenceable_or_null", 16), ("make.implicit", 16), ("unpredictable", 16),
    ("invariant.group", 16), ("align", 16), ("llvm.loop", 16), ("type", 16), ("section_prefix", 16),
    ("absolute_symbol", 16), ("associated", 16), ("callees", 16), ("irr_loop", 16),
    ("llvm.access.group", 16), ("callback", 16), ("llvm.preserve.access.index", 16),
    ("vcall_visibility", 16), ("noundef", 16), ("annotation", 16), ("nosanitize", 16),
    ("func_sanitize", 16), ("exclude", 16), ("memprof", 16), ("callsite", 16), ("kcfi_type", 16),
    ("pcsections", 16), ("DIAssignID", 16), ("coro.outside.frame", 18), ("mmra", 19),
    ("noalias.addrspace", 20), ("callee_type", 22), ("nofree", 22), ("captures", 22),
    ("alloc_token", 22), ("implicit.ref", 22),
];

/// The attachments among an instruction's slots, in the order in which they were written.
#[inline]
pub(crate) fn attachments_in(slots: &[PackedSlot]) -> impl Iterator<Item = Attachment> {
    let first = slots.len() - 2 * PackedSlot::attachments(slots).count();
    slots[first..].as_chunks().0.iter().filter_map(|[kind, node]| {
        match (kind.unpack(), node.unpack()) {
            (Slot::AttachmentKind(kind), Slot::Node(node)) => Some(Attachment { kind, node }),
            _ => None,
        }
    })
}

/// Visits the attachments of fixed kinds in LLVM's order, and then the others as they come.
#[inline]
pub(crate) fn for_each_attachment(
    arena: &Arena<'_>,
    mut attachments: impl Iterator<Item = Attachment>,
    mut visit: impl FnMut(Attachment),
) {
    let Some(first) = attachments.next() else { return };
    let Some(second) = attachments.next() else { return visit(first) };
    let mut all: Vec<_> = [first, second].into_iter().chain(attachments).collect();
    all.sort_by_key(|attachment| {
        let kind = &*arena.interned.strings[attachment.kind];
        let is_it = |&(name, since): &(&str, u32)| {
            name.as_bytes() == kind && since <= arena.release.major()
        };
        FIXED_KINDS.iter().position(is_it).unwrap_or(usize::MAX)
    });
    all.into_iter().for_each(visit);
}
