//! Variables, aliases and ifuncs, and what they share with functions.

use std::borrow::Cow;

use irscore_builder::Result;
use irscore_ir::Version::*;
use irscore_ir::raw::{CodeModel, Comdat, ComdatId, DllStorage, Global, Sanitizer, Traits};
use irscore_ir::{GlobalKind, Linkage, Name, Opcode, Property, Span};
use nom::combinator::opt;

use super::Parser;
use super::combinators::{one_of, parenthesised, select};
use super::syntax::{self, Preamble};
use crate::lex::Word;

impl<'a> Parser<'a> {
    /// `@name = ...`.
    pub(super) fn variable_or_alias(&mut self) -> Result<()> {
        let name = self.defined_name()?;
        let start = name.1.start();
        self.expect("=")?;
        let Preamble { linkage, properties, mut traits } = self.preamble()?;
        let unnamed;
        (traits.thread_local, unnamed) =
            self.run((syntax::thread_local, syntax::unnamed_address))?;
        let mut global = if self.eat("alias") {
            self.alias(GlobalKind::Alias, name, &mut traits)?
        } else if self.eat("ifunc") {
            self.alias(GlobalKind::IFunc, name, &mut traits)?
        } else {
            let is_declaration = matches!(linkage, Some(Linkage::External | Linkage::ExternWeak));
            self.variable(name, is_declaration, &mut traits)?
        };
        (global.span, global.linkage) = (self.since(start), linkage.unwrap_or_default());
        let is_declared_only =
            matches!(global.linkage, Linkage::ExternWeak | Linkage::Common | Linkage::Appending);
        ensure!(
            global.kind != GlobalKind::Alias || !is_declared_only,
            global.span,
            "an alias cannot be '{}'",
            global.linkage
        );
        global.properties = global.properties.union(properties).union(unnamed);
        global.set_traits(traits);
        self.builder.add_data(global);
        Ok(())
    }

    pub(super) fn preamble(&mut self) -> Result<Preamble> {
        let start = self.offset();
        let preamble = self.run(syntax::preamble)?;
        let (Traits { visibility, dll_storage, .. }, span) = (preamble.traits, self.since(start));
        let is_local = preamble.linkage.is_some_and(Linkage::is_local);
        let is_exported = visibility.is_some() || dll_storage.is_some();
        ensure!(!is_local || !is_exported, span, "a local symbol has no visibility or DLL storage");
        let is_imported = dll_storage == Some(DllStorage::Import);
        ensure!(
            !is_imported || !preamble.properties.contains(Property::DsoLocal),
            span,
            "what is imported cannot be 'dso_local'"
        );
        Ok(preamble)
    }

    /// The name of the global being defined. An empty one stands for the next number.
    pub(super) fn defined_name(&mut self) -> Result<(Name<'a>, Span)> {
        let (start, is_quoted) = (self.offset(), self.at("@\""));
        let (name, span) = (self.name(b'@', "a global's name")?, self.since(start));
        if let Some(text @ [_, ..]) = name.text() {
            ensure!(!is_quoted || !text.contains(&0), span, "a name cannot hold a NUL byte");
            return Ok((name, span));
        }
        self.builder.require_order()?;
        let next = self.next_global_number;
        let number = name.number().map_or(next, u64::from);
        ensure!(number >= next, span, "this global must be numbered '@{next}' or greater");
        if number > next {
            self.builder.introduced(V19, span, "a gap in the numbers of globals");
        }
        self.next_global_number = number + 1;
        ensure!(number <= u32::MAX.into(), span, "no number is left for this global");
        Ok((Name::from_number(number as u32), span))
    }

    fn variable(
        &mut self,
        (name, span): (Name<'a>, Span),
        is_declaration: bool,
        traits: &mut Traits,
    ) -> Result<Global> {
        let pointer = self.pointer_type(0)?;
        let (is_external, is_constant) = (self.eat("externally_initialized"), self.eat("constant"));
        if !is_constant && !self.eat("global") {
            return self.expected("'global' or 'constant'");
        }
        let type_start = self.offset();
        let ty = self.ty()?;
        self.builder.check_variable_type(ty, self.since(type_start))?;
        let mut global = Global::new(
            self.builder.new_symbol(name, pointer, span)?,
            GlobalKind::Variable,
            ty,
            span,
        );
        global.properties = global
            .properties
            .with(Property::ExternallyInitialized, is_external)
            .with(Property::Constant, is_constant);
        if !is_declaration {
            global.operands = vec![self.constant(ty)?];
        }
        while self.eat(",") {
            self.variable_property(&mut global, traits)?;
        }
        global.attributes = self.attribute_list(0)?;
        Ok(global)
    }

    fn variable_property(&mut self, global: &mut Global, traits: &mut Traits) -> Result<()> {
        let start = self.offset();
        if self.eat("align") {
            global.align = Some(self.alignment_value()?);
        } else if self.at("!") {
            global.attachments.push(self.attachment()?);
        } else if self.at("comdat") {
            self.comdat_use(global)?;
        } else if self.eat("section") {
            traits.section = Some(self.interned_string()?);
        } else if self.eat("partition") {
            traits.partition = Some(self.interned_string()?);
        } else if self.eat("code_model") {
            self.introduced(V18, start);
            let is_named = |text: &[u8], it: &CodeModel| {
                text.get(1..text.len() - 1) == Some(it.name().as_bytes())
            };
            let model = select("a code model", |_, text| {
                CodeModel::ALL
                    .iter()
                    .copied()
                    .find(|it| text.starts_with(b"\"") && is_named(text, it))
            });
            traits.code_model = Some(self.run(model)?);
        } else {
            traits.sanitizers.insert(self.run(one_of(
                "a property of a variable",
                Sanitizer::ALL,
                Sanitizer::name,
            ))?);
        }
        Ok(())
    }

    fn alias(
        &mut self,
        kind: GlobalKind,
        (name, span): (Name<'a>, Span),
        traits: &mut Traits,
    ) -> Result<Global> {
        let ty = self.ty()?;
        self.expect(",")?;
        let start = self.offset();
        use Opcode::{AddrSpaceCast, BitCast, GetElementPtr, IntToPtr};
        let target = match self.input.word().0 {
            Word::Opcode(it @ (BitCast | GetElementPtr | AddrSpaceCast | IntToPtr)) => {
                self.expression(it)?
            }
            _ => self.typed_constant()?,
        };
        let pointer = self.builder.type_of(target);
        ensure!(
            self.builder.types().is_pointer(pointer),
            self.since(start),
            "an {kind} needs a pointer"
        );

        let mut global = Global::new(self.builder.new_symbol(name, pointer, span)?, kind, ty, span);
        global.operands = vec![target];
        while self.eat(",") {
            if kind == GlobalKind::IFunc && self.at("!") {
                self.builder.introduced(V22, self.input.here(), "metadata on an ifunc");
                global.attachments.push(self.attachment()?);
            } else {
                self.expect("partition")?;
                traits.partition = Some(self.interned_string()?);
            }
        }
        Ok(global)
    }

    /// `comdat($name)`, or `comdat` for the one named after the global.
    pub(super) fn comdat_use(&mut self, global: &mut Global) -> Result<()> {
        let start = self.offset();
        self.expect("comdat")?;
        let (written, span) =
            (self.run(opt(parenthesised(syntax::comdat_name)))?, self.since(start));
        let own = self.builder.arena.interned.names[global.symbol].text();
        let Some(name) = written.as_deref().or(own) else {
            return malformed!(span, "an unnamed global must name its comdat");
        };
        let known = self.comdat_names.get(name).copied().ok_or_else(|| name.to_vec());
        global.comdat = Some(known.or_else(|name| self.comdat_named(name.into(), span))?);
        Ok(())
    }

    /// The comdat called `name`, which is first used at `span` if it is new.
    pub(super) fn comdat_named(&mut self, name: Cow<'a, [u8]>, span: Span) -> Result<ComdatId> {
        self.builder.require_order()?;
        let comdats = &mut self.builder.arena.comdats;
        Ok(*self.comdat_names.entry(name).or_insert_with_key(|name| {
            comdats.push(Comdat { name: name.clone(), selection: None, span });
            ComdatId::new(comdats.len() - 1)
        }))
    }
}
