//! What LLVM's reader of bitcode does, and its reader of text does not.

mod attributes;
mod calls;
mod functions;
mod weights;

use irscore_build::Result;
use irscore_ir::raw::{NamedMetadata, NodeValue};

use crate::reader::{NOWHERE, Reader};

impl Reader<'_> {
    /// Applies the upgrades that wait for the whole module.
    pub fn upgrade_module(&mut self) -> Result<()> {
        self.builder.arena.metadata.seal();
        self.upgrade_functions()?;
        self.name_linker_options();
        self.note_old_objective_c();
        Ok(())
    }

    /// The options for the linker were once a module flag.
    fn name_linker_options(&mut self) {
        const NAME: &[u8] = b"llvm.linker.options";
        let arena = &self.builder.arena;
        let is_key =
            |it| matches!(it, NodeValue::String(key) if arena.bytes(key) == b"Linker Options");
        let mut flags = arena.metadata.named_nodes("llvm.module.flags").iter();
        let options = flags.find_map(|&flag| match arena.metadata.get(flag).1 {
            [_, key, value] if is_key(key.value()) => value.node(),
            _ => None,
        });
        if let Some(options) = options
            && arena.metadata.named.iter().all(|it| it.name != NAME)
        {
            let nodes = arena.metadata.get(options).1.iter().filter_map(|it| it.node()).collect();
            let named = NamedMetadata { name: NAME.into(), span: NOWHERE, nodes };
            self.builder.arena.metadata.named.push(named);
        }
    }

    /// LLVM turns calls of the runtime into intrinsics in a module from before it had those.
    fn note_old_objective_c(&mut self) {
        let arena = &self.builder.arena;
        let old_use = irscore_ir::Name::from_text(b"clang.arc.use".into());
        if arena.interned.names.find(&old_use).is_some()
            || !arena
                .metadata
                .named_nodes("clang.arc.retainAutoreleasedReturnValueMarker")
                .is_empty()
        {
            self.builder.note(NOWHERE, "LLVM may rewrite calls of the Objective-C runtime".into());
        }
    }
}
