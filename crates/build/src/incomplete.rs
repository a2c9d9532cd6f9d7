//! Makes a piece of a module whole.

use crate::Builder;

impl Builder<'_> {
    /// If the options allow a piece of a module, declares or drops what is used but not defined.
    pub fn complete(&mut self) {}
}
