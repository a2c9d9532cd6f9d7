//! Bounds on what the input controls. Input past one is refused as unsupported.

use irscore_ir::raw::{NodeId, PackedSlot};

/// Offsets are 32 bits wide.
pub(crate) const MAX_SOURCE_BYTES: usize = u32::MAX as usize;

/// Types, constants and metadata are read by recursion, which must fit a 2 MB stack unoptimised.
pub(crate) const MAX_NESTING: u32 = 256;

/// Converting a decimal number takes time quadratic in its length. This many digits fill an
/// `i65536`.
pub(crate) const MAX_LITERAL_BYTES: usize = 20_000;

/// An instruction's attachments are searched one by one for repeats.
pub(crate) const MAX_ATTACHMENTS: usize = 256;

/// Groups are merged anew into each function that names them.
pub(crate) const MAX_STRING_ATTRIBUTES: usize = 1024;

/// Ids and aggregate indices share a word with a tag.
pub(crate) const MAX_IDS: usize = PackedSlot::PAYLOAD_LIMIT;

/// The id of a value or a block also says whether it has a name.
pub(crate) const MAX_LOCALS: usize = MAX_IDS / 2;

/// Half of the ids of nodes are for those without a usable number.
pub(crate) const MAX_LOOSE_NODES: usize = MAX_IDS - NodeId::FIRST_LOOSE;

/// Further reasons why a score is not exact are dropped.
pub(crate) const MAX_NOTES: usize = 32;
