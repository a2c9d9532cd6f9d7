//! Checks the nodes that LLVM's verifier reaches, in the order in which it reaches them.
//!
//! The order matters twice. Whether a node may hold a location depends on the way by which it is
//! first reached, and up to LLVM 18 a subrange is judged by the last compile unit that was met.

use irscore_ir::raw::{Function, Global, NodeId, PackedSlot, RecordKind, Slot};
use irscore_ir::tables::debug_fields::position_of;
use irscore_ir::tables::intrinsic::Intrinsic;
use irscore_ir::{Form, GlobalKind, Level, NodeKind};

use crate::code::{At, Context, Place};
use crate::fault::{Check, Effect, Subject};
use crate::nodes::{self, Memory};
use crate::uniquing;

/// Whether the nodes that are reached may hold locations.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Locations {
    Allowed,
    Refused,
}

impl Locations {
    fn allowed_if(condition: bool) -> Self {
        if condition { Self::Allowed } else { Self::Refused }
    }
}

struct Walk<'a> {
    context: &'a Context<'a>,
    memory: Memory,
    is_seen: Vec<bool>,
    pending: Vec<NodeId>,
}

pub(crate) fn check(context: &Context<'_>) -> Check {
    let Err(mut fault) = check_all_but(context, &[]) else { return Ok(()) };
    let namesakes = uniquing::namesakes(&context.index);
    if !namesakes.is_empty() {
        // A summary has only guessed at the namesakes, so there another fault may hide this one.
        let is_full = context.index.arena.level == Level::Full;
        match check_all_but(context, &namesakes) {
            Err(other) if is_full || other.message == fault.message => return Err(other),
            _ => {}
        }
        fault.effect = Effect::Unknown;
        fault.message += ", unless another member of the same name takes its place";
    }
    Err(fault)
}

fn check_all_but(context: &Context<'_>, skipped: &[NodeId]) -> Check {
    let arena = context.index.arena;
    let mut is_seen = vec![false; arena.metadata.rank_limit()];
    skipped.iter().for_each(|&id| is_seen[arena.metadata.rank(id)] = true);
    let mut walk = Walk { context, memory: Memory::default(), is_seen, pending: Vec::new() };
    for function in &arena.functions {
        walk.function(function).map_err(|mut fault| {
            // Bitcode has no lines to point at.
            if arena.form != Form::Text {
                fault.message +=
                    &format!(" (reached from {})", (arena, &function.global).describe().1);
            }
            fault
        })?;
    }
    for ifunc in arena.data.iter().filter(|it| it.kind == GlobalKind::IFunc) {
        walk.global(ifunc, false)?;
    }
    let mut named = arena.metadata.named.iter().flat_map(|it| &it.nodes);
    named.try_for_each(|&id| walk.visit(id, Locations::Allowed))
}

impl Walk<'_> {
    fn global(&mut self, global: &Global, is_declaration: bool) -> Check {
        // LLVM takes attachments in the order of their kinds, of which `dbg` is the first.
        let (first, others): (Vec<_>, Vec<_>) = global
            .attachments
            .iter()
            .copied()
            .partition(|it| Some(it.kind) == self.context.location_kind);
        first.iter().try_for_each(|it| self.visit(it.node, Locations::Allowed))?;
        others.iter().try_for_each(|it| self.visit(it.node, Locations::allowed_if(is_declaration)))
    }

    fn function(&mut self, function: &Function) -> Check {
        let (context, body) = (self.context, &function.body);
        self.global(&function.global, body.blocks.is_empty())?;
        let mut records = body.records.iter().peekable();
        for at in 0..body.instructions.len() {
            while let Some(record) = records.next_if(|it| it.before as usize <= at) {
                let operands: Vec<_> = body.record_operands(record).map(|it| it[0]).collect();
                self.record(record.kind, &operands)?;
            }
            self.arguments(function, at)?;
            let attachments = || PackedSlot::attachments(body.slots_of(at));
            for kind in [context.location_kind, context.loop_kind] {
                let mut nodes = attachments().filter(|it| Some(it.kind) == kind);
                nodes.try_for_each(|it| self.visit(it.node, Locations::Allowed))?;
            }
            attachments().try_for_each(|it| self.visit(it.node, Locations::Refused))?;
        }
        Ok(())
    }

    /// A record's values and its label are not followed.
    fn record(&mut self, kind: RecordKind, operands: &[PackedSlot]) -> Check {
        let node = |at: usize| match operands.get(at)?.unpack() {
            Slot::Node(id) => Some(id),
            _ => None,
        };
        let location =
            node(operands.len() - 1).filter(|&it| self.context.index.is(it, NodeKind::Location));
        location.map_or(Ok(()), |it| self.visit(it, Locations::Allowed))?;
        let variable = node(1).filter(|_| kind != RecordKind::Label);
        variable.map_or(Ok(()), |it| self.visit(it, Locations::Refused))
    }

    /// The `metadata` arguments of an intrinsic that the release has.
    fn arguments(&mut self, function: &Function, at: usize) -> Check {
        let (context, body) = (self.context, &function.body);
        let arena = context.index.arena;
        let is_known = |name| Intrinsic::lookup(name, context.index.version).is_some();
        let mut arguments = body.operands_of(at).iter().filter_map(|it| it.metadata()).peekable();
        if arguments.peek().is_none()
            || !context.intrinsic_called(function, at).is_some_and(is_known)
        {
            return Ok(());
        }
        arguments.try_for_each(|position| match body.metadata[position].unpack() {
            Slot::Node(id) => self.visit(id, Locations::Refused),
            Slot::Leaf(leaf)
                if let Some(complaint) =
                    context.leaves[leaf.index()].and_then(|it| it.complaint) =>
            {
                let place = Place { arena, function, at: At::Instruction(at) };
                place.fail(Effect::Strips, format_args!("has a DIExpression that {complaint}"))
            }
            _ => Ok(()),
        })
    }

    fn visit(&mut self, root: NodeId, locations: Locations) -> Check {
        let index = &self.context.index;
        let mut named = Vec::new();
        self.pending.push(root);
        while let Some(id) = self.pending.pop() {
            if std::mem::replace(&mut self.is_seen[index.arena.metadata.rank(id)], true) {
                continue;
            }
            let it = index.item(id);
            nodes::check(it, &mut self.memory)?;
            named.extend(
                it.entries.iter().filter_map(|entry| {
                    Some((position_of(it.node.kind, entry.field), entry.node()?))
                }),
            );
            named.sort_by_key(|&(position, _)| position);
            if locations == Locations::Refused {
                let holds_location =
                    named.iter().any(|&(_, next)| index.is(next, NodeKind::Location));
                it.require(
                    !holds_location,
                    "holds a DILocation where only !dbg and !llvm.loop may",
                )?;
            }
            self.pending.extend(named.drain(..).rev().map(|(_, next)| next));
        }
        Ok(())
    }
}
