//! One node of metadata, and its entries.

use super::{Arena, ConstantId, Id, PackedSlot, StringId, Text};
use crate::tables::debug_fields::{self, Field};
use crate::{NodeKind, Span};

/// A metadata node. Below [`NodeId::FIRST_LOOSE`] the id is the number that the node is written
/// with, so that a reference needs no lookup.
pub type NodeId = Id<Node>;

impl NodeId {
    /// From here on, ids are positions in [`Metadata::loose`].
    pub const FIRST_LOOSE: usize = PackedSlot::PAYLOAD_LIMIT / 2;

    /// The id of the node at this position of [`Metadata::loose`].
    pub fn loose(position: usize) -> Self {
        Self::new(Self::FIRST_LOOSE + position)
    }

    /// The inverse of [`NodeId::loose`].
    #[inline]
    pub fn loose_position(self) -> Option<usize> {
        self.index().checked_sub(Self::FIRST_LOOSE)
    }
}

/// A metadata node.
///
/// Its entries are the fields that are written, in that order. Of debug info a summary keeps the
/// metadata that is not null, and the fields that are
/// [checked](debug_fields::FieldRule::is_checked). Tuples and expressions are always whole.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Its text, with its number if it has one.
    pub span: Span,
    /// The position of its first entry in its pool.
    pub first_entry: u32,
    /// The number of its entries.
    pub entry_count: u32,
    /// For each of the [fields of its kind](debug_fields::fields_of), from the lowest bit up,
    /// whether it is written with something other than null, zero, false or an empty string.
    pub set_fields: u32,
    /// The number of fields that debug info spells out, kept or not.
    pub field_count: u8,
    /// What it is.
    pub kind: NodeKind,
    /// Whether it is `distinct`.
    pub distinct: bool,
    /// Whether an edit has taken it out of the module. Nothing refers to it then.
    pub is_removed: bool,
}

impl Node {
    /// A node with no text, which is not distinct. Its pool fills in its entries.
    #[inline]
    pub const fn new(kind: NodeKind) -> Self {
        Self {
            span: Span::new(0, 0),
            first_entry: 0,
            entry_count: 0,
            set_fields: 0,
            field_count: 0,
            kind,
            distinct: false,
            is_removed: false,
        }
    }

    /// Whether `field` is among [`Node::set_fields`].
    #[inline]
    pub fn is_set(&self, field: Field) -> bool {
        debug_fields::position_of(self.kind, field).is_some_and(|at| self.set_fields >> at & 1 != 0)
    }
}

/// An element of a tuple, or the value of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeValue {
    /// `null`.
    Null,
    /// A node.
    Node(NodeId),
    /// A constant.
    Constant(ConstantId),
    /// A string.
    String(Text),
    /// A number that [fits](NodeValue::fits), which may stand for a word, flags or a boolean.
    Number(i64),
    /// Any other number in decimal, or syntax that no modelled release has.
    Verbatim(Text),
}

impl NodeValue {
    /// Whether `number` fits the 48 bits of a [`NodeValue::Number`].
    #[inline]
    pub fn fits(number: i64) -> bool {
        number << 16 >> 16 == number
    }

    /// The node, if it is one.
    #[inline]
    pub fn node(self) -> Option<NodeId> {
        if let Self::Node(id) = self { Some(id) } else { None }
    }
}

/// A [`Field`] and its [`NodeValue`] in eight bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// With the two bytes first, telling a node's entry takes no wide constant.
#[repr(C, align(8))]
pub struct Entry {
    tag: Tag,
    /// Which field it is.
    pub field: Field,
    high: u16,
    low: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Tag {
    Null,
    Node,
    Constant,
    Number,
    String,
    StoredString,
    Verbatim,
    StoredVerbatim,
}

impl Entry {
    /// Packs a field and its value.
    #[inline(always)]
    pub fn new(field: Field, value: NodeValue) -> Self {
        let (tag, high, low) = match value {
            NodeValue::Null => (Tag::Null, 0, 0),
            NodeValue::Node(id) => (Tag::Node, 0, id.index() as u32),
            NodeValue::Constant(id) => (Tag::Constant, 0, id.index() as u32),
            NodeValue::Number(number) => (Tag::Number, (number >> 32) as u16, number as u32),
            NodeValue::String(Text::Source { start, len }) => (Tag::String, len, start),
            NodeValue::String(Text::Stored(id)) => (Tag::StoredString, 0, id.index() as u32),
            NodeValue::Verbatim(Text::Source { start, len }) => (Tag::Verbatim, len, start),
            NodeValue::Verbatim(Text::Stored(id)) => (Tag::StoredVerbatim, 0, id.index() as u32),
        };
        Self { field, tag, high, low }
    }

    /// The value that was packed.
    #[inline(always)]
    pub fn value(self) -> NodeValue {
        let Self { high, low, .. } = self;
        let (source, stored) = (Text::Source { start: low, len: high }, Id::new(low as usize));
        match self.tag {
            Tag::Null => NodeValue::Null,
            Tag::Node => NodeValue::Node(Id::new(low as usize)),
            Tag::Constant => NodeValue::Constant(Id::new(low as usize)),
            Tag::Number => NodeValue::Number(i64::from(high.cast_signed()) << 32 | i64::from(low)),
            Tag::String => NodeValue::String(source),
            Tag::StoredString => NodeValue::String(Text::Stored(stored)),
            Tag::Verbatim => NodeValue::Verbatim(source),
            Tag::StoredVerbatim => NodeValue::Verbatim(Text::Stored(stored)),
        }
    }

    /// The node that it refers to, if any.
    #[inline(always)]
    pub fn node(self) -> Option<NodeId> {
        (self.tag == Tag::Node).then_some(Id::new(self.low as usize))
    }

    /// Its value, if that is a [`NodeValue::Number`].
    #[inline(always)]
    pub fn number(self) -> Option<i64> {
        (self.tag == Tag::Number)
            .then_some(i64::from(self.high.cast_signed()) << 32 | i64::from(self.low))
    }

    /// The entry for `field` among a node's entries.
    #[inline]
    pub fn of(entries: &[Self], field: Field) -> Option<Self> {
        entries.iter().find(|it| it.field == field).copied()
    }

    /// The value of `field` among a node's entries, which is null if there is none.
    #[inline]
    pub fn find(entries: &[Self], field: Field) -> NodeValue {
        Self::of(entries, field).map_or(NodeValue::Null, Self::value)
    }
}

impl Arena<'_> {
    /// The value for a number of any size.
    #[inline(always)]
    pub fn node_number(&mut self, number: i128) -> NodeValue {
        match i64::try_from(number) {
            Ok(small) if NodeValue::fits(small) => NodeValue::Number(small),
            _ => self.long_node_number(number),
        }
    }

    #[cold]
    fn long_node_number(&mut self, number: i128) -> NodeValue {
        NodeValue::Verbatim(self.text(number.to_string().into_bytes().into()))
    }

    /// The inverse of [`Arena::node_number`].
    #[inline]
    pub fn number_in(&self, value: NodeValue) -> Option<i128> {
        match value {
            NodeValue::Number(number) => Some(number.into()),
            NodeValue::Verbatim(text) => str::from_utf8(self.bytes(text)).ok()?.parse().ok(),
            _ => None,
        }
    }
}

/// Metadata that a call or a debug record holds in place. It is no node of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    /// A string.
    String(StringId),
    /// A `DIExpression`.
    Expression(Id<[Entry]>),
}
