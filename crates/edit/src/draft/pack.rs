//! Lays a mended draft out as a function again.

use irscore_ir::Opcode;
use irscore_ir::raw::{
    self, AttributeListId, Body, Function, Interned, PackedSlot, Rarities, Record, Slot,
};

use super::{Draft, Instruction};
use crate::ids::{Numbering, Serial, Serials};

/// For each position in a draft, the one in the function. What is removed has none.
struct Positions {
    parameters: Vec<u32>,
    blocks: Vec<u32>,
    instructions: Vec<u32>,
}

impl Positions {
    fn translate(&self, slot: Slot) -> PackedSlot {
        let moved = match slot {
            Slot::Instruction(at) => Slot::Instruction(self.instructions[at as usize]),
            Slot::Argument(at) => Slot::Argument(self.parameters[at as usize]),
            Slot::Block(at) => Slot::Block(self.blocks[at as usize]),
            Slot::IncomingBlock(at) => Slot::IncomingBlock(self.blocks[at as usize]),
            other => other,
        };
        moved.pack()
    }
}

pub(super) fn invert(order: &[usize], len: usize) -> Vec<u32> {
    let mut positions = vec![0; len];
    order.iter().zip(0..).for_each(|(&old, new)| positions[old] = new);
    positions
}

impl Draft {
    /// Whether a block goes that a `blockaddress` may name.
    pub fn loses_block_addresses(&self) -> bool {
        self.addressed_blocks.iter().any(|&(_, block)| self.blocks[block as usize].is_removed)
    }

    pub fn pack(self, interned: &mut Interned<'_>) -> (Function, Serials) {
        let parameters = (0..self.parameters.len()).filter(|&at| !self.parameters[at].is_removed);
        let parameters: Vec<_> = parameters.collect();
        let mut blocks = self.live_blocks();
        blocks.sort_by_key(|&at| self.blocks[at].place);
        let code = blocks.iter().flat_map(|&at| &self.blocks[at].code);
        let code: Vec<_> = code.map(|&at| at as usize).collect();
        let positions = Positions {
            parameters: invert(&parameters, self.parameters.len()),
            blocks: invert(&blocks, self.blocks.len()),
            instructions: invert(&code, self.instructions.len()),
        };

        let mut body = Body::default();
        for block in blocks.iter().map(|&at| &self.blocks[at]) {
            let first_instruction = body.instructions.len() as u32;
            body.blocks.push(raw::Block { start: 0, first_instruction });
            body.block_names.push(block.name);
            for &at in &block.code {
                self.emit(&self.instructions[at as usize], &positions, interned, &mut body);
            }
        }
        let addressed = self.addressed_blocks.iter().map(|&(key, at)| (key, at as usize));
        let addressed = addressed.filter(|&(_, at)| !self.blocks[at].is_removed);
        let addressed_blocks: Vec<_> =
            addressed.map(|(key, at)| (key, positions.blocks[at])).collect();
        let mut use_orders = Vec::new();
        if !self.use_orders.is_empty() {
            use_orders = self.mended_use_orders(&blocks);
            use_orders.iter_mut().for_each(|it| it.value = positions.translate(it.value.unpack()));
        }
        if !addressed_blocks.is_empty() || !use_orders.is_empty() {
            body.rarities = Some(Box::new(Rarities { addressed_blocks, use_orders }));
        }

        let numbering = |order: &[usize], serial: &dyn Fn(usize) -> Serial| {
            Numbering::new(order.iter().map(|&at| serial(at)).collect())
        };
        let serials = Serials {
            version: Serial::fresh(),
            signature: self.signature,
            parameters: numbering(&parameters, &|at| self.parameters[at].serial),
            blocks: numbering(&blocks, &|at| self.blocks[at].serial),
            instructions: numbering(&code, &|at| self.instructions[at].serial),
            layouts: code.iter().map(|&at| self.instructions[at].layout).collect(),
        };
        let parameters = parameters.iter().map(|&at| self.parameters[at].raw).collect();
        (Function { global: self.global, header: self.header, parameters, body }, serials)
    }

    fn emit(&self, it: &Instruction, to: &Positions, interned: &mut Interned<'_>, body: &mut Body) {
        let before = body.instructions.len() as u32;
        for record in &it.records {
            let first_operand =
                self.emit_metadata(record.first_operand, record.kind.operand_count(), to, body);
            body.records.push(Record { before, first_operand, ..*record });
        }
        let Instruction { opcode, ty, flags, .. } = *it;
        let qualifiers = it.detail.qualifiers(matches!(opcode, Opcode::Load | Opcode::Store));
        let first_slot = body.slots.len() as u32;
        body.instructions.push(raw::Instruction { ty, first_slot, opcode, qualifiers, flags });
        body.instruction_names.push(it.name);
        for &slot in it.operands.iter().chain(&it.facts) {
            let slot = match slot {
                Slot::Metadata(at) => Slot::Metadata(self.emit_metadata(at, 1, to, body)).pack(),
                _ => to.translate(slot),
            };
            body.slots.push(slot);
        }
        if it.attributes != AttributeListId::EMPTY {
            body.slots.push(Slot::Attributes(it.attributes).pack());
        }
        body.slots.extend(interned.details.intern(it.detail).map(|id| Slot::Detail(id).pack()));
        for attachment in &it.attachments {
            let slots = [Slot::AttachmentKind(attachment.kind), Slot::Node(attachment.node)];
            body.slots.extend(slots.map(Slot::pack));
        }
    }

    /// Copies `count` operands of metadata from the position `first`, and gives their new one.
    fn emit_metadata(&self, first: u32, count: usize, to: &Positions, body: &mut Body) -> u32 {
        let (start, mut left) = (body.metadata.len() as u32, count);
        for slot in self.metadata[first as usize..].iter().map(|slot| slot.unpack()) {
            body.metadata.push(to.translate(slot));
            left = left - 1 + if let Slot::Number(len) = slot { len as usize } else { 0 };
            if left == 0 {
                break;
            }
        }
        start
    }
}
