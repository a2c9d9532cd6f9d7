//! Instructions and their operands.

use super::{Attachment, Block, Constant, Function, Global, Node, Parameter, Type};
use crate::raw::{self, Id, PackedSlot, Slot};
use crate::{Flags, Opcode, Predicate, Qualifiers, Span};

/// An instruction.
#[derive(Clone, Copy)]
pub struct Instruction<'m> {
    function: Function<'m>,
    raw: &'m raw::Instruction,
    index: u32,
}

identified_by!(Instruction, |it| it.function.arena, (it.function.index(), it.index));

impl<'m> Instruction<'m> {
    #[inline]
    pub(super) fn new(function: Function<'m>, index: u32) -> Self {
        Self { function, raw: &function.body().instructions[index as usize], index }
    }

    /// All those of `function`.
    #[inline]
    pub(super) fn all(
        function: Function<'m>,
    ) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        let all = function.body().instructions.iter().enumerate();
        all.map(move |(index, raw)| Self { function, raw, index: index as u32 })
    }

    #[inline]
    fn slots(self) -> &'m [PackedSlot] {
        self.function.body().slots_of(self.index())
    }

    /// Whatever `pick` finds in the slots after its operands.
    #[inline]
    fn details<T>(self, pick: impl Fn(Slot) -> Option<T>) -> impl Iterator<Item = T> {
        let slots = self.slots();
        slots[PackedSlot::operands(slots).len()..].iter().filter_map(move |it| pick(it.unpack()))
    }

    #[inline]
    fn numbers(self) -> impl Iterator<Item = u32> {
        self.details(|slot| if let Slot::Number(number) = slot { Some(number) } else { None })
    }

    /// The function that it belongs to.
    #[inline]
    pub fn function(self) -> Function<'m> {
        self.function
    }

    /// The block that it belongs to, found by binary search.
    pub fn block(self) -> Block<'m> {
        let blocks = &self.function.body().blocks;
        let begun = blocks.partition_point(|block| block.first_instruction <= self.index);
        Block::new(self.function, begun as u32 - 1)
    }

    /// Its position in [`Function::instructions`].
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// Its text, from the result's name to the last attachment.
    ///
    /// Instructions that the reader adds share the span of the one that they come from.
    /// The span is empty if the module was read without code spans.
    pub fn span(self) -> Span {
        self.function.body().span_of(self.index())
    }

    /// Its operation.
    #[inline]
    pub fn opcode(self) -> Opcode {
        self.raw.opcode
    }

    /// The type of its result, which may be void.
    #[inline]
    pub fn ty(self) -> Type<'m> {
        Type::new(self.function.arena, self.raw.ty)
    }

    /// Its flags.
    #[inline]
    pub fn flags(self) -> Flags {
        self.raw.flags
    }

    /// What else it spells out.
    #[inline]
    pub fn qualifiers(self) -> Qualifiers {
        self.raw.qualifiers
    }

    /// Its operands as written, except that a callee comes last.
    ///
    /// They are LLVM's: labels, bundle inputs and the implied size of an `alloca` are operands;
    /// the blocks of a `phi`, a shuffle mask and aggregate indices are not. The case values of a
    /// `switch` are given in every release: see [`Operand::is_case_value`].
    #[inline]
    pub fn operands(self) -> impl DoubleEndedIterator<Item = Operand<'m>> + ExactSizeIterator {
        let operands = PackedSlot::operands(self.slots()).iter().enumerate();
        operands.map(move |(index, &slot)| Operand { instruction: self, slot, index: index as u32 })
    }

    /// The operand at this position of [`Instruction::operands`].
    #[inline]
    pub fn operand(self, index: usize) -> Option<Operand<'m>> {
        let slot = *PackedSlot::operands(self.slots()).get(index)?;
        Some(Operand { instruction: self, slot, index: index as u32 })
    }

    /// Its metadata, in no particular order. No two have the same kind.
    #[inline]
    pub fn attachments(self) -> impl Iterator<Item = Attachment<'m>> {
        let attachments = PackedSlot::attachments(self.slots());
        attachments.map(move |raw| Attachment::new(self.function.arena, raw))
    }

    /// What a `call`, `invoke` or `callbr` calls.
    #[inline]
    pub fn callee(self) -> Option<Value<'m>> {
        self.opcode().is_call_like().then(|| self.operands().next_back())?.map(Operand::value)
    }

    /// The arguments of a `call`, `invoke` or `callbr`, without the inputs of its bundles.
    #[inline]
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Operand<'m>> {
        let count = if self.opcode().is_call_like() { self.numbers().next() } else { None };
        self.operands().take(count.unwrap_or(0) as usize)
    }

    /// The number of attributes at a call site, in all positions together.
    #[inline]
    pub fn attribute_count(self) -> usize {
        // They follow the type, so a search from the end passes no operand.
        let is_near = |slot: &&PackedSlot| {
            slot.is_like(Slot::Attributes(Id::new(0))) || slot.is_like(Slot::Type(Id::new(0)))
        };
        match self.slots().iter().rfind(is_near).map(|slot| slot.unpack()) {
            Some(Slot::Attributes(list)) => self.function.arena.interned.attributes.count(list),
            _ => 0,
        }
    }

    /// The function type of a call, the type that an `alloca` allocates, or the type that a
    /// `getelementptr` steps over.
    #[inline]
    pub fn type_argument(self) -> Option<Type<'m>> {
        let mut types = self.details(|it| if let Slot::Type(ty) = it { Some(ty) } else { None });
        types.next().map(|ty| Type::new(self.function.arena, ty))
    }

    /// The condition of an `icmp` or an `fcmp`.
    pub fn predicate(self) -> Option<Predicate> {
        let compares = matches!(self.opcode(), Opcode::ICmp | Opcode::FCmp);
        self.numbers().find(|_| compares).map(|number| Predicate::ALL[number as usize])
    }

    /// The indices of an `extractvalue` or an `insertvalue`.
    pub fn indices(self) -> impl Iterator<Item = u32> {
        let indexes = matches!(self.opcode(), Opcode::ExtractValue | Opcode::InsertValue);
        self.numbers().filter(move |_| indexes)
    }

    /// For each operand of a `phi`, the block that it comes from.
    pub fn incoming_blocks(self) -> impl Iterator<Item = Block<'m>> {
        self.details(move |slot| match slot {
            Slot::IncomingBlock(index) => Some(Block::new(self.function, index)),
            _ => None,
        })
    }

    /// The mask of a `shufflevector`.
    pub fn shuffle_mask(self) -> Option<Constant<'m>> {
        let mut masks =
            self.details(|it| if let Slot::Mask(mask) = it { Some(mask) } else { None });
        masks.next().map(|mask| Constant::new(self.function.arena, mask))
    }
}

/// One use of a value by an instruction.
#[derive(Clone, Copy)]
pub struct Operand<'m> {
    instruction: Instruction<'m>,
    slot: PackedSlot,
    index: u32,
}

identified_by!(Operand, |it| it.instruction.function.arena, (it.instruction, it.index()));

impl<'m> Operand<'m> {
    /// The instruction that uses the value.
    #[inline]
    pub fn instruction(self) -> Instruction<'m> {
        self.instruction
    }

    /// Its position in [`Instruction::operands`].
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The value's text, without its type.
    ///
    /// There is none if the operand is implied, or if the module was read without code spans.
    pub fn span(self) -> Option<Span> {
        let spans = &self.instruction.function.body().slot_spans;
        spans
            .get(self.instruction.raw.first_slot as usize + self.index())
            .copied()
            .filter(|span| !span.is_empty())
    }

    /// Whether this is the value of a `switch` case, which from LLVM 22 is no operand.
    #[inline]
    pub fn is_case_value(self) -> bool {
        self.instruction.opcode() == Opcode::Switch
            && self.index() > 0
            && self.index().is_multiple_of(2)
    }

    /// The assembly and the constraints of an `asm` callee.
    pub fn inline_asm(self) -> Option<(&'m [u8], &'m [u8])> {
        let Slot::InlineAsm(id) = self.slot.unpack() else { return None };
        let interned = &self.instruction.function.arena.interned;
        let asm = interned.asm[id];
        Some((&interned.strings[asm.text], &interned.strings[asm.constraints]))
    }

    /// The node that a `metadata` argument names.
    pub fn metadata_node(self) -> Option<Node<'m>> {
        let function = self.instruction.function;
        let Slot::Metadata(position) = self.slot.unpack() else { return None };
        let Slot::Node(id) = function.body().metadata[position as usize].unpack() else {
            return None;
        };
        Some(Node::new(function.arena, function.arena.metadata.get(id)))
    }

    /// The value used.
    #[inline(always)]
    pub fn value(self) -> Value<'m> {
        let function = self.instruction.function;
        match self.slot.unpack() {
            Slot::Instruction(index) => Value::Instruction(Instruction::new(function, index)),
            Slot::Argument(index) => Value::Parameter(Parameter::new(function, index)),
            Slot::Block(index) => Value::Block(Block::new(function, index)),
            Slot::Constant(id) => {
                let constant = Constant::new(function.arena, id);
                constant.as_global().map_or(Value::Constant(constant), Value::Global)
            }
            Slot::InlineAsm(_) => Value::InlineAsm,
            Slot::Metadata(_) => Value::Metadata,
            slot => unreachable!("{slot:?} is not an operand of a finished body"),
        }
    }
}

/// What an operand refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value<'m> {
    /// An instruction's result.
    Instruction(Instruction<'m>),
    /// A parameter of the function, which LLVM calls an argument.
    Parameter(Parameter<'m>),
    /// A label.
    Block(Block<'m>),
    /// The address of a global.
    Global(Global<'m>),
    /// Any other constant.
    Constant(Constant<'m>),
    /// An `asm` callee.
    InlineAsm,
    /// A `metadata` argument. As in LLVM, it is no use of a value that it wraps.
    Metadata,
}

impl<'m> Value<'m> {
    /// Its type. Labels, inline asm and metadata give none.
    #[inline]
    pub fn ty(self) -> Option<Type<'m>> {
        match self {
            Self::Instruction(instruction) => Some(instruction.ty()),
            Self::Parameter(parameter) => Some(parameter.ty()),
            Self::Global(global) => Some(global.address().ty()),
            Self::Constant(constant) => Some(constant.ty()),
            Self::Block(_) | Self::InlineAsm | Self::Metadata => None,
        }
    }
}
