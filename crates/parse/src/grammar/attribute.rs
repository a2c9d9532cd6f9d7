//! Attributes and attribute groups.

use irscore_builder::Result;
use irscore_ir::Version::*;
use irscore_ir::raw::{
    Align, Attribute, AttributeKey, AttributeListId, AttributeSetId, AttributeValue, TypeId,
};
use irscore_ir::tables::attribute::{Argument, AttributeKind, Position};
use irscore_ir::tables::features;
use nom::Parser as _;
use nom::combinator::opt;

use super::combinators::{
    Mismatch, Wanted, anything_in_parentheses, commas, introduced_by, parenthesised, string,
    unsigned,
};
use super::{Parser, syntax};
use crate::lex::Word;

impl Parser<'_> {
    /// The attributes of a parameter or a result, and how many they are.
    #[inline(always)]
    pub(super) fn attribute_set(&mut self, position: Position) -> Result<(AttributeSetId, u32)> {
        let is_type = position == Position::Result && self.input.at_plain_type();
        if is_type || !matches!(self.peek(), b'a'..=b'z' | b'"') {
            return Ok((AttributeSetId::EMPTY, 0));
        }
        self.some_attribute_set(position)
    }

    #[inline(never)]
    fn some_attribute_set(&mut self, position: Position) -> Result<(AttributeSetId, u32)> {
        let phrase = self.phrase(*b"%@,", position as u8);
        self.remembering(
            phrase,
            |parser| &mut parser.known_attributes,
            |parser| {
                parser.some_attributes(position)?;
                if parser.stacks.attributes.is_empty() {
                    return Ok((AttributeSetId::EMPTY, 0));
                }
                let set = parser.builder.attribute_set(&mut parser.stacks.attributes, position);
                Ok((set, parser.builder.interned().attributes.sets[set].len() as u32))
            },
        )
    }

    /// Reads the attributes of a call's result or argument, and gives how many are left out of
    /// the sets on the stack, as all are in a summary.
    #[inline(always)]
    pub(super) fn call_site_attributes(&mut self, position: Position) -> Result<u32> {
        let (set, count) = self.attribute_set(position)?;
        if !self.builder.is_full() {
            return Ok(count);
        }
        self.stacks.attribute_sets.push(set);
        Ok(0)
    }

    /// Reads the attributes of a function, a call or a variable as a whole. Gives their list, with
    /// the sets of the other positions, which it pops, or with the count that is `left_out`.
    #[inline(always)]
    pub(super) fn attribute_list(&mut self, left_out: u32) -> Result<AttributeListId> {
        if let Some((number, rest)) =
            self.input.lookahead().and_then(|it| it.skip("#")?.three_digits())
        {
            self.input.skip_to(rest.offset());
            self.push_group(number);
        }
        // What follows most calls is the next instruction.
        if matches!(self.peek(), b'a'..=b'z' | b'"' | b'#') && self.input.common_opcode().is_none()
        {
            self.some_attributes(Position::Function)?;
        }
        // Nearly every call in a summary has only a count, and one group or none.
        let group = match (&self.stacks.attributes[..], &self.stacks.attribute_sets[..]) {
            ([], []) if left_out == 0 => return Ok(AttributeListId::EMPTY),
            ([], []) => u64::MAX,
            ([Attribute { key: AttributeKey::Group(number), .. }], []) => u64::from(*number),
            _ => return Ok(self.intern_attribute_list(left_out)),
        };
        let key = u128::from(group) << u64::BITS | u128::from(left_out);
        let list = self.recent_lists.get(key).unwrap_or_else(|| {
            let list = self.intern_attribute_list(left_out);
            self.recent_lists.set(key, list)
        });
        self.stacks.attributes.clear();
        Ok(list)
    }

    #[inline(never)]
    fn intern_attribute_list(&mut self, left_out: u32) -> AttributeListId {
        let function = self.builder.attribute_set(&mut self.stacks.attributes, Position::Function);
        let attributes = &mut self.builder.interned().attributes;
        let list = match left_out {
            0 => attributes.list(function, &self.stacks.attribute_sets),
            _ => attributes.counted(function, left_out),
        };
        self.stacks.attribute_sets.clear();
        list
    }

    /// Pushes the attributes that are next.
    #[inline(never)]
    fn some_attributes(&mut self, position: Position) -> Result<()> {
        loop {
            let (key, value) = match self.peek() {
                b'a'..=b'z' if let (Word::Attribute(kind), len) = self.input.word() => {
                    let Some(value) = self.keyword_attribute(kind, len, position)? else {
                        continue;
                    };
                    (AttributeKey::Keyword(kind), value)
                }
                b'#' if position == Position::Function
                    && let Some(number) = self.sigil_number()? =>
                {
                    self.push_group(number);
                    continue;
                }
                b'"' => self.string_attribute()?,
                _ => return Ok(()),
            };
            self.stacks.attributes.push(Attribute { key, value });
        }
    }

    #[inline(always)]
    fn push_group(&mut self, number: u32) {
        let place = AttributeValue::Number(self.stacks.attributes.len() as u64);
        self.stacks.attributes.push(Attribute { key: AttributeKey::Group(number), value: place });
    }

    fn string_attribute(&mut self) -> Result<(AttributeKey, AttributeValue)> {
        let (key, value) = self.run((string, introduced_by("=", string)))?;
        let strings = &mut self.builder.interned().strings;
        let value =
            value.filter(|it| !it.is_empty()).map(|it| AttributeValue::String(strings.intern(it)));
        Ok((AttributeKey::String(strings.intern(key)), value.unwrap_or(AttributeValue::None)))
    }

    /// Reads a keyword of `len` bytes and its argument, which may cancel the attribute.
    #[inline(always)]
    fn keyword_attribute(
        &mut self,
        kind: AttributeKind,
        len: usize,
        position: Position,
    ) -> Result<Option<AttributeValue>> {
        let span = self.take(len);
        if !kind.suits(position) {
            let place = match position {
                Position::Function => "a function",
                Position::Parameter => "a parameter",
                Position::Result => "a result",
            };
            return malformed!(span, "'{kind}' does not apply to {place}");
        }
        self.introduced(kind.since_in(position), span.start());
        Ok(Some(match kind.argument() {
            Argument::None => AttributeValue::None,
            Argument::Alignment => {
                let is_enclosed = self.eat("(");
                _ = is_enclosed || self.eat("=");
                let align = self.alignment_value()?;
                is_enclosed.then(|| self.expect(")")).transpose()?;
                AttributeValue::Number(align.bytes())
            }
            Argument::Count => {
                self.expect("(")?;
                let bytes = self.unsigned("a number")?;
                self.expect(")")?;
                ensure!(bytes > 0, self.since(span.start()), "'{kind}' needs at least one byte");
                AttributeValue::Number(bytes)
            }
            _ => return self.rare_argument(kind, span.start()),
        }))
    }

    /// An alignment in bytes.
    #[inline(always)]
    pub(super) fn alignment_value(&mut self) -> Result<Align> {
        let (offset, digit) = (self.offset(), self.peek().wrapping_sub(b'0'));
        if matches!(digit, 1 | 2 | 4 | 8) && self.input.eat_whole(1) {
            return Ok(Align(digit.trailing_zeros() as u8));
        }
        self.any_alignment_value(offset)
    }

    #[inline(never)]
    fn any_alignment_value(&mut self, offset: u32) -> Result<Align> {
        const WANTED: &str = "an alignment: a power of two up to 2^32";
        let mismatch = Mismatch { offset, wanted: Wanted::Thing(WANTED) };
        Align::from_bytes(self.unsigned(WANTED)?)
            .map_or_else(|| mismatch.refuse(self.input.source), Ok)
    }

    /// What follows the keyword at `keyword`.
    #[inline(never)]
    fn rare_argument(
        &mut self,
        kind: AttributeKind,
        keyword: u32,
    ) -> Result<Option<AttributeValue>> {
        use AttributeValue::Number;
        let start = self.offset();
        let pack = |high: u32, low: u32| Number(u64::from(high) << 32 | u64::from(low));
        let value = match kind.argument() {
            Argument::Captures => Some(Number(self.run(syntax::captures)?)),
            Argument::AllocKind => Some(Number(self.run(syntax::alloc_kinds)?)),
            Argument::FloatClasses => Some(Number(self.run(syntax::float_classes)?)),
            Argument::UnwindTable => Some(Number(self.run(syntax::unwind_table)?)),
            Argument::Type | Argument::Range => Some(self.typed_argument(kind)?),
            Argument::AllocSize => {
                let (size, count) = self.run(syntax::one_or_two_numbers)?;
                ensure!(
                    count != Some(size),
                    self.since(keyword),
                    "'{kind}' names one parameter twice"
                );
                Some(pack(size, count.unwrap_or(u32::MAX)))
            }
            Argument::VScaleRange => match self.run(syntax::one_or_two_numbers)? {
                (0, None | Some(0)) => return Ok(None),
                (least, most) => Some(pack(least, most.unwrap_or(least))),
            },
            Argument::Effects => {
                let (bits, since) = self.run(syntax::memory_effects)?;
                self.builder.introduced(since, self.since(start), "this form of 'memory'");
                (since < Later).then_some(Number(bits))
            }
            Argument::Ranges => {
                let bounds = self.run(parenthesised(commas(syntax::bounds)))?.concat();
                let are_apart = bounds.is_sorted_by(|a, b| a < b);
                ensure!(are_apart, self.since(keyword), "these ranges must be in order, and apart");
                let bounds: Vec<_> =
                    bounds.iter().map(|&it| self.builder.number(TypeId::I64, it)).collect();
                Some(AttributeValue::Ranges(
                    self.builder.interned().constants.lists.intern(&bounds),
                ))
            }
            Argument::Denormals => Some(Number(self.run(syntax::denormal_modes)?)),
            Argument::OptionalCount if self.at("(") => {
                let (bytes, span) =
                    (self.run(parenthesised(unsigned("a number")))?, self.since(keyword));
                ensure!(bytes > 0, span, "'{kind}' needs at least one byte");
                self.builder.only_in(
                    features::DEAD_SIZES,
                    span,
                    format_args!("a size in '{kind}'"),
                );
                Some(if bytes == u64::MAX { AttributeValue::None } else { Number(bytes) })
            }
            _ => Some(AttributeValue::None),
        };
        Ok(Some(value.unwrap_or_else(|| self.verbatim_argument(start))))
    }

    /// `(i32)`, or the `(i32 0, 8)` of a range.
    fn typed_argument(&mut self, kind: AttributeKind) -> Result<AttributeValue> {
        let start = self.offset();
        self.expect("(")?;
        let ty = self.ty()?;
        let mut value = AttributeValue::Type(ty);
        if kind.argument() == Argument::Range {
            let first = self.integer_literal(ty)?;
            self.expect(",")?;
            let end = self.integer_literal(ty)?;
            // Equal bounds are the empty range if they are zero, and LLVM 19 has none.
            let is_empty = self.builder.version() > V19
                && self.builder.interned().constants.small(end) == Some(0);
            ensure!(first != end || is_empty, self.since(start), "a range's bounds must differ");
            value = AttributeValue::Range(first, end);
        }
        self.expect(")").map(|()| value)
    }

    fn verbatim_argument(&mut self, start: u32) -> AttributeValue {
        let text = self.text_since(start);
        AttributeValue::Verbatim(self.builder.interned().strings.intern(text.into()))
    }

    /// `attributes #0 = { ... }`, after its first word at `start`.
    pub(super) fn attribute_group(&mut self, start: u32) -> Result<()> {
        let number = if self.at("#") { self.sigil_number()? } else { None };
        let Some(number) = number else { return self.expected("a group's number") };
        self.expect("=")?;
        self.expect("{")?;
        ensure!(!self.at("}"), self.input.here(), "an attribute group cannot be empty");
        loop {
            self.some_attributes(Position::Function)?;
            if self.eat("}") {
                break;
            }
            self.unknown_attribute()?;
        }
        let names_group =
            self.stacks.attributes.iter().any(|it| matches!(it.key, AttributeKey::Group(_)));
        ensure!(!names_group, self.since(start), "an attribute group cannot name another");
        let set = self.builder.attribute_set(&mut self.stacks.attributes, Position::Function);
        self.builder.define_group(number, set, self.since(start));
        Ok(())
    }

    /// A word that a later release may know. Only in a group is it clear where one ends.
    fn unknown_attribute(&mut self) -> Result<()> {
        let word = self.input.word_text();
        if matches!(word, b"" | b"declare" | b"define" | b"attributes")
            || self.input.word().0 != Word::Other
        {
            return self.expected("an attribute or '}'");
        }
        let span = self.take(word.len());
        self.builder.introduced(
            Later,
            span,
            format_args!("the attribute {}", self.builder.quote(span)),
        );
        let value = introduced_by("=", unsigned::<u64>("a value").map(drop).or(string.map(drop)));
        let value = match self.run((opt(anything_in_parentheses), value))? {
            (None, None) => AttributeValue::None,
            _ => self.verbatim_argument(span.end()),
        };
        let key = AttributeKey::Unknown(self.builder.interned().strings.intern(word.into()));
        self.stacks.attributes.push(Attribute { key, value });
        Ok(())
    }
}
