//! The flags that follow an opcode.

use irscore_ir::raw::TypeId;
use irscore_ir::{Flag, Flags, Opcode, Span};

use crate::failure::Result;
use crate::grammar::{Parser, UPCOMING};
use crate::lex::{Keyword, Kind};

/// What `inbounds` sets.
pub(in crate::grammar) const IN_BOUNDS: Flags =
    Flags::of(&[Flag::InBounds, Flag::NoUnsignedSignedWrap]);

/// The first release in which `opcode` takes `flag`.
#[inline]
pub(in crate::grammar) fn first_release(opcode: Opcode, flag: Flag) -> Option<u32> {
    use Flag::*;
    use Opcode::*;
    Some(match (opcode, flag) {
        (Add | Sub | Mul | Shl, NoUnsignedWrap | NoSignedWrap) => 16,
        (UDiv | SDiv | LShr | AShr, Exact) | (GetElementPtr, InBounds) => 16,
        (Or, Disjoint) | (ZExt, NonNegative) => 18,
        (Trunc, NoUnsignedWrap | NoSignedWrap) | (UIToFP, NonNegative) => 19,
        (GetElementPtr, NoUnsignedWrap | NoUnsignedSignedWrap) => 19,
        (ICmp, SameSign) => 20,
        _ if !Flags::FAST_MATH.contains(flag) => return None,
        (FNeg | FAdd | FSub | FMul | FDiv | FRem | FCmp | Call | Phi | Select, _) => 16,
        (FPTrunc | FPExt, _) => 20,
        (UIToFP | SIToFP, _) => UPCOMING,
        _ => return None,
    })
}

/// The flags that a word sets, and one of them that stands for all in [`first_release`].
#[inline(always)]
pub(in crate::grammar) fn spelled_by(word: Kind) -> Option<(Flag, Flags)> {
    Some(match word {
        Kind::Flag(Flag::InBounds) => (Flag::InBounds, IN_BOUNDS),
        Kind::Flag(flag) => (flag, Flags::of(&[flag])),
        Kind::Keyword(Keyword::Fast) => (Flag::Reassociate, Flags::FAST_MATH),
        _ => return None,
    })
}

impl Parser<'_> {
    #[inline(always)]
    pub(in crate::grammar) fn flags(&mut self, opcode: Opcode) -> Result<Flags> {
        match self.peek() {
            Kind::Flag(_) | Kind::Keyword(Keyword::Fast) => self.some_flags(opcode),
            _ => Ok(Flags::EMPTY),
        }
    }

    fn some_flags(&mut self, opcode: Opcode) -> Result<Flags> {
        let mut flags = Flags::EMPTY;
        while let Some((flag, set)) = spelled_by(self.peek()) {
            let (span, word) = (self.here(), self.quote(self.here()));
            let Some(since) = first_release(opcode, flag) else {
                return malformed!(span, "{word} does not apply to '{opcode}'");
            };
            self.introduced(since, span, format_args!("{word} on '{opcode}'"));
            self.skip();
            flags = flags.union(set);
        }
        Ok(flags)
    }

    /// Some instructions take fast-math flags only if their result is made of floats.
    pub(super) fn check_fast_math(&mut self, opcode: Opcode, ty: TypeId, span: Span) -> Result<()> {
        if matches!(opcode, Opcode::Call | Opcode::Phi | Opcode::Select) {
            let Some(since) = self.fast_math_since(ty) else {
                return malformed!(span, "fast-math flags do not apply to {}", self.quote_type(ty));
            };
            self.introduced(since, span, "a fast-math flag on a struct");
        }
        Ok(())
    }
}
