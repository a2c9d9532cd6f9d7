//! Functions in the form that the machine runs. Each is lowered when it is first called.

pub mod lower;
pub mod operation;
pub mod promise;

use std::rc::Rc;

use irscore_ir::raw::Align;
use irscore_ir::{Function, Instruction};

use self::operation::Operation;
use self::promise::{Contract, Promise};
use crate::builtins::Builtin;
use crate::memory::shape::Shape;
use crate::stop::Stop;
use crate::value::doubt::Site;

/// Where the lanes of a value are: among the registers of a call, or among the constants.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub start: u32,
    pub len: u32,
    pub is_constant: bool,
}

/// A function that can be called.
pub struct Callee<'m> {
    pub function: Function<'m>,
    pub contract: Contract<'m>,
    pub body: Body<'m>,
}

pub enum Body<'m> {
    Code(Rc<Code<'m>>),
    Builtin(Builtin),
}

pub struct Code<'m> {
    /// One for each instruction.
    pub steps: Vec<Step<'m>>,
    pub parameters: Vec<(Place, Site)>,
    pub registers: usize,
}

/// An instruction.
pub struct Step<'m> {
    pub action: Action<'m>,
    pub operands: Box<[Place]>,
    pub result: Place,
    /// What its metadata or its flags say of the result.
    pub promise: Option<Box<Promise>>,
    pub site: Site,
    /// How many steps it counts as.
    pub cost: u32,
}

pub enum Action<'m> {
    /// The same operation on each lane.
    Lanewise(Operation),
    /// A `bitcast` between lanes of these widths.
    Regroup(u32, u32),
    /// Each lane of the result is the given lane of the given operand, or else poison.
    Gather(Box<[Option<(u8, u32)>]>),
    /// An `insertvalue`, from this lane on.
    InsertValue(usize),
    ExtractElement,
    InsertElement,
    Allocate {
        size: u64,
        align: Align,
        is_dormant: bool,
    },
    Load(Transfer),
    Store(Transfer),
    CompareExchange(Transfer),
    Modify(Transfer, Modification),
    Call(Box<Call<'m>>),
    Return,
    Jump(Edge),
    Branch(Box<[Edge; 2]>),
    /// The cases in the order of the operands, and the default.
    Switch(Box<[Edge]>, Edge),
    /// Each destination, with the index of its block.
    IndirectBranch(Box<[(u64, Edge)]>),
    /// A `fence`, or a `phi`, which the edges into its block set.
    Nothing,
    Stop(Stop),
}

/// What is loaded or stored.
pub struct Transfer {
    pub shape: Rc<Shape>,
    pub align: u64,
}

/// What an `atomicrmw` makes of the old value and its operand.
pub enum Modification {
    Exchange,
    Apply(Operation),
    /// The complement of what the operation gives.
    Invert(Operation),
    /// The old value if the comparison holds, or else the operand.
    KeepIf(Operation),
}

pub struct Call<'m> {
    pub instruction: Instruction<'m>,
    pub contract: Contract<'m>,
    pub is_tail: bool,
    /// Where an `invoke` goes on.
    pub next: Option<Edge>,
}

/// A way into a block.
#[derive(Clone)]
pub struct Edge {
    /// The block's first step after its phis.
    pub target: u32,
    /// The step of each phi, and the value that it takes.
    pub phis: Rc<[(u32, Place)]>,
}
