//! `DIExpression`, which is stored as bare numbers.

use std::borrow::Cow;

use irscore_builder::Result;
use irscore_ir::NodeKind;
use irscore_ir::raw::{Entry, Id, Leaf, Node, NodeId, NodeValue};
use irscore_ir::tables::debug_fields::Field;

use super::Item;
use crate::reader::Reader;
use crate::record::Fields;

const DEREF: u64 = 0x06;
const CONSTU: u64 = 0x10;
const CONSTS: u64 = 0x11;
const MINUS: u64 = 0x1C;
const PLUS: u64 = 0x22;
const PLUS_UCONST: u64 = 0x23;
const BIT_PIECE: u64 = 0x9D;
const STACK_VALUE: u64 = 0x9F;
const FRAGMENT: u64 = 0x1000;

/// What follows an operation.
fn operands_of(operation: u64) -> &'static [Field] {
    use Field::{Element, Encoding};
    match operation {
        0x1001 => &[Element, Encoding],
        FRAGMENT | 0x92 | 0x1006 | 0x1007 => &[Element, Element],
        CONSTU | CONSTS | PLUS_UCONST | 0x70..=0x90 | 0x94 | 0x1002 | 0x1003 | 0x1005 => &[Element],
        _ => &[],
    }
}

fn has_early_meaning(numbers: &[u64]) -> bool {
    matches!(numbers, [DEREF, ..] | [.., BIT_PIECE, _, _])
}

/// Before version 3, `DW_OP_plus` and `DW_OP_minus` were followed by their operand.
#[cold]
fn without_old_arithmetic(mut numbers: &[u64]) -> Vec<u64> {
    let mut upgraded = Vec::new();
    while let Some(&operation) = numbers.split_off_first() {
        let count = match operation {
            CONSTU | MINUS | PLUS => 1,
            FRAGMENT => 2,
            _ => 0,
        };
        let operands = numbers.split_off(..count.min(numbers.len())).unwrap_or_default();
        upgraded.push(match operation {
            PLUS => PLUS_UCONST,
            MINUS => CONSTU,
            other => other,
        });
        upgraded.extend(operands);
        upgraded.extend((operation == MINUS).then_some(MINUS));
    }
    upgraded
}

impl Reader<'_> {
    pub(super) fn expression(&mut self, mut fields: Fields) -> Result<Item> {
        let numbers: Cow<[u64]> = match fields.next()? >> 1 {
            3 => fields.0.into(),
            // Before version 2, what a leading `DW_OP_deref` meant depended on the instruction.
            version @ 0..=2 if version == 2 || !has_early_meaning(fields.0) => {
                without_old_arithmetic(fields.0).into()
            }
            version => return unreadable!("this expression of version {version} cannot be read"),
        };
        let (first, mut awaited): (_, &[Field]) = (self.builder.entries().len(), &[]);
        for &number in &*numbers {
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
