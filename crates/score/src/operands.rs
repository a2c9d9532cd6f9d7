//! Sums the operands and attachments of a whole function straight from its slots.
//!
//! With no branch to mispredict, that is faster than visiting each operand. The tests hold it to the
//! formula.

use irscore_ir::raw::{Id, NodeId, PackedSlot, Slot};
use irscore_ir::{Constant, Function, Module};

use crate::class::Class;
use crate::formula;
use crate::residual::Sizes;

/// What some operands add to the score, and to the residual's count of constants.
#[derive(Clone, Copy, Default)]
pub(crate) struct Weight {
    pub cost: u64,
    pub size: u64,
}

impl Weight {
    #[inline]
    fn of(constant: Constant<'_>, sizes: &Sizes) -> Self {
        let cost = formula::operand_cost(Class::of_constant(constant));
        Self { cost, size: sizes.size(constant) }
    }
}

/// The weight of a slot with each tag, and then that of one use of each of a module's constants.
#[derive(Clone)]
pub(crate) struct Weights(Vec<Weight>);

impl Weights {
    pub(crate) fn new(module: &Module<'_>, sizes: &Sizes) -> Self {
        let mut weights = vec![Weight::default(); PackedSlot::TAG_COUNT];
        for (slot, class) in [
            (Slot::Instruction(0), Class::Instruction),
            (Slot::Argument(0), Class::Argument),
            (Slot::Block(0), Class::Null),
            (Slot::InlineAsm(Id::new(0)), Class::Null),
            (Slot::Metadata(0), Class::Null),
        ] {
            weights[slot.pack().tag()].cost = formula::operand_cost(class);
        }
        weights.extend(module.constants().map(|constant| Weight::of(constant, sizes)));
        Self(weights)
    }

    /// Takes in the module's next constant.
    pub(crate) fn push(&mut self, constant: Constant<'_>, sizes: &Sizes) {
        self.0.push(Weight::of(constant, sizes));
    }

    /// The weight of every operand in `function`, whether or not its release counts case values.
    pub(crate) fn of_operands(&self, function: Function<'_>) -> Weight {
        function.body().slots.iter().fold(Weight::default(), |sum, slot| {
            let constant = slot.constant().map(|id| PackedSlot::TAG_COUNT + id.index());
            let Weight { cost, size } = self.0[constant.unwrap_or(slot.tag())];
            Weight { cost: sum.cost + cost, size: sum.size + size }
        })
    }
}

/// The number of attachments on the instructions of `function`.
pub(crate) fn attachment_count(function: Function<'_>) -> u64 {
    let model = Slot::Node(NodeId::new(0));
    // Narrow sums fill more lanes of a vector.
    function.body().slots.iter().map(|slot| u32::from(slot.is_like(model))).sum::<u32>().into()
}
