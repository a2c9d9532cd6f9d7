//! The lines of a function's body, and what lies between them.

use irscore_ir::raw::Instruction;
use irscore_ir::{Opcode, Span};

use super::Bytes;
use crate::failure::Result;
use crate::grammar::{LocalName, Parser};
use crate::lex::{self, Keyword, Kind, search};

/// An instruction whose slots are recorded.
struct Line<'a> {
    name: Option<(LocalName, Span)>,
    instruction: Instruction,
    /// The text from the first token after it.
    next: Bytes<'a>,
}

impl<'a> Parser<'a> {
    /// Reads as many lines of a body as it can. Gives whether the last one ended a block.
    #[inline(never)]
    pub(in crate::grammar) fn skim_code(&mut self) -> Result<bool> {
        let (mut text, tokens) = (self.bytes(), self.tokens);
        let mut done = None;
        let is_terminated = loop {
            let (start, first_slot) = (self.offset_of(text), self.body.slots.len());
            if text.peek() == Some(b'#') {
                let Some(()) = text.lend(|text| self.skim_debug_record(text)) else { break false };
                done = Some(self.offset_of(text));
                let Some(next) = next_line(text) else { break false };
                text = next;
            } else if let Some(Line { name, instruction, next }) = self.skim_line(&mut text) {
                let span = Span::new(start, self.offset_of(text));
                self.add_instruction(name, instruction, span)?;
                done = Some(span.end());
                text = next;
                if instruction.opcode.is_terminator() {
                    let Some((name, label)) = self.skim_label(&mut text) else { break true };
                    self.begin_block(Some((name, label)), label)?;
                    done = Some(label.end());
                    let Some(next) = next_line(text) else { break false };
                    text = next;
                }
            } else {
                self.body.slots.truncate(first_slot);
                self.body.slot_spans.truncate(first_slot);
                self.type_stack.clear();
                self.details.clear();
                break false;
            }
        };
        self.resume(tokens, done);
        Ok(is_terminated)
    }

    #[inline(always)]
    fn skim_line(&mut self, text: &mut Bytes<'a>) -> Option<Line<'a>> {
        let mut name = None;
        if text.peek()? == b'%' {
            name = Some(self.skim_local_name(text)?);
            text.require(" = ")?;
        }
        let instruction = self.skim_instruction(text)?;
        let has_attachments = text.peek()? == b',';
        if has_attachments {
            self.skim_attachments(text)?;
        }
        let next = next_line(*text)?;
        let has_ended = has_attachments || !is_open_ended(instruction) || starts_line(next);
        has_ended.then_some(Line { name, instruction, next })
    }

    /// A label, and the comment after it.
    #[inline(always)]
    fn skim_label(&self, text: &mut Bytes<'a>) -> Option<(LocalName, Span)> {
        let start = self.offset_of(*text);
        let name = self.skim_bare_name(text)?;
        text.require(":")?;
        let label = Span::new(start, self.offset_of(*text));
        text.advance(search::space_run(text.0))?;
        if text.peek()? == b';' {
            text.comment()?;
        }
        Some((name, label))
    }
}

/// From the end of a line, the start of the next token, if that could start a line of a body.
#[inline(always)]
fn next_line(mut text: Bytes<'_>) -> Option<Bytes<'_>> {
    let mut indented = text;
    if indented.eat("\n  ") && matches!(indented.peek()?, b'%' | b'a'..=b'z') {
        return Some(indented);
    }
    text.require("\n")?;
    text.eat("\n");
    // rustc says in a comment what each call calls.
    if text.peek()? == b';' {
        text.comment()?;
        text.require("\n")?;
    }
    _ = text.eat("    ") || text.eat("  ");
    let first = text.peek()?;
    (first.is_ascii_alphanumeric() || matches!(first, b'%' | b'#' | b'}' | b'"' | b'_' | b'.'))
        .then_some(text)
}

/// Whether anything but a comma could be more of this instruction: an attribute, a clause, or the
/// suffix of a type.
#[inline(always)]
fn is_open_ended(Instruction { opcode, .. }: Instruction) -> bool {
    matches!(opcode, Opcode::Call | Opcode::LandingPad | Opcode::Ret) || opcode.is_cast()
}

/// Whether the token at `text` cannot be more of the instruction before it.
#[inline(always)]
fn starts_line(text: Bytes<'_>) -> bool {
    matches!(text.peek(), Some(b'%' | b'}'))
        || matches!(
            lex::token_at(text.0, 0).kind,
            Kind::Opcode(_) | Kind::Keyword(Keyword::Tail) | Kind::DebugRecord | Kind::Label
        )
}
