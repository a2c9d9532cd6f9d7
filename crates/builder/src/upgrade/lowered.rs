//! Retired intrinsics whose calls become casts or an `atomicrmw`.

use irscore_ir::Version::*;
use irscore_ir::raw::{Align, AtomicOperation, Detached, Detail, Ordering, Slot, TypeData, TypeId};
use irscore_ir::tables::intrinsic::after;
use irscore_ir::{FloatKind, Opcode, Span, Version};

use super::rewriter::Rewriter;

/// What a call becomes.
#[derive(Clone, Copy)]
pub(super) enum Lowering {
    /// Floats are cut to halves, which are given as integers.
    ToHalf,
    /// The reverse.
    FromHalf,
    /// An atomic operation of NVPTX, in this scope or else the whole system.
    Atomic(AtomicOperation, Option<&'static [u8]>),
}

impl Lowering {
    pub(super) fn of(name: &[u8], version: Version) -> Option<Self> {
        use AtomicOperation::*;
        let is = |stems: [&str; 2]| stems.iter().any(|stem| after(name, stem).is_some());
        if version < V23 {
            return None;
        } else if is(["convert.to.fp16", "aarch64.neon.vcvtfp2hf"]) {
            return Some(Self::ToHalf);
        } else if is(["convert.from.fp16", "aarch64.neon.vcvthf2fp"]) {
            return Some(Self::FromHalf);
        }
        let parts: Vec<_> = str::from_utf8(name).ok()?.splitn(7, '.').collect();
        let ["nvvm", "atomic", operation, "gen", class, scope @ ("cta" | "sys"), ..] = parts[..]
        else {
            return None;
        };
        let operation = match (operation, class) {
            ("add", "f") => FAdd,
            ("add", "i") => Add,
            ("and", "i") => And,
            ("dec", "i") => UDecWrap,
            ("exch", "i") => Exchange,
            ("inc", "i") => UIncWrap,
            ("max", "i") => Max,
            ("min", "i") => Min,
            ("or", "i") => Or,
            ("xor", "i") => Xor,
            _ => return None,
        };
        Some(Self::Atomic(operation, (scope == "cta").then_some(b"block")))
    }
}

impl Rewriter<'_, '_, '_> {
    pub(super) fn lower(&mut self, old: &Detached, lowering: Lowering) -> Option<()> {
        match lowering {
            Lowering::ToHalf => self.through_half(old, Opcode::FPTrunc, Opcode::BitCast),
            Lowering::FromHalf => self.through_half(old, Opcode::BitCast, Opcode::FPExt),
            Lowering::Atomic(operation, scope) => self.scoped_atomic(old, operation, scope),
        }?;
        self.out.forget_name();
        Some(())
    }

    fn through_half(&mut self, old: &Detached, first: Opcode, second: Opcode) -> Option<()> {
        let types = &mut self.builder.interned().types;
        let (to, &[from], false) = types.signature(self.call.ty)? else { return None };
        let half = types.intern(TypeData::Float(FloatKind::Half));
        let half = types.shaped_like(from, half);
        (types.can_cast(first, from, half) && types.can_cast(second, half, to)).then_some(())?;
        // LLVM folds the casts of a constant into the uses of the call.
        old.slots[0].0.pack().constant().is_none().then_some(())?;
        let value = self.cast(old, first, old.slots[0].0, half);
        self.cast(old, second, value, to);
        Some(())
    }

    fn scoped_atomic(
        &mut self,
        old: &Detached,
        operation: AtomicOperation,
        scope: Option<&'static [u8]>,
    ) -> Option<()> {
        let types = self.builder.types();
        let (ty, &[pointer, value], false) = types.signature(self.call.ty)? else { return None };
        (ty == value && types.is_pointer(pointer) && types.suits_atomic(operation, ty))
            .then_some(())?;
        let detail = Detail {
            align: Some(Align::from_bytes(u64::from(types.width(ty)?) / 8)?),
            ordering: Some(Ordering::Monotonic),
            operation: Some(operation),
            scope: scope.map(|it| self.builder.interned().strings.intern(it.into())),
            ..Detail::default()
        };
        let new = self.new_atomic(old, ty, old.slots[..2].to_vec(), detail);
        self.out.emit(&new);
        Some(())
    }

    /// An `atomicrmw` of these operands.
    pub(super) fn new_atomic(
        &mut self,
        old: &Detached,
        ty: TypeId,
        mut slots: Vec<(Slot, Span)>,
        detail: Detail,
    ) -> Detached {
        let id = self.builder.interned().details.intern(detail).filter(|_| self.builder.is_full());
        slots.extend(id.map(|id| (Slot::Detail(id), Span::default())));
        let mut new = self.new_instruction(old, Opcode::AtomicRMW, ty, slots);
        new.instruction.qualifiers = detail.qualifiers(false);
        new
    }
}
