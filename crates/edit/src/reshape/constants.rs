//! Gives constants their new types.

use irscore_ir::Opcode;
use irscore_ir::raw::{Arena, Constant, ConstantData, ConstantId, Interned, Slot, TypeId, Types};

use super::{Reshaper, Shape};
use crate::EditError;
use crate::constants::{fold, rebuild};
use crate::error::{Result, require};
use crate::initializers::{aggregate, elements};

impl Reshaper<'_> {
    pub(super) fn constant(
        &mut self,
        arena: &mut Arena<'_>,
        old: ConstantId,
    ) -> Result<ConstantId> {
        if let Some(&new) = self.constants.get(&old) {
            return Ok(new);
        }
        let new = self.nested(|it| it.new_constant(arena, old))?;
        self.constants.insert(old, new);
        Ok(new)
    }

    fn new_constant(&mut self, arena: &mut Arena<'_>, id: ConstantId) -> Result<ConstantId> {
        use ConstantData::*;
        let old = arena.interned.constants[id];
        let (ty, is_unwrapped) = (
            self.ty(&mut arena.interned, old.ty)?,
            self.shapes.get(&old.ty) == Some(&Shape::Element),
        );
        let mut operands = arena.interned.constants.operands(id).to_vec();
        Ok(match old.data {
            Null | Undef | Poison => arena.interned.constants.intern(ty, old.data),
            Bits(_) | WideBits(_) | Text(_) | Packed(_) if ty == old.ty => id,
            Bits(_) | WideBits(_) => {
                let cast = cast_between(&arena.interned.types, Opcode::SExt, old.ty, ty)?;
                fold(arena, |it| it.cast(cast, id, ty))
            }
            Splat(lane) if is_unwrapped => self.constant(arena, lane)?,
            Splat(lane) => {
                let lane = self.constant(arena, lane)?;
                arena.interned.splat(ty, lane)
            }
            Text(_) | Packed(_) | Aggregate(_) => {
                let kept = self.kept(old.ty, &elements(&mut arena.interned, id));
                let new = self.all_constants(arena, &kept)?;
                if is_unwrapped { new[0] } else { aggregate(arena, ty, &new) }
            }
            Expression(mut expression) => {
                if expression.opcode == Opcode::GetElementPtr {
                    let slots: Vec<_> = operands.iter().map(|&it| Slot::Constant(it)).collect();
                    let slots =
                        self.address(&mut arena.interned, expression.element_type, &slots)?;
                    expression.in_range =
                        expression.in_range.filter(|_| slots.len() == operands.len());
                    operands = slots.iter().filter_map(|it| it.pack().constant()).collect();
                    expression.element_type =
                        self.ty(&mut arena.interned, expression.element_type)?;
                }
                let new = self.all_constants(arena, &operands)?;
                let from = arena.interned.constants[new[0]].ty;
                let types = &arena.interned.types;
                if expression.opcode.is_cast() && from == ty {
                    return Ok(new[0]);
                } else if expression.opcode.is_cast() {
                    // Later releases have few casts of constants.
                    require(
                        types.can_cast(expression.opcode, from, ty),
                        "a constant's cast would change",
                    )?;
                } else {
                    let has_lanes = operands
                        .iter()
                        .any(|&it| types.shape(arena.interned.constants[it].ty).is_some());
                    require(
                        !has_lanes || new == operands,
                        "an expression of vectors would change",
                    )?;
                }
                rebuild(arena, Constant { ty, data: Expression(expression) }, &new, true)
            }
            Global(_) | BlockAddress(..) | DsoLocalEquivalent(_) | NoCfi(_) | PtrAuth(_) => id,
        })
    }

    fn all_constants(
        &mut self,
        arena: &mut Arena<'_>,
        old: &[ConstantId],
    ) -> Result<Vec<ConstantId>> {
        old.iter().map(|&it| self.constant(arena, it)).collect()
    }

    /// The operands of a `getelementptr` over `outer` that select the same in its new shape. They
    /// still have their old types.
    pub(super) fn address(
        &self,
        interned: &mut Interned<'_>,
        mut outer: TypeId,
        old: &[Slot],
    ) -> Result<Vec<Slot>> {
        let (start, inner) = old.split_at(old.len().min(2));
        let mut new = start.to_vec();
        for &index in inner {
            new.extend(self.index_operand(interned, outer, index)?);
            outer = interned.indexed_type(outer, index.pack().constant()).unwrap_or(TypeId::VOID);
        }
        Ok(new)
    }

    /// The operand that selects in the new `outer` what `old` did.
    pub(super) fn index_operand(
        &self,
        interned: &mut Interned<'_>,
        outer: TypeId,
        old: Slot,
    ) -> Result<Option<Slot>> {
        let constant = old
            .pack()
            .constant()
            .filter(|&it| interned.types.is_integer(interned.constants[it].ty));
        let Some((constant, index)) = constant.and_then(|it| Some((it, interned.unsigned(it)?)))
        else {
            let shape = self.shapes.get(&outer);
            require(!matches!(shape, Some(Shape::Fields(_))), "a vector selects a field")?;
            return Ok((shape != Some(&Shape::Element)).then_some(old));
        };
        let ty = interned.constants[constant].ty;
        Ok(self.index(outer, index)?.map(|it| Slot::Constant(interned.number(ty, it as i64))))
    }
}

/// The cast that is most like `old`, and turns `from` into `to`.
pub(super) fn cast_between(
    types: &Types<'_>,
    old: Opcode,
    from: TypeId,
    to: TypeId,
) -> Result<Opcode> {
    let cast =
        [old, Opcode::Trunc, Opcode::ZExt].into_iter().find(|&it| types.can_cast(it, from, to));
    cast.ok_or_else(|| EditError::refused("no cast would lead from one new type to another"))
}
