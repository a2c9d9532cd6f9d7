//! `getelementptr`. Up to LLVM 18 nested ones merge, an index past its array is carried into the
//! one before, and `inbounds` is inferred.

use super::Folder;
use crate::Version::*;
use crate::raw::{ConstantData, ConstantId, Expression, InRange, TypeData, TypeId};
use crate::{Flag, Flags, Opcode};

/// Merging and carrying take time quadratic in the number of indices, so they stop at this many.
const MAX_INDICES: usize = 64;

const IN_BOUNDS: Flags = Flags::of(&[Flag::InBounds, Flag::NoUnsignedSignedWrap]);

/// A `getelementptr` that is still being folded.
struct Address {
    element_type: TypeId,
    flags: Flags,
    in_range: Option<InRange>,
    base: ConstantId,
    indices: Vec<ConstantId>,
}

/// What was found on comparing indices with the lengths of their arrays.
#[derive(PartialEq)]
enum Bounds {
    Kept,
    Unknown,
    Carried,
}

impl Folder<'_, '_> {
    /// `getelementptr` over `element_type`, giving a `ty`. The first operand is the base.
    pub fn element_pointer(
        &mut self,
        ty: TypeId,
        element_type: TypeId,
        flags: Flags,
        in_range: Option<InRange>,
        operands: &[ConstantId],
    ) -> ConstantId {
        let (base, indices) = (operands[0], operands[1..].to_vec());
        let mut it = Address { element_type, flags, in_range, base, indices };
        loop {
            if let Some(simple) = self.trivial_address(ty, &it) {
                return simple;
            }
            if self.version >= V19 || !self.simplify(&mut it) {
                break;
            }
        }
        if self.interned.types.shape(ty).is_some() {
            self.shape_indices(ty, &mut it);
        }
        let Address { element_type, flags, in_range, base, mut indices } = it;
        indices.insert(0, base);
        let operation = self.operation(Opcode::GetElementPtr, &indices);
        let expression = Expression { flags, element_type, in_range, ..operation };
        self.make(ty, ConstantData::Expression(expression))
    }

    /// An `inrange` annotation must survive, so it keeps even a zero offset from folding.
    fn trivial_address(&mut self, ty: TypeId, it: &Address) -> Option<ConstantId> {
        if it.indices.is_empty() {
            return Some(it.base);
        }
        if self.is_undefined(it.base) {
            let is_poison = self.version < V19 && it.flags.contains(Flag::InBounds);
            let data = if is_poison { ConstantData::Poison } else { self.data(it.base) };
            return Some(self.make(ty, data));
        }
        let is_zero = |&index: &ConstantId| self.is_null(index) || self.is_undefined(index);
        let is_null = self.version < V18 && self.is_null(it.base);
        ((it.in_range.is_none() || is_null) && it.indices.iter().all(is_zero))
            .then(|| if ty == self.ty(it.base) { it.base } else { self.splat(ty, it.base) })
    }

    /// Takes one step, and gives whether there was any to take.
    fn simplify(&mut self, it: &mut Address) -> bool {
        if it.indices.len() > MAX_INDICES {
            self.unsure = true;
            return false;
        }
        if let Some(merged) = self.merged(it) {
            *it = merged;
            return true;
        }
        let bounds = self.carry(it);
        if bounds == Bounds::Kept && !it.flags.contains(Flag::InBounds) && self.is_in_bounds(it) {
            it.flags = it.flags.union(IN_BOUNDS);
        }
        bounds == Bounds::Carried
    }

    /// The type that each index but the first selects from, and then what the last one selects.
    fn path(&mut self, mut ty: TypeId, indices: &[ConstantId]) -> Vec<TypeId> {
        let mut path = vec![ty];
        for &index in &indices[1..] {
            let field = self.common_lane(index).unwrap_or(index);
            let (types, field) = (&self.interned.types, self.interned.unsigned(field));
            ty = match types[ty] {
                TypeData::Array { element, .. } | TypeData::Vector { element, .. } => element,
                _ => field.and_then(|field| types.member(ty, field)).unwrap_or(ty),
            };
            path.push(ty);
        }
        path
    }

    fn is_struct(&self, ty: TypeId) -> bool {
        self.interned.types.fields(ty).is_some()
    }

    /// One `getelementptr` that does the work of `outer` and of its base.
    fn merged(&mut self, outer: &Address) -> Option<Address> {
        let (inner, operands) = self.expression(outer.base)?;
        if inner.opcode != Opcode::GetElementPtr || operands.len() > MAX_INDICES + 1 {
            return None;
        }
        let (base, mut indices) = (operands[0], operands[1..].to_vec());
        let (path, last) = (self.path(inner.element_type, &indices), indices.len() - 1);
        if path[last] != outer.element_type {
            return None;
        }
        let (first, mut in_range) = (outer.indices[0], inner.in_range);
        if !self.is_null(first) {
            let is_field = last > 0 && self.is_struct(path[last - 1]);
            // LLVM 18 has no expression that extends an index.
            let ty = self.ty(indices[last]);
            let is_wide = self.interned.types.width(ty)
                >= self.interned.types.width(self.ty(first)).max(Some(64));
            let can_extend = self.version < V18 || self.expression(indices[last]).is_none();
            let can_add = self.interned.types.is_integer(ty)
                && (ty == self.ty(first) || is_wide || can_extend);
            if is_field || !self.is_number(first) || !can_add {
                return None;
            }
            indices[last] = self.sum([first, indices[last]], false);
            in_range = in_range.filter(|&it| it != InRange::Index(last as u32));
        }
        indices.extend(&outer.indices[1..]);
        let flags = inner.flags.intersection(outer.flags);
        Some(Address { element_type: inner.element_type, flags, in_range, base, indices })
    }

    /// The sum of two indices. It has 64 bits or more if their types differ, or if it `is_widened`.
    fn sum(&mut self, mut pair: [ConstantId; 2], is_widened: bool) -> ConstantId {
        let [a, b] = pair.map(|it| self.interned.types.width(self.ty(it)).unwrap_or(0));
        if is_widened || a != b {
            let wide = self.interned.types.intern(TypeData::Integer(a.max(b).max(64)));
            pair = pair.map(|it| match self.ty(it) == wide {
                true => it,
                false => self.cast(Opcode::SExt, it, wide),
            });
        }
        self.binary(Opcode::Add, Flags::EMPTY, pair)
    }

    /// Moves what each index has in excess of its array's length into the index before.
    fn carry(&mut self, it: &mut Address) -> Bounds {
        let (old, path) = (it.indices.clone(), self.path(it.element_type, &it.indices));
        let is_vector = |folder: &Self, index| folder.interned.types.shape(folder.ty(index));
        if old.iter().any(|&index| is_vector(self, index).is_some()) {
            // Vectors are carried too, which shows in a score only if that cancels an index.
            let constants = &self.interned.constants;
            let mut lanes = old.iter().chain(old.iter().flat_map(|&it| constants.operands(it)));
            self.unsure |=
                old.len() > 1 && lanes.any(|&it| constants.small(it).is_some_and(i64::is_negative));
            return Bounds::Unknown;
        }
        let (mut is_known, mut has_carried) = (old.iter().all(|&it| self.is_number(it)), false);
        for at in 1..old.len() {
            let is_pinned = it.in_range == Some(InRange::Index(at as u32 - 1));
            if !self.is_number(old[at]) || !self.is_number(old[at - 1]) || is_pinned {
                continue;
            }
            let TypeData::Array { len, .. } = self.interned.types[path[at - 1]] else {
                is_known &= self.is_struct(path[at - 1]);
                continue;
            };
            let index = self.interned.constants.small(old[at]).or_else(|| self.doubt());
            let index = index.and_then(|index| u64::try_from(index).ok());
            match index {
                Some(index) if index < len.max(1) || (len == 0 && self.version < V17) => {}
                Some(index) if len > 0 && (at == 1 || !self.is_struct(path[at - 2])) => {
                    let ty = self.ty(old[at]);
                    let [excess, rest] = [index / len, index % len]
                        .map(|part| self.interned.number(ty, part.cast_signed()));
                    it.indices[at - 1] = self.sum([it.indices[at - 1], excess], true);
                    (it.indices[at], has_carried) = (rest, true);
                }
                _ => is_known = false,
            }
        }
        match (has_carried, is_known) {
            (true, _) => Bounds::Carried,
            (_, true) => Bounds::Kept,
            _ => Bounds::Unknown,
        }
    }

    /// Whether indices that keep to their arrays point into a variable, or just past it.
    fn is_in_bounds(&mut self, it: &Address) -> bool {
        let is_one_past = self.interned.unsigned(it.indices[0]) == Some(1)
            && it.indices[1..].iter().all(|&index| self.is_null(index));
        (self.is_null(it.indices[0]) || is_one_past)
            && (self.facts(it.base).and_then(|facts| facts.variable_type))
                .is_some_and(|ty| ty == it.element_type || self.version < V17)
    }

    /// For a vector of addresses, the number of a field is one number and any other index a vector.
    fn shape_indices(&mut self, ty: TypeId, it: &mut Address) {
        let path = self.path(it.element_type, &it.indices);
        for (at, index) in it.indices.iter_mut().enumerate() {
            let is_vector = self.interned.types.shape(self.ty(*index)).is_some();
            if at > 0 && self.is_struct(path[at - 1]) {
                *index = self.common_lane(*index).unwrap_or(*index);
            } else if !is_vector {
                let element = self.ty(*index);
                let vector = self.interned.types.shaped_like(ty, element);
                *index = self.splat(vector, *index);
            }
        }
    }
}
