//! What some instructions carry besides their operands.

use super::{Id, Interner, Lists, StringId};
use crate::Version::*;
use crate::tables::convention::Convention;
use crate::{Qualifier, Qualifiers, Version};

/// An alignment, as the base 2 logarithm of its bytes. It is at most 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(pub u8);

impl Align {
    /// The alignment of this many bytes, if LLVM allows it.
    #[inline]
    pub fn from_bytes(bytes: u64) -> Option<Self> {
        (bytes.is_power_of_two() && bytes <= 1 << 32).then(|| Self(bytes.trailing_zeros() as u8))
    }

    /// Its bytes.
    #[inline]
    pub fn bytes(self) -> u64 {
        1 << self.0
    }
}

named_enum! {
    /// How an atomic operation is ordered. In bitcode these count from 1.
    pub enum Ordering {
        Unordered = "unordered",
        Monotonic = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcquireRelease = "acq_rel",
        SequentiallyConsistent = "seq_cst",
    }
}

named_enum! {
    /// What an `atomicrmw` does. In bitcode these count from 0.
    pub enum AtomicOperation {
        Exchange = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Nand = "nand",
        Or = "or",
        Xor = "xor",
        Max = "max",
        Min = "min",
        UMax = "umax",
        UMin = "umin",
        FAdd = "fadd",
        FSub = "fsub",
        FMax = "fmax",
        FMin = "fmin",
        UIncWrap = "uinc_wrap",
        UDecWrap = "udec_wrap",
        USubCond = "usub_cond",
        USubSat = "usub_sat",
        FMaximum = "fmaximum",
        FMinimum = "fminimum",
        FMaximumNum = "fmaximumnum",
        FMinimumNum = "fminimumnum",
    }
}

impl AtomicOperation {
    /// The first release that has it.
    pub fn since(self) -> Version {
        match self {
            Self::USubCond | Self::USubSat => V20,
            Self::FMaximum | Self::FMinimum => V21,
            Self::FMaximumNum | Self::FMinimumNum => V23,
            _ => V16,
        }
    }
}

named_enum! {
    /// A word that an instruction either has or lacks.
    pub enum Marker {
        Tail = "tail",
        MustTail = "musttail",
        NoTail = "notail",
        Weak = "weak",
        Volatile = "volatile",
        InAlloca = "inalloca",
        SwiftError = "swifterror",
        Cleanup = "cleanup",
        /// After the `volatile` of an `atomicrmw`.
        Elementwise = "elementwise",
        /// After `addrspacecast`. No modelled release has it.
        NonNull = "nonnull",
    }
}

enum_set! {
    /// A set of [`Marker`]s.
    pub struct Markers(u16) of Marker;
}

/// An operand bundle. Its inputs follow the call's arguments, and those of earlier bundles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    /// Its name.
    pub tag: StringId,
    /// The number of its inputs.
    pub len: u32,
}

/// What an instruction spells out. What is not written is absent, even if LLVM has a default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Detail {
    /// Its single words.
    pub markers: Markers,
    /// Its alignment.
    pub align: Option<Align>,
    /// Its ordering, or that of a `cmpxchg` that succeeds.
    pub ordering: Option<Ordering>,
    /// The ordering of a `cmpxchg` that fails.
    pub failure_ordering: Option<Ordering>,
    /// The operation of an `atomicrmw`.
    pub operation: Option<AtomicOperation>,
    /// Its `syncscope`.
    pub scope: Option<StringId>,
    /// A call's convention.
    pub convention: Option<Convention>,
    /// A call's bundles.
    pub bundles: Option<Id<[Bundle]>>,
}

impl Detail {
    /// An alignment and nothing else.
    #[inline]
    pub fn aligned(align: Option<Align>) -> Self {
        Self { align, ..Self::default() }
    }

    /// What a summary keeps of it. Only on a load or a store is an ordering optional.
    #[inline(always)]
    pub fn qualifiers(&self, ordering_is_optional: bool) -> Qualifiers {
        use Marker::*;
        let any = |markers: &[Marker]| !self.markers.intersection(Markers::of(markers)).is_empty();
        Qualifiers::EMPTY
            .with(Qualifier::Align, self.align.is_some())
            .with(Qualifier::Volatile, any(&[Volatile]))
            .with(Qualifier::Atomic, ordering_is_optional && self.ordering.is_some())
            .with(Qualifier::SyncScope, self.scope.is_some())
            .with(Qualifier::Weak, any(&[Weak]))
            .with(Qualifier::Tail, any(&[Tail, MustTail, NoTail]))
            .with(Qualifier::CallingConvention, self.convention.is_some())
            .with(Qualifier::Role, any(&[InAlloca, SwiftError, Cleanup]))
    }
}

/// An interned [`Detail`].
pub type DetailId = Id<Detail>;

/// Every detail that a module mentions.
#[derive(Clone, Default)]
pub struct Details {
    /// Those that are more than an alignment. Their ids start at [`Details::FIRST_STORED`].
    pub table: Interner<Detail>,
    /// The bundles of calls.
    pub bundles: Lists<Bundle>,
}

impl Details {
    /// A smaller id is an alignment, which is all that most details are.
    pub const FIRST_STORED: usize = 64;

    /// The id of `detail`, unless it says nothing.
    #[inline(always)]
    pub fn intern(&mut self, detail: Detail) -> Option<DetailId> {
        if detail == Detail::aligned(detail.align) {
            return detail.align.map(|align| Id::new(align.0.into()));
        }
        Some(Id::new(Self::FIRST_STORED + self.table.intern(detail).index()))
    }

    /// The detail with this id.
    #[inline]
    pub fn get(&self, id: DetailId) -> Detail {
        match id.index().checked_sub(Self::FIRST_STORED) {
            Some(position) => self.table[Id::new(position)],
            None => Detail::aligned(Some(Align(id.index() as u8))),
        }
    }

    /// The bundles of a call.
    #[inline]
    pub fn bundles_of(&self, detail: &Detail) -> &[Bundle] {
        detail.bundles.map_or(&[], |list| &self.bundles[list])
    }
}

named_enum! {
    /// A word after `asm`. In bitcode these are the bits from the lowest up.
    pub enum AsmOption {
        SideEffect = "sideeffect",
        AlignStack = "alignstack",
        IntelDialect = "inteldialect",
        Unwind = "unwind",
    }
}

enum_set! {
    /// A set of [`AsmOption`]s.
    pub struct AsmOptions(u8) of AsmOption;
}

/// An `asm` callee. Its type is that of the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    /// Its assembly.
    pub text: StringId,
    /// Its constraints.
    pub constraints: StringId,
    /// Its options.
    pub options: AsmOptions,
}
