//! Edits that keep a module valid and its score up to date.
//!
//! An [`Editor`] owns its module, so the handles, the printer and the verifier read it as they
//! read any other. An edit unpacks each function that it changes into a draft, mends what the
//! change broke, and puts the function back whole. A journal keeps what was replaced, and so says
//! what to verify, what to score again, and how to go back.
//!
//! The operations that are hidden from these pages serve the reducer, and are no stable interface.
//!
//! This crate knows no syntax. Depend on the `irscore` crate, which re-exports it.

mod additions;
mod asm;
mod chains;
mod constants;
mod control;
mod debug_info;
mod draft;
mod editor;
mod error;
mod extras;
mod globals;
mod guard;
mod history;
mod ids;
mod initializers;
mod inline;
mod instructions;
mod journal;
mod names;
mod nodes;
mod pads;
mod prepare;
mod promote;
mod references;
mod replaceable;
mod reshape;
mod signature;
mod strings;
mod sweep;
mod typing;
mod use_orders;
mod values;

pub use asm::AsmPart;
pub use control::Ending;
pub use editor::Editor;
pub use error::{EditError, EditErrorKind};
pub use extras::{Extra, ExtraKind, Owner};
pub use history::{Checkpoint, Part, Patch};
pub use ids::{BlockId, FunctionId, GlobalId, Handle, Id, InstructionId, OperandId, ParameterId};
pub use reshape::Shape;
pub use values::{DebugUseId, Replacement, Use, ValueId};
