//! The formula of llvm-reduce's `computeMIRComplexityScore`, which is the same in every release,
//! and a count of what it ignores.

use crate::thing::{Instruction, Operand, Thing};
use crate::{Reason, ResidualPart};

/// Takes the terms of the score and of the residual.
pub(crate) trait Tally {
    fn add(&mut self, reason: Reason, cost: u64);

    fn add_residual(&mut self, _part: ResidualPart, _count: u64) {}
}

#[inline(always)]
pub(crate) fn thing(thing: Thing, tally: &mut impl Tally) {
    match thing {
        Thing::StackObject => tally.add(Reason::StackObject, 1),
        Thing::Register { has_hint } => {
            tally.add(Reason::RegisterHint, has_hint.into());
            tally.add_residual(ResidualPart::Registers, 1);
        }
        Thing::Block => tally.add(Reason::Block, 2),
        Thing::Instruction(it) => instruction(it, tally),
        Thing::LiveIn => tally.add_residual(ResidualPart::LiveIns, 1),
        Thing::Successor => tally.add_residual(ResidualPart::Successors, 1),
    }
}

fn instruction(it: &Instruction, tally: &mut impl Tally) {
    tally.add_residual(ResidualPart::MemoryOperands, it.memory_operands);
    tally.add_residual(ResidualPart::DebugLocations, it.has_debug_location.into());
    tally.add_residual(ResidualPart::Trailers, it.trailers);

    let size = 1 + it.operands.len() as u64;
    match it.opcode {
        _ if it.is_bundled => return tally.add_residual(ResidualPart::BundledInstructions, size),
        b"IMPLICIT_DEF" | b"G_IMPLICIT_DEF" => {
            return tally.add_residual(ResidualPart::ImplicitDefs, size);
        }
        b"PHI" | b"G_PHI" | b"INLINEASM" | b"INLINEASM_BR" => tally.add(Reason::Instruction, 5),
        _ => tally.add(Reason::Instruction, 4),
    }
    // LLVM keeps the link to the rest of a bundle among the flags.
    tally.add(Reason::Flags, (it.has_flags || it.opens_bundle).into());
    for operand in &it.operands {
        match operand {
            Operand::Register => tally.add(Reason::Register, 2),
            Operand::SubregisterUse => tally.add(Reason::Subregister, 3),
            Operand::SubregisterDef => tally.add(Reason::Subregister, 4),
            Operand::RegisterMask => tally.add(Reason::RegisterMask, 2),
            Operand::Other => tally.add(Reason::Operand, 1),
        }
    }
}
