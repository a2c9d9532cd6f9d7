//! A node as the checks see it.

use irscore_ir::raw::{Entry, Node, NodeId, NodeValue};
use irscore_ir::tables::debug_fields::Field;
use irscore_ir::{Form, Span};

use crate::fault::{Check, Subject};
use crate::index::Index;

#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub index: &'a Index<'a>,
    pub id: NodeId,
    pub node: &'a Node,
    pub entries: &'a [Entry],
}

impl Item<'_> {
    /// The value of a field that a summary keeps.
    #[inline]
    pub(crate) fn get(self, field: Field) -> NodeValue {
        Entry::find(self.entries, field)
    }

    /// Whether a field that a summary keeps is there, be it zero.
    #[inline]
    pub(crate) fn has(self, field: Field) -> bool {
        self.entries.iter().any(|it| it.field == field && it.value() != NodeValue::Null)
    }

    /// Whether any field is other than null, zero or empty.
    #[inline]
    pub(crate) fn is_set(self, field: Field) -> bool {
        self.node.is_set(field)
    }

    /// The number in a field of up to 32 bits, unless that is absent or a word that no modelled release has.
    #[inline]
    pub(crate) fn number(self, field: Field) -> Option<u64> {
        Entry::of(self.entries, field)?.number().map(i64::cast_unsigned)
    }

    /// Its `flags`.
    #[inline]
    pub(crate) fn flags(self) -> u64 {
        if self.is_set(Field::Flags) { self.number(Field::Flags).unwrap_or(0) } else { 0 }
    }

    /// The node that a field names.
    #[inline]
    pub(crate) fn follow(self, field: Field) -> Option<Self> {
        self.get(field).node().map(|id| self.index.item(id))
    }

    /// LLVM also makes a node distinct that names itself.
    pub(crate) fn is_distinct(self) -> bool {
        self.node.distinct || self.entries.iter().any(|it| it.node() == Some(self.id))
    }

    /// Fails if its tag is known, and is not one that its kind `allows`.
    #[inline]
    pub(crate) fn require_tag(self, allows: impl FnOnce(u64) -> bool) -> Check {
        self.require(self.number(Field::Tag).is_none_or(allows), "has a tag that does not suit it")
    }
}

impl Subject for Item<'_> {
    fn describe(self) -> (Span, String) {
        let (arena, kind) = (self.index.arena, self.node.kind);
        let subject = match self.id.loose_position() {
            None if arena.form == Form::Text => format!("the {kind} !{}", self.id.index()),
            _ => format!("a {kind}"),
        };
        (self.node.span, subject)
    }
}
