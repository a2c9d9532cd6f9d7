//! The keyword attributes: where each may stand, what it carries, and since when.

use crate::Version;
use crate::Version::*;
use crate::raw::{TypeId, Types};

/// Where an attribute stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// On a function or a call as a whole, or on a variable.
    Function = 1,
    /// On a parameter or an argument.
    Parameter = 2,
    /// On a result.
    Result = 4,
}

/// What an attribute carries. Numbers are packed as in LLVM 22's bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    /// Nothing.
    None,
    /// A number of bytes that is a power of two.
    Alignment,
    /// A number of bytes.
    Count,
    /// Nothing or, from LLVM 23, a number of bytes.
    OptionalCount,
    /// One parameter's position in the high half. In the low half another's, or all ones.
    AllocSize,
    /// The least value in the high half, and in the low half the greatest, or zero.
    VScaleRange,
    /// Bits of [`ALLOC_KINDS`].
    AllocKind,
    /// For each of [`MEMORY_LOCATIONS`], two bits that pick one of [`MEMORY_ACCESSES`].
    Effects,
    /// Four bits of [`CAPTURE_COMPONENTS`] for the result, and above them four for all else.
    Captures,
    /// Bits of [`FLOAT_CLASSES`].
    FloatClasses,
    /// 1 for `sync`, and 2 for `async`, which is the default.
    UnwindTable,
    /// A type.
    Type,
    /// A range of integers.
    Range,
    /// Ranges of offsets.
    Ranges,
    /// Two bits of [`DENORMAL_MODES`] for results, two for inputs, and then the same for `float`.
    Denormals,
}

/// The words of `allockind`, from the lowest bit up.
pub const ALLOC_KINDS: [&str; 6] =
    ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"];

/// The locations of `memory`, from the lowest bits up, and the first release with each.
///
/// The one without a name is all other memory. In a release that lacks a location, its bits are
/// those of other memory.
pub const MEMORY_LOCATIONS: [(&str, Version); 6] = [
    ("argmem", V16),
    ("inaccessiblemem", V16),
    ("errnomem", V21),
    ("", V16),
    ("target_mem0", V22),
    ("target_mem1", V22),
];

/// What may be done to a location of `memory`.
pub const MEMORY_ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];

/// How `denormal_fpenv` treats denormal numbers.
pub const DENORMAL_MODES: [&str; 4] = ["ieee", "preservesign", "positivezero", "dynamic"];

/// The words of `captures` and their bits, each before those that it includes.
pub const CAPTURE_COMPONENTS: [(&str, u64); 5] = [
    ("address", 3),
    ("address_is_null", 1),
    ("provenance", 12),
    ("read_provenance", 4),
    ("none", 0),
];

/// The words of `nofpclass` and their bits, each before those that it includes.
#[rustfmt::skip]
pub const FLOAT_CLASSES: [(&str, u64); 16] = [
    ("all", 0x3FF), ("nan", 0x3), ("snan", 0x1), ("qnan", 0x2), ("inf", 0x204), ("ninf", 0x4),
    ("pinf", 0x200), ("zero", 0x60), ("nzero", 0x20), ("pzero", 0x40), ("sub", 0x90),
    ("nsub", 0x10), ("psub", 0x80), ("norm", 0x108), ("nnorm", 0x8), ("pnorm", 0x100),
];

struct Row {
    positions: u8,
    argument: Argument,
    code: u8,
    since: Version,
}

// The positions of a row: function, parameter and result.
const F: u8 = Position::Function as u8;
const P: u8 = Position::Parameter as u8;
const FP: u8 = F | P;
const PR: u8 = P | Position::Result as u8;
const FPR: u8 = F | PR;

macro_rules! attributes {
    ($($Kind:ident = $name:literal, $at:ident, $argument:ident, $code:literal, $since:ident;)*) => {
        named_enum! {
            /// A keyword attribute. LLVM prints them in this order.
            pub enum AttributeKind { $($Kind = $name,)* }
        }

        const ROWS: &[Row] = &[
            $(Row { positions: $at, argument: Argument::$argument, code: $code, since: $since },)*
        ];
    };
}

// Each row: spelling, positions, argument, number in bitcode (or 0), first release.
attributes! {
    AllocAlign = "allocalign", P, None, 80, V16;
    AllocatedPointer = "allocptr", P, None, 81, V16;
    AlwaysInline = "alwaysinline", F, None, 2, V16;
    Builtin = "builtin", F, None, 35, V16;
    Cold = "cold", F, None, 36, V16;
    Convergent = "convergent", F, None, 43, V16;
    CoroDestroyOnlyWhenComplete = "coro_only_destroy_when_complete", F, None, 90, V18;
    CoroElideSafe = "coro_elide_safe", F, None, 98, V20;
    DeadOnReturn = "dead_on_return", P, OptionalCount, 103, V21;
    DeadOnUnwind = "dead_on_unwind", P, None, 91, V18;
    DisableSanitizerInstrumentation = "disable_sanitizer_instrumentation", F, None, 78, V16;
    Flatten = "flatten", F, None, 108, V23;
    FnRetThunkExtern = "fn_ret_thunk_extern", F, None, 84, V16;
    Hot = "hot", F, None, 72, V16;
    HybridPatchable = "hybrid_patchable", F, None, 95, V19;
    ImmArg = "immarg", P, None, 60, V16;
    InReg = "inreg", PR, None, 5, V16;
    InlineHint = "inlinehint", F, None, 4, V16;
    JumpTable = "jumptable", F, None, 40, V16;
    MinSize = "minsize", F, None, 6, V16;
    MustProgress = "mustprogress", F, None, 70, V16;
    Naked = "naked", F, None, 7, V16;
    Nest = "nest", P, None, 8, V16;
    NoAlias = "noalias", PR, None, 9, V16;
    NoBuiltin = "nobuiltin", F, None, 10, V16;
    NoCallback = "nocallback", F, None, 71, V16;
    NoCapture = "nocapture", P, None, 11, V16;
    NoCfCheck = "nocf_check", F, None, 56, V16;
    NoCreateUndefOrPoison = "nocreateundeforpoison", F, None, 105, V22;
    NoDivergenceSource = "nodivergencesource", F, None, 100, V20;
    NoDuplicate = "noduplicate", F, None, 12, V16;
    NoExt = "noext", PR, None, 99, V20;
    NoFree = "nofree", FP, None, 62, V16;
    NoIpa = "noipa", F, None, 109, V23;
    NoImplicitFloat = "noimplicitfloat", F, None, 13, V16;
    NoInline = "noinline", F, None, 14, V16;
    NoMerge = "nomerge", F, None, 66, V16;
    NoOutline = "nooutline", F, None, 107, V23;
    NoProfile = "noprofile", F, None, 73, V16;
    NoRecurse = "norecurse", F, None, 48, V16;
    NoRedZone = "noredzone", F, None, 16, V16;
    NoReturn = "noreturn", F, None, 17, V16;
    NoSanitizeBounds = "nosanitize_bounds", F, None, 79, V16;
    NoSanitizeCoverage = "nosanitize_coverage", F, None, 76, V16;
    NoSync = "nosync", F, None, 63, V16;
    NoUndef = "noundef", PR, None, 68, V16;
    NoUnwind = "nounwind", F, None, 18, V16;
    NonLazyBind = "nonlazybind", F, None, 15, V16;
    NonNull = "nonnull", PR, None, 39, V16;
    NullPointerIsValid = "null_pointer_is_valid", F, None, 67, V16;
    OptForFuzzing = "optforfuzzing", F, None, 57, V16;
    OptimizeForDebugging = "optdebug", F, None, 88, V18;
    OptimizeForSize = "optsize", F, None, 19, V16;
    OptimizeNone = "optnone", F, None, 37, V16;
    PresplitCoroutine = "presplitcoroutine", F, None, 83, V16;
    ReadNone = "readnone", FP, None, 20, V16;
    ReadOnly = "readonly", FP, None, 21, V16;
    Returned = "returned", P, None, 22, V16;
    ReturnsTwice = "returns_twice", F, None, 23, V16;
    SExt = "signext", PR, None, 24, V16;
    SafeStack = "safestack", F, None, 44, V16;
    SanitizeAddress = "sanitize_address", F, None, 30, V16;
    SanitizeAllocToken = "sanitize_alloc_token", F, None, 104, V22;
    SanitizeHWAddress = "sanitize_hwaddress", F, None, 55, V16;
    SanitizeMemTag = "sanitize_memtag", F, None, 64, V16;
    SanitizeMemory = "sanitize_memory", F, None, 32, V16;
    SanitizeNumericalStability = "sanitize_numerical_stability", F, None, 93, V19;
    SanitizeRealtime = "sanitize_realtime", F, None, 96, V20;
    SanitizeRealtimeBlocking = "sanitize_realtime_blocking", F, None, 97, V20;
    SanitizeThread = "sanitize_thread", F, None, 31, V16;
    SanitizeType = "sanitize_type", F, None, 101, V20;
    ShadowCallStack = "shadowcallstack", F, None, 58, V16;
    SkipProfile = "skipprofile", F, None, 85, V16;
    Speculatable = "speculatable", F, None, 53, V16;
    SpeculativeLoadHardening = "speculative_load_hardening", F, None, 59, V16;
    StackProtect = "ssp", F, None, 26, V16;
    StackProtectReq = "sspreq", F, None, 27, V16;
    StackProtectStrong = "sspstrong", F, None, 28, V16;
    StrictFP = "strictfp", F, None, 54, V16;
    SwiftAsync = "swiftasync", P, None, 75, V16;
    SwiftError = "swifterror", P, None, 47, V16;
    SwiftSelf = "swiftself", P, None, 46, V16;
    WillReturn = "willreturn", F, None, 61, V16;
    Writable = "writable", P, None, 89, V18;
    WriteOnly = "writeonly", FP, None, 52, V16;
    ZExt = "zeroext", PR, None, 34, V16;
    ByRef = "byref", P, Type, 69, V16;
    ByVal = "byval", P, Type, 3, V16;
    ElementType = "elementtype", PR, Type, 77, V16;
    InAlloca = "inalloca", P, Type, 38, V16;
    Preallocated = "preallocated", FP, Type, 65, V16;
    StructRet = "sret", P, Type, 29, V16;
    Alignment = "align", FPR, Alignment, 1, V16;
    AllocKind = "allockind", F, AllocKind, 82, V16;
    AllocSize = "allocsize", F, AllocSize, 51, V16;
    Captures = "captures", P, Captures, 102, V20;
    DenormalFpEnv = "denormal_fpenv", F, Denormals, 106, V23;
    Dereferenceable = "dereferenceable", PR, Count, 41, V16;
    DereferenceableOrNull = "dereferenceable_or_null", PR, Count, 42, V16;
    Memory = "memory", F, Effects, 86, V16;
    NoFPClass = "nofpclass", PR, FloatClasses, 87, V17;
    StackAlignment = "alignstack", FPR, Alignment, 25, V16;
    UWTable = "uwtable", F, UnwindTable, 33, V16;
    VScaleRange = "vscale_range", F, VScaleRange, 74, V16;
    Range = "range", PR, Range, 92, V19;
    Initializes = "initializes", P, Ranges, 94, V19;
    ArgMemOnly = "argmemonly", F, None, 45, V16;
    InaccessibleMemOnly = "inaccessiblememonly", F, None, 49, V16;
    InaccessibleMemOrArgMemOnly = "inaccessiblemem_or_argmemonly", F, None, 50, V16;
    NoFreeObj = "nofreeobj", PR, None, 0, Later;
}

impl AttributeKind {
    /// The attribute that has this number in bitcode.
    pub fn from_code(code: u64) -> Option<Self> {
        let has_code = |kind: &Self| code != 0 && u64::from(ROWS[*kind as usize].code) == code;
        Self::ALL.iter().copied().find(has_code)
    }

    /// Whether LLVM's parser lets it stand in `position`.
    #[inline]
    pub fn suits(self, position: Position) -> bool {
        ROWS[self as usize].positions & position as u8 != 0
    }

    /// Whether it applies to a value of type `ty`. The caller judges `nofpclass`.
    pub fn suits_type(self, types: &Types<'_>, ty: TypeId) -> bool {
        use AttributeKind::*;
        #[rustfmt::skip]
        const OF_POINTERS: &[AttributeKind] = &[
            NoAlias, NoCapture, NonNull, ReadNone, ReadOnly, Dereferenceable, DereferenceableOrNull,
            Writable, DeadOnUnwind, DeadOnReturn, Initializes, Captures, Nest, SwiftError,
            Preallocated, InAlloca, ByVal, StructRet, ByRef, ElementType, AllocatedPointer,
        ];
        match self {
            AllocAlign | SExt | ZExt => types.is_integer(ty),
            Range => types.is_integral(ty),
            Alignment => types.address_space(ty).is_some(),
            NoUndef => ty != TypeId::VOID,
            _ => types.is_pointer(ty) || !OF_POINTERS.contains(&self),
        }
    }

    /// What it carries.
    #[inline]
    pub fn argument(self) -> Argument {
        ROWS[self as usize].argument
    }

    /// The first release that has it in `position`, which it suits.
    #[inline]
    pub fn since_in(self, position: Position) -> Version {
        match (self, position) {
            (Self::StackAlignment, Position::Result) => V21,
            (Self::ElementType, Position::Result) => V23,
            _ => self.since(),
        }
    }

    /// The first release that has it.
    #[inline]
    pub fn since(self) -> Version {
        ROWS[self as usize].since
    }
}
