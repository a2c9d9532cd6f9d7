//! Why bits are not known.

use std::num::NonZeroU32;

use super::Lane;

/// An instruction's or a parameter's number among all those of the module.
pub type Site = NonZeroU32;

/// Why some bits are not known, how bad that is, and where it began.
// Packed, because each byte of memory can hold one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(Rust, packed)]
pub struct Doubt {
    pub cause: Cause,
    pub severity: Severity,
    /// The first instruction that gave such a value. The machine fills it in.
    pub origin: Option<Site>,
}

/// How unknown bits behave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// They are the same at each use, but LLVM or the system chooses them.
    Chosen,
    /// They may differ at each use.
    Undef,
    /// The whole lane is poison, or may be.
    Poison,
}

macro_rules! causes {
    ($($Cause:ident: $Severity:ident, $words:literal;)*) => {
        /// Where unknown bits come from.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Cause { $($Cause,)* }

        impl Cause {
            /// The words that follow "depends on".
            pub fn words(self) -> &'static str {
                match self { $(Self::$Cause => $words,)* }
            }
        }

        impl From<Cause> for Doubt {
            fn from(cause: Cause) -> Self {
                let severity = match cause { $(Cause::$Cause => Severity::$Severity,)* };
                Self { cause, severity, origin: None }
            }
        }
    };
}

causes! {
    Address: Chosen, "where an object lies in memory";
    Freeze: Chosen, "what 'freeze' chose";
    Nan: Chosen, "the sign or the payload of a NaN";
    ZeroSign: Chosen, "the sign of a zero, which is left open";
    Rounding: Chosen, "rounding that LLVM may do in more than one way";
    Library: Chosen, "a value that the C library may choose";
    Compiler: Chosen, "what the optimizer can prove";
    Undef: Undef, "'undef'";
    Unwritten: Undef, "memory that was never written";
    Padding: Undef, "padding";
    Poison: Poison, "'poison'";
    Flag: Poison, "poison from a flag that does not hold, such as 'nsw'";
    Shift: Poison, "poison from a shift by the width or more";
    Bounds: Poison, "poison from an address that breaks 'inbounds' or a like flag";
    Conversion: Poison, "poison from a float that does not fit its integer";
    Index: Poison, "poison from an index past the end of a vector";
    Promise: Poison, "poison from an attribute or metadata that does not hold";
    Lifetime: Poison, "poison from a variable outside its lifetime";
}

impl Doubt {
    pub fn is_poison(self) -> bool {
        self.severity == Severity::Poison
    }

    /// The same doubt, where some choice of the bits gives poison.
    pub fn poisoned(self) -> Self {
        Self { severity: Severity::Poison, ..self }
    }

    /// The most severe of `doubts`, and of those the first.
    pub fn worst(doubts: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        doubts.into_iter().flatten().min_by_key(|doubt| std::cmp::Reverse(doubt.severity))
    }

    /// The most severe doubt about any of `lanes`.
    pub fn among<'l>(lanes: impl IntoIterator<Item = &'l Lane>) -> Option<Self> {
        Self::worst(lanes.into_iter().map(Lane::doubt))
    }
}
