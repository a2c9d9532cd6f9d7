//! The parts of a module, in LLVM's order.

use std::io;

use irscore_ir::raw::{AsmTarget, AttributeSetId, Comdat, ModuleAsm};
use irscore_ir::tables::features;
use irscore_ir::{DirectiveKind, Form};

use crate::attributes::Place;
use crate::order::{DATA_KINDS, comdats_in_order, data_of_kind};
use crate::spelling::{Identifier, MetadataName, Quoted};
use crate::writer::Writer;

impl Writer<'_> {
    pub fn module(&mut self, sink: &mut dyn io::Write) -> io::Result<()> {
        let arena = self.arena;
        self.preamble();
        let mut last = None;
        self.section(&arena.header.asm, sink, |it, ModuleAsm { text, target }| {
            if !it.version.has(features::ASM_BLOCKS) && target.is_none() {
                last = None;
                return put!(it, "module asm ", Quoted(text));
            }
            if last.replace(target) != Some(target) {
                it.asm_heading(target.as_deref());
            }
            put!(it, "    ", Quoted(text));
        })?;
        self.type_definitions(sink)?;
        for Comdat { name, selection, .. } in comdats_in_order(arena) {
            put!(self, "\n$", Identifier(name), " = comdat ", selection.map(|it| it.name()));
            self.end_line(sink)?;
        }
        for kind in DATA_KINDS {
            self.section(data_of_kind(arena, kind), sink, Self::data)?;
        }
        for index in arena.printed_functions() {
            let function = &arena.functions[index];
            put!(self, "\n");
            self.function_comments(function);
            self.function(index, sink)?;
            self.end_line(sink)?;
        }
        self.use_orders(&arena.use_orders, "");
        self.section(
            (0u32..).zip(self.numbering.groups.order.clone()),
            sink,
            |it, (number, set)| {
                put!(it, "attributes #", number, " = {");
                it.attribute_set(AttributeSetId::new(set as usize), Place::Group);
                put!(it, " }");
            },
        )?;
        self.section(&arena.metadata.named, sink, |it, named| {
            put!(it, MetadataName(&named.name), " = !{");
            it.list(&named.nodes, |it, &node| put!(it, node));
            put!(it, "}");
        })?;
        self.section(0..self.numbering.nodes.order.len(), sink, |it, number| {
            it.node_definition(it.numbering.nodes.order[number]);
        })
    }

    fn asm_heading(&mut self, target: Option<&AsmTarget<'_>>) {
        put!(self, "module asm", target.map(|_| "("));
        let properties = ModuleAsm::PROPERTIES.into_iter().zip(target.into_iter().flatten());
        self.list(properties.filter(|it| !it.1.is_empty()), |it, (name, value)| {
            put!(it, name, ": ", Quoted(value));
        });
        put!(self, target.map(|_| ")"), "\n");
    }

    /// A line for each item, after an empty one.
    fn section<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        sink: &mut dyn io::Write,
        mut write: impl FnMut(&mut Self, T),
    ) -> io::Result<()> {
        for (position, item) in items.into_iter().enumerate() {
            put!(self, (position == 0).then_some("\n"));
            write(self, item);
            self.end_line(sink)?;
        }
        Ok(())
    }

    fn preamble(&mut self) {
        let (arena, header) = (self.arena, &self.arena.header);
        // The identifier is no part of a module, so it is known only from this comment.
        let source = arena.source.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(arena.source);
        if self.comments && arena.form == Form::Text && source.starts_with(b"; ModuleID = '") {
            put!(self, source.split(|byte| b"\r\n".contains(byte)).next(), "\n");
        }
        for (kind, value) in [
            (DirectiveKind::SourceFilename, &header.source_filename),
            (DirectiveKind::DataLayout, &header.data_layout),
            (DirectiveKind::Triple, &header.triple),
        ] {
            let Some(value) = value else { continue };
            // The residual counts a line that was written twice as two.
            let count = arena.directives.iter().filter(|it| it.kind() == kind).count();
            (1..count).for_each(|_| put!(self, kind.name(), " = \"\"\n"));
            put!(self, kind.name(), " = ", Quoted(value), "\n");
        }
    }
}
