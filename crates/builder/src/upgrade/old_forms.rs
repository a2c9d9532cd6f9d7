//! The old forms of intrinsics that LLVM's reader brings up to date.

use irscore_ir::Version;
use irscore_ir::Version::*;
use irscore_ir::raw::TypeId;
use irscore_ir::tables::intrinsic::{Intrinsic, after};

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
const CHANGES: &[(Version, &str, Option<usize>, Change)] = {
    use Change::*;
    &[
        (V16, "ctlz", Some(1), Append(&[TypeId::I1])),
        (V16, "cttz", Some(1), Append(&[TypeId::I1])),
        (V16, "dbg.value", Some(4), DropOffset),
        (V16, "memcpy", Some(5), AlignPointers),
        (V16, "memmove", Some(5), AlignPointers),
        (V16, "memset", Some(5), AlignPointers),
        (V16, "objectsize", Some(2), Append(&[TypeId::I1, TypeId::I1])),
        (V16, "objectsize", Some(3), Append(&[TypeId::I1])),
        (V16, "ptr.annotation", Some(4), Append(&[TypeId::PTR])),
        (V16, "stackprotectorcheck", None, Delete),
        (V16, "var.annotation", Some(4), Append(&[TypeId::PTR])),
        (V18, "coro.end", Some(2), Append(&[TypeId::TOKEN])),
        (V22, "lifetime.end", Some(2), DropSize),
        (V22, "lifetime.start", Some(2), DropSize),
        (V22, "masked.gather", Some(4), AlignMasked(1)),
        (V22, "masked.load", Some(4), AlignMasked(1)),
        (V22, "masked.scatter", Some(4), AlignMasked(2)),
        (V22, "masked.store", Some(4), AlignMasked(2)),
        // What LLVM 22 leaves behind.
        (V23, "lifetime.end.i64", None, Delete),
        (V23, "lifetime.start.i64", None, Delete),
    ]
};

/// From which release, which start of a name becomes which. The first match wins.
const RENAMES: &[(Version, &str, &str)] = &[
    (V16, "aarch64.neon.frintn", "roundeven"),
    (V16, "aarch64.neon.rbit", "bitreverse"),
    (V16, "aarch64.rbit", "bitreverse"),
    (V16, "aarch64.thread.pointer", "thread.pointer"),
    (V16, "amdgcn.alignbit", "fshr"),
    (V16, "arm.neon.vclz", "ctlz"),
    (V16, "arm.neon.vcnt", "ctpop"),
    (V16, "arm.neon.vqadds", "sadd.sat"),
    (V16, "arm.neon.vqaddu", "uadd.sat"),
    (V16, "arm.neon.vqsubs", "ssub.sat"),
    (V16, "arm.neon.vqsubu", "usub.sat"),
    (V16, "arm.rbit", "bitreverse"),
    (V16, "arm.thread.pointer", "thread.pointer"),
    (V16, "experimental.vector.extract", "vector.extract"),
    (V16, "experimental.vector.insert", "vector.insert"),
    (V16, "experimental.vector.reduce.v2.fadd", "vector.reduce.fadd"),
    (V16, "experimental.vector.reduce.v2.fmul", "vector.reduce.fmul"),
    (V16, "experimental.vector.reduce.add", "vector.reduce.add"),
    (V16, "experimental.vector.reduce.and", "vector.reduce.and"),
    (V16, "experimental.vector.reduce.fmax", "vector.reduce.fmax"),
    (V16, "experimental.vector.reduce.fmin", "vector.reduce.fmin"),
    (V16, "experimental.vector.reduce.mul", "vector.reduce.mul"),
    (V16, "experimental.vector.reduce.or", "vector.reduce.or"),
    (V16, "experimental.vector.reduce.smax", "vector.reduce.smax"),
    (V16, "experimental.vector.reduce.smin", "vector.reduce.smin"),
    (V16, "experimental.vector.reduce.umax", "vector.reduce.umax"),
    (V16, "experimental.vector.reduce.umin", "vector.reduce.umin"),
    (V16, "experimental.vector.reduce.xor", "vector.reduce.xor"),
    (V16, "flt.rounds", "get.rounding"),
    (V16, "invariant.group.barrier", "launder.invariant.group"),
    (V17, "dbg.addr", "dbg.value"),
    (V19, "experimental.vector.deinterleave2", "vector.deinterleave2"),
    (V19, "experimental.vector.interleave2", "vector.interleave2"),
    (V19, "experimental.vector.reverse", "vector.reverse"),
    (V19, "experimental.vector.splice", "vector.splice"),
    (V20, "experimental.stepvector", "stepvector"),
    (V18, "amdgcn.ldexp", "ldexp"),
    (V21, "arm.neon.vrinta", "round"),
    (V21, "arm.neon.vrintm", "floor"),
    (V21, "arm.neon.vrintn", "roundeven"),
    (V21, "arm.neon.vrintp", "ceil"),
    (V21, "arm.neon.vrintx", "rint"),
    (V21, "arm.neon.vrintz", "trunc"),
    (V22, "experimental.vector.partial.reduce.add", "vector.partial.reduce.add"),
    (V23, "aarch64.sve.bfmmla", "aarch64.sve.fmmla"),
    (V23, "riscv.clmul", "clmul"),
];

/// LLVM chooses how to upgrade a call by its new callee, so a new name can be enough to set it off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Remake {
    /// The call is made anew.
    Anew,
    /// The same, but it keeps all its metadata.
    KeepingMetadata,
    /// It is made anew, and its second argument is false.
    WithFalse,
    /// It is not modelled.
    Unknown,
}

/// Up to which release, what happens to the calls of which intrinsics.
#[rustfmt::skip]
const REMAKES: &[(Version, Remake, &str)] = &[
    (V17, Remake::Anew, "invariant.start invariant.end"),
    (V17, Remake::KeepingMetadata, "masked.gather masked.load masked.scatter masked.store"),
    (V18, Remake::Unknown, "aarch64.sve.pmov.to.pred.lane aarch64.sve.pmov.to.pred.lane.zero \
        aarch64.sve.pmov.to.vector.lane.merging aarch64.sve.pmov.to.vector.lane.zeroing"),
    (V21, Remake::WithFalse, "ctlz cttz"),
    (Later, Remake::Anew, "bitreverse convert.from.fp16 ctpop objectsize thread.pointer"),
    (Later, Remake::Anew, "arm.neon.vst1 arm.neon.vst2 arm.neon.vst3 arm.neon.vst4 \
        arm.neon.vst2lane arm.neon.vst3lane arm.neon.vst4lane"),
    (Later, Remake::Unknown, "aarch64.neon.bfdot arm.neon.bfdot \
        aarch64.sve.ld2.sret aarch64.sve.ld3.sret aarch64.sve.ld4.sret"),
];

/// The name that succeeds `name` in the release `version`. Neither has `llvm.`.
pub(super) fn new_name(name: &[u8], version: Version) -> Option<Vec<u8>> {
    let mut in_force = RENAMES.iter().filter(|(since, ..)| version >= *since);
    let new = in_force.find_map(|(_, old, new)| Some([new.as_bytes(), after(name, old)?].concat()));
    // A current name can start like an old one.
    new.filter(|_| Intrinsic::lookup(name, version).is_none())
}

/// How the release `version` changes calls of `intrinsic` that have `arity` arguments.
pub(super) fn change(intrinsic: &[u8], arity: usize, version: Version) -> Option<Change> {
    let row = CHANGES.iter().find(|(since, name, old_arity, _)| {
        version >= *since && name.as_bytes() == intrinsic && old_arity.is_none_or(|it| it == arity)
    });
    row.map(|&(.., change)| change)
}

/// What the release `version` does to the calls of `intrinsic` when only its name changes.
pub(super) fn on_renaming(intrinsic: &[u8], version: Version) -> Option<Remake> {
    let names = |stems: &str| stems.split(' ').any(|stem| stem.as_bytes() == intrinsic);
    REMAKES.iter().find(|row| version <= row.0 && names(row.2)).map(|row| row.1)
}
