//! Reads the IR that LLVM dumps between passes, and tells which pass changed the score.
//!
//! A [`Reader`] cuts a compiler's output into [`Dump`]s. A [`History`] scores each and charges its
//! [`Change`]s to passes, and a [`Summary`] adds those up.
//!
//! ```
//! use irscore::Options;
//! use irscore_dumps::{History, Reader, Summary};
//!
//! let output = "\
//! *** IR Dump At Start ***
//! ; ModuleID = 'a.ll'
//! @unused = internal global i8 0
//! *** IR Dump After GlobalDCEPass on [module] ***
//! ; ModuleID = 'a.ll'
//! ";
//! let (mut history, mut summary) = (History::new(Options::new()), Summary::default());
//! for dump in Reader::new(output.as_bytes()) {
//!     for step in history.add(&dump?) {
//!         step.unwrap().changes.iter().for_each(|change| summary.add(change));
//!     }
//! }
//! let largest = &summary.top(1)[0];
//! assert_eq!((&*largest.pass, largest.delta), ("GlobalDCEPass", -1));
//! # Ok::<(), std::io::Error>(())
//! ```

mod banner;
mod history;
mod lines;
mod reader;
mod scoring;
mod summary;

pub use banner::{Banner, When};
pub use history::{Change, History, Step};
pub use reader::{Contents, Dump, Reader};
pub use scoring::Refusal;
pub use summary::{Sum, Summary};
