//! The commonest retired intrinsics of targets whose calls become calls of another.

use irscore_ir::Version::*;
use irscore_ir::raw::{AttributeListId, Detached, Slot, TypeData, TypeId, Types};
use irscore_ir::tables::intrinsic::{Intrinsic, after};
use irscore_ir::{Opcode, Span, Version};

use super::rewriter::{Callee, Rewriter};

/// An argument of the new call. A number is a position in the old one.
#[derive(Clone, Copy)]
enum Argument {
    Same(usize),
    Zero(TypeId),
    /// An integer, cut or extended to this type.
    Resized(usize, TypeId),
    /// A vector, with its bits in lanes of this type.
    InLanes(usize, TypeId),
}

/// How the calls of some intrinsics are made anew.
pub(super) struct Recipe {
    since: Version,
    /// What their names start with, separated by spaces.
    stems: &'static str,
    /// The new name, unless that is the old one without its suffix.
    successor: Option<&'static str>,
    arguments: &'static [Argument],
}

const fn becomes(
    since: Version,
    stems: &'static str,
    successor: &'static str,
    arguments: &'static [Argument],
) -> Recipe {
    Recipe { since, stems, successor: Some(successor), arguments }
}

const fn retyped(since: Version, stems: &'static str, arguments: &'static [Argument]) -> Recipe {
    Recipe { since, stems, successor: None, arguments }
}

#[rustfmt::skip]
const RECIPES: &[Recipe] = {
    use Argument::*;
    const ONE: &[Argument] = &[Same(0)];
    const TWO: &[Argument] = &[Same(0), Same(1)];
    const ROTATION: &[Argument] = &[Same(0), Same(0), Resized(1, TypeId::I64)];
    &[
        becomes(V16, "x86.ssse3.pabs x86.avx2.pabs", "abs", &[Same(0), Zero(TypeId::I1)]),
        becomes(V16, "x86.sse2.padds x86.avx2.padds", "sadd.sat", TWO),
        becomes(V16, "x86.sse2.psubs x86.avx2.psubs", "ssub.sat", TWO),
        becomes(V16, "x86.sse2.paddus x86.avx2.paddus", "uadd.sat", TWO),
        becomes(V16, "x86.sse2.psubus x86.avx2.psubus", "usub.sat", TWO),
        becomes(V16, "x86.sse.sqrt.ps x86.sse2.sqrt.pd x86.avx.sqrt", "sqrt", ONE),
        becomes(V16, "x86.fma.vfmadd.ps x86.fma.vfmadd.pd", "fma", &[Same(0), Same(1), Same(2)]),
        becomes(V16, "nvvm.brev32 nvvm.brev64", "bitreverse", ONE),
        becomes(V16, "nvvm.popc.i", "ctpop", ONE),
        retyped(V17, "riscv.sha256sig0 riscv.sha256sig1 riscv.sha256sum0 riscv.sha256sum1 \
            riscv.sm3p0 riscv.sm3p1", &[Resized(0, TypeId::I32)]),
        retyped(V17, "riscv.sm4ed riscv.sm4ks",
            &[Resized(0, TypeId::I32), Resized(1, TypeId::I32), Resized(2, TypeId::I32)]),
        becomes(V20, "nvvm.rotate.b32", "fshl", &[Same(0), Same(0), Same(1)]),
        becomes(V20, "nvvm.rotate.b64", "fshl", ROTATION),
        becomes(V20, "nvvm.rotate.right.b64", "fshr", ROTATION),
        becomes(V21, "nvvm.barrier0", "nvvm.barrier.cta.sync.aligned.all", &[Zero(TypeId::I32)]),
        becomes(V21, "nvvm.barrier.n nvvm.bar.sync", "nvvm.barrier.cta.sync.aligned.all", ONE),
        becomes(V21, "nvvm.barrier.sync.cnt", "nvvm.barrier.cta.sync.count", TWO),
        becomes(V21, "nvvm.barrier.sync", "nvvm.barrier.cta.sync.all", ONE),
        becomes(V21, "nvvm.barrier", "nvvm.barrier.cta.sync.aligned.count", TWO),
        retyped(V22, "x86.avx512.vpdpbusd x86.avx512.vpdpbusds",
            &[Same(0), InLanes(1, TypeId::I8), InLanes(2, TypeId::I8)]),
        retyped(V22, "x86.avx512.vpdpwssd x86.avx512.vpdpwssds",
            &[Same(0), InLanes(1, TypeId::I16), InLanes(2, TypeId::I16)]),
        becomes(V23, "x86.bmi.pdep", "pdep", TWO),
        becomes(V23, "x86.bmi.pext", "pext", TWO),
    ]
};

impl Recipe {
    pub(super) fn of(name: &[u8], version: Version) -> Option<&'static Self> {
        // NVVM's names have no suffixes, and some start with others.
        let suits = |stem| after(name, stem).is_some_and(|it| it.is_empty() || name[0] != b'n');
        RECIPES.iter().find(|it| version >= it.since && it.stems.split(' ').any(suits))
    }

    /// The intrinsic that takes the place of `name`.
    pub(super) fn successor(&self, name: &[u8], version: Version) -> Option<Intrinsic> {
        let stem = self.stems.split(' ').find(|stem| after(name, stem).is_some());
        let new = Intrinsic::lookup(self.successor.or(stem)?.as_bytes(), version);
        new.or_else(|| Intrinsic::lookup(name, version))
    }

    /// Whether LLVM declares the successor even if nothing calls it.
    pub(super) fn is_declared_at_once(&self) -> bool {
        self.successor.is_none()
    }

    /// The type of the new call, if the function type `old` suits the recipe.
    pub(super) fn function_type(&self, types: &mut Types<'_>, old: TypeId) -> Option<TypeId> {
        let (result, old, _) = types.signature(old).filter(|it| it.1.len() <= 3)?;
        let old = old.to_vec();
        let mut new = |argument| match argument {
            Argument::Same(at) => old.get(at).copied(),
            Argument::Zero(ty) => Some(ty),
            Argument::Resized(at, ty) => types.is_integer(*old.get(at)?).then_some(ty),
            Argument::InLanes(at, element) => {
                let (len, _) = types.shape(*old.get(at)?).filter(|it| !it.1)?;
                (types.scalar(old[at]) == TypeId::I32).then_some(())?;
                let len = len.checked_mul(32 / types.width(element)?)?;
                Some(types.intern(TypeData::Vector { len, scalable: false, element }))
            }
        };
        let new: Vec<_> = self.arguments.iter().map(|&it| new(it)).collect::<Option<_>>()?;
        let is_resized = matches!(self.arguments[0], Argument::Resized(..));
        (!is_resized || result == old[0]).then_some(())?;
        Some(types.function(if is_resized { new[0] } else { result }, &new, false))
    }
}

impl Rewriter<'_, '_, '_> {
    pub(super) fn follow(&mut self, old: &Detached, callee: Callee, recipe: &Recipe) -> Option<()> {
        let types = self.builder.types();
        let (from, to) = (types.signature(self.call.ty)?.1, types.signature(callee.1)?.1);
        let (from, to) = (from.to_vec(), to.to_vec());
        let mut arguments = Vec::new();
        for (&argument, ty) in recipe.arguments.iter().zip(to) {
            let value = match argument {
                Argument::Zero(ty) => Slot::Constant(self.builder.number(ty, 0)),
                Argument::Same(at) => old.slots[at].0,
                Argument::Resized(at, _) if from[at] == ty => old.slots[at].0,
                Argument::Resized(at, _) => {
                    let types = self.builder.types();
                    let is_cut = types.width(from[at]) > types.width(ty);
                    let opcode = if is_cut { Opcode::Trunc } else { Opcode::ZExt };
                    self.cast(old, opcode, old.slots[at].0, ty)
                }
                Argument::InLanes(at, _) => self.cast(old, Opcode::BitCast, old.slots[at].0, ty),
            };
            arguments.push((value, Span::default()));
        }
        let call = self.new_call(old, callee, arguments, AttributeListId::EMPTY);
        let result = self.out.emit(&call);
        match recipe.is_declared_at_once() {
            true => self.out.name_last(),
            false => self.out.forget_name(),
        }
        if call.instruction.ty != old.instruction.ty {
            self.cast(old, Opcode::SExt, result, old.instruction.ty);
        }
        Some(())
    }
}
