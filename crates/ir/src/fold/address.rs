//! Address arithmetic.

use super::Folder;
use crate::raw::{ConstantData, ConstantId, Expression, Global, InRange, TypeData, TypeId, Types};
use crate::{Flags, GlobalKind, Linkage, Opcode, Property, Release};

impl Folder<'_, '_> {
    /// `getelementptr` over `element_type`, giving a `ty`. The first operand is the base.
    ///
    /// An `inrange` annotation must survive, so it keeps even a zero offset from folding.
    pub fn element_pointer(
        &mut self,
        ty: TypeId,
        element_type: TypeId,
        flags: Flags,
        in_range: Option<InRange>,
        operands: &[ConstantId],
    ) -> ConstantId {
        let (base, indices) = (operands[0], &operands[1..]);
        if indices.is_empty() {
            return base;
        }
        if self.is_undefined(base) {
            return self.make(ty, self.data(base));
        }
        if in_range.is_none() && indices.iter().all(|&it| self.is_null(it) || self.is_undefined(it))
        {
            return if ty == self.ty(base) { base } else { self.interned.splat(ty, base) };
        }
        if self.release < Release::Llvm19
            && let Some(merged) = self.merge_offsets(element_type, base, indices)
        {
            return self.element_pointer(ty, element_type, flags, in_range, &merged);
        }
        let operation = self.operation(Opcode::GetElementPtr, operands);
        self.make(
            ty,
            ConstantData::Expression(Expression { flags, element_type, in_range, ..operation }),
        )
    }

    /// The operands of one `getelementptr` that does the work of two nested ones.
    ///
    /// Merging shows in a score only when the offsets cancel, which takes a negative one.
    fn merge_offsets(
        &mut self,
        element_type: TypeId,
        base: ConstantId,
        indices: &[ConstantId],
    ) -> Option<Vec<ConstantId>> {
        let constants = &self.interned.constants;
        let (inner, inner_operands) = self.expression(base)?;
        if inner.opcode != Opcode::GetElementPtr {
            return None;
        }
        if let [root, first] = *inner_operands
            && inner.element_type == element_type
        {
            let offset = constants.small(first)?.wrapping_add(constants.small(indices[0])?);
            let offset = self.interned.number(TypeId::I64, offset);
            return Some([&[root, offset], &indices[1..]].concat());
        }
        let last = constants.small(*inner_operands.last()?)?;
        let cancels = last != 0 && last.wrapping_add(constants.small(indices[0])?) == 0;
        if cancels && inner_operands.len() > 2 { self.doubt() } else { None }
    }

    /// What is known of the global whose address is `address`.
    pub(super) fn facts(&self, address: ConstantId) -> Option<AddressFacts> {
        self.defined.facts(self.interned, self.interned.constants.symbol(address)?)
    }

    /// Whether `mask` keeps only bits that the alignment of a global leaves zero in `address`.
    pub(super) fn masks_alignment(&mut self, address: ConstantId, mask: ConstantId) -> bool {
        let Some((Expression { opcode: Opcode::PtrToInt, .. }, &[pointer])) =
            self.expression(address)
        else {
            return false;
        };
        let (Some(facts), Some(mask)) = (self.facts(pointer), self.interned.unsigned(mask)) else {
            return false;
        };
        // Without a stated alignment the data layout decides, and it aligns nothing beyond this.
        const SMALL_MASK: u64 = 64;
        self.unsure |= facts.alignment_log2.is_none() && mask < SMALL_MASK;
        facts.alignment_log2.is_some_and(|log2| mask >> log2 == 0)
    }
}

/// What follows for a global's address from its definition.
#[derive(Clone, Copy, Debug)]
pub struct AddressFacts {
    /// It cannot be null, in an address space where null is no address.
    pub is_nonnull: bool,
    /// No other global that is unique has it.
    pub is_unique: bool,
    /// How many of its low bits are zero, if the definition says.
    pub alignment_log2: Option<u8>,
}

impl AddressFacts {
    /// The facts of `global`.
    pub fn of(global: &Global, types: &Types<'_>) -> Self {
        use Linkage::{Common, ExternWeak, LinkOnce, Weak};
        let is_alias = global.kind == GlobalKind::Alias;
        let may_be_empty = match types.unnamed(global.value_type) {
            TypeData::Array { len, .. } => len == 0,
            TypeData::Struct { fields, .. } => types.lists[fields].is_empty(),
            data => matches!(data, TypeData::Named(_)),
        };
        let may_be_shared = matches!(global.linkage, Common | ExternWeak | LinkOnce | Weak)
            || global.properties.contains(Property::UnnamedAddr);
        let align = global.align.filter(|_| global.kind == GlobalKind::Variable);
        Self {
            is_nonnull: !is_alias && global.linkage != ExternWeak,
            is_unique: !is_alias && !may_be_empty && !may_be_shared,
            alignment_log2: align.map(|align| align.0),
        }
    }
}
