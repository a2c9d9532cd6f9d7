//! Linkage, visibility, storage and comdats: the rules for every kind of global.

use irscore_ir::Version::*;
use irscore_ir::raw::{
    Attachment, ConstantData, Definition, DllStorage, Global, NodeId, Sanitizer, TypeData,
    Visibility,
};
use irscore_ir::{GlobalKind, Linkage, Property};

use crate::attachments::RangeRole;
use crate::checker::Checker;
use crate::constants::Through;
use crate::fault::{Check, Fault, Site};
use crate::triple::is_coff;

impl Checker<'_> {
    pub(super) fn check_global(&self, global: &Global, is_declaration: bool) -> Check {
        let linkage = global.linkage;
        let is_external = matches!(linkage, Linkage::External | Linkage::ExternWeak);
        require!(!is_declaration || is_external, "a declaration cannot be '{linkage}'");
        require!(
            linkage != Linkage::Appending
                || global.kind == GlobalKind::Variable
                    && matches!(self.types[global.value_type], TypeData::Array { .. }),
            "only a variable that is an array can be 'appending'"
        );
        let is_elsewhere = is_declaration || linkage == Linkage::AvailableExternally;
        require!(
            !is_elsewhere || global.comdat.is_none(),
            "a global that is defined elsewhere cannot be in a comdat"
        );
        let traits = global.traits();
        match (traits.dll_storage, traits.visibility) {
            (Some(storage @ DllStorage::Import), Some(visibility))
            | (Some(storage), Some(visibility @ Visibility::Hidden)) => {
                refuse!("a '{storage}' global cannot be '{visibility}'")
            }
            (Some(DllStorage::Import), None) => {
                require!(is_elsewhere, "a 'dllimport' global cannot be defined here");
                let is_local = global.properties.contains(Property::DsoLocal);
                require!(!is_local, "a 'dllimport' global cannot be 'dso_local'");
            }
            _ => {}
        }
        require!(
            self.version != V20
                || !traits.sanitizers.contains(Sanitizer::MemoryTag)
                || traits.section.is_none(),
            "a 'sanitize_memtag' global cannot have a section"
        );
        self.check_global_attachments(global, is_declaration)?;
        global.operands.iter().try_for_each(|&it| self.check_constant(it))
    }

    fn check_global_attachments(&self, global: &Global, is_declaration: bool) -> Check {
        if self.version < V17 || global.attachments.is_empty() {
            return Ok(());
        }
        if let Some(node) = self.attached(global, "associated").next() {
            self.check_reference(global, node, "associated")?;
        }
        if let Some(node) = self.attached(global, "absolute_symbol").next() {
            let address = self.arena.interned.symbols[global.symbol.index()].address;
            self.check_ranges(node, RangeRole::AbsoluteSymbol, self.constants[address].ty)?;
        }
        for node in self.attached(global, "implicit.ref").filter(|_| self.version >= V22) {
            require!(!is_declaration, "a declaration cannot have '!implicit.ref'");
            self.check_reference(global, node, "implicit.ref")?;
        }
        if let Some(node) =
            self.attached(global, "elf_section_properties").next().filter(|_| self.version >= V23)
        {
            let tuple = self.tuple(node);
            let is_sound = tuple.len() == 2 && tuple.iter().all(|it| self.integer_in(it).is_some());
            require!(is_sound, "'!elf_section_properties' must hold two integers");
        }
        Ok(())
    }

    /// The nodes that are attached to a global as `kind`.
    pub(super) fn attached(&self, global: &Global, kind: &str) -> impl Iterator<Item = NodeId> {
        let is_wanted = move |it: &&Attachment| self.string(it.kind) == kind.as_bytes();
        global.attachments.iter().filter(is_wanted).map(|it| it.node)
    }

    /// Checks an attachment that points to another global.
    fn check_reference(&self, global: &Global, node: NodeId, kind: &str) -> Check {
        let tuple = self.tuple(node);
        let pointer = self.constant_in(tuple.get(0));
        let pointer =
            pointer.filter(|&it| tuple.len() == 1 && self.types.is_pointer(self.constants[it].ty));
        let Some(pointer) = pointer else { refuse!("'!{kind}' must hold one pointer") };
        let target = self.constants[self.strip_constant(pointer, Through::Aliases)?].data;
        require!(
            target != ConstantData::Global(global.symbol),
            "'!{kind}' points to its own global"
        );
        Ok(())
    }

    /// Whether the linker must find a global's definition in another module.
    pub(super) fn is_defined_elsewhere(&self, definition: Definition) -> bool {
        let global = self.arena.global(definition);
        global.linkage == Linkage::AvailableExternally
            || match definition {
                Definition::Function(at) => {
                    self.arena.functions[at as usize].body.blocks.is_empty()
                }
                Definition::Data(_) => global.operands.is_empty(),
            }
    }

    /// Whether another module's definition may take a global's place.
    pub fn is_interposable(&self, global: &Global) -> bool {
        use Linkage::{Common, ExternWeak, LinkOnce, Weak};
        let is_local = global.properties.contains(Property::DsoLocal)
            || global.linkage.is_local()
            || global.traits().visibility.is_some();
        matches!(global.linkage, Weak | LinkOnce | Common | ExternWeak)
            || !is_local && self.has_semantic_interposition()
    }

    /// In COFF a comdat is known by the symbol of its name, and a private global has no symbol.
    pub(super) fn check_comdats(&self) {
        if !is_coff(self.arena) {
            return;
        }
        let comdats = self.arena.comdats.iter().filter(|it| it.selection.is_some());
        let keys = comdats.filter_map(|it| self.global_named(&it.name));
        for key in keys.filter(|it| it.linkage == Linkage::Private) {
            let fault = Fault::new(format_args!(
                "in COFF, a comdat cannot be named after a private global"
            ));
            self.report(Err(fault), || Site::global(key, key.span));
        }
    }
}
