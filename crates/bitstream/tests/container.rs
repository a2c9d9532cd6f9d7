//! Streams written bit by bit, as LLVM's description of the format lays them out.

use irscore_bitstream::{Bits, Block, BlockInfo, Blocks, Entry, Error, Record};

/// The width of an entry's id in every block here.
const ID: u32 = 3;

#[derive(Default)]
struct Writer(Vec<bool>);

impl Writer {
    fn fixed(&mut self, value: u64, width: u32) -> &mut Self {
        self.0.extend((0..width).map(|bit| value >> bit & 1 == 1));
        self
    }

    fn variable(&mut self, value: u64, width: u32) -> &mut Self {
        match value >> (width - 1) {
            0 => self.fixed(value, width),
            rest => self.fixed(value, width - 1).fixed(1, 1).variable(rest, width),
        }
    }

    fn align(&mut self) -> &mut Self {
        self.0.resize(self.0.len().next_multiple_of(32), false);
        self
    }

    fn block(&mut self, outer: u32, id: u64, fill: impl Fn(&mut Self) -> &mut Self) -> &mut Self {
        let mut body = Self::default();
        fill(&mut body).fixed(0, ID).align();
        self.fixed(1, outer).variable(id, 8).variable(ID.into(), 4).align();
        self.fixed(body.0.len() as u64 / 32, 32).0.extend(body.0);
        self
    }

    fn record(&mut self, code: u64, operands: &[u64]) -> &mut Self {
        self.fixed(3, ID).variable(code, 6).variable(operands.len() as u64, 6);
        operands.iter().fold(self, |writer, &operand| writer.variable(operand, 6))
    }

    /// Starts an abbreviation with a literal code and `more` operands.
    fn define(&mut self, code: u64, more: u64) -> &mut Self {
        self.fixed(2, ID).variable(more + 1, 5).fixed(1, 1).variable(code, 8)
    }

    fn encoding(&mut self, encoding: u64) -> &mut Self {
        self.fixed(0, 1).fixed(encoding, 3)
    }

    fn bytes(&self) -> Vec<u8> {
        let pack = |byte: &[bool]| byte.iter().rev().fold(0, |all, &bit| all << 1 | u8::from(bit));
        self.0.chunks(8).map(pack).collect()
    }
}

fn dump(stream: &[u8]) -> Result<String, Error> {
    let mut info = BlockInfo::default();
    Blocks::new(stream, 0).map(|block| dump_block(block?, &mut info)).collect()
}

fn dump_block(block: Block, info: &mut BlockInfo) -> Result<String, Error> {
    if block.id() == BlockInfo::ID {
        *info = BlockInfo::read(block)?;
        return Ok(String::new());
    }
    let mut text = format!("<{}", block.id());
    let (mut cursor, mut record) = (block.enter(info), Record::default());
    loop {
        text += &match cursor.next(&mut record)? {
            Entry::Record => {
                let blob = record.blob.unwrap_or_default().escape_ascii();
                format!(" {}{:?}{blob}", record.code, record.operands)
            }
            Entry::Block(inner) => dump_block(inner, info)?,
            Entry::End => return Ok(text + ">"),
        };
    }
}

fn one_block(fill: impl Fn(&mut Writer) -> &mut Writer) -> Vec<u8> {
    Writer::default().block(2, 8, fill).bytes()
}

fn every_construct() -> Vec<u8> {
    one_block(|w| {
        w.block(ID, 0, |w| w.record(1, &[9]).define(7, 2).encoding(3).encoding(4));
        w.define(5, 3).encoding(1).variable(32, 5).encoding(2).variable(4, 5);
        w.encoding(1).variable(0, 5);
        w.block(ID, 9, |w| {
            w.define(6, 1).encoding(5);
            w.fixed(4, ID).variable(3, 6).fixed(0, 6).fixed(51, 6).fixed(63, 6);
            w.fixed(5, ID).variable(2, 6).align().fixed(0x6968, 16).align()
        });
        w.fixed(4, ID).fixed(0xFFFF_FFFF, 32).variable(1000, 4).record(2, &[u64::MAX])
    })
}

#[test]
fn every_construct_is_read() {
    let expected = "<8<9 7[97, 90, 95] 6[]hi> 5[4294967295, 1000, 0] 2[18446744073709551615]>";
    assert_eq!(dump(&every_construct()).unwrap(), expected);
}

#[test]
fn neighbours_of_any_width_and_length_are_read_from_any_bit() {
    for (width, len, offset) in (2..=32).flat_map(|w| (0..64).map(move |len| (w, len, len % 8))) {
        let (long, full) = (u64::MAX >> len, (1 << width) - 1);
        let stream = one_block(|w| {
            w.define(1, 7).encoding(1).variable(offset, 5).encoding(1).variable(0, 5);
            for encoding in [2, 2, 1, 1] {
                w.encoding(encoding).variable(width.into(), 5);
            }
            w.encoding(2).variable(width.into(), 5).fixed(4, ID).fixed(0, offset as u32);
            w.variable(long, width).variable(long, width).fixed(full, width).fixed(full, width);
            w.variable(long, width).record(2, &[long; 3])
        });
        let expected = format!("<8 1{:?} 2{:?}>", [0, 0, long, long, full, full, long], [long; 3]);
        assert_eq!(dump(&stream).unwrap(), expected, "{width} bits wide");
    }
}

#[test]
fn skimming_steps_over_any_number_of_operands() {
    for (count, step) in (0..40).flat_map(|count| [0, 1, 7, 23].map(|step| (count, step))) {
        let operands: Vec<u64> = (0..count).map(|at| 1 << (at * step % 64)).collect();
        let stream = one_block(|w| {
            w.define(1, 2).encoding(3).encoding(2).variable(6, 5).fixed(4, ID).variable(count, 6);
            operands.iter().fold(w, |w, &it| w.variable(it, 6)).record(1, &operands).record(2, &[3])
        });
        let block = Blocks::new(&stream, 0).next().unwrap().unwrap();
        let (mut cursor, mut record) = (block.enter(&BlockInfo::default()), Record::default());
        for expected in [(1, &[][..]), (1, &[]), (2, &[3])] {
            assert!(matches!(cursor.skim(&mut record, |code| code == 2), Ok(Entry::Record)));
            assert_eq!((record.code, &*record.operands), expected);
        }
        assert!(matches!(cursor.next(&mut record), Ok(Entry::End)));
    }
}

#[test]
fn a_cut_is_an_error_and_a_flipped_bit_no_panic() {
    let whole = every_construct();
    for len in 1..whole.len() {
        let error = dump(&whole[..len]).unwrap_err();
        assert_eq!(error.message, "the data is cut short");
        assert!(error.bit <= len as u64 * 8);
    }
    for bit in 0..whole.len() * 8 {
        let mut damaged = whole.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(dump(&damaged).err().is_none_or(|error| error.bit <= whole.len() as u64 * 8));
    }
}

#[test]
fn faults_are_named() {
    let message =
        |fill: fn(&mut Writer) -> &mut Writer| dump(&one_block(fill)).unwrap_err().message;
    assert_eq!(message(|w| w.fixed(4, ID)), "undefined abbreviation");
    let huge = message(|w| w.fixed(3, ID).fixed(1, 6).variable(1 << 60, 6));
    assert_eq!(huge, "the data is cut short");
    let wide = message(|w| w.fixed(3, ID).fixed(u64::MAX, 64).fixed(u64::MAX, 14).fixed(0, 12));
    assert_eq!(wide, "a number is wider than 64 bits");
    let free = message(|w| w.define(1, 2).encoding(3).encoding(1).variable(0, 5).fixed(4, ID));
    assert_eq!(free, "an array's elements take no bits");
    let early = message(|w| w.define(1, 2).encoding(5).encoding(4).fixed(4, ID));
    assert_eq!(early, "an array or a blob is not last in its abbreviation");
    assert_eq!(message(|w| w.fixed(0, 40)), "a block ends before its stated length");
}

#[test]
fn an_abbreviation_is_judged_only_when_it_is_used() {
    let stream = one_block(|w| w.define(1, 3).encoding(3).encoding(4).encoding(4).record(2, &[3]));
    assert_eq!(dump(&stream).unwrap(), "<8 2[3]>");
}

#[test]
fn bits_are_checked_after_reading() {
    let mut bits = Bits::new(&[0b1110_0011, 0b0000_0000], 0);
    assert_eq!((bits.variable(6), bits.check()), (3 | 3 << 5, Ok(())));
    bits.fixed(5);
    assert_eq!(bits.check(), Err(Error { bit: 16, message: "the data is cut short" }));
}
