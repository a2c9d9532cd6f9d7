//! Strips debug info, from a function or from the whole module.

use std::collections::BTreeSet;

use foldhash::HashMap;
use irscore_ir::raw::{
    Arena, Entry, Function, Interned, NamedMetadata, NodeId, NodeValue, Slot, SymbolId,
};
use irscore_ir::{Attachment, NodeKind, Opcode, Span};

use crate::Editor;
use crate::constants::{intrinsic_name, reserved_name};
use crate::draft::{Draft, Instruction};
use crate::error::Result;
use crate::ids::{Serial, Serials};
use crate::journal::Risk;

/// The module flags that mean nothing without debug info. The first says that there is any.
pub(crate) const DEBUG_FLAGS: [&[u8]; 4] =
    [b"Debug Info Version", b"Dwarf Version", b"CodeView", b"debug-info-assignment-tracking"];

impl Editor<'_> {
    /// Removes all debug info, with its module flags and intrinsics, and every unused node.
    ///
    /// A unit stays if other metadata leads to it. To remove a part of it, see [`Editor::extras`].
    pub fn strip_debug_info(&mut self) -> Result {
        let symbols = self.all_globals().map(|it| it.symbol);
        let intrinsics = symbols.filter(|&it| is_debug_intrinsic(&self.arena().interned, it));
        let intrinsics: Vec<_> = intrinsics.map(|it| self.global_id(it)).collect();
        self.operation(|editor| {
            // With their calls gone, stripping moves no instruction, and so leaves ids as they are.
            editor.remove_globals(&intrinsics)?;
            editor.drop_empty_loops()?;
            let saved = editor.save_what_is_stripped();
            let arena = editor.module.arena_mut();
            irscore_debug_info::strip_debug_info(arena);
            match units_in_use(arena) {
                units if units.is_empty() => drop_debug_flags(arena),
                nodes => {
                    let (name, span) = (b"llvm.dbg.cu".into(), Span::default());
                    arena.metadata.named.push(NamedMetadata { name, span, nodes });
                }
            }
            for symbol in saved {
                editor.references.refresh(editor.module.arena(), symbol);
            }
            editor.sweep_nodes();
            Ok(())
        })
    }

    /// LLVM strips a module that has no version of debug info, and crashes on these when it does.
    fn drop_empty_loops(&mut self) -> Result {
        let is_empty =
            |it: Attachment<'_>| it.kind() == b"llvm.loop" && it.node().field_count() == 0;
        let instructions = self.module().functions().flat_map(|it| it.instructions());
        let loops = instructions.filter(|it| it.attachments().any(is_empty));
        let loops: Vec<_> = loops.map(|it| (it.function().index(), it.index())).collect();
        self.edit_functions(loops, |draft, editor, loops| {
            for at in loops {
                draft.instructions[at]
                    .retain_attachments(editor.interned(), |it| it != b"llvm.loop");
            }
            Ok(())
        })
    }

    /// The reader's stripping works in place, so the journal gets copies beforehand. It gives
    /// the functions that it has copied.
    fn save_what_is_stripped(&mut self) -> Vec<SymbolId> {
        let mut saved = Vec::new();
        for position in 0..self.arena().functions.len() {
            let function = &self.arena().functions[position];
            if may_have_debug_info(function, &self.arena().interned) {
                let serials = self.serials_of(function.global.symbol).clone();
                let serials = Serials { version: Serial::fresh(), ..serials };
                saved.push(function.global.symbol);
                self.replace_function(position, function.clone(), serials);
            }
        }
        self.update(Risk::Anything, |arena| &mut arena.data, |_| ());
        self.update(Risk::Anything, |arena| &mut arena.metadata, |_| ());
        saved
    }
}

/// The units that other metadata still leads to. The verifier wants them listed.
fn units_in_use(arena: &Arena<'_>) -> Vec<NodeId> {
    let units = arena.metadata.iter().filter(|(_, node, _)| node.kind == NodeKind::CompileUnit);
    let mut units: BTreeSet<_> = units.map(|(id, ..)| id).collect();
    arena.unused_nodes().iter().for_each(|it| _ = units.remove(it));
    units.into_iter().collect()
}

fn is_debug_intrinsic(interned: &Interned<'_>, symbol: SymbolId) -> bool {
    reserved_name(interned, symbol).is_some_and(|name| name.starts_with(b"dbg."))
}

fn may_have_debug_info(function: &Function, interned: &Interned<'_>) -> bool {
    let is_debug = |kind| {
        matches!(&*interned.strings[kind], b"dbg" | b"DIAssignID" | b"heapallocsite" | b"llvm.loop")
    };
    let mut slots = function.body.slots.iter().map(|slot| slot.unpack());
    function.global.attachments.iter().any(|it| is_debug(it.kind))
        || !function.body.records.is_empty()
        || slots.any(|slot| matches!(slot, Slot::AttachmentKind(kind) if is_debug(kind)))
}

/// The list of flags goes with its last.
fn drop_debug_flags(arena: &mut Arena<'_>) {
    let named = &arena.metadata.named;
    let Some(at) = named.iter().position(|it| *it.name == *b"llvm.module.flags") else { return };
    let mut flags = named[at].nodes.clone();
    flags.retain(|&flag| flag_name(arena, flag).is_none_or(|it| !DEBUG_FLAGS.contains(&it)));
    if flags.is_empty() && !named[at].nodes.is_empty() {
        arena.metadata.named.remove(at);
    } else {
        arena.metadata.named[at].nodes = flags;
    }
}

/// The key of a module flag.
pub(crate) fn flag_name<'m>(arena: &'m Arena<'_>, flag: NodeId) -> Option<&'m [u8]> {
    match arena.metadata.get(flag).1.get(1)?.value() {
        NodeValue::String(text) => Some(arena.bytes(text)),
        _ => None,
    }
}

impl Draft {
    /// Removes what belongs to the function's subprogram. A loop with a location loses its node.
    pub fn strip_debug_info(&mut self, arena: &Arena<'_>) {
        let interned = &arena.interned;
        self.global.attachments.retain(|it| *interned.strings[it.kind] != *b"dbg");
        let is_location = |entry: &Entry| {
            entry.node().is_some_and(|it| arena.metadata.get(it).0.kind == NodeKind::Location)
        };
        let mut loops = HashMap::default();
        for it in &mut self.instructions {
            it.records.clear();
            it.is_removed |= it.is_debug_call(interned);
            it.attachments.retain(|it| match &*interned.strings[it.kind] {
                b"dbg" | b"DIAssignID" | b"heapallocsite" => false,
                b"llvm.loop" => *loops
                    .entry(it.node)
                    .or_insert_with(|| !arena.metadata.get(it.node).1.iter().any(is_location)),
                _ => true,
            });
        }
    }
}

impl Instruction {
    /// Whether it is what debug records replace.
    pub fn is_debug_call(&self, interned: &Interned<'_>) -> bool {
        let name = self.callee().and_then(|callee| intrinsic_name(interned, callee));
        self.opcode == Opcode::Call && name.is_some_and(|name| name.starts_with(b"dbg."))
    }
}
