//! Edges, phis and dominance.

use std::ops::Range;

use foldhash::HashMap;
use irscore_analysis::{Cfg, Dominators};
use irscore_ir::Version::*;
use irscore_ir::raw::{PackedSlot, Slot};
use irscore_ir::{Block, Function, Opcode, Property};

use super::{Code, Instruction};
use crate::checker::quote_name;
use crate::fault::{Check, Fault};

/// Tables that let each phi be checked in time linear in its length.
#[derive(Default)]
pub(super) struct Edges {
    /// By block, what it brings to the phi that is being checked.
    sources: Vec<Source>,
    /// For a block, the only edge by which it can be entered for the first time.
    sole_entries: HashMap<usize, Option<usize>>,
}

#[derive(Clone, Copy, Default)]
struct Source {
    /// The edges from it that have no entry yet.
    unmatched: u32,
    value: Option<PackedSlot>,
}

impl<'m> Code<'_, 'm> {
    /// Checks the operands of an instruction in `block`, whose instructions are `range`.
    #[inline]
    pub(super) fn check_operands(
        &self,
        at: Instruction<'m>,
        operands: &[PackedSlot],
        block: usize,
        range: &Range<usize>,
    ) -> Check {
        for &operand in operands {
            if let Some(definition) = operand.instruction() {
                if !(range.start..at.index).contains(&definition) {
                    self.check_available(definition, block, at.index)?;
                }
            } else if let Some(constant) = operand.constant() {
                self.check_constant(constant)?;
            }
        }
        Ok(())
    }

    /// Checks that every path to the position `before` of `block` passes `definition`.
    fn check_available(&self, definition: usize, block: usize, before: usize) -> Check {
        let in_entry = self.body.instruction_range(0).end - 1;
        if definition < in_entry.min(before) || self.is_available(definition, block, before) {
            return Ok(());
        }
        require!(definition != before, "only a phi can use its own result");
        let value = self.describe_result(definition);
        let remark = match self.block_of(definition) == block {
            true => "it is defined here, after the use",
            false => "it is defined here, but a path leads to the use without it",
        };
        let fault = Fault::new(format_args!("{value} is not defined on every path to this use"));
        Err(fault.see(self.site(definition), remark))
    }

    fn is_available(&self, definition: usize, block: usize, before: usize) -> bool {
        let home = self.block_of(definition);
        let dominates = match self.continuation(definition) {
            Some(next) => self.sole_entry(next) == Some(home) && self.dominates(next, block),
            None if home == block => definition < before,
            None => self.dominates(home, block),
        };
        dominates || !self.is_reachable(block)
    }

    /// The block from which on the result of a terminator exists, if it does not on every edge.
    fn continuation(&self, index: usize) -> Option<usize> {
        match self.body.instructions[index].opcode {
            Opcode::Invoke => self.successors(self.instruction(index)).next(),
            Opcode::CallBr if self.version <= V16 => {
                self.successors(self.instruction(index)).next()
            }
            _ => None,
        }
    }

    fn sole_entry(&self, block: usize) -> Option<usize> {
        *self.edges.borrow_mut().sole_entries.entry(block).or_insert_with(|| {
            let mut entries = self
                .predecessors(block)
                .filter(|&it| self.is_reachable(it) && !self.dominates(block, it));
            entries.next().filter(|_| entries.next().is_none())
        })
    }

    pub(super) fn check_phi(
        &self,
        at: Instruction<'m>,
        block: usize,
        range: &Range<usize>,
    ) -> Check {
        require!(
            at.index == range.start || self.body.instructions[at.index - 1].opcode == Opcode::Phi,
            "a phi must come before the other instructions of its block"
        );
        require!(!self.is_token_like(at.ty), "a phi cannot give {}", self.quote_type(at.ty));
        let entries = || at.operands.iter().copied().zip(at.facts.incoming_blocks());
        self.check_entries(entries(), block)?;
        entries().try_for_each(|(value, from)| {
            let range = self.body.instruction_range(from);
            let is_on_this_edge = value == Slot::Instruction(range.end as u32 - 1).pack()
                && self.continuation(range.end - 1) == Some(block);
            match value.unpack() {
                Slot::Instruction(index) if !is_on_this_edge => {
                    self.check_incoming(index as usize, from, &range)
                }
                Slot::Constant(constant) => self.check_constant(constant),
                _ => Ok(()),
            }
        })
    }

    fn check_incoming(&self, definition: usize, from: usize, range: &Range<usize>) -> Check {
        if (range.start..range.end - 1).contains(&definition)
            || self.is_available(definition, from, range.end)
        {
            return Ok(());
        }
        let (value, from) = (self.describe_result(definition), self.describe_block(from));
        let fault = Fault::new(format_args!("{value} is not defined on every path through {from}"));
        Err(fault.see(self.site(definition), "it is defined here"))
    }

    /// A phi has one entry for each edge into its block.
    fn check_entries(
        &self,
        mut entries: impl ExactSizeIterator<Item = (PackedSlot, usize)>,
        block: usize,
    ) -> Check {
        let (found, wanted) = (entries.len(), self.predecessors(block).len());
        require!(
            found == wanted,
            "a phi needs an entry for each edge into its block: {wanted}, not {found}"
        );
        let sources = &mut self.edges.borrow_mut().sources;
        sources.resize(self.body.blocks.len(), Source::default());
        self.predecessors(block).for_each(|from| sources[from].unmatched += 1);
        let check = entries.try_for_each(|(value, from)| {
            let (source, name) = (&mut sources[from], || self.describe_block(from));
            require!(source.unmatched > 0, "no edge is left for the phi's entry from {}", name());
            source.unmatched -= 1;
            let is_same =
                source.value.replace(value).is_none_or(|it| self.is_same_value(it, value));
            require!(is_same, "the phi takes two different values from {}", name());
            Ok(())
        });
        self.predecessors(block).for_each(|from| sources[from] = Source::default());
        check
    }

    fn is_same_value(&self, a: PackedSlot, b: PackedSlot) -> bool {
        a == b
            || a.constant()
                .zip(b.constant())
                .is_some_and(|(a, b)| self.constants[a] == self.constants[b])
    }

    #[inline]
    pub(super) fn check_edge(&self, terminator: Instruction<'m>, target: usize) -> Check {
        require!(target != 0, "nothing can branch to the entry block");
        // Without a personality, any pad is a problem of its own.
        let may_have_pads = self.function.global.properties.contains(Property::Personality);
        if may_have_pads || terminator.opcode == Opcode::Invoke {
            self.check_unwinding(terminator, target)
        } else {
            Ok(())
        }
    }

    /// The targets of a terminator, in the order in which they are written.
    #[inline]
    pub fn successors(&self, terminator: Instruction<'m>) -> impl Iterator<Item = usize> + use<'m> {
        // A call's argument can be a label without being a destination.
        let arguments =
            if terminator.opcode.is_call_like() { terminator.facts.argument_count() } else { 0 };
        terminator.operands[arguments..].iter().filter_map(|operand| operand.block())
    }

    pub fn predecessors(&self, block: usize) -> impl ExactSizeIterator<Item = usize> {
        self.cfg().predecessors(self.block(block)).map(Block::index)
    }

    /// The block from which come all the edges into `block`.
    pub fn sole_predecessor(&self, block: usize) -> Option<usize> {
        let mut sources = self.predecessors(block);
        sources.next().filter(|&first| sources.all(|it| it == first))
    }

    pub fn terminator(&self, block: usize) -> Instruction<'m> {
        self.instruction(self.body.instruction_range(block).end - 1)
    }

    pub fn block_of(&self, instruction: usize) -> usize {
        self.body.blocks.partition_point(|it| it.first_instruction as usize <= instruction) - 1
    }

    pub(super) fn dominates(&self, above: usize, below: usize) -> bool {
        let dominators = self.dominators.get_or_init(|| Dominators::new(self.cfg()));
        dominators.dominates(self.block(above), self.block(below))
    }

    fn is_reachable(&self, block: usize) -> bool {
        self.cfg().is_reachable(self.block(block))
    }

    pub(super) fn cfg(&self) -> &Cfg<'m> {
        self.cfg.get_or_init(|| Cfg::new(Function::detached(self.arena, self.function)))
    }

    pub(super) fn block(&self, index: usize) -> Block<'m> {
        self.cfg().function().block(index).expect("the index came from this function")
    }

    fn describe_result(&self, index: usize) -> String {
        match self.body.instruction_names.get(index).filter(|it| !it.is_empty()) {
            Some(&name) => quote_name(b'%', self.arena.bytes(name)).to_string(),
            None => format!("the result of the '{}'", self.body.instructions[index].opcode),
        }
    }

    pub(super) fn describe_block(&self, index: usize) -> String {
        match self.body.block_names.get(index).filter(|it| !it.is_empty()) {
            Some(&name) => quote_name(b'%', self.arena.bytes(name)).to_string(),
            None => format!("the function's block number {}", index + 1),
        }
    }
}
