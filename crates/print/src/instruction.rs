//! Instructions.

use irscore_ir::raw::{
    ConstantData, Detail, Facts, Instruction, Marker, PackedSlot, Slot, TypeData, TypeId,
};
use irscore_ir::{Flag, Flags, Opcode};

use crate::constants::{Mask, Typed};
use crate::order::attachments_in;
use crate::types::AddressSpace;
use crate::writer::{Piece, Writer};

/// What starts a line that continues an instruction.
pub(crate) const CONTINUED: &str = "\n          ";

/// Operands after their types, with commas between.
pub(crate) struct Operands<'s>(pub &'s [PackedSlot]);

impl Piece for Operands<'_> {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        writer.list(self.0, |it, &operand| put!(it, Typed(operand)));
    }
}

/// Each flag after a space, except those that another implies.
impl Piece for Flags {
    #[inline]
    fn put(mut self, writer: &mut Writer<'_>) {
        if self.contains(Flag::InBounds) {
            self = self.difference(Self::of(&[Flag::NoUnsignedSignedWrap]));
        }
        if self.intersection(Self::FAST_MATH) == Self::FAST_MATH {
            self = self.difference(Self::FAST_MATH);
            put!(writer, " fast");
        }
        self.iter().for_each(|flag| put!(writer, " ", flag.name()));
    }
}

impl Writer<'_> {
    /// The instruction at `index` of the function that was entered.
    pub fn instruction(&mut self, index: usize) {
        let body = self.body();
        let (instruction, slots) = (body.instructions[index], body.slots_of(index));
        let Instruction { ty, opcode, flags, .. } = instruction;
        let (operands, facts) = body.parts_of(index);
        let detail = self.arena.detail(body, index);
        if ty != TypeId::VOID {
            put!(self, Slot::Instruction(index as u32).pack(), " = ");
        }
        self.operation(opcode, &detail);
        put!(self, flags, detail.operation.map(|it| (" ", it.name())));
        match body.call(index) {
            Some(call) => self.call(opcode, call, operands, &detail),
            None if opcode.is_terminator() => self.terminator(opcode, operands, facts),
            None => self.operands(instruction, operands, facts, &detail),
        }
        put!(self, detail.scope.map(|it| (" syncscope(", it, ")")));
        put!(self, detail.ordering.map(|it| (" ", it.name())));
        put!(self, detail.failure_ordering.map(|it| (" ", it.name())));
        put!(self, detail.align.map(|it| (", align ", it.bytes())));
        if opcode == Opcode::Alloca {
            let space = self.arena.interned.types.address_space(ty).filter(|&it| it != 0);
            put!(self, space.map(|it| (",", AddressSpace(it))));
        }
        self.attachments(attachments_in(slots), ", ");
        if opcode == Opcode::Call && self.comments {
            self.relocation_comment(operands);
        }
    }

    /// The opcode and the words around it.
    #[inline]
    fn operation(&mut self, opcode: Opcode, detail: &Detail) {
        let is_prefix =
            |it: &Marker| matches!(it, Marker::Tail | Marker::MustTail | Marker::NoTail);
        let is_atomic = detail.ordering.is_some() && matches!(opcode, Opcode::Load | Opcode::Store);
        detail.markers.iter().filter(is_prefix).for_each(|it| put!(self, it.name(), " "));
        put!(self, opcode.name(), is_atomic.then_some(" atomic"));
        for marker in detail.markers.iter().filter(|it| !is_prefix(it) && *it != Marker::Cleanup) {
            put!(self, " ", marker.name());
        }
    }

    fn terminator(&mut self, opcode: Opcode, operands: &[PackedSlot], facts: Facts<'_>) {
        match (opcode, operands) {
            (Opcode::Ret, []) => put!(self, " void"),
            (Opcode::Unreachable, _) => {}
            (Opcode::Switch, [_, _, cases @ ..]) => {
                put!(self, " ", Operands(&operands[..2]), " [");
                cases.chunks(2).for_each(|case| put!(self, "\n    ", Operands(case)));
                put!(self, "\n  ]");
            }
            (Opcode::IndirectBr, &[address, ref labels @ ..]) => {
                put!(self, " ", Typed(address), ", [", Operands(labels), "]");
            }
            (Opcode::CatchRet, &[pad, label]) => put!(self, " from ", pad, " to ", Typed(label)),
            (Opcode::CleanupRet, &[pad, ref unwind @ ..]) => {
                put!(self, " from ", pad);
                self.unwind(unwind);
            }
            (Opcode::CatchSwitch, &[parent, ref labels @ ..]) => {
                let to_caller = facts.unwinds_to_caller();
                let (handlers, unwind) = labels.split_at(labels.len() - usize::from(!to_caller));
                put!(self, " within ", parent, " [", Operands(handlers), "]");
                self.unwind(unwind);
            }
            _ => put!(self, " ", Operands(operands)),
        }
    }

    fn unwind(&mut self, label: &[PackedSlot]) {
        put!(self, " unwind ", label.is_empty().then_some("to caller"), Operands(label));
    }

    /// What follows the flags of anything but a call or a terminator.
    fn operands(
        &mut self,
        it: Instruction,
        operands: &[PackedSlot],
        facts: Facts<'_>,
        detail: &Detail,
    ) {
        let Instruction { ty, opcode, .. } = it;
        match (opcode, operands) {
            (Opcode::Load, _) => put!(self, " ", ty, ", ", Operands(operands)),
            (Opcode::GetElementPtr, _) => {
                put!(self, " ", facts.named_type(), ", ", Operands(operands))
            }
            (Opcode::Alloca, &[size]) => {
                let is_implied = size.constant().is_some_and(|id| {
                    let size = self.arena.interned.constants[id];
                    (size.ty, size.data) == (TypeId::I32, ConstantData::Bits(1))
                });
                put!(self, " ", facts.named_type(), (!is_implied).then_some((", ", Typed(size))));
            }
            (Opcode::ICmp | Opcode::FCmp, &[left, right]) => {
                put!(self, " ", facts.predicate().name());
                put!(self, " ", Typed(left), ", ", right);
            }
            (_, &[left, right]) if opcode.is_binary() => put!(self, " ", Typed(left), ", ", right),
            (_, &[value]) if opcode.is_cast() => put!(self, " ", Typed(value), " to ", ty),
            (Opcode::Phi, _) => {
                put!(self, " ", ty, " ");
                self.list(operands.iter().zip(facts.incoming_blocks()), |it, (&value, block)| {
                    put!(it, "[ ", value, ", ", Slot::Block(block as u32).pack(), " ]");
                });
            }
            (Opcode::ExtractValue | Opcode::InsertValue, _) => {
                put!(self, " ", Operands(operands));
                facts.indices().for_each(|index| put!(self, ", ", index as u64));
            }
            (Opcode::ShuffleVector, [_, _]) => {
                put!(self, " ", Operands(operands), ", ", Mask(facts.mask()));
            }
            (Opcode::VAArg, _) => put!(self, " ", Operands(operands), ", ", ty),
            (Opcode::LandingPad, _) => self.landing_pad(ty, operands, detail),
            (Opcode::CatchPad | Opcode::CleanupPad, &[parent, ref arguments @ ..]) => {
                put!(self, " within ", parent, " [", Operands(arguments), "]");
            }
            (Opcode::Fence, _) => {}
            _ => put!(self, " ", Operands(operands)),
        }
    }

    fn landing_pad(&mut self, ty: TypeId, clauses: &[PackedSlot], detail: &Detail) {
        put!(
            self,
            " ",
            ty,
            detail.markers.contains(Marker::Cleanup).then_some((CONTINUED, "cleanup"))
        );
        for &clause in clauses {
            let ty = self.arena.type_of(self.scope().function, clause);
            let is_filter = matches!(self.arena.interned.types[ty], TypeData::Array { .. });
            put!(self, CONTINUED, if is_filter { "filter " } else { "catch " }, Typed(clause));
        }
    }
}
