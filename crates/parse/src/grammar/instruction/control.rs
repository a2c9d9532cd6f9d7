//! Branches, returns and exception handling.

use irscore_ir::raw::{ConstantData, TypeId};
use irscore_ir::{Opcode, Qualifier, Qualifiers, Span};

use crate::failure::Result;
use crate::grammar::Parser;
use crate::grammar::tokens::{introduced_by, token};
use crate::lex::{Keyword, Kind};

impl Parser<'_> {
    pub(super) fn ret(&mut self) -> Result<TypeId> {
        let start = self.offset();
        let ty = self.type_or_void()?;
        if ty != TypeId::VOID {
            self.operand(ty)?;
        }
        self.check_returned(ty, self.since(start)).map(|()| TypeId::VOID)
    }

    /// Refuses to return a `ty` from a function that has another result.
    pub(in crate::grammar) fn check_returned(&self, ty: TypeId, span: Span) -> Result<()> {
        let function = self.draft.functions.last().map(|it| it.function.global.value_type);
        if let Some((result, ..)) = function.and_then(|ty| self.types().signature(ty)) {
            ensure!(
                ty == result,
                span,
                "the function returns {}, not {}",
                self.quote_type(result),
                self.quote_type(ty)
            );
        }
        Ok(())
    }

    /// `label %name`.
    pub(super) fn destination(&mut self) -> Result<()> {
        self.expect(Keyword::Label)?;
        self.operand(TypeId::LABEL).map(drop)
    }

    /// `[label %a, label %b]`.
    pub(super) fn destinations(&mut self) -> Result<()> {
        self.expect(Kind::OpenBracket)?;
        self.list(Kind::CloseBracket, Self::destination)
    }

    pub(super) fn branch(&mut self) -> Result<TypeId> {
        let first = self.typed_operand()?;
        if first.ty != TypeId::LABEL {
            self.check_type(first.ty, TypeId::I1, first.span)?;
            for _ in 0..2 {
                self.expect(Kind::Comma)?;
                self.destination()?;
            }
        }
        Ok(TypeId::VOID)
    }

    pub(super) fn switch(&mut self) -> Result<TypeId> {
        let condition = self.typed_operand()?;
        let is_integer = self.types().is_integer(condition.ty);
        self.check_operand(is_integer, Opcode::Switch, condition.ty, condition.span)?;
        self.expect(Kind::Comma)?;
        self.destination()?;
        self.expect(Kind::OpenBracket)?;
        let mut seen = foldhash::HashSet::default();
        while !self.eat(Kind::CloseBracket) {
            let case = self.typed_operand()?;
            let Some(value) = case.constant() else {
                return malformed!(case.span, "a case's value must be a constant");
            };
            use ConstantData::{Bits, Null, WideBits};
            let is_number =
                matches!(self.interned().constants[value].data, Null | Bits(_) | WideBits(_));
            ensure!(is_number, case.span, "a case's value must be an integer");
            ensure!(
                seen.insert(value),
                case.span,
                "the case {} is repeated",
                self.quote(case.span)
            );
            self.expect(Kind::Comma)?;
            self.destination()?;
        }
        Ok(TypeId::VOID)
    }

    pub(super) fn indirect_branch(&mut self) -> Result<TypeId> {
        self.pointer_operand(Opcode::IndirectBr)?;
        self.expect(Kind::Comma)?;
        self.destinations()?;
        Ok(TypeId::VOID)
    }

    pub(super) fn landing_pad(&mut self, qualifiers: &mut Qualifiers) -> Result<TypeId> {
        let ty = self.ty()?;
        if self.eat(Keyword::Cleanup) {
            qualifiers.insert(Qualifier::Role);
        }
        while self.eat(Keyword::Catch) || self.eat(Keyword::Filter) {
            let clause = self.typed_operand()?;
            let is_constant = clause.constant().is_some();
            ensure!(is_constant, clause.span, "a landing pad's clause must be a constant");
        }
        Ok(ty)
    }

    /// The instructions of Windows-style exception handling.
    pub(super) fn funclet(&mut self, opcode: Opcode) -> Result<TypeId> {
        let returns = matches!(opcode, Opcode::CleanupRet | Opcode::CatchRet);
        self.expect(if returns { Keyword::From } else { Keyword::Within })?;
        self.operand(TypeId::TOKEN)?;
        match opcode {
            Opcode::CatchRet => {
                self.expect(Keyword::To)?;
                self.destination()?;
            }
            Opcode::CleanupRet => self.unwind_destination()?,
            Opcode::CatchSwitch => {
                self.destinations()?;
                self.unwind_destination()?;
            }
            _ => {
                self.expect(Kind::OpenBracket)?;
                self.list(Kind::CloseBracket, |parser| {
                    let ty = parser.ty()?;
                    parser.argument(ty)
                })?;
            }
        }
        Ok(if returns { TypeId::VOID } else { TypeId::TOKEN })
    }

    /// `unwind to caller` or `unwind label %name`.
    fn unwind_destination(&mut self) -> Result<()> {
        let (_, to_caller) =
            self.run((token(Keyword::Unwind), introduced_by(Keyword::To, token(Keyword::Caller))))?;
        if to_caller.is_some() { Ok(()) } else { self.destination() }
    }
}
