//! The numbers of operations, conditions and flags, which instructions and constants share.

use irscore_builder::Result;
use irscore_ir::{Flag, Flags, Opcode, Predicate};

use crate::record::{lookup, undefined};

/// Integers and floats share the numbers of their operations.
#[inline(always)]
pub(crate) fn binary(number: u64, is_floating: bool) -> Result<Opcode> {
    use Opcode::*;
    let opcodes: &[Opcode] = match is_floating {
        // The builder refuses those that are not for floats.
        true => &[FAdd, FSub, FMul, UDiv, FDiv, URem, FRem],
        false => &[Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor],
    };
    lookup(opcodes, number, "binary operation")
}

#[inline(always)]
pub(crate) fn cast(number: u64) -> Result<Opcode> {
    use Opcode::*;
    #[rustfmt::skip]
    const CASTS: &[Opcode] = &[
        Trunc, ZExt, SExt, FPToUI, FPToSI, UIToFP, SIToFP, FPTrunc, FPExt, PtrToInt, IntToPtr,
        BitCast, AddrSpaceCast, PtrToAddr,
    ];
    lookup(CASTS, number, "cast")
}

#[inline(always)]
pub(crate) fn comparison(number: u64) -> Result<(Opcode, Predicate)> {
    use Predicate::*;
    const OF_FLOATS: [Predicate; 16] =
        [False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True];
    const OF_INTEGERS: [Predicate; 10] = [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle];
    match number {
        0..16 => Ok((Opcode::FCmp, OF_FLOATS[number as usize])),
        32..42 => Ok((Opcode::ICmp, OF_INTEGERS[number as usize - 32])),
        _ => Err(undefined("condition", number)),
    }
}

/// The flags that `bits` stand for on `opcode`.
#[inline]
pub(crate) fn flags(opcode: Opcode, bits: u64) -> Flags {
    use {Flag::*, Opcode::*};
    const WRAP: &[Flags] = &[Flags::of(&[NoUnsignedWrap]), Flags::of(&[NoSignedWrap])];
    const ADDRESS: &[Flags] = &[
        Flags::of(&[InBounds, NoUnsignedSignedWrap]),
        Flags::of(&[NoUnsignedSignedWrap]),
        Flags::of(&[NoUnsignedWrap]),
    ];
    const FAST_MATH: &[Flags] = &[
        Flags::FAST_MATH,
        Flags::of(&[NoNans]),
        Flags::of(&[NoInfinities]),
        Flags::of(&[NoSignedZeros]),
        Flags::of(&[AllowReciprocal]),
        Flags::of(&[Contract]),
        Flags::of(&[ApproximateFunctions]),
        Flags::of(&[Reassociate]),
    ];
    let meanings: &[Flags] = match opcode {
        Add | Sub | Mul | Shl | Trunc => WRAP,
        UDiv | SDiv | LShr | AShr => const { &[Flags::of(&[Exact])] },
        Or => const { &[Flags::of(&[Disjoint])] },
        UIToFP => return self::flags(ZExt, bits).union(self::flags(SIToFP, bits >> 1)),
        ZExt => const { &[Flags::of(&[NonNegative])] },
        ICmp => const { &[Flags::of(&[SameSign])] },
        GetElementPtr => ADDRESS,
        FNeg | FAdd | FSub | FMul | FDiv | FRem | FCmp | FPTrunc | FPExt => FAST_MATH,
        SIToFP | Call | Phi | Select => FAST_MATH,
        _ => &[],
    };
    let present = meanings.iter().zip(0..).filter(|(_, bit)| bits >> bit & 1 != 0);
    present.fold(Flags::EMPTY, |all, (&flags, _)| all.union(flags))
}
