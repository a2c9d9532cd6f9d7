//! Instructions that address, read or write memory.

use irscore_builder::Result;
use irscore_ir::Opcode;
use irscore_ir::raw::{AtomicOperation, Detail, Marker, Markers, Ordering, TypeId};

use super::instruction::plain;
use crate::globals::alignment;
use crate::reader::Reader;
use crate::record::{Fields, lookup, lookup_optional};

/// A bit beside the operation of an `atomicrmw`.
const ELEMENTWISE: u64 = 1 << 5;

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn load(&mut self, fields: &mut Fields, is_atomic: bool) -> Result<TypeId> {
        let (pointer, ty) = (self.operand(fields)?, self.ty(fields.next()?)?);
        let detail = self.access(fields, is_atomic)?;
        self.builder.load(plain(Opcode::Load), ty, pointer, &detail)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, fields: &mut Fields, is_atomic: bool) -> Result<TypeId> {
        let (pointer, value) = (self.operand(fields)?, self.operand(fields)?);
        let detail = self.access(fields, is_atomic)?;
        self.builder.store(plain(Opcode::Store), value, pointer, &detail)
    }

    #[inline(always)]
    fn access(&self, fields: &mut Fields, is_atomic: bool) -> Result<Detail> {
        let [align, is_volatile] = fields.array()?;
        let rest = if is_atomic { self.atomic(fields)? } else { Detail::default() };
        Ok(Detail { align: alignment(align)?, markers: volatile(is_volatile), ..rest })
    }

    /// An ordering and a scope.
    fn atomic(&self, fields: &mut Fields) -> Result<Detail> {
        let [number, scope] = fields.array()?;
        let scope = lookup(&self.tables.sync_scopes, scope, "synchronization scope")?;
        Ok(Detail { ordering: Some(ordering(number)?), scope, ..Detail::default() })
    }

    #[inline(always)]
    pub(super) fn element_pointer(&mut self, fields: &mut Fields) -> Result<TypeId> {
        let [flags, ty] = fields.array()?;
        let (head, ty) = (self.head(Opcode::GetElementPtr, flags), self.ty(ty)?);
        let base = self.operand(fields)?;
        self.with_operands(|reader, indices| {
            reader.push_rest(fields, indices)?;
            reader.builder.element_pointer(head, ty, base, indices)
        })
    }

    pub(super) fn alloca(&mut self, fields: &mut Fields) -> Result<TypeId> {
        let [ty, size_type, size, packed] = fields.array()?;
        let bit = |at: u32| packed >> at & 1 != 0;
        require!(bit(6), "an 'alloca' does not state its type");
        let detail = Detail {
            align: alignment((packed & 0x1F) | (packed >> 8 & 0x7) << 5)?,
            markers: Markers::EMPTY.with(Marker::InAlloca, bit(5)).with(Marker::SwiftError, bit(7)),
            ..Detail::default()
        };
        let space =
            fields.optional().unwrap_or(self.builder.arena.header.layout.alloca_space.into());
        let (size, pointer) = (self.value(size, self.ty(size_type)?)?, self.pointer_type(space)?);
        self.builder.alloca(plain(Opcode::Alloca), self.ty(ty)?, Some(size), pointer, &detail)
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
            align: alignment(fields.or_zero())?,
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
            align: alignment(fields.or_zero())?,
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
