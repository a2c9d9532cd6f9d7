//! Handles for what the pools name by id. Not a stable interface.

use super::{Constant, Global, Module};
use crate::raw::{ConstantId, Definition};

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
}
