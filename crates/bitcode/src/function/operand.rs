//! The operands of instructions. Most are stored as their distance back from the next value.

use irscore_builder::{Operand, Result};
use irscore_ir::raw::{Slot, TypeId};

use crate::reader::{NOWHERE, Reader, Value};
use crate::record::{Fields, undefined};

impl Reader<'_> {
    /// The number that is `distance` before the next value's. Distances wrap at 32 bits.
    #[inline(always)]
    pub(super) fn number_at(&self, distance: u64) -> u64 {
        (self.tables.values.len() as u32).wrapping_sub(distance as u32).into()
    }

    /// An operand that is followed by its type if it is defined later.
    #[inline(always)]
    pub(super) fn operand(&mut self, fields: &mut Fields) -> Result<Operand> {
        let number = self.number_at(fields.next()?);
        let value = match self.tables.values.get(number as usize) {
            Some(&value) if value.slot.is_operand() => value,
            Some(_) => self.expand(number).map(|Operand { slot, ty, .. }| Value { slot, ty })?,
            None => self.unusual_value(number, self.ty(fields.next()?)?)?,
        };
        Ok(value.operand())
    }

    /// An operand whose type is known.
    #[inline(always)]
    pub(super) fn operand_of(&mut self, ty: TypeId, fields: &mut Fields) -> Result<Operand> {
        self.value(self.number_at(fields.next()?), ty)
    }

    /// The value with this number, which must have type `ty`.
    #[inline(always)]
    pub(super) fn value(&mut self, number: u64, ty: TypeId) -> Result<Operand> {
        let value = match usize::try_from(number).ok().and_then(|at| self.tables.values.get(at)) {
            Some(&it) if it.ty == ty && it.slot.is_operand() && ty != TypeId::METADATA => it,
            _ => self.unusual_value(number, ty)?,
        };
        Ok(value.operand())
    }

    /// Metadata, a value that is defined later, or a constant that has to become instructions.
    #[cold]
    fn unusual_value(&mut self, number: u64, ty: TypeId) -> Result<Value> {
        let Operand { slot, ty, .. } = if ty == TypeId::METADATA {
            self.metadata_argument(number)?
        } else if number >= self.tables.values.len() as u64 {
            self.forward(number, ty)
        } else {
            self.builder.check_type(self.tables.values[number as usize].ty, ty, NOWHERE)?;
            self.expand(number)?
        };
        Ok(Value { slot, ty })
    }

    pub(super) fn forward(&mut self, number: u64, ty: TypeId) -> Operand {
        self.function.forwards.push((number, ty));
        Value::new(Slot::Forward(self.function.forwards.len() as u32 - 1), ty).operand()
    }

    #[inline(always)]
    pub(super) fn label(&self, number: u64) -> Result<Operand> {
        if number >= self.function.block_count.into() {
            return Err(undefined("block", number));
        }
        Ok(Value::new(Slot::Block(number as u32), TypeId::LABEL).operand())
    }

    pub(super) fn push_labels(&self, numbers: &[u64], operands: &mut Vec<Operand>) -> Result<()> {
        numbers.iter().try_for_each(|&number| self.label(number).map(|it| operands.push(it)))
    }

    /// Adds all the operands that are left.
    #[inline(always)]
    pub(super) fn push_rest(
        &mut self,
        fields: &mut Fields,
        operands: &mut Vec<Operand>,
    ) -> Result<()> {
        while !fields.is_empty() {
            operands.push(self.operand(fields)?);
        }
        Ok(())
    }
}
