//! Metadata nodes, and references to them.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;
use irscore_ir::NodeKind;
use irscore_ir::raw::{Attachment, Entry, Leaf, NodeId, NodeValue};
use irscore_ir::tables::debug_fields::{Field, Holds, fields_of};
use irscore_ir::tables::debug_names::{DEBUG_NAMES, DebugName, Family};
use irscore_ir::tables::version::since;

use crate::constants::Typed;
use crate::order::{field_position, for_each_attachment};
use crate::spelling::{MetadataName, Quoted};
use crate::writer::{Piece, Writer};

type Word = (&'static str, DebugName);

/// The word for each number of each family.
static WORDS: LazyLock<HashMap<(u8, u32), Word>> = LazyLock::new(|| {
    DEBUG_NAMES.iter().rev().map(|&word| ((word.1.family as u8, word.1.value), word)).collect()
});

impl Piece for NodeId {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        match writer.numbering.nodes.number(&writer.arena.metadata, self) {
            Some(number) => put!(writer, "!", number),
            None => writer.node(self),
        }
    }
}

impl Piece for Leaf {
    fn put(self, writer: &mut Writer<'_>) {
        match self {
            Self::String(text) => put!(writer, "!", text),
            Self::Expression(id) => {
                put!(writer, "!DIExpression(");
                writer.expression_entries(&writer.arena.interned.expressions[id]);
                put!(writer, ")");
            }
        }
    }
}

/// An element of a tuple, or the value of a field that has no spelling of its own.
impl Piece for NodeValue {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        match self {
            Self::Null => put!(writer, "null"),
            Self::Node(node) => put!(writer, node),
            Self::Constant(constant) => put!(writer, Typed(constant)),
            Self::String(text) => put!(writer, "!", Quoted(writer.arena.bytes(text))),
            Self::Number(number) => put!(writer, number),
            Self::Verbatim(text) => put!(writer, writer.arena.bytes(text)),
        }
    }
}

impl<'m> Writer<'m> {
    /// Each attachment after `separator`.
    #[inline]
    pub fn attachments(&mut self, attachments: impl Iterator<Item = Attachment>, separator: &str) {
        let arena = self.arena;
        for_each_attachment(arena, attachments, |Attachment { kind, node }| {
            put!(self, separator, MetadataName(&arena.interned.strings[kind]), " ", node);
        });
    }

    pub fn node_definition(&mut self, id: NodeId) {
        let number = self.numbering.nodes.number(&self.arena.metadata, id);
        put!(self, number.map(|number| ("!", number, " = ")));
        self.node(id);
    }

    fn node(&mut self, id: NodeId) {
        let (node, entries) = self.arena.metadata.get(id);
        put!(self, node.distinct.then_some("distinct "), "!");
        match (node.kind, entries) {
            (NodeKind::Tuple, _) => return self.elements(entries),
            (NodeKind::Expression, _) => {
                put!(self, "DIExpression(");
                self.expression_entries(entries);
            }
            (NodeKind::Unknown, [name, rest @ ..]) => {
                put!(self, self.bare(name.value()), "(");
                self.fields(node.kind, rest);
            }
            (kind, _) => {
                put!(self, kind.name(), "(");
                self.fields(kind, &in_printed_order(kind, entries));
            }
        }
        put!(self, ")");
    }

    fn elements(&mut self, entries: &[Entry]) {
        put!(self, "{");
        self.list(entries, |it, entry| put!(it, entry.value()));
        put!(self, "}");
    }

    fn expression_entries(&mut self, entries: &[Entry]) {
        self.list(entries, |it, entry| match (entry.field, entry.value()) {
            (Field::Operation, NodeValue::Number(number)) => it.word(Family::Operation, number),
            (Field::Encoding, NodeValue::Number(number)) => it.word(Family::Encoding, number),
            (_, value) => put!(it, value),
        });
    }

    fn fields(&mut self, kind: NodeKind, mut entries: &[Entry]) {
        let rules = fields_of(kind);
        while let Some(entry) = entries.split_off_first() {
            let (field, value) = (entry.field, entry.value());
            let holds = field_position(kind, field).map(|at| rules[at].holds);
            if field == Field::UnknownName {
                put!(self, self.bare(value), ": ");
                continue;
            }
            put!(self, holds.map(|_| (field.name(), ": ")));
            match (holds, value) {
                (Some(Holds::String), NodeValue::String(text)) => {
                    put!(self, Quoted(self.arena.bytes(text)));
                }
                (Some(Holds::Boolean), NodeValue::Number(number)) => {
                    put!(self, if number == 0 { "false" } else { "true" });
                }
                (Some(Holds::Word(family)), NodeValue::Number(number)) => match family {
                    Family::Flags | Family::SubprogramFlags => self.flags(family, number as u64),
                    _ => self.word(family, number),
                },
                (Some(Holds::List), _) => {
                    let count = entries.iter().take_while(|it| it.field == Field::Element).count();
                    self.elements(entries.split_off(..count).unwrap_or_default());
                }
                _ => put!(self, value),
            }
            put!(self, (!entries.is_empty()).then_some(", "));
        }
    }

    /// The word of `family` for `number`, if the release has one.
    fn word_for(&self, family: Family, number: u64) -> Option<&'static str> {
        let &(word, name) = WORDS.get(&(family as u8, number.try_into().ok()?))?;
        self.may_write(word, since(name.since)).then_some(word)
    }

    fn word(&mut self, family: Family, number: i64) {
        match self.word_for(family, number.cast_unsigned()) {
            Some(word) => put!(self, word),
            None => put!(self, number),
        }
    }

    /// Words joined by `|`, those of several bits first, and a number for what has no word.
    fn flags(&mut self, family: Family, bits: u64) {
        const ACCESS: u64 = 3;
        const INHERITANCE: u64 = 3 << 16;
        const INDIRECT_VIRTUAL_BASE: u64 = 4 | 32;
        let joint = [bits & ACCESS, bits & INHERITANCE, INDIRECT_VIRTUAL_BASE];
        let joint = joint.into_iter().filter(|_| family == Family::Flags);
        let mut rest = bits;
        for own in joint.chain((0..u64::BITS - bits.leading_zeros()).map(|bit| 1 << bit)) {
            if own != 0
                && rest & own == own
                && let Some(word) = self.word_for(family, own)
            {
                put!(self, (rest != bits).then_some(" | "), word);
                rest &= !own;
            }
        }
        if rest != 0 || bits == 0 {
            put!(self, (rest != bits).then_some(" | "), rest);
        }
    }

    /// The name of a kind or a field that no modelled release has.
    fn bare(&self, name: NodeValue) -> &'m [u8] {
        match name {
            NodeValue::String(text) | NodeValue::Verbatim(text) => self.arena.bytes(text),
            _ => &[],
        }
    }
}

/// Entries that are not all known fields stay in the order in which they were written.
fn in_printed_order(kind: NodeKind, entries: &[Entry]) -> Cow<'_, [Entry]> {
    let position = |entry: &Entry| field_position(kind, entry.field);
    let mut entries = Cow::Borrowed(entries);
    if !entries.is_sorted_by_key(position) && entries.iter().all(|it| position(it).is_some()) {
        entries.to_mut().sort_by_key(position);
    }
    entries
}
