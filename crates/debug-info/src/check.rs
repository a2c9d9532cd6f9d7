//! Runs the checks.
//!
//! Only the nodes that LLVM's verifier reaches count, but nearly every module is sound. So threads
//! sweep over all nodes as they lie in memory, and the walk follows only if they find something.

use irscore_ir::raw::{Arena, Function, map_on_threads};

use crate::code::{Code, Context, holds_location};
use crate::fault::{Check, DebugFault, Effect};
use crate::index::{CHUNK, Index};
use crate::item::Item;
use crate::nodes::{self, Memory};
use crate::{globals, walk};

/// Finds a fault that LLVM's verifier finds in the debug info of a module as it now is.
pub fn check_debug_info(arena: &Arena<'_>) -> Option<DebugFault> {
    if arena.has_foreign_debug_info {
        return None;
    }
    let context = Context::new(arena);
    let threads = arena.helper_threads + 1;
    let share = |count: usize| count.div_ceil(if threads == 1 { 1 } else { 4 * threads }).max(1);

    let ranks = arena.metadata.rank_limit();
    let step = share(ranks).max(CHUNK);
    let sweep = |first| are_sound(&context.index, first..first + step);
    let mut needs_walk = map_on_threads((0..ranks).step_by(step), threads, sweep).contains(&false);

    let (mut faults, mut assignments) = (Vec::new(), Vec::new());
    let chunks = arena.functions.chunks(share(arena.functions.len()));
    for (code, outcome) in map_on_threads(chunks, threads, |it| functions(&context, it)) {
        needs_walk |= code.needs_walk;
        assignments.extend(code.assignments);
        // Only the first counts, so that the answer does not depend on the number of threads.
        faults.extend(outcome.err().filter(|_| faults.is_empty()));
    }
    let all = arena.functions.iter().map(|it| &it.global).chain(&arena.data);
    needs_walk |=
        all.flat_map(|it| &it.attachments).any(|it| holds_location(context.index.class(it.node)));

    // A broken node is the cause of what it breaks in code, so it is named first.
    let outcomes = [
        if needs_walk || !faults.is_empty() { walk::check(&context) } else { Ok(()) },
        globals::named(&context),
        globals::data(&context),
        globals::functions(&context),
        if faults.is_empty() { globals::assignments(arena, assignments) } else { Ok(()) },
    ];
    let all = outcomes.into_iter().filter_map(Result::err).chain(faults);
    all.min_by_key(|it| (it.effect != Effect::Refuses, it.effect != Effect::Strips)).map(|it| *it)
}

fn functions<'a>(context: &'a Context<'a>, functions: &'a [Function]) -> (Code<'a>, Check) {
    let mut code = Code::new(context);
    let outcome = functions.iter().try_for_each(|it| code.function(it));
    (code, outcome)
}

/// Whether these nodes are sound however they are reached.
#[inline(never)]
fn are_sound(index: &Index<'_>, ranks: std::ops::Range<usize>) -> bool {
    let (metadata, mut memory) = (&index.arena.metadata, Memory::default());
    let outcome = metadata.try_each(ranks, |id, node, entries| {
        // Which unit a node is reached from is not known here.
        memory.is_in_fortran = false;
        nodes::check_inlined(Item { index, id, node, entries }, &mut memory)
    });
    outcome.is_ok() && !memory.met_stray_location
}
