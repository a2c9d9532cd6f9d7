//! Inline asm: its constraints against the call.

use irscore_ir::Opcode;
use irscore_ir::raw::{AsmOption, Slot};
use irscore_ir::tables::attribute::AttributeKind::ElementType;

use super::{Call, Code};
use crate::fault::Check;

impl<'m> Code<'_, 'm> {
    pub(super) fn check_asm(&self, call: &Call<'m>) -> Check {
        let Slot::InlineAsm(id) = call.callee.unpack() else { return Ok(()) };
        let asm = self.arena.interned.asm[id];
        let (mut arguments, mut labels) = (call.arguments.iter().enumerate(), 0);
        for constraint in self.string(asm.constraints).split(|&byte| byte == b',') {
            let is_indirect = match constraint {
                [b'!', ..] => {
                    labels += 1;
                    continue;
                }
                [b'*', ..] | [b'=', b'*', ..] => true,
                [] | [b'~' | b'=', ..] => continue,
                _ => false,
            };
            let Some((index, &argument)) = arguments.next() else { break };
            let has_type = self.parameter_has(call.attributes, index, ElementType);
            require!(
                !is_indirect || has_type && self.types.is_pointer(self.type_of(argument)),
                "argument {} is indirect, so it must be a pointer with 'elementtype'",
                index + 1
            );
            require!(
                is_indirect || !has_type,
                "argument {} has 'elementtype', but no indirect constraint",
                index + 1
            );
        }
        if call.at.opcode != Opcode::CallBr {
            require!(labels == 0, "only a 'callbr' can have label constraints");
            return Ok(());
        }
        require!(!asm.options.contains(AsmOption::Unwind), "the asm of a 'callbr' cannot unwind");
        let wanted = self.successors(call.at).count() - 1;
        require!(
            labels == wanted,
            "a 'callbr' needs a label constraint for each indirect target: {wanted}, not {labels}"
        );
        Ok(())
    }
}
