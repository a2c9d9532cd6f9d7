//! `call`, `invoke` and `callbr`.

use irscore_ir::Opcode;
use irscore_ir::Version::*;
use irscore_ir::raw::{Call, Detail, Marker, PackedSlot};
use irscore_ir::tables::attribute::FLOAT_CLASSES;

use crate::attributes::Group;
use crate::constants::Typed;
use crate::instruction::{CONTINUED, Operands};
use crate::types::ellipsis;
use crate::writer::Writer;

impl<'m> Writer<'m> {
    /// What follows the flags of a call.
    pub fn call(&mut self, opcode: Opcode, call: Call, operands: &[PackedSlot], detail: &Detail) {
        let (arena, caller, callee) = (self.arena, self.scope().function, call.callee.pack());
        let (types, attributes) = (&arena.interned.types, &arena.interned.attributes);
        let (arguments, mut rest) = operands[..operands.len() - 1].split_at(call.argument_count);
        put!(self, detail.convention.map(|it| (" ", it)), attributes.of_result(call.attributes));
        if opcode != Opcode::CallBr {
            put!(
                self,
                self.code_space(types.address_space(arena.type_of(caller, callee)).unwrap_or(0))
            );
        }
        match types.signature(call.ty) {
            Some((result, _, false)) => put!(self, " ", result, " ", callee, "("),
            _ => put!(self, " ", call.ty, " ", callee, "("),
        }
        let classes = self.tested_classes(callee, arguments);
        self.list(arguments.iter().enumerate(), |it, (position, &argument)| {
            if let Some(classes) = classes.filter(|_| position == 1) {
                put!(it, "/* (", (classes == 0).then_some("none"));
                it.words(FLOAT_CLASSES, classes, " ");
                put!(it, ") */ ");
            }
            let set = attributes.of_parameter(call.attributes, position);
            put!(it, arena.type_of(caller, argument), set, " ", argument);
        });
        let forwards = detail.markers.contains(Marker::MustTail)
            && matches!(types.signature(caller.global.value_type), Some((_, _, true)));
        put!(self, forwards.then_some(ellipsis(arguments.len())), ")");
        put!(self, Group(attributes[call.attributes].function));

        if let bundles @ [_, ..] = arena.interned.details.bundles_of(detail) {
            put!(self, " [ ");
            self.list(bundles, |it, bundle| {
                let inputs = rest.split_off(..bundle.len as usize).unwrap_or_default();
                put!(it, bundle.tag, "(", Operands(inputs), ")");
            });
            put!(self, " ]");
        }
        if let [normal, others @ ..] = rest {
            put!(self, CONTINUED, "to ", Typed(*normal));
            match opcode {
                Opcode::Invoke => put!(self, " unwind ", Operands(others)),
                _ => put!(self, " [", Operands(others), "]"),
            }
        }
    }

    /// The mask of a call of `is.fpclass`, which from LLVM 23 is explained in a comment.
    fn tested_classes(&self, callee: PackedSlot, arguments: &[PackedSlot]) -> Option<u64> {
        let (interned, &[_, mask]) = (&self.arena.interned, arguments) else { return None };
        (self.comments && self.version >= V23).then_some(())?;
        let name = interned.names[interned.constants.symbol(callee.constant()?)?].text()?;
        name.starts_with(b"llvm.is.fpclass.").then(|| interned.unsigned(mask.constant()?))?
    }

    /// After a call of `gc.relocate`, names the pointers that its numbers stand for.
    #[inline]
    pub fn relocation_comment(&mut self, operands: &[PackedSlot]) {
        if let &[token, base, derived, callee] = operands
            && let Some((base, derived)) = self.relocated(token, [base, derived], callee)
        {
            put!(self, " ; (", base, ", ", derived, ")");
        }
    }

    fn relocated(
        &mut self,
        token: PackedSlot,
        positions: [PackedSlot; 2],
        callee: PackedSlot,
    ) -> Option<(PackedSlot, PackedSlot)> {
        let interned = &self.arena.interned;
        let name = interned.names[interned.constants.symbol(callee.constant()?)?].text()?;
        name.starts_with(b"llvm.experimental.gc.relocate").then_some(())?;
        let known = self.scope().live_pointers.get(&token).copied();
        let live = known.unwrap_or_else(|| self.live_pointers(token).unwrap_or_default());
        self.scope.as_mut()?.live_pointers.insert(token, live);
        let [base, derived] = positions.map(|position| {
            let position = interned.unsigned(position.constant()?)?;
            live.get(usize::try_from(position).ok()?).copied()
        });
        base.zip(derived)
    }

    /// What the statepoint keeps alive that `token` is, or is the landing pad of.
    fn live_pointers(&self, token: PackedSlot) -> Option<&'m [PackedSlot]> {
        let (body, interned) = (self.body(), &self.arena.interned);
        let mut statepoint = token.instruction()?;
        if body.instructions[statepoint].opcode == Opcode::LandingPad {
            let begun =
                body.blocks.partition_point(|it| it.first_instruction as usize <= statepoint);
            let source = *self.scope().predecessors.of_block(begun - 1).first()?;
            statepoint = body.instruction_range(source as usize).end - 1;
        }
        let count = body.call(statepoint)?.argument_count;
        let (arguments, mut rest) = body.operands_of(statepoint).split_at(count);
        for bundle in interned.details.bundles_of(&self.arena.detail(body, statepoint)) {
            let inputs = rest.split_off(..bundle.len as usize)?;
            if *interned.strings[bundle.tag] == *b"gc-live" {
                return Some(inputs);
            }
        }
        Some(arguments)
    }
}
