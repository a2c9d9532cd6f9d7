//! Drops a `!prof` that has the wrong number of `branch_weights`.

use irscore_ir::Opcode;
use irscore_ir::raw::{NodeId, Slot};
use irscore_ir::tables::features;

use crate::metadata::Item;
use crate::reader::Reader;

impl Reader<'_> {
    /// Notes how many weights the next node has, if a tuple of these elements is a list of them.
    #[inline(always)]
    pub fn count_weights(&mut self, elements: &[u64]) {
        let string = |at: usize| match self.tables.metadata.get(elements.get(at)?.checked_sub(1)?) {
            Some(&Item::String(text)) => Some(self.builder.arena.bytes(text)),
            _ => None,
        };
        if string(0) == Some(b"branch_weights") {
            let has_origin = self.builder.has(features::WEIGHT_ORIGINS)
                && elements.len() > 2
                && string(1).is_some();
            let (metadata, count) =
                (&mut self.tables.metadata, elements.len() - 1 - usize::from(has_origin));
            metadata.weight_counts.insert(NodeId::new(metadata.node_count as usize), count);
        }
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
