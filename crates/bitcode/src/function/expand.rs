//! Turns constant expressions that the release has retired into instructions, anew at each use.

use std::mem;

use foldhash::HashMap;
use irscore_build::{Expression, Head, Operand, Result};
use irscore_ir::Opcode;
use irscore_ir::raw::{Body, ConstantData, Detail, Slot, TypeId};

use super::instruction::plain;
use crate::constants::{Compound, Form};
use crate::reader::{NOWHERE, Reader, Value};

/// The positions of a block and of one that it leads to.
type Edge = (u32, u32);

/// What a `phi` takes must be computed on the way to it, in a new block.
#[derive(Default)]
pub(super) struct Edges {
    /// The edge, the position of the `phi`, and the [`Slot::Forward`] that stands for the result.
    uses: Vec<(Edge, usize, usize)>,
}

impl Reader<'_> {
    /// Adds the instructions that compute the value `root`, which is defined.
    #[cold]
    pub(super) fn expand(&mut self, root: u64) -> Result<Operand> {
        let (mut done, mut stack) = (HashMap::default(), vec![(root, false)]);
        while let Some((number, has_operands)) = stack.pop() {
            let value = self.tables.values[number as usize];
            let Slot::Number(index) = value.slot.unpack() else {
                done.insert(number, value.operand());
                continue;
            };
            let Compound { form, ref operands, .. } = self.tables.compounds.list[index as usize];
            let parts = &self.tables.compounds.operands[operands.clone()];
            if has_operands {
                let operands: Vec<_> = parts.iter().map(|part| done[part]).collect();
                self.spend(4 * operands.len())?;
                done.insert(number, self.compute(form, value.ty, &operands)?);
            } else if !done.contains_key(&number) {
                stack.push((number, true));
                stack.extend(parts.iter().rev().map(|&part| (part, false)));
            }
        }
        Ok(done[&root])
    }

    fn compute(&mut self, form: Form, ty: TypeId, operands: &[Operand]) -> Result<Operand> {
        let Expression { opcode, flags, predicate, ty: other, .. } = match form {
            Form::Operation(expression) => expression,
            Form::Aggregate => return self.assemble(ty, operands),
            _ => return corrupt!("an operand is no constant in LLVM {}", self.builder.major()),
        };
        let (head, builder) = (Head { opcode, flags, span: NOWHERE }, &mut self.builder);
        let result = match (operands, predicate) {
            ([base, indices @ ..], _) if opcode == Opcode::GetElementPtr => {
                builder.element_pointer(head, other, *base, indices)
            }
            (&[value], _) if opcode.is_cast() => builder.cast(head, value, ty, &Detail::default()),
            (&[value], _) => builder.unary(head, value),
            (&[left, right], Some(predicate)) => builder.compare(head, predicate, left, right),
            (&[left, right], _) if opcode.is_binary() => builder.binary(head, left, right),
            _ => builder.lane_operation(head, operands),
        }?;
        builder.check_type(result, ty, NOWHERE).map(|()| self.last_result(ty))
    }

    /// Inserts `elements` into a poison value, one by one.
    fn assemble(&mut self, ty: TypeId, elements: &[Operand]) -> Result<Operand> {
        let poison = self.builder.uniform(ty, ConstantData::Poison, NOWHERE)?;
        let mut whole = self.builder.constant_operand(poison, NOWHERE);
        for (index, &element) in (0u32..).zip(elements) {
            if self.builder.types().shape(ty).is_some() {
                let index = self.builder.number(TypeId::I32, index.into());
                let operands = [whole, element, self.builder.constant_operand(index, NOWHERE)];
                self.builder.lane_operation(plain(Opcode::InsertElement), &operands)?;
            } else {
                let head = plain(Opcode::InsertValue);
                self.builder.member_operation(head, whole, Some(element), &[(index, NOWHERE)])?;
            }
            whole = self.last_result(ty);
        }
        Ok(whole)
    }

    fn last_result(&self, ty: TypeId) -> Operand {
        let position = self.builder.body().instructions.len() as u32 - 1;
        Value::new(Slot::Instruction(position), ty).operand()
    }

    /// What the next instruction, a `phi`, takes from the block `from` for the value `number`.
    #[cold]
    pub(super) fn expand_on_edge(&mut self, from: u32, number: u64, ty: TypeId) -> Operand {
        let body = self.builder.body();
        let edge = (from, body.blocks.len() as u32 - 1);
        self.function.edges.uses.push((
            edge,
            body.instructions.len(),
            self.function.forwards.len(),
        ));
        self.forward(number, ty)
    }

    /// Adds a block after all others for each edge that needs one, and gives their positions.
    pub(super) fn add_edge_blocks(&mut self) -> Result<HashMap<Edge, u32>> {
        let (mut uses, mut detours) =
            (mem::take(&mut self.function.edges.uses), HashMap::default());
        uses.sort_unstable();
        for on_edge in uses.chunk_by(|a, b| a.0 == b.0) {
            let edge = on_edge[0].0;
            detours.insert(edge, self.builder.body().blocks.len() as u32);
            self.builder.block(0);
            // A `phi` can name a block twice, and then takes the same value.
            for of_phi in on_edge.chunk_by(|a, b| a.1 == b.1) {
                let Operand { slot, ty, .. } =
                    self.expand(self.function.forwards[of_phi[0].2].0)?;
                for &(.., forward) in of_phi {
                    self.function.forwards[forward].0 = self.tables.values.len() as u64;
                }
                self.tables.values.push(Value { slot, ty });
            }
            self.builder.leave(plain(Opcode::Br), &[self.label(edge.1.into())?])?;
        }
        Ok(detours)
    }
}

/// Leads each edge through its new block.
pub(super) fn redirect(body: &mut Body, detours: &HashMap<Edge, u32>) {
    if detours.is_empty() {
        return;
    }
    for (block, here) in (0..body.blocks.len()).zip(0u32..) {
        let instructions = body.instruction_range(block);
        let slots =
            body.slot_range(instructions.start).start..body.slot_range(instructions.end).start;
        for slot in &mut body.slots[slots] {
            let via = |edge| detours.get(&edge).copied();
            let redirected = match slot.unpack() {
                Slot::Block(to) => via((here, to)).map(Slot::Block),
                Slot::IncomingBlock(from) => via((from, here)).map(Slot::IncomingBlock),
                _ => None,
            };
            *slot = redirected.map_or(*slot, Slot::pack);
        }
    }
}
