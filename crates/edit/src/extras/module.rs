//! The extras of a module: its header, its named metadata, and the fields of its debug info.

use std::borrow::Cow;

use foldhash::HashSet;
use irscore_ir::raw::{Arena, Entry, Layout, ModuleAsm, Node, NodeId, StringId};
use irscore_ir::tables::debug_fields::{self, Field};
use irscore_ir::{DirectiveKind, NodeKind};

use super::What;
use crate::debug_info::{DEBUG_FLAGS, flag_name};
use crate::error::Result;
use crate::{Editor, names};

/// Gives ids to the strings by which extras know named metadata and lines of asm.
pub(crate) fn intern_names(arena: &mut Arena<'_>) {
    let lists = arena.metadata.named.iter().map(|it| it.name.clone());
    for text in lists.chain(arena.header.asm.iter().map(asm_text)) {
        arena.interned.strings.intern(text);
    }
}

fn asm_text<'a>(line: &ModuleAsm<'a>) -> Cow<'a, [u8]> {
    match line {
        ModuleAsm::Plain(text) => text.clone(),
        ModuleAsm::Verbatim(text) => Cow::Borrowed(text),
    }
}

/// Whether debug info is sound without this field.
fn is_optional(kind: NodeKind, field: Field) -> bool {
    use Field::*;
    match kind {
        NodeKind::Label | NodeKind::Macro | NodeKind::MacroFile => false,
        _ if matches!(
            field,
            Line | Column | ScopeLine | LinkageName | AtomGroup | AtomRank | Producer
        ) =>
        {
            true
        }
        NodeKind::CompileUnit => {
            matches!(field, Enums | RetainedTypes | Globals | Imports | Macros)
        }
        NodeKind::Subprogram => {
            matches!(
                field,
                RetainedNodes
                    | Type
                    | TemplateParams
                    | Declaration
                    | ThrownTypes
                    | ContainingType
                    | Annotations
                    | Scope
            )
        }
        NodeKind::CompositeType => {
            matches!(field, Elements | TemplateParams | VtableHolder | Annotations | Scope)
        }
        NodeKind::GlobalVariable => matches!(field, TemplateParams | Declaration | Annotations),
        NodeKind::LocalVariable => matches!(field, Type | Annotations),
        NodeKind::DerivedType => matches!(field, Scope | Annotations),
        _ => false,
    }
}

impl<'a> Editor<'a> {
    fn string_id(&self, text: Cow<'a, [u8]>) -> StringId {
        self.arena().interned.strings.find(&text).expect("the editor interned it at the start")
    }

    pub(super) fn module_extras(&self) -> Vec<What> {
        let (arena, header) = (self.arena(), &self.arena().header);
        let lines = [
            (&header.source_filename, DirectiveKind::SourceFilename),
            (&header.data_layout, DirectiveKind::DataLayout),
            (&header.triple, DirectiveKind::Triple),
        ];
        let lines = lines.into_iter().filter(|(text, _)| text.is_some());
        let mut all: Vec<_> = lines.map(|(_, kind)| What::Directive(kind)).collect();
        all.extend(header.asm.iter().map(|it| What::AsmLine(self.string_id(asm_text(it)))));
        for list in &arena.metadata.named {
            let name = self.string_id(list.name.clone());
            all.push(What::NamedMetadata(name));
            all.extend(list.nodes.iter().map(|&node| What::NamedEntry(name, node)));
        }
        for (id, node, entries) in arena.metadata.iter() {
            let fields = entries.iter().filter(|it| is_optional(node.kind, it.field));
            all.extend(fields.map(|it| What::DebugField(id, it.field)));
        }
        if arena.interned.types.named.iter().any(|it| !it.is_removed && names::is_long(&it.name)) {
            all.push(What::TypeNames);
        }
        all
    }

    pub(super) fn take_from_module(&mut self, lost: &HashSet<What>) -> Result {
        if lost.is_empty() {
            return Ok(());
        }
        for &what in lost {
            match what {
                What::TypeNames => self.rename_types(),
                What::DebugField(node, field) => self.drop_field(node, field),
                What::Directive(kind) => self.drop_header_line(kind),
                _ => {}
            }
        }
        let mut asm = self.arena().header.asm.clone();
        let count = asm.len();
        asm.retain(|it| !lost.contains(&What::AsmLine(self.string_id(asm_text(it)))));
        if asm.len() < count {
            self.drop_directives(DirectiveKind::ModuleAsm, count - asm.len());
            self.update(|arena| &mut arena.header.asm, |it| *it = asm);
        }
        self.drop_named_metadata(lost)
    }

    fn drop_header_line(&mut self, kind: DirectiveKind) {
        self.drop_directives(kind, usize::MAX);
        self.update(
            |arena| &mut arena.header,
            |header| match kind {
                DirectiveKind::SourceFilename => header.source_filename = None,
                DirectiveKind::Triple => header.triple = None,
                _ => (header.data_layout, header.layout) = (None, Layout::default()),
            },
        );
    }

    fn drop_field(&mut self, id: NodeId, field: Field) {
        let (&node, entries) = self.arena().metadata.get(id);
        let kept: Vec<Entry> = entries.iter().copied().filter(|it| it.field != field).collect();
        if kept.len() < entries.len() {
            let bit = debug_fields::position_of(node.kind, field).map_or(0, |at| 1 << at);
            let new = Node {
                field_count: node.field_count - 1,
                set_fields: node.set_fields & !bit,
                ..node
            };
            self.replace_node(id, new, &kept);
        }
    }

    fn drop_named_metadata(&mut self, lost: &HashSet<What>) -> Result {
        let (arena, mut loses_debug_info) = (self.arena(), false);
        let mut lists = arena.metadata.named.clone();
        lists.retain_mut(|list| {
            let name = self.string_id(list.name.clone());
            let stays = !lost.contains(&What::NamedMetadata(name));
            let was_empty = list.nodes.is_empty();
            let goes = |node: &mut NodeId| !stays || lost.contains(&What::NamedEntry(name, *node));
            for node in list.nodes.extract_if(.., goes) {
                loses_debug_info |= match &*list.name {
                    b"llvm.module.flags" => flag_name(arena, node) == Some(DEBUG_FLAGS[0]),
                    name => name == b"llvm.dbg.cu",
                };
            }
            stays && (was_empty || !list.nodes.is_empty())
        });
        self.update(|arena| &mut arena.metadata.named, |it| *it = lists);
        if loses_debug_info { self.strip_debug_info() } else { Ok(()) }
    }
}
