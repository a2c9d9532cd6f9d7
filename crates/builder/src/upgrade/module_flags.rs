//! The flags in `!llvm.module.flags`, some of which merge otherwise than they once did.

use irscore_ir::Version::*;
use irscore_ir::raw::{Arena, Entry, NamedMetadata, Node, NodeId, NodeValue, TypeId};
use irscore_ir::tables::debug_fields::Field;
use irscore_ir::{NodeKind, Span};

use super::{integer, string};

// What the linker does when two modules disagree.
const ERROR: u64 = 1;
const MAX: u64 = 7;
pub(super) const MIN: u64 = 8;

// The positions in a flag's node.
pub(super) const BEHAVIOUR: usize = 0;
const KEY: usize = 1;
pub(super) const VALUE: usize = 2;

/// Each flag's node, its name and its entries.
pub(super) fn all<'m>(
    arena: &'m Arena<'_>,
) -> impl Iterator<Item = (NodeId, &'m [u8], [Entry; 3])> {
    arena.metadata.named_nodes("llvm.module.flags").iter().filter_map(|&id| {
        let entries: [Entry; 3] = arena.metadata.get(id).1.try_into().ok()?;
        Some((id, string(arena, entries[KEY])?, entries))
    })
}

/// Puts an `i32` at one position of a flag.
pub(super) fn set_number(arena: &mut Arena<'_>, flag: NodeId, position: usize, number: u64) {
    let number = arena.interned.number(TypeId::I32, number.cast_signed());
    set(arena, flag, position, NodeValue::Constant(number));
}

fn set(arena: &mut Arena<'_>, flag: NodeId, position: usize, value: NodeValue) {
    let (node, entries) = arena.metadata.get_mut(flag);
    entries[node.first_entry as usize + position] = Entry::new(Field::Element, value);
}

/// Adds a flag on which modules must agree.
pub(super) fn add(arena: &mut Arena<'_>, name: &'static str, value: bool) {
    const LIST: &[u8] = b"llvm.module.flags";
    let mut number = |it| NodeValue::Constant(arena.interned.number(TypeId::I32, it));
    let (behaviour, value) = (number(ERROR.cast_signed()), number(value.into()));
    let entries = [behaviour, NodeValue::String(arena.text(name.as_bytes().into())), value];
    let entries = entries.map(|it| Entry::new(Field::Element, it));
    let flag = arena.metadata.add_loose(Node::new(NodeKind::Tuple), &entries);
    let named = &mut arena.metadata.named;
    match named.iter_mut().find(|it| it.name == LIST) {
        Some(list) => list.nodes.push(flag),
        None => named.push(NamedMetadata {
            name: LIST.into(),
            span: Span::default(),
            nodes: vec![flag],
        }),
    }
}

pub(super) fn upgrade(arena: &mut Arena<'_>) {
    let (mut behaviours, mut renamed) = (Vec::new(), Vec::new());
    for (flag, name, entries) in all(arena) {
        match (name, integer(arena, entries[BEHAVIOUR])) {
            (b"PIC Level", Some(ERROR | MAX)) => behaviours.push((flag, MIN)),
            (b"PIE Level", Some(ERROR)) => behaviours.push((flag, MAX)),
            (b"branch-target-enforcement", Some(ERROR)) => behaviours.push((flag, MIN)),
            (_, Some(ERROR)) if name.starts_with(b"sign-return-address") => {
                behaviours.push((flag, MIN));
            }
            (b"amdgpu_code_object_version", _) if arena.release.version() >= V19 => {
                renamed.push(flag)
            }
            _ => {}
        }
    }
    for (flag, behaviour) in behaviours {
        set_number(arena, flag, BEHAVIOUR, behaviour);
    }
    for flag in renamed {
        let name = arena.text(b"amdhsa_code_object_version".into());
        set(arena, flag, KEY, NodeValue::String(name));
    }
}
