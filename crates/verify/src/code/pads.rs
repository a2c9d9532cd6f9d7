//! Exception pads: where each may stand, and which edges may enter it.

use std::ops::Range;

use irscore_ir::Opcode::{self, *};
use irscore_ir::raw::{ConstantData, PackedSlot, TypeData, TypeId};
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::{Property, Qualifier};

use super::{Code, Instruction};
use crate::checker::follow;
use crate::fault::{Check, Fault};

pub(super) const FUNCLET_PADS: &[Opcode] = &[CatchPad, CleanupPad];

impl<'m> Code<'_, 'm> {
    pub(super) fn check_pad(&self, at: Instruction<'m>, range: &Range<usize>) -> Check {
        let opcode = at.opcode;
        self.check_personality(at)?;
        require!(range.start > 0, "the entry block cannot hold a '{opcode}'");
        require!(
            at.index == range.start || self.body.instructions[at.index - 1].opcode == Phi,
            "only phis can come before a '{opcode}' in its block"
        );
        if opcode == LandingPad {
            return self.check_landing_pad(at);
        }
        self.has_funclets.set(true);
        let parent = at.operands[0];
        if opcode == CatchPad {
            require!(
                self.is_result_of(parent, &[CatchSwitch]),
                "a 'catchpad' must be within a 'catchswitch'"
            );
        } else {
            require!(
                self.is_none(parent) || self.is_result_of(parent, FUNCLET_PADS),
                "a '{opcode}' must be within 'none', a 'catchpad' or a 'cleanuppad'"
            );
        }
        if opcode == CatchSwitch {
            let mut handlers = self
                .successors(at)
                .take(at.operands.len() - 1 - self.unwind_target(at).iter().count());
            let is_handler = |block| self.pad_of(block).is_some_and(|it| it.opcode == CatchPad);
            require!(
                handlers.all(is_handler),
                "each handler of a 'catchswitch' must be a 'catchpad'"
            );
            return Ok(());
        }
        let outermost = follow(at.value(), |it| {
            Ok(self.parent_of(it).filter(|_| self.is_result_of(it, &[CleanupPad])))
        })?;
        require!(outermost.is_some(), "a '{opcode}' cannot be within itself");
        self.check_uses(at.value(), |user, _| {
            let is_known = matches!(
                user.opcode,
                Call | Invoke | CleanupPad | CatchSwitch | CleanupRet | CatchRet
            );
            require!(is_known, "'{}' cannot use a '{opcode}'", user.opcode);
            Ok(())
        })
    }

    fn check_personality(&self, at: Instruction<'m>) -> Check {
        let has_personality = self.function.global.properties.contains(Property::Personality);
        require!(has_personality, "a function with a '{}' needs a personality", at.opcode);
        Ok(())
    }

    fn check_landing_pad(&self, at: Instruction<'m>) -> Check {
        require!(
            !at.operands.is_empty() || self.has_qualifier(at, Qualifier::Role),
            "a 'landingpad' needs a clause or 'cleanup'"
        );
        for clause in at.operands.iter().filter_map(|it| it.constant()).map(|it| self.constants[it])
        {
            let suits = match self.types[clause.ty] {
                TypeData::Array { .. } => {
                    matches!(clause.data, ConstantData::Null | ConstantData::Aggregate(_))
                }
                _ => self.types.is_pointer(clause.ty),
            };
            require!(suits, "a 'landingpad' must catch a pointer, or filter by an array of them");
        }
        self.check_exception_type(at)
    }

    fn check_exception_type(&self, at: Instruction<'m>) -> Check {
        let ty = |it: Instruction<'m>| {
            if it.opcode == Resume { self.type_of(it.operands[0]) } else { it.ty }
        };
        let first = self.first_exception.get().unwrap_or(at.index);
        self.first_exception.set(Some(first));
        if ty(self.instruction(first)) == ty(at) {
            return Ok(());
        }
        let fault = Fault::new(format_args!(
            "every 'landingpad' and 'resume' of a function must have one type"
        ));
        Err(fault.see(self.site(first), "this has another"))
    }

    pub(super) fn check_pad_exit(&self, at: Instruction<'m>) -> Check {
        let pad = match at.opcode {
            CatchRet => CatchPad,
            CleanupRet => CleanupPad,
            _ => return self.check_personality(at).and_then(|()| self.check_exception_type(at)),
        };
        require!(
            self.is_result_of(at.operands[0], &[pad]),
            "a '{}' must come from a '{pad}'",
            at.opcode
        );
        Ok(())
    }

    /// An edge enters a pad exactly if it unwinds.
    #[inline]
    pub(super) fn check_unwinding(&self, from: Instruction<'m>, target: usize) -> Check {
        let name = || self.describe_block(target);
        let unwinds = self.unwind_target(from) == Some(target);
        let Some(pad) = self.pad_of(target) else {
            require!(!unwinds, "{} is unwound to, so it must start with an exception pad", name());
            return Ok(());
        };
        let is_allowed = match (from.opcode, pad.opcode) {
            (_, CatchPad) => pad.operands[0] == from.value() && !unwinds,
            (Invoke, _) => self.successors(from).next() != Some(target),
            (_, LandingPad) => false,
            _ => unwinds,
        };
        if !is_allowed {
            let fault = Fault::new(format_args!(
                "this edge of the '{}' cannot enter a '{}'",
                from.opcode, pad.opcode
            ));
            return Err(fault.see(self.site(pad.index), "it leads here"));
        }
        if matches!(pad.opcode, CleanupPad | CatchSwitch) {
            self.check_nesting(from, pad)
        } else {
            Ok(())
        }
    }

    /// An unwinding edge leaves any number of pads, and enters just one.
    fn check_nesting(&self, from: Instruction<'m>, pad: Instruction<'m>) -> Check {
        let parent = Some(pad.operands[0]).filter(|&it| !self.is_none(it));
        let inside = match self.call_at(from.index) {
            Some(call)
                if !self.intrinsic_of(&call).is_empty()
                    && self.call_has(&call, AttributeKind::NoUnwind) =>
            {
                return Ok(());
            }
            Some(call) => self.bundle(&call, "funclet").and_then(|it| it.first().copied()),
            None if from.opcode == CleanupRet => {
                require!(
                    Some(from.operands[0]) != parent,
                    "a 'cleanupret' must leave its 'cleanuppad'"
                );
                Some(from.operands[0])
            }
            None => Some(from.value()),
        };
        let end = follow(inside, |inside| {
            require!(inside != Some(pad.value()), "a pad cannot handle what is thrown within it");
            if inside == parent {
                return Ok(None);
            }
            let Some(outer) = inside.and_then(|it| self.parent_of(it)) else {
                refuse!("an edge that unwinds cannot enter more than one pad")
            };
            Ok(Some(Some(outer).filter(|&it| !self.is_none(it))))
        })?;
        require!(end.is_some(), "pads are within each other in a circle");
        Ok(())
    }

    /// What a pad or a `catchswitch` is within.
    pub(super) fn parent_of(&self, pad: PackedSlot) -> Option<PackedSlot> {
        let pad = self
            .definition(pad)
            .filter(|it| matches!(it.opcode, CatchPad | CleanupPad | CatchSwitch))?;
        Some(pad.operands[0])
    }

    pub fn is_none(&self, token: PackedSlot) -> bool {
        token
            .constant()
            .is_some_and(|it| self.is_null(it) && self.constants[it].ty == TypeId::TOKEN)
    }

    /// The block that a terminator unwinds to.
    #[inline]
    pub(super) fn unwind_target(&self, at: Instruction<'m>) -> Option<usize> {
        let label = match (at.opcode, at.operands) {
            (CatchSwitch, _) if at.facts.unwinds_to_caller() => {
                return None;
            }
            (Invoke, [.., label, _]) | (CleanupRet | CatchSwitch, [_, .., label]) => label,
            _ => return None,
        };
        label.block()
    }

    /// The pad that a block starts with, after its phis.
    #[inline]
    pub(super) fn pad_of(&self, block: usize) -> Option<Instruction<'m>> {
        let start = self.body.blocks[block].first_instruction as usize;
        let instructions = &self.body.instructions[self.body.instruction_range(block)];
        // Bisection keeps many edges into many phis cheap. A misplaced phi is a problem of its own.
        let phis = if instructions[0].opcode == Phi {
            instructions.partition_point(|it| it.opcode == Phi)
        } else {
            0
        };
        let is_pad = matches!(
            instructions.get(phis)?.opcode,
            LandingPad | CatchSwitch | CatchPad | CleanupPad
        );
        is_pad.then(|| self.instruction(start + phis))
    }
}
