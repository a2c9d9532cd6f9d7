//! The old forms of intrinsics that LLVM's reader brings up to date.

use irscore_ir::raw::TypeId;
use irscore_ir::tables::intrinsic::Intrinsic;

/// What happens to the arguments of an old call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    /// The alignment of a `memcpy` or its kin becomes an attribute of its pointers.
    AlignPointers,
    /// The alignment at this position of a masked access becomes an attribute of the one before.
    AlignMasked(usize),
    /// Nulls of these types are added.
    Append(&'static [TypeId]),
    /// The offset of a `dbg.value` goes if it is zero. Otherwise the whole call does.
    DropOffset,
    /// The size of a lifetime marker goes if it marks an `alloca`. Otherwise the whole call does.
    DropSize,
    /// The calls and the declaration go.
    Delete,
}

/// From which release, which intrinsic, with how many parameters, changes how.
const CHANGES: &[(u32, &str, Option<usize>, Change)] = {
    use Change::*;
    &[
        (16, "ctlz", Some(1), Append(&[TypeId::I1])),
        (16, "cttz", Some(1), Append(&[TypeId::I1])),
        (16, "dbg.value", Some(4), DropOffset),
        (16, "memcpy", Some(5), AlignPointers),
        (16, "memmove", Some(5), AlignPointers),
        (16, "memset", Some(5), AlignPointers),
        (16, "objectsize", Some(2), Append(&[TypeId::I1, TypeId::I1])),
        (16, "objectsize", Some(3), Append(&[TypeId::I1])),
        (16, "ptr.annotation", Some(4), Append(&[TypeId::PTR])),
        (16, "stackprotectorcheck", None, Delete),
        (16, "var.annotation", Some(4), Append(&[TypeId::PTR])),
        (18, "coro.end", Some(2), Append(&[TypeId::TOKEN])),
        (22, "lifetime.end", Some(2), DropSize),
        (22, "lifetime.start", Some(2), DropSize),
        (22, "masked.gather", Some(4), AlignMasked(1)),
        (22, "masked.load", Some(4), AlignMasked(1)),
        (22, "masked.scatter", Some(4), AlignMasked(2)),
        (22, "masked.store", Some(4), AlignMasked(2)),
    ]
};

/// From which release, which start of a name becomes which. The first match wins.
const RENAMES: &[(u32, &str, &str)] = &[
    (16, "aarch64.neon.frintn", "roundeven"),
    (16, "aarch64.neon.rbit", "bitreverse"),
    (16, "aarch64.rbit", "bitreverse"),
    (16, "aarch64.thread.pointer", "thread.pointer"),
    (16, "arm.neon.vclz", "ctlz"),
    (16, "arm.neon.vcnt", "ctpop"),
    (16, "arm.neon.vqadds", "sadd.sat"),
    (16, "arm.neon.vqaddu", "uadd.sat"),
    (16, "arm.neon.vqsubs", "ssub.sat"),
    (16, "arm.neon.vqsubu", "usub.sat"),
    (16, "arm.rbit", "bitreverse"),
    (16, "arm.thread.pointer", "thread.pointer"),
    (16, "experimental.vector.extract", "vector.extract"),
    (16, "experimental.vector.insert", "vector.insert"),
    (16, "experimental.vector.reduce.v2", "vector.reduce"),
    (16, "experimental.vector.reduce", "vector.reduce"),
    (16, "flt.rounds", "get.rounding"),
    (16, "invariant.group.barrier", "launder.invariant.group"),
    (17, "dbg.addr", "dbg.value"),
    (19, "experimental.vector.deinterleave2", "vector.deinterleave2"),
    (19, "experimental.vector.interleave2", "vector.interleave2"),
    (19, "experimental.vector.reverse", "vector.reverse"),
    (19, "experimental.vector.splice", "vector.splice"),
    (20, "experimental.stepvector", "stepvector"),
    (22, "experimental.vector.partial.reduce.add", "vector.partial.reduce.add"),
];

/// The starts of the names among which LLVM upgrades hundreds, one by one, often to instructions.
/// Those are not modelled, so an unknown name that starts so makes a score inexact.
const FAMILIES_WITH_RETIRED_MEMBERS: &[&str] =
    &["aarch64", "amdgcn", "arm", "nvvm", "riscv", "wasm", "x86", "vector.splice"];

/// From which release LLVM upgrades which names, although they are in its table.
const RETIRED_YET_LISTED: &[(u32, &str)] =
    &[(16, "x86.avx512.broadcastmb"), (16, "x86.avx512.broadcastmw"), (22, "arm.mve.vrintn")];

/// What follows `stem` in `name`, if that starts with all the dotted parts of `stem`.
pub(super) fn after<'n>(name: &'n [u8], stem: &str) -> Option<&'n [u8]> {
    name.strip_prefix(stem.as_bytes()).filter(|rest| matches!(rest, [] | [b'.', ..]))
}

/// The name that succeeds `name` in the release `major`. Neither has `llvm.`.
pub(super) fn new_name(name: &[u8], major: u32) -> Option<Vec<u8>> {
    let mut in_force = RENAMES.iter().filter(|(since, ..)| major >= *since);
    let new = in_force.find_map(|(_, old, new)| Some([new.as_bytes(), after(name, old)?].concat()));
    // A current name can start like an old one.
    new.filter(|_| Intrinsic::lookup(name, major).is_none())
}

/// How the release `major` changes calls of `intrinsic` that have `arity` arguments.
pub(super) fn change(intrinsic: &[u8], arity: usize, major: u32) -> Option<Change> {
    let row = CHANGES.iter().find(|(since, name, old_arity, _)| {
        major >= *since && name.as_bytes() == intrinsic && old_arity.is_none_or(|it| it == arity)
    });
    row.map(|&(.., change)| change)
}

/// Whether LLVM may have an upgrade for `name` that is not modelled. It may be `listed` as it is.
pub(super) fn may_be_retired(name: &[u8], listed: bool, major: u32) -> bool {
    if listed {
        RETIRED_YET_LISTED
            .iter()
            .any(|(since, stem)| major >= *since && after(name, stem).is_some())
    } else {
        FAMILIES_WITH_RETIRED_MEMBERS.iter().any(|stem| after(name, stem).is_some())
    }
}

/// Whether `name` is one of the intrinsics that debug records replace.
pub(crate) fn is_debug_call(name: &[u8]) -> bool {
    matches!(name, b"dbg.value" | b"dbg.declare" | b"dbg.assign" | b"dbg.label" | b"dbg.addr")
}
