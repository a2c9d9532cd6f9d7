//! The numbers of a function's unnamed values, and the order of its edges.

use irscore_ir::raw::{Body, Function, Text, TypeId};

/// For each parameter, block and instruction, the number that it goes by if it has no name.
pub(crate) struct Locals {
    pub parameters: Vec<u32>,
    pub blocks: Vec<u32>,
    pub instructions: Vec<u32>,
}

impl Locals {
    pub fn of(Function { parameters, body, .. }: &Function) -> Self {
        let mut next = 0;
        let mut take = |needs_one: bool| {
            next += u32::from(needs_one);
            next - u32::from(needs_one)
        };
        let is_unnamed = |names: &[Text], at| names.get(at).is_none_or(|it: &Text| it.is_empty());
        let parameters = parameters.iter().map(|it| take(it.name.is_empty())).collect();
        let mut blocks = Vec::with_capacity(body.blocks.len());
        let mut instructions = Vec::with_capacity(body.instructions.len());
        for block in 0..body.blocks.len() {
            blocks.push(take(is_unnamed(&body.block_names, block)));
            instructions.extend(body.instruction_range(block).map(|at| {
                take(
                    body.instructions[at].ty != TypeId::VOID
                        && is_unnamed(&body.instruction_names, at),
                )
            }));
        }
        Self { parameters, blocks, instructions }
    }
}

/// For each block, where its edges come from. LLVM lists the last one that it has read first.
pub(crate) struct Predecessors {
    /// Those of block `n` run from `bounds[n]` to `bounds[n + 1]`.
    bounds: Vec<u32>,
    sources: Vec<u32>,
}

impl Predecessors {
    pub fn of(body: &Body) -> Self {
        let edges = (0..body.blocks.len()).flat_map(|source| {
            let operands = body.operands_of(body.instruction_range(source).end - 1).iter();
            operands.filter_map(move |operand| Some((source as u32, operand.block()?)))
        });
        let mut bounds = vec![0; body.blocks.len() + 1];
        edges.clone().for_each(|(_, target)| bounds[target] += 1);
        let mut total = 0;
        for bound in &mut bounds {
            total += *bound;
            *bound = total;
        }
        let mut sources = vec![0; total as usize];
        for (source, target) in edges {
            bounds[target] -= 1;
            sources[bounds[target] as usize] = source;
        }
        Self { bounds, sources }
    }

    pub fn of_block(&self, block: usize) -> &[u32] {
        &self.sources[self.bounds[block] as usize..self.bounds[block + 1] as usize]
    }
}
