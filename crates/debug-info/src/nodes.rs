//! Checks a node: its fields against the field table, and then the rules of its kind.

use foldhash::{HashMap, HashSet};
use irscore_ir::NodeKind;
use irscore_ir::Version::*;
use irscore_ir::raw::{Entry, NodeId, NodeValue};
use irscore_ir::tables::debug_classes::{ANYTHING, Class, Classes, TYPE};
use irscore_ir::tables::debug_fields::{Field, FieldRule, fields_of, position_of};

use crate::code::holds_location;
use crate::expression::Expression;
use crate::fault::{Check, Effect, Subject};
use crate::item::Item;
use crate::uniquing::Uniquing;
use crate::{scopes, types, variables};

/// Reading a node with up to this many entries again costs no more than remembering it.
const SHORT: usize = 32;

/// What one thread remembers, so that a long node is read once however many others name it.
#[derive(Default)]
pub(crate) struct Memory {
    sound_lists: HashSet<(NodeId, Classes)>,
    uniform_lists: HashMap<(NodeId, Classes), bool>,
    /// The lists of units that have been searched for what is local.
    pub unit_lists: HashSet<NodeId>,
    pub uniquing: Uniquing,
    loops: HashMap<NodeId, [Option<NodeId>; 2]>,
    expressions: HashMap<NodeId, Expression>,
    /// Whether the compile unit that was checked last is in Fortran.
    pub is_in_fortran: bool,
    /// Whether a node led to a location, and was neither one itself nor a loop's.
    pub met_stray_location: bool,
}

impl Memory {
    pub(crate) fn expression(&mut self, it: Item<'_>) -> Expression {
        let read = || Expression::new(it.index.arena, it.entries);
        if it.entries.len() <= SHORT {
            read()
        } else {
            *self.expressions.entry(it.id).or_insert_with(read)
        }
    }

    /// A loop's first location, and the first that leads to another subprogram.
    pub(crate) fn loop_locations(&mut self, it: Item<'_>) -> [Option<NodeId>; 2] {
        let read = || {
            // The first operand of a location is its scope.
            let rest = it.entries.iter().skip((it.node.kind == NodeKind::Tuple).into());
            let mut locations =
                rest.filter_map(|it| it.node()).filter(|&id| it.index.is(id, NodeKind::Location));
            let first = locations.next();
            [
                first,
                locations
                    .find(|&id| Some(it.index.end_of(id)) != first.map(|id| it.index.end_of(id))),
            ]
        };
        if it.entries.len() <= SHORT {
            read()
        } else {
            *self.loops.entry(it.id).or_insert_with(read)
        }
    }

    /// Whether each element of `list` is in `members`.
    pub(crate) fn lists_only(&mut self, list: Item<'_>, members: Classes) -> bool {
        let read = || list.entries.iter().all(|&it| members.contains(list.index.class_of(it)));
        if list.entries.len() <= SHORT {
            read()
        } else {
            *self.uniform_lists.entry((list.id, members)).or_insert_with(read)
        }
    }

    /// Fails unless each element of the tuple `list`, which `it` names in `field`, is in `members`.
    #[inline(always)]
    pub(crate) fn require_members(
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
        match entries.iter().find(|&&entry| !members.contains(it.index.class_of(entry))) {
            Some(entry) => {
                let value = name(it, entry.value());
                it.fail(Effect::Strips, format_args!("has {value} among its '{field}'"))
            }
            None => Ok(()),
        }
    }
}

/// Checks one node. What it names is checked apart.
pub(crate) fn check(it: Item<'_>, memory: &mut Memory) -> Check {
    check_inlined(it, memory)
}

/// The same, for the sweep.
#[inline(always)]
pub(crate) fn check_inlined(it: Item<'_>, memory: &mut Memory) -> Check {
    let plain = &PLAIN[it.node.kind as usize];
    for entry in it.entries {
        if !plain[entry.field as usize].contains(it.index.class_of(*entry)) {
            field(it, entry, memory)?;
        }
    }
    match it.node.kind {
        NodeKind::Location | NodeKind::Tuple => Ok(()),
        _ => rules_of_kind(it, memory),
    }
}

#[inline(never)]
fn rules_of_kind(it: Item<'_>, memory: &mut Memory) -> Check {
    use NodeKind::*;
    // Only bitcode can leave the scope out.
    if matches!(it.node.kind, LexicalBlock | LexicalBlockFile | LocalVariable | Label) {
        it.require(it.is_set(Field::Scope), "has no 'scope'")?;
    }
    if it.index.version >= V23 && TYPE.contains(Class::of(it.node.kind)) {
        types::place(it)?;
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
        SubroutineType => types::passing(it, it.flags()),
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

/// By kind and field, the values that need no closer look.
static PLAIN: [[Classes; Field::ALL.len()]; NodeKind::ALL.len()] = {
    const NO_LOCATION: Classes =
        ANYTHING.without(Class::LOOP).without(Class::of(NodeKind::Location));
    let mut plain = [[NO_LOCATION; _]; _];
    let mut kind = 0;
    while kind < plain.len() {
        let mut rules = fields_of(NodeKind::ALL[kind]);
        while let [rule, rest @ ..] = rules {
            let classes = match rule.field {
                Field::InlinedAt => rule.names,
                _ if rule.is_list() => Classes::of(&[]),
                _ => rule.names.and(NO_LOCATION),
            };
            plain[kind][rule.field as usize] = classes.with(Class::NULL);
            rules = rest;
        }
        kind += 1;
    }
    plain
};

/// Checks an entry against the field table.
#[inline(never)]
fn field(it: Item<'_>, entry: &Entry, memory: &mut Memory) -> Check {
    let class = it.index.class_of(*entry);
    memory.met_stray_location |= holds_location(class) && it.index.class(it.id) != Class::LOOP;
    let Some(position) = position_of(it.node.kind, entry.field) else { return Ok(()) };
    let rule @ FieldRule { field, .. } = &fields_of(it.node.kind)[position];
    if !rule.names.contains(class) {
        let value = name(it, entry.value());
        return it.fail(Effect::Strips, format_args!("has {value} as its '{field}'"));
    }
    match entry.node().filter(|_| rule.is_list()) {
        Some(list) => memory.require_members(it, *field, list, rule.members),
        None => Ok(()),
    }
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
