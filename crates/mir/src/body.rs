//! The blocks and instructions of a machine function.

use std::mem;

use irscore_ir::tables::features;

use crate::error::Fault;
use crate::keys::{self, Dialect};
use crate::operand::is_mark;
use crate::scanner::{Class, Scanner};
use crate::thing::Operand;
use crate::thing::{Instruction, Thing, Visit};

/// The numbers that a function gives to things of one sort.
pub(crate) struct Ids {
    /// Sorted, each with the offset of its definition.
    ids: Vec<(u32, usize)>,
    /// What a use writes before the number.
    prefix: &'static str,
}

impl Ids {
    pub fn new(
        ids: impl IntoIterator<Item = (u32, usize)>,
        prefix: &'static str,
    ) -> Result<Self, Fault> {
        let mut ids = Vec::from_iter(ids);
        ids.sort_unstable();
        match ids.array_windows().find(|[first, second]| first.0 == second.0) {
            Some(&[_, (id, at)]) => Err(Fault::new(at, format!("'{prefix}{id}' is defined twice"))),
            None => Ok(Self { ids, prefix }),
        }
    }

    #[inline]
    pub fn require(&self, id: u32, offset: usize) -> Result<(), Fault> {
        let in_place = self.ids.get(id as usize).is_some_and(|it| it.0 == id);
        if in_place || self.ids.binary_search_by_key(&id, |it| it.0).is_ok() {
            return Ok(());
        }
        Err(Fault::new(offset, format!("'{}{id}' is not defined", self.prefix)))
    }
}

#[inline]
pub(crate) fn number(digits: &[u8], radix: u32) -> Option<u32> {
    digits.first()?;
    digits.iter().try_fold(0u32, |number, &digit| {
        number.checked_mul(radix)?.checked_add(char::from(digit).to_digit(radix)?)
    })
}

pub(crate) struct Reader<'a, 'd> {
    pub scanner: Scanner<'a>,
    pub stack: Ids,
    pub fixed_stack: Ids,
    /// A block may be used before it is defined.
    pub block_uses: Vec<(u32, usize)>,
    dialect: &'d mut Dialect,
}

/// Reads a body whose function has these stack objects and fixed stack objects.
pub(crate) fn read(
    text: &[u8],
    [stack, fixed_stack]: [Ids; 2],
    dialect: &mut Dialect,
    mut visit: impl Visit,
) -> Result<(), Fault> {
    let scanner = Scanner::new(text);
    let mut reader = Reader { scanner, stack, fixed_stack, block_uses: Vec::new(), dialect };
    let (mut blocks, mut instruction) = (Vec::new(), Instruction::default());
    while reader.scanner.skip_line_breaks() {
        let start = reader.scanner.offset;
        blocks.push((reader.label()?, start));
        visit(start..reader.scanner.consumed, Thing::Block);
        reader.lists(&mut visit)?;
        reader.instructions(&mut instruction, &mut visit)?;
    }
    let blocks = Ids::new(blocks, "%bb.")?;
    reader.block_uses.iter().try_for_each(|&(id, offset)| blocks.require(id, offset))
}

impl<'a> Reader<'a, '_> {
    /// The next token if it is a word or a number. A physical register is neither.
    #[inline(always)]
    pub fn keyword(&self) -> &'a [u8] {
        if matches!(self.scanner.peek(), b'$' | b'%') { b"" } else { self.scanner.word() }
    }

    fn at_label(&self) -> bool {
        self.scanner.rest().starts_with(b"bb.")
    }

    /// Reads `bb.0.name (attributes):`, and returns the number.
    fn label(&mut self) -> Result<u32, Fault> {
        let id = self.at_label().then(|| number(self.scanner.run(3, Class::Digit), 10)).flatten();
        let id = id.ok_or_else(|| self.scanner.expected("a block's label, such as 'bb.0:'"))?;
        self.scanner.name(0)?;
        self.scanner.parentheses()?;
        self.scanner.expect(b':', "':' after the label")?;
        Ok(id)
    }

    /// Reads the lines of `successors:` and `liveins:` that start a block.
    fn lists(&mut self, visit: &mut impl Visit) -> Result<(), Fault> {
        while self.scanner.skip_line_breaks() {
            let (word, thing) = match self.keyword() {
                word @ b"successors" => (word, Thing::Successor),
                word @ b"liveins" => (word, Thing::LiveIn),
                _ => break,
            };
            self.scanner.advance(word.len());
            self.scanner.expect(b':', "':'")?;
            while self.scanner.peek() != b'\n' {
                let start = self.scanner.offset;
                match thing {
                    Thing::Successor => self.successor()?,
                    _ => self.marked_register(b"", false).map(drop)?,
                }
                visit(start..self.scanner.consumed, thing);
                if self.scanner.peek() != b'\n' {
                    self.scanner.expect(b',', "','")?;
                }
            }
        }
        Ok(())
    }

    fn successor(&mut self) -> Result<(), Fault> {
        if !(self.scanner.rest().starts_with(b"%bb.") && self.numbered_or_named()?) {
            return Err(self.scanner.expected("a block, such as '%bb.1'"));
        }
        self.scanner.parentheses().map(drop)
    }

    /// Reads up to the next label, each instruction in turn over `it`.
    fn instructions(
        &mut self,
        it: &mut Instruction<'a>,
        visit: &mut impl Visit,
    ) -> Result<(), Fault> {
        let mut open_bundle = None;
        while self.scanner.skip_line_breaks() && !self.at_label() {
            let start = self.scanner.offset;
            if open_bundle.is_some() && self.scanner.eat(b'}') {
                if it.opens_bundle {
                    return Err(Fault::new(start, "this bundle is empty"));
                }
                open_bundle = None;
                continue;
            }
            let mut operands = mem::take(&mut it.operands);
            operands.clear();
            *it = Instruction { operands, is_bundled: open_bundle.is_some(), ..Default::default() };
            self.instruction(it)?;
            let end = self.scanner.offset;
            it.opens_bundle = self.scanner.eat(b'{');
            if it.opens_bundle && open_bundle.replace(end).is_some() {
                return Err(Fault::new(end, "a bundle cannot hold another"));
            }
            visit(start..self.scanner.consumed, Thing::Instruction(it));
        }
        open_bundle.map_or(Ok(()), |at| Err(Fault::new(at, "this '{' is not closed in its block")))
    }

    /// Reads `[registers =] [flags] OPCODE [operands] [trailers] [:: memory operands]`.
    #[inline(always)]
    fn instruction(&mut self, it: &mut Instruction<'a>) -> Result<(), Fault> {
        let mut word = self.keyword();
        if matches!(self.scanner.peek(), b'$' | b'%') || word == b"_" || is_mark(word) {
            loop {
                it.operands.push(self.marked_register(word, true)?);
                let more = self.scanner.eat(b',');
                word = self.keyword();
                if !more || self.scanner.peek() == b'=' {
                    break;
                }
            }
            self.scanner.expect(b'=', "'='")?;
            word = self.keyword();
        }

        while let Some(releases) = keys::flag(word) {
            self.dialect.admit(word, self.scanner.offset, releases);
            it.has_flags = true;
            self.scanner.advance(word.len());
            word = self.keyword();
        }
        if !word.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_') {
            return Err(self.scanner.expected("an opcode"));
        }
        it.opcode = word;
        self.scanner.advance(word.len());

        while !self.at_end_of_operands() {
            let word = self.keyword();
            if let Some(releases) = keys::trailer(word) {
                self.dialect.admit(word, self.scanner.offset, releases);
                self.scanner.advance(word.len());
                self.symbol()?;
                it.has_debug_location |= word == b"debug-location";
                it.trailers += u64::from(word != b"debug-location");
            } else if it.has_debug_location || it.trailers > 0 {
                return Err(self.scanner.expected("no operand after a trailer"));
            } else if it.opcode.starts_with(b"INLINEASM") && keys::describes_asm(word) {
                self.dialect.admit(word, self.scanner.offset, features::NAMED_ASM_FLAGS);
                it.operands.push(self.asm_flags()?);
            } else {
                it.operands.push(self.operand(word)?);
            }
            if !self.scanner.eat(b',') && !self.at_end_of_operands() {
                return Err(self.scanner.expected("','"));
            }
        }
        if self.scanner.peek() == b':' {
            self.memory_operands(it)?;
        }
        Ok(())
    }

    /// Reads words such as `reguse:GR32 tiedto:$0`, which together stand for one number.
    #[cold]
    fn asm_flags(&mut self) -> Result<Operand, Fault> {
        while self.scanner.peek() != b',' && !self.at_end_of_operands() {
            self.scanner.eat(b':');
            self.scanner.name(0)?;
        }
        Ok(Operand::Other)
    }

    #[inline(always)]
    fn at_end_of_operands(&self) -> bool {
        match self.scanner.peek() {
            b':' => self.scanner.rest().starts_with(b"::"),
            next => matches!(next, b'\n' | b'{'),
        }
    }

    fn memory_operands(&mut self, it: &mut Instruction) -> Result<(), Fault> {
        self.scanner.advance(2);
        while self.scanner.parentheses()? {
            it.memory_operands += 1;
            if !self.scanner.eat(b',') {
                break;
            }
        }
        match self.scanner.peek() {
            b'\n' | b'{' => Ok(()),
            _ => Err(self.scanner.expected("memory operands in parentheses, between commas")),
        }
    }
}
