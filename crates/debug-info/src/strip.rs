//! Takes debug info out of a module.

use irscore_ir::raw::{Arena, Attachment, Body, PackedSlot, Slot, TypeId, rebuild};
use irscore_ir::tables::intrinsic;
use irscore_ir::{GlobalKind, Level, Name, NodeKind, Opcode};

use crate::loops::Loops;

/// Strips debug info as LLVM's reader does.
///
/// The declarations of debug intrinsics and the module flags stay, and so do the nodes, which are
/// left unreferenced. A summary's loops keep their locations, which no score depends on.
pub fn strip_debug_info(arena: &mut Arena<'_>) {
    let Arena { functions, data, metadata, interned, .. } = arena;
    metadata.named.retain(|it| !it.name.starts_with(b"llvm.dbg.") && *it.name != *b"llvm.gcov");

    let kind = |name: &'static str| interned.strings.find(&name.as_bytes().into());
    let (location, of_loop) = (kind("dbg"), kind("llvm.loop"));
    let debug_kinds = [location, kind("DIAssignID"), kind("heapallocsite")];
    let is_debug_call = |name: &Name<'_>| name.reserved().is_some_and(intrinsic::is_debug_call);
    let symbols = functions.iter().map(|it| it.global.symbol);
    let debug_calls: Vec<_> = (symbols.filter(|&it| is_debug_call(&interned.names[it])))
        .map(|symbol| Slot::Constant(interned.symbols[symbol.index()].address))
        .collect();

    let mut loops = Loops::new(arena.release.version());
    let mut goes = |Attachment { kind, node }| {
        debug_kinds.contains(&Some(kind)) || (Some(kind) == of_loop && loops.goes(metadata, node))
    };
    // Most modules have no debug info, and need not pay for a look at each instruction.
    let has_debug_nodes = metadata.iter().any(|(_, node, _)| node.kind != NodeKind::Tuple);
    let touches_code = !debug_calls.is_empty()
        || debug_kinds.iter().any(Option::is_some)
        || (of_loop.is_some() && has_debug_nodes);
    for function in functions {
        function.global.attachments.retain(|it| Some(it.kind) != location);
        if touches_code || !function.body.records.is_empty() {
            function.body.records.clear();
            function.body = strip_code(&function.body, &debug_calls, &mut goes);
        }
    }
    for global in data.iter_mut().filter(|it| it.kind == GlobalKind::Variable) {
        global.attachments.retain(|it| Some(it.kind) != location);
    }
    if arena.level == Level::Full {
        loops.rewrite(metadata);
    }
}

fn strip_code(body: &Body, debug_calls: &[Slot], mut goes: impl FnMut(Attachment) -> bool) -> Body {
    rebuild(body, |new, index| {
        let instruction = body.instructions[index];
        let is_plain_call = instruction.opcode == Opcode::Call && instruction.ty == TypeId::VOID;
        if is_plain_call && body.call(index).is_some_and(|it| debug_calls.contains(&it.callee)) {
            return;
        }
        if !PackedSlot::attachments(body.slots_of(index)).any(&mut goes) {
            return new.keep(index);
        }
        let mut stripped = new.copy(index);
        stripped.retain_attachments(|attachment| !goes(attachment));
        new.emit(&stripped);
    })
}
