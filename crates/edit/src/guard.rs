//! The last word on an edit is that of the typing rules and the verifier.

use std::collections::BTreeSet;

use irscore_ir::raw::{Arena, Attachment, Definition, Function, Marker, PackedSlot};
use irscore_ir::tables::attribute::AttributeKind;
use irscore_verify::{Problem, check_function, check_module_level};

use crate::draft::Instruction;
use crate::error::Result;
use crate::journal::{Risk, Touched};
use crate::{EditError, Editor, typing};

impl Editor<'_> {
    /// Verifies what has changed, and the users of each global that has another interface.
    pub(crate) fn check(&self, touched: &Touched) -> Result {
        let (arena, risks_all) = (self.arena(), touched.elsewhere == Some(Risk::Anything));
        let (positions, data) = self.at_risk(touched);
        let functions = || positions.iter().map(|&position| &arena.functions[position]);
        functions().try_for_each(|it| typing::check(arena, it))?;

        let invalid = |problem: Problem| {
            EditError::invalid(format!("{}: {}", problem.place().description(), problem.message()))
        };
        match risks_all {
            true => arena.functions.iter().try_for_each(|it| check_function(arena, it)),
            false => functions().try_for_each(|it| check_function(arena, it)),
        }
        .map_err(invalid)?;
        if risks_all || touched.has_data || !data.is_empty() {
            check_module_level(arena).map_err(invalid)?;
        }

        // LLVM would strip broken debug info, and so change the score. Checking it takes a pass
        // over all nodes, which only a few kinds of edit call for.
        let is_in_doubt = risks_all
            || self.has_entry_values
            || functions().any(|it| has_call_without_location(arena, it));
        let checks = is_in_doubt && self.had_sound_debug_info;
        let fault = checks.then(|| irscore_debug_info::check_debug_info(arena)).flatten();
        fault.map_or(Ok(()), |it| Err(EditError::invalid(it.message)))
    }

    /// Makes ordinary calls of the `musttail` calls that no longer match their callers.
    pub(crate) fn mend_must_tails(&mut self, touched: &Touched) -> Result {
        let arena = self.arena();
        let is_unfit = |&position: &usize| {
            let function = &arena.functions[position];
            let is_must_tail =
                |at| arena.detail(&function.body, at).markers.contains(Marker::MustTail);
            (0..function.body.instructions.len()).any(is_must_tail)
                && check_function(arena, function).is_err()
        };
        let unfit: Vec<_> = self.at_risk(touched).0.into_iter().filter(is_unfit).collect();
        self.edit_functions(unfit.into_iter().map(|it| (it, ())), |draft, _, _| {
            draft.instructions.iter_mut().for_each(Instruction::forget_must_tail);
            Ok(())
        })
    }

    /// The positions of the functions, and of the other globals, that the changes may have broken.
    fn at_risk(&self, touched: &Touched) -> (BTreeSet<usize>, BTreeSet<usize>) {
        let (mut functions, data) = self.positions_of_users(touched.interfaces.iter().copied());
        for &symbol in &touched.functions {
            if let Some(Definition::Function(position)) = self.definition(symbol) {
                functions.insert(position as usize);
            }
        }
        (functions, data)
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
