//! A function in a form that is easy to change.
//!
//! Nothing moves in a draft: what goes is marked, and what comes is appended. So a position in the
//! function that it was made from stays good until the draft is packed.

mod mend;
mod merge;
mod pack;
mod use_orders;

use irscore_ir::raw::{
    self, Attachment, AttributeListId, Detail, Global, Interned, PackedSlot, Record, Slot,
    StringId, Text, TypeId,
};
use irscore_ir::{Flags, Opcode, Span};

pub(crate) use mend::is_marker;

use crate::Ending;
use crate::chains::ends_of;
use crate::ids::{Serial, Serials};

pub(crate) struct Draft {
    pub global: Global,
    header: Span,
    /// The type of its result. [`Draft::settle_signature`] brings `global` in line.
    pub result: TypeId,
    pub signature: Serial,
    pub parameters: Vec<Parameter>,
    pub blocks: Vec<Block>,
    pub instructions: Vec<Instruction>,
    /// As [`raw::Body::metadata`].
    pub metadata: Vec<PackedSlot>,
    /// As [`raw::Rarities::addressed_blocks`].
    pub addressed_blocks: Vec<(StringId, u32)>,
    pub use_orders: Vec<use_orders::Order>,
    /// How a block ends that is left with nowhere to go.
    pub ending: Ending,
}

pub(crate) struct Parameter {
    pub raw: raw::Parameter,
    pub serial: Serial,
    pub is_removed: bool,
}

pub(crate) struct Block {
    /// The positions of its instructions. Those that are marked as removed may be among them.
    pub code: Vec<u32>,
    /// Blocks are packed in the order of this.
    pub place: (u32, u32),
    pub name: Text,
    serial: Serial,
    pub is_removed: bool,
}

impl Block {
    pub fn new(place: (u32, u32), code: Vec<u32>) -> Self {
        Self { code, place, name: Text::EMPTY, serial: Serial::fresh(), is_removed: false }
    }

    pub fn terminator(&self) -> usize {
        self.code[self.code.len() - 1] as usize
    }
}

#[derive(Clone)]
pub(crate) struct Instruction {
    pub opcode: Opcode,
    pub ty: TypeId,
    pub flags: Flags,
    pub operands: Vec<Slot>,
    /// The slots that follow the operands, apart from those that have a field below.
    pub facts: Vec<Slot>,
    pub attributes: AttributeListId,
    pub detail: Detail,
    pub attachments: Vec<Attachment>,
    /// The debug records before it.
    pub records: Vec<Record>,
    pub name: Text,
    pub serial: Serial,
    /// Whoever moves its operands makes this fresh.
    pub layout: Serial,
    pub is_removed: bool,
}

impl Instruction {
    pub fn new(opcode: Opcode, ty: TypeId, operands: Vec<Slot>) -> Self {
        Self { opcode, ty, operands, ..Self::blank(Serial::fresh()) }
    }

    fn blank(serial: Serial) -> Self {
        Self {
            opcode: Opcode::Unreachable,
            ty: TypeId::VOID,
            flags: Flags::EMPTY,
            operands: Vec::new(),
            facts: Vec::new(),
            attributes: AttributeListId::EMPTY,
            detail: Detail::default(),
            attachments: Vec::new(),
            records: Vec::new(),
            name: Text::EMPTY,
            serial,
            layout: Serial::default(),
            is_removed: false,
        }
    }

    pub fn branch(target: u32) -> Self {
        Self::new(Opcode::Br, TypeId::VOID, vec![Slot::Block(target)])
    }

    pub fn is_pad(&self) -> bool {
        is_pad(self.opcode)
    }

    pub fn callee(&self) -> Option<Slot> {
        self.operands.last().copied().filter(|_| self.opcode.is_call_like())
    }

    pub fn argument_count(&self) -> usize {
        match self.facts.first() {
            Some(&Slot::Number(count)) if self.opcode.is_call_like() => count as usize,
            _ => 0,
        }
    }

    /// For a terminator, the position among its operands and the target of each edge.
    pub fn edges(&self) -> impl DoubleEndedIterator<Item = (usize, u32)> {
        let operands = self.operands.iter().enumerate().skip(self.argument_count());
        operands.filter_map(
            |(at, slot)| if let Slot::Block(to) = *slot { Some((at, to)) } else { None },
        )
    }

    /// For a `phi`, each value and the block that it comes from.
    pub fn incoming(&self) -> impl Iterator<Item = (Slot, u32)> {
        self.operands.iter().zip(&self.facts).filter_map(|pair| match pair {
            (&value, &Slot::IncomingBlock(from)) => Some((value, from)),
            _ => None,
        })
    }

    /// The type of function that a call calls, or the type that an `alloca` or an address names.
    pub fn named_type(&self) -> Option<TypeId> {
        self.facts.iter().find_map(|&it| if let Slot::Type(ty) = it { Some(ty) } else { None })
    }

    pub fn set_incoming(&mut self, incoming: &[(Slot, u32)]) {
        if !self.incoming().eq(incoming.iter().copied()) {
            self.layout = Serial::fresh();
        }
        let slots = incoming.iter().map(|&(value, from)| (value, Slot::IncomingBlock(from)));
        (self.operands, self.facts) = slots.unzip();
    }

    /// Keeps the attachments whose kind passes the test.
    pub fn retain_attachments(&mut self, interned: &Interned<'_>, stays: impl Fn(&[u8]) -> bool) {
        self.attachments.retain(|it| stays(&interned.strings[it.kind]));
    }
}

/// Whether an instruction is where unwinding enters a block.
pub(crate) fn is_pad(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, LandingPad | CatchSwitch | CatchPad | CleanupPad)
}

impl Draft {
    /// Adds an instruction, which is in no block yet.
    pub fn add(&mut self, instruction: Instruction) -> u32 {
        self.instructions.push(instruction);
        self.instructions.len() as u32 - 1
    }

    /// The positions of the blocks that are not removed.
    pub fn live_blocks(&self) -> Vec<usize> {
        (0..self.blocks.len()).filter(|&at| !self.blocks[at].is_removed).collect()
    }

    pub fn terminator(&self, block: usize) -> &Instruction {
        &self.instructions[self.blocks[block].terminator()]
    }

    /// The positions of a block's phis.
    pub fn phis(&self, block: usize) -> Vec<usize> {
        let code = self.blocks[block].code.iter().map(|&at| at as usize);
        code.take_while(|&at| self.instructions[at].opcode == Opcode::Phi).collect()
    }

    /// Marks a block and its instructions as removed.
    pub fn remove_block(&mut self, block: usize) {
        self.blocks[block].is_removed = true;
        self.blocks[block]
            .code
            .iter()
            .for_each(|&at| self.instructions[at as usize].is_removed = true);
    }

    /// Puts what `replacement` gives in the place of each value, in debug records too.
    pub fn replace_values(&mut self, mut replacement: impl FnMut(Slot) -> Option<Slot>) {
        for slot in self.instructions.iter_mut().flat_map(|it| &mut it.operands) {
            *slot = replacement(*slot).unwrap_or(*slot);
        }
        for slot in &mut self.metadata {
            *slot = replacement(slot.unpack()).map_or(*slot, Slot::pack);
        }
    }

    /// Removes instructions, whose uses take these values. One of those may be forwarded itself.
    pub fn forward(&mut self, pairs: &[(usize, Slot)]) {
        let slots = pairs.iter().map(|&(at, new)| (Slot::Instruction(at as u32), new));
        let ends = ends_of(&slots.collect::<Vec<_>>());
        self.replace_values(|value| ends.get(&value).copied());
        pairs.iter().for_each(|&(at, _)| self.instructions[at].is_removed = true);
    }

    /// The type of a parameter, an instruction or a constant.
    pub fn type_of(&self, value: Slot, interned: &Interned<'_>) -> TypeId {
        match value {
            Slot::Instruction(at) => self.instructions[at as usize].ty,
            Slot::Argument(at) => self.parameters[at as usize].raw.ty,
            Slot::Constant(id) => interned.constants[id].ty,
            _ => TypeId::VOID,
        }
    }

    pub fn new(function: &raw::Function, serials: &Serials, interned: &Interned<'_>) -> Self {
        let body = &function.body;
        let name = |names: &[Text], at: usize| names.get(at).copied().unwrap_or_default();
        let parameters = function.parameters.iter().enumerate().map(|(at, &raw)| Parameter {
            raw,
            serial: serials.parameters.serial(at),
            is_removed: false,
        });
        let blocks = (0..body.blocks.len()).map(|at| Block {
            code: body.instruction_range(at).map(|it| it as u32).collect(),
            place: (at as u32, 0),
            name: name(&body.block_names, at),
            serial: serials.blocks.serial(at),
            is_removed: false,
        });
        let instructions = body.instructions.iter().enumerate().map(|(at, raw)| {
            let mut it = Instruction::blank(serials.instructions.serial(at));
            (it.opcode, it.ty, it.flags) = (raw.opcode, raw.ty, raw.flags);
            (it.name, it.layout) = (name(&body.instruction_names, at), serials.layout(at));
            for slot in body.slots_of(at) {
                match slot.unpack() {
                    Slot::Attributes(list) => it.attributes = list,
                    Slot::Detail(id) => it.detail = interned.details.get(id),
                    Slot::AttachmentKind(_) => break,
                    operand if slot.is_operand() => it.operands.push(operand),
                    fact => it.facts.push(fact),
                }
            }
            it.attachments.extend(PackedSlot::attachments(body.slots_of(at)));
            it.attachments.reverse();
            it
        });
        let mut instructions: Vec<_> = instructions.collect();
        body.records.iter().for_each(|it| instructions[it.before as usize].records.push(*it));
        let signature = interned.types.signature(function.global.value_type);
        let mut draft = Self {
            global: function.global.clone(),
            header: function.header,
            result: signature.map_or(TypeId::VOID, |(result, ..)| result),
            signature: serials.signature,
            parameters: parameters.collect(),
            blocks: blocks.collect(),
            instructions,
            metadata: body.metadata.clone(),
            addressed_blocks: body
                .rarities
                .iter()
                .flat_map(|it| &it.addressed_blocks)
                .copied()
                .collect(),
            use_orders: Vec::new(),
            ending: Ending::Unreachable,
        };
        if !body.use_orders().is_empty() {
            draft.learn_use_orders(body.use_orders());
        }
        draft
    }
}
