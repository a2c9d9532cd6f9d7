//! Gives instructions their new types.

use irscore_ir::Flags;
use irscore_ir::Opcode::*;
use irscore_ir::raw::{Arena, ConstantId, Interned, Slot, TypeId};

use super::constants::cast_between;
use super::{Reshaper, Shape};
use crate::draft::{Draft, Instruction};
use crate::error::{Result, require};
use crate::ids::Serial;
use crate::initializers::{aggregate, elements};

impl Reshaper<'_> {
    pub(super) fn function(&mut self, arena: &mut Arena<'_>, draft: &mut Draft) -> Result {
        let types_of = |it: &Instruction| {
            it.operands.iter().map(|&it| draft.type_of(it, &arena.interned)).collect()
        };
        let old_types: Vec<Vec<_>> = draft.instructions.iter().map(types_of).collect();
        draft.result = self.ty(&mut arena.interned, draft.result)?;
        for parameter in &mut draft.parameters {
            parameter.raw.ty = self.ty(&mut arena.interned, parameter.raw.ty)?;
        }
        let mut idle = Vec::new();
        for (at, (it, old_types)) in draft.instructions.iter_mut().zip(old_types).enumerate() {
            if self.keeps_its_types(&mut arena.interned, it, &old_types)? {
                continue;
            }
            let passes_on = self.select_the_same(arena, it, &old_types)?;
            self.retype(arena, it)?;
            idle.extend(passes_on.map(|operand| (at, it.operands[operand])));
        }
        draft.forward(&idle);
        Ok(())
    }

    /// Whether it calls an intrinsic that has no other overload. Only constants can go there then.
    fn keeps_its_types(
        &mut self,
        interned: &mut Interned<'_>,
        it: &Instruction,
        operands: &[TypeId],
    ) -> Result<bool> {
        let callee = it.callee().and_then(|it| self.intrinsics.get(&it.pack().constant()?));
        if callee != Some(&None) {
            return Ok(false);
        }
        let values =
            it.operands.iter().zip(operands).filter(|it| !matches!(it.0, Slot::Constant(_)));
        for ty in values.map(|it| *it.1).chain([it.ty]) {
            require(self.ty(interned, ty)? == ty, "an intrinsic takes no other type")?;
        }
        Ok(true)
    }

    /// Mends the indices, the mask or the cast. If nothing is left to do, it gives the position of
    /// the operand that is the result.
    fn select_the_same(
        &mut self,
        arena: &mut Arena<'_>,
        it: &mut Instruction,
        operands: &[TypeId],
    ) -> Result<Option<usize>> {
        let (interned, Some(&first)) = (&mut arena.interned, operands.first()) else {
            return Ok(None);
        };
        let is_unwrapped = |ty| self.shapes.get(&ty) == Some(&Shape::Element);
        match it.opcode {
            GetElementPtr if let Some(outer) = it.named_type() => {
                it.operands = self.address(interned, outer, &it.operands)?;
                if it.operands.len() < operands.len() {
                    it.layout = Serial::fresh();
                }
            }
            ExtractValue | InsertValue => {
                let (mut outer, mut indices) = (first, Vec::new());
                for fact in &it.facts {
                    let &Slot::Number(index) = fact else { continue };
                    indices
                        .extend(self.index(outer, index.into())?.map(|it| Slot::Number(it as u32)));
                    outer = interned.types.member(outer, index.into()).unwrap_or(TypeId::VOID);
                }
                it.facts = indices;
                return Ok(it.facts.is_empty().then_some(operands.len() - 1));
            }
            ExtractElement | InsertElement => {
                let last = operands.len() - 1;
                match self.index_operand(interned, first, it.operands[last])? {
                    Some(index) => it.operands[last] = index,
                    None => return Ok(Some(last - 1)),
                }
            }
            ShuffleVector if is_unwrapped(first) || is_unwrapped(it.ty) => {
                require(is_unwrapped(first) && is_unwrapped(it.ty), "a shuffle needs vectors")?;
                return Ok(Some(0));
            }
            ShuffleVector if let [Slot::Mask(mask)] = &mut it.facts[..] => {
                *mask = self.mask(arena, *mask, first, it.ty)?;
            }
            opcode if opcode.is_cast() => {
                let (from, to) = (self.ty(interned, first)?, self.ty(interned, it.ty)?);
                if from == to && first != it.ty {
                    return Ok(Some(0));
                }
                it.opcode = cast_between(&interned.types, opcode, from, to)?;
                it.flags = if it.opcode == opcode { it.flags } else { Flags::EMPTY };
            }
            _ => {}
        }
        Ok(None)
    }

    /// The mask of a shuffle from two of `source` to a `result`, once those have their new lengths.
    fn mask(
        &mut self,
        arena: &mut Arena<'_>,
        old: ConstantId,
        source: TypeId,
        result: TypeId,
    ) -> Result<ConstantId> {
        let interned = &mut arena.interned;
        let (new_source, new_result) = (self.ty(interned, source)?, self.ty(interned, result)?);
        let [before, after] =
            [source, new_source].map(|ty| interned.types.shape(ty).map_or(1, |it| u64::from(it.0)));
        let (ty, lanes) =
            (interned.types.shaped_like(new_result, TypeId::I32), elements(interned, old));
        if lanes.is_empty() {
            return Ok(interned.constants.intern(ty, interned.constants[old].data));
        }
        let lanes =
            self.kept(result, &lanes).into_iter().map(|lane| match interned.unsigned(lane) {
                Some(at) => {
                    interned.number(TypeId::I32, (at / before * after + at % before % after) as i64)
                }
                None => lane,
            });
        let lanes: Vec<_> = lanes.collect();
        Ok(aggregate(arena, ty, &lanes))
    }

    fn retype(&mut self, arena: &mut Arena<'_>, it: &mut Instruction) -> Result {
        for slot in it.operands.iter_mut().chain(&mut it.facts) {
            match slot {
                Slot::Type(ty) => *ty = self.ty(&mut arena.interned, *ty)?,
                Slot::Constant(id) if let Some(&Some(overload)) = self.intrinsics.get(id) => {
                    *id = overload
                }
                Slot::Constant(id) => *id = self.constant(arena, *id)?,
                _ => {}
            }
        }
        let interned = &mut arena.interned;
        it.attributes = self.attributes(interned, it.attributes)?;
        let ty = self.ty(interned, it.ty)?;
        if std::mem::replace(&mut it.ty, ty) != ty {
            it.retain_attachments(interned, |kind| kind != b"range");
        }
        Ok(())
    }
}
