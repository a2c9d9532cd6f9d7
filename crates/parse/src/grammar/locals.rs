//! Uses and definitions of one function's values and blocks.

use irscore_builder::{Operand, Result};
use irscore_ir::Span;
use irscore_ir::Version::*;
use irscore_ir::raw::{PackedSlot, Slot, Text, TypeId};

use super::Parser;
use super::combinators::{Mismatch, Wanted};
use super::scope::{LocalId, LocalName, State};
use crate::lex::{Cursor, Kind, Lookahead, search, text};

/// LLVM cuts a longer name short, and then refuses it for not being the one that was written.
const LONGEST_NAME: usize = 1024;

/// The name that a local is defined with, if any, and its span.
pub(super) type DefinedName = Option<(LocalName, Span)>;

/// The name in the label that is next, and where the label ends.
#[inline(always)]
pub(super) fn label_at(input: &Cursor<'_>) -> Option<(LocalName, u32)> {
    let named =
        |len| (LocalName::Text(Span::new(input.offset(), input.offset() + len as u32)), len);
    if let Some(text) = input.lookahead() {
        if let Some((number, rest)) = text.three_digits()
            && rest.peek() == b':'
        {
            return Some((LocalName::Number(number), rest.offset() + 1));
        }
        if let Some((_, rest)) = text.short_name()
            && rest.peek() == b':'
        {
            return Some((
                LocalName::Text(Span::new(input.offset(), rest.offset())),
                rest.offset() + 1,
            ));
        }
    }
    let (name, len) = match input.digits(0) {
        Some((number, len)) if input.rest().get(len) == Some(&b':') => {
            (LocalName::Number(number.try_into().ok()?), len)
        }
        // A label, unlike other names, can start with a digit.
        Some(_) if let (Kind::Label, text) = input.token() => named(text.len() - 1),
        _ => named(input.name_length(0)?),
    };
    (input.rest().get(len) == Some(&b':')).then_some((name, input.offset() + len as u32 + 1))
}

impl Parser<'_> {
    /// A value of type `ty`.
    #[inline(always)]
    pub(super) fn operand(&mut self, ty: TypeId) -> Result<Operand> {
        let start = self.offset();
        let slot = match self.peek() {
            b'%' => self.known_local(ty).map_or_else(|| self.other_local(ty), Ok)?,
            _ => Slot::Constant(self.constant(ty)?).pack(),
        };
        Ok(Operand { slot, ty, span: self.since(start) })
    }

    /// A type, and a value of that type.
    #[inline(always)]
    pub(super) fn typed_operand(&mut self) -> Result<Operand> {
        let ty = if self.input.eat_up_to_sigil("ptr %") { TypeId::PTR } else { self.ty()? };
        self.operand(ty)
    }

    /// `%block`.
    #[inline(always)]
    pub(super) fn block_operand(&mut self) -> Result<Operand> {
        let start = self.offset();
        Ok(Operand { slot: self.block_slot()?, ty: TypeId::LABEL, span: self.since(start) })
    }

    #[inline(never)]
    fn block_slot(&mut self) -> Result<PackedSlot> {
        if let Some((number, rest)) =
            self.input.lookahead().and_then(|it| it.skip("%")?.three_digits())
            && let Some(id) = self.scope.id_of_near_number(number)
            && let Some(slot) =
                self.scope.mention_block(id, Span::new(self.offset(), rest.offset()))
        {
            self.input.catch_up(rest, "");
            return Ok(slot);
        }
        self.any_block_slot()
    }

    #[inline(never)]
    fn any_block_slot(&mut self) -> Result<PackedSlot> {
        if !self.at("%") {
            return self.expected("a block");
        }
        let (start, id) = (self.offset(), self.local_id()?);
        match self.scope.mention_block(id, self.since(start)) {
            Some(slot) => Ok(slot),
            None => self.no_block(id, start),
        }
    }

    #[cold]
    fn no_block(&mut self, id: LocalId, start: u32) -> Result<PackedSlot> {
        self.use_local(id, TypeId::LABEL, start)?;
        malformed!(self.since(start), "{} is no block", self.builder.quote(self.since(start)))
    }

    /// The name or number after the `%` that is next, which it takes.
    #[inline(always)]
    fn local_name(&mut self) -> Result<LocalName> {
        let Some(len) = self.input.name_length(1) else {
            return self
                .sigil_number()?
                .map_or_else(|| self.expected("a value"), |it| Ok(LocalName::Number(it)));
        };
        let span = self.take(1 + len);
        Ok(LocalName::Text(Span::new(span.start() + 1, span.end())))
    }

    /// Takes the local that is next, and gives its place in the scope.
    #[inline(always)]
    fn local_id(&mut self) -> Result<LocalId> {
        if let Some(text) = self.input.after_sigil() {
            if let Some((number, rest)) = text.few_digits() {
                self.input.catch_up(rest, "");
                return Ok(self.scope.id(LocalName::Number(number), self.input.source));
            }
            if let Some((key, rest)) = text.short_name() {
                self.input.catch_up(rest, "");
                return Ok(self.scope.id_of_short_name(key));
            }
        }
        self.any_local_id()
    }

    #[inline(never)]
    fn any_local_id(&mut self) -> Result<LocalId> {
        self.local_name().map(|name| self.scope.id(name, self.input.source))
    }

    /// Takes a local if it has been defined with the type `ty`, as most have.
    #[inline(never)]
    fn known_local(&mut self, ty: TypeId) -> Option<PackedSlot> {
        let Some((number, rest)) = self.input.after_sigil()?.three_digits() else {
            return self.known_name(ty);
        };
        self.take_typed(self.scope.numbered(number)?, ty, rest)
    }

    #[inline(never)]
    fn known_name(&mut self, ty: TypeId) -> Option<PackedSlot> {
        let text = self.input.after_sigil()?;
        match text.short_run() {
            Some((key, rest)) if !text.peek().is_ascii_digit() => {
                self.take_typed(self.scope.named(key)?, ty, rest)
            }
            _ => self.known_long_local(ty),
        }
    }

    #[inline(never)]
    fn known_long_local(&mut self, ty: TypeId) -> Option<PackedSlot> {
        if let Some((number, rest)) = self.input.after_sigil()?.digits() {
            return self.take_typed(self.scope.numbered(number)?, ty, rest);
        }
        let text = &self.input.rest()[1..];
        let name = &text[..search::plain_name(text)?];
        let slot = self.scope.named_otherwise(name).filter(|&it| self.builder.has_type(it, ty))?;
        self.input.advance(1 + name.len());
        Some(slot)
    }

    #[inline(always)]
    fn take_typed(
        &mut self,
        slot: PackedSlot,
        ty: TypeId,
        rest: Lookahead<'_>,
    ) -> Option<PackedSlot> {
        if !self.builder.has_type(slot, ty) {
            return None;
        }
        self.input.catch_up(rest, "");
        Some(slot)
    }

    #[inline(never)]
    fn other_local(&mut self, ty: TypeId) -> Result<PackedSlot> {
        let (start, id) = (self.offset(), self.local_id()?);
        self.use_local(id, ty, start)
    }

    #[inline(always)]
    fn use_local(&mut self, id: LocalId, ty: TypeId, start: u32) -> Result<PackedSlot> {
        if !self.scope.is_open {
            return Mismatch { offset: start, wanted: Wanted::Thing("a constant") }
                .refuse(self.input.source);
        }
        let (slot, span) = (self.scope.slot(id), self.since(start));
        let (slot, found) = match self.builder.type_of_local(slot) {
            Some(found) => (slot, found),
            None => self.scope.mention(id, ty, span),
        };
        self.builder.check_type(found, ty, span).map(|()| slot)
    }

    /// The `%name` that is next, if any.
    #[inline(always)]
    pub(super) fn defined_local(&mut self) -> Result<DefinedName> {
        let start = self.offset();
        Ok(if self.at("%") { Some((self.local_name()?, self.since(start))) } else { None })
    }

    /// Gives `name`, or else the next number, to a parameter, block or instruction at `span`.
    #[inline(always)]
    pub(super) fn define_local(
        &mut self,
        name: DefinedName,
        slot: Slot,
        ty: TypeId,
        span: Span,
    ) -> Result<()> {
        match name {
            Some((LocalName::Number(number), _)) if self.scope.define_next(number, slot) => Ok(()),
            _ => self.define_any_local(name, slot.pack(), ty, span),
        }
    }

    #[inline(never)]
    fn define_any_local(
        &mut self,
        written: DefinedName,
        slot: PackedSlot,
        ty: TypeId,
        span: Span,
    ) -> Result<()> {
        let (source, span) = (self.input.source, written.map_or(span, |(_, span)| span));
        let name = match written.map(|(name, _)| name) {
            Some(LocalName::Number(number)) => {
                LocalName::Number(self.take_number(Some(number), span)?)
            }
            Some(name @ LocalName::Text(at)) if !name.is_empty(source) => {
                let fits = at.range().len() <= LONGEST_NAME
                    || text::unquote(&source[at.range()]).len() <= LONGEST_NAME;
                ensure!(fits, span, "a local's name can have at most {LONGEST_NAME} bytes");
                if self.builder.is_full() && !slot.is_like(Slot::Argument(0)) {
                    let text = self.kept_name(written);
                    self.builder.name_local(slot, text);
                }
                name
            }
            _ => LocalName::Number(self.take_number(None, span)?),
        };
        let id = self.scope.id(name, source);
        match self.scope.define(id, slot) {
            State::Unseen => Ok(()),
            State::Awaited(first_use) => {
                let is_false_block = ty == TypeId::LABEL && !slot.is_like(Slot::Block(0));
                ensure!(
                    !is_false_block,
                    first_use.span,
                    "{} is no block",
                    self.builder.quote(first_use.span)
                );
                self.builder.check_type(ty, first_use.ty, first_use.span)
            }
            State::Defined => malformed!(span, "redefinition of {}", self.builder.quote(span)),
        }
    }

    /// A local's name as the IR keeps it.
    pub(super) fn kept_name(&mut self, name: DefinedName) -> Text {
        match name {
            Some((LocalName::Text(span), _)) if self.builder.is_full() => {
                self.builder.arena.text(text::unquote(&self.input.source[span.range()]))
            }
            _ => Text::EMPTY,
        }
    }

    #[inline(always)]
    fn take_number(&mut self, written: Option<u32>, span: Span) -> Result<u32> {
        let next = self.scope.next_number;
        let number = written.map_or(next, u64::from);
        if number != next {
            ensure!(
                number > next,
                span,
                "{} must be numbered '%{next}' or greater",
                self.builder.quote(span)
            );
            self.builder.introduced(V18, span, "a gap in the numbers of values");
        }
        self.scope.next_number = number + 1;
        ensure!(number <= u32::MAX.into(), span, "no number is left for this value");
        Ok(number as u32)
    }
}
