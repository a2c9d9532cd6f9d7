//! What an instruction has besides its operands, by name.

use super::{
    Attachment, AttributeListId, Body, Call, ConstantId, DetailId, Id, PackedSlot, Slot, TypeId,
};
use crate::Predicate;

/// The slots that follow an instruction's operands. Each method is for the opcodes that it names.
#[derive(Clone, Copy, Debug)]
pub struct Facts<'b>(&'b [PackedSlot]);

impl Body {
    /// An instruction's operands, and the rest of its slots.
    #[inline]
    pub fn parts_of(&self, instruction: usize) -> (&[PackedSlot], Facts<'_>) {
        let slots = self.slots_of(instruction);
        let (operands, rest) = slots.split_at(PackedSlot::operands(slots).len());
        (operands, Facts(rest))
    }
}

impl<'b> Facts<'b> {
    /// How a `call`, an `invoke` or a `callbr` calls the last of these operands.
    #[inline]
    pub fn call(self, operands: &[PackedSlot]) -> Call {
        let attributes = match self.0.get(2).map(|slot| slot.unpack()) {
            Some(Slot::Attributes(list)) => list,
            _ => AttributeListId::EMPTY,
        };
        let (callee, ty) = (operands[operands.len() - 1].unpack(), Id::new(self.0[1].payload()));
        Call { callee, argument_count: self.argument_count(), ty, attributes }
    }

    /// How many of a call's operands are arguments.
    #[inline]
    pub fn argument_count(self) -> usize {
        self.0[0].payload()
    }

    /// The type that an `alloca` or a `getelementptr` names.
    #[inline]
    pub fn named_type(self) -> TypeId {
        Id::new(self.0[0].payload())
    }

    /// The condition of an `icmp` or an `fcmp`.
    #[inline]
    pub fn predicate(self) -> Predicate {
        Predicate::ALL[self.0[0].payload()]
    }

    /// The mask of a `shufflevector`.
    #[inline]
    pub fn mask(self) -> ConstantId {
        Id::new(self.0[0].payload())
    }

    /// The indices of an `extractvalue` or an `insertvalue`.
    #[inline]
    pub fn indices(self) -> impl Iterator<Item = usize> + use<'b> {
        self.leading(Slot::Number(0))
    }

    /// The position of the block that each operand of a `phi` comes from.
    #[inline]
    pub fn incoming_blocks(self) -> impl ExactSizeIterator<Item = usize> + use<'b> {
        self.leading(Slot::IncomingBlock(0))
    }

    /// Whether a `catchswitch` unwinds to its caller.
    #[inline]
    pub fn unwinds_to_caller(self) -> bool {
        self.0.first().is_some_and(|slot| slot.is_like(Slot::Number(0)))
    }

    /// The detail of any instruction. In a summary there is none.
    #[inline]
    pub fn detail(self) -> Option<DetailId> {
        let slot = self.0.iter().rfind(|slot| slot.is_like(Slot::Detail(Id::new(0))))?;
        Some(Id::new(slot.payload()))
    }

    /// The attachments of any instruction, last first.
    #[inline]
    pub fn attachments(self) -> impl Iterator<Item = Attachment> + use<'b> {
        PackedSlot::attachments(self.0)
    }

    #[inline]
    fn leading(self, model: Slot) -> impl ExactSizeIterator<Item = usize> + use<'b> {
        let count = self.0.partition_point(|slot| slot.is_like(model));
        self.0[..count].iter().map(|slot| slot.payload())
    }
}
