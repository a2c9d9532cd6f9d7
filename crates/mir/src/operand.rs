//! The operands of an instruction.

use crate::body::{Reader, number};
use crate::error::Fault;
use crate::scanner::Class;
use crate::thing::Operand;

/// The marks that may come before a register.
#[inline(always)]
pub(crate) fn is_mark(word: &[u8]) -> bool {
    matches!(word, b"implicit" | b"implicit-def" | b"def" | b"dead" | b"killed" | b"undef")
        || matches!(word, b"internal" | b"early-clobber" | b"debug-use" | b"renamable")
}

/// The types that a constant may have.
fn is_type(word: &[u8]) -> bool {
    match word {
        [b'i' | b's' | b'p', width @ ..] if number(width, 10).is_some() => true,
        b"half" | b"bfloat" | b"float" | b"double" | b"x86_fp80" | b"fp128" | b"ppc_fp128" => true,
        _ => false,
    }
}

/// How many parts, separated by commas, a directive of `CFI_INSTRUCTION` has.
fn cfi_parts(word: &[u8]) -> Option<usize> {
    Some(match word {
        b"remember_state" | b"restore_state" | b"window_save" => 0,
        b"negate_ra_sign_state" | b"negate_ra_sign_state_with_pc" => 0,
        b"same_value" | b"restore" | b"undefined" => 1,
        b"def_cfa_register" | b"def_cfa_offset" | b"adjust_cfa_offset" => 1,
        b"offset" | b"rel_offset" | b"def_cfa" | b"register" => 2,
        b"llvm_def_aspace_cfa" => 3,
        _ => return None,
    })
}

impl Reader<'_, '_> {
    /// Reads an operand, whose first token is `word` if it is a word at all.
    #[inline(always)]
    pub fn operand(&mut self, word: &[u8]) -> Result<Operand, Fault> {
        match self.scanner.peek() {
            b'$' => self.register(false),
            b'%' => match self.numbered_or_named()? {
                true => self.offset(),
                false => self.register(false),
            },
            b'0'..=b'9' | b'-' | b'.' if word != b"-" => {
                self.scanner.advance(word.len());
                Ok(Operand::Other)
            }
            _ if word == b"_" || is_mark(word) => self.marked_register(word, false),
            _ => self.rare_operand(word),
        }
    }

    /// Reads a register and the marks before it, the first of which may be `word`.
    #[inline(always)]
    pub fn marked_register(&mut self, word: &[u8], mut is_def: bool) -> Result<Operand, Fault> {
        let mut word = word;
        while is_mark(word) {
            is_def |= matches!(word, b"def" | b"implicit-def");
            self.scanner.advance(word.len());
            word = self.keyword();
        }
        if word != b"_" && !matches!(self.scanner.peek(), b'$' | b'%') {
            return Err(self.scanner.expected("a register"));
        }
        self.register(is_def)
    }

    /// Reads `%0.sub_32bit:gr64(s64)` or as much of it as is there.
    #[inline(always)]
    fn register(&mut self, is_def: bool) -> Result<Operand, Fault> {
        let scanner = &mut self.scanner;
        let name = scanner.run(1, Class::Register);
        if name.is_empty() && scanner.peek() != b'_' {
            return Err(scanner.expected("a register"));
        }
        scanner.advance(1 + name.len());
        let mut operand = Operand::Register;
        if scanner.eat(b'.') {
            scanner.name(0)?;
            operand = if is_def { Operand::SubregisterDef } else { Operand::SubregisterUse };
        }
        if scanner.peek() == b':' && !scanner.rest().starts_with(b"::") {
            scanner.advance(1);
            scanner.name(0)?;
        }
        scanner.parentheses()?;
        Ok(operand)
    }

    /// Steps over a token that starts with `%` unless it is a register, and says whether it did.
    #[inline(always)]
    pub fn numbered_or_named(&mut self) -> Result<bool, Fault> {
        let scanner = &mut self.scanner;
        if !scanner.rest().get(1).is_some_and(u8::is_ascii_lowercase) {
            return Ok(false);
        }
        let kind = scanner.run(1, Class::Register);
        let skip = kind.len() + 2;
        if scanner.rest().get(skip - 1) != Some(&b'.') {
            return Ok(false);
        }
        let id = number(scanner.run(skip, Class::Digit), 10);
        match (kind, id) {
            (b"bb", Some(id)) => self.block_uses.push((id, scanner.offset)),
            (b"stack", Some(id)) => self.stack.require(id, scanner.offset)?,
            (b"fixed-stack", Some(id)) => self.fixed_stack.require(id, scanner.offset)?,
            (b"const" | b"jump-table", Some(_)) | (b"subreg" | b"ir" | b"ir-block", _) => {}
            _ => return Ok(false),
        }
        scanner.name(skip).map(|()| true)
    }

    fn rare_operand(&mut self, word: &[u8]) -> Result<Operand, Fault> {
        if !self.scanner.peek().is_ascii_alphabetic() && self.scanner.peek() != b'_' {
            self.symbol()?;
            return self.offset();
        }
        self.scanner.advance(word.len());
        if self.scanner.parentheses()? {
            return match word {
                b"CustomRegMask" => Ok(Operand::RegisterMask),
                b"target-flags" if self.scanner.word() != word => self.operand(self.keyword()),
                _ => self.offset(),
            };
        }
        if is_type(word) {
            self.scanner.name(0)?;
            // The sign of an exponent, as in `1.0e+00`.
            return self.offset();
        }
        let Some(parts) = cfi_parts(word).or((word == b"escape").then_some(usize::MAX)) else {
            return Ok(Operand::RegisterMask);
        };
        for part in 0..parts {
            if part > 0 && word == b"escape" && self.scanner.peek() != b',' {
                break;
            } else if part > 0 {
                self.scanner.expect(b',', "','")?;
            }
            self.scanner.name(0)?;
        }
        Ok(Operand::Other)
    }

    /// Reads `@global`, `&external`, `!metadata`, `<mcsymbol name>` or a number.
    pub fn symbol(&mut self) -> Result<(), Fault> {
        const MC_SYMBOL: &[u8] = b"<mcsymbol ";
        let scanner = &mut self.scanner;
        match scanner.peek() {
            b'@' | b'&' => scanner.name(1),
            b'0'..=b'9' => scanner.name(0),
            b'!' => {
                scanner.advance(1);
                scanner.name(0)?;
                scanner.parentheses().map(drop)
            }
            _ if scanner.rest().starts_with(MC_SYMBOL) => {
                // A temporary symbol is printed without a name.
                match scanner.rest().get(MC_SYMBOL.len()) {
                    Some(b'>') => scanner.advance(MC_SYMBOL.len()),
                    _ => scanner.name(MC_SYMBOL.len())?,
                }
                scanner.expect(b'>', "'>'")
            }
            _ => Err(scanner.expected("an operand")),
        }
    }

    /// Reads the `+ 4` that may end an operand which is no register.
    #[inline]
    fn offset(&mut self) -> Result<Operand, Fault> {
        if self.scanner.eat(b'+') || self.scanner.eat(b'-') {
            self.scanner.name(0)?;
        }
        Ok(Operand::Other)
    }
}
