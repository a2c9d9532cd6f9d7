//! The checks of a function's instructions.

use std::hint::cold_path;

use irscore_ir::Version::*;
use irscore_ir::raw::{
    Arena, Attachment, Function, Leaf, NodeId, PackedSlot, RecordKind, Slot, StringId,
};
use irscore_ir::tables::debug_classes::Class;
use irscore_ir::{Form, Linkage, NodeKind, Opcode, Property, Quoted, Span};

use crate::expression::Expression;
use crate::fault::{Check, DebugFault, Effect, Subject};
use crate::index::{End, Index, Mark};
use crate::nodes::Memory;
use crate::{globals, module_flag};

/// What the checks of all functions share.
pub(crate) struct Context<'a> {
    pub index: Index<'a>,
    /// The kinds of attachment, if the module has them.
    pub location_kind: Option<StringId>,
    pub loop_kind: Option<StringId>,
    assignment_kind: Option<StringId>,
    /// For each leaf that is an expression, what it says.
    pub leaves: Vec<Option<Expression>>,
    has_semantic_interposition: bool,
}

impl<'a> Context<'a> {
    pub(crate) fn new(arena: &'a Arena<'a>) -> Self {
        let interned = &arena.interned;
        let kind = |name: &'static str| interned.strings.find(&name.as_bytes().into());
        let leaves = interned.leaves.items().iter().map(|leaf| match *leaf {
            Leaf::Expression(id) => Some(Expression::new(arena, &interned.expressions[id])),
            Leaf::String(_) => None,
        });
        Self {
            index: Index::new(arena),
            location_kind: kind("dbg"),
            loop_kind: kind("llvm.loop"),
            assignment_kind: kind("DIAssignID"),
            leaves: leaves.collect(),
            has_semantic_interposition: module_flag(arena, "SemanticInterposition")
                .is_some_and(|it| it != 0),
        }
    }

    pub(crate) fn subprogram_of(&self, function: &Function) -> Option<NodeId> {
        globals::debug_attachments(self, &function.global).next()
    }

    /// The name, after `llvm.`, of what an instruction calls.
    pub(crate) fn intrinsic_called(&self, function: &Function, at: usize) -> Option<&'a [u8]> {
        let interned = &self.index.arena.interned;
        let Slot::Constant(callee) = function.body.call(at)?.callee else { return None };
        interned.names[interned.constants.symbol(callee)?].reserved()
    }
}

/// An instruction or a debug record.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub arena: &'a Arena<'a>,
    pub function: &'a Function,
    pub at: At,
}

#[derive(Clone, Copy)]
pub(crate) enum At {
    Instruction(usize),
    Record(usize),
}

impl Subject for Place<'_> {
    fn describe(self) -> (Span, String) {
        let Function { global, header, body, .. } = self.function;
        let (span, what) = match self.at {
            At::Instruction(at) => (
                body.span_of(at),
                format!("instruction {} ({})", at + 1, body.instructions[at].opcode),
            ),
            At::Record(at) => (body.records[at].span, format!("a #dbg_{}", body.records[at].kind)),
        };
        let name = [b"@", &*self.arena.interned.names[global.symbol].to_bytes()].concat();
        (if span.is_empty() { *header } else { span }, format!("{what} of {}", Quoted(name)))
    }
}

/// How a function uses a `DIAssignID`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Assignment {
    Attached,
    Described,
}

/// Checks one function after another.
pub(crate) struct Code<'a> {
    pub context: &'a Context<'a>,
    pub memory: Memory,
    /// By number, the last variable that stood for an argument, and its function's subprogram.
    pub arguments: Vec<Option<(NodeId, End)>>,
    /// The uses of each `DIAssignID`, and the function that has them.
    pub assignments: Vec<(NodeId, Assignment, &'a Function)>,
    /// Whether only a walk of all that the module reaches can tell if it is sound.
    pub needs_walk: bool,
}

impl<'a> Code<'a> {
    pub(crate) fn new(context: &'a Context<'a>) -> Self {
        let (memory, arguments, assignments) = Default::default();
        Self { context, memory, arguments, assignments, needs_walk: false }
    }

    pub(crate) fn function(&mut self, function: &'a Function) -> Check {
        let subprogram =
            self.context.subprogram_of(function).map(|it| self.context.index.end_of(it));
        self.instructions(function, subprogram)?;
        self.metadata_calls(function, subprogram)?;
        self.records(function, subprogram)
    }

    #[inline(never)]
    fn instructions(&mut self, function: &'a Function, subprogram: Option<End>) -> Check {
        let (context, arena, body) = (self.context, self.context.index.arena, &function.body);
        let (location_kind, mut checked) = (context.location_kind, None);
        for (at, (instruction, slots)) in body.instructions_with_slots().enumerate() {
            let mut has_location = false;
            let place = || Place { arena, function, at: At::Instruction(at) };
            for attachment in PackedSlot::attachments(slots) {
                if Some(attachment.kind) != location_kind {
                    cold_path();
                    self.attachment(place(), at, attachment, subprogram)?;
                    continue;
                }
                has_location = true;
                // Instructions in a row often share their location.
                if checked.replace(attachment.node) != Some(attachment.node) {
                    check_location(&context.index, place, attachment.node, subprogram)?;
                }
            }
            if !has_location && subprogram.is_some() && is_call(instruction.opcode) {
                cold_path();
                place().require(
                    !self.is_inlinable(function, at),
                    "could be inlined, but has no !dbg",
                )?;
            }
        }
        Ok(())
    }

    fn metadata_calls(&mut self, function: &'a Function, subprogram: Option<End>) -> Check {
        let (context, body) = (self.context, &function.body);
        let has_metadata = |slots| PackedSlot::any_like(slots, Slot::Metadata(0));
        if body.metadata.is_empty() || !has_metadata(&body.slots) {
            return Ok(());
        }
        for (at, (instruction, slots)) in body.instructions_with_slots().enumerate() {
            if is_call(instruction.opcode) && has_metadata(slots) {
                let place = Place { arena: context.index.arena, function, at: At::Instruction(at) };
                let location = PackedSlot::attachments(slots)
                    .find(|it| Some(it.kind) == context.location_kind);
                self.metadata_call(place, at, location.map(|it| it.node), subprogram)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn records(&mut self, function: &'a Function, subprogram: Option<End>) -> Check {
        let (arena, body) = (self.context.index.arena, &function.body);
        for (at, record) in body.records.iter().enumerate() {
            let place = Place { arena, function, at: At::Record(at) };
            let is_before_phi = body
                .instructions
                .get(record.before as usize)
                .is_some_and(|it| it.opcode == Opcode::Phi);
            place.require(!is_before_phi, "stands before a phi")?;
            // Only the first operand can be a list, and one elsewhere is found to be a fault.
            let first = body.metadata_at(record.first_operand as usize);
            let rest = &body.metadata[record.first_operand as usize + first.len()..];
            let rest = &rest[..record.kind.operand_count() - 1];
            self.statement(place, record.kind, first[0], rest, subprogram)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn attachment(
        &mut self,
        place: Place<'a>,
        at: usize,
        Attachment { kind, node }: Attachment,
        subprogram: Option<End>,
    ) -> Check {
        let context = self.context;
        if Some(kind) == context.loop_kind {
            let locations = self.memory.loop_locations(context.index.item(node));
            return locations
                .into_iter()
                .flatten()
                .try_for_each(|it| leads_to(&context.index, || place, it, subprogram));
        }
        self.needs_walk |= holds_location(context.index.class(node));
        if Some(kind) == context.assignment_kind {
            place.require(
                self.can_assign(place.function, at),
                "assigns nothing, but has a !DIAssignID",
            )?;
            self.assignments.push((node, Assignment::Attached, place.function));
        }
        Ok(())
    }

    fn can_assign(&self, function: &Function, at: usize) -> bool {
        match function.body.instructions[at].opcode {
            Opcode::Alloca | Opcode::Store => true,
            Opcode::Call => self.context.intrinsic_called(function, at).is_some_and(|name| {
                let mut words = name.split(|&byte| byte == b'.');
                self.context.index.version >= V21
                    || (matches!(words.next(), Some(b"memcpy" | b"memmove" | b"memset"))
                        && words.next() != Some(b"element"))
            }),
            _ => false,
        }
    }

    /// Whether a call is of a definition with debug info that no other can replace.
    fn is_inlinable(&self, function: &Function, at: usize) -> bool {
        let arena = self.context.index.arena;
        let callee = function.body.call(at).and_then(|call| {
            let callee = &arena.functions[arena.function_at(call.callee.pack().constant()?)?];
            (callee.global.value_type == call.ty).then_some(callee)
        });
        callee.is_some_and(|callee| {
            let (linkage, properties) = (callee.global.linkage, callee.global.properties);
            let is_local = linkage.is_local()
                || properties.contains(Property::DsoLocal)
                || properties.contains(Property::Visibility);
            !callee.body.blocks.is_empty()
                && !matches!(linkage, Linkage::Weak | Linkage::LinkOnce)
                && (is_local || !self.context.has_semantic_interposition)
                && self.context.subprogram_of(callee).is_some()
        })
    }

    /// A call with `metadata` arguments. That of a debug intrinsic is checked as a record is.
    #[inline(never)]
    fn metadata_call(
        &mut self,
        place: Place<'a>,
        at: usize,
        location: Option<NodeId>,
        subprogram: Option<End>,
    ) -> Check {
        let (context, body) = (self.context, &place.function.body);
        let (mut operands, mut count) = ([PackedSlot::NOTHING; 7], 0);
        for position in body.operands_of(at).iter().filter_map(|slot| slot.metadata()) {
            let operand = body.metadata[position];
            self.needs_walk |= match operand.unpack() {
                Slot::Node(node) => holds_location(context.index.class(node)),
                Slot::Leaf(leaf) => {
                    context.leaves[leaf.index()].is_some_and(|it| it.complaint.is_some())
                }
                _ => false,
            };
            operands[count.min(operands.len() - 1)] = operand;
            count += 1;
        }
        let kind = match context.intrinsic_called(place.function, at) {
            Some(b"dbg.value" | b"dbg.addr") => RecordKind::Value,
            Some(b"dbg.declare") => RecordKind::Declare,
            Some(b"dbg.assign") => RecordKind::Assign,
            Some(b"dbg.label") => RecordKind::Label,
            _ => return Ok(()),
        };
        if count + 1 != kind.operand_count() {
            return Ok(());
        }
        operands[count] = location.map_or(PackedSlot::NOTHING, |it| Slot::Node(it).pack());
        self.statement(place, kind, operands[0], &operands[1..=count], subprogram)
    }
}

fn is_call(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Call | Opcode::Invoke)
}

/// Checks the `!dbg` of the instruction at `place`.
#[inline(always)]
fn check_location<'a>(
    index: &Index<'_>,
    place: impl Fn() -> Place<'a> + Copy,
    location: NodeId,
    subprogram: Option<End>,
) -> Check {
    if !index.is(location, NodeKind::Location) {
        return place().fail(Effect::Strips, "has a !dbg that is no DILocation");
    }
    leads_to(index, place, location, subprogram)?;
    if index.is_marked(location, Mark::IN_ATOM_GROUP)
        && let Some(own) = index.node_at(index.own_subprogram(location))
        && !index.is_marked(own, Mark::HAS_KEY_INSTRUCTIONS)
    {
        let complaint = "is in an atom group, but its subprogram has no 'keyInstructions'";
        return place().fail(Effect::Strips, complaint);
    }
    Ok(())
}

#[inline(always)]
fn leads_to<'a>(
    index: &Index<'_>,
    place: impl Fn() -> Place<'a>,
    location: NodeId,
    subprogram: Option<End>,
) -> Check {
    match index.end_of(location) {
        _ if subprogram.is_none() => Ok(()),
        End::CYCLE => place().fail(Effect::Unknown, "has a location whose scopes form a cycle"),
        end if Some(end) == subprogram => Ok(()),
        _ => place().fail(Effect::Strips, "has a location outside the function's subprogram"),
    }
}

/// From LLVM 23, text must give a `DILocation` where one is due, even if it will be stripped.
pub(crate) fn stray_location(arena: &Arena<'_>) -> Option<DebugFault> {
    if arena.release.version() < V23 || arena.form != Form::Text {
        return None;
    }
    let kind = arena.interned.strings.find(&b"dbg"[..].into());
    let is_stray = |node| arena.metadata.get(node).0.kind != NodeKind::Location;
    let at = |function: &Function| {
        let body = &function.body;
        let has_stray = |&at: &usize| {
            PackedSlot::attachments(body.slots_of(at))
                .any(|it| Some(it.kind) == kind && is_stray(it.node))
        };
        let instruction = kind.and_then(|_| (0..body.instructions.len()).find(has_stray));
        let record = body.records.iter().position(|record| {
            // One that was a call may lack a location.
            let is_written = arena.source[record.span.range()].starts_with(b"#");
            body.record_operands(record)
                .last()
                .and_then(|it| it[0].node())
                .map_or(is_written, is_stray)
        });
        instruction.map(At::Instruction).or(record.map(At::Record))
    };
    let place =
        arena.functions.iter().find_map(|it| Some(Place { arena, function: it, at: at(it)? }))?;
    let mut fault = place.fail(Effect::Refuses, "has a location that is no DILocation").err()?;
    // An error must not depend on whether instructions have spans.
    fault.span = place.function.header;
    Some(*fault)
}

/// Whether a node is a location or a loop's, which only some attachments may lead to.
#[inline]
pub(crate) fn holds_location(class: Class) -> bool {
    class == Class::LOOP || class == Class::of(NodeKind::Location)
}
