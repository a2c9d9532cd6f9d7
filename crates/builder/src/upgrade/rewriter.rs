//! What the rewriting of any call needs.

use foldhash::HashMap;
use irscore_ir::raw::{
    AttributeList, AttributeListId, Call, ConstantId, Detached, Instruction, NodeId, PackedSlot,
    Rebuilder, Slot, StringId, TypeId,
};
use irscore_ir::{Flags, Opcode, Qualifiers, Span};

use crate::{Builder, Expression};

/// The address of a function, and its type.
pub(super) type Callee = (ConstantId, TypeId);

/// What is worked out once for many calls.
#[derive(Default)]
pub(super) struct Shared {
    /// The kind of `!dbg` attachments.
    pub location: Option<StringId>,
    /// For pointers of the current body, the instruction behind their casts and zero offsets.
    pub origins: HashMap<usize, Option<usize>>,
    /// Each lifetime marker, for each type of pointer.
    pub markers: HashMap<(&'static [u8], TypeId), Callee>,
    /// Expressions, and the same with a dereference.
    pub dereferenced: HashMap<PackedSlot, PackedSlot>,
    /// The tuples that have been made, by their numbers.
    pub tuples: HashMap<&'static [i64], NodeId>,
}

/// Rewrites one call. A method that gives nothing could not, and has emitted nothing.
pub(super) struct Rewriter<'r, 'a, 'b> {
    pub builder: &'r mut Builder<'a>,
    pub out: &'r mut Rebuilder<'b>,
    pub shared: &'r mut Shared,
    pub index: usize,
    pub call: Call,
    /// That of its function.
    pub header: Span,
}

impl Rewriter<'_, '_, '_> {
    pub(super) fn number(&self, slot: Slot) -> Option<u64> {
        self.builder.arena.interned.unsigned(slot.pack().constant()?)
    }

    /// A call as LLVM makes it anew: of the old one, it has only the location.
    ///
    /// The residual counts what was written, so the old call's qualifiers and its number of
    /// attributes are kept for that. A summary could not tell which attributes LLVM keeps.
    pub(super) fn new_call(
        &mut self,
        old: &Detached,
        (callee, ty): Callee,
        mut slots: Vec<(Slot, Span)>,
        attributes: AttributeListId,
    ) -> Detached {
        let count = Slot::Number(slots.len() as u32);
        let written = old.slots[self.out.old.operands_of(self.index).len() - 1].1;
        slots.push((Slot::Constant(callee), written));
        // The residual counts what is written, which for bitcode is what LLVM prints afterwards.
        let is_text = self.builder.arena.form == irscore_ir::Form::Text;
        let all = &mut self.builder.interned().attributes;
        let written = all.count(self.call.attributes) - all.sets[all[attributes].function].len();
        let list = AttributeList { positional_count: written as u32, ..all[attributes] };
        let attributes = if is_text { all.lists.intern(list) } else { attributes };
        let attributes = (attributes != AttributeListId::EMPTY).then_some(attributes);
        let details = [count, Slot::Type(ty)].into_iter().chain(attributes.map(Slot::Attributes));
        slots.extend(details.map(|slot| (slot, Span::default())));
        let result = self.builder.types().signature(ty).map_or(ty, |it| it.0);
        let mut new = self.new_instruction(old, Opcode::Call, result, slots);
        new.instruction.qualifiers = old.instruction.qualifiers;
        new
    }

    pub(super) fn new_instruction(
        &self,
        old: &Detached,
        opcode: Opcode,
        ty: TypeId,
        mut slots: Vec<(Slot, Span)>,
    ) -> Detached {
        let location = self.shared.location.map(Slot::AttachmentKind);
        let attachments = old.slots[old.first_attachment()..].chunks(2);
        slots.extend(attachments.filter(|pair| Some(pair[0].0) == location).flatten());
        let (flags, qualifiers) = (Flags::EMPTY, Qualifiers::EMPTY);
        let instruction = Instruction { opcode, ty, flags, qualifiers, ..old.instruction };
        Detached { instruction, span: old.span, slots }
    }

    /// Emits a cast of `value`, unless that is a constant that takes it.
    pub(super) fn cast(&mut self, old: &Detached, opcode: Opcode, value: Slot, ty: TypeId) -> Slot {
        let cast = Expression { ty, ..Expression::new(opcode) };
        let is_expression = Expression::last_release(opcode) >= Some(self.builder.version());
        let constant = value.pack().constant();
        let constant = constant.filter(|_| is_expression || self.number(value).is_some());
        match constant.and_then(|it| self.builder.expression(cast, &[it], old.span).ok()) {
            Some(folded) => Slot::Constant(folded),
            None => {
                let slots = vec![(value, Span::default())];
                self.out.emit(&self.new_instruction(old, opcode, ty, slots))
            }
        }
    }
}
