//! What the passes for a defined program share: its roots, and constants of what its run shows.

use irscore_edit::{Editor, GlobalId};
use irscore_interpret::Seen;
use irscore_ir::raw::{ConstantId, TypeData, TypeId};
use irscore_ir::{Flags, Global};

use crate::survey::{globals, is_declaration};

pub(crate) fn is_main(global: Global<'_>) -> bool {
    global.name().text() == Some(b"main")
}

/// The globals that neither `main` nor a list such as that of the constructors leads to.
pub(crate) fn out_of_reach(editor: &Editor<'_>) -> Vec<GlobalId> {
    let is_root = |it: &Global<'_>| is_main(*it) || it.is_reserved() && !is_declaration(*it);
    let roots = globals(editor.module()).filter(is_root).map(|it| editor.id(it));
    let reached = editor.reached_from(roots.collect(), |_| true);
    globals(editor.module()).map(|it| editor.id(it)).filter(|it| !reached.contains(it)).collect()
}

/// The constant of type `ty` that has the next of `lanes`. A lane that is not known becomes zero.
pub(crate) fn constant(
    editor: &mut Editor<'_>,
    ty: TypeId,
    lanes: &mut std::slice::Iter<'_, Seen>,
) -> ConstantId {
    let types = &editor.interned().types;
    let members = match types.unnamed(ty) {
        TypeData::Struct { fields, .. } => types.lists[fields].to_vec(),
        TypeData::Array { len, element } => vec![element; len.min(lanes.len() as u64) as usize],
        TypeData::Vector { len, element, .. } => vec![element; len as usize],
        _ => return scalar(editor, ty, lanes.next()),
    };
    let members: Vec<_> = members.into_iter().map(|ty| constant(editor, ty, lanes)).collect();
    editor.aggregate(ty, &members)
}

fn scalar(editor: &mut Editor<'_>, ty: TypeId, lane: Option<&Seen>) -> ConstantId {
    let interned = editor.interned();
    match (lane, interned.types.is_pointer(ty)) {
        (Some(Seen::Number(number)), false) => interned.big_number(ty, number.clone()),
        (Some(&Seen::Address(global, offset)), true) => {
            let operands = [global, interned.number(TypeId::I64, offset)];
            editor.fold(|it| it.element_pointer(ty, TypeId::I8, Flags::EMPTY, None, &operands))
        }
        _ => interned.number(ty, 0),
    }
}
