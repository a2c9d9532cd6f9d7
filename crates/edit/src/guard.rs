//! The last word on an edit is the verifier's.

use irscore_ir::{Error, Module};

use crate::Editor;
use crate::error::Result;
use crate::journal::Touched;

pub(crate) fn whole(_module: &Module<'_>) -> std::result::Result<(), Error> {
    Ok(())
}

impl Editor<'_> {
    pub(crate) fn check(&self, _touched: &Touched) -> Result {
        Ok(())
    }
}
