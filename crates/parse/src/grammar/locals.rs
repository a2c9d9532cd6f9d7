//! Uses and definitions of one function's values and blocks.

use irscore_ir::Span;
use irscore_ir::raw::{PackedSlot, Slot, TypeId};

use super::Parser;
use super::scope::{LocalId, LocalName, State};
use crate::failure::Result;
use crate::lex::Kind;

impl Parser<'_> {
    /// A value of type `ty`.
    #[inline(always)]
    pub(super) fn value(&mut self, ty: TypeId) -> Result<PackedSlot> {
        match self.peek() {
            Kind::LocalNumber | Kind::LocalName if self.scope.is_open => Ok(self.local(ty)?.1),
            _ => self.constant(ty).map(|constant| Slot::Constant(constant).pack()),
        }
    }

    /// A type and a value that is no operand, and so is only checked.
    pub(super) fn unrecorded_value(&mut self) -> Result<PackedSlot> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// The name or number of the next token, a local, which it takes.
    #[inline(always)]
    pub(super) fn local_name(&mut self) -> Result<LocalName> {
        if self.at(Kind::LocalNumber) {
            return self.sigil_number().map(LocalName::Number);
        }
        let span = self.here();
        self.skip();
        Ok(LocalName::Text(Span::new(span.start() + 1, span.end())))
    }

    /// Reads a use of a local as a value of type `ty`.
    #[inline(never)]
    fn local(&mut self, ty: TypeId) -> Result<(LocalId, PackedSlot)> {
        let span = self.here();
        let name = self.local_name()?;
        let id = self.scope.id(name, self.tokens.source);
        let (slot, found) = self.scope.mention(id, &self.body, ty, span);
        self.check_type(found, ty, span).map(|()| (id, slot))
    }

    /// The block that a `phi` names.
    pub(super) fn incoming_block(&mut self) -> Result<Slot> {
        if !matches!(self.peek(), Kind::LocalNumber | Kind::LocalName) {
            return self.expected("a block");
        }
        Ok(self.local(TypeId::LABEL)?.0.incoming_block())
    }

    /// Gives `name`, or else the next number, to a parameter, block or instruction at `span`.
    #[inline(always)]
    pub(super) fn define_local(
        &mut self,
        name: Option<(LocalName, Span)>,
        slot: Slot,
        ty: TypeId,
        span: Span,
    ) -> Result<()> {
        if let Some((LocalName::Number(number), _)) = name
            && self.scope.define_next(number, slot)
        {
            return Ok(());
        }
        self.define_any_local(name, slot.pack(), ty, span)
    }

    #[inline(never)]
    fn define_any_local(
        &mut self,
        name: Option<(LocalName, Span)>,
        slot: PackedSlot,
        ty: TypeId,
        span: Span,
    ) -> Result<()> {
        let (source, span) = (self.tokens.source, name.map_or(span, |(_, span)| span));
        let name = match name.map(|(name, _)| name) {
            Some(LocalName::Number(number)) => {
                LocalName::Number(self.take_number(Some(number), span)?)
            }
            Some(name @ LocalName::Text(text)) if source[text.range()] != *b"\"\"" => name,
            _ => LocalName::Number(self.take_number(None, span)?),
        };
        let id = self.scope.id(name, source);
        match self.scope.define(id, slot) {
            State::Unseen => Ok(()),
            State::Awaited(first_use) => self.check_type(ty, first_use.ty, first_use.span),
            State::Defined => malformed!(span, "redefinition of {}", self.quote(span)),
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
                self.quote(span)
            );
            self.introduced(18, span, "a gap in the numbers of values");
        }
        self.scope.next_number = number + 1;
        ensure!(number <= u32::MAX.into(), span, "no number is left for this value");
        Ok(number as u32)
    }

    /// At the end of the body that starts at `brace`, patches the uses that preceded definitions.
    pub(super) fn resolve_locals(&mut self, brace: Span) -> Result<()> {
        if let Some(first_use) = self.scope.first_undefined() {
            let what = if first_use.ty == TypeId::LABEL { "label" } else { "value" };
            return self.draft.undefined(what, first_use.span);
        }
        let are_blocks = self.scope.patch(&mut self.body.slots).is_some();
        ensure!(are_blocks, brace, "a 'phi' in this function takes a value from what is no block");
        Ok(())
    }
}
