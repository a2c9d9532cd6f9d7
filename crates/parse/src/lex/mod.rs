//! Bytes to tokens: the cursor that the grammar reads through, and what it is made of.

mod blank;
mod cursor;
mod lookahead;
mod prefix_table;
mod scan;
pub(crate) mod search;
mod table;
pub(crate) mod text;
mod token;
mod words;

pub(crate) use blank::block_comment_in;
pub(crate) use cursor::Cursor;
pub(crate) use lookahead::Lookahead;
pub(crate) use prefix_table::PrefixTable;
pub(crate) use table::WordTable;
pub(crate) use token::Kind;
pub(crate) use words::{COMMON_TYPES, Word};
