//! Metadata: tuples, references, attachments and debug records.

use irscore_ir::NodeKind;
use irscore_ir::raw::{Attachment, NamedMetadata, Node, NodeId, NodeOperand, Slot};
use nom::sequence::preceded;

use super::Parser;
use super::tokens::{any, token, unsigned};
use crate::failure::{Quoted, Result};
use crate::lex::{Keyword, Kind, text};

/// The release that brought debug records.
pub(super) const FIRST_WITH_RECORDS: u32 = 19;

/// Where metadata is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Inside a node.
    Node,
    /// In a call or a debug record, where it may wrap a local value.
    Argument,
}

/// What reading the inside of a node leaves, besides its operands on the stack.
pub(super) struct Shape {
    pub kind: NodeKind,
    pub plain_field_count: u16,
}

impl<'a> Parser<'a> {
    /// `!0 = distinct !{...}`.
    pub(super) fn node_definition(&mut self) -> Result<()> {
        let start = self.offset();
        let number = self.node_number()?;
        let name = self.since(start);
        self.expect(Kind::Equals)?;
        let distinct = self.eat(Keyword::Distinct);
        let shape = self.node_contents()?;
        let node = Node { distinct, ..self.finished_node(start, 0, shape) };
        ensure!(
            distinct || !self.must_be_distinct(&node),
            name,
            "this '!{}' must be 'distinct'",
            node.kind
        );

        let is_new = self.draft.define_node(number, node, &self.operand_stack);
        ensure!(is_new, name, "redefinition of metadata {}", self.quote(name));
        self.operand_stack.clear();
        Ok(())
    }

    /// `!0`, where the two may stand apart.
    #[inline(always)]
    fn node_number(&mut self) -> Result<u32> {
        match self.peek() {
            Kind::MetadataNumber => self.sigil_number(),
            Kind::Bang => self.run(preceded(token(Kind::Bang), unsigned("a node's number"))),
            _ => self.expected("a metadata node"),
        }
    }

    #[inline(always)]
    fn finished_node(&self, start: u32, base: usize, shape: Shape) -> Node {
        Node {
            span: self.since(start),
            first_operand: 0,
            operand_count: (self.operand_stack.len() - base) as u32,
            plain_field_count: shape.plain_field_count,
            kind: shape.kind,
            distinct: false,
        }
    }

    /// `!{...}` or `!DIThing(...)`.
    #[inline(always)]
    fn node_contents(&mut self) -> Result<Shape> {
        match self.peek() {
            Kind::MetadataName => self.debug_node(),
            Kind::Bang => {
                self.skip();
                self.tuple_elements()?;
                Ok(Shape { kind: NodeKind::Tuple, plain_field_count: 0 })
            }
            _ => self.expected("a metadata node"),
        }
    }

    /// `{...}`.
    pub(super) fn tuple_elements(&mut self) -> Result<()> {
        self.expect(Kind::OpenBrace)?;
        self.list(Kind::CloseBrace, |parser| {
            let element = match parser.peek() {
                Kind::MetadataNumber => NodeOperand::Node(parser.node_reference()?),
                _ if parser.eat(Keyword::Null) => NodeOperand::Null,
                _ => parser.metadata(Place::Node)?.unwrap_or(NodeOperand::Null),
            };
            parser.operand_stack.push(element);
            Ok(())
        })
    }

    #[inline(always)]
    pub(super) fn node_reference(&mut self) -> Result<NodeId> {
        let number = self.node_number()?;
        Ok(self.draft.use_node(number))
    }

    /// A reference to a node, or a node written in place.
    #[inline(always)]
    fn node(&mut self) -> Result<NodeId> {
        match self.peek() {
            Kind::MetadataName => self.inline_node(),
            Kind::Bang if self.tokens.advanced().next.kind == Kind::OpenBrace => self.inline_node(),
            _ => self.node_reference(),
        }
    }

    fn inline_node(&mut self) -> Result<NodeId> {
        let (start, base) = (self.offset(), self.operand_stack.len());
        let shape = self.nested(Self::node_contents)?;
        let node = self.finished_node(start, base, shape);
        let id = self.draft.add_loose_node(node, &self.operand_stack[base..]);
        self.operand_stack.truncate(base);
        Ok(id)
    }

    /// Any metadata. What only a function can hold gives no operand.
    pub(super) fn metadata(&mut self, place: Place) -> Result<Option<NodeOperand>> {
        Ok(Some(match self.peek() {
            // These are part of the record or call that they are in, and far too many to store.
            Kind::MetadataName if place == Place::Argument && self.at_expression_or_list() => {
                let base = self.operand_stack.len();
                self.nested(Self::debug_node)?;
                self.operand_stack.truncate(base);
                return Ok(None);
            }
            Kind::Bang if self.tokens.advanced().next.kind == Kind::String => {
                self.skip();
                let quote = self.offset();
                self.skip();
                NodeOperand::String(quote)
            }
            Kind::MetadataNumber | Kind::MetadataName | Kind::Bang => {
                NodeOperand::Node(self.node()?)
            }
            _ if place == Place::Node => NodeOperand::Constant(self.typed_constant()?),
            _ => match self.unrecorded_value()?.unpack() {
                Slot::Constant(constant) => NodeOperand::Constant(constant),
                _ => return Ok(None),
            },
        }))
    }

    #[inline]
    fn at_expression_or_list(&self) -> bool {
        matches!(self.tokens.text(), b"!DIExpression" | b"!DIArgList")
    }

    /// `!kind !0`.
    #[inline(always)]
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let name = self.run(any(Kind::MetadataName, "an attachment, such as '!dbg !0'"))?;
        let kind = self.interned().strings.intern(text::unescape(&name[1..]));
        Ok(Attachment { kind, node: self.node()? })
    }

    /// `!name = !{!0, !1}`.
    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let start = self.offset();
        let name = text::unescape(&self.bump()[1..]);
        self.run((token(Kind::Equals), token(Kind::Bang), token(Kind::OpenBrace)))?;
        let mut nodes = Vec::new();
        self.list(Kind::CloseBrace, |parser| {
            let is_inline = parser.tokens.text() == b"!DIExpression";
            nodes.push(if is_inline { parser.inline_node()? } else { parser.node_reference()? });
            Ok(())
        })?;
        let span = self.since(start);
        self.draft.arena.metadata.named.push(NamedMetadata { name, span, nodes });
        Ok(())
    }

    /// `#dbg_value(i32 %x, !1, !DIExpression(), !2)`.
    pub(super) fn debug_record(&mut self) -> Result<()> {
        let keyword = self.here();
        let (operand_count, since) = match &self.bump()["#dbg_".len()..] {
            b"value" | b"declare" => (4, FIRST_WITH_RECORDS),
            b"assign" => (7, FIRST_WITH_RECORDS),
            b"label" => (2, FIRST_WITH_RECORDS),
            b"declare_value" => (4, 22),
            kind => {
                return malformed!(keyword, "there is no debug record of kind {}", Quoted(kind));
            }
        };
        self.introduced(since, keyword, self.quote(keyword));
        self.expect(Kind::OpenParen)?;
        self.metadata(Place::Argument)?;
        for _ in 1..operand_count {
            self.expect(Kind::Comma)?;
            self.metadata(Place::Argument)?;
        }
        self.expect(Kind::CloseParen)?;
        self.body.debug_records.push(self.since(keyword.start()));
        Ok(())
    }
}
