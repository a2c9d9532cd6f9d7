//! The formula of llvm-reduce's `computeIRComplexityScore`, in every release.
//!
//! Each function hands the terms of one thing to a [`Tally`]. Explanations are made from these terms,
//! and so are reports, except that those add up a function's operands and attachments in bulk.

use irscore_ir::{
    Flag, Flags, Function, Global, GlobalKind, Instruction, Opcode, Operand, Release,
};

use crate::Reason;
use crate::class::Class;

/// Takes the terms of the score.
pub trait Tally<'m> {
    fn add(&mut self, reason: Reason<'m>, cost: u64);

    /// Adds 1 for each of these flags.
    #[inline]
    fn add_flags(&mut self, flags: Flags) {
        flags.iter().for_each(|flag| self.add(Reason::Flag(flag), 1));
    }
}

/// A named list of metadata, however long.
pub(crate) fn named_metadata<'m>(tally: &mut impl Tally<'m>) {
    tally.add(Reason::NamedMetadata, 1);
}

/// A variable, an alias or an ifunc.
pub(crate) fn global<'m>(global: Global<'m>, release: Release, tally: &mut impl Tally<'m>) {
    let is_original = release == Release::Original;
    if global.kind() == GlobalKind::Variable {
        tally.add(Reason::Variable, 1);
        for initializer in global.operands() {
            let cost = if is_original { 1 } else { Class::of_constant(initializer).cost() };
            tally.add(Reason::Initializer(initializer), cost);
        }
        global.attachments().for_each(|attachment| tally.add(Reason::Attachment(attachment), 1));
    } else if !is_original {
        for target in global.operands() {
            tally.add(Reason::Target(target), Class::of_constant(target).cost());
        }
    }
}

/// A function, apart from its blocks.
pub(crate) fn header<'m>(function: Function<'m>, tally: &mut impl Tally<'m>) {
    tally.add(Reason::Function, 1);
    tally.add(Reason::Attributes, function.as_global().attribute_count() as u64);
}

/// A block, apart from its instructions.
pub(crate) fn label<'m>(tally: &mut impl Tally<'m>) {
    tally.add(Reason::Block, 1);
}

/// An instruction.
pub(crate) fn instruction<'m>(it: Instruction<'m>, tally: &mut impl Tally<'m>) {
    operation(it, tally);
    it.operands().for_each(|each| operand(each, tally));
    it.attachments().for_each(|attachment| tally.add(Reason::Attachment(attachment), 1));
}

/// An instruction, apart from its operands and attachments.
#[inline(always)]
pub(crate) fn operation<'m>(it: Instruction<'m>, tally: &mut impl Tally<'m>) {
    tally.add(Reason::Opcode(it.opcode()), 1);
    if !it.flags().is_empty() {
        tally.add_flags(counted_flags(it));
    }
}

/// An operand.
pub(crate) fn operand<'m>(operand: Operand<'m>, tally: &mut impl Tally<'m>) {
    if is_counted(operand) {
        tally.add(Reason::Operand(operand), operand_cost(Class::of_value(operand.value())));
    }
}

/// What an operand costs if it counts.
#[inline]
pub(crate) fn operand_cost(class: Class) -> u64 {
    1 + class.cost()
}

/// The operands of an instruction that do not count.
#[inline]
pub(crate) fn uncounted_operands<'m>(it: Instruction<'m>) -> impl Iterator<Item = Operand<'m>> {
    it.operands().filter(|&operand| !is_counted(operand))
}

/// From LLVM 22, a `switch` keeps its case values apart from its operands.
fn is_counted(operand: Operand<'_>) -> bool {
    !operand.is_case_value() || operand.instruction().function().release() < Release::Llvm22
}

/// Newer flags parse a release or two before they count, and `samesign` never does.
#[inline(always)]
pub(crate) fn counted_flags(instruction: Instruction<'_>) -> Flags {
    use Flag::*;
    const WRAP: Flags = Flags::of(&[NoUnsignedWrap, NoSignedWrap]);
    const ALWAYS: Flags = Flags::of(&[InBounds, Exact]).union(Flags::FAST_MATH);
    const FROM_20: Flags = Flags::of(&[NoUnsignedSignedWrap, Disjoint, NonNegative]);
    let counted = match instruction.opcode() {
        // Only one family of flags counts on an instruction, and fast-math comes last.
        Opcode::UIToFP if instruction.function().release() >= Release::Llvm23 => FROM_20,
        _ if instruction.function().release() >= Release::Llvm20 => {
            ALWAYS.union(WRAP).union(FROM_20)
        }
        Opcode::FPTrunc | Opcode::FPExt => Flags::EMPTY,
        opcode if opcode.is_binary() => ALWAYS.union(WRAP),
        _ => ALWAYS,
    };
    instruction.flags().intersection(counted)
}
