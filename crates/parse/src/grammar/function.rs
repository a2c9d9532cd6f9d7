//! Functions: their headers, and their bodies down to the block.

use irscore_ir::raw::{self, Block, Body, Definition, Global, Parameter, Slot, TypeId};
use irscore_ir::{GlobalKind, Linkage, Property, Span};
use nom::combinator::opt;

use super::syntax::{self, Preamble, named_property};
use super::tokens::{introduced_by, parenthesised};
use super::{LocalName, Parser, UPCOMING};
use crate::draft::{AttributeSet, FunctionAttributes, FunctionDraft};
use crate::failure::Result;
use crate::lex::{Attribute, Keyword, Kind, Position};
use crate::limits::MAX_LOCALS;

impl<'a> Parser<'a> {
    /// `define ...` or `declare ...`.
    pub(super) fn function(&mut self) -> Result<()> {
        let start = self.offset();
        let has_body = self.at(Keyword::Define);
        self.skip();
        let mut attachments = Vec::new();
        while !has_body && self.at(Kind::MetadataName) {
            attachments.push(self.attachment()?);
        }
        let mut draft = self.function_header(has_body)?;
        while has_body && self.at(Kind::MetadataName) {
            attachments.push(self.attachment()?);
        }
        draft.function.global.attachments = attachments;
        draft.function.header = self.since(start);

        // It is defined from here on, which matters to the folding of constants in its body.
        let index = self.draft.functions.len();
        self.interned().symbols[draft.function.global.symbol.index()].definition =
            Some(Definition::Function(index as u32));
        self.draft.functions.push(draft);
        if has_body {
            self.draft.functions[index].function.body = self.function_body()?;
        }
        self.scope.clear();
        self.draft.functions[index].function.global.span = self.since(start);
        Ok(())
    }

    fn function_header(&mut self, has_body: bool) -> Result<FunctionDraft<'a>> {
        let linkage_span = self.here();
        let Preamble { linkage, mut properties } = self.preamble()?;
        let linkage = linkage.unwrap_or_default();
        let is_valid = match linkage {
            Linkage::External => true,
            Linkage::ExternWeak => !has_body,
            Linkage::Common | Linkage::Appending => false,
            _ => has_body,
        };
        let what = if has_body { "definition" } else { "declaration" };
        ensure!(is_valid, linkage_span, "a function's {what} cannot be '{linkage}'");
        if self.calling_convention()? {
            properties.insert(Property::CallingConvention);
        }

        let mut attributes = FunctionAttributes::default();
        self.positional_attributes(Position::Result, 0, &mut attributes)?;
        let result_span = self.here();
        let result = self.type_or_void()?;
        self.check_result_type(result, result_span)?;
        let name_span = self.here();
        let name = self.defined_name()?;
        let base = self.type_stack.len();
        let mut parameters = Vec::new();
        let variadic = self.parameter_list(|parser| {
            parser.parameter(parameters.len() as u32, &mut attributes).map(|it| parameters.push(it))
        })?;
        let ty = self.pop_function_type(result, base, variadic);

        if let Some(property) = self.run(opt(syntax::unnamed_address))? {
            properties.insert(property);
        }
        let pointer = self.pointer_type(self.draft.target.program_space)?;
        let symbol = self.defined_symbol(name, pointer, name_span)?;
        let global = Global::new(symbol, GlobalKind::Function, ty, name_span);
        let mut global = Global { linkage, properties, ..global };
        self.function_attributes(&mut attributes.function, |_, group| {
            attributes.groups.push(group)
        })?;
        if attributes.function.contains(Attribute::ALIGN) {
            global.properties.insert(Property::Align);
        }
        self.function_trailer(&mut global)?;
        let parameters = parameters.into();
        let function =
            raw::Function { global, header: name_span, parameters, body: Body::default() };
        Ok(FunctionDraft { function, attributes })
    }

    /// Whether a calling convention is next.
    #[inline(always)]
    pub(super) fn calling_convention(&mut self) -> Result<bool> {
        use Kind::{CallingConvention, NumberedConvention};
        let span = self.here();
        let is_next = matches!(
            self.peek(),
            CallingConvention(_) | NumberedConvention | Kind::Keyword(Keyword::Cc)
        );
        if is_next {
            let since = self.run(syntax::calling_convention)?;
            self.introduced(since, span, self.quote(span));
        }
        Ok(is_next)
    }

    /// The attributes of the result, whose `index` is 0, or of a parameter.
    fn positional_attributes(
        &mut self,
        position: Position,
        index: u32,
        attributes: &mut FunctionAttributes<'a>,
    ) -> Result<()> {
        let mut set = AttributeSet::default();
        self.attributes(position, &mut set)?;
        attributes.add_position(index, set);
        Ok(())
    }

    fn parameter(
        &mut self,
        index: u32,
        attributes: &mut FunctionAttributes<'a>,
    ) -> Result<Parameter> {
        let start = self.offset();
        let ty = self.parameter_type()?;
        if ty == TypeId::LABEL {
            self.retired(20, self.since(start), "a parameter of type 'label'");
        }
        self.positional_attributes(Position::Parameter, index + 1, attributes)?;
        let name = self.local_definition_name()?;
        let span = self.since(start);
        self.define_local(name, Slot::Argument(index), ty, span)?;
        self.scope.parameter_types.push(ty);
        Ok(Parameter { ty, span })
    }

    /// The `%name` that is next, if any, with its span.
    #[inline(always)]
    pub(super) fn local_definition_name(&mut self) -> Result<Option<(LocalName, Span)>> {
        let span = self.here();
        match self.peek() {
            Kind::LocalName | Kind::LocalNumber => Ok(Some((self.local_name()?, span))),
            _ => Ok(None),
        }
    }

    /// What follows a function's attributes.
    fn function_trailer(&mut self, global: &mut Global) -> Result<()> {
        let section = opt(named_property(Keyword::Section, Property::Section));
        let (a, b) =
            self.run((section, opt(named_property(Keyword::Partition, Property::Partition))))?;
        if self.at(Keyword::Comdat) {
            self.comdat_use(global)?;
        }
        if self.at(Kind::Attribute(Attribute::ALIGN)) {
            self.global_alignment(global)?;
        }
        let span = self.here();
        if self
            .run(introduced_by(Keyword::PrefAlign, parenthesised(syntax::alignment_value())))?
            .is_some()
        {
            self.introduced(UPCOMING, span, "'prefalign'");
        }
        let c = self.run(opt(named_property(Keyword::Gc, Property::Gc)))?;
        [a, b, c].into_iter().flatten().for_each(|property| global.properties.insert(property));
        for (keyword, property) in [
            (Keyword::Prefix, Property::Prefix),
            (Keyword::Prologue, Property::Prologue),
            (Keyword::Personality, Property::Personality),
        ] {
            if self.eat(keyword) {
                global.operands.push(self.typed_constant()?);
                global.properties.insert(property);
            }
        }
        Ok(())
    }

    fn function_body(&mut self) -> Result<Body> {
        let open = self.here();
        self.expect(Kind::OpenBrace)?;
        ensure!(!self.at(Kind::CloseBrace), self.here(), "a function's body needs a block");
        self.scope.is_open = true;
        loop {
            self.block()?;
            if matches!(self.peek(), Kind::CloseBrace | Kind::Keyword(Keyword::UseListOrder)) {
                break;
            }
        }
        while self.at(Keyword::UseListOrder) {
            self.use_list_order()?;
        }
        self.expect(Kind::CloseBrace)?;
        if self.scope.len().max(self.body.instructions.len()) >= MAX_LOCALS {
            return unsupported!(open, "a function has {MAX_LOCALS} values or more");
        }
        self.resolve_locals(open)?;
        let Body { blocks, instructions, instruction_spans, slots, slot_spans, debug_records } =
            &mut self.body;
        Ok(Body {
            blocks: take_exact(blocks),
            instructions: take_exact(instructions),
            instruction_spans: take_exact(instruction_spans),
            slots: take_exact(slots),
            slot_spans: take_exact(slot_spans),
            debug_records: take_exact(debug_records),
        })
    }

    fn block(&mut self) -> Result<()> {
        let span = self.here();
        let name = match self.peek() {
            Kind::Label => match LocalName::of_label(self.tokens.source, span) {
                Some(name) => {
                    self.skip();
                    Some((name, span))
                }
                None => return malformed!(span, "the number in {} is too large", self.quote(span)),
            },
            _ => None,
        };
        self.begin_block(name, span)?;
        while !self.skim_code()? {
            if self.at(Kind::DebugRecord) {
                self.debug_record()?;
            } else if self.instruction()?.is_terminator() {
                break;
            }
        }
        Ok(())
    }

    /// Starts a block at `span`, which is its label or its first token.
    #[inline(always)]
    pub(super) fn begin_block(
        &mut self,
        name: Option<(LocalName, Span)>,
        span: Span,
    ) -> Result<()> {
        let index = self.body.blocks.len() as u32;
        self.define_local(name, Slot::Block(index), TypeId::LABEL, span)?;
        let first_instruction = self.body.instructions.len() as u32;
        self.body.blocks.push(Block { start: span.start(), first_instruction });
        Ok(())
    }
}

/// Empties a reusable pool into one with no spare room. A giant pool is not worth holding twice.
fn take_exact<T: Copy>(pool: &mut Vec<T>) -> Vec<T> {
    const GIANT_BYTES: usize = 1 << 20;
    if size_of_val(pool.as_slice()) < GIANT_BYTES {
        let exact = pool.clone();
        pool.clear();
        return exact;
    }
    pool.shrink_to_fit();
    std::mem::take(pool)
}
