//! Instructions: what they all share, and the choice between them.

mod call;
mod compute;
mod control;
pub(super) mod flags;
mod memory;

use irscore_ir::raw::{Attachment, ConstantId, Instruction, PackedSlot, Slot, TypeId};
use irscore_ir::{Flags, Opcode, Qualifier, Qualifiers, Span};

use super::{LocalName, Parser};
use crate::failure::Result;
use crate::lex::{Attribute, Keyword, Kind};
use crate::limits::MAX_ATTACHMENTS;

/// An operand that has been read and recorded.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub ty: TypeId,
    pub slot: PackedSlot,
    pub span: Span,
}

impl Operand {
    #[inline]
    pub(super) fn constant(self) -> Option<ConstantId> {
        self.slot.constant()
    }
}

impl Parser<'_> {
    /// Reads one instruction.
    #[inline(always)]
    pub(super) fn instruction(&mut self) -> Result<Opcode> {
        let start = self.offset();
        let name = self.local_definition_name()?;
        if name.is_some() {
            self.expect(Kind::Equals)?;
        }
        let mut qualifiers = Qualifiers::EMPTY;
        let opcode = match self.peek() {
            Kind::Opcode(opcode) => opcode,
            _ => self.tail_marker(&mut qualifiers)?,
        };
        self.skip();

        let first_slot = self.body.slots.len() as u32;
        let flags = self.flags(opcode)?;
        let ty = self.operation(opcode, start, &mut qualifiers)?;
        if self.continues()? {
            return self.expected("an attachment, such as '!dbg !0'");
        }
        let span = self.since(start);
        if !flags.intersection(Flags::FAST_MATH).is_empty() {
            self.check_fast_math(opcode, ty, span)?;
        }
        self.push_waiting_details();
        for index in 0..self.attachments.len() {
            let attachment = self.attachments[index];
            self.push_detail(Slot::AttachmentKind(attachment.kind));
            self.push_detail(Slot::Node(attachment.node));
        }
        self.attachments.clear();
        self.add_instruction(
            name,
            Instruction { ty, first_slot, opcode, qualifiers, flags },
            span,
        )?;
        Ok(opcode)
    }

    /// Records the details that were written between the operands.
    #[inline(always)]
    pub(super) fn push_waiting_details(&mut self) {
        for index in 0..self.details.len() {
            self.push_detail(self.details[index]);
        }
        self.details.clear();
    }

    /// Adds an instruction whose slots are recorded, and names its result.
    #[inline(always)]
    pub(super) fn add_instruction(
        &mut self,
        name: Option<(LocalName, Span)>,
        instruction: Instruction,
        span: Span,
    ) -> Result<()> {
        let Instruction { ty, opcode, .. } = instruction;
        if ty != TypeId::VOID {
            self.define_local(
                name,
                Slot::Instruction(self.body.instructions.len() as u32),
                ty,
                span,
            )?;
        } else if let Some((_, span)) = name {
            return malformed!(span, "this '{opcode}' has no result to call {}", self.quote(span));
        }
        self.body.instructions.push(instruction);
        if self.keeps_code_spans {
            self.body.instruction_spans.push(span);
        }
        Ok(())
    }

    /// `tail` and its kin, up to the `call`. Nothing else can stand in an opcode's place.
    fn tail_marker(&mut self, qualifiers: &mut Qualifiers) -> Result<Opcode> {
        match self.peek() {
            Kind::Keyword(Keyword::Tail | Keyword::MustTail | Keyword::NoTail) => {
                self.skip();
                qualifiers.insert(Qualifier::Tail);
                if self.at(Kind::Opcode(Opcode::Call)) {
                    Ok(Opcode::Call)
                } else {
                    self.expected("'call'")
                }
            }
            Kind::CloseBrace | Kind::Label => {
                malformed!(
                    self.here(),
                    "the block before {} has no terminator",
                    self.quote(self.here())
                )
            }
            Kind::Word if matches!(self.tokens.text(), b"bitextract" | b"bitinsert") => {
                unsupported!(self.here(), "no modelled release has {}", self.quote(self.here()))
            }
            _ => self.expected("an instruction"),
        }
    }

    /// Reads what follows the opcode and its flags, and gives the type of the result.
    #[inline(always)]
    fn operation(
        &mut self,
        opcode: Opcode,
        start: u32,
        qualifiers: &mut Qualifiers,
    ) -> Result<TypeId> {
        use Opcode::*;
        match opcode {
            Call | Invoke | CallBr => self.call(opcode, qualifiers),
            Load => self.load(qualifiers),
            Store => self.store(qualifiers),
            GetElementPtr => self.element_pointer(),
            Alloca => self.alloca(qualifiers),
            Fence | AtomicCmpXchg | AtomicRMW => self.atomic(opcode, qualifiers),
            Br => self.branch(),
            Ret => self.ret(),
            Switch => self.switch(),
            IndirectBr => self.indirect_branch(),
            Unreachable => Ok(TypeId::VOID),
            Resume => self.typed_operand().map(|_| TypeId::VOID),
            LandingPad => self.landing_pad(qualifiers),
            CleanupRet | CatchRet | CatchSwitch | CleanupPad | CatchPad => self.funclet(opcode),
            Phi => self.phi(),
            ICmp | FCmp => self.comparison(opcode),
            Select | ExtractElement | InsertElement | ShuffleVector => {
                self.lane_operation(opcode, start)
            }
            ExtractValue | InsertValue => self.member_operation(opcode),
            Freeze => self.typed_operand().map(|operand| operand.ty),
            VAArg => self.variadic_argument(),
            _ if opcode.is_cast() => {
                if opcode == AddrSpaceCast {
                    self.upcoming_word(Kind::Attribute(const { Attribute::named("nonnull") }));
                }
                let value = self.typed_operand()?;
                self.cast_target(opcode, value.ty, start)
            }
            _ => self.arithmetic(opcode),
        }
    }

    #[inline(always)]
    pub(super) fn push_slot(&mut self, slot: PackedSlot, span: Span) {
        self.body.slots.push(slot);
        if self.keeps_code_spans {
            self.body.slot_spans.push(span);
        }
    }

    /// Records something that has no text of its own.
    #[inline(always)]
    pub(super) fn push_detail(&mut self, slot: Slot) {
        self.push_slot(slot.pack(), Span::default());
    }

    /// Reads and records a value of type `ty`.
    #[inline(always)]
    fn operand(&mut self, ty: TypeId) -> Result<Operand> {
        let start = self.offset();
        let slot = self.value(ty)?;
        let span = self.since(start);
        self.push_slot(slot, span);
        Ok(Operand { ty, slot, span })
    }

    fn typed_operand(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.operand(ty)
    }

    /// A comma and a typed operand.
    #[inline(always)]
    fn next_operand(&mut self) -> Result<Operand> {
        self.expect(Kind::Comma)?;
        self.typed_operand()
    }

    /// Takes a comma, and gives whether more of the instruction follows it. If attachments do
    /// instead, it reads them.
    #[inline(always)]
    fn continues(&mut self) -> Result<bool> {
        if !self.at(Kind::Comma) {
            return Ok(false);
        }
        self.after_comma()
    }

    #[inline(never)]
    fn after_comma(&mut self) -> Result<bool> {
        while self.eat(Kind::Comma) {
            if self.attachments.is_empty() && !self.at(Kind::MetadataName) {
                return Ok(true);
            }
            let (span, attachment) = (self.here(), self.attachment()?);
            self.attach(attachment, span)?;
        }
        Ok(false)
    }

    /// A later attachment replaces an earlier one of its kind.
    fn attach(&mut self, attachment: Attachment, span: Span) -> Result<()> {
        self.attachments.retain(|earlier| earlier.kind != attachment.kind);
        self.attachments.push(attachment);
        if self.attachments.len() > MAX_ATTACHMENTS {
            return unsupported!(span, "an instruction has over {MAX_ATTACHMENTS} attachments");
        }
        Ok(())
    }
}
