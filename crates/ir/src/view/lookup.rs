//! Handles for what the pools name by id. Not a stable interface.

use super::{Constant, Global, Module, Type};
use crate::raw::{ConstantId, Definition, TypeId};

#[doc(hidden)]
impl Module<'_> {
    /// The global that is stored at `definition`.
    pub fn global_at(&self, definition: Definition) -> Global<'_> {
        Global::new(self.arena(), definition)
    }

    /// The constant with this id.
    pub fn constant_at(&self, id: ConstantId) -> Constant<'_> {
        Constant::new(self.arena(), id)
    }

    /// The type with this id.
    pub fn type_at(&self, id: TypeId) -> Type<'_> {
        Type::new(self.arena(), id)
    }
}

#[doc(hidden)]
impl Constant<'_> {
    /// Its id in the pools.
    pub fn id(self) -> ConstantId {
        self.id
    }
}

#[doc(hidden)]
impl Type<'_> {
    /// Its id in the pools.
    pub fn id(self) -> TypeId {
        self.id
    }
}
