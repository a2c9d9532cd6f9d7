//! The code of one function.

use std::ops::Range;

use super::{Attachment, ConstantId, Id, NodeId, StringId, TypeId};
use crate::{Flags, Opcode, Qualifiers, Span};

/// One function's pools. Ids of instructions and blocks are positions in them.
#[derive(Debug, Default)]
pub struct Body {
    /// The blocks, in source order.
    pub blocks: Vec<Block>,
    /// The instructions of all blocks, end to end.
    pub instructions: Vec<Instruction>,
    /// Empty, or the text of each of `instructions`.
    pub instruction_spans: Vec<Span>,
    /// The slots of all instructions, end to end.
    pub slots: Vec<PackedSlot>,
    /// Empty, or the text of each of `slots`. What is not written has an empty span.
    pub slot_spans: Vec<Span>,
    /// The text of each debug record.
    pub debug_records: Vec<Span>,
}

/// A basic block. Its instructions run up to the next block's first.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The offset of its label, or of its first instruction if it has none.
    pub start: u32,
    /// The position of its first instruction.
    pub first_instruction: u32,
}

/// An instruction. Its slots run up to the next instruction's first.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// The type of its result.
    pub ty: TypeId,
    /// The position of its first slot.
    pub first_slot: u32,
    /// Its operation.
    pub opcode: Opcode,
    /// Its qualifiers.
    pub qualifiers: Qualifiers,
    /// Its flags.
    pub flags: Flags,
}

const _: () = assert!(size_of::<Instruction>() == 12);

impl Body {
    /// The positions of a block's instructions.
    #[inline]
    pub fn instruction_range(&self, block: usize) -> Range<usize> {
        let next = self.blocks.get(block + 1).map(|next| next.first_instruction as usize);
        self.blocks[block].first_instruction as usize..next.unwrap_or(self.instructions.len())
    }

    /// An instruction's text, if that was recorded, or else an empty span.
    #[inline]
    pub fn span_of(&self, instruction: usize) -> Span {
        self.instruction_spans.get(instruction).copied().unwrap_or_default()
    }

    /// The positions of an instruction's slots.
    #[inline]
    pub fn slot_range(&self, instruction: usize) -> Range<usize> {
        let first = |at: usize| {
            self.instructions.get(at).map_or(self.slots.len(), |it| it.first_slot as usize)
        };
        first(instruction)..first(instruction + 1)
    }

    /// An instruction's slots: its operands, then its details, then its attachments.
    #[inline]
    pub fn slots_of(&self, instruction: usize) -> &[PackedSlot] {
        // With no panic in it, a lookup whose result goes unused is optimised away.
        self.slots.get(self.slot_range(instruction)).unwrap_or_default()
    }

    /// An instruction's operands.
    #[inline]
    pub fn operands_of(&self, instruction: usize) -> &[PackedSlot] {
        PackedSlot::operands(self.slots_of(instruction))
    }
}

/// A [`Slot`] in four bytes: a tag and a payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackedSlot(u32);

impl PackedSlot {
    const TAG_BITS: u32 = 4;

    /// Payloads are below this. The parser refuses a module that has larger ones.
    pub const PAYLOAD_LIMIT: usize = 1 << (u32::BITS - Self::TAG_BITS);

    /// What no [`Slot`] packs to.
    pub const NOTHING: Self = Self(u32::MAX);

    /// Tags are below this.
    pub const TAG_COUNT: usize = 1 << Self::TAG_BITS;

    /// The number that tells which variant this is.
    #[inline(always)]
    pub fn tag(self) -> usize {
        (self.0 % Self::TAG_COUNT as u32) as usize
    }

    /// The number that the slot carries, whatever its variant.
    #[inline(always)]
    pub fn payload(self) -> usize {
        (self.0 >> Self::TAG_BITS) as usize
    }

    /// Whether this is the same variant as `model`. Unlike a `match`, it never branches.
    #[inline(always)]
    pub fn is_like(self, model: Slot) -> bool {
        self.tag() == model.pack().tag()
    }

    /// The constant that this is, if it is such an operand.
    #[inline(always)]
    pub fn constant(self) -> Option<ConstantId> {
        let id = ConstantId::new(self.payload());
        self.is_like(Slot::Constant(id)).then_some(id)
    }

    /// Whether LLVM counts this among the instruction's operands.
    #[inline]
    pub fn is_operand(self) -> bool {
        self.tag() <= Slot::Forward(0).pack().tag()
    }

    /// The operands among an instruction's slots.
    #[inline]
    pub fn operands(slots: &[Self]) -> &[Self] {
        &slots[..slots.iter().position(|slot| !slot.is_operand()).unwrap_or(slots.len())]
    }

    /// The attachments among an instruction's slots, last first.
    #[inline]
    pub fn attachments(slots: &[Self]) -> impl Iterator<Item = Attachment> {
        slots.as_rchunks().1.iter().rev().map_while(|[kind, node]| {
            match (kind.unpack(), node.unpack()) {
                (Slot::AttachmentKind(kind), Slot::Node(node)) => Some(Attachment { kind, node }),
                _ => None,
            }
        })
    }
}

/// What a slot can carry.
trait Payload: Copy {
    fn to_bits(self) -> u32;
    fn from_bits(bits: u32) -> Self;
}

impl Payload for u32 {
    fn to_bits(self) -> u32 {
        self
    }

    fn from_bits(bits: u32) -> Self {
        bits
    }
}

impl<T: ?Sized> Payload for Id<T> {
    fn to_bits(self) -> u32 {
        self.index() as u32
    }

    fn from_bits(bits: u32) -> Self {
        Self::new(bits as usize)
    }
}

macro_rules! slots {
    ($($(#[$meta:meta])* $tag:literal => $Variant:ident $(($Payload:ty))?,)*) => {
        /// An operand, or another fact that only some instructions have.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Slot {
            $($(#[$meta])* $Variant $(($Payload))?,)*
        }

        impl Slot {
            /// The slot in four bytes.
            #[inline(always)]
            pub fn pack(self) -> PackedSlot {
                match self {
                    $(slots!(@pattern $Variant payload $($Payload)?) => PackedSlot(
                        $tag $(| <$Payload>::to_bits(payload) << PackedSlot::TAG_BITS)?
                    ),)*
                }
            }
        }

        impl PackedSlot {
            /// The slot that was packed.
            #[inline(always)]
            pub fn unpack(self) -> Slot {
                let payload = self.payload() as u32;
                match self.tag() {
                    $($tag => Slot::$Variant $((<$Payload>::from_bits(payload)))?,)*
                    // No body holds `NOTHING`. Not panicking lets an unused result vanish.
                    _ => Slot::Metadata,
                }
            }
        }
    };
    (@pattern $Variant:ident $payload:ident) => { Slot::$Variant };
    (@pattern $Variant:ident $payload:ident $Payload:ty) => { Slot::$Variant($payload) };
}

slots! {
    /// Operand: an instruction's result.
    0 => Instruction(u32),
    /// Operand: a parameter.
    1 => Argument(u32),
    /// Operand: a label.
    2 => Block(u32),
    /// Operand: a constant, or a global's address.
    3 => Constant(ConstantId),
    /// Operand: an `asm` callee.
    4 => InlineAsm,
    /// Operand: a `metadata` argument.
    5 => Metadata,
    /// Operand: a local that the parser has yet to resolve. No finished body has one.
    6 => Forward(u32),
    /// A call's function type, or the type that an `alloca` or `getelementptr` names.
    7 => Type(TypeId),
    /// A comparison's predicate, an aggregate index, or the number of a call's arguments.
    8 => Number(u32),
    /// A block that a `phi` takes a value from.
    9 => IncomingBlock(u32),
    /// A `shufflevector` mask.
    10 => Mask(ConstantId),
    /// The number of attributes written at a call site.
    11 => AttributeCount(u32),
    /// An attribute group named at a call site.
    12 => AttributeGroup(u32),
    /// The name of an attachment. Its `Node` follows.
    13 => AttachmentKind(StringId),
    /// An attached node.
    14 => Node(NodeId),
}
