//! Stack slots, addresses, loads, stores and atomics.

use irscore_ir::Version::*;
use irscore_ir::raw::{AtomicOperation, Marker, TypeData, TypeId};
use irscore_ir::tables::features;
use irscore_ir::{Opcode, Qualifier};

use super::{Code, Instruction};
use crate::fault::Check;
use crate::triple::Machine;

impl<'m> Code<'_, 'm> {
    pub(super) fn check_alloca(&self, at: Instruction<'m>) -> Check {
        const AMDGPU_STACK: u32 = 5;
        let ty = at.named_type();
        self.check_physical(at)?;
        self.check_sized(at, ty)?;
        if self.version >= V20 && !self.is_plain(ty) {
            require!(
                !self.facts(ty).bars_locals,
                "{} cannot lie on the stack",
                self.quote_type(ty)
            );
        }
        require!(
            self.version < V21
                || self.machine != Machine::AmdGpu
                || self.types.address_space(at.ty) == Some(AMDGPU_STACK),
            "on AMDGPU, the stack is in address space {AMDGPU_STACK}"
        );
        if self.has_qualifier(at, Qualifier::Role)
            && self.detail(at).markers.contains(Marker::SwiftError)
        {
            let is_single = self.integer_at(at.operands[0]).is_some_and(|it| it.unsigned == 1);
            require!(
                is_single && self.types.is_pointer(ty),
                "a 'swifterror' slot must hold one pointer"
            );
            self.check_swift_error(at.value())?;
        }
        Ok(())
    }

    /// A module may ask for `llvm.structured.*` in place of the instructions that know a layout.
    #[inline]
    fn check_physical(&self, at: Instruction<'m>) -> Check {
        require!(
            self.version < V23 || !self.requires_logical_pointers(),
            "the module flag 'require-logical-pointer' forbids '{}'",
            at.opcode
        );
        Ok(())
    }

    #[inline]
    fn check_sized(&self, at: Instruction<'m>, ty: TypeId) -> Check {
        require!(
            self.is_sized(ty),
            "'{}' needs a type with a size, unlike {}",
            at.opcode,
            self.quote_type(ty)
        );
        Ok(())
    }

    #[inline]
    pub(super) fn check_access(&self, at: Instruction<'m>) -> Check {
        let ty = match at.opcode {
            Opcode::Store => self.type_of(at.operands[0]),
            Opcode::AtomicCmpXchg => self.type_of(at.operands[1]),
            _ => at.ty,
        };
        self.check_sized(at, ty)?;
        let is_plain = matches!(at.opcode, Opcode::Load | Opcode::Store)
            && !self.has_qualifier(at, Qualifier::Atomic);
        if is_plain { Ok(()) } else { self.check_atomic(at, ty) }
    }

    fn check_atomic(&self, at: Instruction<'m>, ty: TypeId) -> Check {
        let detail = self.detail(at);
        let (is_float, shape) = (self.types.is_floating(ty), self.types.shape(ty));
        let is_fixed = shape.is_none_or(|(_, scalable)| !scalable);
        let suits = match (at.opcode, detail.operation) {
            _ if detail.markers.contains(Marker::Elementwise) => is_fixed,
            (Opcode::Load | Opcode::Store, _) => shape.is_none() || self.version >= V22 && is_fixed,
            (Opcode::AtomicCmpXchg, _) => self.types.is_integer(ty) || self.types.is_pointer(ty),
            (_, Some(AtomicOperation::Exchange)) => shape.is_none(),
            _ if shape.is_none() => true,
            _ if is_float => self.version.has(features::ATOMIC_FLOAT_VECTORS) && is_fixed,
            _ => self.version.has(features::ATOMIC_INTEGER_VECTORS) && is_fixed,
        };
        let Some(bits) = self.bits(ty).filter(|_| suits) else {
            refuse!("an atomic '{}' cannot take {}", at.opcode, self.quote_type(ty))
        };
        require!(
            bits >= 8 && bits.is_power_of_two(),
            "an atomic access must be to a power of two of bytes"
        );
        Ok(())
    }

    #[inline]
    pub(super) fn check_stride(&self, at: Instruction<'m>) -> Check {
        let ty = at.named_type();
        self.check_physical(at)?;
        if self.is_plain(ty) {
            return Ok(());
        }
        self.check_sized(at, ty)?;
        require!(
            !matches!(self.types.unnamed(ty), TypeData::Struct { .. })
                || !self.facts(ty).is_scalable,
            "'getelementptr' cannot step into a struct of scalable vectors"
        );
        Ok(())
    }
}
