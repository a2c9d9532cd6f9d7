//! What only running a module needs to know of it. Not a stable interface.

use num_bigint::BigInt;

use super::{Block, Constant, Function, Global, Instruction, Module, Type};
use crate::raw::{Align, ConstantData, Detail};
use crate::tables::convention::Convention;
use crate::{Flags, Predicate};

#[doc(hidden)]
impl Module<'_> {
    /// Its `target triple`, which is empty if it has none.
    pub fn triple(&self) -> &[u8] {
        self.arena().header.triple.as_deref().unwrap_or_default()
    }
}

#[doc(hidden)]
impl<'m> Global<'m> {
    /// The initializer of a variable that has one.
    #[doc(hidden)]
    pub fn initializer(self) -> Option<Constant<'m>> {
        self.operands().next().filter(|_| self.kind() == crate::GlobalKind::Variable)
    }

    /// Whether its name starts with `llvm.`, as those of intrinsics and of `llvm.used` do.
    #[doc(hidden)]
    pub fn is_reserved(self) -> bool {
        self.name().reserved().is_some()
    }

    /// The alignment that it spells out.
    pub fn align(self) -> Option<Align> {
        self.raw().align
    }
}

#[doc(hidden)]
impl Function<'_> {
    /// Its calling convention.
    pub fn convention(self) -> Convention {
        self.as_global().raw().traits().convention.unwrap_or(Convention::C)
    }
}

#[doc(hidden)]
impl Instruction<'_> {
    /// Its alignment, ordering, calling convention and the like.
    pub fn detail(self) -> Detail {
        self.function().arena.detail(self.function().body(), self.index())
    }
}

#[doc(hidden)]
impl<'m> Constant<'m> {
    fn raw(self) -> ConstantData {
        self.arena.interned.constants[self.id].data
    }

    /// The bits of an integer or a float of any width, sign-extended.
    pub fn number(self) -> Option<BigInt> {
        match self.raw() {
            ConstantData::WideBits(bytes) => {
                Some(BigInt::from_signed_bytes_le(&self.arena.interned.strings[bytes]))
            }
            ConstantData::Bits(bits) => Some(bits.into()),
            ConstantData::Null => Some(BigInt::ZERO),
            _ => None,
        }
    }

    /// The bytes of a `c"..."` string.
    pub fn text(self) -> Option<&'m [u8]> {
        let ConstantData::Text(text) = self.raw() else { return None };
        Some(&self.arena.interned.strings[text])
    }

    /// An expression's flags, its condition, and the type that it steps over or else void.
    pub fn expression(self) -> Option<(Flags, Option<Predicate>, Type<'m>)> {
        let ConstantData::Expression(it) = self.raw() else { return None };
        Some((it.flags, it.predicate, Type::new(self.arena, it.element_type)))
    }

    /// The block that a `blockaddress` names.
    pub fn addressed_block(self) -> Option<Block<'m>> {
        let ConstantData::BlockAddress(function, key) = self.raw() else { return None };
        let function = Constant::new(self.arena, function).as_global()?.as_function()?;
        function.block(function.body().addressed_block(key)? as usize)
    }
}

#[doc(hidden)]
impl Type<'_> {
    /// Whether it is a function type that ends in `...`.
    pub fn is_variadic(self) -> bool {
        self.arena.interned.types.signature(self.id).is_some_and(|(.., variadic)| variadic)
    }
}
