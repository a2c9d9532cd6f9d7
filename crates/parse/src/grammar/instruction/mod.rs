//! Instructions: what they all share, and the choice between them.

mod call;
mod compute;
mod control;
mod memory;

use std::hint::cold_path;

use irscore_builder::{Head, Operand, Result, flag_since};
use irscore_ir::Version::*;
use irscore_ir::raw::{Marker, Markers, Slot, TypeId};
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
    /// Reads instructions and debug records up to a terminator.
    #[inline(never)]
    pub(super) fn instructions(&mut self) -> Result<()> {
        loop {
            while self.at("#") {
                self.debug_record()?;
            }
            if self.instruction()?.is_terminator() {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn instruction(&mut self) -> Result<Opcode> {
        let start = self.offset();
        let name = self.result_name()?;
        let (opcode, markers) = match self.input.common_opcode() {
            Some((opcode, rest)) => {
                self.input.catch_up(rest, " ");
                (opcode, Markers::EMPTY)
            }
            None => self.any_opcode()?,
        };
        let index = self.builder.body().instructions.len() as u32;
        let ty = self.operation(start, opcode, markers)?;
        while self.at(",") {
            let first = self.offset();
            let attachment = self.next_attachment()?;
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
        let start = self.offset();
        if let Some(text) = self.input.after_sigil() {
            if let Some((number, rest)) = text.few_digits()
                && let Some(after) = rest.skip(" =")
            {
                self.input.catch_up(after, " ");
                return Ok(Some((LocalName::Number(number), Span::new(start, rest.offset()))));
            }
            if let Some((_, rest)) = text.short_name()
                && let Some(after) = rest.skip(" =")
            {
                self.input.catch_up(after, " ");
                let name = LocalName::Text(Span::new(start + 1, rest.offset()));
                return Ok(Some((name, Span::new(start, rest.offset()))));
            }
        }
        cold_path();
        let name = self.defined_local()?;
        self.expect("=").map(|()| name)
    }

    /// An opcode, or `tail call` or one of its kin.
    #[inline(never)]
    fn any_opcode(&mut self) -> Result<(Opcode, Markers)> {
        if self.input.eat_phrase("tail call") {
            return Ok((Opcode::Call, Markers::of(&[Marker::Tail])));
        }
        if let (Word::Opcode(opcode), len) = self.input.word() {
            self.input.advance_far(len);
            return Ok((opcode, Markers::EMPTY));
        }
        let kinds = [Marker::Tail, Marker::MustTail, Marker::NoTail];
        if let Some(marker) = kinds.into_iter().find(|it| self.eat(it.name())) {
            return self.expect("call").map(|()| (Opcode::Call, Markers::of(&[marker])));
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
        match opcode {
            Load => return self.load(opening),
            Store => return self.store(opening),
            Alloca => return self.alloca(opening),
            GetElementPtr => return self.element_pointer(opening),
            Br => return self.branch(opening),
            Ret => return self.ret(opening),
            Unreachable | AtomicRMW => {}
            // No flag starts as `noundef` and most other attributes of a result do.
            Call | Invoke if self.input.rest().starts_with(b"no") => {}
            _ => opening.flags = self.flags(opcode)?,
        }
        match opcode {
            Call | Invoke | CallBr => self.call(opening, markers),
            Fence | AtomicCmpXchg | AtomicRMW => self.atomic(opening),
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

    /// The flags of a `getelementptr`.
    #[inline(always)]
    fn address_flags(&mut self) -> Result<Flags> {
        let flags = match () {
            () if self.builder.has(features::ADDRESS_WRAP_FLAGS)
                && self.input.eat_phrase("inbounds nuw") =>
            {
                IN_BOUNDS.with(Flag::NoUnsignedWrap, true)
            }
            () if self.input.eat_phrase("inbounds") => IN_BOUNDS,
            () => Flags::EMPTY,
        };
        Ok(flags.union(self.flags(Opcode::GetElementPtr)?))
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
