//! Text to calls of a [`Builder`]: the union of every release's grammar.
//!
//! Each production is written once. Those that run for every instruction or node are methods that
//! test for the commonest spelling first. The rest are nom parsers over the same cursor, in
//! `syntax`.

mod attribute;
mod combinators;
mod constant;
mod debug_info;
mod debug_values;
mod entity;
mod finish;
mod function;
mod global;
mod instruction;
mod literal;
mod locals;
mod metadata;
mod node_definition;
mod phrases;
mod scope;
mod syntax;
mod types;

use std::borrow::Cow;

use foldhash::HashMap;
use irscore_builder::limits::MAX_NESTING;
use irscore_builder::{Builder, Operand, Recent, Result};
use irscore_ir::raw::{
    self, Attribute, AttributeListId, AttributeSetId, ComdatId, ConstantId, NodeValue, PackedSlot,
    StringId, TypeId,
};
use irscore_ir::{Name, Span, Version};

use crate::lex::{Cursor, Lookahead, PrefixTable, search, text};
use combinators::{Mismatch, Syntax, Wanted};
use finish::Labels;
use phrases::Phrases;
use scope::Scope;

/// Reads entities into a builder.
pub(crate) struct Parser<'a> {
    input: Cursor<'a>,
    pub builder: Builder<'a>,
    type_names: HashMap<Name<'a>, TypeId>,
    comdat_names: HashMap<Cow<'a, [u8]>, ComdatId>,
    next_global_number: u64,
    labels: Labels<'a>,
    /// The locals of the function being read.
    scope: Scope<'a>,
    depth: u32,
    stacks: Stacks,
    /// Short arrays, structs and vectors.
    recent_types: PrefixTable<TypeId, 8, 64>,
    /// The kinds of attachment, each with the start of its node, as in `dbg !`.
    recent_kinds: PrefixTable<StringId, 5, 64>,
    /// The attributes of calls in a summary, by their group and their number.
    recent_lists: Recent<AttributeListId, 64>,
    /// The attributes of parameters and of results, and how many they are.
    known_attributes: Phrases<(AttributeSetId, u32)>,
    /// The addresses of globals.
    known_globals: Phrases<ConstantId>,
    /// Tags, flags and the like in debug info.
    known_words: Phrases<NodeValue>,
    /// The expressions of debug records.
    known_expressions: Phrases<PackedSlot>,
}

/// The members of whatever is being read. What can nest pushes its own on top, and pops them.
#[derive(Default)]
struct Stacks {
    types: Vec<TypeId>,
    constants: Vec<ConstantId>,
    operands: Vec<Operand>,
    blocks: Vec<PackedSlot>,
    indices: Vec<(u32, Span)>,
    attributes: Vec<Attribute>,
    attribute_sets: Vec<AttributeSetId>,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(builder: Builder<'a>, offset: u32) -> Self {
        Self {
            input: Cursor::new(builder.arena.source, offset),
            builder,
            type_names: HashMap::default(),
            comdat_names: HashMap::default(),
            next_global_number: 0,
            labels: Labels::default(),
            scope: Scope::default(),
            depth: 0,
            stacks: Stacks::default(),
            recent_types: PrefixTable::new(TypeId::VOID),
            recent_kinds: PrefixTable::new(StringId::new(0)),
            recent_lists: Recent::default(),
            known_attributes: Phrases::default(),
            known_globals: Phrases::default(),
            known_words: Phrases::default(),
            known_expressions: Phrases::default(),
        }
    }

    /// A parser for another thread, which knows what this one has read.
    pub(crate) fn fork(&self) -> Self {
        let (type_names, comdat_names) = (self.type_names.clone(), self.comdat_names.clone());
        Self { type_names, comdat_names, ..Self::new(self.builder.fork(), self.offset()) }
    }

    /// Takes in what `forks` read, unless they disagree.
    pub(crate) fn merge(mut self, forks: Vec<Self>) -> Option<Self> {
        let builders = forks.into_iter().map(|fork| {
            self.labels.append(fork.labels);
            fork.builder
        });
        self.builder.merge(builders.collect())?;
        Some(self)
    }

    /// Where the next token starts.
    #[inline(always)]
    pub(crate) fn offset(&self) -> u32 {
        self.input.offset()
    }

    /// Skips to a token elsewhere.
    pub(crate) fn seek(&mut self, offset: u32) {
        self.input = Cursor::new(self.input.source, offset);
        self.builder.is_out_of_order = true;
    }

    /// Runs a nom parser at the current position.
    #[inline(always)]
    fn run<T>(&mut self, mut syntax: impl Syntax<'a, T>) -> Result<T> {
        match syntax.parse(self.input) {
            Ok((rest, value)) => {
                self.input = rest;
                Ok(value)
            }
            Err(nom::Err::Error(it) | nom::Err::Failure(it)) => it.refuse(self.input.source),
            Err(nom::Err::Incomplete(_)) => unreachable!("no parser here streams"),
        }
    }

    #[inline(always)]
    fn peek(&self) -> u8 {
        self.input.peek()
    }

    #[inline(always)]
    fn at(&self, spelling: &str) -> bool {
        self.input.at(spelling)
    }

    #[inline(always)]
    fn eat(&mut self, spelling: &str) -> bool {
        self.input.eat(spelling)
    }

    #[inline(always)]
    fn eat_rare(&mut self, spelling: &str) -> bool {
        self.input.eat_rare(spelling)
    }

    #[inline(always)]
    fn expect(&mut self, spelling: &'static str) -> Result<()> {
        if self.eat(spelling) { Ok(()) } else { self.refuse(Wanted::Token(spelling)) }
    }

    /// Takes a token of `len` bytes that a space mostly follows, and gives its span.
    #[inline(always)]
    fn take(&mut self, len: usize) -> Span {
        let start = self.offset();
        self.input.advance_spaced(len);
        Span::new(start, start + len as u32)
    }

    /// The span from `start` to the end of the last token taken.
    #[inline(always)]
    fn since(&self, start: u32) -> Span {
        self.input.since(start)
    }

    /// Refuses the next token for not being the thing that is `wanted`.
    #[cold]
    fn expected<T>(&self, wanted: &'static str) -> Result<T> {
        self.refuse(Wanted::Thing(wanted))
    }

    #[cold]
    fn refuse<T>(&self, wanted: Wanted) -> Result<T> {
        Mismatch { offset: self.offset(), wanted }.refuse(self.input.source)
    }

    /// Reads items parted by commas up to `close`, which it takes. There may be none.
    #[inline(always)]
    fn list(
        &mut self,
        close: &'static str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if !self.at(close) {
            loop {
                item(self)?;
                if !self.eat(",") {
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
            return unsupported!(self.input.here(), "nesting is deeper than {MAX_NESTING} levels");
        }
        self.depth += 1;
        let result = raw::deeper(self.depth, || read(self));
        self.depth -= 1;
        result
    }

    /// Takes a number that has no sign and fits a `T`.
    #[inline(always)]
    fn unsigned<T: From<u32> + TryFrom<u64>>(&mut self, wanted: &'static str) -> Result<T> {
        match self.input.eat_digits() {
            Some(value) => Ok(value.into()),
            None => self.any_unsigned(wanted),
        }
    }

    #[inline(never)]
    fn any_unsigned<T: TryFrom<u64>>(&mut self, wanted: &'static str) -> Result<T> {
        self.run(combinators::unsigned(wanted))
    }

    /// Takes the next token if it is a sigil and a number, and gives the number.
    #[inline(always)]
    fn sigil_number(&mut self) -> Result<Option<u32>> {
        if self.input.is_digit_after(1) { self.digits_after_sigil().map(Some) } else { Ok(None) }
    }

    #[inline(never)]
    fn digits_after_sigil(&mut self) -> Result<u32> {
        if let Some((number, rest)) = self.input.after_sigil().and_then(Lookahead::few_digits) {
            self.input.catch_up(rest, "");
            return Ok(number);
        }
        match self.input.digits(1) {
            Some((number, len)) if let Ok(number) = u32::try_from(number) => {
                self.input.advance(len);
                Ok(number)
            }
            _ => {
                let span = self.input.here();
                malformed!(span, "the number in {} is too large", self.builder.quote(span))
            }
        }
    }

    /// Takes a name or a number after `sigil`.
    #[inline(always)]
    fn name(&mut self, sigil: u8, wanted: &'static str) -> Result<Name<'a>> {
        if self.peek() != sigil {
            return self.expected(wanted);
        }
        if let Some(number) = self.sigil_number()? {
            return Ok(Name::from_number(number));
        }
        let rest = &self.input.rest()[1..];
        let plain = || search::plain_name(rest).map(|len| (rest[..len].into(), len));
        let Some((name, len)) = text::string(rest).or_else(plain) else {
            return self.expected(wanted);
        };
        self.input.advance(1 + len);
        Ok(Name::from_text(name))
    }

    /// Takes a string, and gives its plain bytes.
    fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        self.input.string().map_or_else(|| self.expected("a string"), |it| Ok(text::unescape(it)))
    }

    fn interned_string(&mut self) -> Result<StringId> {
        self.string().map(|string| self.builder.interned().strings.intern(string))
    }

    /// The text from `start` to the end of the last token taken.
    fn text_since(&self, start: u32) -> &'a [u8] {
        &self.input.source[self.since(start).range()]
    }

    /// Notes the text since `start`, if the chosen release is older than `since`.
    #[inline(always)]
    fn introduced(&mut self, since: Version, start: u32) {
        if self.builder.version() < since {
            self.note_newer(since, self.since(start));
        }
    }

    #[cold]
    fn note_newer(&mut self, since: Version, span: Span) {
        self.builder.introduced(since, span, self.builder.quote(span));
    }
}
