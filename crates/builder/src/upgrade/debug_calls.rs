//! Calls of `llvm.dbg.*`, and the debug records that they become.

use irscore_ir::NodeKind;
use irscore_ir::raw::{Entry, Leaf, Node, NodeValue, PackedSlot, RecordKind, Slot};
use irscore_ir::tables::debug_fields::Field;

use super::rewriter::Rewriter;
use crate::Builder;

const DW_OP_DEREF: i64 = 0x06;
const DW_OP_STACK_VALUE: i64 = 0x9F;
const DW_OP_LLVM_FRAGMENT: i64 = 0x1000;

/// The record that replaces the intrinsic `name`.
pub(super) fn record_kind(name: &[u8]) -> Option<RecordKind> {
    Some(match name {
        b"dbg.value" => RecordKind::Value,
        b"dbg.declare" => RecordKind::Declare,
        b"dbg.assign" => RecordKind::Assign,
        b"dbg.label" => RecordKind::Label,
        _ => return None,
    })
}

/// The expression of a `dbg.value` that says what that of a `dbg.addr` did.
fn dereferenced(builder: &mut Builder<'_>, expression: PackedSlot) -> PackedSlot {
    let arena = &builder.arena;
    let entries = match expression.unpack() {
        Slot::Leaf(leaf) if let Leaf::Expression(list) = arena.interned.leaves[leaf] => {
            &arena.interned.expressions[list]
        }
        Slot::Node(id) if arena.metadata.get(id).0.kind == NodeKind::Expression => {
            arena.metadata.get(id).1
        }
        _ => return expression,
    };
    let operation = |number| Entry::new(Field::Operation, NodeValue::Number(number));
    let endings = [DW_OP_STACK_VALUE, DW_OP_LLVM_FRAGMENT].map(operation);
    let end = entries.iter().position(|it| endings.contains(it)).unwrap_or(entries.len());
    let entries = [&entries[..end], &[operation(DW_OP_DEREF)], &entries[end..]].concat();
    let first = builder.entries().len();
    builder.entries().extend(entries);
    builder.expression_leaf(first)
}

/// What LLVM makes of a tuple of one as an argument: its constant, or for null an empty tuple.
fn unwrapped(builder: &mut Builder<'_>, argument: PackedSlot) -> Option<PackedSlot> {
    let metadata = &mut builder.arena.metadata;
    let (Node { kind: NodeKind::Tuple, .. }, [only]) = metadata.get(argument.node()?) else {
        return None;
    };
    let slot = match only.value() {
        NodeValue::Constant(id) => Slot::Constant(id),
        NodeValue::Null => Slot::Node(metadata.add_loose(Node::new(NodeKind::Tuple), &[])),
        _ => return None,
    };
    Some(slot.pack())
}

impl<'b> Rewriter<'_, '_, 'b> {
    /// The slots of the argument at this position, if it is metadata.
    pub(super) fn metadata_argument(&self, at: usize) -> Option<&'b [PackedSlot]> {
        let body = self.out.old;
        match body.slots_of(self.index)[..self.call.argument_count].get(at)?.unpack() {
            Slot::Metadata(position) => Some(body.metadata_at(position as usize)),
            _ => None,
        }
    }

    pub(super) fn dereferenced(&mut self, expression: PackedSlot) -> PackedSlot {
        let entry = self.shared.dereferenced.entry(expression);
        *entry.or_insert_with(|| dereferenced(self.builder, expression))
    }

    /// An empty expression stands for whatever the call lacks, so the debug info is then broken.
    pub(super) fn record(&mut self, kind: RecordKind, is_address: bool) {
        let has_offset = kind == RecordKind::Value && self.call.argument_count == 4;
        let slots = self.out.old.slots_of(self.index);
        if has_offset && self.number(slots[1].unpack()) != Some(0) {
            return;
        }
        let attached =
            PackedSlot::attachments(slots).find(|it| Some(it.kind) == self.shared.location);
        let location = attached.map(|it| Slot::Node(it.node).pack());
        let mut operands = [None; 7];
        let operands = &mut operands[..kind.operand_count()];
        let last = operands.len() - 1;
        for (at, operand) in operands[..last].iter_mut().enumerate() {
            *operand = self.metadata_argument(at + usize::from(has_offset && at > 0));
        }
        operands[last] = location.as_ref().map(std::slice::from_ref);
        let expression = operands.get(2).copied().flatten().filter(|_| is_address);
        let expression = expression.map(|it| [self.dereferenced(it[0])]);
        if let Some(expression) = &expression {
            operands[2] = Some(expression);
        }
        // The value, and the address of an assignment.
        let values = [0, 4].map(|at| (at, operands.get(at).copied().flatten()));
        let values = values.map(|(at, it)| Some((at, [unwrapped(self.builder, it?[0])?])));
        values.iter().flatten().for_each(|(at, value)| operands[*at] = Some(value));
        let is_whole = !operands.contains(&None);
        let missing =
            [if is_whole { PackedSlot::NOTHING } else { self.builder.empty_expression() }];
        let operands = operands.iter().map(|it| it.unwrap_or(&missing));
        self.out.emit_record(kind, self.out.old.span_of(self.index), operands);
    }
}
