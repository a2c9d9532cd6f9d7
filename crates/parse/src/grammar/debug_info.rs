//! Debug-info nodes, such as `!DILocation(line: 1, scope: !2)`, read by their table of fields.

use std::hint::cold_path;

use irscore_builder::Result;
use irscore_ir::Version::*;
use irscore_ir::raw::{Arena, Entry, Node, NodeValue};
use irscore_ir::tables::debug_fields::{Field, FieldRule, fields_of, position_of};
use irscore_ir::tables::features;
use irscore_ir::{NodeKind, Span, Version};

use super::Parser;
use crate::lex::{Kind, Lookahead, WordTable, search};

static KINDS: WordTable<NodeKind, 128> = {
    let mut table = WordTable::new();
    for_each!(kind in NodeKind::ALL => if !matches!(kind, NodeKind::Tuple | NodeKind::Unknown) {
        table.insert(kind.name(), *kind);
    });
    table
};

static FIELDS: WordTable<Field, 512> = {
    let mut table = WordTable::new();
    for_each!(field in Field::ALL => if !field.name().is_empty() {
        table.insert(field.name(), *field);
    });
    table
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

/// What the fields of a node have come to so far, each by its bit.
#[derive(Clone, Copy, Default)]
struct Tally {
    written: u32,
    /// Those whose value is other than nothing.
    set: u32,
    count: u32,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, position: usize, is_set: bool) {
        self.written |= 1 << position;
        self.set |= u32::from(is_set) << position;
        self.count += 1;
    }
}

/// A field of the kind with this number. Past the last is one that no release has.
const fn rule(kind: usize, position: usize) -> &'static FieldRule {
    const NONE: &FieldRule = &FieldRule { since: Later, ..fields_of(NodeKind::Location)[0] };
    let rules = fields_of(NodeKind::ALL[kind]);
    if position < rules.len() { &rules[position] } else { NONE }
}

/// A field's name and then `: `, and the length of that.
const fn label(field: Field) -> ([u8; 40], usize) {
    let (mut label, name) = ([b' '; _], field.name().as_bytes());
    label.split_at_mut(name.len()).0.copy_from_slice(name);
    label[name.len()] = b':';
    (label, name.len() + 2)
}

impl Parser<'_> {
    /// Reads the rest of a `node` that errors about it as a whole call `name`, and pushes its entries.
    #[inline(never)]
    pub(super) fn debug_node(&mut self, node: &mut Node, name: Span) -> Result<()> {
        let (start, text) = (self.offset(), &self.input.rest()[1..]);
        let len = search::word_run(text);
        node.kind = (len > 0).then(|| KINDS.get(text, len)).flatten().unwrap_or(NodeKind::Unknown);
        if node.kind == NodeKind::Unknown {
            return self.unknown_node(node);
        }
        self.input.advance(1 + len);
        match node.kind {
            NodeKind::Expression => return self.expression_elements(),
            NodeKind::ArgList => {
                return malformed!(
                    self.since(start),
                    "'!DIArgList' can only be an argument in a function"
                );
            }
            NodeKind::FixedPointType | NodeKind::SubrangeType => self.introduced(V21, start),
            _ => {}
        }
        let (keyword, base) = (self.since(start), self.builder.entries().len());
        self.expect("(")?;
        let tally = self.fields_by_name(node.kind, Tally::default())?;
        self.close_node(node, tally, base, [keyword, name])
    }

    /// The same for a node of the kind with this number, whose keyword and parenthesis are known to
    /// be at `start`.
    #[inline(always)]
    pub(super) fn unrolled_fields<const KIND: usize>(
        &mut self,
        start: u32,
        node: &mut Node,
        name: Span,
    ) -> Result<()> {
        let base = self.builder.entries().len();
        let keyword =
            Span::new(start, start + 1 + const { NodeKind::ALL[KIND].name().len() as u32 });
        let (mut tally, end) = self.fields_in_order::<KIND>(keyword.end() + 1)?;
        if let Some(rest) = Lookahead::at(self.input.source, end).and_then(|it| it.skip(")")) {
            self.input.catch_up(rest, "\n");
        } else {
            cold_path();
            self.input.skip_to(end);
            tally = self.fields_by_name(NodeKind::ALL[KIND], tally)?;
        }
        self.close_node(node, tally, base, [keyword, name])
    }

    /// Ends a node whose entries are on the stack from `base`.
    #[inline(always)]
    fn close_node(
        &mut self,
        node: &mut Node,
        tally: Tally,
        base: usize,
        [keyword, name]: [Span; 2],
    ) -> Result<()> {
        use NodeKind::*;
        let kind = node.kind;
        (node.set_fields, node.field_count) =
            (tally.set, tally.count.try_into().unwrap_or(u8::MAX));
        if let missing @ 1.. = REQUIRED[kind as usize] & !tally.written {
            let field = fields_of(kind)[missing.trailing_zeros() as usize].field;
            return malformed!(keyword, "this '!{kind}' lacks the field '{field}'");
        }
        if matches!(kind, Location | LocalVariable | DerivedType | LexicalBlock | SubroutineType) {
            return Ok(());
        }
        if kind == Subprogram && !node.is_set(Field::Type) {
            let what = "a '!DISubprogram' with no 'type'";
            self.builder.only_in(features::UNTYPED_SUBPROGRAMS, name, what);
        }
        check_whole(
            &self.builder.arena,
            node,
            &self.builder.arena.metadata.open.entries[base..],
            tally.written,
            name,
        )
    }

    /// Reads the remaining fields, which may come in any order, and the parenthesis after them.
    #[inline(never)]
    fn fields_by_name(&mut self, kind: NodeKind, mut tally: Tally) -> Result<Tally> {
        let rules = fields_of(kind);
        while if tally.count == 0 { !self.at(")") } else { self.eat(",") } {
            let text = self.input.rest();
            let name = text.get(..search::word_run(text) + 1).and_then(|it| it.strip_suffix(b":"));
            let field = name.filter(|it| !it.is_empty()).and_then(|it| FIELDS.get(text, it.len()));
            match field.and_then(|it| position_of(kind, it)) {
                Some(at) => {
                    let (field, label) =
                        (rules[at].field, self.take(name.unwrap_or_default().len() + 1));
                    ensure!(tally.written >> at & 1 == 0, label, "the field '{field}' is repeated");
                    self.field_introduced(rules[at].since, label);
                    tally.add(at, self.field_value(&rules[at])?);
                }
                None => self.unknown_field(kind).map(|()| tally.count += 1)?,
            }
        }
        self.expect(")").map(|()| tally)
    }

    /// Reads the fields that follow `end` for as long as they come as LLVM prints them, and gives
    /// where they end. With the loop unrolled, each rule is a constant and each field has a branch
    /// of its own to predict, which is twice as fast.
    #[inline(always)]
    #[expect(unused_assignments, reason = "no field follows the last")]
    fn fields_in_order<const KIND: usize>(&mut self, mut end: u32) -> Result<(Tally, u32)> {
        let (source, mut tally) = (self.input.source, Tally::default());
        let Some(mut next) = Lookahead::at(source, end) else { return Ok((tally, end)) };
        macro_rules! unrolled {
            ($($at:literal)*) => {$(
                if const { !matches!(rule(KIND, $at).since, Later) } {
                    let (rule, (label, len)) = const { (rule(KIND, $at), &label(rule(KIND, $at).field)) };
                    if let Some(value) = next.skip(&label[..*len]) {
                        if const { !matches!(self::rule(KIND, $at).since, Version::OLDEST) } {
                            self.field_introduced(rule.since, Span::new(next.offset(), value.offset() - 1));
                        }
                        let is_set;
                        (is_set, end) = match self.plain_field_value(rule, value) {
                            Some(plain) => plain,
                            None => (self.field_value_at(rule, value.offset())?, self.since(0).end()),
                        };
                        tally.add($at, is_set);
                        match Lookahead::past(source, end, ", ") {
                            Some(rest) => next = rest,
                            None => return Ok((tally, end)),
                        }
                    }
                }
            )*};
        }
        unrolled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21);
        Ok((tally, end))
    }

    /// Notes a field's label, if the chosen release is older than `since`.
    #[inline(always)]
    fn field_introduced(&mut self, since: Version, label: Span) {
        if self.builder.version() < since {
            self.builder.newer_field(label);
        }
    }

    /// A kind of node that a later release may have.
    #[cold]
    fn unknown_node(&mut self, node: &mut Node) -> Result<()> {
        let (start, name) = (self.offset(), self.input.token().1);
        if !name.starts_with(b"!DI") {
            return self.expected("a metadata node");
        }
        self.input.advance(name.len());
        self.introduced(Later, start);
        let name = self.verbatim(start + 1);
        self.push_field(Field::KindName, name);
        self.expect("(")?;
        self.list(")", |parser| {
            node.field_count = node.field_count.saturating_add(1);
            match parser.input.token().0 {
                Kind::Label => parser.unknown_field(NodeKind::Unknown),
                _ => parser.unknown_value(),
            }
        })
    }

    /// A field that a later release may have.
    #[cold]
    fn unknown_field(&mut self, kind: NodeKind) -> Result<()> {
        let (Kind::Label, [name @ .., _]) = self.input.token() else {
            return self.expected("a field's name");
        };
        let label = self.take(name.len() + 1);
        if kind != NodeKind::Unknown {
            let name = irscore_ir::Quoted(name);
            self.builder.introduced(Later, label, format_args!("the field {name} of '!{kind}'"));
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
        let entry = if ahead.offset() > start && (ahead.at(",") || ahead.at(")")) {
            self.input = ahead;
            Entry::new(Field::UnknownValue, self.verbatim(start))
        } else {
            self.metadata_or_null(Field::UnknownValue)?
        };
        self.builder.entries().push(entry);
        Ok(())
    }
}

/// The rules of LLVM's parser that concern more than one field of a node.
#[inline(never)]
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
