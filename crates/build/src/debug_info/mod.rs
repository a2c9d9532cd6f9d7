//! Strips debug info that is out of date or broken, as LLVM's reader does.

mod loops;
mod strip;

use irscore_ir::NodeKind;
use irscore_ir::raw::{Arena, NodeId, NodeValue, PackedSlot, Slot};

pub use strip::strip_debug_info;

use crate::{Builder, Result};

const CURRENT_VERSION: u32 = 3;

pub(crate) fn strip_unless_usable(builder: &mut Builder<'_>) -> Result<()> {
    let arena = &mut builder.arena;
    if version(arena) != Some(CURRENT_VERSION) || uses_unlisted_unit(arena) {
        strip_debug_info(arena);
    }
    Ok(())
}

/// The module flag that gives the version of the debug info.
fn version(arena: &Arena<'_>) -> Option<u32> {
    let is_key =
        |it| matches!(it, NodeValue::String(key) if arena.bytes(key) == b"Debug Info Version");
    let mut flags = arena.metadata.named_nodes("llvm.module.flags").iter();
    let value = flags.find_map(|&id| match arena.metadata.get(id).1 {
        [_, key, value, ..] if is_key(key.value()) => Some(value.value()),
        _ => None,
    });
    let NodeValue::Constant(constant) = value? else { return None };
    Some(arena.interned.unsigned(constant)? as u32)
}

/// Whether a compile unit is in use but missing from `!llvm.dbg.cu`.
fn uses_unlisted_unit(arena: &Arena<'_>) -> bool {
    let metadata = &arena.metadata;
    let listed: foldhash::HashSet<_> = metadata.named_nodes("llvm.dbg.cu").iter().collect();
    let is_unlisted =
        |id: NodeId| metadata.get(id).0.kind == NodeKind::CompileUnit && !listed.contains(&id);
    if !metadata.iter().any(|(id, node, _)| node.kind == NodeKind::CompileUnit && is_unlisted(id)) {
        return false;
    }
    let node = |slot: &PackedSlot| if let Slot::Node(id) = slot.unpack() { Some(id) } else { None };
    let in_code =
        arena.functions.iter().flat_map(|it| it.body.slots.iter().chain(&it.body.metadata));
    let mut pending: Vec<_> =
        (arena.functions.iter().flat_map(|it| &it.global.attachments).map(|it| it.node))
            .chain(metadata.named.iter().flat_map(|named| &named.nodes).copied())
            .chain(in_code.filter_map(node))
            .collect();
    let mut seen = vec![false; metadata.rank_limit()];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut seen[metadata.rank(id)], true) {
            if is_unlisted(id) {
                return true;
            }
            pending.extend(metadata.get(id).1.iter().filter_map(|it| it.node()));
        }
    }
    false
}
