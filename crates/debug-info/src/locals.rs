//! Which list holds what is local to a function: its subprogram's, or its unit's.

use foldhash::HashMap;
use irscore_ir::NodeKind::*;
use irscore_ir::Version::*;
use irscore_ir::raw::NodeId;
use irscore_ir::tables::debug_classes::{Classes, LOCAL_SCOPE, RETAINED, TYPE};
use irscore_ir::tables::debug_fields::Field;
use irscore_ir::tables::features;

use crate::fault::{Check, Effect, Subject};
use crate::index::{End, Index, Mark};
use crate::item::Item;
use crate::nodes::Memory;
use crate::uniquing::Sameness;

/// The `retainedNodes` of a subprogram.
pub(crate) fn retained(it: Item<'_>, memory: &mut Memory) -> Check {
    let (index, Some(list)) = (it.index, it.follow(Field::RetainedNodes)) else { return Ok(()) };
    let has_locals = index.version.has(features::RETAINED_LOCALS);
    let members = match index.version.has(features::RETAINED_IMPORTS) {
        _ if has_locals => RETAINED,
        true => const { Classes::of(&[LocalVariable, Label, ImportedEntity]) },
        false => const { Classes::of(&[LocalVariable, Label]) },
    };
    if members != RETAINED {
        memory.require_members(it, Field::RetainedNodes, list.id, members)?;
    }
    // The reader drops the types that a definition does not own, so many can share a list of them.
    let may_share = it.node.distinct;
    if index.version < V22 || may_share && memory.lists_only(list, TYPE) {
        return Ok(());
    }
    let own = Some(index.end_of(it.id));
    let are_its_own = members_of(list)
        .all(|node| owner(index, node) == own || may_share && TYPE.contains(index.class(node)));
    it.require(are_its_own, "has among its 'retainedNodes' one whose scope lies outside it")?;
    if has_locals { arguments(it, list, memory) } else { Ok(()) }
}

/// Only one variable of `list` may stand for each argument.
fn arguments(it: Item<'_>, list: Item<'_>, memory: &mut Memory) -> Check {
    let index = it.index;
    let is_argument =
        |&id: &NodeId| index.is(id, LocalVariable) && index.is_marked(id, Mark::ARGUMENT);
    let numbered =
        || members_of(list).filter(is_argument).map(|id| (index.argument_number(id), id));
    if numbered().is_sorted_by(|a, b| a.0 < b.0) {
        return Ok(());
    }
    let mut firsts = HashMap::default();
    for (number, id) in numbered() {
        let first = *firsts.entry(number).or_insert(id);
        let effect = match memory.uniquing.compare(index.item(first), index.item(id), 0) {
            Sameness::Same => continue,
            Sameness::Unknown => Effect::Unknown,
            Sameness::Different => Effect::Strips,
        };
        return it.fail(effect, format_args!("retains two variables for argument {number}"));
    }
    Ok(())
}

/// Where subprograms list what is local, a unit must not.
pub(crate) fn none_in_unit(it: Item<'_>, memory: &mut Memory) -> Check {
    if !it.index.version.has(features::RETAINED_LOCALS) {
        return Ok(());
    }
    for field in [Field::Enums, Field::Globals, Field::Imports] {
        if let Some(list) = it.follow(field).filter(|list| memory.unit_lists.insert(list.id))
            && members_of(list).any(|node| local_scope(it.index, node).is_some())
        {
            return it
                .fail(Effect::Strips, format_args!("has something local among its '{field}'"));
        }
    }
    Ok(())
}

fn members_of(list: Item<'_>) -> impl Iterator<Item = NodeId> {
    list.entries.iter().filter_map(|entry| entry.node())
}

/// The subprogram that a node is local to.
#[inline]
fn owner(index: &Index<'_>, node: NodeId) -> Option<End> {
    const CHAINED: Classes = Classes::of(&[LocalVariable, Label, ImportedEntity]);
    let start = if CHAINED.contains(index.class(node)) { node } else { local_scope(index, node)? };
    Some(index.end_of(start))
}

fn local_scope(index: &Index<'_>, node: NodeId) -> Option<NodeId> {
    let node = index.item(node);
    let is_wrapper = node.node.kind == GlobalVariableExpression;
    let node = if is_wrapper { node.follow(Field::Var)? } else { node };
    node.get(Field::Scope).node().filter(|&scope| LOCAL_SCOPE.contains(index.class(scope)))
}
