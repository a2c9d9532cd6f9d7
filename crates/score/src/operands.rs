//! Sums the operands of a whole function at once, which is several times faster than visiting each.

use irscore_ir::{Function, Module};

use crate::class::Class;
use crate::formula;
use crate::residual::Gauge;

/// What some operands add to the score, and to the residual's count of constants.
#[derive(Clone, Copy, Default)]
pub(crate) struct Weight {
    pub cost: u64,
    pub size: u64,
}

/// The weight of one use of each of a module's constants.
pub(crate) struct Weights {
    /// Nothing, and then each constant's.
    constants: Vec<Weight>,
}

impl Weights {
    pub(crate) fn new(module: &Module<'_>, gauge: &Gauge) -> Self {
        let weights = module.constants().map(|constant| Weight {
            cost: formula::operand_cost(Class::of_constant(constant)),
            size: gauge.size(constant),
        });
        Self { constants: std::iter::once(Weight::default()).chain(weights).collect() }
    }

    /// The weight of every operand in `function`, whether or not its release counts case values.
    pub(crate) fn of_operands(&self, function: Function<'_>) -> Weight {
        let census = function.census();
        let classes = [
            (census.instruction_uses(), Class::Instruction),
            (census.argument_uses(), Class::Argument),
            (census.other_uses(), Class::Null),
        ];
        let cost = classes.map(|(uses, class)| uses * formula::operand_cost(class)).iter().sum();
        // Adding nothing for the rest is quicker than a branch that cannot be predicted.
        census.constant_uses().fold(Weight { cost, size: 0 }, |sum, constant| {
            let Weight { cost, size } = self.constants[constant.map_or(0, |index| index + 1)];
            Weight { cost: sum.cost + cost, size: sum.size + size }
        })
    }
}
