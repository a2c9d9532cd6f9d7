//! What each piece of a function costs, and why.

use irscore_ir::{Name, Span, named_enum};

use crate::Part;
use crate::formula::{self, Tally};
use crate::thing::Thing;

named_enum! {
    /// Why something adds to the score.
    pub enum Reason {
        /// A stack object exists.
        StackObject = "stack object",
        /// A virtual register has a preferred register.
        RegisterHint = "hint",
        /// A block exists.
        Block = "block",
        /// An instruction exists.
        Instruction = "instruction",
        /// An instruction has flags or opens a bundle.
        Flags = "flags",
        /// An operand is a whole register.
        Register = "register",
        /// An operand is a part of a register.
        Subregister = "subregister",
        /// An operand is a register mask.
        RegisterMask = "mask",
        /// An operand is anything else.
        Operand = "operand",
    }
}

impl Reason {
    /// The part of the score that it adds to.
    #[inline]
    pub fn part(self) -> Part {
        match self {
            Self::StackObject => Part::StackObjects,
            Self::RegisterHint => Part::RegisterHints,
            Self::Block => Part::Blocks,
            Self::Instruction => Part::Instructions,
            Self::Flags => Part::Flags,
            Self::Register | Self::Subregister | Self::RegisterMask | Self::Operand => {
                Part::Operands
            }
        }
    }
}

/// A stack object, a register with a hint, a block's label or an instruction, even a free one.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    function: &'a Name<'static>,
    span: Span,
    thing: Thing<'a>,
}

impl<'a> Entry<'a> {
    pub(crate) fn new(function: &'a Name<'static>, span: Span, thing: Thing<'a>) -> Option<Self> {
        let entry = Self { function, span, thing };
        (entry.opcode().is_some() || entry.cost() > 0).then_some(entry)
    }

    /// The name of the function that it is in.
    pub fn function(&self) -> &'a Name<'static> {
        self.function
    }

    /// Its text. In a body that is folded or has escapes, an empty span at the body's start.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Its opcode, if it is an instruction.
    pub fn opcode(&self) -> Option<&'a str> {
        match self.thing {
            Thing::Instruction(instruction) => str::from_utf8(instruction.opcode).ok(),
            _ => None,
        }
    }

    /// What it adds to the score.
    pub fn cost(&self) -> u64 {
        self.tally()
    }

    /// The addends of its cost, none of them zero.
    pub fn terms(&self) -> Vec<(Reason, u64)> {
        self.tally()
    }

    fn tally<T: Tally + Default>(&self) -> T {
        let mut tally = T::default();
        formula::thing(self.thing, &mut tally);
        tally
    }
}

impl Tally for u64 {
    fn add(&mut self, _: Reason, cost: u64) {
        *self += cost;
    }
}

impl Tally for Vec<(Reason, u64)> {
    fn add(&mut self, reason: Reason, cost: u64) {
        self.extend((cost > 0).then_some((reason, cost)));
    }
}
