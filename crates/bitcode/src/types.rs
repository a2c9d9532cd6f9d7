//! The table of types.

use std::collections::hash_map::Entry;
use std::mem;

use foldhash::HashMap;
use irscore_bitstream::Block;
use irscore_builder::Result;
use irscore_ir::raw::{TypeData, TypeId};
use irscore_ir::tables::features;
use irscore_ir::{FloatKind, Name};

use crate::reader::{NOWHERE, Reader};
use crate::record::{Fields, bytes, unknown_record};

const COUNT: u64 = 1;
const VOID: u64 = 2;
const FLOAT: u64 = 3;
const DOUBLE: u64 = 4;
const LABEL: u64 = 5;
const OPAQUE_STRUCT: u64 = 6;
const INTEGER: u64 = 7;
const TYPED_POINTER: u64 = 8;
const HALF: u64 = 10;
const ARRAY: u64 = 11;
const VECTOR: u64 = 12;
const X86_FP80: u64 = 13;
const FP128: u64 = 14;
const PPC_FP128: u64 = 15;
const METADATA: u64 = 16;
const X86_MMX: u64 = 17;
const LITERAL_STRUCT: u64 = 18;
const NAME: u64 = 19;
const NAMED_STRUCT: u64 = 20;
const FUNCTION: u64 = 21;
const TOKEN: u64 = 22;
const BFLOAT: u64 = 23;
const X86_AMX: u64 = 24;
const POINTER: u64 = 25;
const TARGET: u64 = 26;
const BYTE: u64 = 27;

/// What one record of the table leaves for later ones.
#[derive(Default)]
struct OpenTable {
    /// Of the next struct or target type.
    name: Vec<u8>,
    unnamed_count: u32,
    /// The structs that were used before their records, by number.
    awaited: HashMap<u64, TypeId>,
}

impl<'a> Reader<'a> {
    pub fn types(&mut self, block: Block<'a>) -> Result<()> {
        let mut open = OpenTable::default();
        self.each_record(block, |reader, record| {
            match record.code {
                COUNT => {}
                NAME => open.name = bytes(&record.operands),
                code => {
                    let ty = reader.type_record(code, Fields(&record.operands), &mut open)?;
                    reader.tables.types.push(ty);
                }
            }
            Ok(())
        })?;
        require!(open.awaited.is_empty(), "a type that is used early is no named struct");
        Ok(())
    }

    fn type_record(
        &mut self,
        code: u64,
        mut fields: Fields,
        open: &mut OpenTable,
    ) -> Result<TypeId> {
        let number = self.tables.types.len() as u64;
        let data = match code {
            VOID => TypeData::Void,
            LABEL => TypeData::Label,
            METADATA => TypeData::Metadata,
            TOKEN => TypeData::Token,
            X86_AMX => TypeData::X86Amx,
            X86_MMX if self.builder.has(features::X86_MMX) => TypeData::X86Mmx,
            X86_MMX => TypeData::Vector { len: 1, scalable: false, element: TypeId::I64 },
            HALF => TypeData::Float(FloatKind::Half),
            BFLOAT => TypeData::Float(FloatKind::BFloat),
            FLOAT => TypeData::Float(FloatKind::Float),
            DOUBLE => TypeData::Float(FloatKind::Double),
            X86_FP80 => TypeData::Float(FloatKind::X86Fp80),
            FP128 => TypeData::Float(FloatKind::Fp128),
            PPC_FP128 => TypeData::Float(FloatKind::PpcFp128),
            INTEGER => return self.integer_type(fields.next()?),
            BYTE => {
                let width = fields.next()?;
                require!((1..=1 << 23).contains(&width), "no byte is {width} bits wide");
                self.builder.only_in(features::BYTE_TYPES, NOWHERE, "a byte type");
                TypeData::Byte(width as u32)
            }
            POINTER => return self.exactly(fields.0).and_then(|[it]| self.pointer_type(it)),
            TYPED_POINTER => {
                self.tables.pointer_parts.insert(number, vec![fields.next()?]);
                return self.pointer_type(fields.or_zero());
            }
            ARRAY => {
                let [len, element] = fields.array()?;
                let element = self.part(element, open)?;
                return self.builder.array_type(len, element, NOWHERE);
            }
            VECTOR => {
                let [len, element] = fields.array()?;
                let Ok(len) = len.try_into() else { return corrupt!("a vector is too long") };
                let shape = (len, fields.or_zero() != 0);
                return self.builder.vector_type(shape, self.ty(element)?, NOWHERE);
            }
            LITERAL_STRUCT => return self.literal_struct(fields, open),
            NAMED_STRUCT => {
                let body = self.literal_struct(fields, open)?;
                return self.named_struct(Some(body), open);
            }
            OPAQUE_STRUCT => {
                return self.exactly(fields.0).and_then(|[_]| self.named_struct(None, open));
            }
            FUNCTION => return self.function_type(fields, open),
            TARGET => {
                let parameters = self.parts(fields.counted()?, open)?;
                let Ok(integers) = fields.0.iter().map(|&it| it.try_into()).collect() else {
                    return corrupt!("a target type's number is too large");
                };
                let (name, integers): (_, Vec<u32>) =
                    (self.intern(mem::take(&mut open.name)), integers);
                let types = &mut self.builder.interned().types;
                let parameters = types.lists.intern(&parameters);
                TypeData::Target { name, parameters, integers: types.integers.intern(&integers) }
            }
            _ => return unknown_record("type", code),
        };
        Ok(self.builder.interned().types.intern(data))
    }

    pub fn integer_type(&mut self, width: u64) -> Result<TypeId> {
        require!((1..=1 << 23).contains(&width), "no integer is {width} bits wide");
        Ok(self.builder.interned().types.intern(TypeData::Integer(width as u32)))
    }

    #[inline]
    pub fn pointer_type(&mut self, space: u64) -> Result<TypeId> {
        require!(space < 1 << 24, "there is no address space {space}");
        Ok(self.builder.pointer_type(space as u32))
    }

    fn function_type(&mut self, mut fields: Fields, open: &mut OpenTable) -> Result<TypeId> {
        let [variadic, result] = fields.array()?;
        let (result, parameters) = (self.part(result, open)?, self.parts(fields.0, open)?);
        self.builder.check_result_type(result, NOWHERE)?;
        parameters.iter().try_for_each(|&ty| self.builder.check_parameter_type(ty, NOWHERE))?;
        if !self.tables.pointer_parts.is_empty() {
            self.tables.pointer_parts.insert(self.tables.types.len() as u64, fields.0.to_vec());
        }
        Ok(self.builder.function_type(result, &parameters, variadic != 0))
    }

    fn literal_struct(&mut self, mut fields: Fields, open: &mut OpenTable) -> Result<TypeId> {
        let packed = fields.next()? != 0;
        let members = self.parts(fields.0, open)?;
        members.iter().try_for_each(|&ty| self.builder.check_member_type(ty, NOWHERE))?;
        Ok(self.builder.interned().types.structure(&members, packed))
    }

    fn named_struct(&mut self, body: Option<TypeId>, open: &mut OpenTable) -> Result<TypeId> {
        let name = if open.name.is_empty() {
            open.unnamed_count += 1;
            Name::from_number(open.unnamed_count - 1)
        } else {
            Name::from_text(mem::take(&mut open.name).into())
        };
        let ty = match open.awaited.remove(&(self.tables.types.len() as u64)) {
            Some(ty) => ty,
            None => self.nameless_struct()?,
        };
        let types = &mut self.builder.interned().types;
        if let TypeData::Named(position) = types[ty] {
            types.named[position as usize].name = name;
        }
        self.builder.define_struct(ty, body, NOWHERE).map(|()| ty)
    }

    fn nameless_struct(&mut self) -> Result<TypeId> {
        self.builder.declare_struct(Name::from_number(0), NOWHERE)
    }

    /// A type that another is made of. Only a named struct may come later in the table.
    fn part(&mut self, number: u64, open: &mut OpenTable) -> Result<TypeId> {
        if number < self.tables.types.len() as u64 {
            return self.ty(number);
        }
        match open.awaited.entry(number) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(new) => Ok(*new.insert(self.nameless_struct()?)),
        }
    }

    fn parts(&mut self, numbers: &[u64], open: &mut OpenTable) -> Result<Vec<TypeId>> {
        numbers.iter().map(|&number| self.part(number, open)).collect()
    }
}
