//! Instructions that address, read or write memory.

use irscore_ir::Version::*;
use irscore_ir::raw::{AtomicOperation, Detail, Marker, Ordering, Slot, TypeData, TypeId};
use irscore_ir::tables::features;
use irscore_ir::{Opcode, Span};

use super::{Head, Operand};
use crate::{Builder, Result};

impl Builder<'_> {
    /// An `alloca` of `ty`, which gives a `pointer`. Without a `size` it has a size of one.
    #[inline(always)]
    pub fn alloca(
        &mut self,
        head: Head,
        ty: TypeId,
        size: Option<Operand>,
        pointer: TypeId,
        detail: &Detail,
    ) -> Result<TypeId> {
        self.check_accessed(head, ty, detail)?;
        use TypeData::{Label, Metadata, Token, X86Amx};
        let fits = !matches!(self.types()[ty], Label | Metadata | Token | X86Amx);
        self.check_operand(fits, head.opcode, ty, head.span)?;
        let size = size.unwrap_or_else(|| {
            let one = self.number(TypeId::I32, 1);
            Operand { slot: Slot::Constant(one).pack(), ty: TypeId::I32, span: Span::default() }
        });
        self.check_operand(self.types().is_integer(size.ty), head.opcode, size.ty, size.span)?;
        self.push_operand(size);
        self.push(Slot::Type(ty));
        self.add_detailed(head, pointer, detail)
    }

    /// A `load` of a `ty`.
    #[inline(always)]
    pub fn load(
        &mut self,
        head: Head,
        ty: TypeId,
        pointer: Operand,
        detail: &Detail,
    ) -> Result<TypeId> {
        self.check_pointer(head.opcode, pointer)?;
        self.check_accessed(head, ty, detail)?;
        self.push_operand(pointer);
        self.add_detailed(head, ty, detail)
    }

    /// `store`.
    #[inline(always)]
    pub fn store(
        &mut self,
        head: Head,
        value: Operand,
        pointer: Operand,
        detail: &Detail,
    ) -> Result<TypeId> {
        self.check_pointer(head.opcode, pointer)?;
        self.check_accessed(head, value.ty, detail)?;
        self.push_operand(value);
        self.push_operand(pointer);
        self.add_detailed(head, TypeId::VOID, detail)
    }

    /// With no alignment of its own, an access takes that of its type, which must have a size.
    #[inline(always)]
    fn check_accessed(&mut self, head: Head, ty: TypeId, detail: &Detail) -> Result<()> {
        self.check_operand(self.has_values(ty), head.opcode, ty, head.span)?;
        if detail.ordering.is_some() {
            ensure!(
                detail.align.is_some(),
                head.span,
                "an atomic '{}' needs an alignment",
                head.opcode
            );
            check_orderings(head, detail)?;
        }
        if detail.align.is_none() { self.check_sized(ty, head.span) } else { Ok(()) }
    }

    /// `fence`.
    pub fn fence(&mut self, head: Head, detail: &Detail) -> Result<TypeId> {
        check_orderings(head, detail)?;
        self.add_detailed(head, TypeId::VOID, detail)
    }

    /// `cmpxchg` of a pointer, the value that is expected and the new one.
    pub fn compare_exchange(
        &mut self,
        head: Head,
        operands: [Operand; 3],
        detail: &Detail,
    ) -> Result<TypeId> {
        let [pointer, old, new] = operands;
        self.check_pointer(head.opcode, pointer)?;
        self.check_type(new.ty, old.ty, new.span)?;
        self.check_member_type(old.ty, old.span)?;
        check_orderings(head, detail)?;
        self.push_operands(&operands);
        let ty = self.interned().types.structure(&[old.ty, TypeId::I1], false);
        self.add_detailed(head, ty, detail)
    }

    /// `atomicrmw`.
    pub fn atomic_update(
        &mut self,
        head: Head,
        pointer: Operand,
        value: Operand,
        detail: &Detail,
    ) -> Result<TypeId> {
        use AtomicOperation::Exchange;
        self.check_pointer(head.opcode, pointer)?;
        check_orderings(head, detail)?;
        let operation = detail.operation.unwrap_or(Exchange);
        let suits = self.types().suits_atomic(operation, value.ty);
        self.check_operand(suits, head.opcode, value.ty, value.span)?;
        let is_vector = self.types().shape(value.ty).is_some();
        let is_elementwise = detail.markers.contains(Marker::Elementwise);
        if is_vector {
            let since = match operation {
                _ if is_elementwise => features::ATOMIC_INTEGER_VECTORS.first,
                Exchange => Later,
                _ if self.types().is_floating(value.ty) => features::ATOMIC_FLOAT_VECTORS.first,
                _ => features::ATOMIC_INTEGER_VECTORS.first,
            };
            let kind = if is_elementwise { "elementwise " } else { "" };
            self.introduced(since, head.span, format_args!("'{kind}{operation}' of a vector"));
        }
        if is_elementwise {
            self.check_operand(is_vector, head.opcode, value.ty, value.span)?;
            let is_total = detail.ordering == Some(Ordering::SequentiallyConsistent);
            ensure!(!is_total, head.span, "an 'elementwise' operation cannot be 'seq_cst'");
        }
        self.introduced(operation.since(), head.span, format_args!("'{operation}'"));
        self.push_operands(&[pointer, value]);
        self.add_detailed(head, value.ty, detail)
    }

    /// A `getelementptr` that steps over `ty`.
    #[inline(always)]
    pub fn element_pointer(
        &mut self,
        head: Head,
        ty: TypeId,
        base: Operand,
        indices: &[Operand],
    ) -> Result<TypeId> {
        let result = self.address_type(ty, base, indices)?;
        self.push_operand(base);
        self.push_operands(indices);
        self.push(Slot::Type(ty));
        self.add(head, result)
    }

    #[inline(always)]
    pub(super) fn check_pointer(&self, opcode: Opcode, pointer: Operand) -> Result<()> {
        let is_pointer = pointer.ty == TypeId::PTR || self.types().is_pointer(pointer.ty);
        self.check_operand(is_pointer, opcode, pointer.ty, pointer.span)
    }
}

fn check_orderings(Head { opcode, span, .. }: Head, detail: &Detail) -> Result<()> {
    use Ordering::*;
    let refused: &[Ordering] = match opcode {
        Opcode::Load => &[Release, AcquireRelease],
        Opcode::Store => &[Acquire, AcquireRelease],
        Opcode::Fence => &[Unordered, Monotonic],
        _ => &[Unordered],
    };
    let Some(ordering) = detail.ordering else {
        return malformed!(span, "'{opcode}' needs an ordering");
    };
    ensure!(!refused.contains(&ordering), span, "'{opcode}' cannot be '{ordering}'");
    if let Some(failure @ (Unordered | Release | AcquireRelease)) = detail.failure_ordering {
        return malformed!(span, "a '{opcode}' that fails cannot be '{failure}'");
    }
    Ok(())
}
