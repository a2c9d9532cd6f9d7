//! Mends a draft in which things have been marked as removed, or edges have been cut.

use foldhash::HashMap;
use irscore_ir::Opcode;
use irscore_ir::raw::{ConstantData, Interned, Marker, Markers, Slot, TypeData, TypeId};

use super::{Draft, Instruction};
use crate::constants::{self, intrinsic_name};

impl Draft {
    pub fn mend(&mut self, interned: &mut Interned<'_>) {
        while self.remove_dependents(interned) | self.cut_edges_to_removed_blocks(interned) {}
        self.trim_phis();
        self.replace_removed_values(interned);
        self.close_gaps();
    }

    /// Removes what cannot do with a constant in the place of a removed value, and says if it did.
    fn remove_dependents(&mut self, interned: &mut Interned<'_>) -> bool {
        let mut has_removed = false;
        for block in self.live_blocks() {
            for at in self.blocks[block].code.clone() {
                let it = &self.instructions[at as usize];
                if it.is_removed || !self.depends_on_removed(it, interned) {
                    continue;
                }
                has_removed = true;
                if it.is_pad() {
                    self.remove_block(block);
                } else {
                    self.remove_instruction(block, at as usize, interned);
                }
            }
        }
        has_removed
    }

    fn depends_on_removed(&self, user: &Instruction, interned: &Interned<'_>) -> bool {
        user.operands.iter().any(|&operand| {
            let is_swift_error = matches!(operand, Slot::Instruction(at)
                if self.instructions[at as usize].detail.markers.contains(Marker::SwiftError));
            let ty = || interned.types[self.type_of(operand, interned)];
            self.is_removed(operand)
                && (matches!(operand, Slot::Block(_)) && !user.opcode.is_terminator()
                    || matches!(ty(), TypeData::Token | TypeData::X86Amx)
                    || is_swift_error
                    || user.callee().is_some_and(|callee| is_marker(interned, callee)))
        })
    }

    /// Marks an instruction that is no pad as removed. If it ends `block`, something else will.
    pub fn remove_instruction(&mut self, block: usize, at: usize, interned: &mut Interned<'_>) {
        let it = &mut self.instructions[at];
        if it.opcode.is_terminator() {
            let onward = it.edges().next().filter(|_| it.opcode.is_call_like());
            self.replace_terminator(block, onward.map(|(_, target)| target), interned);
        } else {
            it.is_removed = true;
        }
    }

    /// Removes the markers of values that are about to be replaced.
    pub fn remove_markers_of(&mut self, goes: impl Fn(Slot) -> bool, interned: &Interned<'_>) {
        for it in self.instructions.iter_mut().filter(|it| it.opcode == Opcode::Call) {
            it.is_removed |= it.operands.iter().any(|&operand| goes(operand))
                && it.callee().is_some_and(|callee| is_marker(interned, callee));
        }
    }

    fn is_removed(&self, value: Slot) -> bool {
        match value {
            Slot::Instruction(at) => self.instructions[at as usize].is_removed,
            Slot::Argument(at) => self.parameters[at as usize].is_removed,
            Slot::Block(at) => self.blocks[at as usize].is_removed,
            _ => false,
        }
    }

    /// Says whether there were any.
    fn cut_edges_to_removed_blocks(&mut self, interned: &mut Interned<'_>) -> bool {
        let mut has_cut = false;
        for block in self.live_blocks() {
            let edges = self.terminator(block).edges();
            let lost = edges.filter(|&(_, to)| self.blocks[to as usize].is_removed);
            let lost: Vec<_> = lost.map(|(at, _)| at).collect();
            if !lost.is_empty() {
                self.cut_edges(block, &lost, interned);
                has_cut = true;
            }
        }
        has_cut
    }

    /// Leaves each phi one value for each edge into its block. One with none goes.
    fn trim_phis(&mut self) {
        let blocks = self.live_blocks();
        let mut edges = HashMap::<(u32, u32), u32>::default();
        for &from in &blocks {
            for (_, to) in self.terminator(from).edges() {
                *edges.entry((from as u32, to)).or_default() += 1;
            }
        }
        let mut seen = HashMap::<u32, u32>::default();
        for block in blocks {
            for at in self.phis(block) {
                let phi = &mut self.instructions[at];
                seen.clear();
                let has_edge = |&(_, from): &(Slot, u32)| {
                    let count = seen.entry(from).or_default();
                    *count += 1;
                    edges.get(&(from, block as u32)).is_some_and(|edges| *count <= *edges)
                };
                let incoming: Vec<_> = phi.incoming().filter(has_edge).collect();
                phi.is_removed |= incoming.is_empty();
                phi.set_incoming(&incoming);
            }
        }
    }

    /// Code gets zero in their place. Debug info gets poison, which says that the value is lost.
    fn replace_removed_values(&mut self, interned: &mut Interned<'_>) {
        for at in 0..self.instructions.len() {
            for index in 0..self.instructions[at].operands.len() {
                let value = self.instructions[at].operands[index];
                if self.is_removed(value) && !self.instructions[at].is_removed {
                    let zero = constants::zero(interned, self.type_of(value, interned));
                    self.instructions[at].operands[index] = Slot::Constant(zero);
                }
            }
        }
        for at in 0..self.metadata.len() {
            let value = self.metadata[at].unpack();
            if self.is_removed(value) {
                let ty = Some(self.type_of(value, interned)).filter(|&ty| ty != TypeId::VOID);
                let poison =
                    interned.constants.intern(ty.unwrap_or(TypeId::PTR), ConstantData::Poison);
                self.metadata[at] = Slot::Constant(poison).pack();
            }
        }
    }

    /// Drops what is removed from each block, and hands its debug records to what follows.
    fn close_gaps(&mut self) {
        let instructions = &mut self.instructions;
        for block in self.blocks.iter_mut().filter(|block| !block.is_removed) {
            let mut records = Vec::new();
            block.code.retain(|&at| {
                let it = &mut instructions[at as usize];
                records.append(&mut it.records);
                if !it.is_removed {
                    it.records = std::mem::take(&mut records);
                }
                !it.is_removed
            });
            for (position, &at) in block.code.iter().enumerate() {
                let is_must_tail =
                    instructions[at as usize].detail.markers.contains(Marker::MustTail);
                if is_must_tail && !is_returned(instructions, at, &block.code[position + 1..]) {
                    instructions[at as usize].forget_must_tail();
                }
            }
        }
    }
}

/// Whether `callee` is an intrinsic that says something of an `alloca` or a global, and takes
/// nothing else in its place.
pub(crate) fn is_marker(interned: &Interned<'_>, callee: Slot) -> bool {
    const MARKERS: [&str; 6] =
        ["lifetime.", "gcroot", "localescape", "localrecover", "stackprotector", "threadlocal."];
    let name = intrinsic_name(interned, callee);
    name.is_some_and(|name| MARKERS.iter().any(|it| name.starts_with(it.as_bytes())))
}

/// Whether the code that follows a call does nothing but return its result.
fn is_returned(instructions: &[Instruction], mut value: u32, rest: &[u32]) -> bool {
    for &at in rest {
        let next = &instructions[at as usize];
        let passes_it_on = next.operands.iter().all(|&it| it == Slot::Instruction(value));
        match next.opcode {
            Opcode::BitCast if passes_it_on => value = at,
            opcode => return opcode == Opcode::Ret && passes_it_on,
        }
    }
    false
}

impl Instruction {
    /// Makes a `musttail` call an ordinary one, which need not match its caller.
    pub fn forget_must_tail(&mut self) {
        self.detail.markers = self.detail.markers.difference(Markers::of(&[Marker::MustTail]));
    }
}
