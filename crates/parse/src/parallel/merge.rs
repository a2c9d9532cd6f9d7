//! Moves what the other threads read into the first one's draft.

use irscore_ir::raw::{Definition, NodeOperand};

use super::translation::{Shared, Translation};
use crate::draft::{Draft, FunctionDraft};

/// Gives up if two drafts define one name, or disagree on its type.
pub(super) fn merge<'a>(
    draft: &mut Draft<'a>,
    forks: Vec<Draft<'a>>,
    shared: Shared,
) -> Option<()> {
    let mut loose_count = draft.arena.metadata.loose.nodes.len();
    let mut translated = Vec::new();
    for fork in forks {
        let map = Translation::new(draft, &fork, shared, loose_count)?;
        loose_count += fork.arena.metadata.loose.nodes.len();
        translated.push((fork, map));
    }
    translate_in_bulk(&mut translated);
    translated.into_iter().try_for_each(|(fork, map)| absorb(draft, fork, &map))?;
    restore_order(draft);
    Some(())
}

/// Some work for a thread.
enum Parcel<'p, 'a> {
    Functions(&'p mut [FunctionDraft<'a>]),
    Operands(&'p mut [NodeOperand]),
}

/// Translates the functions and the operands of nodes, which are nearly all that a fork holds.
fn translate_in_bulk(forks: &mut [(Draft<'_>, Translation)]) {
    const FUNCTIONS_PER_PARCEL: usize = 128;
    const OPERANDS_PER_PARCEL: usize = 64 << 10;
    let (threads, mut parcels) = (1 + forks.len(), Vec::new());
    for (fork, map) in forks {
        let metadata = &mut fork.arena.metadata;
        let pools = metadata.numbered.iter_mut().chain([&mut metadata.loose]);
        let operands = pools.flat_map(|pool| pool.operands.chunks_mut(OPERANDS_PER_PARCEL));
        let functions = fork.functions.chunks_mut(FUNCTIONS_PER_PARCEL);
        let all = functions.map(Parcel::Functions).chain(operands.map(Parcel::Operands));
        parcels.extend(all.zip(std::iter::repeat(&*map)));
    }
    irscore_threads::map(parcels.into_iter(), threads, |(parcel, map)| match parcel {
        Parcel::Functions(all) => all.iter_mut().for_each(|it| map.function(&mut it.function)),
        Parcel::Operands(all) => all.iter_mut().for_each(|operand| map.node_operand(operand)),
    });
}

/// Translates the rest of a fork, and moves it all.
fn absorb<'a>(draft: &mut Draft<'a>, mut fork: Draft<'a>, map: &Translation) -> Option<()> {
    draft.node_numbers.absorb(&fork.node_numbers)?;
    fork.arena.data.iter_mut().for_each(|global| map.global(global));
    let functions = fork.functions.iter().map(|it| &it.function.global);
    for global in functions.chain(&fork.arena.data) {
        // Any definition will do until `restore_order` sets the right one.
        let theirs = Definition::Data(0);
        let symbol = &mut draft.arena.interned.symbols[global.symbol.index()];
        symbol.definition.replace(theirs).is_none().then_some(())?;
    }
    draft.functions.append(&mut fork.functions);
    draft.arena.data.append(&mut fork.arena.data);
    draft.arena.directives.append(&mut fork.arena.directives);

    let (mine, theirs) = (&mut draft.arena.metadata, &mut fork.arena.metadata);
    mine.adopt_numbered(theirs);
    for node in &theirs.loose.nodes {
        mine.loose.push(*node, theirs.loose.operands_of(node));
    }
    theirs.named.iter_mut().flat_map(|named| &mut named.nodes).for_each(|id| *id = map.node(*id));
    mine.named.append(&mut theirs.named);

    for (number, group) in fork.groups {
        if draft.groups.get(&number).is_none_or(|other| other.start < group.start) {
            draft.groups.insert(number, group);
        }
    }
    for mut reference in fork.block_references {
        reference.function = map.constant(reference.function);
        draft.block_references.push(reference);
    }
    draft.compile_unit_count += fork.compile_unit_count;
    draft.notes.add_all(fork.notes);
    Some(())
}

/// Puts everything back in the order of the source.
fn restore_order(draft: &mut Draft<'_>) {
    draft.functions.sort_by_cached_key(|it| it.function.global.span);
    draft.arena.data.sort_by_key(|global| global.span);
    draft.arena.directives.sort_by_key(|directive| directive.span());
    draft.arena.metadata.named.sort_by_key(|named| named.span);
    draft.index_definitions();
}
