//! Strips debug info, from a function or from the whole module.

use foldhash::HashMap;
use irscore_ir::raw::{Arena, Entry, Interned, NodeId, NodeValue};
use irscore_ir::{NodeKind, Opcode};

use crate::Editor;
use crate::constants::{intrinsic_name, reserved_name};
use crate::draft::{Draft, Instruction};
use crate::error::Result;

/// The module flags that mean nothing without debug info. The first says that there is any.
pub(crate) const DEBUG_FLAGS: [&[u8]; 4] =
    [b"Debug Info Version", b"Dwarf Version", b"CodeView", b"debug-info-assignment-tracking"];

impl Editor<'_> {
    /// Removes all debug info, with its module flags and intrinsics, and every unused node.
    ///
    /// To remove a part of it, see [`Editor::extras`].
    pub fn strip_debug_info(&mut self) -> Result {
        self.operation(|editor| {
            let arena = editor.arena();
            let is_intrinsic = |symbol| {
                reserved_name(&arena.interned, symbol).is_some_and(|it| it.starts_with(b"dbg."))
            };
            let intrinsics =
                editor.all_globals().map(|it| it.symbol).filter(|&it| is_intrinsic(it));
            let intrinsics: Vec<_> = intrinsics.map(|it| editor.global_id(it)).collect();
            editor.remove_globals(&intrinsics)?;

            // The reader's own stripping changes the module in place, so all of it is saved.
            for position in 0..editor.arena().functions.len() {
                let same = editor.arena().functions[position].clone();
                let serials = editor.serials_of(same.global.symbol).clone();
                let version = crate::ids::Serial::fresh();
                editor.replace_function(position, same, crate::ids::Serials { version, ..serials });
            }
            editor.update(|arena| &mut arena.data, |_| ());
            editor.update(|arena| &mut arena.metadata, |_| ());
            irscore_build::strip_debug_info(editor.module.arena_mut());

            let arena = editor.arena();
            let flags = arena.metadata.named_nodes("llvm.module.flags").iter().copied();
            let flags: Vec<_> = flags
                .filter(|&flag| flag_name(arena, flag).is_some_and(|it| DEBUG_FLAGS.contains(&it)))
                .collect();
            editor.module.arena_mut().metadata.named.retain_mut(|list| {
                let len = list.nodes.len();
                list.nodes
                    .retain(|node| *list.name != *b"llvm.module.flags" || !flags.contains(node));
                len == 0 || !list.nodes.is_empty()
            });
            editor.sweep_nodes();
            Ok(())
        })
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
