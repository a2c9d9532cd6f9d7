//! Groups of attributes, each for one position, and the lists that are made of them.

use foldhash::HashMap;
use irscore_bitstream::Block;
use irscore_builder::Result;
use irscore_ir::Version::*;
use irscore_ir::raw::{
    Align, Attribute, AttributeKey, AttributeListId, AttributeSetId, AttributeValue, ConstantId,
    TypeId,
};
use irscore_ir::tables::attribute::{Argument, AttributeKind, Position};
use irscore_ir::tables::features;

use crate::reader::{NOWHERE, Reader};
use crate::record::{Fields, unknown_record};

const LIST: u64 = 2;
const GROUP: u64 = 3;

// What an attribute in a group is made of.
const KEYWORD: u64 = 0;
const WITH_NUMBER: u64 = 1;
const STRING: u64 = 3;
const STRING_WITH_VALUE: u64 = 4;
const WITHOUT_TYPE: u64 = 5;
const WITH_TYPE: u64 = 6;
const WITH_RANGE: u64 = 7;
const WITH_RANGES: u64 = 8;

/// The position of a function's own attributes. That of its result is 0, and its parameters follow.
const FUNCTION_POSITION: u32 = u32::MAX;

/// The position and the attributes of each group, by its number.
pub(crate) type Groups = HashMap<u64, (u32, AttributeSetId)>;

impl<'a> Reader<'a> {
    pub fn attribute_groups(&mut self, block: Block<'a>, groups: &mut Groups) -> Result<()> {
        let mut attributes = Vec::new();
        self.each_record(block, |reader, record| {
            if record.code != GROUP {
                return unknown_record("attribute", record.code);
            }
            let mut fields = Fields(&record.operands);
            let [number, position] = fields.array()?;
            while !fields.is_empty() {
                attributes.extend(reader.attribute(&mut fields)?);
            }
            reader.upgrade_string_attributes(&mut attributes);
            let is_own = position as u32 == FUNCTION_POSITION;
            let place = if is_own { Position::Function } else { Position::Parameter };
            let set = reader.builder.attribute_set(&mut attributes, place);
            groups.insert(number, (position as u32, set));
            Ok(())
        })
    }

    pub fn attribute_lists(&mut self, block: Block<'a>, groups: &Groups) -> Result<()> {
        let mut sets = Vec::new();
        self.each_record(block, |reader, record| {
            if record.code != LIST {
                return unknown_record("attribute", record.code);
            }
            sets.clear();
            sets.push(AttributeSetId::EMPTY);
            for &(position, set) in record.operands.iter().filter_map(|it| groups.get(it)) {
                let at = position.wrapping_add(1) as usize;
                reader.spend(at.saturating_sub(sets.len()))?;
                sets.resize(sets.len().max(at + 1), AttributeSetId::EMPTY);
                sets[at] = reader.union(sets[at], set)?;
            }
            let list = reader.builder.interned().attributes.list(sets[0], &sets[1..]);
            reader.tables.attribute_lists.push(list);
            Ok(())
        })
    }

    /// The list that a record gives by `number`, from 1. To LLVM an unknown one is empty.
    #[inline]
    pub fn attribute_list(&self, number: u64) -> AttributeListId {
        let list = self.tables.attribute_lists.get((number as u32).wrapping_sub(1) as usize);
        list.copied().unwrap_or(AttributeListId::EMPTY)
    }

    fn union(&mut self, first: AttributeSetId, second: AttributeSetId) -> Result<AttributeSetId> {
        if first == AttributeSetId::EMPTY {
            return Ok(second);
        }
        let sets = &self.builder.interned().attributes.sets;
        let mut both = [&sets[first], &sets[second]].concat();
        self.spend(both.len())?;
        Ok(self.builder.interned().attributes.set(&mut both))
    }

    /// The next attribute of a group, unless it says nothing.
    fn attribute(&mut self, fields: &mut Fields) -> Result<Option<Attribute>> {
        let form = fields.next()?;
        if let STRING | STRING_WITH_VALUE = form {
            let key = AttributeKey::String(self.intern(fields.terminated()?));
            let value = match if form == STRING { Vec::new() } else { fields.terminated()? } {
                text if text.is_empty() => AttributeValue::None,
                text => AttributeValue::String(self.intern(text)),
            };
            return Ok(Some(Attribute { key, value }));
        }
        let code = fields.next()?;
        let value = self.attribute_value(form, fields)?;
        let Some(kind) = AttributeKind::from_code(code) else {
            self.note_unknown("attribute", code);
            let key = AttributeKey::Unknown(self.intern(format!("attribute_{code}").into_bytes()));
            return Ok(Some(Attribute { key, value: AttributeValue::None }));
        };
        self.builder.introduced(kind.since(), NOWHERE, format_args!("'{kind}'"));
        use {Argument::*, AttributeValue as Value};
        let value = match (kind.argument(), value) {
            (UnwindTable, Value::None) => Value::Number(2),
            (Effects, Value::Number(bits)) => Value::Number(self.effects(bits)),
            (OptionalCount, Value::Number(u64::MAX)) => Value::None,
            (OptionalCount, Value::Number(_)) => {
                self.builder.only_in(
                    features::DEAD_SIZES,
                    NOWHERE,
                    format_args!("a size in '{kind}'"),
                );
                value
            }
            (Captures, Value::Number(bits)) => Value::Number(bits & 0xFF),
            (Alignment | Count | VScaleRange | FloatClasses | UnwindTable, Value::Number(0)) => {
                return Ok(Option::None);
            }
            (Alignment, Value::Number(bytes)) if Align::from_bytes(bytes).is_none() => {
                return corrupt!("{bytes} is no alignment");
            }
            (None | OptionalCount, Value::None)
            | (Type, Value::Type(_))
            | (Range, Value::Range(..))
            | (Ranges, Value::Ranges(_)) => value,
            (argument, Value::Number(_)) if !matches!(argument, None | Type | Range | Ranges) => {
                value
            }
            _ => return corrupt!("'{kind}' carries the wrong sort of value"),
        };
        Ok(Some(Attribute::keyword(kind, value)))
    }

    fn attribute_value(&mut self, form: u64, fields: &mut Fields) -> Result<AttributeValue> {
        Ok(match form {
            KEYWORD | WITHOUT_TYPE => AttributeValue::None,
            WITH_NUMBER => AttributeValue::Number(fields.next()?),
            WITH_TYPE => AttributeValue::Type(self.ty(fields.next()?)?),
            WITH_RANGE => {
                let width = fields.next()?;
                let ty = self.integer_type(width)?;
                let [first, end] = self.bounds(ty, width, fields)?;
                AttributeValue::Range(first, end)
            }
            WITH_RANGES => {
                let [count, width] = fields.array()?;
                let mut bounds = Vec::new();
                for _ in 0..count {
                    bounds.extend(self.bounds(TypeId::I64, width, fields)?);
                }
                AttributeValue::Ranges(self.builder.interned().constants.lists.intern(&bounds))
            }
            _ => return unreadable!("unknown form of attribute {form}"),
        })
    }

    /// The bounds of a range that is stored `width` bits wide, as constants of type `ty`.
    pub fn bounds(
        &mut self,
        ty: TypeId,
        width: u64,
        fields: &mut Fields,
    ) -> Result<[ConstantId; 2]> {
        Ok(fields.range(width)?.map(|bound| self.builder.interned().big_number(ty, bound)))
    }

    /// The bits of `memory` as the IR has them. The top byte of `stored` is its version.
    fn effects(&self, stored: u64) -> u64 {
        const TARGET_MEMORY: u64 = 0x500;
        let bits = match stored >> 56 {
            // Before LLVM 21, `errno` was other memory.
            0 => (stored & 0x3F) | (stored & 0x30) << 2,
            _ => stored & 0xFFF,
        };
        match self.builder.version() < V22 {
            true => (bits & 0xFF) | ((bits >> 6 & 3) * TARGET_MEMORY),
            false => bits,
        }
    }
}
