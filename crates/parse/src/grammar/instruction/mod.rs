//! Instructions: what they all share, and the choice between them.

mod call;
mod compute;
mod control;
mod memory;

use irscore_builder::{Head, Operand, Result, flag_since};
use irscore_ir::Version::*;
use irscore_ir::raw::{Attachment, Marker, Markers, Slot, TypeId};
use irscore_ir::tables::features;
use irscore_ir::{Flag, Flags, Opcode, Span, Version};

use super::Parser;
use super::locals::DefinedName;
use super::scope::LocalName;
use crate::lex::Word;

/// What `inbounds` sets.
const IN_BOUNDS: Flags = Flags::of(&[Flag::InBounds, Flag::NoUnsignedSignedWrap]);

/// What is known of an instruction once its opcode and flags are read.
#[derive(Clone, Copy)]
struct Opening {
    start: u32,
    opcode: Opcode,
    flags: Flags,
}

impl Parser<'_> {
    /// Reads one instruction.
    // Inlined into a loop, it would have the address of every field hoisted onto the stack.
    #[inline(never)]
    pub(super) fn instruction(&mut self) -> Result<Opcode> {
        let start = self.offset();
        let name = self.result_name()?;
        let (opcode, markers) = match () {
            () if self.input.eat_phrase(["", "getelementptr", " "]) => {
                (Opcode::GetElementPtr, Markers::EMPTY)
            }
            () if let (Word::Opcode(opcode), len) = self.input.word() => {
                self.input.advance_spaced(len);
                (opcode, Markers::EMPTY)
            }
            () => (Opcode::Call, self.tail_call()?),
        };
        let index = self.builder.body().instructions.len() as u32;
        let ty = self.operation(start, opcode, markers)?;
        while self.at(",") {
            let first = self.offset();
            let attachment = match self.location_kind {
                Some(kind) if self.input.eat_phrase([", ", "!dbg", " "]) => {
                    Attachment { kind, node: self.node()? }
                }
                _ => self.expect(",").and_then(|()| self.attachment())?,
            };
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

    /// `%name =`, if that is next.
    #[inline(always)]
    fn result_name(&mut self) -> Result<DefinedName> {
        if !self.at("%") {
            return Ok(None);
        }
        if self.input.is_digit_after(1)
            && let Some((number, span)) = self.input.eat_number_and_equals()
        {
            return Ok(Some((LocalName::Number(number), span)));
        }
        let name = self.defined_local()?;
        self.expect("=").map(|()| name)
    }

    /// `tail call` and its kin. Nothing else can stand in an opcode's place.
    fn tail_call(&mut self) -> Result<Markers> {
        if self.input.eat_phrase(["tail", " call", " "]) {
            return Ok(Markers::of(&[Marker::Tail]));
        }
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
        let mut opening = Opening { start, opcode, flags: Flags::EMPTY };
        if opcode == GetElementPtr && self.eat("inbounds") {
            let does_not_wrap = self.builder.has(features::ADDRESS_WRAP_FLAGS) && self.eat("nuw");
            opening.flags =
                IN_BOUNDS.with(Flag::NoUnsignedWrap, does_not_wrap).union(self.flags(opcode)?);
        } else if !matches!(opcode, Load | Store | Alloca | Br | Ret | Unreachable | AtomicRMW) {
            opening.flags = self.flags(opcode)?;
        }
        match opcode {
            Call | Invoke | CallBr => self.call(opening, markers),
            Load => self.load(opening),
            Store => self.store(opening),
            Alloca => self.alloca(opening),
            GetElementPtr => self.element_pointer(opening),
            Fence | AtomicCmpXchg | AtomicRMW => self.atomic(opening),
            Br => self.branch(opening),
            Ret => self.ret(opening),
            Switch => self.switch(opening),
            LandingPad => self.landing_pad(opening),
            Unreachable | Resume | IndirectBr => self.other_exit(opening),
            CleanupRet | CatchRet | CatchSwitch | CleanupPad | CatchPad => self.funclet(opening),
            Phi => self.phi(opening),
            ICmp | FCmp => self.comparison(opening),
            Select | ExtractElement | InsertElement | ShuffleVector => self.lane_operation(opening),
            ExtractValue | InsertValue => self.member_operation(opening),
            VAArg => self.variadic_argument(opening),
            _ if opcode.is_cast() => self.cast(opening),
            _ => self.arithmetic(opening),
        }
    }

    /// The head of the instruction that ends here.
    #[inline(always)]
    fn head_of(&self, Opening { start, opcode, flags }: Opening) -> Head {
        Head { opcode, flags, span: self.since(start) }
    }

    /// The flags that follow `opcode`.
    #[inline(always)]
    pub(super) fn flags(&mut self, opcode: Opcode) -> Result<Flags> {
        // Most often a type follows at once.
        if self.input.at_plain_type() { Ok(Flags::EMPTY) } else { self.some_flags(opcode) }
    }

    #[inline(never)]
    fn some_flags(&mut self, opcode: Opcode) -> Result<Flags> {
        let mut flags = Flags::EMPTY;
        loop {
            let (word, len) = self.input.word();
            let (flag, implied) = match word {
                Word::Flag(Flag::InBounds) => (Flag::InBounds, IN_BOUNDS),
                Word::Flag(flag) => (flag, Flags::EMPTY),
                Word::Fast => (Flag::Reassociate, Flags::FAST_MATH),
                _ => return Ok(flags),
            };
            let span = self.take(len);
            match flag_since(opcode, flag) {
                Some(since) if since <= self.builder.version() => {}
                since => self.unsuitable_flag(opcode, span, since)?,
            }
            flags = flags.union(implied).with(flag, true);
            if self.input.at_plain_type() {
                return Ok(flags);
            }
        }
    }

    /// Notes a flag that `opcode` takes only `since` a later release, or else refuses it.
    #[cold]
    fn unsuitable_flag(
        &mut self,
        opcode: Opcode,
        span: Span,
        since: Option<Version>,
    ) -> Result<()> {
        let word = self.builder.quote(span);
        let Some(since) = since else {
            return malformed!(span, "{word} does not apply to '{opcode}'");
        };
        self.builder.introduced(since, span, format_args!("{word} on '{opcode}'"));
        Ok(())
    }

    /// Takes a word that an instruction may have, and adds it to `markers` if it is next.
    #[inline(always)]
    fn marker(&mut self, marker: Marker, markers: Markers) -> Markers {
        let start = self.offset();
        if !self.eat_rare(marker.name()) {
            return markers;
        }
        if marker == Marker::NonNull {
            self.introduced(Later, start);
        }
        markers.with(marker, true)
    }

    /// A type and a value. This is the copy that rare instructions share.
    #[inline(never)]
    fn any_operand(&mut self) -> Result<Operand> {
        self.typed_operand()
    }

    /// The same after a comma.
    #[inline(never)]
    fn next_operand(&mut self) -> Result<Operand> {
        self.expect(",")?;
        self.any_operand()
    }

    /// Takes a comma that more of the instruction follows, as opposed to an attachment.
    #[inline(always)]
    fn continues(&mut self) -> bool {
        self.input.eat_comma_unless(b'!')
    }
}
