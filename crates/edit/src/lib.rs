//! Edits that keep a module valid and its score up to date.
//!
//! An [`Editor`] owns its module, so the handles, the printer and the verifier read it as they
//! read any other. An edit unpacks each function that it changes into a draft, mends what the
//! change broke, and puts the function back whole. A journal keeps what was replaced, and so says
//! what to verify, what to score again, and how to go back.
//!
//! This crate knows no syntax. Depend on the `irscore` crate, which re-exports it.

mod constants;
mod control;
mod debug_info;
mod draft;
mod editor;
mod error;
mod extras;
mod globals;
mod guard;
mod ids;
mod inline;
mod instructions;
mod journal;
mod names;
mod prepare;
mod references;
mod replaceable;
mod signature;
mod sweep;
mod values;

pub use control::Ending;
pub use editor::{Checkpoint, Editor};
pub use error::{EditError, EditErrorKind};
pub use extras::{Extra, ExtraKind, Owner};
pub use ids::{BlockId, FunctionId, GlobalId, Handle, Id, InstructionId, OperandId, ParameterId};
pub use values::{DebugUseId, Replacement, Use, ValueId};
