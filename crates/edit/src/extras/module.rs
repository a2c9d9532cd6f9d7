//! The extras of a module: its header, its named metadata, and the fields of its debug info.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashSet;
use irscore_ir::raw::{Arena, Entry, Layout, ModuleAsm, NamedMetadata, Node, NodeId, StringId};
use irscore_ir::tables::debug_fields::{self, Field, Holds};
use irscore_ir::tables::features;
use irscore_ir::{DirectiveKind, NodeKind, Version};

use super::What;
use crate::debug_info::{DEBUG_FLAGS, flag_name};
use crate::error::Result;
use crate::journal::Risk;
use crate::{Editor, names};

const DW_TAG_ARRAY_TYPE: i64 = 1;
const DI_FLAG_VECTOR: i64 = 1 << 11;

/// Gives ids to the strings by which extras know named metadata and lines of asm.
pub(crate) fn intern_names(arena: &mut Arena<'_>) {
    let lists = arena.metadata.named.iter().map(|it| it.name.clone());
    for text in lists.chain(arena.header.asm.iter().map(asm_text)) {
        arena.interned.strings.intern(text);
    }
}

fn asm_text<'a>(line: &ModuleAsm<'a>) -> Cow<'a, [u8]> {
    line.text.clone()
}

/// Whether debug info is sound without this field, and without those that [`go_with`] it.
fn is_optional(node: &Node, entries: &[Entry], field: Field, version: Version) -> bool {
    use Field::*;
    let Some(position) = debug_fields::position_of(node.kind, field) else { return false };
    let rule = &debug_fields::fields_of(node.kind)[position];
    let number = |field| Entry::of(entries, field).and_then(Entry::number).unwrap_or(0);
    let is_array = number(Tag) == DW_TAG_ARRAY_TYPE;
    let is_needed = match (node.kind, field) {
        (NodeKind::Subrange | NodeKind::GenericSubrange, _) | (_, InlinedAt | Checksumkind) => true,
        (NodeKind::CompileUnit, Language | SourceLanguageName) => true,
        (NodeKind::Subprogram, Unit | SpFlags | IsDefinition) => true,
        (NodeKind::Subprogram, Type) => !version.has(features::UNTYPED_SUBPROGRAMS),
        (NodeKind::GlobalVariable, Name | Type) | (NodeKind::Macro, Name | Type) => true,
        (NodeKind::CompositeType, BaseType) => is_array,
        (NodeKind::CompositeType, Elements) => is_array && number(Flags) & DI_FLAG_VECTOR != 0,
        _ => rule.holds == Holds::List,
    };
    !rule.is_required && !is_needed
}

/// The fields that mean nothing without `field`.
fn go_with(kind: NodeKind, field: Field) -> &'static [Field] {
    match (kind, field) {
        (_, Field::Checksum) => &[Field::Checksumkind],
        (NodeKind::Subprogram | NodeKind::CompositeType | NodeKind::DerivedType, Field::File) => {
            &[Field::Line]
        }
        (NodeKind::LexicalBlock, Field::Line) => &[Field::Column],
        _ => &[],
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
            let fields = entries
                .iter()
                .filter(|it| is_optional(node, entries, it.field, arena.release.version()));
            all.extend(fields.map(|it| What::DebugField(id, it.field)));
        }
        if arena.interned.types.named.iter().any(|it| !it.is_removed && names::is_long(&it.name)) {
            all.push(What::TypeNames);
        }
        all.extend((!arena.use_orders.is_empty()).then_some(What::UseOrders));
        all
    }

    pub(super) fn take_from_module(&mut self, lost: &HashSet<What>) -> Result {
        if lost.is_empty() {
            return Ok(());
        }
        let mut fields = BTreeMap::<_, Vec<_>>::new();
        for &what in lost {
            match what {
                What::UseOrders => {
                    self.update(Risk::Nothing, |arena| &mut arena.use_orders, Vec::clear)
                }
                What::TypeNames => self.rename_types(names::is_long),
                What::DebugField(node, field) => fields.entry(node).or_default().push(field),
                What::Directive(kind) => self.drop_header_line(kind),
                _ => {}
            }
        }
        fields.into_iter().for_each(|(node, fields)| self.drop_fields(node, &fields));
        let mut asm = self.arena().header.asm.clone();
        let count = asm.len();
        asm.retain(|it| !lost.contains(&What::AsmLine(self.string_id(asm_text(it)))));
        if asm.len() < count {
            self.drop_directives(DirectiveKind::ModuleAsm, count - asm.len());
            self.update(Risk::Nothing, |arena| &mut arena.header.asm, |it| *it = asm);
        }
        self.drop_named_metadata(lost)
    }

    fn drop_header_line(&mut self, kind: DirectiveKind) {
        self.drop_directives(kind, usize::MAX);
        self.update(
            Risk::Anything,
            |arena| &mut arena.header,
            |header| match kind {
                DirectiveKind::SourceFilename => header.source_filename = None,
                DirectiveKind::Triple => header.triple = None,
                _ => (header.data_layout, header.layout) = (None, Layout::default()),
            },
        );
    }

    fn drop_fields(&mut self, id: NodeId, fields: &[Field]) {
        let (node, entries) = self.arena().metadata.get(id);
        let goes = |it: Field| {
            fields.iter().any(|&lost| lost == it || go_with(node.kind, lost).contains(&it))
        };
        let kept: Vec<Entry> = entries.iter().copied().filter(|it| !goes(it.field)).collect();
        if kept.len() < entries.len() {
            self.rewrite_node(id, kept);
        }
    }

    fn drop_named_metadata(&mut self, lost: &HashSet<What>) -> Result {
        let (arena, mut loses_debug_info) = (self.arena(), false);
        let mut lists = arena.metadata.named.clone();
        lists.retain_mut(|list| {
            let name = self.string_id(list.name.clone());
            let stays = !lost.contains(&What::NamedMetadata(name));
            let was_empty = list.nodes.is_empty();
            list.nodes.retain(|&node| {
                let goes = !stays || lost.contains(&What::NamedEntry(name, node));
                // These go with all debug info, or else not at all.
                let is_debug_root = match &*list.name {
                    b"llvm.module.flags" => flag_name(arena, node) == Some(DEBUG_FLAGS[0]),
                    name => name == b"llvm.dbg.cu",
                };
                loses_debug_info |= goes && is_debug_root;
                !goes || is_debug_root
            });
            (stays && was_empty) || !list.nodes.is_empty()
        });
        let size =
            |lists: &[NamedMetadata<'_>]| lists.iter().map(|it| 1 + it.nodes.len()).sum::<usize>();
        if size(&lists) < size(&arena.metadata.named) {
            self.update(Risk::Anything, |arena| &mut arena.metadata.named, |it| *it = lists);
        }
        if loses_debug_info { self.strip_debug_info() } else { Ok(()) }
    }
}
