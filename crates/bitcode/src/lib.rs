//! Reads LLVM bitcode into the module that a release's `llvm-dis` would print for it.
//!
//! Records become calls of the same builder that text goes through, so types are checked, constants
//! are folded and intrinsics are upgraded alike. `upgrade` has what only LLVM's bitcode reader does.
//!
//! Depend on the `irscore` crate, which re-exports what is meant to be used.

#[macro_use]
mod record;

mod attributes;
mod bodies;
mod constants;
mod container;
mod function;
mod globals;
mod metadata;
mod module;
mod operation;
mod producer;
mod reader;
mod stream;
mod types;
mod upgrade;

use irscore_builder::Options;
use irscore_builder::limits::MAX_SOURCE_BYTES;
use irscore_ir::{Error, Module};

pub use container::{Member, is_bitcode, members};
pub use upgrade::TagCheck;

/// Reads the only module in `source`, which [`is_bitcode`].
///
/// LLVM's reader asks its verifier about `!tbaa`, and `check` stands in for that.
pub fn parse<'a>(
    source: &'a [u8],
    options: &Options,
    check: TagCheck,
) -> Result<Module<'a>, Error> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(container::unsupported("the input is larger than 4 GiB"));
    }
    match &members(source)?[..] {
        [only] => module::read(source, &only.module, options, check),
        several => Err(container::unsupported(format_args!(
            "this holds {} modules, and only one can be read at a time",
            several.len()
        ))),
    }
}
