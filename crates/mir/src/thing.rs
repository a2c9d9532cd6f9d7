//! What the readers find in a machine function, and hand to the formula.

use std::ops::Range;

#[derive(Clone, Copy)]
pub(crate) enum Thing<'a> {
    StackObject,
    Register { has_hint: bool },
    LiveIn,
    Block,
    Successor,
    Instruction(&'a Instruction<'a>),
}

/// Takes each thing, and where it is written.
pub(crate) trait Visit: FnMut(Range<usize>, Thing) {}

impl<F: FnMut(Range<usize>, Thing)> Visit for F {}

#[derive(Default)]
pub(crate) struct Instruction<'a> {
    pub opcode: &'a [u8],
    pub has_flags: bool,
    pub opens_bundle: bool,
    pub is_bundled: bool,
    /// Those before `=`, then those after the opcode.
    pub operands: Vec<Operand>,
    pub has_debug_location: bool,
    /// Apart from the debug location.
    pub trailers: u64,
    pub memory_operands: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operand {
    Register,
    SubregisterUse,
    SubregisterDef,
    RegisterMask,
    Other,
}
