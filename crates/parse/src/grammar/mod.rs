//! Tokens to a [`Draft`]: the union of every release's grammar, and the checks of LLVM's parser.

mod attribute;
mod constant;
mod data_layout;
mod debug_info;
mod entity;
mod expression;
mod function;
mod global;
mod instruction;
mod literal;
mod locals;
mod metadata;
mod recent;
mod schema;
mod scope;
mod skim;
mod syntax;
mod tokens;
mod types;
mod typing;

use std::fmt::Display;

use irscore_ir::raw::{Attachment, Body, ConstantId, Interned, NodeOperand, Slot, TypeId, Types};
use irscore_ir::{Name, Span};

use crate::draft::Draft;
use crate::failure::{Quoted, Result};
use crate::lex::{Kind, scan, text};
use crate::limits::MAX_NESTING;
use recent::Memory;
use scope::Scope;
use tokens::{Mismatch, Syntax, Tokens};

pub(crate) use scope::LocalName;

/// Reads entities into a draft.
pub(crate) struct Parser<'a> {
    tokens: Tokens<'a>,
    pub draft: Draft<'a>,
    /// Whether everything before the current entity has been read into `draft`.
    pub in_order: bool,
    keeps_code_spans: bool,
    depth: u32,
    recent: Memory,
    /// The function being read. Its pools are reused from one function to the next.
    body: Body,
    scope: Scope<'a>,
    /// The attachments of the instruction being read.
    attachments: Vec<Attachment>,
    /// Its details that are written between its operands, and recorded after them.
    details: Vec<Slot>,
    // Stacks of the members of whatever is being read, shared by all levels of nesting.
    type_stack: Vec<TypeId>,
    constant_stack: Vec<ConstantId>,
    operand_stack: Vec<NodeOperand>,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(draft: Draft<'a>, offset: u32, keeps_code_spans: bool) -> Self {
        Self {
            tokens: Tokens::at(draft.arena.source, offset),
            draft,
            in_order: true,
            keeps_code_spans,
            depth: 0,
            recent: Memory::default(),
            body: Body::default(),
            scope: Scope::default(),
            attachments: Vec::new(),
            details: Vec::new(),
            type_stack: Vec::new(),
            constant_stack: Vec::new(),
            operand_stack: Vec::new(),
        }
    }

    /// Where the next token starts.
    #[inline(always)]
    pub(crate) fn offset(&self) -> u32 {
        self.tokens.next.span.start()
    }

    #[inline(always)]
    pub(crate) fn seek(&mut self, offset: u32) {
        self.tokens = Tokens::at(self.tokens.source, offset);
    }

    /// Runs a nom parser at the current position.
    #[inline(always)]
    fn run<T>(&mut self, mut syntax: impl Syntax<'a, T>) -> Result<T> {
        match syntax.parse(self.tokens) {
            Ok((rest, value)) => {
                self.tokens = rest;
                Ok(value)
            }
            Err(nom::Err::Error(it) | nom::Err::Failure(it)) => {
                Err(it.into_failure(self.tokens.source))
            }
            Err(nom::Err::Incomplete(_)) => unreachable!("no parser here streams"),
        }
    }

    #[inline(always)]
    fn peek(&self) -> Kind {
        self.tokens.next.kind
    }

    #[inline(always)]
    fn at(&self, kind: impl Into<Kind>) -> bool {
        self.peek() == kind.into()
    }

    /// The span of the next token.
    #[inline(always)]
    fn here(&self) -> Span {
        self.tokens.next.span
    }

    /// The span from `start` to the end of the last token taken.
    #[inline(always)]
    fn since(&self, start: u32) -> Span {
        Span::new(start, self.tokens.consumed)
    }

    /// Takes the next token, which the caller has looked at.
    #[inline(always)]
    fn skip(&mut self) {
        self.tokens = self.tokens.advanced();
    }

    /// The same, and gives its text.
    #[inline(always)]
    fn bump(&mut self) -> &'a [u8] {
        let text = self.tokens.text();
        self.skip();
        text
    }

    /// Takes the next token if it is of this kind.
    #[inline(always)]
    fn eat(&mut self, kind: impl Into<Kind>) -> bool {
        matches!(self.run(tokens::flag(kind)), Ok(true))
    }

    #[inline(always)]
    fn expect(&mut self, kind: impl Into<Kind>) -> Result<()> {
        self.run(tokens::token(kind)).map(drop)
    }

    /// Refuses the next token.
    #[cold]
    fn expected<T>(&self, wanted: &'static str) -> Result<T> {
        Err(Mismatch::new(self.tokens.next, wanted).into_failure(self.tokens.source))
    }

    /// Reads items parted by commas up to `close`, which it takes. There may be none.
    #[inline(always)]
    fn list(&mut self, close: Kind, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if !self.at(close) {
            loop {
                item(self)?;
                if !self.eat(Kind::Comma) {
                    break;
                }
            }
        }
        self.expect(close)
    }

    /// Reads something that can contain itself.
    #[inline(always)]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return unsupported!(self.here(), "nesting is deeper than {MAX_NESTING} levels");
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// The number after the sigil of the next token, which it takes.
    #[inline(always)]
    fn sigil_number(&mut self) -> Result<u32> {
        let (first, end) = (self.offset() as usize + 1, self.here().end() as usize);
        let short = scan::short_number(self.tokens.source, first, end.wrapping_sub(first));
        let number = short.map_or_else(|| self.long_sigil_number(), Ok)?;
        self.skip();
        Ok(number)
    }

    #[cold]
    fn long_sigil_number(&self) -> Result<u32> {
        match text::decimal(&self.tokens.text()[1..]) {
            Some(number) => Ok(number),
            None => {
                malformed!(self.here(), "the number in {} is too large", self.quote(self.here()))
            }
        }
    }

    /// The name or number of the next token, a local or a global, which it takes.
    #[inline(always)]
    fn name(&mut self) -> Result<Name<'a>> {
        match self.peek() {
            Kind::LocalNumber | Kind::GlobalNumber => self.sigil_number().map(Name::from_number),
            _ => Ok(Name::from_text(text::unquote(&self.bump()[1..]))),
        }
    }

    #[inline(always)]
    fn interned(&mut self) -> &mut Interned<'a> {
        &mut self.draft.arena.interned
    }

    #[inline(always)]
    fn types(&self) -> &Types<'a> {
        &self.draft.arena.interned.types
    }

    /// The text of `span`, for a message. It is not looked up unless that is written.
    #[inline(always)]
    fn quote(&self, span: Span) -> impl Display + use<'a> {
        let source = self.tokens.source;
        std::fmt::from_fn(move |f| Quoted(&source[span.range()]).fmt(f))
    }

    fn quote_type(&self, ty: TypeId) -> Quoted<String> {
        Quoted(self.draft.arena.interned.type_text(ty, 32))
    }

    /// Notes syntax that came with the release `since`, if the chosen one is older.
    #[inline(always)]
    fn introduced(&mut self, since: u32, span: Span, what: impl Display) {
        if self.draft.arena.release.major() < since {
            self.draft.note_unreadable(span, &what, "newer than");
        }
    }

    /// Takes and notes a word that no modelled release has here, if it is next.
    #[inline(always)]
    fn upcoming_word(&mut self, word: impl Into<Kind>) {
        let span = self.here();
        if self.eat(word) {
            self.introduced(UPCOMING, span, format_args!("{} in this place", self.quote(span)));
        }
    }

    /// Notes syntax that went after the release `last`, if the chosen one is newer.
    fn retired(&mut self, last: u32, span: Span, what: impl Display) {
        if self.draft.arena.release.major() > last {
            self.draft.note_unreadable(span, &what, "gone from");
        }
    }
}

/// The first release after those that are modelled.
const UPCOMING: u32 = 23;
