//! Scores Machine IR as llvm-reduce's `computeMIRComplexityScore` does, for any target.
//!
//! ```
//! use irscore_mir::{Options, Part};
//!
//! let source = b"
//! name: f
//! body: |
//!   bb.0:
//!     %1:gr32 = nsw ADD32ri %0.sub_32bit, 7, implicit-def $eflags
//! ";
//! let report = irscore_mir::score(source, &Options::new())?;
//! assert_eq!(report.score(), 15);
//! assert_eq!(report.parts().get(Part::Operands), 8);
//! # Ok::<(), irscore_mir::Error>(())
//! ```
//!
//! The score follows from the text alone. Whether LLVM accepts the file does not: no target's
//! opcodes or registers are known here, no verifier is run, and the embedded IR is not parsed.

mod body;
mod error;
mod explain;
mod file;
mod formula;
mod function;
mod ir_section;
mod keys;
mod operand;
mod options;
mod parts;
mod report;
mod scanner;
mod thing;

pub use error::{Error, ErrorKind};
pub use explain::{Entry, Reason};
pub use file::{explain, is_mir, score};
pub use options::Options;
pub use parts::{Part, Parts, ResidualPart, ResidualParts};
pub use report::{FunctionScore, Report};
