//! Constants that are made of others, which may come later in their block.

use std::ops::Range;

use irscore_builder::{Expression, Result};
use irscore_ir::Opcode;
use irscore_ir::Version::*;
use irscore_ir::raw::{ConstantData, ConstantId, InRange, Rarities, Slot, TypeData, TypeId};
use irscore_ir::tables::features;

use crate::operation;
use crate::reader::{NOWHERE, Reader, Value};
use crate::record::{Fields, lookup, undefined, unknown_record};

const AGGREGATE: u64 = 7;
const BINARY: u64 = 10;
const CAST: u64 = 11;
const PLAIN_ADDRESS: u64 = 12;
const SELECT: u64 = 13;
const EXTRACT_ELEMENT: u64 = 14;
const INSERT_ELEMENT: u64 = 15;
const SHUFFLE: u64 = 16;
const COMPARE: u64 = 17;
const RESIZING_SHUFFLE: u64 = 19;
const INBOUNDS_ADDRESS: u64 = 20;
const BLOCK_ADDRESS: u64 = 21;
const ADDRESS_WITH_INRANGE_INDEX: u64 = 24;
const NEGATE: u64 = 25;
const DSO_LOCAL_EQUIVALENT: u64 = 27;
const NO_CFI: u64 = 29;
const ADDRESS_WITH_INRANGE: u64 = 31;
const ADDRESS: u64 = 32;
const PTRAUTH: u64 = 33;
const LONG_PTRAUTH: u64 = 34;

/// Those that the release has no constant for stay here, and become instructions at each use.
#[derive(Clone, Default)]
pub(crate) struct Compounds {
    pub list: Vec<Compound>,
    /// The numbers of their operands.
    pub operands: Vec<u64>,
}

#[derive(Clone)]
pub(crate) struct Compound {
    pub form: Form,
    pub operands: Range<usize>,
    bit: u64,
    progress: Progress,
}

#[derive(Clone, Copy)]
pub(crate) enum Form {
    Aggregate,
    Operation(Expression),
    /// Of the block at this position.
    BlockAddress(u32),
    DsoLocalEquivalent,
    NoCfi,
    PtrAuth,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unseen,
    AwaitsOperands,
    Done,
}

impl Reader<'_> {
    /// Gives the next number to a constant of type `ty` that is built later.
    pub(super) fn compound(&mut self, code: u64, ty: TypeId, mut fields: Fields) -> Result<()> {
        let first = self.tables.compounds.operands.len();
        let plain = |opcode| Form::Operation(Expression::new(opcode));
        let (form, operands): (Form, &[u64]) = match (code, fields.0) {
            (AGGREGATE, elements) => (Form::Aggregate, elements),
            (BINARY, &[opcode, left, right, ref flags @ ..]) => {
                let opcode = operation::binary(opcode, self.builder.types().is_floating(ty))?;
                let flags = operation::flags(opcode, Fields(flags).or_zero());
                (Form::Operation(Expression { flags, ..Expression::new(opcode) }), &[left, right])
            }
            (CAST, &[opcode, _, value, ..]) => {
                let cast = Expression::new(operation::cast(opcode)?);
                (Form::Operation(Expression { ty, ..cast }), &[value])
            }
            (COMPARE, &[_, left, right, condition, ..]) => {
                let (opcode, predicate) = operation::comparison(condition)?;
                let it = Expression { predicate: Some(predicate), ..Expression::new(opcode) };
                (Form::Operation(it), &[left, right])
            }
            (NEGATE, &[0, value, ..]) => (plain(Opcode::FNeg), &[value]),
            (SELECT, &[condition, yes, no, ..]) => (plain(Opcode::Select), &[condition, yes, no]),
            (EXTRACT_ELEMENT, &[_, vector, _, at]) => {
                (plain(Opcode::ExtractElement), &[vector, at])
            }
            (INSERT_ELEMENT, &[vector, element, _, at]) => {
                (plain(Opcode::InsertElement), &[vector, element, at])
            }
            (SHUFFLE, &[first, second, mask, ..])
            | (RESIZING_SHUFFLE, &[_, first, second, mask, ..]) => {
                (plain(Opcode::ShuffleVector), &[first, second, mask])
            }
            (BLOCK_ADDRESS, &[_, function, block, ..]) => {
                (Form::BlockAddress(block as u32), &[function])
            }
            (DSO_LOCAL_EQUIVALENT, &[_, global, ..]) => (Form::DsoLocalEquivalent, &[global]),
            (NO_CFI, &[_, global, ..]) => (Form::NoCfi, &[global]),
            (PTRAUTH | LONG_PTRAUTH, all) => (Form::PtrAuth, all),
            (PLAIN_ADDRESS | INBOUNDS_ADDRESS | ADDRESS, _)
            | (ADDRESS_WITH_INRANGE | ADDRESS_WITH_INRANGE_INDEX, _) => {
                let address = self.address(code, &mut fields)?;
                let (typed @ [_, ..], []) = fields.0.as_chunks() else {
                    return corrupt!("a 'getelementptr' lacks an operand");
                };
                self.tables.compounds.operands.extend(typed.iter().map(|&[_, number]| number));
                (Form::Operation(address), &[])
            }
            (..=LONG_PTRAUTH, _) => return corrupt!("constant record {code} has the wrong length"),
            _ => return unknown_record("constant", code),
        };
        let Compounds { list, operands: pool } = &mut self.tables.compounds;
        pool.extend(operands);
        self.tables.values.push(Value::new(Slot::Number(list.len() as u32), ty));
        let (operands, progress) = (first..pool.len(), Progress::Unseen);
        list.push(Compound { form, operands, bit: self.bit, progress });
        Ok(())
    }

    /// What a `getelementptr` has before its operands.
    fn address(&mut self, code: u64, fields: &mut Fields) -> Result<Expression> {
        let ty = self.ty(fields.next()?)?;
        let (bits, in_range) = match code {
            ADDRESS => (fields.next()?, None),
            ADDRESS_WITH_INRANGE => {
                let [bits, width] = fields.array()?;
                let bounds = self.bounds(TypeId::I64, width, fields)?;
                let bounds = self.builder.interned().constants.lists.intern(&bounds);
                (bits, Some(InRange::Offsets(bounds)))
            }
            ADDRESS_WITH_INRANGE_INDEX => {
                let bits = fields.next()?;
                (
                    bits & 1,
                    self.builder
                        .has(features::INRANGE_INDEX)
                        .then_some(InRange::Index(bits as u32 >> 1)),
                )
            }
            _ => ((code == INBOUNDS_ADDRESS).into(), None),
        };
        let flags = operation::flags(Opcode::GetElementPtr, bits);
        Ok(Expression { flags, ty, in_range, ..Expression::new(Opcode::GetElementPtr) })
    }

    /// Builds the compounds among the values from `first` on, each after its operands.
    pub(super) fn build_compounds(&mut self, first: usize) -> Result<()> {
        let (mut stack, mut operands) = (Vec::new(), Vec::new());
        for root in first..self.tables.values.len() {
            let mut next = Some((root as u64, Progress::Unseen));
            while let Some((number, expected)) = next.take().or_else(|| stack.pop()) {
                let Value { slot, ty } = lookup(&self.tables.values, number, "value")?;
                let Slot::Number(index) = slot.unpack() else { continue };
                let Compounds { list, operands: pool } = &mut self.tables.compounds;
                let compound = &mut list[index as usize];
                let (form, parts) = (compound.form, &pool[compound.operands.clone()]);
                self.bit = compound.bit;
                match compound.progress {
                    Progress::Done => {}
                    progress if progress != expected => return corrupt!("a constant holds itself"),
                    Progress::Unseen => {
                        compound.progress = Progress::AwaitsOperands;
                        stack.push((number, Progress::AwaitsOperands));
                        stack.extend(parts.iter().rev().map(|&part| (part, Progress::Unseen)));
                    }
                    Progress::AwaitsOperands => {
                        compound.progress = Progress::Done;
                        let constant =
                            |&part: &u64| self.tables.values[part as usize].slot.constant();
                        operands.clear();
                        operands.extend(parts.iter().map_while(constant));
                        if operands.len() == parts.len() && self.is_constant(form) {
                            let built = self.build(form, ty, &operands)?;
                            self.builder.check_type(self.builder.type_of(built), ty, NOWHERE)?;
                            self.tables.values[number as usize].slot = Slot::Constant(built).pack();
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether the release has constants of this form.
    fn is_constant(&self, form: Form) -> bool {
        let Form::Operation(Expression { opcode, ty, .. }) = form else { return true };
        let version = self.builder.version();
        let scales = opcode == Opcode::GetElementPtr && version >= V17 && self.scales(ty);
        Expression::last_release(opcode).is_some_and(|last| version <= last) && !scales
    }

    /// Whether the size of `ty` is known only at run time. All fields of a struct scale, or none.
    fn scales(&self, ty: TypeId) -> bool {
        let types = self.builder.types();
        let firsts = std::iter::successors(Some(ty), |&outer| types.member(outer, 0));
        (firsts.take(irscore_builder::limits::MAX_CHAIN))
            .any(|it| matches!(types[it], TypeData::Vector { scalable: true, .. }))
    }

    fn build(&mut self, form: Form, ty: TypeId, mut operands: &[ConstantId]) -> Result<ConstantId> {
        let constants = &self.builder.arena.interned.constants;
        let data = match form {
            Form::Aggregate => return self.builder.aggregate(ty, operands, NOWHERE),
            Form::Operation(it) => return self.builder.expression(it, operands, NOWHERE),
            Form::PtrAuth => {
                // Optional operands are not written if they are null.
                while let [rest @ .., last] = operands
                    && rest.len() >= 2
                    && constants[*last].data == ConstantData::Null
                {
                    operands = rest;
                }
                return self.builder.signed_pointer(operands, NOWHERE);
            }
            _ if constants.symbol(operands[0]).is_none() => return corrupt!("expected a global"),
            Form::DsoLocalEquivalent => ConstantData::DsoLocalEquivalent(operands[0]),
            Form::NoCfi => ConstantData::NoCfi(operands[0]),
            Form::BlockAddress(block) => {
                self.builder.require_order()?;
                let key = self.intern(block.to_string().into_bytes());
                self.addressed_blocks.push((operands[0], block, key));
                ConstantData::BlockAddress(operands[0], key)
            }
        };
        let ty = self.builder.type_of(operands[0]);
        Ok(self.builder.interned().constants.intern(ty, data))
    }

    /// Tells each function which of its blocks have their address taken.
    pub fn find_addressed_blocks(&mut self) -> Result<()> {
        self.addressed_blocks.sort_unstable_by_key(|&(function, _, key)| (function, key));
        self.addressed_blocks.dedup();
        let arena = &mut self.builder.arena;
        for &(function, block, key) in &self.addressed_blocks {
            let body = arena.function_at(function).map(|at| &mut arena.functions[at].body);
            let Some(body) = body.filter(|it| (block as usize) < it.blocks.len()) else {
                return Err(undefined("addressed block", block.into()));
            };
            let rarities: &mut Rarities = body.rarities.get_or_insert_default();
            rarities.addressed_blocks.push((key, block));
        }
        Ok(())
    }
}
