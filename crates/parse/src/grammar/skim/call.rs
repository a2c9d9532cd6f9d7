//! Calls, and the attributes of their results and arguments.

use irscore_ir::raw::{Slot, TypeId};
use irscore_ir::{Opcode, Qualifier, Qualifiers, Span};

use super::Bytes;
use crate::grammar::Parser;
use crate::grammar::attribute::FIRST_FAR_GROUP;
use crate::lex::{Argument, Attribute, Kind, Position};

impl<'a> Parser<'a> {
    /// A `call` or an `invoke` without flags, a written function type or bundles.
    #[inline(always)]
    pub(super) fn skim_call(
        &mut self,
        opcode: Opcode,
        text: &mut Bytes<'a>,
        qualifiers: &mut Qualifiers,
    ) -> Option<TypeId> {
        if text.eat("fastcc ") {
            qualifiers.insert(Qualifier::CallingConvention);
        }
        text.lend(|text| self.skim_from_result(opcode, text))
    }

    #[inline(never)]
    fn skim_from_result(&mut self, opcode: Opcode, rest: &mut Bytes<'a>) -> Option<TypeId> {
        let text = &mut { *rest };
        (self.draft.target.program_space == 0).then_some(())?;
        let (mut result, mut attribute_count) = (TypeId::VOID, 0);
        if !text.eat("void ") {
            attribute_count = self.skim_attributes(text, Position::Result)?;
            result = self.skim_type(text)?;
            self.check_result_type(result, Span::default()).ok()?;
            text.require(" ")?;
        }
        let callee = self.skim_value(text, TypeId::PTR)?;
        text.require("(")?;
        let mut more = !text.eat(")");
        while more {
            let ty = self.skim_type(text).filter(|&ty| ty != TypeId::METADATA)?;
            text.require(" ")?;
            attribute_count += self.skim_attributes(text, Position::Parameter)?;
            self.skim_operand(text, ty)?;
            self.type_stack.push(ty);
            more = text.eat(", ");
            (more || text.eat(")")).then_some(())?;
        }
        let group = match text.eat(" #") {
            true => Some(text.number().filter(|&number| number < FIRST_FAR_GROUP)?),
            false => None,
        };
        if opcode == Opcode::Invoke {
            self.skim_destination(text, "\n          to label ")?;
            self.skim_destination(text, " unwind label ")?;
        }
        let argument_count = self.type_stack.len() as u32;
        let ty = self.pop_function_type(result, 0, false);
        self.push_callee((callee.slot, callee.span), ty, argument_count, attribute_count);
        if let Some(group) = group {
            self.push_detail(Slot::AttributeGroup(group));
        }
        *rest = *text;
        Some(result)
    }

    /// Attributes that take nothing, a number or a type, each with a space after it. Gives their
    /// number.
    #[inline(always)]
    fn skim_attributes(&mut self, text: &mut Bytes<'a>, position: Position) -> Option<u32> {
        let (mut seen, mut count) = (0, 0);
        while text.peek()?.is_ascii_lowercase() {
            let mut after = *text;
            let Some(Kind::Attribute(attribute)) = after.keyword() else { break };
            *text = after;
            let is_known = attribute.since() <= self.draft.arena.release.major();
            // The grammar knows which attributes stand for one another.
            let is_plain = seen & attribute.bit() == 0 && attribute != Attribute::NO_CAPTURE;
            (attribute.suits(position) && is_known && is_plain).then_some(())?;
            match attribute.argument() {
                Argument::None => {}
                Argument::Alignment if text.eat(" ") => text.alignment()?,
                Argument::Count if text.eat("(") => text.number().and(text.require(")"))?,
                Argument::Type if text.eat("(") => self.skim_type(text).and(text.require(")"))?,
                _ => return None,
            }
            text.require(" ")?;
            (seen, count) = (seen | attribute.bit(), count + 1);
        }
        Some(count)
    }
}
