//! Bounds on what the input controls. Input past one is refused as unsupported.

use irscore_ir::raw::{NodeId, PackedSlot};

/// Offsets are 32 bits wide.
pub const MAX_SOURCE_BYTES: usize = u32::MAX as usize;

/// Types, constants and metadata are read by recursion, on a stack that grows. clang nests templates
/// 1,024 deep, and each can add a few levels.
pub const MAX_NESTING: u32 = 16_384;

/// Following a chain further than this for each of its many uses would be quadratic.
pub const MAX_CHAIN: usize = 256;

/// Converting a decimal number takes time quadratic in its length. This many digits fill an
/// `i65536`.
pub const MAX_LITERAL_BYTES: usize = 20_000;

/// An instruction's attachments are searched one by one for repeats.
pub const MAX_ATTACHMENTS: usize = 256;

/// Each combination of groups is merged once. Together they may hold this many attributes, and one
/// more for each byte of the input.
pub const MAX_MERGED_ATTRIBUTES: usize = 1 << 20;

/// Ids and aggregate indices share a word with a tag.
pub const MAX_IDS: usize = PackedSlot::PAYLOAD_LIMIT - 1;

/// The id of a value or a block also says whether it has a name.
pub const MAX_LOCALS: usize = PackedSlot::PAYLOAD_LIMIT / 2;

/// Half of the ids of nodes are for those without a usable number.
pub const MAX_LOOSE_NODES: usize = MAX_IDS - NodeId::FIRST_LOOSE;

/// Further reasons why a score is not exact are dropped.
pub const MAX_NOTES: usize = 32;
