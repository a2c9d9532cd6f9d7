//! The table of constants. [`Folder`](crate::fold::Folder) keeps them canonical.

use std::ops::Index;

use super::{ConstantId, Interner, ListId, Lists, StringId, SymbolId, TypeId};
use crate::{Flags, Opcode, Predicate};

/// A constant. Equal constants have one id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// Its type.
    pub ty: TypeId,
    /// Its value.
    pub data: ConstantData,
}

/// A constant's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ConstantData {
    /// All zero bits, whatever the type.
    Null,
    /// `undef`.
    Undef,
    /// `poison`.
    Poison,
    /// The bits of an integer or a float, sign-extended. Never zero.
    Bits(i64),
    /// Bits that do not fit in `Bits`: a signed little-endian number.
    WideBits(StringId),
    /// A `c"..."` array that is not all zeros, as plain bytes.
    Text(StringId),
    /// A vector with this in every lane.
    Splat(ConstantId),
    /// An array or a vector of plain numbers.
    Packed(ListId<Constant>),
    /// Any other struct, array or vector.
    Aggregate(ListId<Constant>),
    /// A global's address.
    Global(SymbolId),
    /// An operation that did not fold.
    Expression(Expression),
    /// A function, and the key of one of its [`addressed_blocks`](super::Rarities::addressed_blocks).
    BlockAddress(ConstantId, StringId),
    /// `dso_local_equivalent` of this global.
    DsoLocalEquivalent(ConstantId),
    /// `no_cfi` of this global.
    NoCfi(ConstantId),
    /// `ptrauth` of these operands.
    PtrAuth(ListId<Constant>),
}

/// An operation on constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Expression {
    /// The operation.
    pub opcode: Opcode,
    /// Its flags.
    pub flags: Flags,
    /// The condition of a comparison.
    pub predicate: Option<Predicate>,
    /// The type that a `getelementptr` steps over; otherwise void.
    pub element_type: TypeId,
    /// Its operands.
    pub operands: ListId<Constant>,
    /// The `inrange` of a `getelementptr`.
    pub in_range: Option<InRange>,
}

/// How far the result of a `getelementptr` may be moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InRange {
    /// Up to LLVM 18: within what the index at this position selects. The first index is 0.
    Index(u32),
    /// From LLVM 19: between these two `i64` offsets.
    Offsets(ListId<Constant>),
}

/// Every constant that a module mentions.
#[derive(Clone, Default)]
pub struct Constants {
    /// The constants. Each comes after its operands.
    pub table: Interner<Constant>,
    /// Elements and operands.
    pub lists: Lists<ConstantId>,
}

impl Constants {
    /// The id of a constant that is already canonical.
    #[inline]
    pub fn intern(&mut self, ty: TypeId, data: ConstantData) -> ConstantId {
        self.table.intern(Constant { ty, data })
    }

    /// The constants that `id` is made of. A splat gives its element once.
    pub fn operands(&self, id: ConstantId) -> &[ConstantId] {
        use ConstantData::*;
        match &self[id].data {
            Splat(one) | BlockAddress(one, _) | DsoLocalEquivalent(one) | NoCfi(one) => {
                std::slice::from_ref(one)
            }
            Packed(list) | Aggregate(list) | PtrAuth(list) => &self.lists[*list],
            Expression(expression) => &self.lists[expression.operands],
            Null | Undef | Poison | Bits(_) | WideBits(_) | Text(_) | Global(_) => &[],
        }
    }

    /// The value of a number that fits in 64 bits, sign-extended.
    #[inline]
    pub fn small(&self, id: ConstantId) -> Option<i64> {
        match self[id].data {
            ConstantData::Null => Some(0),
            ConstantData::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// The global whose address `id` is.
    #[inline]
    pub fn symbol(&self, id: ConstantId) -> Option<SymbolId> {
        match self[id].data {
            ConstantData::Global(symbol) => Some(symbol),
            _ => None,
        }
    }
}

impl Index<ConstantId> for Constants {
    type Output = Constant;

    #[inline]
    fn index(&self, id: ConstantId) -> &Constant {
        &self.table[id]
    }
}
