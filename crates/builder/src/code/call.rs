//! `call`, `invoke` and `callbr`.

use irscore_ir::Span;
use irscore_ir::raw::{AttributeListId, Detail, Slot, TypeId};

use super::{Head, Operand};
use crate::{Builder, Result};

/// What a call has besides its other operands.
#[derive(Clone, Copy)]
pub struct CallSite {
    /// What it calls.
    pub callee: Operand,
    /// The type of function that it calls.
    pub ty: TypeId,
    /// How many of its operands are arguments.
    pub argument_count: usize,
    /// Its attributes.
    pub attributes: AttributeListId,
    /// Its convention, tail marker and bundles.
    pub detail: Detail,
}

impl Builder<'_> {
    /// A call, whose `operands` are its arguments, the inputs of its bundles and its destinations.
    #[inline(always)]
    pub fn call(&mut self, head: Head, site: &CallSite, operands: &[Operand]) -> Result<TypeId> {
        let result = self.call_result(head, site, operands)?;
        self.suitable_call(head, site, operands, result)
    }

    /// The type of that call's result, if its arguments suit its type.
    #[inline(always)]
    pub fn call_result(&self, head: Head, site: &CallSite, operands: &[Operand]) -> Result<TypeId> {
        let arguments = operands[..site.argument_count].iter().map(|argument| argument.ty);
        let Some(result) = self.types().result_of_call(site.ty, arguments) else {
            let span = Span::new(site.callee.span.start(), head.span.end());
            return malformed!(
                span,
                "the arguments do not suit the type {}",
                self.quote_type(site.ty)
            );
        };
        Ok(result)
    }

    /// Adds a call whose arguments are known to suit its type, which has this `result`.
    #[inline(always)]
    pub fn suitable_call(
        &mut self,
        head: Head,
        site: &CallSite,
        operands: &[Operand],
        result: TypeId,
    ) -> Result<TypeId> {
        if let Slot::InlineAsm(asm) = site.callee.slot.unpack() {
            self.check_asm(asm, site.ty, site.callee.span)?;
        }
        self.check_fast_math(head, result)?;
        self.push_operands(operands);
        self.push_operand(site.callee);
        self.push(Slot::Number(site.argument_count as u32));
        self.push(Slot::Type(site.ty));
        if site.attributes != AttributeListId::EMPTY {
            self.push(Slot::Attributes(site.attributes));
        }
        self.add_detailed(head, result, &site.detail)
    }
}
