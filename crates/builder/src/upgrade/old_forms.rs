//! The old forms of intrinsics that LLVM's reader brings up to date.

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
    (16, "amdgcn.alignbit", "fshr"),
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
    (16, "experimental.vector.reduce.v2.fadd", "vector.reduce.fadd"),
    (16, "experimental.vector.reduce.v2.fmul", "vector.reduce.fmul"),
    (16, "experimental.vector.reduce.add", "vector.reduce.add"),
    (16, "experimental.vector.reduce.and", "vector.reduce.and"),
    (16, "experimental.vector.reduce.fmax", "vector.reduce.fmax"),
    (16, "experimental.vector.reduce.fmin", "vector.reduce.fmin"),
    (16, "experimental.vector.reduce.mul", "vector.reduce.mul"),
    (16, "experimental.vector.reduce.or", "vector.reduce.or"),
    (16, "experimental.vector.reduce.smax", "vector.reduce.smax"),
    (16, "experimental.vector.reduce.smin", "vector.reduce.smin"),
    (16, "experimental.vector.reduce.umax", "vector.reduce.umax"),
    (16, "experimental.vector.reduce.umin", "vector.reduce.umin"),
    (16, "experimental.vector.reduce.xor", "vector.reduce.xor"),
    (16, "flt.rounds", "get.rounding"),
    (16, "invariant.group.barrier", "launder.invariant.group"),
    (17, "dbg.addr", "dbg.value"),
    (19, "experimental.vector.deinterleave2", "vector.deinterleave2"),
    (19, "experimental.vector.interleave2", "vector.interleave2"),
    (19, "experimental.vector.reverse", "vector.reverse"),
    (19, "experimental.vector.splice", "vector.splice"),
    (20, "experimental.stepvector", "stepvector"),
    (18, "amdgcn.ldexp", "ldexp"),
    (21, "arm.neon.vrinta", "round"),
    (21, "arm.neon.vrintm", "floor"),
    (21, "arm.neon.vrintn", "roundeven"),
    (21, "arm.neon.vrintp", "ceil"),
    (21, "arm.neon.vrintx", "rint"),
    (21, "arm.neon.vrintz", "trunc"),
    (22, "experimental.vector.partial.reduce.add", "vector.partial.reduce.add"),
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
const REMAKES: &[(u32, Remake, &str)] = &[
    (17, Remake::Anew, "invariant.start invariant.end"),
    (17, Remake::KeepingMetadata, "masked.gather masked.load masked.scatter masked.store"),
    (18, Remake::Unknown, "aarch64.sve.pmov.to.pred.lane aarch64.sve.pmov.to.pred.lane.zero \
        aarch64.sve.pmov.to.vector.lane.merging aarch64.sve.pmov.to.vector.lane.zeroing"),
    (21, Remake::WithFalse, "ctlz cttz"),
    (22, Remake::Anew, "bitreverse convert.from.fp16 ctpop objectsize thread.pointer"),
    (22, Remake::Anew, "arm.neon.vst1 arm.neon.vst2 arm.neon.vst3 arm.neon.vst4 \
        arm.neon.vst2lane arm.neon.vst3lane arm.neon.vst4lane"),
    (22, Remake::Unknown, "aarch64.neon.bfdot arm.neon.bfdot \
        aarch64.sve.ld2.sret aarch64.sve.ld3.sret aarch64.sve.ld4.sret"),
];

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

/// What the release `major` does to the calls of `intrinsic` when only its name changes.
pub(super) fn on_renaming(intrinsic: &[u8], major: u32) -> Option<Remake> {
    let names = |stems: &str| stems.split(' ').any(|stem| stem.as_bytes() == intrinsic);
    REMAKES.iter().find(|row| major <= row.0 && names(row.2)).map(|row| row.1)
}
