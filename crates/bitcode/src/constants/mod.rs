//! A block of constants, of the module or of one function.

use irscore_bitstream::Block;
use irscore_builder::Result;
use irscore_ir::FloatKind;
use irscore_ir::raw::{
    AsmOption, AsmOptions, ConstantData, ConstantId, InlineAsm, Slot, TypeData, TypeId,
};

use crate::reader::{NOWHERE, Reader, Value};
use crate::record::{Fields, bytes, signed, wide};

mod compound;

pub(crate) use compound::{Compound, Compounds, Form};

const SET_TYPE: u64 = 1;
const NULL: u64 = 2;
const UNDEF: u64 = 3;
const INTEGER: u64 = 4;
const WIDE_INTEGER: u64 = 5;
const FLOAT: u64 = 6;
const STRING: u64 = 8;
const TERMINATED_STRING: u64 = 9;
const NUMBERS: u64 = 22;
const UNTYPED_ASM: u64 = 23;
const POISON: u64 = 26;
const UNTYPED_ASM_THAT_UNWINDS: u64 = 28;
const ASM: u64 = 30;
const BYTE: u64 = 35;
const WIDE_BYTE: u64 = 36;

impl<'a> Reader<'a> {
    pub fn constants(&mut self, block: Block<'a>) -> Result<()> {
        let (first, mut ty) = (self.tables.values.len(), TypeId::I32);
        self.each_record(block, |reader, record| {
            let mut fields = Fields(&record.operands);
            match record.code {
                SET_TYPE => ty = reader.ty(fields.next()?)?,
                ASM => reader.inline_asm(fields.next().map(|_| fields)?)?,
                UNTYPED_ASM | UNTYPED_ASM_THAT_UNWINDS => reader.inline_asm(fields)?,
                code => match reader.literal(code, ty, &mut fields)? {
                    Some(constant) => reader.push_constant(constant),
                    None => reader.compound(code, ty, fields)?,
                },
            }
            Ok(())
        })?;
        self.build_compounds(first)
    }

    /// The constant that a record holds, unless it is made of others.
    fn literal(
        &mut self,
        code: u64,
        ty: TypeId,
        fields: &mut Fields,
    ) -> Result<Option<ConstantId>> {
        let scalar = self.builder.types().scalar(ty);
        let number = match (code, self.builder.types()[scalar]) {
            (NULL, _) => return self.builder.uniform(ty, ConstantData::Null, NOWHERE).map(Some),
            (UNDEF, _) => return self.builder.uniform(ty, ConstantData::Undef, NOWHERE).map(Some),
            (POISON, _) => {
                return self.builder.uniform(ty, ConstantData::Poison, NOWHERE).map(Some);
            }
            (STRING | TERMINATED_STRING, _) => {
                let mut text = bytes(fields.0);
                text.extend((code == TERMINATED_STRING).then_some(0));
                let string = self.builder.string(text.into(), ty);
                self.builder.check_type(self.builder.type_of(string), ty, NOWHERE)?;
                return Ok(Some(string));
            }
            (NUMBERS, _) => return self.numbers(ty, fields.0).map(Some),
            (INTEGER, TypeData::Integer(_)) | (BYTE, TypeData::Byte(_)) => {
                self.builder.number(scalar, signed(fields.next()?))
            }
            (WIDE_INTEGER, TypeData::Integer(_)) | (WIDE_BYTE, TypeData::Byte(_)) => {
                self.builder.interned().big_number(scalar, wide(fields.0))
            }
            (FLOAT, TypeData::Float(kind)) if kind.bits() <= u64::BITS => {
                self.builder.number(scalar, fields.next()?.cast_signed())
            }
            (FLOAT, TypeData::Float(kind)) => {
                let [first, second] = fields.array()?.map(u128::from);
                let bits = match kind {
                    FloatKind::X86Fp80 => first << 16 | (second & 0xFFFF),
                    _ => first | second << 64,
                };
                self.builder.interned().big_number(scalar, bits.into())
            }
            (INTEGER | WIDE_INTEGER | BYTE | WIDE_BYTE | FLOAT, _) => {
                return self.builder.not_a_value_of(ty, NOWHERE);
            }
            _ => return Ok(None),
        };
        Ok(Some(if scalar == ty { number } else { self.builder.splat(ty, number, NOWHERE)? }))
    }

    /// An array or a vector whose elements have these bits.
    fn numbers(&mut self, ty: TypeId, elements: &[u64]) -> Result<ConstantId> {
        let types = self.builder.types();
        let element = types.member(ty, 0).unwrap_or(types.scalar(ty));
        if !matches!(types.width(element), Some(8 | 16 | 32 | 64)) {
            return self.builder.not_a_value_of(ty, NOWHERE);
        }
        let number = |bits: &u64| self.builder.number(element, bits.cast_signed());
        let elements: Vec<_> = elements.iter().map(number).collect();
        self.builder.aggregate(ty, &elements, NOWHERE)
    }

    fn inline_asm(&mut self, mut fields: Fields) -> Result<()> {
        let bits = fields.next()?;
        let options = (AsmOption::ALL.iter().zip(0..))
            .fold(AsmOptions::EMPTY, |set, (&it, bit)| set.with(it, bits >> bit & 1 != 0));
        let mut text = bytes(fields.counted()?);
        crate::upgrade::upgrade_marker(&mut text);
        let text = self.intern(text);
        let constraints = self.intern_characters(fields.counted()?);
        let asm = self.builder.interned().asm.intern(InlineAsm { text, constraints, options });
        self.tables.values.push(Value::new(Slot::InlineAsm(asm), TypeId::PTR));
        Ok(())
    }
}
