//! What the commands report, as plain data that outlives the modules and serializes as JSON rows.

mod baseline;
mod counts;
mod difference;
mod opcodes;
mod scores;
mod sides;

pub use counts::Counts;
pub use difference::{Difference, FunctionChange, Matching, delta};
pub use opcodes::opcodes;
pub use scores::{FunctionScores, Language, Scale, Scores, Totals};
pub use sides::{Pair, Sides};
