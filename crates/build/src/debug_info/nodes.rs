//! Checks a node: its fields against the field table, and then the rules of its kind.

use foldhash::{HashMap, HashSet};
use irscore_ir::NodeKind;
use irscore_ir::raw::{NodeId, NodeValue};
use irscore_ir::tables::debug_classes::{ANYTHING, Class, Classes};
use irscore_ir::tables::debug_fields::{Field, FieldRule, fields_of, position_of};

use super::expression::Expression;
use super::fault::{Check, Effect, Subject};
use super::item::Item;
use super::{scopes, types, variables};

/// Reading a node with up to this many entries again costs no more than remembering it.
const SHORT: usize = 32;

/// What one thread remembers, so that a long node is read once however many others name it.
#[derive(Default)]
pub(super) struct Memory {
    sound_lists: HashSet<(NodeId, Classes)>,
    loops: HashMap<NodeId, [Option<NodeId>; 2]>,
    expressions: HashMap<NodeId, Expression>,
    /// Whether the compile unit that was checked last is in Fortran.
    pub is_in_fortran: bool,
}

impl Memory {
    pub(super) fn expression(&mut self, it: Item<'_>) -> Expression {
        let read = || Expression::new(it.index.arena, it.entries);
        if it.entries.len() <= SHORT {
            read()
        } else {
            *self.expressions.entry(it.id).or_insert_with(read)
        }
    }

    /// A loop's first location, and the first that leads to another subprogram.
    pub(super) fn loop_locations(&mut self, it: Item<'_>) -> [Option<NodeId>; 2] {
        let read = || {
            // The first operand of a location is its scope.
            let rest = it.entries.iter().skip((it.node.kind == NodeKind::Tuple).into());
            let mut locations =
                rest.filter_map(|it| it.node()).filter(|&id| it.index.is(id, NodeKind::Location));
            let first = locations.next();
            [
                first,
                locations
                    .find(|&id| it.index.end_of(id) != first.and_then(|id| it.index.end_of(id))),
            ]
        };
        if it.entries.len() <= SHORT {
            read()
        } else {
            *self.loops.entry(it.id).or_insert_with(read)
        }
    }

    /// Fails unless each element of the tuple `list`, which `it` names in `field`, is in `members`.
    pub(super) fn require_members(
        &mut self,
        it: Item<'_>,
        field: Field,
        list: NodeId,
        members: Classes,
    ) -> Check {
        let entries = it.index.item(list).entries;
        if entries.len() > SHORT && !self.sound_lists.insert((list, members)) {
            return Ok(());
        }
        let mut values = entries.iter().map(|entry| entry.value());
        match values.find(|&value| it.index.class_of(value).is_some_and(|it| !members.contains(it)))
        {
            Some(value) => {
                it.fail(Effect::Strips, format_args!("has {} among its '{field}'", name(it, value)))
            }
            None => Ok(()),
        }
    }
}

/// Checks one node. What it names is checked apart.
#[inline(always)]
pub(super) fn check(it: Item<'_>, memory: &mut Memory) -> Check {
    use NodeKind::*;
    if it.node.kind == Tuple {
        return Ok(());
    }
    fields(it, memory)?;
    // Only bitcode can leave the scope out.
    if matches!(it.node.kind, LexicalBlock | LexicalBlockFile | LocalVariable | Label) {
        it.require(it.is_set(Field::Scope), "has no 'scope'")?;
    }
    match it.node.kind {
        Subprogram => scopes::subprogram(it, memory),
        CompileUnit => scopes::unit(it, memory),
        File => scopes::file(it),
        LexicalBlock => scopes::block(it),
        Module => scopes::module(it),
        ImportedEntity => scopes::import(it),
        Macro | MacroFile => scopes::macros(it),
        BasicType => types::basic(it),
        FixedPointType => types::fixed_point(it),
        StringType => types::string(it),
        DerivedType => types::derived(it),
        CompositeType => types::composite(it, memory),
        SubroutineType => types::passing(it),
        Subrange => types::subrange(it, memory),
        GenericSubrange => types::generic_subrange(it),
        SubrangeType => types::subrange_type(it),
        TemplateValueParameter => types::value_parameter(it),
        LocalVariable => variables::local(it),
        GlobalVariable => variables::global(it),
        GlobalVariableExpression => variables::global_expression(it, memory),
        Expression => memory.expression(it).complaint.map_or(Ok(()), |why| it.require(false, why)),
        Generic => it.require_tag(|tag| tag != 0),
        _ => Ok(()),
    }
}

#[inline(always)]
fn fields(it: Item<'_>, memory: &mut Memory) -> Check {
    let rules = fields_of(it.node.kind);
    for entry in it.entries {
        // Nearly all metadata in a field is a node, which needs no unpacking.
        let class = match entry.node() {
            Some(id) => it.index.class(id),
            None if entry.is_number() => continue,
            None => it.index.class_of(entry.value()).unwrap_or(Class::NULL),
        };
        let Some(position) = position_of(it.node.kind, entry.field) else { continue };
        let FieldRule { field, names, members, .. } = rules[position];
        if !names.contains(class) && class != Class::NULL {
            let value = name(it, entry.value());
            return it.fail(Effect::Strips, format_args!("has {value} as its '{field}'"));
        }
        if let Some(list) = entry.node().filter(|_| members != ANYTHING) {
            memory.require_members(it, field, list, members)?;
        }
    }
    Ok(())
}

/// How a message mentions metadata.
#[cold]
fn name(it: Item<'_>, value: NodeValue) -> String {
    match value {
        NodeValue::Node(id) => {
            let (_, name) = it.index.item(id).describe();
            match it.index.class(id) {
                Class::DECLARATION => format!("{name}, a declaration,"),
                _ if it.index.is(id, NodeKind::Subprogram) => format!("{name}, a definition,"),
                _ => name,
            }
        }
        NodeValue::Null => "null".into(),
        NodeValue::String(_) => "a string".into(),
        _ => "a constant".into(),
    }
}
