//! The records of instructions.

use irscore_builder::{Head, Operand, Result, flag_since};
use irscore_ir::Version::*;
use irscore_ir::raw::{Detail, Marker, Markers, TypeId};
use irscore_ir::{Flags, Opcode};

use crate::operation;
use crate::reader::{NOWHERE, Reader};
use crate::record::{Fields, signed, unknown_record};

const BINARY: u64 = 2;
const CAST: u64 = 3;
const EXTRACT_ELEMENT: u64 = 6;
const INSERT_ELEMENT: u64 = 7;
const SHUFFLE: u64 = 8;
const RETURN: u64 = 10;
const BRANCH: u64 = 11;
const SWITCH: u64 = 12;
const INVOKE: u64 = 13;
const UNREACHABLE: u64 = 15;
const PHI: u64 = 16;
const ALLOCA: u64 = 19;
const LOAD: u64 = 20;
const VARIADIC_ARGUMENT: u64 = 23;
const EXTRACT_VALUE: u64 = 26;
const INSERT_VALUE: u64 = 27;
const COMPARE: u64 = 28;
const SELECT: u64 = 29;
const INDIRECT_BRANCH: u64 = 31;
const CALL: u64 = 34;
const FENCE: u64 = 36;
const RESUME: u64 = 39;
const ATOMIC_LOAD: u64 = 41;
const ADDRESS: u64 = 43;
const STORE: u64 = 44;
const ATOMIC_STORE: u64 = 45;
const COMPARE_EXCHANGE: u64 = 46;
const LANDING_PAD: u64 = 47;
const CLEANUP_RETURN: u64 = 48;
const CATCH_RETURN: u64 = 49;
const CATCH_PAD: u64 = 50;
const CLEANUP_PAD: u64 = 51;
const CATCH_SWITCH: u64 = 52;
const NEGATE: u64 = 56;
const CALL_BRANCH: u64 = 57;
const FREEZE: u64 = 58;
const ATOMIC_UPDATE: u64 = 59;

/// The head of an instruction without flags.
#[inline(always)]
pub(super) fn plain(opcode: Opcode) -> Head {
    Head { opcode, flags: Flags::EMPTY, span: NOWHERE }
}

/// Whether LLVM refuses a record that has numbers left over. In the others it ignores them.
pub(super) fn has_fixed_length(code: u64) -> bool {
    matches!(code, LOAD | STORE | ALLOCA | COMPARE | FREEZE | BRANCH)
        || matches!(code, FENCE | ATOMIC_LOAD | ATOMIC_STORE | ATOMIC_UPDATE | COMPARE_EXCHANGE)
        || matches!(code, CATCH_PAD | CLEANUP_PAD | CATCH_SWITCH)
}

impl Reader<'_> {
    /// Adds an instruction, and gives the type of its result.
    #[inline(always)]
    pub(super) fn instruction(&mut self, code: u64, fields: &mut Fields) -> Result<TypeId> {
        match code {
            LOAD | ATOMIC_LOAD => self.load(fields, code == ATOMIC_LOAD),
            STORE | ATOMIC_STORE => self.store(fields, code == ATOMIC_STORE),
            ADDRESS => self.element_pointer(fields),
            ALLOCA => self.alloca(fields),
            CALL => self.call(fields),
            INVOKE => self.invoke(fields),
            PHI => self.phi(fields),
            BRANCH => {
                let (head, first) = (plain(Opcode::Br), self.label(fields.next()?)?);
                let Some(second) = fields.optional() else {
                    return self.builder.leave(head, &[first]);
                };
                let operands = [self.operand_of(TypeId::I1, fields)?, first, self.label(second)?];
                self.builder.leave(head, &operands)
            }
            BINARY => {
                let [left, right] = self.pair(fields)?;
                let is_floating = self.builder.types().is_floating(left.ty);
                let head =
                    self.head(operation::binary(fields.next()?, is_floating)?, fields.or_zero());
                self.builder.binary(head, left, right)
            }
            COMPARE => {
                let [left, right] = self.pair(fields)?;
                let (opcode, predicate) = operation::comparison(fields.next()?)?;
                let head = self.head(opcode, fields.or_zero());
                self.builder.compare(head, predicate, left, right)
            }
            CAST => {
                let (value, [to, opcode]) = (self.operand(fields)?, fields.array()?);
                let head = self.head(operation::cast(opcode)?, fields.or_zero());
                let to = self.ty(to)?;
                if head.opcode == Opcode::BitCast && self.changes_space(value.ty, to) {
                    return self.cast_through_integer(value, to);
                }
                self.builder.cast(head, value, to, &Detail::default())
            }
            RETURN => {
                let value = (!fields.is_empty()).then(|| self.operand(fields)).transpose()?;
                self.builder.ret(plain(Opcode::Ret), value, NOWHERE)
            }
            UNREACHABLE => self.builder.leave(plain(Opcode::Unreachable), &[]),
            _ => self.rarer_instruction(code, fields),
        }
    }

    #[inline(never)]
    fn rarer_instruction(&mut self, code: u64, fields: &mut Fields) -> Result<TypeId> {
        match code {
            NEGATE => {
                let value = self.operand(fields)?;
                require!(fields.next()? == 0, "unknown unary operation");
                let head = self.head(Opcode::FNeg, fields.or_zero());
                self.builder.unary(head, value)
            }
            FREEZE => {
                self.operand(fields).and_then(|it| self.builder.unary(plain(Opcode::Freeze), it))
            }
            SELECT => {
                let ([yes, no], condition) = (self.pair(fields)?, self.operand(fields)?);
                let head = self.head(Opcode::Select, fields.or_zero());
                self.builder.lane_operation(head, &[condition, yes, no])
            }
            EXTRACT_ELEMENT => {
                let operands = [self.operand(fields)?, self.operand(fields)?];
                self.builder.lane_operation(plain(Opcode::ExtractElement), &operands)
            }
            INSERT_ELEMENT => {
                let vector = self.operand(fields)?;
                let element = self.operand_of(self.builder.types().scalar(vector.ty), fields)?;
                let operands = [vector, element, self.operand(fields)?];
                self.builder.lane_operation(plain(Opcode::InsertElement), &operands)
            }
            SHUFFLE => {
                let ([first, second], mask) = (self.pair(fields)?, self.operand(fields)?);
                self.builder.lane_operation(plain(Opcode::ShuffleVector), &[first, second, mask])
            }
            EXTRACT_VALUE | INSERT_VALUE => {
                let aggregate = self.operand(fields)?;
                let (opcode, inserted) = match code {
                    INSERT_VALUE => (Opcode::InsertValue, Some(self.operand(fields)?)),
                    _ => (Opcode::ExtractValue, None),
                };
                let index = |&index| (u32::try_from(index).unwrap_or(u32::MAX), NOWHERE);
                let indices: Vec<_> = fields.0.iter().map(index).collect();
                self.builder.member_operation(plain(opcode), aggregate, inserted, &indices)
            }
            VARIADIC_ARGUMENT => {
                let list = self.operand_of(self.ty(fields.next()?)?, fields)?;
                self.builder.variadic_argument(plain(Opcode::VAArg), list, self.ty(fields.next()?)?)
            }
            FENCE => self.fence(fields),
            COMPARE_EXCHANGE => self.compare_exchange(fields),
            ATOMIC_UPDATE => self.atomic_update(fields),
            CALL_BRANCH => self.call_branch(fields),
            _ => {
                let mut operands = self.take_operands();
                let result = self.control(code, fields, &mut operands)?;
                self.function.operands = operands;
                Ok(result)
            }
        }
    }

    /// The rarer terminators, and exception handling.
    fn control(
        &mut self,
        code: u64,
        fields: &mut Fields,
        operands: &mut Vec<Operand>,
    ) -> Result<TypeId> {
        let (opcode, first) = match code {
            RESUME => (Opcode::Resume, self.operand(fields)?),
            INDIRECT_BRANCH => {
                (Opcode::IndirectBr, self.operand_of(self.ty(fields.next()?)?, fields)?)
            }
            CLEANUP_RETURN | CATCH_RETURN => {
                let is_catch = code == CATCH_RETURN;
                let pad = self.operand_of(TypeId::TOKEN, fields)?;
                require!((is_catch.into()..=1).contains(&fields.0.len()), "a pad has one way out");
                (if is_catch { Opcode::CatchRet } else { Opcode::CleanupRet }, pad)
            }
            SWITCH => return self.switch(fields, operands),
            LANDING_PAD => return self.landing_pad(fields, operands),
            CATCH_PAD | CLEANUP_PAD => {
                operands.push(self.operand_of(TypeId::TOKEN, fields)?);
                for _ in 0..fields.next()? {
                    operands.push(self.operand(fields)?);
                }
                let opcode = if code == CATCH_PAD { Opcode::CatchPad } else { Opcode::CleanupPad };
                return self.builder.pad(plain(opcode), operands);
            }
            CATCH_SWITCH => {
                operands.push(self.operand_of(TypeId::TOKEN, fields)?);
                self.push_labels(fields.counted()?, operands)?;
                require!(operands.len() > 1, "a 'catchswitch' has no handler");
                let unwind = fields.optional().map(|number| self.label(number)).transpose()?;
                return self.builder.catch_switch(plain(Opcode::CatchSwitch), operands, unwind);
            }
            _ => return unknown_record("instruction", code),
        };
        operands.push(first);
        if opcode != Opcode::Resume {
            self.push_labels(fields.0, operands)?;
        }
        self.builder.leave(plain(opcode), operands)
    }

    fn switch(&mut self, fields: &mut Fields, cases: &mut Vec<Operand>) -> Result<TypeId> {
        let ty = self.ty(fields.next()?)?;
        let (condition, default) = (self.operand_of(ty, fields)?, self.label(fields.next()?)?);
        while let Some(number) = fields.optional() {
            cases.extend([self.value(number, ty)?, self.label(fields.next()?)?]);
        }
        self.builder.switch(plain(Opcode::Switch), condition, default, cases)
    }

    fn landing_pad(&mut self, fields: &mut Fields, clauses: &mut Vec<Operand>) -> Result<TypeId> {
        let [ty, is_cleanup, count] = fields.array()?;
        for _ in 0..count {
            let (is_filter, clause) = (fields.next()? != 0, self.operand(fields)?);
            require!(is_filter == self.builder.is_filter(clause.ty), "only a filter is an array");
            clauses.push(clause);
        }
        let markers = Markers::EMPTY.with(Marker::Cleanup, is_cleanup != 0);
        let detail = Detail { markers, ..Detail::default() };
        self.builder.landing_pad(plain(Opcode::LandingPad), self.ty(ty)?, clauses, &detail)
    }

    /// Its values are stored with a sign, since many come later.
    fn phi(&mut self, fields: &mut Fields) -> Result<TypeId> {
        let ty = self.ty(fields.next()?)?;
        let (incoming, flags) = fields.0.as_chunks();
        let head = self.head(Opcode::Phi, Fields(flags).or_zero());
        let mut blocks = std::mem::take(&mut self.function.incoming);
        blocks.clear();
        let mut values = self.take_operands();
        for &[distance, block] in incoming {
            let number = self.number_at(signed(distance).cast_unsigned());
            let label = self.label(block)?;
            if let Some(value) = self.incoming(block as u32, number, ty)? {
                values.push(value);
                blocks.push(label.slot);
            }
        }
        let result = self.builder.phi(head, ty, &values, &blocks)?;
        (self.function.operands, self.function.incoming) = (values, blocks);
        Ok(result)
    }

    fn changes_space(&self, from: TypeId, to: TypeId) -> bool {
        let spaces = [from, to].map(|ty| self.builder.types().address_space(ty));
        matches!(spaces, [Some(from), Some(to)] if from != to)
    }

    /// A `bitcast` between address spaces, as when LLVM 14 did not store that of an `alloca`.
    #[cold]
    fn cast_through_integer(&mut self, pointer: Operand, to: TypeId) -> Result<TypeId> {
        self.builder.cast(plain(Opcode::PtrToInt), pointer, TypeId::I64, &Detail::default())?;
        // LLVM counts both when it numbers the instructions.
        let integer = self.last_result(TypeId::I64);
        self.function.positions.push(integer.slot.payload() as u32);
        self.builder.cast(plain(Opcode::IntToPtr), integer, to, &Detail::default())
    }

    /// Two operands of one type.
    #[inline(always)]
    pub(super) fn pair(&mut self, fields: &mut Fields) -> Result<[Operand; 2]> {
        let first = self.operand(fields)?;
        Ok([first, self.operand_of(first.ty, fields)?])
    }

    #[inline(always)]
    pub(super) fn head(&mut self, opcode: Opcode, flags: u64) -> Head {
        if flags == 0 {
            return plain(opcode);
        }
        let flags = operation::flags(opcode, flags);
        if self.builder.version() < V20 || matches!(opcode, Opcode::SIToFP | Opcode::UIToFP) {
            self.note_newer_flags(opcode, flags);
        }
        Head { flags, ..plain(opcode) }
    }

    fn note_newer_flags(&mut self, opcode: Opcode, mut flags: Flags) {
        use irscore_ir::Flag::{InBounds, NoUnsignedSignedWrap};
        if flags.contains(InBounds) {
            flags = flags.difference(Flags::of(&[NoUnsignedSignedWrap]));
        }
        for flag in flags.iter() {
            let since = flag_since(opcode, flag).unwrap_or(Later);
            self.builder.introduced(since, NOWHERE, format_args!("'{opcode} {flag}'"));
        }
    }
}
