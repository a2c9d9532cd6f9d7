//! Builds a module as one LLVM release's reader would, from calls that know no syntax.
//!
//! A reader of text or bitcode calls a [`Builder`] once for each construct. The builder checks
//! types, folds constants and lays out the IR. [`Builder::finish`] then resolves what was used
//! before it was defined, applies the release's upgrades, and strips debug info that is unusable.
//!
//! Each call takes the [`Span`](irscore_ir::Span) of its construct, for errors and to keep in the
//! IR. A reader of bitcode passes empty ones.
//!
//! This crate is a part of `irscore`, and has no stable interface.

#[macro_use]
mod failure;

mod attributes;
mod builder;
mod code;
mod constants;
mod data_layout;
mod finish;
mod globals;
mod huge_pages;
mod incomplete;
mod known_globals;
pub mod limits;
mod merge;
mod nodes;
mod options;
mod recent;
mod types;
mod typing;
mod upgrade;
mod use_orders;

pub use builder::Builder;
pub use code::{CallSite, Code, Head, Operand, attach_all, detach_all};
pub use constants::Expression;
pub use data_layout::read_layout;
pub use failure::{Failure, Result};
pub use known_globals::LaterGlobals;
pub use merge::Share;
pub use options::Options;
pub use recent::{Recent, home_slot};
pub use typing::flag_since;
pub use use_orders::use_orders_that_fit;
