//! Shrinks something while a test finds it interesting, in as few runs of the test as it can.
//!
//! A [`Problem`] has passes, and each pass lists [`Item`]s that might go. A [`Search`] tries them in
//! groups that are about as likely to pass as to fail, and halves a group that fails. It ends when
//! every item has failed on the final result, or is ruled out by one that has.
//!
//! The search is serial: each candidate follows from the verdicts so far. Spare [`Workers`] test the
//! candidates that are likeliest to be wanted next, so the result is the same on any number of them.
//!
//! This crate knows no LLVM. It is a part of `irscore`, and has no stable interface.

mod density;
mod failed_sets;
mod memory;
mod problem;
mod schedule;
mod search;
mod speculation;
mod visit;
mod workers;

pub use problem::{Goal, Item, Key, Policy, Problem, When};
pub use search::Search;
pub use workers::{Inline, Run, Threads, Workers};
