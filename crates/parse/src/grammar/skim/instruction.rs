//! The instructions that make up nearly all of compiled code, from the opcode to the attachments.

use irscore_ir::raw::{Instruction, Slot, TypeId};
use irscore_ir::{Flag, Flags, Opcode, Qualifier, Qualifiers, Span};

use super::Bytes;
use crate::grammar::Parser;
use crate::grammar::instruction::flags;
use crate::lex::{Keyword, Kind, search};
use crate::limits::MAX_IDS;

impl<'a> Parser<'a> {
    /// Records an instruction's operands and details.
    #[inline(always)]
    pub(super) fn skim_instruction(&mut self, text: &mut Bytes<'a>) -> Option<Instruction> {
        use Opcode::*;
        let first_slot = self.body.slots.len() as u32;
        let (mut qualifiers, mut flags) = (Qualifiers::EMPTY, Flags::EMPTY);
        let opcode = skim_opcode(text, &mut qualifiers)?;
        let ty = match opcode {
            Load | Store | Alloca => {
                qualifiers.insert(Qualifier::Align);
                self.skim_access(opcode, text)?
            }
            Br => self.skim_branch(text).map(|()| TypeId::VOID)?,
            Call | Invoke => self.skim_call(opcode, text, &mut qualifiers)?,
            Phi => self.skim_phi(text)?,
            GetElementPtr => self.skim_element_pointer(text, &mut flags)?,
            ICmp => self.skim_comparison(text)?,
            Unreachable => TypeId::VOID,
            _ => {
                let ty;
                (ty, flags, qualifiers) = text.lend(|text| self.skim_rarer(opcode, text))?;
                ty
            }
        };
        Some(Instruction { ty, first_slot, opcode, qualifiers, flags })
    }

    /// Kept apart so that the commonest instructions have the registers to themselves.
    #[inline(never)]
    fn skim_rarer(
        &mut self,
        opcode: Opcode,
        text: &mut Bytes<'a>,
    ) -> Option<(TypeId, Flags, Qualifiers)> {
        use Opcode::*;
        let mut qualifiers = Qualifiers::EMPTY;
        let flags = self.skim_flags(opcode, text)?;
        let ty = match opcode {
            LandingPad => self.skim_landing_pad(text, &mut qualifiers)?,
            Ret if text.eat("void") => self.skim_return(TypeId::VOID)?,
            _ => {
                let first = self.skim_typed_operand(text)?.ty;
                match opcode {
                    Ret => self.skim_return(first)?,
                    Resume => TypeId::VOID,
                    ExtractValue | InsertValue => self.skim_member(opcode, first, text)?,
                    Select if flags.is_empty() => self.skim_select(first, text)?,
                    _ if opcode.is_cast() => self.skim_cast(opcode, first, text)?,
                    _ if opcode.is_binary() => self.skim_second_operand(opcode, first, text)?,
                    _ => return None,
                }
            }
        };
        Some((ty, flags, qualifiers))
    }

    #[inline(always)]
    fn skim_flags(&self, opcode: Opcode, text: &mut Bytes<'a>) -> Option<Flags> {
        let mut all = Flags::EMPTY;
        loop {
            let mut after = *text;
            let Some(word @ (Kind::Flag(_) | Kind::Keyword(Keyword::Fast))) = after.keyword()
            else {
                return Some(all);
            };
            after.require(" ")?;
            (*text, all) = (after, self.with_flag(all, opcode, word)?);
        }
    }

    /// Adds what `word` sets, if this release has that on `opcode`.
    #[inline(always)]
    fn with_flag(&self, all: Flags, opcode: Opcode, word: Kind) -> Option<Flags> {
        let (flag, set) = flags::spelled_by(word)?;
        let is_known = flags::first_release(opcode, flag)? <= self.draft.arena.release.major();
        is_known.then(|| all.union(set))
    }

    /// `i32, ptr %1, align 4`, `i32 0, ptr %1, align 4` or `i32, align 4`.
    #[inline(always)]
    fn skim_access(&mut self, opcode: Opcode, text: &mut Bytes<'a>) -> Option<TypeId> {
        let mut ty = self.skim_type(text)?;
        if opcode == Opcode::Alloca {
            self.push_implied_size();
            self.push_detail(Slot::Type(ty));
            ty = TypeId::PTR;
        } else {
            if opcode == Opcode::Store {
                text.require(" ")?;
                ty = self.skim_operand(text, ty).map(|_| TypeId::VOID)?;
            }
            text.require(", ptr ")?;
            self.skim_operand(text, TypeId::PTR)?;
        }
        text.require(", align ")?;
        text.alignment().map(|()| ty)
    }

    #[inline(always)]
    fn skim_branch(&mut self, text: &mut Bytes<'a>) -> Option<()> {
        if text.eat("i1 ") {
            self.skim_operand(text, TypeId::I1)?;
            self.skim_destination(text, ", label ")?;
            text.require(", ")?;
        }
        self.skim_destination(text, "label ")
    }

    #[inline(always)]
    fn skim_comparison(&mut self, text: &mut Bytes<'a>) -> Option<TypeId> {
        let Kind::Predicate(predicate) = text.keyword()? else { return None };
        (predicate.suits(Opcode::ICmp) && text.eat(" ")).then_some(())?;
        let compared = self.skim_typed_operand(text)?.ty;
        self.skim_second_operand(Opcode::ICmp, compared, text)?;
        self.push_detail(Slot::Number(predicate as u32));
        Some(self.interned().types.shaped_like(compared, TypeId::I1))
    }

    /// The rest of arithmetic or a comparison whose first operand has the type `ty`.
    #[inline(always)]
    fn skim_second_operand(
        &mut self,
        opcode: Opcode,
        ty: TypeId,
        text: &mut Bytes<'a>,
    ) -> Option<TypeId> {
        self.check_arithmetic(opcode, ty, Span::default()).ok()?;
        text.require(", ")?;
        self.skim_operand(text, ty).map(|_| ty)
    }

    #[inline(always)]
    fn skim_element_pointer(&mut self, text: &mut Bytes<'a>, all: &mut Flags) -> Option<TypeId> {
        if text.eat("inbounds ") {
            *all = flags::IN_BOUNDS;
        }
        if text.eat("nuw ") {
            *all = self.with_flag(*all, Opcode::GetElementPtr, Kind::Flag(Flag::NoUnsignedWrap))?;
        }
        let element_type = self.skim_type(text)?;
        text.require(", ptr ")?;
        self.skim_operand(text, TypeId::PTR)?;
        // Nearly all of them step over bytes.
        if element_type == TypeId::I8 && text.eat(", i64 ") {
            self.skim_operand(text, TypeId::I64)?;
        } else {
            text.lend(|text| self.skim_indices(element_type, text))?;
        }
        self.push_detail(Slot::Type(element_type));
        Some(TypeId::PTR)
    }

    /// Indices that are no vectors, as those start with a bracket.
    #[inline(never)]
    fn skim_indices(&mut self, element_type: TypeId, text: &mut Bytes<'a>) -> Option<()> {
        let mut walk = self.begin_address(element_type, TypeId::PTR, Span::default()).ok()?;
        while text.0.starts_with(b", i") {
            text.require(", ")?;
            let index = self.skim_typed_operand(text)?;
            self.step_address(&mut walk, index.ty, index.constant(), index.span).ok()?;
        }
        Some(())
    }

    #[inline(always)]
    fn skim_phi(&mut self, text: &mut Bytes<'a>) -> Option<TypeId> {
        let ty = self.skim_type(text)?;
        text.require(" [ ")?;
        loop {
            self.skim_operand(text, ty)?;
            text.require(", ")?;
            let (block, _) = self.skim_local(text, TypeId::LABEL)?;
            self.details.push(block.incoming_block());
            if !text.eat(" ], [ ") {
                self.push_waiting_details();
                return text.require(" ]").map(|()| ty);
            }
        }
    }

    fn skim_return(&self, ty: TypeId) -> Option<TypeId> {
        self.check_returned(ty, Span::default()).ok().map(|()| TypeId::VOID)
    }

    /// The rest of an `extractvalue` or an `insertvalue` that has one index.
    fn skim_member(
        &mut self,
        opcode: Opcode,
        whole: TypeId,
        text: &mut Bytes<'a>,
    ) -> Option<TypeId> {
        let inserted = match opcode {
            Opcode::InsertValue => Some(self.skim_next_operand(text)?),
            _ => None,
        };
        text.require(", ")?;
        let index = text.number().filter(|&index| (index as usize) < MAX_IDS)?;
        let member = self.types().member(whole, index.into())?;
        self.push_detail(Slot::Number(index));
        inserted.map_or(Some(member), |ty| (ty == member).then_some(whole))
    }

    fn skim_select(&mut self, condition: TypeId, text: &mut Bytes<'a>) -> Option<TypeId> {
        let operands = [condition, self.skim_next_operand(text)?, self.skim_next_operand(text)?];
        self.lane_operation_type(Opcode::Select, &operands, Span::default()).ok()
    }

    fn skim_cast(&mut self, opcode: Opcode, from: TypeId, text: &mut Bytes<'a>) -> Option<TypeId> {
        // The grammar knows which releases have this one.
        (opcode != Opcode::PtrToAddr && text.eat(" to ")).then_some(())?;
        let to = self.skim_type(text)?;
        self.check_cast(opcode, from, to, Span::default()).ok().map(|()| to)
    }

    /// A landing pad that only cleans up, or that has one `catch`.
    fn skim_landing_pad(&mut self, text: &mut Bytes<'a>, role: &mut Qualifiers) -> Option<TypeId> {
        let ty = self.skim_type(text)?;
        text.require("\n")?;
        text.advance(search::space_run(text.0))?;
        if text.eat("cleanup") {
            role.insert(Qualifier::Role);
        } else {
            text.require("catch ")?;
            self.skim_typed_operand(text)?.constant()?;
        }
        Some(ty)
    }

    /// A comma and a typed operand. Gives the type.
    fn skim_next_operand(&mut self, text: &mut Bytes<'a>) -> Option<TypeId> {
        text.require(", ")?;
        self.skim_typed_operand(text).map(|operand| operand.ty)
    }
}

/// An opcode, and the space after it if it has operands.
#[inline(always)]
fn skim_opcode(text: &mut Bytes<'_>, qualifiers: &mut Qualifiers) -> Option<Opcode> {
    Some(match text.peek()? {
        b'a' if text.eat("alloca ") => Opcode::Alloca,
        b'b' if text.eat("br ") => Opcode::Br,
        b'c' if text.eat("call ") => Opcode::Call,
        b'g' if text.eat("getelementptr ") => Opcode::GetElementPtr,
        b'i' if text.eat("icmp ") => Opcode::ICmp,
        b'l' if text.eat("load ") => Opcode::Load,
        b'p' if text.eat("phi ") => Opcode::Phi,
        b's' if text.eat("store ") => Opcode::Store,
        b't' if text.eat("tail call ") => {
            qualifiers.insert(Qualifier::Tail);
            Opcode::Call
        }
        b'u' if text.eat("unreachable") => Opcode::Unreachable,
        _ => match text.keyword()? {
            Kind::Opcode(opcode) if text.eat(" ") => opcode,
            _ => return None,
        },
    })
}
