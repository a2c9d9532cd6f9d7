//! The keyword attributes: where each may stand, what follows it, and since when.

/// Where an attribute stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Function = 1,
    Parameter = 2,
    Result = 4,
}

/// What follows an attribute's keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Argument {
    None,
    /// `8`, `(8)` or `=8`.
    Alignment,
    /// `(8)`.
    Count,
    /// Nothing or, after LLVM 22, `(8)`.
    NewerCount,
    /// `(1)` or `(1, 16)`.
    Numbers,
    /// `("alloc,zeroed")`.
    String,
    /// `(i32)`.
    Type,
    /// `(i32 0, 8)`.
    Range,
    /// `((0, 4), (8, 12))`.
    Ranges,
    /// `(read, argmem: write)`.
    Effects,
    /// `(address, ret: provenance)`.
    Captures,
    /// `(nan inf)`.
    FloatClasses,
    /// Nothing, `(sync)` or `(async)`.
    UnwindTable,
    /// Any tokens in parentheses.
    Anything,
}

#[derive(Clone, Copy)]
struct Rule {
    positions: u8,
    argument: Argument,
    since: u8,
}

macro_rules! attributes {
    ($($($position:ident)|+, $argument:ident, since $since:literal: $($name:literal)+;)*) => {
        const NAMES: &[&str] = &[$($($name,)+)*];
        const RULES: &[Rule] = &{
            let mut rules = [Rule { positions: 0, argument: Argument::None, since: 0 }; NAMES.len()];
            let mut next = 0;
            $(
                let positions = $(Position::$position as u8)|+;
                let end = next + [$($name),+].len();
                while next < end {
                    rules[next] = Rule { positions, argument: Argument::$argument, since: $since };
                    next += 1;
                }
            )*
            rules
        };
    };
}

attributes! {
    Function, None, since 16:
        "alwaysinline" "builtin" "cold" "convergent" "disable_sanitizer_instrumentation"
        "fn_ret_thunk_extern" "hot" "inlinehint" "jumptable" "minsize" "mustprogress" "naked"
        "nobuiltin" "nocallback" "nocf_check" "noduplicate" "noimplicitfloat" "noinline" "nomerge"
        "nonlazybind" "noprofile" "norecurse" "noredzone" "noreturn" "nosanitize_bounds"
        "nosanitize_coverage" "nosync" "nounwind" "null_pointer_is_valid" "optforfuzzing"
        "optnone" "optsize" "presplitcoroutine" "returns_twice" "safestack" "sanitize_address"
        "sanitize_hwaddress" "sanitize_memory" "sanitize_memtag" "sanitize_thread"
        "shadowcallstack" "skipprofile" "speculatable" "ssp" "sspreq" "sspstrong" "strictfp"
        "willreturn" "argmemonly" "inaccessiblememonly" "inaccessiblemem_or_argmemonly";
    Function, None, since 18: "coro_only_destroy_when_complete" "optdebug";
    Function, None, since 19: "hybrid_patchable" "sanitize_numerical_stability";
    Function, None, since 20:
        "coro_elide_safe" "nodivergencesource" "sanitize_realtime" "sanitize_realtime_blocking"
        "sanitize_type";
    Function, None, since 22: "nocreateundeforpoison" "sanitize_alloc_token";
    Function, None, since 23: "flatten" "noipa" "nooutline";
    Function, String, since 16: "allockind";
    Function, Numbers, since 16: "allocsize" "vscale_range";
    Function, Effects, since 16: "memory";
    Function, UnwindTable, since 16: "uwtable";
    Function, Anything, since 23: "denormal_fpenv";
    Function | Parameter, None, since 16: "nofree" "readnone" "readonly" "writeonly";
    Function | Parameter, Type, since 16: "preallocated";
    Function | Parameter | Result, Alignment, since 16: "align" "alignstack";
    Parameter, None, since 16:
        "allocalign" "allocptr" "immarg" "nest" "nocapture" "returned" "swiftasync" "swifterror"
        "swiftself";
    Parameter, None, since 18: "dead_on_unwind" "writable";
    Parameter, NewerCount, since 21: "dead_on_return";
    Parameter, Type, since 16: "byref" "byval" "elementtype" "inalloca" "sret";
    Parameter, Ranges, since 19: "initializes";
    Parameter, Captures, since 20: "captures";
    Parameter | Result, None, since 16:
        "inreg" "noalias" "nonnull" "noundef" "signext" "zeroext";
    Parameter | Result, None, since 20: "noext";
    Parameter | Result, None, since 23: "nofreeobj";
    Parameter | Result, Count, since 16: "dereferenceable" "dereferenceable_or_null";
    Parameter | Result, FloatClasses, since 17: "nofpclass";
    Parameter | Result, Range, since 19: "range";
}

/// A keyword attribute: its position in the table, which is below 128.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Attribute(u8);

impl Attribute {
    pub(crate) const ALL: &[Self] = &{
        assert!(NAMES.len() <= u128::BITS as usize);
        let mut all = [Self(0); NAMES.len()];
        let mut index = 0;
        while index < all.len() {
            all[index] = Self(index as u8);
            index += 1;
        }
        all
    };

    pub(crate) const ALIGN: Self = Self::named("align");
    pub(crate) const NO_CAPTURE: Self = Self::named("nocapture");
    pub(crate) const ALIGN_STACK: Self = Self::named("alignstack");

    /// For constants: it does not compile unless the attribute exists.
    pub(crate) const fn named(name: &str) -> Self {
        let mut index = 0;
        while !NAMES[index].eq_ignore_ascii_case(name) {
            index += 1;
        }
        Self(index as u8)
    }

    pub(crate) const fn name(self) -> &'static str {
        NAMES[self.0 as usize]
    }

    /// Its bit in a set of attributes.
    pub(crate) const fn bit(self) -> u128 {
        1 << self.0
    }

    pub(crate) fn suits(self, position: Position) -> bool {
        RULES[usize::from(self.0)].positions & position as u8 != 0
    }

    pub(crate) fn argument(self) -> Argument {
        RULES[usize::from(self.0)].argument
    }

    /// The first release that has it.
    pub(crate) fn since(self) -> u32 {
        RULES[usize::from(self.0)].since.into()
    }
}
