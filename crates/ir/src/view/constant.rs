//! Constants.

use super::{Global, Type};
use crate::Opcode;
use crate::raw::{Arena, ConstantData, ConstantId, TypeData, TypeId};
use crate::tables::features;

/// A constant in LLVM's canonical form. Equal constants are one and the same.
#[derive(Clone, Copy)]
pub struct Constant<'m> {
    pub(super) arena: &'m Arena<'m>,
    pub(super) id: ConstantId,
}

identified_by!(Constant, |constant| constant.arena, constant.id);

/// The form that a [`Constant`] has once it is folded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConstantKind {
    /// Zero bits of any type: `0`, `0.0`, `null`, `none`, `zeroinitializer`.
    Null,
    /// `undef`.
    Undef,
    /// `poison`.
    Poison,
    /// An integer or a float with some bit set.
    Number,
    /// An array or a fixed vector of plain 8- to 64-bit numbers, or a string. From
    /// LLVM 23, also any splat of floats or bytes.
    Packed,
    /// Any other struct, array or fixed vector.
    Aggregate,
    /// The address of a global.
    Global,
    /// An operation that did not fold. A scalable splat is a `shufflevector`.
    Expression(Opcode),
    /// `blockaddress`.
    BlockAddress,
    /// `dso_local_equivalent`.
    DsoLocalEquivalent,
    /// `no_cfi`.
    NoCfi,
    /// `ptrauth`.
    PtrAuth,
}

impl<'m> Constant<'m> {
    #[inline]
    pub(super) fn new(arena: &'m Arena<'m>, id: ConstantId) -> Self {
        Self { arena, id }
    }

    #[inline]
    fn data(self) -> ConstantData {
        self.arena.interned.constants[self.id].data
    }

    #[inline]
    fn type_id(self) -> TypeId {
        self.arena.interned.constants[self.id].ty
    }

    /// Its position in [`Module::constants`](crate::Module::constants).
    #[inline]
    pub fn index(self) -> usize {
        self.id.index()
    }

    /// Its type.
    #[inline]
    pub fn ty(self) -> Type<'m> {
        Type::new(self.arena, self.type_id())
    }

    /// Its form.
    #[inline]
    pub fn kind(self) -> ConstantKind {
        let interned = &self.arena.interned;
        match self.data() {
            ConstantData::Null => ConstantKind::Null,
            ConstantData::Undef => ConstantKind::Undef,
            ConstantData::Poison => ConstantKind::Poison,
            ConstantData::Bits(_) | ConstantData::WideBits(_) => ConstantKind::Number,
            ConstantData::Text(_) | ConstantData::Packed(_) => ConstantKind::Packed,
            ConstantData::Splat(element) => match interned.types[self.type_id()] {
                _ if self.arena.release.version().has(features::WHOLE_SPLATS)
                    && interned.is_float_or_byte(element) =>
                {
                    ConstantKind::Packed
                }
                TypeData::Vector { scalable: true, .. } => {
                    ConstantKind::Expression(Opcode::ShuffleVector)
                }
                _ if interned.is_packable(element) => ConstantKind::Packed,
                _ => ConstantKind::Aggregate,
            },
            ConstantData::Aggregate(_) => ConstantKind::Aggregate,
            ConstantData::Global(_) => ConstantKind::Global,
            ConstantData::Expression(expression) => ConstantKind::Expression(expression.opcode),
            ConstantData::BlockAddress(..) => ConstantKind::BlockAddress,
            ConstantData::DsoLocalEquivalent(_) => ConstantKind::DsoLocalEquivalent,
            ConstantData::NoCfi(_) => ConstantKind::NoCfi,
            ConstantData::PtrAuth(_) => ConstantKind::PtrAuth,
        }
    }

    /// The bits of an integer or a float, as an unsigned number, if that fits.
    #[inline]
    pub fn bits(self) -> Option<u64> {
        self.arena.interned.unsigned(self.id)
    }

    /// The global whose address this is.
    #[inline]
    pub fn as_global(self) -> Option<Global<'m>> {
        let interned = &self.arena.interned;
        let definition = interned.symbols[interned.constants.symbol(self.id)?.index()].definition?;
        Some(Global::new(self.arena, definition))
    }

    /// The element of a vector whose lanes are all the same, unless it is null, undef or poison.
    #[inline]
    pub fn splat(self) -> Option<Constant<'m>> {
        match self.data() {
            ConstantData::Splat(element) => Some(Self::new(self.arena, element)),
            _ => None,
        }
    }

    /// The constants that it is made of. A [splat](Self::splat) gives its element once, and a
    /// `c"..."` string gives none.
    pub fn operands(self) -> impl ExactSizeIterator<Item = Constant<'m>> {
        let operands = self.arena.interned.constants.operands(self.id);
        operands.iter().map(move |&id| Self::new(self.arena, id))
    }
}
