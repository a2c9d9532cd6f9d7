//! Removes what the file holds but LLVM would not print, since nothing uses it any more.

use irscore_ir::DirectiveKind;
use irscore_ir::raw::{Arena, AttributeValue, ConstantData, Slot, TypeData, TypeId};

/// An upgrade or the stripping of debug info can take a node's last use.
pub(crate) fn remove_nodes(arena: &mut Arena<'_>) {
    let Arena { functions, data, metadata, .. } = arena;
    let globals = functions.iter().map(|it| &it.global).chain(data.iter());
    let mut pending: Vec<_> = globals.flat_map(|it| &it.attachments).map(|it| it.node).collect();
    pending.extend(metadata.named.iter().flat_map(|it| &it.nodes));
    let slots = functions.iter().flat_map(|it| it.body.slots.iter().chain(&it.body.metadata));
    pending.extend(slots.filter_map(|slot| match slot.unpack() {
        Slot::Node(node) => Some(node),
        _ => None,
    }));
    let mut is_used = vec![false; metadata.rank_limit()];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_used[metadata.rank(node)], true) {
            pending.extend(metadata.get(node).1.iter().filter_map(|entry| entry.node()));
        }
    }
    let unused = metadata.iter().map(|(id, ..)| id).filter(|&id| !is_used[metadata.rank(id)]);
    for id in unused.collect::<Vec<_>>() {
        metadata.get_mut(id).0.is_removed = true;
    }
}

/// Some structs were only ever pointed to, and a pointer no longer says to what.
pub(crate) fn remove_structs(arena: &mut Arena<'_>) {
    let (types, mut pending) = (&arena.interned.types, mentioned_types(arena));
    let mut is_used = vec![false; types.table.items().len()];
    while let Some(ty) = pending.pop() {
        if std::mem::replace(&mut is_used[ty.index()], true) {
            continue;
        }
        match types.unnamed(ty) {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => {
                pending.push(element)
            }
            TypeData::Struct { fields: list, .. } | TypeData::Target { parameters: list, .. } => {
                pending.extend(&types.lists[list]);
            }
            TypeData::Function { result, parameters, .. } => {
                pending.extend(types.lists[parameters].iter().chain([&result]));
            }
            _ => {}
        }
    }
    let (types, mut removed) = (&mut arena.interned.types, 0);
    for (data, is_used) in types.table.items().iter().zip(is_used) {
        if let (&TypeData::Named(position), false) = (data, is_used) {
            types.named[position as usize].is_removed = true;
            removed += 1;
        }
    }
    // The directives of types are all alike, so any will do.
    arena.directives.retain(|it| {
        let goes = removed > 0 && it.kind() == DirectiveKind::Type;
        removed -= usize::from(goes);
        !goes
    });
}

fn mentioned_types(arena: &Arena<'_>) -> Vec<TypeId> {
    let globals = arena.functions.iter().map(|it| &it.global).chain(&arena.data);
    let mut types: Vec<_> = globals.map(|global| global.value_type).collect();
    for body in arena.functions.iter().map(|it| &it.body) {
        types.extend(body.instructions.iter().map(|it| it.ty));
        types.extend(body.slots.iter().filter_map(|slot| match slot.unpack() {
            Slot::Type(ty) => Some(ty),
            _ => None,
        }));
    }
    for constant in arena.interned.constants.table.items() {
        types.push(constant.ty);
        if let ConstantData::Expression(expression) = constant.data {
            types.push(expression.element_type);
        }
    }
    types.extend(arena.interned.attributes.sets.iter().flatten().filter_map(|it| match it.value {
        AttributeValue::Type(ty) => Some(ty),
        _ => None,
    }));
    types
}
