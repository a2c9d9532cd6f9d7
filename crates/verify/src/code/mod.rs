//! The body of a function: one pass over its instructions, and a second for what few have.

mod asm;
mod bundles;
mod calls;
mod convergence;
mod flow;
mod funclets;
mod memory;
mod pads;
mod tail_calls;
mod values;

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::{Deref, Range};

use irscore_analysis::{Cfg, Dominators};
use irscore_ir::raw::{Body, Detail, Facts, Function, PackedSlot, Slot, TypeId};
use irscore_ir::{Opcode, Qualifier};

pub(crate) use self::calls::{Call, CallFacts, CallShape, convention_name};
use self::flow::Edges;
pub(crate) use self::funclets::Region;
use self::values::Uses;
use crate::checker::Checker;
use crate::fault::{Check, Site, Subject};

/// A function with a body. It derefs to its module's checker.
pub(crate) struct Code<'c, 'm> {
    checker: &'c Checker<'m>,
    pub function: &'m Function,
    pub body: &'m Body,
    // Most functions need none of these.
    cfg: OnceCell<Cfg<'m>>,
    dominators: OnceCell<Dominators<'m>>,
    uses: OnceCell<Uses>,
    regions: OnceCell<Vec<Region>>,
    edges: RefCell<Edges>,
    /// The first `landingpad` or `resume`.
    first_exception: Cell<Option<usize>>,
    has_funclets: Cell<bool>,
    has_convergence_control: Cell<bool>,
}

impl<'m> Deref for Code<'_, 'm> {
    type Target = Checker<'m>;

    fn deref(&self) -> &Checker<'m> {
        self.checker
    }
}

/// An instruction of the function.
#[derive(Clone, Copy)]
pub(crate) struct Instruction<'m> {
    pub index: usize,
    pub opcode: Opcode,
    pub ty: TypeId,
    pub operands: &'m [PackedSlot],
    pub facts: Facts<'m>,
}

impl<'c, 'm> Code<'c, 'm> {
    pub fn new(checker: &'c Checker<'m>, function: &'m Function) -> Self {
        Self {
            checker,
            function,
            body: &function.body,
            cfg: OnceCell::new(),
            dominators: OnceCell::new(),
            uses: OnceCell::new(),
            regions: OnceCell::new(),
            edges: RefCell::default(),
            first_exception: Cell::new(None),
            has_funclets: Cell::new(false),
            has_convergence_control: Cell::new(false),
        }
    }

    pub fn check(&self) {
        self.report(self.check_parameter_uses(), || {
            Site::global(&self.function.global, self.function.header)
        });
        for block in 0..self.body.blocks.len() {
            let range = self.body.instruction_range(block);
            for index in range.clone() {
                self.report_at(
                    index,
                    self.check_instruction(self.instruction(index), block, &range),
                );
            }
        }
        if self.has_funclets.get() {
            self.check_funclet_exits();
        }
        if self.has_convergence_control.get() {
            self.check_convergence();
        }
    }

    #[inline]
    fn check_instruction(&self, at: Instruction<'m>, block: usize, range: &Range<usize>) -> Check {
        use Opcode::*;
        match at.opcode {
            Phi => self.check_phi(at, block, range)?,
            Call | Invoke | CallBr => self.check_call(at, block, range)?,
            _ => self.check_operands(at, at.operands, block, range)?,
        }
        match at.opcode {
            Alloca => self.check_alloca(at)?,
            Load | Store | AtomicCmpXchg | AtomicRMW => self.check_access(at)?,
            GetElementPtr => self.check_stride(at)?,
            PtrToAddr => self.check_address_width(self.type_of(at.operands[0]), at.ty)?,
            Switch => self.check_cases(at)?,
            LandingPad | CatchSwitch | CatchPad | CleanupPad => self.check_pad(at, range)?,
            Resume | CatchRet | CleanupRet => self.check_pad_exit(at)?,
            _ => {}
        }
        if at.opcode.is_terminator() {
            self.successors(at).try_for_each(|target| self.check_edge(at, target))?;
        }
        require!(at.ty != TypeId::METADATA, "'{}' cannot give metadata", at.opcode);
        let check = at.facts.attachments().try_for_each(|it| self.check_attachment(at, it));
        if check.is_err() && self.may_be_replaced(at) { Ok(()) } else { check }
    }

    fn check_cases(&self, at: Instruction<'m>) -> Check {
        let ty = self.type_of(at.operands[0]);
        let mut cases = at.operands.iter().step_by(2);
        require!(
            cases.all(|&it| self.type_of(it) == ty),
            "each case must be of type {}",
            self.quote_type(ty)
        );
        Ok(())
    }

    #[inline]
    pub fn instruction(&self, index: usize) -> Instruction<'m> {
        let (raw, (operands, facts)) = (self.body.instructions[index], self.body.parts_of(index));
        Instruction { index, opcode: raw.opcode, ty: raw.ty, operands, facts }
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'m>> {
        (0..self.body.instructions.len()).map(|index| self.instruction(index))
    }

    /// The instruction whose result `value` is.
    #[inline]
    pub fn definition(&self, value: PackedSlot) -> Option<Instruction<'m>> {
        value.instruction().map(|index| self.instruction(index))
    }

    /// Whether `value` is the result of an instruction with one of these opcodes.
    pub fn is_result_of(&self, value: PackedSlot, opcodes: &[Opcode]) -> bool {
        self.definition(value).is_some_and(|it| opcodes.contains(&it.opcode))
    }

    #[inline]
    pub fn type_of(&self, operand: PackedSlot) -> TypeId {
        self.arena.type_of(self.function, operand)
    }

    #[inline]
    pub fn detail(&self, at: Instruction<'m>) -> Detail {
        at.facts.detail().map(|id| self.arena.interned.details.get(id)).unwrap_or_default()
    }

    #[inline]
    fn has_qualifier(&self, at: Instruction<'m>, qualifier: Qualifier) -> bool {
        self.body.instructions[at.index].qualifiers.contains(qualifier)
    }

    #[inline]
    fn report_at(&self, index: usize, check: Check) {
        self.report(check, || self.site(index));
    }

    #[cold]
    pub fn site(&self, index: usize) -> Site {
        let subject = Subject::Instruction {
            function: self.function.global.symbol,
            block_start: self.body.blocks[self.block_of(index)].start,
            index,
            opcode: self.body.instructions[index].opcode,
        };
        Site { subject, span: self.body.span_of(index) }
    }
}

impl Instruction<'_> {
    /// Its result, as an operand.
    pub fn value(self) -> PackedSlot {
        Slot::Instruction(self.index as u32).pack()
    }

    /// The type that an `alloca` or a `getelementptr` names.
    #[inline]
    pub fn named_type(self) -> TypeId {
        self.facts.named_type()
    }
}
