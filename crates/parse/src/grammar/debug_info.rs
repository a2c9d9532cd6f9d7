//! Debug-info nodes, such as `!DILocation(line: 1, scope: !2)`, read by their table of fields.

use irscore_build::Result;
use irscore_ir::raw::{Arena, Entry, Node, NodeValue};
use irscore_ir::tables::UPCOMING;
use irscore_ir::tables::debug_fields::{Field, FieldRule, Holds, fields_of, position_of};
use irscore_ir::tables::debug_names::{DEBUG_NAMES, DebugName, Family};
use irscore_ir::{NodeKind, Span};

use super::Parser;
use crate::lex::{Kind, WordTable, search, text};

static KINDS: WordTable<NodeKind, 128> = {
    let mut table = WordTable::new();
    for_each!(kind in NodeKind::ALL => if !matches!(kind, NodeKind::Tuple | NodeKind::Unknown) {
        table.insert(kind.name(), *kind);
    });
    table
};

static NAMES: WordTable<DebugName, 2048> = {
    let mut table = WordTable::new();
    for_each!((name, meaning) in DEBUG_NAMES => table.insert(name, *meaning));
    table
};

/// For each field, the first sixteen bytes of its name and colon, and a mask of those.
static LABELS: [(u128, u128); Field::ALL.len()] = {
    let mut labels = [(0, 0); _];
    for_each!(field in Field::ALL => {
        let (name, mut at) = (field.name().as_bytes(), 0);
        while at <= name.len() && at < 16 {
            let byte = if at < name.len() { name[at] } else { b':' };
            labels[*field as usize].0 |= (byte as u128) << (8 * at);
            labels[*field as usize].1 |= 0xFF << (8 * at);
            at += 1;
        }
    });
    labels
};

/// For each kind of node, the bits of the fields that it must have.
static REQUIRED: [u32; NodeKind::ALL.len()] = {
    let mut required = [0; _];
    for_each!(kind in NodeKind::ALL => {
        let mut bit = 1;
        for_each!(rule in fields_of(*kind) => {
            required[*kind as usize] |= if rule.is_required { bit } else { 0 };
            bit <<= 1;
        });
    });
    required
};

impl Parser<'_> {
    /// Reads a node that errors about it as a whole call `name`, and pushes its entries.
    #[inline(never)]
    pub(super) fn debug_node(&mut self, distinct: bool, name: Span) -> Result<Node> {
        let text = &self.input.rest()[1..];
        let len = search::word_run(text);
        let Some(kind) = (len > 0).then(|| KINDS.get(text, len)).flatten() else {
            return self.unknown_node(distinct);
        };
        if kind == NodeKind::ArgList {
            return malformed!(
                self.input.here(),
                "'!{kind}' can only be an argument in a function"
            );
        }
        let (keyword, base) = (self.take(1 + len), self.stacks.entries.len());
        if matches!(kind, NodeKind::FixedPointType | NodeKind::SubrangeType) {
            self.introduced(21, keyword.start());
        }
        let mut node = Node { distinct, ..Node::new(kind) };
        if kind == NodeKind::Expression {
            return self.expression_elements().map(|()| node);
        }
        let written = self.fields(&mut node)?;
        if let missing @ 1.. = REQUIRED[kind as usize] & !written {
            let field = fields_of(kind)[missing.trailing_zeros() as usize].field;
            return malformed!(keyword, "this '!{kind}' lacks the field '{field}'");
        }
        if kind != NodeKind::Location {
            check_whole(
                &self.builder.arena,
                &mut node,
                &self.stacks.entries[base..],
                written,
                name,
            )?;
        }
        Ok(node)
    }

    /// `(name: value, ...)`. Gives the bits of the fields that are written.
    #[inline(always)]
    fn fields(&mut self, node: &mut Node) -> Result<u32> {
        let (rules, mut written, mut next) = (fields_of(node.kind), 0u32, 0);
        self.expect("(")?;
        self.list(")", |parser| {
            node.field_count = node.field_count.saturating_add(1);
            // Fields are nearly always in LLVM's order, so the search starts after the last one.
            let window = u128::from_le_bytes(parser.input.window());
            let is_next = |&at: &usize| parser.at_field(window, rules[at].field);
            let Some(at) = (next..rules.len()).find(is_next).or_else(|| (0..next).find(is_next))
            else {
                return parser.unknown_field(node.kind);
            };
            let (rule, label) = (&rules[at], parser.take(rules[at].field.name().len() + 1));
            ensure!(written >> at & 1 == 0, label, "the field '{}' is repeated", rule.field);
            parser.introduced(rule.since.into(), label.start());
            (written, next) = (written | 1 << at, at + 1);
            node.set_fields |= u32::from(parser.field_value(rule)?) << at;
            Ok(())
        })?;
        Ok(written)
    }

    #[inline(always)]
    fn at_field(&self, window: u128, field: Field) -> bool {
        let (bytes, mask) = LABELS[field as usize];
        let is_all_there =
            || self.input.token().1.strip_suffix(b":") == Some(field.name().as_bytes());
        window & mask == bytes && (mask != u128::MAX || is_all_there())
    }

    /// Reads a field's value, pushes it if it is kept, and gives whether it is other than nothing.
    #[inline(always)]
    fn field_value(&mut self, rule: &FieldRule) -> Result<bool> {
        let start = self.offset();
        let is_kept = rule.is_checked || self.builder.is_full();
        let is_number = matches!(self.peek(), b'0'..=b'9' | b'-' | b'u' | b's');
        let value = match rule.holds {
            Holds::Metadata => match self.metadata_or_null()? {
                NodeValue::Null if rule.is_filled => return self.unfilled(start, rule),
                NodeValue::Null if !is_kept => return Ok(false),
                value => return Ok(self.push_field(rule.field, value)),
            },
            Holds::Unsigned(bits) => self.unsigned_field(bits)?,
            Holds::String => {
                let Some(written) = self.input.string() else { return self.unsuitable() };
                if written.is_empty() && rule.is_filled {
                    return self.unfilled(start, rule);
                } else if !is_kept {
                    return Ok(!written.is_empty());
                }
                NodeValue::String(self.builder.arena.text(text::unescape(written)))
            }
            Holds::Word(family) if is_number => self.word_as_number(rule, family)?,
            Holds::Word(family) => self.words(family)?,
            Holds::Boolean if self.eat("true") => NodeValue::Number(1),
            Holds::Boolean if self.eat("false") => NodeValue::Number(0),
            Holds::Boolean => return self.unsuitable(),
            Holds::Size if is_number => self.unsigned_field(64)?,
            Holds::Signed => self.signed_field(rule)?,
            Holds::Bound if is_number => self.signed_field(rule)?,
            Holds::Size | Holds::Bound => {
                if rule.holds == Holds::Size {
                    self.builder.introduced(
                        21,
                        self.input.here(),
                        "metadata as a size or an offset",
                    );
                }
                match self.metadata_or_null()? {
                    NodeValue::Null if rule.is_filled => return self.unfilled(start, rule),
                    value => value,
                }
            }
            Holds::List => {
                self.push_field(rule.field, NodeValue::Null);
                return self.tuple_elements().map(|()| true);
            }
        };
        Ok(if is_kept { self.push_field(rule.field, value) } else { is_set(value) })
    }

    #[inline(always)]
    fn push_field(&mut self, field: Field, value: NodeValue) -> bool {
        self.stacks.entries.push(Entry::new(field, value));
        is_set(value)
    }

    #[cold]
    fn unsuitable<T>(&self) -> Result<T> {
        self.expected("a value that suits the field")
    }

    #[cold]
    fn unfilled<T>(&self, start: u32, rule: &FieldRule) -> Result<T> {
        malformed!(self.since(start), "the field '{}' cannot be null or empty", rule.field)
    }

    fn check_range(&self, start: u32, rule: &FieldRule, number: i128) -> Result<()> {
        let FieldRule { field, range: (least, greatest), .. } = *rule;
        let fits = (least..=greatest).contains(&number);
        ensure!(fits, self.since(start), "the field '{field}' holds from {least} to {greatest}");
        Ok(())
    }

    #[cold]
    fn word_as_number(&mut self, rule: &FieldRule, family: Family) -> Result<NodeValue> {
        if family == Family::Checksum {
            return self.unsuitable();
        }
        let (start, value) = (self.offset(), self.words(family)?);
        if let NodeValue::Number(number) = value {
            self.check_range(start, rule, number.into())?;
            if (family, number) == (Family::NameTable, 3) {
                self.introduced(17, start);
            }
        }
        Ok(value)
    }

    #[inline(always)]
    fn unsigned_field(&mut self, bits: u8) -> Result<NodeValue> {
        let start = self.offset();
        let number: u64 = self.unsigned("a value that suits the field")?;
        ensure!(
            number >> (bits - 1) <= 1,
            self.since(start),
            "this field holds at most {bits} bits"
        );
        Ok(self.builder.arena.node_number(number.into()))
    }

    fn signed_field(&mut self, rule: &FieldRule) -> Result<NodeValue> {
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
    fn words(&mut self, family: Family) -> Result<NodeValue> {
        let (start, mut bits) = (self.offset(), Some(0));
        loop {
            let more = match self.peek() {
                b'0'..=b'9' | b'u' => Some(self.unsigned("a value that suits the field")?),
                _ => self.debug_name(family)?,
            };
            bits = bits.zip(more).map(|(bits, more): (u32, u32)| bits | more);
            if !matches!(family, Family::Flags | Family::SubprogramFlags) || !self.eat("|") {
                return Ok(bits
                    .map_or_else(|| self.verbatim(start), |bits| NodeValue::Number(bits.into())));
            }
        }
    }

    /// The number of a word of `family`. Later releases add words to the families with a prefix.
    #[inline(always)]
    fn debug_name(&mut self, family: Family) -> Result<Option<u32>> {
        let (start, word) = (self.offset(), self.input.word_text());
        let known = if word.is_empty() { None } else { NAMES.get(self.input.rest(), word.len()) };
        let has_prefix = || family.prefix().is_some_and(|it| word.starts_with(it.as_bytes()));
        if !known.map_or_else(has_prefix, |it| it.family == family) {
            return self.unsuitable();
        }
        self.input.advance(word.len());
        self.introduced(known.map_or(UPCOMING, |it| it.since.into()), start);
        Ok(known.map(|it| it.value))
    }

    fn verbatim(&mut self, start: u32) -> NodeValue {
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
            _ => (Field::Element, self.unsigned_field(64)?),
        };
        self.push_field(field, value);
        Ok(())
    }

    /// A kind of node that a later release may have.
    #[cold]
    fn unknown_node(&mut self, distinct: bool) -> Result<Node> {
        let (start, name) = (self.offset(), self.input.token().1);
        if !name.starts_with(b"!DI") {
            return self.expected("a metadata node");
        }
        self.input.advance(name.len());
        self.introduced(UPCOMING, start);
        let name = self.verbatim(start + 1);
        self.push_field(Field::KindName, name);
        let mut node = Node { distinct, ..Node::new(NodeKind::Unknown) };
        self.expect("(")?;
        self.list(")", |parser| {
            node.field_count = node.field_count.saturating_add(1);
            match parser.input.token().0 {
                Kind::Label => parser.unknown_field(NodeKind::Unknown),
                _ => parser.unknown_value(),
            }
        })?;
        Ok(node)
    }

    /// A field that a later release may have.
    #[cold]
    fn unknown_field(&mut self, kind: NodeKind) -> Result<()> {
        let (Kind::Label, [name @ .., _]) = self.input.token() else {
            return self.expected("a field's name");
        };
        let label = self.take(name.len() + 1);
        if kind != NodeKind::Unknown {
            let name = irscore_build::Quoted(name);
            self.builder.introduced(UPCOMING, label, format_args!("the field {name} of '!{kind}'"));
        }
        let name = NodeValue::Verbatim(self.builder.arena.text(name.into()));
        self.push_field(Field::UnknownName, name);
        self.unknown_value()
    }

    fn unknown_value(&mut self) -> Result<()> {
        let (start, mut ahead) = (self.offset(), self.input);
        // A plain value is one token, or several joined by `|`.
        while let (Kind::Word | Kind::Integer | Kind::HexInteger | Kind::String, text) =
            ahead.token()
        {
            ahead.advance(text.len());
            if !ahead.eat("|") {
                break;
            }
        }
        let value = if ahead.offset() > start && (ahead.at(",") || ahead.at(")")) {
            self.input = ahead;
            self.verbatim(start)
        } else {
            self.metadata_or_null()?
        };
        self.push_field(Field::UnknownValue, value);
        Ok(())
    }
}

fn is_set(value: NodeValue) -> bool {
    match value {
        NodeValue::String(text) => !text.is_empty(),
        _ => !matches!(value, NodeValue::Null | NodeValue::Number(0)),
    }
}

/// The rules of LLVM's parser that concern more than one field of a node.
fn check_whole(
    arena: &Arena<'_>,
    node: &mut Node,
    entries: &[Entry],
    written: u32,
    name: Span,
) -> Result<()> {
    /// The bit of `DISPFlagDefinition`.
    const DEFINITION: i64 = 8;
    let kind = node.kind;
    let has = |field| position_of(kind, field).is_some_and(|at| written >> at & 1 != 0);
    let must_be_distinct = match kind {
        NodeKind::Subprogram if !node.distinct => match Entry::find(entries, Field::SpFlags) {
            NodeValue::Number(flags) => flags & DEFINITION != 0,
            NodeValue::Null => Entry::find(entries, Field::IsDefinition) != NodeValue::Number(0),
            _ => false,
        },
        NodeKind::CompileUnit => {
            let has_one = has(Field::Language) != has(Field::SourceLanguageName);
            ensure!(has_one, name, "a '!{kind}' needs either 'language' or 'sourceLanguageName'");
            let is_named = has(Field::SourceLanguageName) || !has(Field::SourceLanguageVersion);
            ensure!(is_named, name, "'sourceLanguageVersion' needs 'sourceLanguageName'");
            true
        }
        NodeKind::Enumerator => {
            let is_negative = match Entry::find(entries, Field::Value) {
                NodeValue::Verbatim(digits) => arena.bytes(digits).starts_with(b"-"),
                value => matches!(value, NodeValue::Number(..0)),
            };
            let is_sound = !is_negative || !node.is_set(Field::IsUnsigned);
            ensure!(is_sound, name, "an unsigned '!{kind}' cannot have a negative value");
            false
        }
        NodeKind::File => {
            let agree = has(Field::Checksumkind) == has(Field::Checksum);
            ensure!(agree, name, "'checksumkind' and 'checksum' come together");
            false
        }
        // The list of operands counts as its members, if they are more than the fields.
        NodeKind::Generic => {
            let members = entries.iter().filter(|it| it.field == Field::Element).count();
            node.field_count = node.field_count.max(members.try_into().unwrap_or(u8::MAX));
            false
        }
        _ => kind == NodeKind::AssignId,
    };
    ensure!(node.distinct || !must_be_distinct, name, "this '!{kind}' must be 'distinct'");
    Ok(())
}
