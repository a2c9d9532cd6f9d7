//! Instructions: what they all share, and the choice between them.

mod call;
mod compute;
mod control;
mod memory;

use irscore_build::{Head, Operand, Result, flag_since};
use irscore_ir::raw::{Marker, Markers, Slot, TypeId};
use irscore_ir::{Flag, Flags, Opcode};

use super::Parser;
use crate::lex::Word;

/// What is known of an instruction once its opcode and flags are read.
#[derive(Clone, Copy)]
struct Opening {
    start: u32,
    opcode: Opcode,
    flags: Flags,
}

impl Parser<'_> {
    /// Reads one instruction.
    #[inline(always)]
    pub(super) fn instruction(&mut self) -> Result<Opcode> {
        let start = self.offset();
        let name = self.defined_local()?;
        if name.is_some() {
            self.expect("=")?;
        }
        let (opcode, markers) = match self.input.word() {
            (Word::Opcode(opcode), len) => {
                self.input.advance(len);
                (opcode, Markers::EMPTY)
            }
            _ => (Opcode::Call, self.tail_call()?),
        };
        let index = self.builder.body().instructions.len() as u32;
        let ty = self.operation(start, opcode, markers)?;
        while self.eat(",") {
            let first = self.offset();
            let attachment = self.attachment()?;
            self.builder.attach(attachment, self.since(first))?;
        }
        if ty != TypeId::VOID {
            self.define_local(name, Slot::Instruction(index), ty, self.since(start))?;
        } else if let Some((_, span)) = name {
            return malformed!(
                span,
                "this '{opcode}' has no result to call {}",
                self.builder.quote(span)
            );
        }
        Ok(opcode)
    }

    /// `tail call` and its kin. Nothing else can stand in an opcode's place.
    fn tail_call(&mut self) -> Result<Markers> {
        let kinds = [Marker::Tail, Marker::MustTail, Marker::NoTail];
        if let Some(marker) = kinds.into_iter().find(|it| self.eat(it.name())) {
            return self.expect("call").map(|()| Markers::of(&[marker]));
        }
        let (span, found) = (self.input.here(), self.builder.quote(self.input.here()));
        match self.input.token().1 {
            b"}" | [.., b':'] => malformed!(span, "the block before {found} has no terminator"),
            b"bitextract" | b"bitinsert" => unsupported!(span, "no modelled release has {found}"),
            _ => self.expected("an instruction"),
        }
    }

    /// Reads what follows the opcode, adds the instruction, and gives the type of its result.
    #[inline(always)]
    fn operation(&mut self, start: u32, opcode: Opcode, markers: Markers) -> Result<TypeId> {
        use Opcode::*;
        let plain = Opening { start, opcode, flags: Flags::EMPTY };
        let flagged = |parser: &mut Self| Ok(Opening { flags: parser.flags(opcode)?, ..plain });
        match opcode {
            Load => self.load(plain),
            Store => self.store(plain),
            Alloca => self.alloca(plain),
            Br => self.branch(plain),
            Ret => self.ret(plain),
            Switch => self.switch(plain),
            LandingPad => self.landing_pad(plain),
            Fence | AtomicCmpXchg | AtomicRMW => self.atomic(plain),
            Unreachable | Resume | IndirectBr => self.other_exit(plain),
            CleanupRet | CatchRet | CatchSwitch | CleanupPad | CatchPad => self.funclet(plain),
            ExtractValue | InsertValue => self.member_operation(plain),
            VAArg => self.variadic_argument(plain),
            Call | Invoke | CallBr => flagged(self).and_then(|it| self.call(it, markers)),
            GetElementPtr => flagged(self).and_then(|it| self.element_pointer(it)),
            Phi => flagged(self).and_then(|it| self.phi(it)),
            ICmp | FCmp => flagged(self).and_then(|it| self.comparison(it)),
            Select | ExtractElement | InsertElement | ShuffleVector => {
                flagged(self).and_then(|it| self.lane_operation(it))
            }
            _ if opcode.is_cast() => flagged(self).and_then(|it| self.cast(it)),
            _ => flagged(self).and_then(|it| self.arithmetic(it)),
        }
    }

    /// The head of the instruction that ends here.
    #[inline(always)]
    fn head_of(&self, Opening { start, opcode, flags }: Opening) -> Head {
        Head { opcode, flags, span: self.since(start) }
    }

    /// The flags that follow `opcode`.
    #[inline(never)]
    pub(super) fn flags(&mut self, opcode: Opcode) -> Result<Flags> {
        let mut flags = Flags::EMPTY;
        loop {
            let (word, len) = self.input.word();
            let (flag, implied) = match word {
                Word::Flag(Flag::InBounds) => {
                    (Flag::InBounds, Flags::of(&[Flag::NoUnsignedSignedWrap]))
                }
                Word::Flag(flag) => (flag, Flags::EMPTY),
                Word::Fast => (Flag::Reassociate, Flags::FAST_MATH),
                _ => return Ok(flags),
            };
            let span = self.take(len);
            let word = self.builder.quote(span);
            let Some(since) = flag_since(opcode, flag) else {
                return malformed!(span, "{word} does not apply to '{opcode}'");
            };
            self.builder.introduced(since, span, format_args!("{word} on '{opcode}'"));
            flags = flags.union(implied).with(flag, true);
        }
    }

    /// Takes a word that an instruction may have, and adds it to `markers` if it is next.
    #[inline(always)]
    fn marker(&mut self, marker: Marker, markers: Markers) -> Markers {
        let start = self.offset();
        if !self.eat(marker.name()) {
            return markers;
        }
        if matches!(marker, Marker::Elementwise | Marker::NonNull) {
            self.introduced(irscore_ir::tables::UPCOMING, start);
        }
        markers.with(marker, true)
    }

    /// A type and a value. This is the copy that rare instructions share.
    #[inline(never)]
    fn any_operand(&mut self) -> Result<Operand> {
        self.typed_operand()
    }

    /// The same after a comma.
    fn next_operand(&mut self) -> Result<Operand> {
        self.expect(",")?;
        self.any_operand()
    }

    /// Takes a comma that more of the instruction follows, as opposed to an attachment.
    #[inline(always)]
    fn continues(&mut self) -> bool {
        let mut ahead = self.input;
        let continues = ahead.eat(",") && !ahead.at("!");
        if continues {
            self.input = ahead;
        }
        continues
    }
}
