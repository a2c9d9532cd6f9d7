//! Metadata.

use super::Constant;
use crate::raw::{self, Arena};
use crate::{NodeKind, Span};

/// A metadata node. Nodes that are written twice are two nodes.
#[derive(Clone, Copy)]
pub struct Node<'m> {
    arena: &'m Arena<'m>,
    raw: &'m raw::Node,
    operands: &'m [raw::NodeOperand],
}

identified_by!(Node, |node| node.arena, node.span());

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
    /// The text between a string's quotes, with its escapes left in.
    String(&'m [u8]),
}

impl<'m> Node<'m> {
    #[inline]
    pub(super) fn new(
        arena: &'m Arena<'m>,
        (raw, operands): (&'m raw::Node, &'m [raw::NodeOperand]),
    ) -> Self {
        Self { arena, raw, operands }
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
        self.operands.len() + usize::from(self.raw.plain_field_count)
    }

    /// A tuple's elements, or the nodes and constants in the fields of debug info.
    pub fn operands(self) -> impl ExactSizeIterator<Item = NodeOperand<'m>> {
        let arena = self.arena;
        self.operands.iter().map(move |operand| match *operand {
            raw::NodeOperand::Null => NodeOperand::Null,
            raw::NodeOperand::Node(id) => {
                NodeOperand::Node(Self::new(arena, arena.metadata.get(id)))
            }
            raw::NodeOperand::Constant(id) => NodeOperand::Constant(Constant::new(arena, id)),
            raw::NodeOperand::String(quote) => NodeOperand::String(arena.string_at(quote)),
        })
    }
}

impl<'a> Arena<'a> {
    /// The text of a [`raw::NodeOperand::String`].
    pub fn string_at(&self, quote: u32) -> &'a [u8] {
        let rest = &self.source[quote as usize + 1..];
        // Plain `memchr` would first ask the processor what it can do, which a small module notices.
        &rest[..memchr::arch::all::memchr::One::new(b'"').find(rest).unwrap_or(rest.len())]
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

identified_by!(NamedMetadata, |named| named.arena, named.span());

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
