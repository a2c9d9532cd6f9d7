//! Strips debug info that is out of date or broken, as LLVM's reader does.
//!
//! Broken is what that release's verifier rejects. Its rules for nodes are in the field table and
//! in `scopes`, `types`, `variables` and `expression`; those for their uses are in `globals`,
//! `code` and `statements`. They read only what a summary keeps, except in `uniquing`.
//!
//! This crate is a part of `irscore`, and has no stable interface.

mod assign_ids;
mod check;
mod code;
mod dwarf;
mod expression;
mod fault;
mod globals;
mod index;
mod item;
mod locals;
mod loops;
mod nodes;
mod scopes;
mod statements;
mod strip;
mod types;
mod uniquing;
mod variables;
mod walk;

use irscore_ir::raw::{Arena, NodeValue};
use irscore_ir::{Location, Note};

pub use check::check_debug_info;
pub use fault::{DebugFault, Effect};
pub use strip::strip_debug_info;

const CURRENT_VERSION: u32 = 3;

/// Strips the debug info of a module that was just read, unless the release would keep it.
///
/// `is_foreign` says that the module has syntax that the release lacks. A fault comes back if
/// its effect is not known, or if the release's parser refuses it.
pub fn strip_unless_usable(arena: &mut Arena<'_>, is_foreign: bool) -> Option<DebugFault> {
    if module_flag(arena, "Debug Info Version").is_none_or(|it| it as u32 != CURRENT_VERSION) {
        let refusal = code::stray_location(arena);
        strip_debug_info(arena);
        return refusal;
    }
    assign_ids::drop_lost(arena);
    let fault = check_debug_info(arena)?;
    if let refusal @ Some(_) = code::stray_location(arena) {
        return refusal;
    }
    match fault.effect {
        // This release's verifier would never see the module, and its writer may allow the fault.
        Effect::Strips if is_foreign => arena.has_foreign_debug_info = true,
        Effect::Strips => {
            let location = Location::of(fault.span, arena.source);
            arena.broken_debug_info = Some(Note::new(location, fault.message));
            strip_debug_info(arena);
        }
        Effect::Unknown => return Some(fault),
        // The fault stays for a verifier to find.
        Effect::Refuses => {}
    }
    None
}

/// The value of a module flag, if it is an integer.
fn module_flag(arena: &Arena<'_>, name: &str) -> Option<u64> {
    let is_key = |it| matches!(it, NodeValue::String(key) if arena.bytes(key) == name.as_bytes());
    let mut flags = arena.metadata.named_nodes("llvm.module.flags").iter();
    let value = flags.find_map(|&id| match arena.metadata.get(id).1 {
        [_, key, value, ..] if is_key(key.value()) => Some(value.value()),
        _ => None,
    });
    let NodeValue::Constant(constant) = value? else { return None };
    let is_integer = arena.interned.types.is_integer(arena.interned.constants[constant].ty);
    arena.interned.unsigned(constant).filter(|_| is_integer)
}
