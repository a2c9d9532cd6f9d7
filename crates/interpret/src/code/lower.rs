//! Turns a function into [`Code`].

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use irscore_ir::raw::{AtomicOperation, Marker, Markers};
use irscore_ir::tables::convention::Convention;
use irscore_ir::{Block, Flags, Function, Instruction, Opcode, Operand, Predicate, Type, Value};

use super::operation::{Expression, Operation};
use super::promise::{Contract, Promise, alignment};
use super::{Action, Call, Code, Edge, Modification, Place, Step, Transfer};
use crate::builtins::intrinsic_name;
use crate::memory::Memory;
use crate::memory::shape::{float_kind, unsupported_type};
use crate::program::{LANE_COST, Program};
use crate::stop::{Result, Stop};
use crate::value::Lane;
use crate::value::float::{self, FloatOperation};
use crate::value::integer::{Binary, Compare};

struct Lowering<'l, 'm> {
    program: &'l mut Program<'m>,
    memory: &'l mut Memory,
    /// The registers of each parameter, and then of each instruction.
    places: Vec<Place>,
    /// The allocas whose lifetime starts later than they do.
    dormant: HashSet<Value<'m>>,
    /// For an edge from one block to another, each phi with the operand that it takes.
    incoming: HashMap<(Block<'m>, Block<'m>), Vec<Operand<'m>>>,
}

/// What cannot be run stops the machine only if it is reached.
pub fn lower<'m>(
    function: Function<'m>,
    program: &mut Program<'m>,
    memory: &mut Memory,
) -> Result<Rc<Code<'m>>> {
    let types =
        function.parameters().map(|it| it.ty()).chain(function.instructions().map(|it| it.ty()));
    let (mut places, mut registers) = (Vec::new(), 0);
    for ty in types {
        let len = program.types.shape(ty).map_or(0, |shape| shape.lanes as u32);
        memory.reserve(u64::from(len) * LANE_COST)?;
        places.push(Place { start: registers, len, is_constant: false });
        registers =
            registers.checked_add(len).ok_or_else(|| Stop::limit("a function is too large"))?;
    }
    let parameters = function
        .parameters()
        .map(|it| (places[it.index()], program.sites.of_parameter(it)))
        .collect();
    let mut lowering = Lowering {
        program,
        memory,
        places,
        dormant: HashSet::default(),
        incoming: HashMap::default(),
    };
    function.blocks().for_each(|block| lowering.survey(block));
    let steps = function.instructions().map(|instruction| lowering.step(instruction)).collect();
    Ok(Rc::new(Code { steps, parameters, registers: registers as usize }))
}

fn called_intrinsic(instruction: Instruction<'_>) -> Option<&'static [u8]> {
    let Value::Global(callee) = instruction.callee()? else { return None };
    intrinsic_name(callee.as_function()?)
}

impl<'m> Lowering<'_, 'm> {
    fn survey(&mut self, block: Block<'m>) {
        for instruction in block.instructions() {
            for (from, operand) in instruction.incoming_blocks().zip(instruction.operands()) {
                self.incoming.entry((from, block)).or_default().push(operand);
            }
            if called_intrinsic(instruction) == Some(b"lifetime.start") {
                self.dormant.extend(instruction.arguments().last().map(Operand::value));
            }
        }
    }

    fn step(&mut self, instruction: Instruction<'m>) -> Step<'m> {
        let mut step = Step {
            action: Action::Nothing,
            operands: Box::default(),
            result: self.register(instruction),
            promise: Promise::of_instruction(instruction, &self.program.types),
            site: self.program.sites.of_instruction(instruction),
            cost: 1,
        };
        if instruction.opcode() != Opcode::Phi
            && let Err(stop) = self.complete(&mut step, instruction)
        {
            step.action = Action::Stop(stop);
        }
        step
    }

    fn complete(&mut self, step: &mut Step<'m>, instruction: Instruction<'m>) -> Result<()> {
        let operands = instruction.operands().map(|operand| self.place(operand.value()));
        step.operands = operands.collect::<Result<_>>()?;
        let types =
            instruction.operands().filter_map(|it| it.value().ty()).chain([instruction.ty()]);
        for ty in types {
            // Multiplying takes time that grows with the square of the width.
            let shape = self.program.types.shape(ty)?;
            let cost =
                (shape.widest / 256).saturating_pow(2).max(1).saturating_mul(shape.lanes as u32);
            step.cost = step.cost.max(cost);
        }
        step.action = self.action(instruction)?;
        Ok(())
    }

    fn register(&self, instruction: Instruction<'m>) -> Place {
        self.places[instruction.function().parameters().len() + instruction.index()]
    }

    fn place(&mut self, value: Value<'m>) -> Result<Place> {
        match value {
            Value::Instruction(instruction) => Ok(self.register(instruction)),
            Value::Parameter(parameter) => Ok(self.places[parameter.index()]),
            Value::Global(global) => self.program.place(global.address(), self.memory),
            Value::Constant(constant) => self.program.place(constant, self.memory),
            Value::InlineAsm => Err(Stop::unsupported("inline asm")),
            _ => Ok(Place::default()),
        }
    }

    fn action(&mut self, instruction: Instruction<'m>) -> Result<Action<'m>> {
        let (types, ty, detail) = (&self.program.types, instruction.ty(), instruction.detail());
        let operand_type =
            |index| instruction.operand(index).and_then(|it| it.value().ty()).unwrap_or(ty);
        let transfer = |ty| -> Result<_> {
            let align = detail.align.map_or(types.layout(ty)?.align, |align| align.bytes());
            Ok(Transfer { shape: types.shape(ty)?, align })
        };
        Ok(match instruction.opcode() {
            Opcode::Ret => Action::Return,
            Opcode::Br | Opcode::Switch | Opcode::IndirectBr => self.branch(instruction)?,
            Opcode::Unreachable => Action::Stop(Stop::undefined("'unreachable' is reached")),
            Opcode::Call | Opcode::Invoke => Action::Call(Box::new(self.call(instruction)?)),
            Opcode::Fence => Action::Nothing,
            Opcode::Alloca => {
                let layout = types.layout(instruction.type_argument().unwrap_or(ty))?;
                Action::Allocate {
                    size: layout.size,
                    align: detail.align.unwrap_or(alignment(layout.preferred_align)),
                    is_dormant: self.dormant.contains(&Value::Instruction(instruction)),
                }
            }
            Opcode::Load => Action::Load(transfer(ty)?),
            Opcode::Store => Action::Store(transfer(operand_type(0))?),
            Opcode::AtomicCmpXchg => Action::CompareExchange(transfer(operand_type(1))?),
            Opcode::AtomicRMW => Action::Modify(transfer(ty)?, self.modification(instruction)?),
            Opcode::BitCast if types.width(operand_type(0))? != types.width(ty)? => {
                Action::Regroup(types.width(operand_type(0))?, types.width(ty)?)
            }
            Opcode::ExtractElement => Action::ExtractElement,
            Opcode::InsertElement => Action::InsertElement,
            Opcode::InsertValue => Action::InsertValue(self.first_lane(ty, instruction)?),
            Opcode::ExtractValue => {
                let start = self.first_lane(operand_type(0), instruction)? as u32;
                Action::Gather(
                    (start..).take(types.shape(ty)?.lanes).map(|it| Some((0, it))).collect(),
                )
            }
            Opcode::ShuffleVector => {
                let len = types.shape(operand_type(0))?.lanes as u64;
                let mask = instruction.shuffle_mask().ok_or_else(|| unsupported_type(ty))?;
                let source = |lane: &Lane| match *lane {
                    Lane::Number(lane) => Some(((lane / len) as u8, (lane % len) as u32)),
                    _ => None,
                };
                Action::Gather(
                    self.program.evaluate(mask, self.memory)?.iter().map(source).collect(),
                )
            }
            opcode => {
                let operands = instruction.operands().filter_map(|operand| match operand.value() {
                    Value::Constant(it) => Some((it.ty(), Some(it))),
                    value => Some((value.ty()?, None)),
                });
                let expression = Expression {
                    opcode,
                    flags: instruction.flags(),
                    predicate: instruction.predicate(),
                    ty,
                    element_type: instruction.type_argument(),
                    operands: operands.collect(),
                };
                Action::Lanewise(Operation::of(&expression, types)?)
            }
        })
    }

    /// Where the member of an `aggregate` that `instruction` names starts.
    fn first_lane(&self, aggregate: Type<'m>, instruction: Instruction<'m>) -> Result<usize> {
        let lanes = |ty| self.program.types.shape(ty).map(|shape| shape.lanes);
        let (mut within, mut start) = (aggregate, 0);
        for index in instruction.indices().map(|index| index as usize) {
            start += match within.element() {
                Some(element) => lanes(element)? * index,
                None => within.members().take(index).map(lanes).sum::<Result<_>>()?,
            };
            within = within.element().or(within.members().nth(index)).unwrap_or(within);
        }
        Ok(start)
    }

    fn modification(&self, instruction: Instruction<'m>) -> Result<Modification> {
        let (ty, flags) = (instruction.ty(), Flags::EMPTY);
        let width = self.program.types.width(ty)?;
        let binary = |opcode| Operation::Binary(Binary::new(opcode, width));
        let keep_if =
            |predicate| Modification::KeepIf(Operation::Compare(Compare::new(predicate, width)));
        let float = |function| {
            float_kind(ty).map(|kind| Operation::Float(FloatOperation { function, flags, kind }, 2))
        };
        Ok(match instruction.detail().operation.unwrap_or(AtomicOperation::Exchange) {
            AtomicOperation::Exchange => Modification::Exchange,
            AtomicOperation::Add => Modification::Apply(binary(Opcode::Add)),
            AtomicOperation::Sub => Modification::Apply(binary(Opcode::Sub)),
            AtomicOperation::And => Modification::Apply(binary(Opcode::And)),
            AtomicOperation::Or => Modification::Apply(binary(Opcode::Or)),
            AtomicOperation::Xor => Modification::Apply(binary(Opcode::Xor)),
            AtomicOperation::Nand => Modification::Invert(binary(Opcode::And)),
            AtomicOperation::Max => keep_if(Predicate::Sgt),
            AtomicOperation::Min => keep_if(Predicate::Slt),
            AtomicOperation::UMax => keep_if(Predicate::Ugt),
            AtomicOperation::UMin => keep_if(Predicate::Ult),
            AtomicOperation::FAdd => Modification::Apply(float(float::Function::Add)?),
            AtomicOperation::FSub => Modification::Apply(float(float::Function::Sub)?),
            other => return Err(Stop::unsupported(format_args!("'atomicrmw {other}'"))),
        })
    }

    fn call(&mut self, instruction: Instruction<'m>) -> Result<Call<'m>> {
        let detail = instruction.detail();
        if detail.bundles.is_some() && called_intrinsic(instruction) != Some(b"assume") {
            return Err(Stop::unsupported("a call with an operand bundle"));
        }
        let ty = instruction.type_argument().unwrap_or(instruction.ty());
        let contract = Contract::new(
            instruction.function(),
            ty,
            detail.convention.unwrap_or(Convention::C),
            instruction.attributes(),
            instruction.arguments().map(|it| it.value().ty().unwrap_or(ty)),
            &self.program.types,
        )?;
        let is_tail =
            !detail.markers.intersection(Markers::of(&[Marker::Tail, Marker::MustTail])).is_empty();
        let next = match instruction.opcode() {
            Opcode::Invoke => self.edges(instruction.block())?.into_iter().next(),
            _ => None,
        };
        Ok(Call { instruction, contract, is_tail, next })
    }

    fn branch(&mut self, instruction: Instruction<'m>) -> Result<Action<'m>> {
        let block = instruction.block();
        let mut edges = self.edges(block)?;
        if instruction.opcode() == Opcode::IndirectBr {
            let blocks = block.successors().map(|it| it.index() as u64);
            return Ok(Action::IndirectBranch(blocks.zip(edges).collect()));
        }
        let first = edges.remove(0);
        Ok(match instruction.opcode() {
            Opcode::Switch => Action::Switch(edges.into(), first),
            _ => match edges.pop() {
                Some(second) => Action::Branch(Box::new([first, second])),
                None => Action::Jump(first),
            },
        })
    }

    fn edges(&mut self, from: Block<'m>) -> Result<Vec<Edge>> {
        let mut known: HashMap<Block<'m>, Edge> = HashMap::default();
        let edge = |to: Block<'m>| {
            if let Some(mut operands) = self.incoming.remove(&(from, to)) {
                // A phi names a block once for each edge from it.
                operands.dedup_by_key(|operand| operand.instruction());
                let phi = |it: Operand<'m>| {
                    Ok((it.instruction().index() as u32, self.place(it.value())?))
                };
                let phis: Rc<[_]> = operands.into_iter().map(phi).collect::<Result<_>>()?;
                known.insert(to, Edge { target: phis[phis.len() - 1].0 + 1, phis });
            }
            let target = to.instructions().next().map_or(0, |first| first.index() as u32);
            Ok(known.get(&to).cloned().unwrap_or(Edge { target, phis: Rc::default() }))
        };
        from.successors().map(edge).collect()
    }
}
