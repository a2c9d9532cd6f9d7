//! The last word on an edit is the verifier's.

use std::collections::BTreeSet;

use irscore_ir::raw::{Arena, Attachment, Definition, Function, PackedSlot};
use irscore_ir::tables::attribute::AttributeKind;

use crate::error::Result;
use crate::journal::Touched;
use crate::{EditError, Editor};

impl Editor<'_> {
    /// Verifies what has changed, and the users of each global that has another interface.
    pub(crate) fn check(&self, touched: &Touched) -> Result {
        let arena = self.arena();
        let (mut functions, data): (BTreeSet<_>, _) =
            self.users_of(touched.interfaces.iter().copied());
        for &symbol in &touched.functions {
            if let Some(Definition::Function(position)) = self.definition(symbol) {
                functions.insert(position as usize);
            }
        }
        let functions = || functions.iter().map(|&position| &arena.functions[position]);
        let refuse = |problem: irscore_verify::Problem| {
            EditError::refused(format!("{}: {}", problem.place().description(), problem.message()))
        };
        functions().try_for_each(|it| irscore_verify::check_function(arena, it)).map_err(refuse)?;
        if touched.outside_functions || !data.is_empty() {
            irscore_verify::check_module_level(arena).map_err(refuse)?;
        }

        // LLVM would strip broken debug info, and so change the score. Checking it takes a pass
        // over all nodes, which only a few kinds of edit call for.
        let is_in_doubt = || {
            touched.has_other_changes
                || self.has_entry_values
                || functions().any(|it| has_call_without_location(arena, it))
        };
        if arena.metadata.named_nodes("llvm.dbg.cu").is_empty() || !is_in_doubt() {
            return Ok(());
        }
        irscore_debug_info::check_debug_info(arena)
            .map_or(Ok(()), |it| Err(EditError::refused(it.message)))
    }
}

/// Whether debug info may name the value that a parameter had on entry, and so take no other.
pub(crate) fn may_have_entry_values(arena: &Arena<'_>) -> bool {
    let key = irscore_ir::raw::AttributeKey::Keyword(AttributeKind::SwiftAsync);
    arena.interned.attributes.sets.iter().flatten().any(|attribute| attribute.key == key)
}

/// Whether a call between two functions with debug info has none itself.
fn has_call_without_location(arena: &Arena<'_>, function: &Function) -> bool {
    let is_debug = |it: &Attachment| *arena.interned.strings[it.kind] == *b"dbg";
    let has_debug_info =
        |it: &Function| !it.body.blocks.is_empty() && it.global.attachments.iter().any(is_debug);
    let body = &function.body;
    has_debug_info(function)
        && (0..body.instructions.len()).any(|at| {
            let callee =
                body.call(at).and_then(|it| arena.function_at(it.callee.pack().constant()?));
            callee.is_some_and(|callee| has_debug_info(&arena.functions[callee]))
                && !PackedSlot::attachments(body.slots_of(at)).any(|it| is_debug(&it))
        })
}
