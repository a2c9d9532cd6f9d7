//! The order of attachments.

use irscore_ir::Version;
use irscore_ir::Version::*;
use irscore_ir::raw::{Arena, Attachment, PackedSlot, Slot};

/// The kinds that LLVM numbers in advance, in that order, and the first release with each.
#[rustfmt::skip]
const FIXED_KINDS: &[(&str, Version)] = &[
    ("dbg", V16), ("tbaa", V16), ("prof", V16), ("fpmath", V16), ("range", V16),
    ("tbaa.struct", V16), ("invariant.load", V16), ("alias.scope", V16), ("noalias", V16),
    ("nontemporal", V16), ("llvm.mem.parallel_loop_access", V16), ("nonnull", V16),
    ("dereferenceable", V16), ("dereferenceable_or_null", V16), ("make.implicit", V16),
    ("unpredictable", V16), ("invariant.group", V16), ("align", V16), ("llvm.loop", V16),
    ("type", V16), ("section_prefix", V16), ("absolute_symbol", V16), ("associated", V16),
    ("callees", V16), ("irr_loop", V16), ("llvm.access.group", V16), ("callback", V16),
    ("llvm.preserve.access.index", V16), ("vcall_visibility", V16), ("noundef", V16),
    ("annotation", V16), ("nosanitize", V16), ("func_sanitize", V16), ("exclude", V16),
    ("memprof", V16), ("callsite", V16), ("kcfi_type", V16), ("pcsections", V16),
    ("DIAssignID", V16), ("coro.outside.frame", V18), ("mmra", V19), ("noalias.addrspace", V20),
    ("callee_type", V22), ("nofree", V22), ("captures", V22), ("alloc_token", V22),
    ("implicit.ref", V22), ("nofpclass", V23), ("call_target", V23), ("inline_history", V23),
    ("elf_section_properties", V23), ("guid", V23), ("mem.cache_hint", V23),
    ("block.uniformity.profile", V23), ("callgraph", V23),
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
        let is_it = |&(name, since): &(&str, Version)| {
            name.as_bytes() == kind && since <= arena.release.version()
        };
        FIXED_KINDS.iter().position(is_it).unwrap_or(usize::MAX)
    });
    all.into_iter().for_each(visit);
}
