//! Keeps the `uselistorder` of a local value true while its users come and go.

use foldhash::HashMap;
use irscore_ir::raw::{Slot, UseOrder};

use super::Draft;

/// A directive, and for a local value the rank of each of its users.
pub(crate) struct Order {
    directive: UseOrder,
    ranks: HashMap<u32, u32>,
}

impl Draft {
    /// The users of each ordered value, in the order that reading gives them: the last first.
    ///
    /// A block's user is the block that leads there, since that outlives its terminator.
    fn users(&self, blocks: &[usize]) -> HashMap<Slot, Vec<u32>> {
        let values = self.use_orders.iter().map(|it| it.directive.value.unpack());
        let locals = values.filter(|it| !matches!(it, Slot::Constant(_)));
        let mut users: HashMap<_, _> = locals.map(|value| (value, Vec::new())).collect();
        for &block in blocks.iter().rev() {
            for &at in self.blocks[block].code.iter().rev() {
                for operand in &self.instructions[at as usize].operands {
                    let user = if let Slot::Block(_) = operand { block as u32 } else { at };
                    users.entry(*operand).and_modify(|users| users.push(user));
                }
            }
        }
        users
    }

    pub(super) fn learn_use_orders(&mut self, directives: &[UseOrder]) {
        let order = |it: &UseOrder| Order { directive: it.clone(), ranks: HashMap::default() };
        self.use_orders = directives.iter().map(order).collect();
        let users = self.users(&self.live_blocks());
        for Order { directive, ranks } in &mut self.use_orders {
            let users = users.get(&directive.value.unpack()).into_iter().flatten().copied();
            ranks.extend(users.zip(directive.indices.iter().copied()));
        }
    }

    /// The directives that keep the users that are left in their order, if these are the blocks.
    pub(super) fn mended_use_orders(&self, blocks: &[usize]) -> Vec<UseOrder> {
        let users = self.users(blocks);
        let mend = |Order { directive, ranks }: &Order| {
            let Some(users) = users.get(&directive.value.unpack()) else {
                return Some(directive.clone());
            };
            let mut wanted: Vec<_> = (0..users.len()).collect();
            wanted.sort_by_key(|&at| ranks.get(&users[at]));
            let indices = super::pack::invert(&wanted, wanted.len());
            // LLVM refuses an order that changes nothing.
            (!indices.is_sorted()).then(|| UseOrder { indices, ..directive.clone() })
        };
        self.use_orders.iter().filter_map(mend).collect()
    }
}
