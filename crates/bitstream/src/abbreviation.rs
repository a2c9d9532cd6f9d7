//! The layouts that a stream defines for its records.

use crate::encoding::{Encoding, HALF_WORD};
use crate::{Bits, Error, Record};

/// Literal operands take no bits, so without a limit a short record could take long to read.
/// LLVM's longest abbreviation has about twenty.
const MAX_OPERANDS: usize = 128;

/// How every number of a record without an abbreviation is stored.
const SIX_BIT_CHUNKS: &Encoding = &Encoding::variable(6);

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// An entry in the definition of an abbreviation.
#[derive(Clone, Copy, PartialEq)]
enum Operand {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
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
    /// Whether its code is a literal and the rest are numbers that can be read in pairs.
    is_plain: bool,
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
        let mut operands = Vec::with_capacity(MAX_OPERANDS.min(len as usize));
        for _ in 0..len {
            operands.push(Operand::define(bits)?);
        }
        bits.check()?;
        Ok(Self::of(&operands).unwrap_or_else(|why| Self {
            code: Encoding::literal(0),
            characters: None,
            is_plain: false,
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
        let (code, head) = head.split_first().ok_or("an abbreviation has no code")?;
        let (code, mut scalars) = (code.encoding()?, Vec::with_capacity(head.len()));
        for operand in head {
            scalars.push(operand.encoding()?);
        }
        let numbers = operands.iter().filter(|it| !matches!(it, Operand::Array | Operand::Blob));
        let characters = (operands.contains(&Operand::Char6))
            .then(|| numbers.map(|&it| it == Operand::Char6).collect());
        let is_plain = code.width == 0 && operands.iter().all(Operand::is_plain);
        Ok(Self { code, scalars: scalars.into(), tail, characters, is_plain })
    }

    #[inline(always)]
    pub fn read<'a>(
        &self,
        bits: &mut Bits<'a>,
        record: &mut Record<'a>,
        is_wanted: impl Fn(u64) -> bool,
    ) -> Result<(), Error> {
        if !self.is_plain {
            self.read_any(bits, record)?;
            return Ok(());
        }
        record.code = self.code.literal;
        let scalars = &*self.scalars;
        bits.fill(record.operands.after(0, scalars.len()), scalars);
        if let Tail::Array(element) = &self.tail {
            let count = bits.variable(6);
            let count = bits.room_for(count, element.width)?;
            if is_wanted(record.code) || element != SIX_BIT_CHUNKS {
                bits.fill_alike(record.operands.after(scalars.len(), count), element);
            } else {
                bits.skip(count);
            }
        }
        bits.check()
    }

    #[inline(never)]
    fn read_any<'a>(&self, bits: &mut Bits<'a>, record: &mut Record<'a>) -> Result<(), Error> {
        record.code = bits.read(&self.code);
        let scalars = record.operands.after(0, self.scalars.len()).iter_mut().zip(&self.scalars);
        scalars.for_each(|(value, encoding)| *value = bits.read(encoding));
        match &self.tail {
            Tail::None => {}
            Tail::Array(element) => {
                let count = bits.variable(6);
                let count = bits.room_for(count, element.width)?;
                record.operands.after(self.scalars.len(), count).fill_with(|| bits.read(element));
            }
            Tail::Blob => {
                let len = bits.variable(6);
                record.blob = Some(bits.take_aligned(len)?.bytes());
            }
            Tail::Unusable(why) => return Err(bits.error(why)),
        }
        if let Some(characters @ [.., last]) = self.characters.as_deref() {
            let operands = record.operands.after(0, record.operands.len());
            let (scalars, elements) = operands.split_at_mut(self.scalars.len());
            let decode = |number: &mut u64| *number = CHAR6[*number as usize].into();
            let numbers = [&mut record.code].into_iter().chain(scalars).zip(characters);
            numbers.filter(|it| *it.1).for_each(|(number, _)| decode(number));
            if *last {
                elements.iter_mut().for_each(decode);
            }
        }
        bits.check()
    }
}

/// Reads a record that has no abbreviation.
#[inline(always)]
pub(crate) fn read_unabbreviated(
    bits: &mut Bits,
    record: &mut Record,
    is_wanted: impl Fn(u64) -> bool,
) -> Result<(), Error> {
    let [code, count] = bits.read_pair(SIX_BIT_CHUNKS, SIX_BIT_CHUNKS);
    record.code = code;
    let count = bits.room_for(count, SIX_BIT_CHUNKS.width)?;
    if is_wanted(code) {
        bits.fill_alike(record.operands.after(0, count), SIX_BIT_CHUNKS);
    } else {
        record.operands.after(0, 0);
        bits.skip(count);
    }
    bits.check()
}

impl Operand {
    fn define(bits: &mut Bits) -> Result<Self, Error> {
        if bits.fixed(1) == 1 {
            return Ok(Self::Literal(bits.variable(8)));
        }
        Ok(match bits.fixed(3) {
            encoding @ (1 | 2) => match (encoding, bits.width(5)?) {
                (1, width) | (_, width @ 0) => Self::Fixed(width),
                (_, width) => Self::Variable(width),
            },
            3 => Self::Array,
            4 => Self::Char6,
            5 => Self::Blob,
            _ => return Err(bits.error("unknown operand encoding")),
        })
    }

    fn is_plain(&self) -> bool {
        match *self {
            Self::Fixed(width) | Self::Variable(width) => width <= HALF_WORD,
            Self::Literal(_) | Self::Array => true,
            Self::Char6 | Self::Blob => false,
        }
    }

    #[inline]
    fn encoding(&self) -> Result<Encoding, &'static str> {
        match *self {
            Self::Literal(number) => Ok(Encoding::literal(number)),
            Self::Fixed(width) => Ok(Encoding::fixed(width)),
            Self::Variable(1) => Err("a number's chunks have no room for it"),
            Self::Variable(width) => Ok(Encoding::variable(width)),
            Self::Char6 => Ok(Encoding::fixed(6)),
            Self::Array | Self::Blob => Err("an array or a blob is not last in its abbreviation"),
        }
    }
}
