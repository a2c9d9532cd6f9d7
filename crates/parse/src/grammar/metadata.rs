//! Metadata: tuples, references, attachments and debug records.

use std::borrow::Cow;
use std::hint::cold_path;

use irscore_builder::Result;
use irscore_ir::raw::{
    Attachment, Entry, Leaf, NamedMetadata, Node, NodeId, NodeValue, PackedSlot, RecordKind, Slot,
};
use irscore_ir::tables::debug_fields::Field;
use irscore_ir::tables::features;
use irscore_ir::{NodeKind, Span};

use super::Parser;
use crate::lex::{Kind, text};

impl<'a> Parser<'a> {
    /// `!0`, where the two may stand apart.
    #[inline(always)]
    fn node_number(&mut self) -> Result<u32> {
        if let Some(number) = self.input.eat_node_number() {
            Ok(number)
        } else {
            self.rare_node_number()
        }
    }

    #[cold]
    pub(super) fn rare_node_number(&mut self) -> Result<u32> {
        if self.at("!")
            && let Some(number) = self.sigil_number()?
        {
            return Ok(number);
        }
        if self.at_metadata_name() || !self.eat("!") {
            return self.expected("a metadata node");
        }
        self.unsigned("a node's number")
    }

    /// Whether `!name` is next.
    #[inline(always)]
    pub(super) fn at_metadata_name(&self) -> bool {
        let second = self.input.source.get(self.offset() as usize + 1);
        self.at("!")
            && matches!(second, Some(b'A'..=b'Z' | b'a'..=b'z' | b'-' | b'$' | b'.' | b'_' | b'\\'))
    }

    /// Takes `!name`, and gives the name's plain bytes.
    fn metadata_name(&mut self, wanted: &'static str) -> Result<Cow<'a, [u8]>> {
        let (Kind::MetadataName, name) = self.input.token() else { return self.expected(wanted) };
        self.input.advance(name.len());
        Ok(text::unescape(&name[1..]))
    }

    /// `!{...}` or `!DIThing(...)`, which errors call `name`. Pushes its entries.
    pub(super) fn node_contents(&mut self, node: &mut Node, name: Span) -> Result<()> {
        if self.at_metadata_name() {
            return self.debug_node(node, name);
        }
        if self.eat("!") { self.tuple_elements() } else { self.expected("a metadata node") }
    }

    /// `{...}`. Pushes its elements.
    pub(super) fn tuple_elements(&mut self) -> Result<()> {
        self.expect("{")?;
        self.list("}", |parser| {
            parser.metadata_or_null(Field::Element).map(|it| parser.builder.entries().push(it))
        })
    }

    /// What a node can hold, as the value of `field`.
    #[inline(always)]
    pub(super) fn metadata_or_null(&mut self, field: Field) -> Result<Entry> {
        match self.input.eat_node_number() {
            Some(number) => Ok(Entry::new(field, NodeValue::Node(self.builder.use_node(number)))),
            _ => self.rare_metadata().map(|value| Entry::new(field, value)),
        }
    }

    #[inline(never)]
    fn rare_metadata(&mut self) -> Result<NodeValue> {
        if self.eat("null") {
            return Ok(NodeValue::Null);
        }
        if let Some(written) = self.metadata_string() {
            return Ok(NodeValue::String(self.builder.arena.text(text::unescape(written))));
        }
        if self.at("!") {
            self.node().map(NodeValue::Node)
        } else {
            self.typed_constant().map(NodeValue::Constant)
        }
    }

    /// Takes `!"text"` if it is next, and gives the text as it is written.
    fn metadata_string(&mut self) -> Option<&'a [u8]> {
        let mut ahead = self.input;
        let written = ahead.eat("!").then(|| ahead.string())??;
        self.input = ahead;
        Some(written)
    }

    /// A reference to a node, or a node written in place.
    #[inline(always)]
    pub(super) fn node(&mut self) -> Result<NodeId> {
        match self.input.eat_node_number() {
            Some(number) => Ok(self.builder.use_node(number)),
            None => self.rare_node(),
        }
    }

    #[inline(never)]
    fn rare_node(&mut self) -> Result<NodeId> {
        let mut ahead = self.input;
        if !(self.at_metadata_name() || (ahead.eat("!") && ahead.at("{"))) {
            return self.node_number().map(|number| self.builder.use_node(number));
        }
        let (start, base) = (self.offset(), self.builder.entries().len());
        let mut node = Node::new(NodeKind::Tuple);
        self.nested(|parser| parser.node_contents(&mut node, Span::new(start, start + 1)))?;
        node.span = self.since(start);
        Ok(self.builder.arena.metadata.define_loose(node, base))
    }

    /// Reads an argument of a call or of a debug record, which may wrap a local value, and pushes
    /// it in the builder. Expressions and lists belong to it, and are far too many to be nodes.
    #[inline(never)]
    pub(super) fn metadata_argument(&mut self) -> Result<()> {
        let slot = if !self.at("!") {
            self.typed_operand()?.slot
        } else if let Some(number) = self.input.eat_node_number() {
            Slot::Node(self.builder.use_node(number)).pack()
        } else if self.at("!DIExpression") {
            self.expression_argument()?
        } else {
            return self.rare_metadata_argument();
        };
        self.builder.push_metadata(slot);
        Ok(())
    }

    #[inline(never)]
    fn expression_argument(&mut self) -> Result<PackedSlot> {
        let phrase = self.phrase(*b")", 0);
        self.remembering(
            phrase,
            |parser| &mut parser.known_expressions,
            |parser| {
                let base = parser.builder.entries().len();
                parser.expect("!DIExpression")?;
                parser.expression_elements()?;
                Ok(parser.builder.expression_leaf(base))
            },
        )
    }

    #[inline(never)]
    fn rare_metadata_argument(&mut self) -> Result<()> {
        let mut values = Vec::new();
        let first = if self.eat("!DIArgList") {
            self.expect("(")?;
            self.list(")", |parser| parser.typed_operand().map(|it| values.push(it.slot)))?;
            Slot::Number(values.len() as u32)
        } else if let Some(written) = self.metadata_string() {
            let interned = self.builder.interned();
            Slot::Leaf(
                interned
                    .leaves
                    .intern(Leaf::String(interned.strings.intern(text::unescape(written)))),
            )
        } else {
            Slot::Node(self.node()?)
        };
        [first.pack()].into_iter().chain(values).for_each(|slot| self.builder.push_metadata(slot));
        Ok(())
    }

    /// `!kind !0`.
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let start = self.offset();
        let name = self.metadata_name("an attachment, such as '!dbg !0'")?;
        let kind = self.builder.interned().strings.intern(name);
        if self.at("!") {
            self.recent_kinds
                .set(&self.input.source[start as usize + 1..=self.offset() as usize], kind);
        }
        Ok(Attachment { kind, node: self.node()? })
    }

    /// The same after a comma.
    #[inline(always)]
    pub(super) fn next_attachment(&mut self) -> Result<Attachment> {
        let printed = self.input.lookahead().and_then(|text| {
            let (kind, rest) = text.skip(", !")?.word(&self.recent_kinds)?;
            Some((kind, rest.digits()?))
        });
        let Some((kind, (number, rest))) = printed else {
            cold_path();
            return self.expect(",").and_then(|()| self.attachment());
        };
        match rest.peek() {
            b',' => self.input.catch_up(rest, ""),
            _ => self.input.catch_up(rest, "\n  "),
        }
        Ok(Attachment { kind, node: self.builder.use_node(number) })
    }

    /// `!name = !{!0, !1}`.
    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let start = self.offset();
        let (name, mut nodes) = (self.metadata_name("a name")?, Vec::new());
        ["=", "!", "{"].into_iter().try_for_each(|token| self.expect(token))?;
        self.list("}", |parser| {
            nodes.push(match parser.at("!DIExpression") {
                true => parser.node()?,
                false => parser.node_number().map(|number| parser.builder.use_node(number))?,
            });
            Ok(())
        })?;
        let span = self.since(start);
        self.builder.arena.metadata.named.push(NamedMetadata { name, span, nodes });
        Ok(())
    }

    /// `#dbg_value(i32 %x, !1, !DIExpression(), !2)`.
    #[inline(never)]
    pub(super) fn debug_record(&mut self) -> Result<()> {
        let (start, first) = (self.offset(), self.builder.next_metadata());
        let kind = match self.common_record_opening() {
            Some(kind) => kind,
            None => self.record_opening()?,
        };
        if kind == RecordKind::Label {
            self.record_node()?;
        } else {
            self.metadata_argument()?;
        }
        if matches!(kind, RecordKind::Label | RecordKind::Assign)
            || self.plain_record_end().is_none()
        {
            self.record_end(kind)?;
        }
        self.builder.record(kind, first, self.since(start));
        Ok(())
    }

    #[inline(always)]
    fn common_record_opening(&mut self) -> Option<RecordKind> {
        let text = self.input.lookahead().filter(|_| self.builder.has(features::DEBUG_RECORDS))?;
        let (kind, rest) = match text.skip("#dbg_value(") {
            Some(rest) => (RecordKind::Value, rest),
            None => (RecordKind::Declare, text.skip("#dbg_declare(")?),
        };
        self.input.catch_up(rest, "");
        Some(kind)
    }

    /// `#dbg_value(` and its kin.
    #[inline(never)]
    fn record_opening(&mut self) -> Result<RecordKind> {
        let start = self.offset();
        let kind = match () {
            () if self.eat("#dbg_assign") => RecordKind::Assign,
            () if self.eat("#dbg_value") => RecordKind::Value,
            () if self.eat("#dbg_declare") => RecordKind::Declare,
            () if self.eat("#dbg_label") => RecordKind::Label,
            () if self.eat("#dbg_declare_value") => RecordKind::DeclareValue,
            () => return self.expected("an instruction or a debug record"),
        };
        let versions = match kind {
            RecordKind::DeclareValue => features::DECLARE_VALUE_RECORDS,
            _ => features::DEBUG_RECORDS,
        };
        self.introduced(versions.first, start);
        self.expect("(").map(|()| kind)
    }

    /// Takes `, !1, !DIExpression(), !2)`, which most records end with.
    #[inline(always)]
    fn plain_record_end(&mut self) -> Option<()> {
        let (variable, rest) = self.input.lookahead()?.skip(", !")?.digits()?;
        let (location, rest) = rest.skip(", !DIExpression(), !")?.digits()?;
        self.input.skip_to(rest.skip(")")?.offset());
        let (variable, location) =
            (self.builder.use_node(variable), self.builder.use_node(location));
        let expression = self.builder.empty_expression();
        self.builder.push_metadata(Slot::Node(variable).pack());
        self.builder.push_metadata(expression);
        self.builder.push_metadata(Slot::Node(location).pack());
        Some(())
    }

    /// What follows the first operand of a record.
    #[inline(never)]
    fn record_end(&mut self, kind: RecordKind) -> Result<()> {
        /// The position of an assignment's address.
        const ADDRESS: usize = 4;
        for position in 1..kind.operand_count() {
            self.expect(",")?;
            if position == ADDRESS { self.metadata_argument()? } else { self.record_node()? }
        }
        self.expect(")")
    }

    /// An operand of a record that must be a node.
    #[inline(always)]
    fn record_node(&mut self) -> Result<()> {
        let slot = if self.eat("!DIExpression()") {
            self.builder.empty_expression()
        } else if let Some(number) = self.input.eat_node_number() {
            Slot::Node(self.builder.use_node(number)).pack()
        } else if self.at("!") && !self.at("!\"") {
            return self.metadata_argument();
        } else {
            return self.expected("a metadata node");
        };
        self.builder.push_metadata(slot);
        Ok(())
    }
}
