//! Shrinks a module while a test finds it interesting, in as few runs of the test as it can.
//!
//! Each pass lists steps, with the odds that the test needs what they take. The search, which is a
//! crate of its own, chooses which to try together. This crate makes the candidate: it applies the
//! steps, removes what only their subjects used, prints the module and measures it.
//!
//! It knows neither files nor processes. Depend on the `irscore` crate, which re-exports it.

mod candidates;
mod defined;
mod guard;
mod liveness;
mod pass;
mod passes;
mod plan;
mod reducer;
mod size;
mod survey;
mod test;
mod tidy;

pub use pass::{Pass, PassStats};
pub use reducer::{Outcome, Reducer};
pub use test::Test;
