//! Debug-info nodes, such as `!DILocation(line: 1, scope: !2)`, read by their table of fields.

use irscore_build::Result;
use irscore_ir::raw::{Arena, Entry, Node, NodeValue};
use irscore_ir::tables::UPCOMING;
use irscore_ir::tables::debug_fields::{Field, FieldRule, Holds, fields_of, position_of};
use irscore_ir::{NodeKind, Span};

use super::Parser;
use crate::lex::{Kind, WordTable, search};

static KINDS: WordTable<NodeKind, 128> = {
    let mut table = WordTable::new();
    for_each!(kind in NodeKind::ALL => if !matches!(kind, NodeKind::Tuple | NodeKind::Unknown) {
        table.insert(kind.name(), *kind);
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
#[derive(Default)]
struct Tally {
    written: u32,
    /// Those whose value is other than nothing.
    set: u32,
    count: u8,
    /// Whether another field must follow.
    is_open: bool,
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
    const NONE: &FieldRule = &FieldRule { since: u8::MAX, ..fields_of(NodeKind::Location)[0] };
    let rules = fields_of(NodeKind::ALL[kind]);
    if position < rules.len() { &rules[position] } else { NONE }
}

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
        macro_rules! in_order {
            ($($Kind:ident)*) => {
                match node.kind {
                    $(NodeKind::$Kind => self.fields_in_order::<{ NodeKind::$Kind as usize }>()?,)*
                    _ => Tally { is_open: true, ..Tally::default() },
                }
            };
        }
        self.expect("(")?;
        let mut tally = if self.at(")") {
            Tally::default()
        } else {
            // These kinds are nearly all the nodes that compilers write.
            in_order!(Location Subprogram LocalVariable DerivedType CompositeType LexicalBlock TemplateTypeParameter SubroutineType)
        };
        let mut unknown_count = 0u8;
        while tally.is_open {
            let rules = fields_of(node.kind);
            let is_next = |rule: &FieldRule| self.input.at_label(rule.field.name());
            match rules.iter().position(is_next) {
                Some(at) => {
                    let (field, label) =
                        (rules[at].field, self.take(rules[at].field.name().len() + 1));
                    ensure!(tally.written >> at & 1 == 0, label, "the field '{field}' is repeated");
                    self.introduced(rules[at].since.into(), label.start());
                    tally.add(at, self.field_value(&rules[at])?);
                }
                None => self
                    .unknown_field(node.kind)
                    .map(|()| unknown_count = unknown_count.saturating_add(1))?,
            }
            tally.is_open = self.eat(",");
        }
        (node.set_fields, node.field_count) =
            (tally.set, tally.count.saturating_add(unknown_count));
        self.expect(")").map(|()| tally.written)
    }

    /// Reads fields for as long as they come in LLVM's order. With the loop unrolled, each rule is a
    /// constant and each field has a branch of its own to predict, which is four times as fast.
    #[inline(never)]
    fn fields_in_order<const KIND: usize>(&mut self) -> Result<Tally> {
        let mut tally = Tally::default();
        macro_rules! unrolled {
            ($($at:literal)*) => {$(
                if const { rule(KIND, $at).since == 16 } && self.input.eat_label(const { rule(KIND, $at).field.name() }) {
                    let rule = const { rule(KIND, $at) };
                    let is_set = if const { matches!(self::rule(KIND, $at).holds, Holds::Metadata) } {
                        self.metadata_field(rule)
                    } else if const { matches!(self::rule(KIND, $at).holds, Holds::Unsigned(_)) } {
                        self.unsigned_field(rule)
                    } else {
                        self.field_value(rule)
                    };
                    tally.add($at, is_set?);
                    if !self.eat(",") {
                        return Ok(tally);
                    }
                }
            )*};
        }
        unrolled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21);
        Ok(Tally { is_open: true, ..tally })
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
        let entry = if ahead.offset() > start && (ahead.at(",") || ahead.at(")")) {
            self.input = ahead;
            Entry::new(Field::UnknownValue, self.verbatim(start))
        } else {
            self.metadata_or_null(Field::UnknownValue)?
        };
        self.stacks.entries.push(entry);
        Ok(())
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
