//! Turns constant expressions that the release has retired into instructions, anew at each use.

use std::mem;

use foldhash::{HashMap, HashSet};
use irscore_builder::{Code, Expression, Head, Operand, Result};
use irscore_ir::Opcode;
use irscore_ir::raw::{Body, ConstantData, Detail, PackedSlot, Slot, TypeId};

use super::instruction::plain;
use crate::constants::{Compound, Form};
use crate::reader::{NOWHERE, Reader, Value};

/// The positions of a block and of one that it leads to.
type Edge = (u32, u32);

/// What is made up in the function that is being read.
#[derive(Default)]
pub(super) struct Expansions {
    /// What a `phi` takes must be computed on the way to it, in a new block. These are the edge,
    /// and the [`Slot::Forward`] that stands for the result.
    on_edges: Vec<(Edge, usize)>,
    /// For each such edge, the position of the last `phi` that took a value from it.
    last_phis: HashMap<Edge, usize>,
    /// The new instructions and blocks, and what LLVM calls each.
    names: Vec<(PackedSlot, &'static str)>,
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
            _ => return corrupt!("an operand is no constant in LLVM {}", self.builder.version()),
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
        builder.check_type(result, ty, NOWHERE).map(|()| self.made_up(ty, "constexpr"))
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
            whole = self.made_up(ty, "constexpr.ins");
        }
        Ok(whole)
    }

    fn made_up(&mut self, ty: TypeId, name: &'static str) -> Operand {
        let result = self.last_result(ty);
        self.function.expansions.names.push((result.slot, name));
        result
    }

    /// Names what was made up. A name that is taken gets a number, from one count for all.
    pub(super) fn name_expansions(&mut self, code: &Code) {
        let wanted = mem::take(&mut self.function.expansions.names);
        if wanted.is_empty() || !self.builder.is_full() {
            return;
        }
        let body = self.builder.body();
        let names =
            body.block_names.iter().chain(&body.instruction_names).chain(&code.parameter_names);
        let mut taken: HashSet<_> =
            names.map(|&it| self.builder.arena.bytes(it).to_vec()).collect();
        let mut count = 0;
        for (local, stem) in wanted {
            let mut name = stem.as_bytes().to_vec();
            while !taken.insert(name.clone()) {
                count += 1;
                name = format!("{stem}{count}").into_bytes();
            }
            let name = self.builder.arena.text(name.into());
            self.builder.name_local(local, name);
        }
    }

    pub(super) fn last_result(&self, ty: TypeId) -> Operand {
        let position = self.builder.body().instructions.len() as u32 - 1;
        Value::new(Slot::Instruction(position), ty).operand()
    }

    /// What the next instruction, a `phi`, takes from the block `from` for the value `number`.
    ///
    /// A block can lead to another twice, but a new block between them does so only once.
    #[inline(always)]
    pub(super) fn incoming(
        &mut self,
        from: u32,
        number: u64,
        ty: TypeId,
    ) -> Result<Option<Operand>> {
        let (body, expansions) = (self.builder.body(), &mut self.function.expansions);
        let (edge, phi) = ((from, body.blocks.len() as u32 - 1), body.instructions.len());
        if expansions.last_phis.get_mut(&edge).is_some_and(|last| mem::replace(last, phi) == phi) {
            return Ok(None);
        }
        if self.tables.values.get(number as usize).is_none_or(|it| it.slot.is_operand()) {
            return self.value(number, ty).map(Some);
        }
        expansions.last_phis.insert(edge, phi);
        expansions.on_edges.push((edge, self.function.forwards.len()));
        Ok(Some(self.forward(number, ty)))
    }

    /// Adds a block after all others for each edge that needs one, and gives their positions.
    pub(super) fn add_edge_blocks(&mut self) -> Result<HashMap<Edge, u32>> {
        let (mut uses, mut detours) =
            (mem::take(&mut self.function.expansions.on_edges), HashMap::default());
        self.function.expansions.last_phis = HashMap::default();
        uses.sort_unstable();
        for on_edge in uses.chunk_by(|a, b| a.0 == b.0) {
            let (edge, block) = (on_edge[0].0, self.builder.body().blocks.len() as u32);
            detours.insert(edge, block);
            self.function.expansions.names.push((Slot::Block(block).pack(), "phi.constexpr"));
            self.builder.block(0);
            for &(_, forward) in on_edge {
                let Operand { slot, ty, .. } = self.expand(self.function.forwards[forward].0)?;
                self.function.forwards[forward].0 = self.tables.values.len() as u64;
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
