//! The layouts that a stream defines for its records.

use std::iter::repeat;

use crate::encoding::Encoding;
use crate::{Bits, Error, Record};

/// Literal operands take no bits, so without a limit a short record could take long to read.
/// LLVM's longest abbreviation has about twenty.
const MAX_OPERANDS: usize = 128;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// An entry in the definition of an abbreviation.
#[derive(Clone, Copy)]
enum Operand {
    Number(Encoding),
    Char6,
    /// Of the operand that follows.
    Array,
    Blob,
}

/// What follows the numbers of which every record has as many.
enum Tail {
    None,
    Array(Encoding),
    Blob,
    /// Why no record can be read. Writers define such abbreviations, and never use them.
    Unusable(&'static str),
}

/// The plan for reading a record, which is made once for all that use it.
pub(crate) struct Abbreviation {
    code: Encoding,
    scalars: Box<[Encoding]>,
    tail: Tail,
    /// If it has any six-bit characters: whether each operand is one, from the code to the elements.
    characters: Option<Box<[bool]>>,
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
            code: Encoding::literal(0),
            characters: None,
            scalars: [].into(),
            tail: Tail::Unusable(why),
        }))
    }

    fn of(operands: &[Operand]) -> Result<Self, &'static str> {
        let (head, tail) = match operands {
            _ if operands.len() > MAX_OPERANDS => return Err("an abbreviation is too long"),
            [head @ .., Operand::Array, element] => match element.encoding()? {
                Encoding { width: 0, .. } => return Err("an array's elements take no bits"),
                encoding => (head, Tail::Array(encoding)),
            },
            [head @ .., Operand::Blob] => (head, Tail::Blob),
            head => (head, Tail::None),
        };
        let mut scalars = head.iter().map(Operand::encoding);
        let code = scalars.next().ok_or("an abbreviation has no code")??;
        let numbers = operands.iter().filter(|it| it.encoding().is_ok());
        let characters: Box<[_]> = numbers.map(|it| matches!(it, Operand::Char6)).collect();
        let characters = characters.contains(&true).then_some(characters);
        Ok(Self { code, scalars: scalars.collect::<Result<_, _>>()?, tail, characters })
    }

    #[inline(always)]
    pub fn read<'a>(&self, bits: &mut Bits<'a>, record: &mut Record<'a>) -> Result<(), Error> {
        record.code = if self.code.width == 0 { self.code.literal } else { bits.read(&self.code) };
        bits.fill(record.operands.after(0, self.scalars.len()), &self.scalars);
        if matches!(self.tail, Tail::None) && self.characters.is_none() {
            return bits.check();
        }
        self.read_tail(bits, record)
    }

    #[inline(never)]
    fn read_tail<'a>(&self, bits: &mut Bits<'a>, record: &mut Record<'a>) -> Result<(), Error> {
        match &self.tail {
            Tail::None => {}
            Tail::Array(element) => {
                let count = bits.count(element.width)?;
                bits.fill(record.operands.after(self.scalars.len(), count), repeat(element));
            }
            Tail::Blob => {
                let len = bits.variable(6);
                record.blob = Some(bits.take_aligned(len)?.bytes());
            }
            Tail::Unusable(why) => return Err(bits.error(why)),
        }
        if let Some(characters @ [.., last]) = self.characters.as_deref() {
            let operands = record.operands.after(0, record.operands.len());
            let numbers = [&mut record.code].into_iter().chain(operands);
            for (number, _) in numbers.zip(characters.iter().chain(repeat(last))).filter(|it| *it.1)
            {
                *number = CHAR6[*number as usize].into();
            }
        }
        bits.check()
    }
}

/// Reads a record that has no abbreviation.
#[inline(always)]
pub(crate) fn read_unabbreviated(bits: &mut Bits, record: &mut Record) -> Result<(), Error> {
    record.code = bits.variable(6);
    let count = bits.count(6)?;
    bits.fill(record.operands.after(0, count), repeat(const { &Encoding::variable(6) }));
    bits.check()
}

impl Operand {
    fn define(bits: &mut Bits) -> Result<Self, Error> {
        if bits.fixed(1) == 1 {
            return Ok(Self::Number(Encoding::literal(bits.variable(8))));
        }
        Ok(match bits.fixed(3) {
            encoding @ (1 | 2) => Self::Number(match (encoding, bits.width(5)?) {
                (1, width) | (_, width @ 0) => Encoding::fixed(width),
                (_, width) => Encoding::variable(width),
            }),
            3 => Self::Array,
            4 => Self::Char6,
            5 => Self::Blob,
            _ => return Err(bits.error("unknown operand encoding")),
        })
    }

    fn encoding(&self) -> Result<Encoding, &'static str> {
        match *self {
            Self::Number(Encoding { more: 1, .. }) => Err("a number's chunks have no room for it"),
            Self::Number(encoding) => Ok(encoding),
            Self::Char6 => Ok(Encoding::fixed(6)),
            Self::Array | Self::Blob => Err("an array or a blob is not last in its abbreviation"),
        }
    }
}
