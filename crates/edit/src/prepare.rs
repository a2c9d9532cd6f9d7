//! Makes a module that was just read the same as one that has been printed and read again.

use irscore_ir::raw::{Arena, Slot};

pub(crate) fn prepare(arena: &mut Arena<'_>) {
    let interned = &mut arena.interned;
    for body in arena.functions.iter_mut().map(|it| &mut it.body) {
        // A call that the reader upgraded is counted as it was written, but printed as it is now.
        for at in 0..body.instructions.len() {
            let Some(call) = body.call(at) else { continue };
            let detail = body.detail_of(at).map(|id| interned.details.get(id));
            body.instructions[at].qualifiers = detail.unwrap_or_default().qualifiers(false);

            let attributes = &mut interned.attributes;
            let (list, sets) =
                (attributes[call.attributes], attributes.positions_of(call.attributes));
            if sets.iter().map(|&set| attributes.sets[set].len()).sum::<usize>()
                != list.positional_count as usize
            {
                let sets = sets.to_vec();
                let recounted = Slot::Attributes(attributes.list(list.function, &sets));
                let slots = body.slot_range(at);
                let old = body.slots[slots].iter_mut().filter(|slot| slot.is_like(recounted));
                old.for_each(|slot| *slot = recounted.pack());
            }
        }
    }
}
