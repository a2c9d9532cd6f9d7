//! Reads the optimization remarks that LLVM, clang and rustc write, without LLVM.
//!
//! A [`Reader`] iterates over the [`Remark`]s of a YAML or bitstream file, and an
//! [`InstructionMix`] sums the instructions that the back end reported in them.
//!
//! ```
//! use irscore_remarks::{Kind, Reader};
//!
//! let yaml = "\
//! --- !Missed
//! Pass:            inline
//! Name:            NoDefinition
//! DebugLoc:        { File: a.c, Line: 3, Column: 12 }
//! Function:        main
//! Args:
//!   - Callee:          puts
//!   - String:          ' isn''t defined here'
//! ...
//! ";
//! for remark in Reader::new(yaml.as_bytes()) {
//!     let remark = remark?;
//!     assert_eq!(remark.kind(), Kind::Missed);
//!     assert_eq!(remark.function(), "main");
//!     assert_eq!(remark.location().unwrap().to_string(), "a.c:3:12");
//!     assert_eq!(remark.message(), b"puts isn't defined here");
//! }
//! # Ok::<(), irscore_remarks::Error>(())
//! ```

mod bitstream;
mod error;
mod kind;
mod mix;
mod reader;
mod remark;
mod section;
mod strings;
mod text;
mod yaml;

pub use error::{Error, ErrorKind, Position};
pub use kind::Kind;
pub use mix::InstructionMix;
pub use reader::{Format, Reader};
pub use remark::{Argument, Location, Remark};
pub use text::Text;
