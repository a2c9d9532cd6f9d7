//! Metadata.

use super::Constant;
use crate::raw::{self, Arena, NodeValue};
use crate::tables::debug_fields::{self, Field, Holds};
use crate::{NodeKind, Span};

/// A metadata node. Nodes that are written twice are two nodes.
#[derive(Clone, Copy)]
pub struct Node<'m> {
    arena: &'m Arena<'m>,
    raw: &'m raw::Node,
    entries: &'m [raw::Entry],
}

identified_by!(Node, |node| node.arena, std::ptr::from_ref(node.raw).addr());

/// An element of a tuple, or a reference in a field of debug info.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeOperand<'m> {
    /// `null` in a tuple.
    Null,
    /// Another node.
    Node(Node<'m>),
    /// A constant.
    Constant(Constant<'m>),
    /// A string's plain bytes.
    String(&'m [u8]),
}

impl<'m> Node<'m> {
    #[inline]
    pub(super) fn new(
        arena: &'m Arena<'m>,
        (raw, entries): (&'m raw::Node, &'m [raw::Entry]),
    ) -> Self {
        Self { arena, raw, entries }
    }

    /// What it is.
    pub fn kind(self) -> NodeKind {
        self.raw.kind
    }

    /// Whether it is `distinct`.
    pub fn is_distinct(self) -> bool {
        self.raw.distinct
    }

    /// Its text, with its number if it has one.
    pub fn span(self) -> Span {
        self.raw.span
    }

    /// The number of a tuple's elements, or of the fields that debug info spells out.
    #[inline]
    pub fn field_count(self) -> usize {
        match self.kind() {
            NodeKind::Tuple | NodeKind::Expression | NodeKind::ArgList => {
                self.raw.entry_count as usize
            }
            _ => self.raw.field_count.into(),
        }
    }

    /// A tuple's elements, or the nodes and constants in the fields of debug info.
    pub fn operands(self) -> impl ExactSizeIterator<Item = NodeOperand<'m>> {
        let arena = self.arena;
        let operands = self.entries.iter().filter_map(|entry| match entry.value() {
            NodeValue::Null if entry.field == Field::Element => Some(NodeOperand::Null),
            NodeValue::Node(id) => {
                Some(NodeOperand::Node(Self::new(arena, arena.metadata.get(id))))
            }
            NodeValue::Constant(id) => Some(NodeOperand::Constant(Constant::new(arena, id))),
            NodeValue::String(text) if !self.holds_string(entry.field) => {
                Some(NodeOperand::String(arena.bytes(text)))
            }
            _ => None,
        });
        operands.collect::<Vec<_>>().into_iter()
    }

    /// The plain bytes of the string that is a tuple's element at `index`.
    pub fn string(self, index: usize) -> Option<&'m [u8]> {
        match self.entries.get(index).filter(|_| self.kind() == NodeKind::Tuple)?.value() {
            NodeValue::String(text) => Some(self.arena.bytes(text)),
            _ => None,
        }
    }

    fn holds_string(self, field: Field) -> bool {
        let mut rules = debug_fields::fields_of(self.kind()).iter();
        rules.any(|rule| rule.field == field && rule.holds == Holds::String)
    }
}

/// A node attached to an instruction or a global.
#[derive(Clone, Copy)]
pub struct Attachment<'m> {
    arena: &'m Arena<'m>,
    raw: raw::Attachment,
}

identified_by!(Attachment, |it| it.arena, (it.raw.kind, it.raw.node));

impl<'m> Attachment<'m> {
    #[inline]
    pub(super) fn new(arena: &'m Arena<'m>, raw: raw::Attachment) -> Self {
        Self { arena, raw }
    }

    /// The name that it is attached under, such as `dbg`.
    pub fn kind(self) -> &'m [u8] {
        &self.arena.interned.strings[self.raw.kind]
    }

    /// The node.
    pub fn node(self) -> Node<'m> {
        Node::new(self.arena, self.arena.metadata.get(self.raw.node))
    }
}

/// A named list of nodes, such as `!llvm.ident`.
#[derive(Clone, Copy)]
pub struct NamedMetadata<'m> {
    arena: &'m Arena<'m>,
    raw: &'m raw::NamedMetadata<'m>,
}

identified_by!(NamedMetadata, |named| named.arena, named.name());

impl<'m> NamedMetadata<'m> {
    pub(super) fn new(arena: &'m Arena<'m>, raw: &'m raw::NamedMetadata<'m>) -> Self {
        Self { arena, raw }
    }

    /// Its name, without the `!` or escapes.
    pub fn name(self) -> &'m [u8] {
        &self.raw.name
    }

    /// The text of its first definition.
    pub fn span(self) -> Span {
        self.raw.span
    }

    /// The nodes of all its definitions.
    pub fn nodes(self) -> impl ExactSizeIterator<Item = Node<'m>> {
        self.raw.nodes.iter().map(move |&id| Node::new(self.arena, self.arena.metadata.get(id)))
    }
}
