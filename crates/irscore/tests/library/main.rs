//! Tests of the library through its public API. They are one program, which is linked once.

mod bitcode;
mod debug_info;
mod fixtures;
mod incomplete;
mod invariants;
mod layout;
mod limits;
mod newer;
mod print;
mod properties;
mod recorded;
mod reduce;
mod refusals;
mod releases;
mod rewrite;
mod saved_files;
mod spacing;
mod upgrades;

use irscore::{Diff, Entry, Error, Key, Options, Report, ir};

#[test]
fn types_cross_threads() {
    fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<(Options, Report, Error, Key, Diff<'_>, Entry<'_>)>();
    is_send_and_sync::<(ir::Module<'_>, ir::Function<'_>, ir::Instruction<'_>, ir::Value<'_>)>();
}
