//! How the lanes of a value lie in memory.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use irscore_ir::{DataLayout, FloatKind, Module, Type, TypeKind, TypeLayout};
use num_bigint::{BigInt, Sign};
use num_traits::Zero;

use super::{Access, Byte};
use crate::stop::{Result, Stop};
use crate::value::bits::{Bits, ones, regroup};
use crate::value::doubt::{Cause, Doubt};
use crate::value::{Lane, Lanes, Pointer, sign_extend};

/// The most scalars in one value. Memory can hold larger arrays.
const MAX_LANES: usize = 1 << 14;

/// How deeply the type of a value, or a constant, may nest.
pub const MAX_NESTING: u32 = 64;

/// The scalars of a type, in order.
#[derive(Default)]
pub struct Shape {
    pub fields: Vec<Field>,
    pub lanes: usize,
    /// The bytes that a store writes.
    pub size: u64,
    /// The width of the widest scalar.
    pub widest: u32,
}

/// A scalar, or a vector whose lanes are not whole bytes and so are stored as one integer.
#[derive(Clone, Copy)]
pub struct Field {
    offset: u64,
    width: u32,
    lanes: u32,
}

/// The sizes and shapes of a module's types.
pub struct Types<'m> {
    pub layout: DataLayout<'m>,
    shapes: RefCell<HashMap<Type<'m>, Rc<Shape>>>,
}

pub fn unsupported_type(ty: Type<'_>) -> Stop {
    Stop::unsupported(format_args!("code that uses the type {ty}"))
}

impl<'m> Types<'m> {
    pub fn new(module: &'m Module<'m>) -> Self {
        Self { layout: module.data_layout(), shapes: RefCell::default() }
    }

    pub fn layout(&self, ty: Type<'m>) -> Result<TypeLayout> {
        self.layout.of(ty).ok_or_else(|| unsupported_type(ty))
    }

    /// The bits of a scalar, or of each lane of a vector.
    pub fn width(&self, ty: Type<'m>) -> Result<u32> {
        self.layout.lane_bits(ty).ok_or_else(|| unsupported_type(ty))
    }

    pub fn shape(&self, ty: Type<'m>) -> Result<Rc<Shape>> {
        self.nested_shape(ty, 0)
    }

    fn nested_shape(&self, ty: Type<'m>, depth: u32) -> Result<Rc<Shape>> {
        if let Some(shape) = self.shapes.borrow().get(&ty) {
            return Ok(shape.clone());
        }
        let shape = match ty.kind() {
            TypeKind::Void | TypeKind::Label | TypeKind::Metadata => Rc::default(),
            _ if depth > MAX_NESTING => return Err(unsupported_type(ty)),
            _ => Rc::new(self.derive(ty, depth + 1)?),
        };
        self.shapes.borrow_mut().insert(ty, shape.clone());
        Ok(shape)
    }

    fn derive(&self, ty: Type<'m>, depth: u32) -> Result<Shape> {
        let layout = self.layout(ty)?;
        let mut shape = Shape { size: layout.store_size, ..Shape::default() };
        let mut add = |fields: &[Field], start: u64| {
            for field in fields {
                shape.fields.push(Field { offset: start + field.offset, ..*field });
                shape.lanes += field.lanes as usize;
                shape.widest = shape.widest.max(field.width);
            }
            if shape.lanes > MAX_LANES { Err(unsupported_type(ty)) } else { Ok(()) }
        };
        match (ty.kind(), ty.element()) {
            (TypeKind::Struct, _) => {
                for (member, &offset) in ty.members().zip(&*layout.offsets) {
                    add(&self.nested_shape(member, depth)?.fields, offset)?;
                }
            }
            (TypeKind::Array(len), Some(element)) => {
                let (size, element) =
                    (self.layout(element)?.size, self.nested_shape(element, depth)?);
                let len = if element.fields.is_empty() { 0 } else { len };
                (0..len).try_for_each(|index| add(&element.fields, index * size))?;
            }
            (TypeKind::Vector(lanes), Some(element)) => {
                match self.nested_shape(element, depth)?.widest {
                    width if width % 8 == 0 => (0..u64::from(lanes)).try_for_each(|index| {
                        add(&[Field { offset: 0, width, lanes: 1 }], index * u64::from(width / 8))
                    })?,
                    width if width.checked_mul(lanes).is_some() => {
                        add(&[Field { offset: 0, width, lanes }], 0)?
                    }
                    _ => return Err(unsupported_type(ty)),
                }
            }
            (TypeKind::Float(FloatKind::PpcFp128), _) => return Err(unsupported_type(ty)),
            (TypeKind::Pointer(_), _) if self.width(ty)? > 64 => return Err(unsupported_type(ty)),
            (TypeKind::Integer(_) | TypeKind::Float(_) | TypeKind::Pointer(_), _) => {
                add(&[Field { offset: 0, width: self.width(ty)?, lanes: 1 }], 0)?;
            }
            _ => return Err(unsupported_type(ty)),
        }
        Ok(shape)
    }
}

/// The format of a float, or of each lane of a vector.
pub fn float_kind(ty: Type<'_>) -> Result<FloatKind> {
    match ty.element().unwrap_or(ty).kind() {
        TypeKind::Float(kind) if kind != FloatKind::PpcFp128 => Ok(kind),
        _ => Err(unsupported_type(ty)),
    }
}

impl Field {
    fn bits(self) -> u32 {
        self.width * self.lanes
    }

    fn range(self) -> std::ops::Range<usize> {
        self.offset as usize..self.offset as usize + self.bits().div_ceil(8) as usize
    }
}

impl Shape {
    /// The width of a value that is one scalar and nothing more.
    #[inline]
    pub fn scalar_width(&self) -> Option<u32> {
        (self.lanes == 1 && u64::from(self.widest.div_ceil(8)) == self.size).then_some(self.widest)
    }

    /// Reads a value from all of its `bytes`.
    pub fn decode(&self, bytes: &[Byte], is_big_endian: bool) -> Lanes {
        let mut lanes = Lanes::with_capacity(self.lanes);
        for &field in &self.fields {
            let whole = decode(&bytes[field.range()], field.bits(), is_big_endian);
            match field.lanes {
                1 => lanes.push(whole),
                _ => lanes.extend(regroup(&[whole], field.bits(), field.width, is_big_endian)),
            }
        }
        lanes
    }

    /// Writes a value to all of its `bytes`.
    pub fn encode(&self, mut lanes: &[Lane], bytes: &mut [Byte], is_big_endian: bool) {
        bytes.fill(Byte::unknown(Cause::Padding));
        for &field in &self.fields {
            let (own, rest) = lanes.split_at(field.lanes as usize);
            let (bytes, bits) = (&mut bytes[field.range()], field.bits());
            match own {
                [lane] => encode(lane, bits, bytes, is_big_endian),
                _ => encode(
                    &regroup(own, field.width, bits, is_big_endian)[0],
                    bits,
                    bytes,
                    is_big_endian,
                ),
            }
            lanes = rest;
        }
    }
}

/// Reads a scalar of `width` bits.
#[inline]
pub fn decode(bytes: &[Byte], width: u32, is_big_endian: bool) -> Lane {
    if is_big_endian {
        return decode_little(&bytes.iter().rev().copied().collect::<Vec<_>>(), width);
    }
    decode_little(bytes, width)
}

#[inline]
fn decode_little(bytes: &[Byte], width: u32) -> Lane {
    let word = match bytes[0] {
        _ if width > 64 || !width.is_multiple_of(8) => None,
        Byte::Address { object, align, .. } => {
            let word = bytes.iter().enumerate().try_rfold(0, |word, (index, byte)| match *byte {
                Byte::Address { object: other, part, offset, .. }
                    if other == object && part == part_number(index, bytes.len()) =>
                {
                    Some(word << 8 | u64::from(offset))
                }
                _ => None,
            });
            word.map(|word| {
                let offset = sign_extend(word, width).cast_unsigned();
                Lane::Address(Pointer { object, offset, align, allowed: Access::Both })
            })
        }
        _ => (bytes.iter())
            .try_rfold(0, |word, byte| match *byte {
                Byte::Known(byte) => Some(word << 8 | u64::from(byte)),
                _ => None,
            })
            .map(Lane::Number),
    };
    word.unwrap_or_else(|| decode_bits(bytes, width))
}

/// Tells a byte of a pointer from the others, and from those of a pointer of another size.
fn part_number(index: usize, len: usize) -> u8 {
    (len * 8 + index) as u8
}

#[inline(never)]
fn decode_bits(bytes: &[Byte], width: u32) -> Lane {
    let mut worst = None;
    let parts = bytes.iter().map(|byte| {
        let (value, unknown, doubt) = match *byte {
            Byte::Known(value) => (value, 0, None),
            Byte::Address { .. } => (0, u8::MAX, Some(Cause::Address.into())),
            Byte::Partial { value, unknown, doubt } => (value, unknown, Some(doubt)),
        };
        worst = Doubt::worst([worst, doubt]);
        (value, unknown)
    });
    let parts: (Vec<u8>, Vec<u8>) = parts.unzip();
    let [value, unknown] = [parts.0, parts.1].map(|it| BigInt::from_bytes_le(Sign::Plus, &it));
    if !(&value >> width).is_zero() {
        // It was stored as a wider type, and a load need not clear the bits above its own.
        return Lane::unknown(Cause::Padding);
    }
    Bits::new(value, unknown, worst).rearrange(|bits| bits & ones(width))
}

/// Writes a scalar of `width` bits.
#[inline]
pub fn encode(lane: &Lane, width: u32, bytes: &mut [Byte], is_big_endian: bool) {
    let len = bytes.len();
    match *lane {
        Lane::Number(word) if width <= 64 && width.is_multiple_of(8) => {
            bytes.iter_mut().zip(word.to_le_bytes()).for_each(|(to, from)| *to = Byte::Known(from));
        }
        Lane::Address(Pointer { object, offset, align, .. }) if width.is_multiple_of(8) => {
            for (index, (byte, offset)) in bytes.iter_mut().zip(offset.to_le_bytes()).enumerate() {
                *byte = Byte::Address { object, align, part: part_number(index, len), offset };
            }
        }
        _ => encode_bits(&lane.bits(width), width, bytes),
    }
    if is_big_endian {
        bytes.reverse();
    }
}

#[inline(never)]
fn encode_bits(bits: &Bits, width: u32, bytes: &mut [Byte]) {
    let padding = ones(bytes.len() as u32 * 8) ^ ones(width);
    let doubt = bits.doubt.unwrap_or(Cause::Padding.into());
    let [values, unknowns] = [&bits.value, &(padding | &bits.unknown)].map(|it| it.to_bytes_le().1);
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = match [&values, &unknowns].map(|it| it.get(index).copied().unwrap_or(0)) {
            [value, 0] => Byte::Known(value),
            [value, unknown] => Byte::Partial { value, unknown, doubt },
        };
    }
}
