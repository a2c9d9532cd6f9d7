//! Drops a `!prof` that has the wrong number of `branch_weights`.

use irscore_ir::Opcode;
use irscore_ir::raw::{Entry, NodeId, NodeValue, Slot};
use irscore_ir::tables::features;

use crate::reader::Reader;

impl Reader<'_> {
    /// The number of weights in a tuple with these entries, if it is a list of them.
    #[inline]
    pub fn weight_count(&self, entries: &[Entry]) -> Option<usize> {
        let string = |at: usize| match entries.get(at)?.value() {
            NodeValue::String(text) => Some(self.builder.arena.bytes(text)),
            _ => None,
        };
        (string(0)? == b"branch_weights").then(|| {
            let has_origin = self.builder.has(features::WEIGHT_ORIGINS)
                && entries.len() > 2
                && string(1).is_some();
            entries.len() - 1 - usize::from(has_origin)
        })
    }

    /// Whether `node` has more or fewer weights than the instruction at this position needs.
    pub(super) fn has_wrong_weights(&self, position: usize, node: NodeId) -> bool {
        let Some(&count) = self.tables.metadata.weight_counts.get(&node) else { return false };
        let body = self.builder.body();
        let expected = match body.instructions[position].opcode {
            Opcode::Br | Opcode::Switch | Opcode::IndirectBr => {
                body.operands_of(position).iter().filter(|it| it.is_like(Slot::Block(0))).count()
            }
            Opcode::Call => 1,
            Opcode::Select => 2,
            _ => count,
        };
        count != expected
    }
}
