//! Signed pointers in the lists of constructors and destructors, which have become module flags.

use irscore_ir::raw::{Arena, ConstantData, ConstantId, Interned};
use irscore_ir::tables::features;

use super::module_flags;

const LISTS: [&[u8]; 2] = [b"llvm.global_ctors", b"llvm.global_dtors"];
const SIGNS: &str = "ptrauth-init-fini";
const USES_ADDRESS: &str = "ptrauth-init-fini-address-discrimination";
/// What the ABI signs such pointers with.
const DISCRIMINATOR: u64 = 0xD9D4;

/// Unsigns the pointers if they are all signed alike, and no flag speaks of them yet.
pub(super) fn unsign(arena: &mut Arena<'_>) -> Option<()> {
    arena.release.version().has(features::SIGNED_CONSTRUCTOR_FLAGS).then_some(())?;
    let (mut uses_address, mut changes) = (None, Vec::new());
    for (position, list) in arena.data.iter().enumerate() {
        let name = arena.interned.names[list.symbol].text().unwrap_or_default();
        let Some(&old) = list.operands.first().filter(|_| LISTS.contains(&name)) else { continue };
        let mut entries = arena.interned.constants.operands(old).to_vec();
        for entry in &mut entries {
            let mut fields = arena.interned.constants.operands(*entry).to_vec();
            let (pointer, has_address) = unsigned(&arena.interned, *fields.get(1)?)?;
            (*uses_address.get_or_insert(has_address) == has_address).then_some(())?;
            fields[1] = pointer;
            *entry = with_operands(&mut arena.interned, *entry, &fields);
        }
        if !entries.is_empty() {
            changes.push((position, with_operands(&mut arena.interned, old, &entries)));
        }
    }
    let uses_address = uses_address?;
    module_flags::all(arena).all(|(_, name, _)| name != SIGNS.as_bytes()).then_some(())?;
    for (position, new) in changes {
        arena.data[position].operands[0] = new;
    }
    module_flags::add(arena, SIGNS, true);
    module_flags::add(arena, USES_ADDRESS, uses_address);
    Some(())
}

/// The pointer that `signed` signs as a constructor, and whether its address takes part.
fn unsigned(interned: &Interned<'_>, signed: ConstantId) -> Option<(ConstantId, bool)> {
    let ConstantData::PtrAuth(operands) = interned.constants[signed].data else { return None };
    let [pointer, _, discriminator, ref rest @ ..] = interned.constants.lists[operands] else {
        return None;
    };
    let has_address =
        rest.first().is_some_and(|&it| interned.constants[it].data != ConstantData::Null);
    (interned.unsigned(discriminator) == Some(DISCRIMINATOR)).then_some((pointer, has_address))
}

fn with_operands(interned: &mut Interned<'_>, old: ConstantId, new: &[ConstantId]) -> ConstantId {
    let operands = interned.constants.lists.intern(new);
    interned.constants.intern(interned.constants[old].ty, ConstantData::Aggregate(operands))
}
