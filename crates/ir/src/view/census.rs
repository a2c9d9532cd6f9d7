//! Counts over a whole function, for totals that need not visit each instruction.

use super::Function;
use crate::raw::{PackedSlot, Slot};

/// What a function's instructions use and have attached. Not a stable interface.
#[derive(Clone, Copy)]
pub struct Census<'m>(&'m [PackedSlot]);

impl<'m> Function<'m> {
    #[doc(hidden)]
    pub fn census(self) -> Census<'m> {
        Census(&self.body().slots)
    }
}

impl Census<'_> {
    /// Written so that it compiles to vector instructions.
    #[inline(always)]
    fn count(self, accepts: impl Fn(PackedSlot) -> bool) -> u64 {
        self.0.iter().map(|&slot| u32::from(accepts(slot))).sum::<u32>().into()
    }

    /// The number of operands that are results of instructions.
    pub fn instruction_uses(self) -> u64 {
        self.count(|slot| slot.is_like(Slot::Instruction(0)))
    }

    /// The number of operands that are parameters.
    pub fn argument_uses(self) -> u64 {
        self.count(|slot| slot.is_like(Slot::Argument(0)))
    }

    /// The number of operands that are labels, inline asm or metadata.
    pub fn other_uses(self) -> u64 {
        self.count(|it| {
            it.is_like(Slot::Block(0)) | it.is_like(Slot::InlineAsm) | it.is_like(Slot::Metadata)
        })
    }

    /// The [index](super::Constant::index) of each operand that is a constant or a global, among
    /// any number of `None`s.
    #[inline]
    pub fn constant_uses(self) -> impl Iterator<Item = Option<usize>> {
        self.0.iter().map(|slot| slot.constant().map(|id| id.index()))
    }

    /// The number of attachments on instructions.
    pub fn attachments(self) -> u64 {
        self.count(|slot| slot.is_like(Slot::Node(crate::raw::NodeId::new(0))))
    }
}
