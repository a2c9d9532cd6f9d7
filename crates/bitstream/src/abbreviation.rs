//! The layouts that a stream defines for its records.

use crate::{Bits, Error, Record};

/// Literal operands take no bits, so without a limit a short record could take long to read.
/// LLVM's longest abbreviation has about twenty.
const MAX_OPERANDS: usize = 128;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// How one number is stored.
#[derive(Clone, Copy)]
enum Scalar {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Char6,
}

/// What follows the numbers of which every record has as many.
#[derive(Clone, Copy)]
enum Tail {
    None,
    Array(Scalar),
    Blob,
    /// Why no record can be read. Writers define such abbreviations, and never use them.
    Unusable(&'static str),
}

/// An entry in the definition of an abbreviation.
enum Operand {
    Scalar(Scalar),
    /// Of the operand that follows.
    Array,
    Blob,
}

pub(crate) struct Abbreviation {
    code: Scalar,
    scalars: Box<[Scalar]>,
    tail: Tail,
}

impl Abbreviation {
    /// Reads a definition.
    pub fn define(bits: &mut Bits) -> Result<Self, Error> {
        let len = bits.variable(5);
        if !(1..=bits.remaining()).contains(&len) {
            return Err(
                bits.error("an abbreviation has no operands, or more than there is room for")
            );
        }
        let operands = (0..len).map(|_| Operand::define(bits)).collect::<Result<Vec<_>, _>>()?;
        bits.check()?;
        Ok(Self::of(&operands).unwrap_or_else(|why| Self {
            code: Scalar::Literal(0),
            scalars: [].into(),
            tail: Tail::Unusable(why),
        }))
    }

    fn of(operands: &[Operand]) -> Result<Self, &'static str> {
        let (head, tail) = match operands {
            _ if operands.len() > MAX_OPERANDS => return Err("an abbreviation is too long"),
            _ if operands.iter().any(|it| matches!(it, Operand::Scalar(Scalar::Variable(1)))) => {
                return Err("a number's chunks have no room for it");
            }
            [head @ .., Operand::Array, Operand::Scalar(element)] => (head, Tail::Array(*element)),
            [head @ .., Operand::Blob] => (head, Tail::Blob),
            head => (head, Tail::None),
        };
        let mut scalars = head.iter().map(|operand| match operand {
            Operand::Scalar(scalar) => Ok(*scalar),
            _ => Err("an array or a blob is not last in its abbreviation"),
        });
        let code = scalars.next().ok_or("an abbreviation has no code")??;
        Ok(Self { code, scalars: scalars.collect::<Result<_, _>>()?, tail })
    }

    /// Reads a record into `record`, which is empty.
    #[inline(always)]
    pub fn read<'a>(&self, bits: &mut Bits<'a>, record: &mut Record<'a>) -> Result<(), Error> {
        record.code = self.code.read(bits);
        let values = &mut record.operands;
        for scalar in &self.scalars {
            values.push(scalar.read(bits));
        }
        match self.tail {
            Tail::None => {}
            Tail::Array(element) => element.read_array(bits, values)?,
            Tail::Blob => {
                let len = bits.variable(6);
                record.blob = Some(bits.take_aligned(len)?.bytes());
            }
            Tail::Unusable(why) => return Err(bits.error(why)),
        }
        Ok(())
    }
}

/// Reads a record that has no abbreviation into `record`, which is empty.
#[inline(always)]
pub(crate) fn read_unabbreviated(bits: &mut Bits, record: &mut Record) -> Result<(), Error> {
    record.code = bits.variable(6);
    Scalar::Variable(6).read_array(bits, &mut record.operands)
}

impl Operand {
    fn define(bits: &mut Bits) -> Result<Self, Error> {
        if bits.fixed(1) == 1 {
            return Ok(Self::Scalar(Scalar::Literal(bits.variable(8))));
        }
        Ok(match bits.fixed(3) {
            encoding @ (1 | 2) => Self::Scalar(match (encoding, bits.width(5)?) {
                (_, 0) => Scalar::Literal(0),
                (1, width) => Scalar::Fixed(width),
                (_, width) => Scalar::Variable(width),
            }),
            3 => Self::Array,
            4 => Self::Scalar(Scalar::Char6),
            5 => Self::Blob,
            _ => return Err(bits.error("unknown operand encoding")),
        })
    }
}

impl Scalar {
    #[inline(always)]
    fn read(self, bits: &mut Bits) -> u64 {
        match self {
            Self::Literal(value) => value,
            Self::Fixed(width) => bits.fixed(width),
            // The commonest widths get their shifts and masks as constants.
            Self::Variable(6) => bits.variable(6),
            Self::Variable(7) => bits.variable(7),
            Self::Variable(8) => bits.variable(8),
            Self::Variable(width) => bits.variable(width),
            Self::Char6 => CHAR6[bits.fixed(6) as usize].into(),
        }
    }

    /// The commonest encodings get a loop of their own.
    #[inline(always)]
    fn read_array(self, bits: &mut Bits, values: &mut Vec<u64>) -> Result<(), Error> {
        match self {
            Self::Literal(_) => Err(bits.error("an array's elements take no bits")),
            Self::Variable(6) => Self::Variable(6).read_elements(6, bits, values),
            Self::Fixed(width) | Self::Variable(width) => self.read_elements(width, bits, values),
            Self::Char6 => self.read_elements(6, bits, values),
        }
    }

    #[inline(always)]
    fn read_elements(
        self,
        least_width: u32,
        bits: &mut Bits,
        values: &mut Vec<u64>,
    ) -> Result<(), Error> {
        // `extend` is not inlined, and would keep the position in memory.
        for _ in 0..bits.count(least_width)? {
            values.push(self.read(bits));
        }
        Ok(())
    }
}
