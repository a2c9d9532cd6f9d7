//! Fast paths for the commonest lines, when they are laid out exactly as LLVM prints them.
//!
//! Such lines are so regular that they can be read straight from the bytes, without tokens. A fast
//! path makes every check that the grammar makes, and refuses nothing: at the first surprise it
//! leaves the whole line to the grammar. So until the line is done it may do only what can be done
//! twice, such as interning a constant or marking a name as used. It may not add a node.

mod body;
mod bytes;
mod call;
mod instruction;
mod metadata;
mod operand;
mod record;

use super::Parser;
use super::tokens::Tokens;
use crate::failure::Result;
use bytes::Bytes;

impl<'a> Parser<'a> {
    /// The text from the next token on.
    #[inline(always)]
    fn bytes(&self) -> Bytes<'a> {
        Bytes(&self.tokens.source[self.offset() as usize..])
    }

    #[inline(always)]
    fn offset_of(&self, text: Bytes<'_>) -> u32 {
        (text.0.as_ptr().addr() - self.tokens.source.as_ptr().addr()) as u32
    }

    /// Hands back to the grammar: where the last whole line ended, or else at `start` without
    /// lexing again.
    #[inline(always)]
    fn resume(&mut self, start: Tokens<'a>, done: Option<u32>) {
        match done {
            Some(offset) => self.seek(offset),
            None => self.tokens = start,
        }
    }

    /// Lets the grammar read one thing. It must start here, or its span would take in white space.
    #[inline(always)]
    fn defer<T>(
        &mut self,
        text: &mut Bytes<'a>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Option<T> {
        let start = self.offset_of(*text);
        self.seek(start);
        (self.offset() == start).then_some(())?;
        let value = read(self).ok()?;
        *text = Bytes(&self.tokens.source[self.tokens.consumed as usize..]);
        Some(value)
    }
}
