//! The intrinsics that reach into a stack frame.

use irscore_ir::Opcode;
use irscore_ir::Version::*;
use irscore_ir::raw::{Function, PackedSlot};
use irscore_ir::tables::attribute::AttributeKind::Preallocated;

use super::IntrinsicCall;
use crate::code::{Code, Instruction};
use crate::constants::Through;
use crate::fault::Check;

const SETUP: &str = "call.preallocated.setup";

impl<'m> IntrinsicCall<'_, '_, 'm> {
    pub(super) fn check_frame_intrinsic(&self) -> Check {
        match self.name {
            "stackprotector" => self.needs(
                self.slot_behind(self.argument(1))?.is_some(),
                "an 'alloca' as its second argument",
            ),
            "localescape" => self.check_escape(),
            "localrecover" => self.check_recovery(),
            "get.dynamic.area.offset" if self.version >= V21 => {
                let layout = &self.arena.header.layout;
                let is_as_wide = self.types.width(self.result_type())
                    == Some(layout.pointer_bits(layout.alloca_space).0);
                self.needs(is_as_wide, "a result as wide as a pointer into the stack")
            }
            SETUP => self.check_setup(),
            "call.preallocated.arg" | "call.preallocated.teardown" => {
                self.needs(
                    self.intrinsic_behind(self.argument(0)) == SETUP,
                    "a token from 'llvm.call.preallocated.setup'",
                )?;
                self.needs(
                    self.name.ends_with("teardown") || self.call_has(self.call, Preallocated),
                    "the attribute 'preallocated'",
                )
            }
            "callbr.landingpad" => self.check_asm_landing(),
            _ => Ok(()),
        }
    }

    /// The `alloca` that `pointer` is a cast of.
    pub(super) fn slot_behind(&self, pointer: PackedSlot) -> Check<Option<Instruction<'m>>> {
        Ok(self
            .definition(self.strip(pointer, Through::Casts)?)
            .filter(|it| it.opcode == Opcode::Alloca))
    }

    fn check_escape(&self) -> Check {
        let (entry, index) = (self.body.instruction_range(0), self.call.at.index);
        self.needs(entry.contains(&index), "to be in the entry block")?;
        let mut earlier = (0..index).rev().filter_map(|it| self.call_at(it));
        self.needs(
            earlier.all(|it| self.intrinsic_of(&it) != self.name),
            "to be called only once in a function",
        )?;
        for &argument in self
            .call
            .arguments
            .iter()
            .filter(|it| !it.constant().is_some_and(|it| self.is_null(it)))
        {
            let is_static = |it: Instruction<'m>| {
                entry.contains(&it.index) && self.integer_at(it.operands[0]).is_some()
            };
            self.needs(
                self.slot_behind(argument)?.is_some_and(is_static),
                "'alloca's of a fixed size in the entry block",
            )?;
        }
        Ok(())
    }

    fn check_recovery(&self) -> Check {
        let owner = self
            .strip(self.argument(0), Through::Casts)?
            .constant()
            .and_then(|it| self.function_at(it));
        let Some(owner) = owner.filter(|it| !it.body.blocks.is_empty()) else {
            return self.needs(false, "a function that is defined in this module");
        };
        let count =
            self.memos.escaped_counts.get(owner.global.symbol, || self.escaped_count(owner));
        // LLVM counts in 32 bits, so -1 passes.
        let needed = (self.unsigned(2) as u32).wrapping_add(1) as usize;
        self.needs(needed <= count, "the index of a slot that the function lets escape")
    }

    fn escaped_count(&self, function: &'m Function) -> usize {
        let code = Code::new(self, function);
        let mut calls = function.body.instruction_range(0).filter_map(|it| code.call_at(it));
        calls.find(|it| code.intrinsic_of(it) == "localescape").map_or(0, |it| it.arguments.len())
    }

    fn check_setup(&self) -> Check {
        let Some(count) = self.integer_at(self.argument(0)).map(|it| it.unsigned) else {
            return self.needs(false, "a constant");
        };
        let (token, mut is_used) = (self.call.at.value(), false);
        self.check_uses(token, |user, _| {
            let Some(call) = self.call_at(user.index) else {
                return self.needs(false, "to be used only by calls");
            };
            match self.intrinsic_of(&call) {
                "call.preallocated.teardown" => Ok(()),
                "call.preallocated.arg" => {
                    let index = self.integer_at(call.arguments[1]);
                    self.needs(
                        index.is_some_and(|it| it.unsigned < count),
                        "a count above the constant index of each argument",
                    )
                }
                _ => {
                    let marked = (0..call.arguments.len())
                        .filter(|&at| self.argument_has(&call, at, Preallocated));
                    self.needs(!std::mem::replace(&mut is_used, true), "to serve only one call")?;
                    self.needs(
                        count > 0 && marked.count() as u64 == count,
                        "the count of the call's 'preallocated' arguments",
                    )?;
                    self.needs(
                        self.bundle(&call, "preallocated") == Some(&[token]),
                        "its token in the call's 'preallocated' bundle",
                    )
                }
            }
        })
    }

    fn check_asm_landing(&self) -> Check {
        let block = self.block_of(self.call.at.index);
        let is_first = self.body.instruction_range(block).start == self.call.at.index;
        self.needs(is_first, "to come first in its block")?;
        let source = self.sole_predecessor(block).map(|it| self.terminator(it));
        let source =
            source.filter(|it| it.opcode == Opcode::CallBr && it.value() == self.argument(0));
        let is_indirect = |it: Instruction<'m>| {
            it.operands[it.facts.argument_count()].block() != Some(block)
                || self.predecessors(block).len() > 1
        };
        self.needs(
            source.is_some_and(is_indirect),
            "the 'callbr' whose indirect edge alone enters its block",
        )
    }
}
