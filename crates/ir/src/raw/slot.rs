//! The four-byte pieces that instructions are made of.

use super::{
    Attachment, AttributeListId, ConstantId, DetailId, Id, InlineAsm, Leaf, NodeId, StringId,
    TypeId,
};

/// A [`Slot`] in four bytes: a tag and a payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PackedSlot(u32);

impl PackedSlot {
    const TAG_BITS: u32 = 4;

    /// Payloads are below this. The parser refuses a module that has larger ones.
    pub const PAYLOAD_LIMIT: usize = 1 << (u32::BITS - Self::TAG_BITS);

    /// A slot that no module holds, since its payload is past the limit on ids.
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

    /// Whether any of `slots` is the same variant as `model`.
    #[inline]
    pub fn any_like(slots: &[Self], model: Slot) -> bool {
        // Without an early exit, this search is vectorised.
        slots.iter().fold(false, |any, slot| any | slot.is_like(model))
    }

    /// The constant that this is, if it is such an operand.
    #[inline(always)]
    pub fn constant(self) -> Option<ConstantId> {
        let id = ConstantId::new(self.payload());
        self.is_like(Slot::Constant(id)).then_some(id)
    }

    /// The position of the instruction whose result this is.
    #[inline(always)]
    pub fn instruction(self) -> Option<usize> {
        self.is_like(Slot::Instruction(0)).then(|| self.payload())
    }

    /// The position of the block whose label this is.
    #[inline(always)]
    pub fn block(self) -> Option<usize> {
        self.is_like(Slot::Block(0)).then(|| self.payload())
    }

    /// The position in [`Body::metadata`](super::Body::metadata) of the argument that this is.
    #[inline(always)]
    pub fn metadata(self) -> Option<usize> {
        self.is_like(Slot::Metadata(0)).then(|| self.payload())
    }

    /// The node that this is.
    #[inline(always)]
    pub fn node(self) -> Option<NodeId> {
        let id = NodeId::new(self.payload());
        self.is_like(Slot::Node(id)).then_some(id)
    }

    /// Whether LLVM counts this among the instruction's operands.
    #[inline]
    pub fn is_operand(self) -> bool {
        self.tag() <= Slot::Forward(0).pack().tag()
    }

    /// The operands among an instruction's slots.
    #[inline]
    pub fn operands(slots: &[Self]) -> &[Self] {
        // An instruction is looked up from each of its uses, so a long one must not be scanned.
        let count = match slots.len() {
            ..16 => slots.iter().position(|slot| !slot.is_operand()).unwrap_or(slots.len()),
            _ => slots.partition_point(|slot| slot.is_operand()),
        };
        &slots[..count]
    }

    /// The attachments among an instruction's slots, last first.
    #[inline]
    pub fn attachments(mut slots: &[Self]) -> impl Iterator<Item = Attachment> {
        std::iter::from_fn(move || {
            let [before @ .., kind, node] = slots else { return None };
            slots = before;
            let (is_attachment, kind, node) =
                (node.is_like(Slot::Node(Id::new(0))), kind.payload(), node.payload());
            is_attachment.then_some(Attachment { kind: Id::new(kind), node: Id::new(node) })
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
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
                    _ => unreachable!("every tag is in use"),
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
    4 => InlineAsm(Id<InlineAsm>),
    /// Operand: a `metadata` argument, by its position in [`Body::metadata`](super::Body::metadata).
    5 => Metadata(u32),
    /// Operand: a local that the reader has yet to resolve. No finished body has one.
    6 => Forward(u32),
    /// A call's function type, or the type that an `alloca` or `getelementptr` names.
    7 => Type(TypeId),
    /// A comparison's predicate, an aggregate index, or the number of a call's arguments.
    8 => Number(u32),
    /// A block that a `phi` takes a value from.
    9 => IncomingBlock(u32),
    /// A `shufflevector` mask.
    10 => Mask(ConstantId),
    /// The attributes of a call.
    11 => Attributes(AttributeListId),
    /// An alignment, an ordering and the like.
    12 => Detail(DetailId),
    /// The name of an attachment. Its `Node` follows.
    13 => AttachmentKind(StringId),
    /// An attached node.
    14 => Node(NodeId),
    /// A string or an expression in [`Body::metadata`](super::Body::metadata).
    15 => Leaf(Id<Leaf>),
}
