//! How far a value is from the simplest that could stand in its place: its reductive power.

use irscore_ir::{Constant, ConstantKind, Value};

/// llvm-reduce's ranking of values. A class's position is its cost.
#[derive(Clone, Copy)]
pub(crate) enum Class {
    /// Zero bits, and what is no constant, argument or instruction: labels, asm and metadata.
    Null,
    /// Bits that equal one, and the constants that no other class takes.
    One,
    Undefined,
    Data,
    Global,
    Expression,
    Argument,
    Instruction,
}

impl Class {
    #[inline]
    pub(crate) fn cost(self) -> u64 {
        self as u64
    }

    #[inline(always)]
    pub(crate) fn of_value(value: Value<'_>) -> Self {
        match value {
            Value::Instruction(_) => Self::Instruction,
            Value::Parameter(_) => Self::Argument,
            Value::Global(_) => Self::Global,
            Value::Constant(constant) => Self::of_constant(constant),
            _ => Self::Null,
        }
    }

    #[inline]
    pub(crate) fn of_constant(constant: Constant<'_>) -> Self {
        let is_one = |number: Constant<'_>| number.bits() == Some(1);
        match constant.kind() {
            ConstantKind::Null => Self::Null,
            ConstantKind::Undef | ConstantKind::Poison => Self::Undefined,
            ConstantKind::Number if is_one(constant) => Self::One,
            ConstantKind::Packed if constant.splat().is_some_and(is_one) => Self::One,
            ConstantKind::Number | ConstantKind::Packed => Self::Data,
            ConstantKind::Global => Self::Global,
            ConstantKind::Expression(_) => Self::Expression,
            _ => Self::One,
        }
    }
}
