//! The rules for variables, beyond what the field table says.

use irscore_ir::NodeKind;
use irscore_ir::raw::NodeValue;
use irscore_ir::tables::debug_fields::Field;

use crate::expression::Fragment;
use crate::fault::{Check, Effect, Subject};
use crate::index::size_in;
use crate::item::Item;
use crate::nodes::{self, Memory};

pub(crate) fn local(it: Item<'_>) -> Check {
    let is_code =
        it.get(Field::Type).node().is_some_and(|ty| it.index.is(ty, NodeKind::SubroutineType));
    it.require(!is_code, "has a DISubroutineType as its 'type'")
}

pub(crate) fn global(it: Item<'_>) -> Check {
    let is_definition = it.number(Field::IsDefinition) != Some(0);
    it.require(!is_definition || it.has(Field::Type), "is a definition with no 'type'")
}

/// LLVM reads both fields as if they were of the right kind, whatever they are.
pub(crate) fn global_expression(it: Item<'_>, memory: &mut Memory) -> Check {
    let variable = match it.follow(Field::Var) {
        Some(variable) if variable.node.kind == NodeKind::GlobalVariable => variable,
        Some(variable) if variable.node.kind == NodeKind::LocalVariable => {
            return it.fail(Effect::Unknown, "has a DILocalVariable as its 'var'");
        }
        _ => return it.require(false, "has no DIGlobalVariable as its 'var'"),
    };
    nodes::check(variable, memory)?;
    match it.follow(Field::Expr) {
        Some(expression) if expression.node.kind == NodeKind::Expression => {
            nodes::check(expression, memory)?;
            memory
                .expression(expression)
                .fragment
                .map_or(Ok(()), |piece| fragment(it, variable, piece))
        }
        _ if it.get(Field::Expr) == NodeValue::Null => Ok(()),
        _ => it.fail(Effect::Unknown, "has no DIExpression as its 'expr'"),
    }
}

/// A fragment must be a proper part of its variable, if that has a size.
pub(crate) fn fragment(user: impl Subject, variable: Item<'_>, piece: Fragment) -> Check {
    let (index, Some(ty)) = (variable.index, variable.get(Field::Type).node()) else {
        return Ok(());
    };
    let Some(sized) = index.node_at(index.end_of(ty)) else {
        return user
            .fail(Effect::Unknown, "describes a fragment of a type that is based on itself");
    };
    let whole = size_in(index.arena, index.item(sized).get(Field::Size));
    if whole == 0 {
        return Ok(());
    }
    let end = piece.offset.wrapping_add(piece.size);
    user.require(u64::from(end) <= whole, "describes a fragment that lies outside its variable")?;
    user.require(u64::from(piece.size) != whole, "describes a fragment that is all of its variable")
}
