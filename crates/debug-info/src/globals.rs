//! The checks of what globals and named metadata name, and of what joins several functions.

use irscore_ir::raw::{Arena, Function, Global, NamedMetadata, NodeId};
use irscore_ir::tables::debug_classes::Class;
use irscore_ir::{GlobalKind, NodeKind, Quoted, Span};

use crate::code::{Assignment, Context};
use crate::fault::{Check, Subject};
use crate::nodes::{self, Memory};

impl Subject for (&Arena<'_>, &Global) {
    fn describe(self) -> (Span, String) {
        let (arena, global) = self;
        let name = [b"@", &*arena.interned.names[global.symbol].to_bytes()].concat();
        (global.span, Quoted(name).to_string())
    }
}

impl Subject for &NamedMetadata<'_> {
    fn describe(self) -> (Span, String) {
        (self.span, Quoted([b"!", &*self.name].concat()).to_string())
    }
}

/// The nodes that are attached to a global as `!dbg`.
pub(crate) fn debug_attachments(
    context: &Context<'_>,
    global: &Global,
) -> impl Iterator<Item = NodeId> {
    global.attachments.iter().filter(|it| Some(it.kind) == context.location_kind).map(|it| it.node)
}

pub(crate) fn functions(context: &Context<'_>) -> Check {
    let index = &context.index;
    let mut is_taken = vec![false; index.arena.metadata.rank_limit()];
    for function in &index.arena.functions {
        let subject = (index.arena, &function.global);
        for (position, id) in debug_attachments(context, &function.global).enumerate() {
            if function.body.blocks.is_empty() {
                subject.require(
                    !index.item(id).is_distinct(),
                    "is a declaration, but its !dbg is distinct",
                )?;
                continue;
            }
            subject.require(position == 0, "has more than one !dbg")?;
            let is_declaration = index.class(id) == Class::DECLARATION;
            subject.require(
                is_declaration || index.is(id, NodeKind::Subprogram),
                "has a !dbg that is no DISubprogram",
            )?;
            subject.require(
                index.item(id).is_distinct(),
                "is a definition, but its !dbg is not distinct",
            )?;
            let is_shared = std::mem::replace(&mut is_taken[index.arena.metadata.rank(id)], true);
            subject.require(!is_shared, "has the DISubprogram of another function")?;
        }
    }
    Ok(())
}

/// LLVM follows a variable's `!dbg` only as far as the `DIGlobalVariable`.
pub(crate) fn data(context: &Context<'_>) -> Check {
    let (index, mut memory) = (&context.index, Memory::default());
    for global in &index.arena.data {
        let subject = (index.arena, global);
        for id in debug_attachments(context, global) {
            subject
                .require(global.kind == GlobalKind::Variable, "is no variable, but has a !dbg")?;
            let is_expression = index.is(id, NodeKind::GlobalVariableExpression);
            subject.require(is_expression, "has a !dbg that is no DIGlobalVariableExpression")?;
            nodes::check(index.item(id), &mut memory)?;
        }
    }
    Ok(())
}

pub(crate) fn named(context: &Context<'_>) -> Check {
    let index = &context.index;
    for list in index.arena.metadata.named.iter().filter(|it| it.name.starts_with(b"llvm.dbg.")) {
        list.require(*list.name == *b"llvm.dbg.cu", "has a name that is reserved for debug info")?;
        let are_units = list.nodes.iter().all(|&id| index.is(id, NodeKind::CompileUnit));
        list.require(are_units, "lists a node that is no DICompileUnit")?;
    }
    Ok(())
}

/// An assignment must be described in the function that makes it.
pub(crate) fn assignments(
    arena: &Arena<'_>,
    mut uses: Vec<(NodeId, Assignment, &Function)>,
) -> Check {
    uses.sort_by_key(|&(id, ..)| id);
    for of_one in uses.chunk_by(|a, b| a.0 == b.0) {
        let (_, role, function) = of_one[0];
        if of_one.iter().any(|it| it.1 != role) {
            let is_within = of_one.iter().all(|it| std::ptr::eq(it.2, function));
            (arena, &function.global)
                .require(is_within, "shares a DIAssignID with another function")?;
        }
    }
    Ok(())
}
