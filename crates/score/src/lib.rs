//! llvm-reduce's complexity score of a module, and what that score leaves out.
//!
//! This crate knows neither syntax nor files. Depend on the `irscore` crate, which re-exports it.

mod breakdown;
mod class;
mod diff;
mod explain;
mod formula;
mod operands;
mod report;
mod residual;
mod running;

pub use breakdown::{Part, Parts, ResidualPart, ResidualParts};
pub use diff::{Change, Diff, FunctionDiff};
pub use explain::{Cost, Entry, Reason, Term, explain};
pub use report::{FunctionScore, Key, Report};
pub use running::{RunningReport, Scorekeeper};
