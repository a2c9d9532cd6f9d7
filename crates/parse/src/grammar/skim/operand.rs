//! Types and values. Those that are not the commonest are handed to the grammar.

use irscore_ir::raw::{ConstantId, PackedSlot, Slot, TypeId};
use irscore_ir::{Name, Span};

use super::Bytes;
use crate::grammar::instruction::Operand;
use crate::grammar::scope::LocalId;
use crate::grammar::{LocalName, Parser};
use crate::lex::{scan, search, text};

impl<'a> Parser<'a> {
    /// A type that has values. The caller requires something after it that is no suffix of a type,
    /// and that no token runs on through.
    #[inline(always)]
    pub(super) fn skim_type(&mut self, text: &mut Bytes<'a>) -> Option<TypeId> {
        if text.eat("ptr") {
            Some(TypeId::PTR)
        } else if text.eat("i64") {
            Some(TypeId::I64)
        } else if text.eat("i8") {
            Some(TypeId::I8)
        } else if text.eat("i32") {
            Some(TypeId::I32)
        } else {
            text.lend(|text| self.skim_other_type(text))
        }
    }

    #[inline(never)]
    fn skim_other_type(&mut self, text: &mut Bytes<'a>) -> Option<TypeId> {
        if let Some(ty) = text.attempt(|text| self.skim_type_name(text)) {
            return self.has_values(ty).then_some(ty);
        }
        let spelling = short_type_spelling(text.0);
        if let Some((key, len)) = spelling
            && let Some(ty) = self.recent.types.get(key)
        {
            return text.advance(len).map(|()| ty);
        }
        let start = self.offset_of(*text);
        let ty = self.defer(text, Self::ty).filter(|&ty| self.has_values(ty))?;
        let read = (self.offset_of(*text) - start) as usize;
        Some(match spelling {
            Some((key, len)) if len == read => self.recent.types.set(key, ty),
            _ => ty,
        })
    }

    #[inline(always)]
    fn skim_type_name(&self, text: &mut Bytes<'a>) -> Option<TypeId> {
        text.require("%")?;
        self.draft.type_names.get(&skim_name(text)?).map(|named| named.ty)
    }

    /// `%1` or `%name`.
    #[inline(always)]
    pub(super) fn skim_local_name(&self, text: &mut Bytes<'a>) -> Option<(LocalName, Span)> {
        let start = self.offset_of(*text);
        text.require("%")?;
        let name = self.skim_bare_name(text)?;
        Some((name, Span::new(start, self.offset_of(*text))))
    }

    /// A local's number or name, without a sigil.
    #[inline(always)]
    pub(super) fn skim_bare_name(&self, text: &mut Bytes<'a>) -> Option<LocalName> {
        if text.peek()?.is_ascii_digit() {
            return text.number().map(LocalName::Number);
        }
        let start = self.offset_of(*text);
        text.name().map(|_| LocalName::Text(Span::new(start, self.offset_of(*text))))
    }

    /// A use of a local of type `ty`.
    #[inline(always)]
    pub(super) fn skim_local(
        &mut self,
        text: &mut Bytes<'a>,
        ty: TypeId,
    ) -> Option<(LocalId, PackedSlot)> {
        let (name, span) = self.skim_local_name(text)?;
        let id = self.scope.id(name, self.tokens.source);
        let (slot, found) = self.scope.mention(id, &self.body, ty, span);
        (found == ty).then_some((id, slot))
    }

    /// Reads and records a block, after `lead`.
    #[inline(always)]
    pub(super) fn skim_destination(&mut self, text: &mut Bytes<'a>, lead: &str) -> Option<()> {
        text.require(lead)?;
        let start = self.offset_of(*text);
        let (_, slot) = self.skim_local(text, TypeId::LABEL)?;
        self.push_slot(slot, Span::new(start, self.offset_of(*text)));
        Some(())
    }

    /// A value of type `ty`. The caller requires something after it that no token runs on through.
    #[inline(always)]
    pub(super) fn skim_value(&mut self, text: &mut Bytes<'a>, ty: TypeId) -> Option<Operand> {
        let (start, mut after) = (self.offset_of(*text), *text);
        let slot = if let [b'%', b'0'..=b'9', ..] = text.0
            && after.eat("%")
            && let Some(number) = after.number()
            && let Some(slot) = self.scope.known(number, &self.body, ty)
        {
            *text = after;
            slot
        } else if text.peek()? == b'%' {
            text.lend(|text| self.skim_other_local(text, ty))?
        } else {
            Slot::Constant(text.lend(|text| self.skim_constant(text, ty))?).pack()
        };
        Some(Operand { ty, slot, span: Span::new(start, self.offset_of(*text)) })
    }

    #[inline(never)]
    fn skim_other_local(&mut self, text: &mut Bytes<'a>, ty: TypeId) -> Option<PackedSlot> {
        self.skim_local(text, ty).map(|(_, slot)| slot)
    }

    #[inline(never)]
    fn skim_constant(&mut self, text: &mut Bytes<'a>, ty: TypeId) -> Option<ConstantId> {
        let is_integer = self.types().is_integer(ty);
        let value = match text.peek()? {
            b'0'..=b'9' if is_integer && let Some(number) = text.number() => number.into(),
            b'n' if ty == TypeId::PTR && text.eat("null") => 0,
            b'f' if ty == TypeId::I1 && text.eat("false") => 0,
            b't' if ty == TypeId::I1 && text.eat("true") => 1,
            _ => return self.skim_rarer_constant(text, ty),
        };
        Some(self.small_number(ty, value))
    }

    #[inline(never)]
    fn skim_rarer_constant(&mut self, text: &mut Bytes<'a>, ty: TypeId) -> Option<ConstantId> {
        let start = self.offset_of(*text);
        if ty == TypeId::PTR
            && let Some(name) =
                text.attempt(|text| text.require("@").and_then(|()| skim_name(text)))
        {
            return self.address_of(name, ty, Span::new(start, self.offset_of(*text))).ok();
        }
        self.defer(text, |parser| parser.constant(ty))
    }

    /// Reads and records a value of type `ty`.
    #[inline(always)]
    pub(super) fn skim_operand(&mut self, text: &mut Bytes<'a>, ty: TypeId) -> Option<Operand> {
        let operand = self.skim_value(text, ty)?;
        self.push_slot(operand.slot, operand.span);
        Some(operand)
    }

    #[inline(always)]
    pub(super) fn skim_typed_operand(&mut self, text: &mut Bytes<'a>) -> Option<Operand> {
        let ty = self.skim_type(text)?;
        text.require(" ")?;
        self.skim_operand(text, ty)
    }
}

/// The name of a type or a global, after its sigil.
#[inline(always)]
fn skim_name<'a>(text: &mut Bytes<'a>) -> Option<Name<'a>> {
    text.name().map(|written| Name::from_text(text::without_quotes(written).into()))
}

/// The text that a type would take up if nothing is nested in it, if that is under 16 bytes. It is
/// given as a key, with its length.
#[inline(always)]
fn short_type_spelling(text: &[u8]) -> Option<(u128, usize)> {
    let window: &[u8; 16] = text.first_chunk()?;
    let len = match window[0] {
        b'{' => search::run_before(window, b'}') + 1,
        b'[' => search::run_before(window, b']') + 1,
        b'<' => search::run_before(window, b'>') + 1,
        _ => scan::short_run(scan::word_at(window, 0)?, b'-')?.1,
    };
    Some((text::short_key(window, len)?, len))
}
