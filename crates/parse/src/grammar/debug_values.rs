//! The values in the fields of debug info, and in its expressions.

use irscore_builder::Result;
use irscore_ir::Version::*;
use irscore_ir::raw::{Entry, NodeValue};
use irscore_ir::tables::debug_fields::{Field, FieldRule, Holds};
use irscore_ir::tables::debug_names::{DEBUG_NAMES, DebugName, Family};

use super::Parser;
use super::phrases::Phrase;
use crate::lex::{Lookahead, WordTable, search, text};

const SUITABLE: &str = "a value that suits the field";

/// What a field's words come before.
const WORD_ENDS: [u8; 2] = *b",)";

static NAMES: WordTable<DebugName, 2048> = {
    let mut table = WordTable::new();
    for_each!((name, meaning) in DEBUG_NAMES => table.insert(name, *meaning));
    table
};

impl<'a> Parser<'a> {
    /// [`Self::field_value`] for the values that most fields have, none of which can be wrong. It
    /// also gives where the value ends, and leaves the cursor behind.
    // Unoptimised, its copies would make a frame too large for nodes that nest.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plain_field_value(
        &mut self,
        rule: &FieldRule,
        text: Lookahead<'_>,
    ) -> Option<(bool, u32)> {
        let (number, end) = match rule.holds {
            Holds::Metadata => {
                let (number, rest) = text.skip("!")?.digits()?;
                let node = self.builder.use_node(number);
                self.push_field(rule.field, NodeValue::Node(node));
                return Some((true, rest.offset()));
            }
            Holds::Unsigned(_) | Holds::Size => {
                // Counting digits spares working out a number that is not kept.
                let most = match rule.range {
                    (0, 9_999_999..) => 7,
                    (0, 9_999..) => 4,
                    (0, 9..) => 1,
                    _ => 0,
                };
                let (rest, is_zero) = match text.peek() {
                    b'0' => (text.skip("0")?, true),
                    _ => (text.skip_digits(most)?, false),
                };
                rest.ends_word().then_some(())?;
                if self.keeps(rule) {
                    self.push_field(rule.field, NodeValue::Number(text.digits()?.0.into()));
                }
                return Some((!is_zero, rest.offset()));
            }
            Holds::String => {
                let rest = self.input.source.get(text.offset() as usize..)?;
                let len = match self.keeps(rule) {
                    true => self.push_string(rule.field, rest)?,
                    false => text::quoted(rest).filter(|it| !it.is_empty())?.len() + 2,
                };
                return Some((true, text.offset() + len as u32));
            }
            Holds::Word(family) => self.known_word(text.offset(), family)?,
            Holds::Boolean => (1, text.skip("true").filter(|it| it.ends_word())?.offset()),
            _ => return None,
        };
        if self.keeps(rule) {
            self.push_field(rule.field, NodeValue::Number(number.into()));
        }
        Some((number != 0, end))
    }

    /// Pushes the string that starts `rest` unless it is empty, and gives its length.
    #[inline(never)]
    fn push_string(&mut self, field: Field, rest: &'a [u8]) -> Option<usize> {
        let (string, len) = text::string(rest).filter(|(string, _)| !string.is_empty())?;
        let text = self.builder.arena.text(string);
        self.push_field(field, NodeValue::String(text));
        Some(len)
    }

    /// The value of the words at `start`, and where they end, if they have been read before.
    #[inline(never)]
    fn known_word(&self, start: u32, family: Family) -> Option<(u32, u32)> {
        let phrase = Phrase::at(self.input.source, start, WORD_ENDS, family as u8);
        match self.known_words.recall(self.input.source, phrase)? {
            (NodeValue::Number(bits), taken) => Some((bits as u32, start + u32::from(taken))),
            _ => None,
        }
    }

    /// [`Self::field_value`] for the value that follows `offset`.
    #[cold]
    pub(super) fn field_value_at(&mut self, rule: &FieldRule, offset: u32) -> Result<bool> {
        self.input.skip_to(offset);
        self.field_value(rule)
    }

    /// Reads a field's value, pushes it if it is kept, and gives whether it is other than nothing.
    #[inline(never)]
    pub(super) fn field_value(&mut self, rule: &FieldRule) -> Result<bool> {
        let is_number = matches!(self.peek(), b'0'..=b'9' | b'-' | b'u' | b's');
        let value = match rule.holds {
            Holds::String => return self.string_field(rule),
            Holds::Word(_) => return self.word_field(rule),
            Holds::Boolean if self.eat("true") => NodeValue::Number(1),
            Holds::Boolean if self.eat("false") => NodeValue::Number(0),
            Holds::Boolean => return self.expected(SUITABLE),
            Holds::Unsigned(_) => return self.unsigned_field(rule),
            Holds::Size if is_number => return self.unsigned_field(rule),
            Holds::Signed => self.signed_number(rule)?,
            Holds::Bound if is_number => self.signed_number(rule)?,
            Holds::Metadata | Holds::Size | Holds::Bound => {
                if rule.holds == Holds::Size {
                    self.builder.introduced(
                        V21,
                        self.input.here(),
                        "metadata as a size or an offset",
                    );
                }
                return self.metadata_field(rule);
            }
            Holds::List => {
                self.push_field(rule.field, NodeValue::Null);
                return self.tuple_elements().map(|()| true);
            }
        };
        if self.keeps(rule) {
            self.push_field(rule.field, value);
        }
        Ok(!matches!(value, NodeValue::Number(0)))
    }

    fn word_field(&mut self, rule: &FieldRule) -> Result<bool> {
        let Holds::Word(family) = rule.holds else { return self.expected(SUITABLE) };
        let value = match self.peek() {
            b'A'..=b'Z' => {
                let phrase = self.phrase(WORD_ENDS, family as u8);
                self.remembering(
                    phrase,
                    |parser| &mut parser.known_words,
                    |parser| parser.words(family),
                )?
            }
            _ => self.word_as_number(rule, family)?,
        };
        if self.keeps(rule) {
            self.push_field(rule.field, value);
        }
        Ok(!matches!(value, NodeValue::Number(0)))
    }

    #[inline(always)]
    fn keeps(&self, rule: &FieldRule) -> bool {
        rule.is_checked || self.builder.is_full()
    }

    #[inline(always)]
    pub(super) fn push_field(&mut self, field: Field, value: NodeValue) {
        self.builder.entries().push(Entry::new(field, value));
    }

    fn metadata_field(&mut self, rule: &FieldRule) -> Result<bool> {
        let start = self.offset();
        let entry = self.metadata_or_null(rule.field)?;
        let is_set = entry != Entry::new(rule.field, NodeValue::Null);
        if is_set || self.keeps(rule) {
            self.builder.entries().push(entry);
        }
        if rule.is_filled && !is_set { self.unfilled(start, rule) } else { Ok(is_set) }
    }

    fn unsigned_field(&mut self, rule: &FieldRule) -> Result<bool> {
        let start = self.offset();
        let number: u64 = self.unsigned(SUITABLE)?;
        self.check_range(start, rule, number.into())?;
        if self.keeps(rule) {
            let value = self.builder.arena.node_number(number.into());
            self.push_field(rule.field, value);
        }
        Ok(number != 0)
    }

    fn string_field(&mut self, rule: &FieldRule) -> Result<bool> {
        let start = self.offset();
        let Some(written) = self.input.string() else { return self.expected(SUITABLE) };
        if self.keeps(rule) {
            let text = self.builder.arena.text(text::unescape(written));
            self.push_field(rule.field, NodeValue::String(text));
        }
        if rule.is_filled && written.is_empty() {
            self.unfilled(start, rule)
        } else {
            Ok(!written.is_empty())
        }
    }

    #[cold]
    fn unfilled<T>(&self, start: u32, rule: &FieldRule) -> Result<T> {
        malformed!(self.since(start), "the field '{}' cannot be null or empty", rule.field)
    }

    #[inline(always)]
    fn check_range(&self, start: u32, rule: &FieldRule, number: i128) -> Result<()> {
        if (rule.range.0..=rule.range.1).contains(&number) {
            Ok(())
        } else {
            self.out_of_range(start, rule)
        }
    }

    #[cold]
    fn out_of_range(&self, start: u32, rule: &FieldRule) -> Result<()> {
        let FieldRule { field, range: (least, greatest), .. } = *rule;
        malformed!(self.since(start), "the field '{field}' holds from {least} to {greatest}")
    }

    #[cold]
    fn word_as_number(&mut self, rule: &FieldRule, family: Family) -> Result<NodeValue> {
        if family == Family::Checksum {
            return self.expected(SUITABLE);
        }
        let (start, value) = (self.offset(), self.words(family)?);
        if let NodeValue::Number(number) = value {
            self.check_range(start, rule, number.into())?;
            if (family, number) == (Family::NameTable, 3) {
                self.introduced(V17, start);
            }
        }
        Ok(value)
    }

    fn signed_number(&mut self, rule: &FieldRule) -> Result<NodeValue> {
        let (start, number) = (self.offset(), self.integer()?);
        let narrow = i128::try_from(&number);
        self.check_range(start, rule, *narrow.as_ref().unwrap_or(&i128::MAX))?;
        Ok(match narrow {
            Ok(number) => self.builder.arena.node_number(number),
            Err(_) => {
                NodeValue::Verbatim(self.builder.arena.text(number.to_string().into_bytes().into()))
            }
        })
    }

    /// A word of `family` or a number, or for flags several joined by `|`.
    #[inline(never)]
    fn words(&mut self, family: Family) -> Result<NodeValue> {
        let (start, mut bits, mut is_known) = (self.offset(), 0, true);
        loop {
            match self.peek() {
                b'0'..=b'9' | b'u' => bits |= self.any_unsigned::<u32>(SUITABLE)?,
                _ => self.debug_name(family)?.map_or_else(|| is_known = false, |more| bits |= more),
            }
            if !matches!(family, Family::Flags | Family::SubprogramFlags) || !self.eat("|") {
                return Ok(if is_known {
                    NodeValue::Number(bits.into())
                } else {
                    self.verbatim(start)
                });
            }
        }
    }

    /// The number of a word of `family`. Later releases add words to the families with a prefix.
    #[inline(always)]
    fn debug_name(&mut self, family: Family) -> Result<Option<u32>> {
        let (start, rest) = (self.offset(), self.input.rest());
        let len = search::word_run(rest);
        let known = if len == 0 { None } else { NAMES.get(rest, len) };
        let has_prefix = || family.prefix().is_some_and(|it| rest.starts_with(it.as_bytes()));
        if !(known.map_or_else(has_prefix, |it| it.family == family) && self.input.eat_whole(len)) {
            return self.expected(SUITABLE);
        }
        let is_no_flag = matches!(&rest[..len], b"DIFlagZero" | b"DISPFlagZero");
        ensure!(!is_no_flag, self.since(start), "LLVM cannot read this flag; write 0 instead");
        self.introduced(known.map_or(Later, |it| it.since), start);
        Ok(known.map(|it| it.value))
    }

    pub(super) fn verbatim(&mut self, start: u32) -> NodeValue {
        NodeValue::Verbatim(self.builder.arena.text(self.text_since(start).into()))
    }

    /// `(DW_OP_plus_uconst, 8)`. Pushes the elements.
    #[inline(always)]
    pub(super) fn expression_elements(&mut self) -> Result<()> {
        self.expect("(")?;
        self.list(")", Self::expression_element)
    }

    fn expression_element(&mut self) -> Result<()> {
        let (field, value) = match self.input.rest() {
            [b'D', b'W', b'_', b'A', ..] => (Field::Encoding, self.words(Family::Encoding)?),
            [b'D', ..] => (Field::Operation, self.words(Family::Operation)?),
            _ => {
                let number: u64 = self.unsigned("an operation or a number")?;
                (Field::Element, self.builder.arena.node_number(number.into()))
            }
        };
        self.push_field(field, value);
        Ok(())
    }
}
