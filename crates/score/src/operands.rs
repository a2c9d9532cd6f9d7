//! Sums the operands and attachments of a whole function straight from its slots.
//!
//! That looks at many slots in one step, which is faster than visiting each operand. The tests hold
//! it to the formula.

use irscore_ir::raw::{Id, PackedSlot, Slot};
use irscore_ir::{Constant, Function, Module};

use crate::class::Class;
use crate::formula;
use crate::residual::Sizes;

/// What a constant adds to the cost of an operand, and to the residual's count of constants.
#[derive(Clone, Copy)]
struct Weight {
    cost: u32,
    size: u32,
}

/// The weight of each of a module's constants.
#[derive(Clone)]
pub(crate) struct Weights(Vec<Weight>);

/// What the slots of a function add up to.
pub(crate) struct Sums {
    /// The cost of every operand, whether or not its release counts case values.
    pub operands: u64,
    /// The sizes of the constants among them.
    pub constants: u64,
    pub attachments: u64,
}

impl Weights {
    pub(crate) fn new(module: &Module<'_>, sizes: &Sizes) -> Self {
        let mut weights = Self(Vec::with_capacity(module.constants().len()));
        module.constants().for_each(|constant| weights.push(constant, sizes));
        weights
    }

    /// Takes in the module's next constant.
    #[inline]
    pub(crate) fn push(&mut self, constant: Constant<'_>, sizes: &Sizes) {
        let cost = Class::of_constant(constant).cost();
        self.0.push(Weight { cost: cost as u32, size: sizes.size(constant) as u32 });
    }

    pub(crate) fn sums(&self, function: Function<'_>) -> Sums {
        let slots = &function.body().slots;
        // Narrow sums fill more lanes of a vector.
        let (mut operands, mut results, mut arguments, mut attachments) = (0, 0, 0, 0);
        for slot in slots {
            operands += u32::from(slot.is_operand());
            results += u32::from(slot.is_like(Slot::Instruction(0)));
            arguments += u32::from(slot.is_like(Slot::Argument(0)));
            attachments += u32::from(slot.is_like(Slot::Node(Id::new(0))));
        }
        let cost = u64::from(operands) * formula::operand_cost(Class::Null)
            + u64::from(results) * Class::Instruction.cost()
            + u64::from(arguments) * Class::Argument.cost();
        let mut sums = Sums { operands: cost, constants: 0, attachments: attachments.into() };
        for_each_constant(slots, |constant| {
            let Weight { cost, size } = self.0[constant];
            sums.operands += u64::from(cost);
            sums.constants += u64::from(size);
        });
        sums
    }
}

/// Calls `visit` with the index of each constant operand. A branch on each slot would often be
/// mispredicted, so the constants of a group are first marked in the bits of a number.
#[inline(always)]
fn for_each_constant(slots: &[PackedSlot], mut visit: impl FnMut(usize)) {
    let (groups, rest) = slots.as_chunks::<{ u32::BITS as usize }>();
    for group in groups {
        let mark = |(at, slot): (usize, &PackedSlot)| u32::from(slot.constant().is_some()) << at;
        let mut marks: u32 = group.iter().enumerate().map(mark).sum();
        while marks != 0 {
            visit(group[marks.trailing_zeros() as usize].payload());
            marks &= marks - 1;
        }
    }
    rest.iter().filter_map(|slot| slot.constant()).for_each(|id| visit(id.index()));
}
