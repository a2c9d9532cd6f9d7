//! Puts the body of a function in the place of a call.

use std::cmp::Reverse;

use foldhash::HashMap;
use irscore_ir::raw::{
    Arena, AttributeKey, AttributeValue, ConstantId, Function, Interned, Marker, Markers, Slot,
    Text, TypeId,
};
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::{Opcode, Property};

use crate::draft::{Block, Draft, Instruction, is_marker};
use crate::error::{Result, require};
use crate::ids::Serial;
use crate::references::{constants_of, for_each_global};
use crate::{EditError, Editor, InstructionId};

/// # Inlining
///
/// ```
/// # use irscore::edit::Editor;
/// # let options = irscore::Options::new().level(irscore::Level::Full);
/// let source = b"define i32 @g(i32 %x) { %y = mul i32 %x, 3  ret i32 %y }
///     define i32 @f() { %z = call i32 @g(i32 5)  ret i32 %z }";
/// let mut editor = Editor::new(irscore::parse(source, &options)?)?;
/// let call = editor.id(editor.module().function(1).unwrap().instruction(0).unwrap());
///
/// editor.inline_calls(&[call])?;
/// assert!(editor.text()?.ends_with(b"@f() {\n  %1 = mul i32 5, 3\n  ret i32 %1\n}\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Editor<'_> {
    /// Whether it is a direct `call`, with no bundles, of a definition that can be copied there.
    pub fn is_inlinable(&self, call: InstructionId) -> bool {
        self.get(call).and_then(|call| self.inlinable_callee(call)).is_some()
    }

    /// Puts a copy of its callee in the place of each call. The copy has the call's location, and
    /// no names or debug info of its own.
    pub fn inline_calls(&mut self, calls: &[InstructionId]) -> Result {
        let calls = self.locate(calls, |call| {
            let callee = self.inlinable_callee(call);
            let callee = callee.ok_or_else(|| EditError::refused("this call cannot be inlined"))?;
            Ok((call.function().index(), (call.index(), call.block().index(), callee)))
        })?;
        self.edit_functions(calls, |draft, editor, mut calls| {
            // From the last, so that the calls that are left stay in their blocks.
            calls.sort_unstable_by_key(|&call| Reverse(call));
            calls.dedup();
            let mut inlined = Inlined::default();
            for (call, block, callee) in calls {
                let callee = editor.draft(callee);
                draft.adopt_personality(&callee)?;
                draft.inline(block, call, callee, &mut inlined, editor.interned());
            }
            draft.finish_inlining(inlined);
            Ok(())
        })
    }

    fn inlinable_callee(&self, it: irscore_ir::Instruction<'_>) -> Option<usize> {
        let (arena, body) = (self.arena(), it.function().body());
        let call = body.call(it.index()).filter(|_| it.opcode() == Opcode::Call)?;
        let position = arena.function_at(call.callee.pack().constant()?)?;
        let (caller, callee) =
            (&arena.functions[it.function().index()], &arena.functions[position]);
        let personalities =
            [caller, callee].map(|it| it.global.function_operand(Property::Personality));
        let is_variadic = arena.interned.types.signature(call.ty)?.2;
        let suits = !callee.body.blocks.is_empty()
            && callee.global.value_type == call.ty
            && !is_variadic
            && !involves_block_addresses(arena, callee)
            && arena.detail(body, it.index()).bundles.is_none()
            && !matches!(personalities, [Some(a), Some(b)] if a != b);
        suits.then_some(position)
    }
}

/// The address of a block belongs to the original, and one that is a number cannot be written
/// after its function.
fn involves_block_addresses(arena: &Arena<'_>, function: &Function) -> bool {
    let has_some =
        |it: &Function| it.body.rarities.iter().any(|it| !it.addressed_blocks.is_empty());
    let mut is_involved = has_some(function);
    let is_plain = |&id: &ConstantId| arena.interned.constants.symbol(id).is_some();
    for_each_global(arena, constants_of(function).filter(|id| !is_plain(id)), |symbol| {
        let address = arena.interned.symbols[symbol.index()].address;
        is_involved |= arena.function_at(address).is_some_and(|at| has_some(&arena.functions[at]));
    });
    is_involved
}

/// What is left to do once all the calls in a function have been inlined.
#[derive(Default)]
struct Inlined {
    /// The value of each call.
    results: HashMap<Slot, Slot>,
    /// For each copy, its first block and then the block that follows it.
    seams: Vec<usize>,
    allocas: Vec<u32>,
}

impl Draft {
    fn adopt_personality(&mut self, callee: &Self) -> Result {
        let of = |it: &Self| it.global.function_operand(Property::Personality);
        match (of(self), of(callee)) {
            (None, Some(personality)) => {
                self.global.properties.insert(Property::Personality);
                self.global.operands.push(personality);
                Ok(())
            }
            (own, other) => require(other.is_none_or(|_| own == other), "the personalities differ"),
        }
    }

    fn inline(
        &mut self,
        block: usize,
        at: usize,
        mut callee: Self,
        done: &mut Inlined,
        interned: &mut Interned<'_>,
    ) {
        let mut call = self.instructions[at].clone();
        call.retain_attachments(interned, |kind| kind == b"dbg");
        let code = &mut self.blocks[block].code;
        let rest = code.split_off(at + 1 - code[0] as usize);
        self.instructions[at].is_removed = true;
        let arguments = self.pass_arguments(block, &call, &callee, done, interned);

        let place = (block as u32, at as u32 + 1);
        let [first, entry, metadata] =
            [self.instructions.len(), self.blocks.len(), self.metadata.len()].map(|it| it as u32);
        let after = entry + callee.blocks.len() as u32;
        let translate = |slot: Slot| match slot {
            Slot::Instruction(at) => Slot::Instruction(first + at),
            Slot::Argument(at) => arguments[at as usize],
            Slot::Block(at) => Slot::Block(entry + at),
            Slot::IncomingBlock(at) => Slot::IncomingBlock(entry + at),
            Slot::Metadata(at) => Slot::Metadata(metadata + at),
            other => other,
        };
        self.metadata.extend(callee.metadata.iter().map(|it| translate(it.unpack()).pack()));
        let mut returned = Vec::new();
        for (position, mut block) in (entry..).zip(std::mem::take(&mut callee.blocks)) {
            block.code.retain(|&at| {
                let it = &mut callee.instructions[at as usize];
                let is_fixed = matches!(it.operands[..], [Slot::Constant(_)]);
                let is_hoisted = position == entry && it.opcode == Opcode::Alloca && is_fixed;
                done.allocas.extend(is_hoisted.then_some(first + at));
                it.become_copy(&call, interned);
                it.operands.iter_mut().chain(&mut it.facts).for_each(|it| *it = translate(*it));
                if it.opcode == Opcode::Ret {
                    returned.extend(it.operands.first().map(|&value| (value, position)));
                    (it.opcode, it.operands) = (Opcode::Br, vec![Slot::Block(after)]);
                }
                !is_hoisted
            });
            self.blocks.push(Block::new(place, block.code.iter().map(|at| first + at).collect()));
        }
        self.instructions.append(&mut callee.instructions);

        let mut after_code = Vec::new();
        if call.ty != TypeId::VOID {
            let mut phi = Instruction::new(Opcode::Phi, call.ty, Vec::new());
            phi.set_incoming(&returned);
            after_code.push(self.add(phi));
            done.results.insert(Slot::Instruction(at as u32), Slot::Instruction(after_code[0]));
        }
        after_code.extend(rest);
        self.blocks.push(Block::new(place, after_code));
        let branch = self.add(Instruction::branch(entry));
        self.blocks[block].code.push(branch);
        done.seams.extend([entry as usize, after as usize]);
    }

    /// The value of each parameter of the callee. What is passed `byval` is copied first.
    fn pass_arguments(
        &mut self,
        block: usize,
        call: &Instruction,
        callee: &Self,
        done: &mut Inlined,
        interned: &mut Interned<'_>,
    ) -> Vec<Slot> {
        let one = interned.number(TypeId::I32, 1);
        let mut arguments = call.operands[..call.argument_count()].to_vec();
        for (index, argument) in arguments.iter_mut().enumerate() {
            let set = interned.attributes.of_parameter(callee.global.attributes, index);
            let by_value =
                interned.attributes.get(set, AttributeKey::Keyword(AttributeKind::ByVal));
            let Some(AttributeValue::Type(ty)) = by_value else { continue };
            let pointer = self.type_of(*argument, interned);
            let alloca = Instruction::new(Opcode::Alloca, pointer, vec![Slot::Constant(one)]);
            let copy = self.add(Instruction { facts: vec![Slot::Type(ty)], ..alloca });
            let load = self.add(Instruction::new(Opcode::Load, ty, vec![*argument]));
            let operands = [load, copy].map(Slot::Instruction).to_vec();
            let store = self.add(Instruction::new(Opcode::Store, TypeId::VOID, operands));
            done.allocas.push(copy);
            self.blocks[block].code.extend([load, store]);
            *argument = Slot::Instruction(copy);
        }
        arguments
    }

    fn finish_inlining(&mut self, done: Inlined) {
        // The first copy in a block is that of its last call, and its end has the old terminator.
        let ends = done.seams.iter().skip(1).step_by(2).rev();
        let moved = ends.map(|&end| (self.blocks[end].place.0, end as u32)).collect();
        self.rename_incoming(&moved);
        self.replace_values(|value| done.results.get(&value).copied());
        self.join_predecessors(&done.seams);
        self.blocks[0].code.splice(..0, done.allocas);
    }
}

impl Instruction {
    /// Takes from a callee's instruction what would be untrue in the place of `call`.
    fn become_copy(&mut self, call: &Self, interned: &Interned<'_>) {
        (self.serial, self.name, self.records) = (Serial::fresh(), Text::EMPTY, Vec::new());
        let tail = Markers::of(&[Marker::Tail, Marker::MustTail]);
        self.detail.markers = self.detail.markers.difference(tail);
        self.retain_attachments(interned, |kind| {
            !matches!(kind, b"dbg" | b"DIAssignID" | b"llvm.loop")
        });
        self.attachments.splice(..0, call.attachments.iter().copied());
        if let Some(callee) = self.callee().filter(|_| self.opcode == Opcode::Call) {
            let marks_argument = is_marker(interned, callee)
                && self.ty == TypeId::VOID
                && self.operands.iter().any(|it| matches!(it, Slot::Argument(_)));
            self.is_removed = marks_argument || self.is_debug_call(interned);
        }
    }
}
