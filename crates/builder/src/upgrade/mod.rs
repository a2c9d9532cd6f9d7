//! What a release's reader does to a module after parsing it.
//!
//! Every such difference between releases lives under this module, apart from constant folding
//! and the stripping of debug info.

mod alignments;
mod amdgpu;
mod arm;
mod calls;
mod constructors;
mod debug_calls;
mod declare;
mod intrinsics;
mod lifetime;
mod lowered;
mod module_flags;
mod nvvm;
mod old_forms;
mod retired;
mod rewriter;
mod sets;

use irscore_ir::raw::{Arena, Entry, NodeValue};

use crate::{Builder, Result};

/// Applies the upgrades, in LLVM's order.
pub(crate) fn apply(builder: &mut Builder<'_>) -> Result<()> {
    intrinsics::settle(builder)?;
    module_flags::upgrade(&mut builder.arena);
    constructors::unsign(&mut builder.arena);
    nvvm::apply_annotations(&mut builder.arena)?;
    arm::copy_branch_protection(&mut builder.arena)
}

fn string<'m>(arena: &'m Arena<'_>, entry: Entry) -> Option<&'m [u8]> {
    match entry.value() {
        NodeValue::String(text) => Some(arena.bytes(text)),
        _ => None,
    }
}

fn integer(arena: &Arena<'_>, entry: Entry) -> Option<u64> {
    match entry.value() {
        NodeValue::Constant(constant) => arena.interned.unsigned(constant),
        _ => None,
    }
}
