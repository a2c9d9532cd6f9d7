//! What is known of the addresses of globals.

use super::Folder;
use crate::raw::{ConstantId, Expression, Global, TypeData, TypeId, Types};
use crate::{GlobalKind, Linkage, Opcode, Property};

impl Folder<'_, '_> {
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
    /// What it holds, if it is a variable that is certain to exist.
    pub variable_type: Option<TypeId>,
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
            variable_type: (global.kind == GlobalKind::Variable && global.linkage != ExternWeak)
                .then_some(global.value_type),
        }
    }
}
