//! Instructions that address, read or write memory.

use irscore_builder::Result;
use irscore_ir::raw::{
    Align, AtomicOperation, Detail, Marker, Markers, Ordering, StringId, TypeId,
};
use irscore_ir::{Opcode, TypeLayout};

use super::instruction::plain;
use crate::globals::alignment;
use crate::reader::Reader;
use crate::record::{Fields, lookup, lookup_optional};

/// A bit beside the operation of an `atomicrmw`.
const ELEMENTWISE: u64 = 1 << 5;
/// Picks a number of bytes.
type Pick = fn(&TypeLayout) -> u64;

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn load(&mut self, fields: &mut Fields, is_atomic: bool) -> Result<TypeId> {
        let (pointer, ty) = (self.operand(fields)?, self.ty(fields.next()?)?);
        let detail = self.access(ty, fields, is_atomic)?;
        self.builder.load(plain(Opcode::Load), ty, pointer, &detail)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, fields: &mut Fields, is_atomic: bool) -> Result<TypeId> {
        let (pointer, value) = (self.operand(fields)?, self.operand(fields)?);
        let detail = self.access(value.ty, fields, is_atomic)?;
        self.builder.store(plain(Opcode::Store), value, pointer, &detail)
    }

    #[inline(always)]
    fn access(&mut self, ty: TypeId, fields: &mut Fields, is_atomic: bool) -> Result<Detail> {
        let [align, is_volatile] = fields.array()?;
        let (align, rest) = match is_atomic {
            true => (alignment(align)?, self.atomic(fields)?),
            false => (self.alignment_or(align, ty, |it| it.align)?, Detail::default()),
        };
        Ok(Detail { align, markers: volatile(is_volatile), ..rest })
    }

    /// LLVM always stores an alignment. Where another writer does not, `default` picks it for `ty`.
    #[inline(always)]
    fn alignment_or(&mut self, stored: u64, ty: TypeId, default: Pick) -> Result<Option<Align>> {
        if stored == 0 { Ok(self.default_alignment(ty, default)) } else { alignment(stored) }
    }

    #[cold]
    fn default_alignment(&mut self, ty: TypeId, pick: Pick) -> Option<Align> {
        Align::from_bytes(pick(&self.layouts.of(&self.builder.arena, ty)?))
    }

    /// An ordering and a scope.
    fn atomic(&mut self, fields: &mut Fields) -> Result<Detail> {
        let [number, scope] = fields.array()?;
        let scope = self.sync_scope(scope);
        Ok(Detail { ordering: Some(ordering(number)?), scope, ..Detail::default() })
    }

    /// The first two scopes need not be listed, and an unknown one is the default.
    fn sync_scope(&mut self, number: u64) -> Option<StringId> {
        match number {
            0 => Some(self.intern(b"singlethread")),
            1 => None,
            _ => *self.tables.sync_scopes.get(usize::try_from(number).ok()?)?,
        }
    }

    #[inline(always)]
    pub(super) fn element_pointer(&mut self, fields: &mut Fields) -> Result<TypeId> {
        let [flags, ty] = fields.array()?;
        let (head, ty) = (self.head(Opcode::GetElementPtr, flags), self.ty(ty)?);
        let (base, mut indices) = (self.operand(fields)?, self.take_operands());
        self.push_rest(fields, &mut indices)?;
        let result = self.builder.element_pointer(head, ty, base, &indices)?;
        self.function.operands = indices;
        Ok(result)
    }

    pub(super) fn alloca(&mut self, fields: &mut Fields) -> Result<TypeId> {
        let [ty, size_type, size, packed] = fields.array()?;
        let bit = |at: u32| packed >> at & 1 != 0;
        require!(bit(6), "an 'alloca' does not state its type");
        let (ty, align) = (self.ty(ty)?, (packed & 0x1F) | (packed >> 8 & 0x7) << 5);
        let detail = Detail {
            align: self.alignment_or(align, ty, |it| it.preferred_align)?,
            markers: Markers::EMPTY.with(Marker::InAlloca, bit(5)).with(Marker::SwiftError, bit(7)),
            ..Detail::default()
        };
        let space =
            fields.optional().unwrap_or(self.builder.arena.header.layout.alloca_space.into());
        let (size, pointer) = (self.value(size, self.ty(size_type)?)?, self.pointer_type(space)?);
        self.builder.alloca(plain(Opcode::Alloca), ty, Some(size), pointer, &detail)
    }

    pub(super) fn fence(&mut self, fields: &mut Fields) -> Result<TypeId> {
        let detail = self.atomic(fields)?;
        self.builder.fence(plain(Opcode::Fence), &detail)
    }

    pub(super) fn compare_exchange(&mut self, fields: &mut Fields) -> Result<TypeId> {
        let (pointer, [old, new]) = (self.operand(fields)?, self.pair(fields)?);
        let (is_volatile, success) = (fields.next()?, self.atomic(fields)?);
        let [failure, is_weak] = fields.array()?;
        let detail = Detail {
            markers: volatile(is_volatile).with(Marker::Weak, is_weak != 0),
            failure_ordering: Some(ordering(failure)?),
            align: self.alignment_or(fields.or_zero(), new.ty, |it| it.store_size)?,
            ..success
        };
        self.builder.compare_exchange(plain(Opcode::AtomicCmpXchg), [pointer, old, new], &detail)
    }

    pub(super) fn atomic_update(&mut self, fields: &mut Fields) -> Result<TypeId> {
        let (pointer, value) = (self.operand(fields)?, self.operand(fields)?);
        let ([operation, is_volatile], ordered) = (fields.array()?, self.atomic(fields)?);
        let detail = Detail {
            markers: volatile(is_volatile).with(Marker::Elementwise, operation & ELEMENTWISE != 0),
            operation: Some(lookup(
                AtomicOperation::ALL,
                operation & !ELEMENTWISE,
                "atomic operation",
            )?),
            align: self.alignment_or(fields.or_zero(), value.ty, |it| it.store_size)?,
            ..ordered
        };
        if detail.operation != Some(AtomicOperation::Exchange)
            && self.builder.types().is_floating(value.ty)
        {
            let position = self.builder.body().instructions.len() as u32;
            self.float_atomics.extend(self.function.position.map(|function| (function, position)));
        }
        self.builder.atomic_update(plain(Opcode::AtomicRMW), pointer, value, &detail)
    }
}

#[inline(always)]
fn volatile(is_volatile: u64) -> Markers {
    Markers::EMPTY.with(Marker::Volatile, is_volatile != 0)
}

fn ordering(number: u64) -> Result<Ordering> {
    let ordering = lookup_optional(Ordering::ALL, number, "ordering")?;
    ordering.map_or_else(|| corrupt!("an atomic operation has no ordering"), Ok)
}
