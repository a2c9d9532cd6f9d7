//! Functions: their headers, and their bodies down to the block.

use irscore_builder::Result;
use irscore_ir::Version::*;
use irscore_ir::raw::{Attachment, Body, Global, Parameter, Slot, Traits, TypeId};
use irscore_ir::tables::attribute::{AttributeKind, Position};
use irscore_ir::tables::convention::{CONVENTIONS, Convention};
use irscore_ir::tables::features;
use irscore_ir::{GlobalKind, Linkage, Property, Span};

use super::Parser;
use super::locals::label_at;
use super::syntax::{self, Preamble};
use crate::lex::{Word, text};

impl Parser<'_> {
    /// What follows the `declare` at `start`.
    pub(super) fn function_declaration(&mut self, start: u32) -> Result<()> {
        let attachments = self.function_attachments()?;
        let (global, parameters) = self.function_header(false)?;
        self.builder
            .add_function(Global { attachments, span: self.since(start), ..global }, parameters);
        self.scope.clear();
        Ok(())
    }

    /// What follows the `define` at `start`.
    pub(super) fn function_definition(&mut self, start: u32) -> Result<()> {
        let (global, parameters) = self.function_header(true)?;
        let (attachments, ty) = (self.function_attachments()?, global.value_type);
        // It is defined from here on, which matters to the folding of constants in its body.
        let position = self
            .builder
            .add_function(Global { attachments, span: self.since(start), ..global }, parameters);
        let body = self.function_body(ty)?;
        let function = &mut self.builder.arena.functions[position];
        (function.body, function.global.span) = (body, self.input.since(start));
        self.scope.clear();
        Ok(())
    }

    fn function_attachments(&mut self) -> Result<Vec<Attachment>> {
        let mut attachments = Vec::new();
        while self.at("!") {
            attachments.push(self.attachment()?);
        }
        Ok(attachments)
    }

    fn function_header(&mut self, has_body: bool) -> Result<(Global, Box<[Parameter]>)> {
        let start = self.offset();
        let Preamble { linkage, properties, mut traits } = self.preamble()?;
        let linkage = linkage.unwrap_or_default();
        let is_valid = match linkage {
            Linkage::External => true,
            Linkage::ExternWeak => !has_body,
            Linkage::Common | Linkage::Appending => false,
            _ => has_body,
        };
        let what = if has_body { "definition" } else { "declaration" };
        ensure!(is_valid, self.since(start), "a function's {what} cannot be '{linkage}'");
        traits.convention = self.calling_convention()?;

        let (result_attributes, _) = self.attribute_set(Position::Result)?;
        self.stacks.attribute_sets.push(result_attributes);
        let result_start = self.offset();
        let result = self.type_or_void()?;
        self.builder.check_result_type(result, self.since(result_start))?;
        let (name, span) = self.defined_name()?;
        let (base, mut parameters) = (self.stacks.types.len(), Vec::new());
        self.scope.is_variadic = self.parameter_list(|parser, ty, start| {
            parser.parameter(parameters.len() as u32, ty, start).map(|it| parameters.push(it))
        })?;
        let ty = self.pop_function_type(result, base, self.scope.is_variadic);

        let properties = properties.union(self.run(syntax::unnamed_address)?);
        let pointer = self.pointer_type(self.builder.arena.header.layout.program_space)?;
        let symbol = self.builder.new_symbol(name, pointer, span)?;
        let attributes = self.attribute_list(0)?;
        let sets = &self.builder.arena.interned.attributes;
        ensure!(
            !sets.has(sets[attributes].function, AttributeKind::Builtin),
            span,
            "only a call can be 'builtin'"
        );
        let has_two_results = result != TypeId::VOID
            && sets.has(sets.of_parameter(attributes, 0), AttributeKind::StructRet);
        ensure!(!has_two_results, span, "a function with an 'sret' parameter must return 'void'");
        let mut global = Global {
            linkage,
            properties,
            attributes,
            ..Global::new(symbol, GlobalKind::Function, ty, span)
        };
        self.function_trailer(&mut global, traits)?;
        Ok((global, parameters.into()))
    }

    /// `fastcc`, `cc 10` and so on, if that is next.
    #[inline(always)]
    pub(super) fn calling_convention(&mut self) -> Result<Option<Convention>> {
        if self.input.at_plain_type() {
            return Ok(None);
        }
        match self.input.word() {
            (Word::Convention(row), len) => self.named_convention(row.into(), len).map(Some),
            (Word::Other, 2..) if self.peek() == b'c' => self.numbered_convention(),
            _ => Ok(None),
        }
    }

    fn named_convention(&mut self, row: usize, len: usize) -> Result<Convention> {
        let ((name, number, versions), span) = (CONVENTIONS[row], self.take(len));
        self.builder.only_in(versions, span, format_args!("'{name}'"));
        if Convention(number) != Convention::RISCV_VLS_32 {
            return Ok(Convention(number));
        }
        self.expect("(")?;
        let bits: u32 = self.unsigned("a vector length")?;
        self.expect(")")?;
        let is_valid = bits.is_power_of_two() && (32..=65536).contains(&bits);
        ensure!(
            is_valid,
            self.since(span.start()),
            "the length must be a power of two from 32 to 65536"
        );
        Ok(Convention(number + (bits / 32).ilog2()))
    }

    fn numbered_convention(&mut self) -> Result<Option<Convention>> {
        match self.input.word_text() {
            [b'c', b'c', rest @ ..] if rest.is_empty() || text::leading_decimal(rest).is_some() => {
                self.input.advance("cc".len());
                self.unsigned("a number").map(|number| Some(Convention(number)))
            }
            _ => Ok(None),
        }
    }

    /// What follows the type of a parameter, which is at `start`.
    fn parameter(&mut self, index: u32, ty: TypeId, start: u32) -> Result<Parameter> {
        if ty == TypeId::LABEL {
            self.builder.retired(V20, self.since(start), "a parameter of type 'label'");
        }
        let (attributes, _) = self.attribute_set(Position::Parameter)?;
        self.stacks.attribute_sets.push(attributes);
        let (name, span) = (self.defined_local()?, self.since(start));
        self.define_local(name, Slot::Argument(index), ty, span)?;
        Ok(Parameter { ty, name: self.kept_name(name), span })
    }

    /// What follows a function's attributes.
    fn function_trailer(&mut self, global: &mut Global, mut traits: Traits) -> Result<()> {
        traits.section = self.eat_rare("section").then(|| self.interned_string()).transpose()?;
        traits.partition =
            self.eat_rare("partition").then(|| self.interned_string()).transpose()?;
        self.at("comdat").then(|| self.comdat_use(global)).transpose()?;
        global.align = self.eat("align").then(|| self.alignment_value()).transpose()?;
        let start = self.offset();
        if self.eat_rare("prefalign") {
            self.introduced(features::PREFERRED_ALIGNMENT.first, start);
            self.expect("(")?;
            traits.preferred_align = Some(self.alignment_value()?);
            self.expect(")")?;
        }
        traits.gc = self.eat_rare("gc").then(|| self.interned_string()).transpose()?;
        for property in [Property::Prefix, Property::Prologue, Property::Personality] {
            if self.eat(property.name()) {
                global.operands.push(self.typed_constant()?);
                global.properties.insert(property);
            }
        }
        global.set_traits(traits);
        Ok(())
    }

    fn function_body(&mut self, ty: TypeId) -> Result<Body> {
        let open = Span::new(self.offset(), self.offset() + 1);
        self.expect("{")?;
        ensure!(!self.at("}"), self.input.here(), "a function's body needs a block");
        self.builder.begin_body(ty);
        self.scope.is_open = true;
        loop {
            self.block()?;
            if self.at("}") || self.at("uselistorder") {
                break;
            }
        }
        let mut use_orders = Vec::new();
        while self.at("uselistorder") {
            use_orders.push(self.use_order()?);
        }
        self.expect("}")?;
        if let Some(first_use) = self.scope.first_undefined() {
            let what = if first_use.ty == TypeId::LABEL { "label" } else { "value" };
            return self.builder.undefined(what, first_use.span);
        }
        let mut body = self.builder.end_body(open, self.scope.definitions())?;
        if !use_orders.is_empty() {
            body.rarities.get_or_insert_default().use_orders = use_orders;
        }
        Ok(body)
    }

    fn block(&mut self) -> Result<()> {
        let start = self.offset();
        let name = label_at(&self.input).map(|(name, end)| {
            self.input.skip_comment(end);
            (name, self.since(start))
        });
        if name.is_none_or(|(name, _)| name.is_empty(self.input.source)) {
            self.labels.implicit.push((start, self.scope.next_number as u32));
        }
        let slot = Slot::Block(self.builder.body().blocks.len() as u32);
        self.define_local(name, slot, TypeId::LABEL, Span::new(start, start))?;
        self.builder.block(start);
        self.instructions()
    }
}
