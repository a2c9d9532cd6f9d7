//! Reads LLVM's bitstream container: nested blocks of records, and the abbreviations that compress
//! them. What the records mean is up to the caller.
//!
//! [`Blocks`] lists a stream's outermost [`Block`]s. A block states its length, so it is stepped
//! over at no cost, and can be read later, twice or on another thread by a [`Cursor`] of its own.
//!
//! ```
//! use irscore_bitstream::{BlockInfo, Blocks, Entry, Record};
//!
//! // A magic number, then block 8, which holds a record with code 1 and the operand 5.
//! let stream = b"DEMO\x21\x08\0\0\x01\0\0\0\x07\x41\x01\0";
//! let block = Blocks::new(stream, 4).next().unwrap()?;
//! assert_eq!(block.id(), 8);
//!
//! let mut cursor = block.enter(&BlockInfo::default());
//! let mut record = Record::default();
//! assert!(matches!(cursor.next(&mut record)?, Entry::Record));
//! assert_eq!((record.code, &record.operands[..]), (1, &[5][..]));
//! assert!(matches!(cursor.next(&mut record)?, Entry::End));
//! # Ok::<(), irscore_bitstream::Error>(())
//! ```
//!
//! The `llvm-bitcode` crate is not used because it sizes allocations and recurses as the input
//! says, so a damaged file can abort it.

mod abbreviation;
mod bits;
mod block;
mod cursor;
mod encoding;
mod error;
mod operands;

pub use bits::Bits;
pub use block::{Block, BlockInfo, Blocks};
pub use cursor::{Cursor, Entry, Record};
pub use error::Error;
pub use operands::Operands;
