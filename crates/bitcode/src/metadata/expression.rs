//! `DIExpression`, which is stored as bare numbers.

use irscore_builder::Result;
use irscore_ir::NodeKind;
use irscore_ir::raw::{Entry, Id, Leaf, Node, NodeId, NodeValue};
use irscore_ir::tables::debug_fields::Field;

use super::Item;
use crate::reader::Reader;
use crate::record::Fields;

const CONSTS: u64 = 0x11;
const STACK_VALUE: u64 = 0x9F;
const FRAGMENT: u64 = 0x1000;

/// What follows an operation.
fn operands_of(operation: u64) -> &'static [Field] {
    use Field::{Element, Encoding};
    match operation {
        0x1001 => &[Element, Encoding],
        FRAGMENT | 0x92 | 0x1006 | 0x1007 => &[Element, Element],
        0x10 | CONSTS | 0x23 | 0x70..=0x90 | 0x94 | 0x1002 | 0x1003 | 0x1005 => &[Element],
        _ => &[],
    }
}

impl Reader<'_> {
    pub(super) fn expression(&mut self, mut fields: Fields) -> Result<Item> {
        require!(fields.next()? >> 1 == 3, "an expression is of another version");
        let (first, mut awaited): (_, &[Field]) = (self.builder.entries().len(), &[]);
        for &number in fields.0 {
            let field = awaited.split_off_first().copied().unwrap_or_else(|| {
                awaited = operands_of(number);
                Field::Operation
            });
            let value = self.builder.arena.node_number(number.into());
            self.builder.entries().push(Entry::new(field, value));
        }
        Ok(Item::Expression(Id::new(self.builder.expression_leaf(first).payload())))
    }

    fn entries_of(&self, leaf: Id<Leaf>) -> &[Entry] {
        let interned = &self.builder.arena.interned;
        match interned.leaves[leaf] {
            Leaf::Expression(entries) => &interned.expressions[entries],
            Leaf::String(_) => &[],
        }
    }

    /// A node for one use of an expression.
    pub(super) fn expression_node(&mut self, leaf: Id<Leaf>) -> Result<NodeId> {
        let entries = self.entries_of(leaf).to_vec();
        self.spend(entries.len())?;
        Ok(self.builder.arena.metadata.add_loose(Node::new(NodeKind::Expression), &entries))
    }

    /// The signed number that an expression stands for, if it does nothing else.
    pub(super) fn signed_constant(&mut self, leaf: Id<Leaf>) -> Option<NodeValue> {
        let arena = &self.builder.arena;
        let number = |entry: &Entry| arena.number_in(entry.value()).map(|it| it as u64);
        let numbers: Vec<_> = self.entries_of(leaf).iter().take(7).filter_map(number).collect();
        match numbers[..] {
            [CONSTS, value]
            | [CONSTS, value, STACK_VALUE]
            | [CONSTS, value, STACK_VALUE, FRAGMENT, _, _] => {
                Some(self.builder.arena.node_number(value.cast_signed().into()))
            }
            _ => None,
        }
    }
}
