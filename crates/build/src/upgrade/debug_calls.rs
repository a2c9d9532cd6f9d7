//! Calls of `llvm.dbg.*`, and the debug records that they become.

use irscore_ir::NodeKind;
use irscore_ir::raw::{Entry, Leaf, NodeValue, PackedSlot, RecordKind, Slot};
use irscore_ir::tables::debug_fields::Field;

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
pub(super) fn dereferenced(builder: &mut Builder<'_>, expression: PackedSlot) -> PackedSlot {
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
    builder.expression_leaf(&entries)
}
