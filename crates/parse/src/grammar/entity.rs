//! The top level of a module.

use irscore_builder::Result;
use irscore_ir::DirectiveKind;
use irscore_ir::Version::*;
use irscore_ir::raw::{Comdat, Slot, UseOrder};
use irscore_ir::tables::features;

use super::{Parser, syntax};

impl Parser<'_> {
    /// Reads the header, and then entities up to the first function or metadata node.
    ///
    /// As LLVM prints a module, nothing after that depends on the order in which it is read.
    pub(crate) fn head(&mut self) -> Result<()> {
        while self.at("target") || self.at("source_filename") {
            self.header_line()?;
        }
        while self.peek() != 0
            && !self.at("define")
            && !matches!(self.input.rest(), [b'!', b'0'..=b'9', ..])
        {
            self.entity(self.offset() + 1)?;
        }
        Ok(())
    }

    /// Reads the entities that start before `end`.
    pub(crate) fn entities_before(&mut self, end: u32) -> Result<()> {
        while self.offset() < end {
            self.entity(end)?;
        }
        Ok(())
    }

    /// Reads one entity, or a run of nodes that start before `end`.
    fn entity(&mut self, end: u32) -> Result<()> {
        if self.at("!") && (self.input.is_digit_after(1) || !self.at_metadata_name()) {
            self.node_definitions(end)
        } else {
            self.other_entity()
        }
    }

    #[inline(never)]
    fn other_entity(&mut self) -> Result<()> {
        let start = self.offset();
        match self.peek() {
            b'!' => self.named_metadata(),
            b'@' => self.variable_or_alias(),
            b'%' => self.type_definition(),
            b'$' => self.comdat_definition(),
            b'^' => self.run(syntax::summary_entry),
            _ if self.eat("define") => self.function_definition(start),
            _ if self.eat("declare") => self.function_declaration(start),
            _ if self.eat("attributes") => self.attribute_group(start),
            _ if self.eat("module") => self.module_asm(start),
            _ if self.at("uselistorder") || self.at("uselistorder_bb") => {
                self.use_order().map(|order| self.builder.arena.use_orders.push(order))
            }
            _ if self.at("target") || self.at("source_filename") => {
                let span = self.input.here();
                malformed!(
                    span,
                    "{} must come before everything else in a module",
                    self.builder.quote(span)
                )
            }
            _ => self.expected("a function, a global or another top-level entity"),
        }
    }

    fn header_line(&mut self) -> Result<()> {
        let start = self.offset();
        let kind = match self.eat("target") {
            true if self.eat("triple") => DirectiveKind::Triple,
            true => self.expect("datalayout").map(|()| DirectiveKind::DataLayout)?,
            false => self.expect("source_filename").map(|()| DirectiveKind::SourceFilename)?,
        };
        self.expect("=")?;
        let (value, span) = (self.string()?, self.since(start));
        match kind {
            DirectiveKind::DataLayout => return self.builder.data_layout(value, span),
            DirectiveKind::Triple => self.builder.arena.header.triple = Some(value),
            _ => self.builder.arena.header.source_filename = Some(value),
        }
        self.builder.directive(kind, span);
        Ok(())
    }

    fn module_asm(&mut self, start: u32) -> Result<()> {
        self.builder.require_order()?;
        self.expect("asm")?;
        let target = self.at("(").then(|| self.run(syntax::asm_target)).transpose()?;
        let mut lines = vec![self.string()?];
        while self.at("\"") {
            lines.push(self.string()?);
        }
        let span = self.since(start);
        if target.is_some() || lines.len() > 1 {
            self.builder.only_in(features::ASM_BLOCKS, span, "this form of 'module asm'");
        }
        self.builder.module_asm(lines, target.unwrap_or_default(), span);
        Ok(())
    }

    fn comdat_definition(&mut self) -> Result<()> {
        self.builder.require_order()?;
        let start = self.offset();
        let (name, name_span) = (self.run(syntax::comdat_name)?, self.since(start));
        let selection = self.run(syntax::comdat_selection)?;
        let (id, span) = (self.comdat_named(name.clone(), name_span)?, self.since(start));
        let comdat = Comdat { name, selection: Some(selection), span };
        let earlier = std::mem::replace(&mut self.builder.arena.comdats[id.index()], comdat);
        ensure!(
            earlier.selection.is_none(),
            name_span,
            "redefinition of comdat {}",
            self.builder.quote(name_span)
        );
        self.builder.directive(DirectiveKind::Comdat, span);
        Ok(())
    }

    /// `uselistorder i32 %x, { 1, 0 }` or `uselistorder_bb @f, %block, { 1, 0 }`.
    pub(super) fn use_order(&mut self) -> Result<UseOrder> {
        self.builder.require_order()?;
        let start = self.offset();
        let is_of_block = self.eat("uselistorder_bb");
        let value = if is_of_block {
            self.builder.retired(V22, self.since(start), "'uselistorder_bb'");
            let pointer = self.builder.pointer_type(self.builder.arena.header.layout.program_space);
            Slot::Constant(self.addressed_block(pointer)?).pack()
        } else {
            self.expect("uselistorder")?;
            self.typed_operand()?.slot
        };
        let (indices, span) = (self.run(syntax::use_list_indices)?, self.since(start));
        let mut sorted = indices.clone();
        sorted.sort_unstable();
        let reorders = sorted != indices && sorted.iter().copied().eq(0..sorted.len() as u32);
        ensure!(reorders, span, "a use-list order must hold each index once, and change the order");
        Ok(UseOrder { value, is_of_block, indices, span })
    }
}
