//! Runs code, one step at a time.

mod calls;
mod process;

use std::rc::Rc;

use irscore_ir::{Opcode, Predicate};

use self::calls::{Exit, Frame};
use crate::Limits;
use crate::code::{Action, Callee, Code, Edge, Modification, Place, Step, Transfer};
use crate::memory::shape::{decode, encode};
use crate::memory::{Byte, Kind, Memory, ObjectId};
use crate::program::Program;
use crate::stop::{Result, Stop};
use crate::trace::Recorder;
use crate::value::bits::{regroup, select};
use crate::value::doubt::{Cause, Doubt, Site};
use crate::value::integer::{Binary, Compare};
use crate::value::{Lane, Lanes, Pointer};

pub struct Machine<'m> {
    pub program: Program<'m>,
    pub memory: Memory,
    pub output: Vec<u8>,
    /// The functions to call at the end, the last one first.
    pub exit_handlers: Vec<Lane>,
    /// The allocas of the calls in progress.
    pub stack: Vec<ObjectId>,
    pub recorder: Option<Recorder>,
    limits: Limits,
    steps: u64,
    /// For each function, its code once it has been called, and its calls in progress.
    callees: Vec<(Option<Rc<Callee<'m>>>, u32)>,
    frames: Vec<Frame<'m>>,
    /// The registers of all calls in progress. Those of the innermost start at `base`.
    registers: Vec<Lane>,
    base: usize,
    /// The instruction that is being run.
    site: Option<Site>,
    /// The values of phis, between reading them all and setting them.
    pending: Vec<Lane>,
}

/// Where the machine goes on after a call or a return.
type Resume<'m> = (Rc<Code<'m>>, usize);

impl<'m> Machine<'m> {
    pub fn steps(&self) -> u64 {
        self.steps + self.memory.work.get()
    }

    /// Runs `code` from the step `next`, until it calls other code or returns.
    fn run_code(&mut self, code: &Rc<Code<'m>>, mut next: usize) -> Result<Exit<'m>> {
        loop {
            let step = &code.steps[next];
            self.site = Some(step.site);
            self.steps += u64::from(step.cost);
            if self.steps() > self.limits.steps {
                return Err(Stop::limit(format!(
                    "it runs for more than {} steps",
                    self.limits.steps
                )));
            }
            let edge = match &step.action {
                Action::Jump(edge) => edge,
                Action::Branch(edges) => {
                    &edges[usize::from(self.operand(step, 0).require("the branch")? == 0)]
                }
                Action::Switch(cases, default) => {
                    self.case(step)?.map_or(default, |case| &cases[case])
                }
                Action::IndirectBranch(edges) => self.destination(step, edges)?,
                Action::Return => return self.leave(step),
                Action::Call(call) => match (self.call(code, next, call)?, &call.next) {
                    (Some(entered), _) => return Ok(Exit::To(entered)),
                    (None, Some(edge)) => {
                        next = self.follow(code, edge)?;
                        continue;
                    }
                    (None, None) => {
                        next += 1;
                        continue;
                    }
                },
                _ => {
                    self.compute(step)?;
                    self.finish(step)?;
                    next += 1;
                    continue;
                }
            };
            self.record(step);
            next = self.follow(code, edge)?;
        }
    }

    #[inline(always)]
    fn lanes(&self, place: Place) -> &[Lane] {
        let (lanes, base) = if place.is_constant {
            (&self.program.constants, 0)
        } else {
            (&self.registers, self.base)
        };
        &lanes[base + place.start as usize..][..place.len as usize]
    }

    /// A lane of a vector, or a scalar for each lane.
    #[inline(always)]
    fn lane(&self, place: Place, lane: u32) -> &Lane {
        let index = (place.start + if place.len == 1 { 0 } else { lane }) as usize;
        if place.is_constant {
            &self.program.constants[index]
        } else {
            &self.registers[self.base + index]
        }
    }

    #[inline(always)]
    fn operand(&self, step: &Step<'m>, index: usize) -> &Lane {
        self.lane(step.operands[index], 0)
    }

    fn value(&self, place: Place) -> Lanes {
        self.lanes(place).iter().cloned().collect()
    }

    #[inline(always)]
    fn set(&mut self, place: Place, index: u32, mut lane: Lane) {
        if let Lane::Other(bits) = &mut lane
            && let Some(doubt @ Doubt { origin: None, .. }) = bits.doubt
        {
            Rc::make_mut(bits).doubt = Some(Doubt { origin: self.site, ..doubt });
        }
        self.registers[self.base + (place.start + index) as usize] = lane;
    }

    fn set_all(&mut self, place: Place, lanes: impl IntoIterator<Item = Lane>) {
        (0..place.len).zip(lanes).for_each(|(index, lane)| self.set(place, index, lane));
    }

    /// Holds the result of `step` to its promise, and records it.
    #[inline(always)]
    fn finish(&mut self, step: &Step<'m>) -> Result<()> {
        if let Some(promise) = &step.promise {
            let mut lanes = self.value(step.result);
            promise.enforce(&mut lanes, &self.memory, "the result")?;
            self.set_all(step.result, lanes);
        }
        self.record(step);
        Ok(())
    }

    #[inline(always)]
    fn record(&mut self, step: &Step<'m>) {
        self.record_at(step.site, step.result);
    }

    #[inline(always)]
    fn record_at(&mut self, site: Site, place: Place) {
        if let Some(recorder) = &mut self.recorder {
            let lanes = &self.registers[self.base + place.start as usize..][..place.len as usize];
            recorder.record(site, lanes, self.steps + self.memory.work.get());
        }
    }

    /// Runs a step that goes on to the next one.
    #[inline(always)]
    fn compute(&mut self, step: &Step<'m>) -> Result<()> {
        let (result, operands) = (step.result, &*step.operands);
        match &step.action {
            Action::Lanewise(operation) => {
                for index in 0..result.len {
                    let lane =
                        operation.apply(&self.memory, |it| self.lane(operands[it], index))?;
                    self.set(result, index, lane);
                }
            }
            Action::Load(transfer) if let Some(width) = transfer.shape.scalar_width() => {
                let bytes = self.memory.read(
                    self.operand(step, 0).pointer()?,
                    transfer.shape.size,
                    transfer.align,
                )?;
                self.set(result, 0, decode(bytes, width, self.memory.is_big_endian));
            }
            Action::Store(transfer) if let Some(width) = transfer.shape.scalar_width() => {
                let (lane, pointer) =
                    (self.operand(step, 0).clone(), self.operand(step, 1).pointer()?);
                let is_big_endian = self.memory.is_big_endian;
                let bytes = self.memory.write(pointer, transfer.shape.size, transfer.align)?;
                encode(&lane, width, bytes, is_big_endian);
            }
            _ => {
                let lanes = self.compute_value(step)?;
                self.set_all(result, lanes);
            }
        }
        Ok(())
    }

    /// The result of a step that is not among the commonest.
    #[inline(never)]
    fn compute_value(&mut self, step: &Step<'m>) -> Result<Lanes> {
        let operands = &*step.operands;
        Ok(match step.action {
            Action::Regroup(from, to) => {
                regroup(self.lanes(operands[0]), from, to, self.memory.is_big_endian)
            }
            Action::Gather(ref sources) => {
                let lane = |(operand, lane): (u8, u32)| {
                    self.lane(operands[usize::from(operand)], lane).clone()
                };
                sources
                    .iter()
                    .map(|it| it.map_or_else(|| Lane::unknown(Cause::Poison), lane))
                    .collect()
            }
            Action::InsertValue(start) => {
                let (mut lanes, member) = (self.value(operands[0]), self.lanes(operands[1]));
                lanes[start..][..member.len()].clone_from_slice(member);
                lanes
            }
            Action::ExtractElement => {
                let lane = position(self.operand(step, 1), operands[0].len);
                one(lane.map_or_else(Lane::unknown, |lane| self.lanes(operands[0])[lane].clone()))
            }
            Action::InsertElement => match position(self.operand(step, 2), operands[0].len) {
                Ok(lane) => {
                    let mut lanes = self.value(operands[0]);
                    lanes[lane] = self.operand(step, 1).clone();
                    lanes
                }
                Err(doubt) => Lanes::from_elem(Lane::unknown(doubt), step.result.len as usize),
            },
            Action::Allocate { size, align, is_dormant } => {
                let size =
                    size.saturating_mul(self.operand(step, 0).require("the size of the 'alloca'")?);
                let (kind, cause) = if is_dormant {
                    (Kind::Dormant, Cause::Lifetime)
                } else {
                    (Kind::Stack, Cause::Unwritten)
                };
                let pointer = self.memory.allocate(kind, size, align, Byte::unknown(cause))?;
                self.stack.push(pointer.object);
                one(Lane::Address(pointer))
            }
            Action::Load(ref transfer) => self.load(self.operand(step, 0).pointer()?, transfer)?,
            Action::Store(ref transfer) => {
                self.store(self.operand(step, 1).pointer()?, transfer, &self.value(operands[0]))?;
                Lanes::new()
            }
            Action::CompareExchange(ref transfer) => self.compare_exchange(step, transfer)?,
            Action::Modify(ref transfer, ref modification) => {
                self.modify(step, transfer, modification)?
            }
            Action::Stop(ref stop) => return Err(stop.clone()),
            _ => Lanes::new(),
        })
    }

    pub fn load(&self, pointer: Pointer, Transfer { shape, align }: &Transfer) -> Result<Lanes> {
        Ok(shape.decode(self.memory.read(pointer, shape.size, *align)?, self.memory.is_big_endian))
    }

    pub fn store(
        &mut self,
        pointer: Pointer,
        Transfer { shape, align }: &Transfer,
        lanes: &[Lane],
    ) -> Result<()> {
        let is_big_endian = self.memory.is_big_endian;
        shape.encode(lanes, self.memory.write(pointer, shape.size, *align)?, is_big_endian);
        Ok(())
    }

    fn compare_exchange(&mut self, step: &Step<'m>, transfer: &Transfer) -> Result<Lanes> {
        let pointer = self.operand(step, 0).pointer()?;
        let mut old = self.load(pointer, transfer)?;
        let equal = Compare::new(Predicate::Eq, transfer.shape.widest);
        let is_equal =
            self.memory.compare(equal, &old[0], self.operand(step, 1)).require("the exchange")?
                != 0;
        self.store(
            pointer,
            transfer,
            &if is_equal { self.value(step.operands[2]) } else { old.clone() },
        )?;
        old.push(is_equal.into());
        Ok(old)
    }

    fn modify(
        &mut self,
        step: &Step<'m>,
        transfer: &Transfer,
        modification: &Modification,
    ) -> Result<Lanes> {
        let (pointer, width) = (self.operand(step, 0).pointer()?, transfer.shape.widest);
        let old = self.load(pointer, transfer)?;
        let lane = |(old, operand): (&Lane, &Lane)| {
            let pick = |index| if index == 0 { old } else { operand };
            match modification {
                Modification::Exchange => Ok(operand.clone()),
                Modification::Apply(operation) => operation.apply(&self.memory, pick),
                Modification::Invert(operation) => Binary::new(Opcode::Xor, width)
                    .apply(&operation.apply(&self.memory, pick)?, &Lane::wrapping(-1, width)),
                Modification::KeepIf(operation) => {
                    Ok(select(&operation.apply(&self.memory, pick)?, old, operand))
                }
            }
        };
        let new: Lanes =
            old.iter().zip(self.lanes(step.operands[1])).map(lane).collect::<Result<_>>()?;
        self.store(pointer, transfer, &new)?;
        Ok(old)
    }

    /// The case that a `switch` takes, unless it takes the default.
    fn case(&self, step: &Step<'m>) -> Result<Option<usize>> {
        let value = self.operand(step, 0);
        value.require("the switch")?;
        self.memory.spend(step.operands.len() as u64);
        Ok(step.operands[2..].iter().step_by(2).position(|&case| self.lane(case, 0) == value))
    }

    fn destination<'e>(&self, step: &Step<'m>, edges: &'e [(u64, Edge)]) -> Result<&'e Edge> {
        let pointer = self.operand(step, 0).pointer()?;
        let is_here = self
            .frames
            .last()
            .is_some_and(|it| it.callee.function.index() == pointer.object.0 as usize);
        let edge = edges.iter().find(|(block, _)| is_here && *block == pointer.offset);
        edge.map(|it| &it.1)
            .ok_or_else(|| Stop::undefined("the address is none of the branch's destinations"))
    }

    /// Sets the phis of the block that `edge` leads to, and gives its first other step.
    #[inline(always)]
    fn follow(&mut self, code: &Code<'m>, edge: &Edge) -> Result<usize> {
        if !edge.phis.is_empty() {
            let mut pending = std::mem::take(&mut self.pending);
            edge.phis.iter().for_each(|&(_, value)| pending.extend_from_slice(self.lanes(value)));
            self.steps += pending.len() as u64;
            let mut lanes = pending.drain(..);
            for &(phi, _) in &*edge.phis {
                let phi = &code.steps[phi as usize];
                self.site = Some(phi.site);
                self.set_all(phi.result, &mut lanes);
                self.finish(phi)?;
            }
            drop(lanes);
            self.pending = pending;
        }
        Ok(edge.target as usize)
    }
}

/// A value of one lane.
pub fn one(lane: Lane) -> Lanes {
    Lanes::from_buf([lane])
}

/// The lane that `index` names in a vector of `len`.
fn position(index: &Lane, len: u32) -> Result<usize, Doubt> {
    match *index {
        Lane::Number(index) if index < len.into() => Ok(index as usize),
        _ => Err(index.doubt().map_or(Cause::Index.into(), Doubt::poisoned)),
    }
}
