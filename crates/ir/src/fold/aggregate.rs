//! Structs, arrays and vectors, and the operations on lanes.

use super::{Folder, MAX_LANES};
use crate::Opcode;
use crate::Version::*;
use crate::raw::{ConstantData, ConstantId, Expression, Interned, TypeData, TypeId};
use crate::tables::features;

impl Interned<'_> {
    /// The vector of type `ty` with `element` in every lane.
    pub fn splat(&mut self, ty: TypeId, element: ConstantId) -> ConstantId {
        let data = match self.constants[element].data {
            data @ (ConstantData::Null | ConstantData::Undef | ConstantData::Poison) => data,
            _ => ConstantData::Splat(element),
        };
        self.constants.intern(ty, data)
    }
}

impl Folder<'_, '_> {
    /// The vector of type `ty` with `element` in every lane.
    pub fn splat(&mut self, ty: TypeId, element: ConstantId) -> ConstantId {
        let is_scalable = matches!(self.interned.types.shape(ty), Some((_, true)));
        if is_scalable && self.is_poison(element) && self.version < V21 {
            return self.make(ty, ConstantData::Undef);
        }
        self.interned.splat(ty, element)
    }

    /// `[]`, which LLVM reads as an undefined value.
    pub fn empty_array(&mut self, ty: TypeId) -> ConstantId {
        let is_poison = self.version >= V20;
        self.make(ty, if is_poison { ConstantData::Poison } else { ConstantData::Undef })
    }

    /// The struct, array or vector of type `ty` with these elements.
    pub fn aggregate(&mut self, ty: TypeId, elements: &[ConstantId]) -> ConstantId {
        for data in [ConstantData::Null, ConstantData::Undef, ConstantData::Poison] {
            if elements.iter().all(|&element| self.data(element) == data) {
                return self.make(ty, data);
            }
        }
        let is_vector = self.interned.types.shape(ty).is_some();
        if is_vector && elements.iter().all(|&element| element == elements[0]) {
            return self.interned.splat(ty, elements[0]);
        }
        let is_packed = (is_vector || matches!(self.interned.types[ty], TypeData::Array { .. }))
            && elements.iter().all(|&element| self.interned.is_packable(element));
        let list = self.interned.constants.lists.intern(elements);
        self.make(
            ty,
            if is_packed { ConstantData::Packed(list) } else { ConstantData::Aggregate(list) },
        )
    }

    /// What every lane of a vector holds, if they all hold the same.
    pub(super) fn common_lane(&mut self, vector: ConstantId) -> Option<ConstantId> {
        match self.data(vector) {
            data @ (ConstantData::Null | ConstantData::Undef | ConstantData::Poison) => {
                Some(self.make(self.interned.types.scalar(self.ty(vector)), data))
            }
            _ => self.splatted(vector),
        }
    }

    /// The element of a splat, or of a `shufflevector` that spells one out.
    pub(super) fn splatted(&self, vector: ConstantId) -> Option<ConstantId> {
        if let ConstantData::Splat(element) = self.data(vector) {
            return Some(element);
        }
        let (it, operands) = self.expression(vector)?;
        self.broadcast(operands.try_into().ok().filter(|_| it.opcode == Opcode::ShuffleVector)?)
    }

    /// The element that these operands of a `shufflevector` insert and copy to every lane.
    fn broadcast(&self, [left, right, mask]: [ConstantId; 3]) -> Option<ConstantId> {
        let [rest, element, index] = self.insertion(left)?;
        let is_first = self.is_null(mask) && self.is_null(index);
        (is_first && self.is_undefined(rest) && self.is_undefined(right)).then_some(element)
    }

    /// The operands of an `insertelement` that did not fold.
    fn insertion(&self, vector: ConstantId) -> Option<[ConstantId; 3]> {
        let (it, operands) = self.expression(vector)?;
        operands.try_into().ok().filter(|_| it.opcode == Opcode::InsertElement)
    }

    /// Builds a vector of type `ty` from what `lane` gives for each index.
    fn build_lanes(
        &mut self,
        ty: TypeId,
        mut lane: impl FnMut(&mut Self, u32) -> Option<ConstantId>,
    ) -> Option<ConstantId> {
        let (len, false) = self.interned.types.shape(ty)? else { return None };
        if len > MAX_LANES {
            return self.doubt();
        }
        let lanes = (0..len).map(|index| lane(self, index)).collect::<Option<Vec<_>>>()?;
        Some(self.aggregate(ty, &lanes))
    }

    /// Applies `operation` to each lane of `vectors`, giving a vector of type `ty`.
    pub(super) fn lane_by_lane<const N: usize>(
        &mut self,
        ty: TypeId,
        vectors: [ConstantId; N],
        operation: impl Fn(&mut Self, [ConstantId; N]) -> ConstantId,
    ) -> Option<ConstantId> {
        let common = vectors.map(|vector| self.common_lane(vector));
        if common.iter().all(Option::is_some) {
            let element = operation(self, common.map(|lane| lane.expect("just checked")));
            return Some(self.splat(ty, element));
        }
        self.build_lanes(ty, |folder, index| {
            let lanes = vectors.map(|vector| folder.lane(vector, index));
            Some(operation(folder, lanes))
        })
    }

    fn lane(&mut self, vector: ConstantId, index: u32) -> ConstantId {
        let index = self.interned.number(TypeId::I32, index.into());
        self.extract_element(vector, index)
    }

    /// `extractelement`.
    pub fn extract_element(&mut self, vector: ConstantId, index: ConstantId) -> ConstantId {
        let ty = self.interned.types.scalar(self.ty(vector));
        self.nested(|it| it.fold_extract(ty, vector, index))
            .unwrap_or_else(|| self.keep(Opcode::ExtractElement, ty, &[vector, index]))
    }

    fn fold_extract(
        &mut self,
        ty: TypeId,
        vector: ConstantId,
        index: ConstantId,
    ) -> Option<ConstantId> {
        if self.is_poison(vector) || self.is_undefined(index) {
            return Some(self.make(ty, ConstantData::Poison));
        }
        if self.is_undefined(vector) {
            return Some(self.make(ty, ConstantData::Undef));
        }
        let (len, scalable) = self.interned.types.shape(self.ty(vector))?;
        let position = self.bits(index)?.unsigned;
        let is_past_end = position >= len.into();
        if is_past_end && !scalable {
            return Some(self.make(ty, ConstantData::Poison));
        }
        match self.expression(vector) {
            Some((Expression { opcode: Opcode::InsertElement, .. }, &[rest, element, at])) => {
                let is_inserted = self.bits(at)?.unsigned == position;
                Some(if is_inserted { element } else { self.extract_element(rest, index) })
            }
            Some((it, operands)) if it.opcode == Opcode::GetElementPtr => {
                let mut operands = operands.to_vec();
                for operand in &mut operands {
                    if self.interned.types.shape(self.ty(*operand)).is_some() {
                        *operand = self.extract_element(*operand, index);
                    }
                }
                Some(self.element_pointer(ty, it.element_type, it.flags, it.in_range, &operands))
            }
            _ if is_past_end => None,
            Some(_) => self.common_lane(vector),
            None => self.common_lane(vector).or_else(|| {
                let lanes = self.interned.constants.operands(vector);
                lanes.get(usize::try_from(position).ok()?).copied()
            }),
        }
    }

    /// `insertelement`.
    pub fn insert_element(&mut self, operands: [ConstantId; 3]) -> ConstantId {
        self.fold_insert(operands)
            .unwrap_or_else(|| self.keep(Opcode::InsertElement, self.ty(operands[0]), &operands))
    }

    fn fold_insert(&mut self, [vector, element, index]: [ConstantId; 3]) -> Option<ConstantId> {
        let ty = self.ty(vector);
        if self.is_undefined(index) {
            return Some(self.make(ty, ConstantData::Poison));
        }
        if self.is_null(vector) && self.is_null(element) {
            return Some(vector);
        }
        let position = self.bits(index)?.unsigned;
        let (len, false) = self.interned.types.shape(ty)? else { return None };
        if position >= len.into() {
            return Some(self.make(ty, ConstantData::Poison));
        }
        self.build_lanes(ty, |folder, at| {
            Some(if position == at.into() { element } else { folder.lane(vector, at) })
        })
    }

    /// `shufflevector`, giving a vector of type `ty`.
    pub fn shuffle(&mut self, ty: TypeId, operands: [ConstantId; 3]) -> ConstantId {
        self.fold_shuffle(ty, operands)
            .unwrap_or_else(|| self.keep(Opcode::ShuffleVector, ty, &operands))
    }

    fn fold_shuffle(
        &mut self,
        ty: TypeId,
        [left, right, mask]: [ConstantId; 3],
    ) -> Option<ConstantId> {
        // The releases differ on whether an undefined lane is undef or poison.
        let is_poison = self.version >= V17;
        if self.is_undefined(mask) {
            return Some(
                self.make(ty, if is_poison { ConstantData::Poison } else { ConstantData::Undef }),
            );
        }
        if self.is_null(mask) {
            let first = self.lane(left, 0);
            // A scalable vector is a splat only in the form that LLVM gives one, or prints as one.
            let is_canonical = self.insertion(left).is_some_and(|[rest, _, index]| {
                let is_first = self.is_null(index) && self.ty(index) == TypeId::I64;
                is_first && self.ty(left) == ty && self.is_poison(rest) && self.is_poison(right)
            });
            let is_printed_so = self.version >= V20
                && self.broadcast([left, right, mask]).is_some()
                && matches!(self.data(first), ConstantData::Bits(_) | ConstantData::WideBits(_));
            let is_splat = match self.is_undefined(first) {
                true => self.version >= V21,
                false
                    if self.version.has(features::WHOLE_SPLATS)
                        && self.interned.is_float_or_byte(first) =>
                {
                    false
                }
                false => self.is_null(first) || is_canonical || is_printed_so,
            };
            return (is_splat || !self.is_scalable(left)).then(|| self.splat(ty, first));
        }
        let (len, _) = self.interned.types.shape(self.ty(left))?;
        self.build_lanes(ty, |folder, at| {
            let choice = folder.lane(mask, at);
            Some(match folder.interned.unsigned(choice).map(|choice| choice as u32) {
                Some(choice) if choice < len => folder.lane(left, choice),
                Some(choice) => folder.lane(right, choice - len),
                None => folder.make(folder.interned.types.scalar(ty), ConstantData::Undef),
            })
        })
    }
}
