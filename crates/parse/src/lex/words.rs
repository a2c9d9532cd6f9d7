//! The words that the grammar looks up, because too many could stand in one place.
//!
//! Any other word is simply compared by the production that takes it.

use irscore_ir::raw::TypeId;
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::tables::convention::CONVENTIONS;
use irscore_ir::{Flag, Opcode, Predicate};

use super::{PrefixTable, WordTable};

/// What a word means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Word {
    /// One of the types that every module has, by the index of its id.
    Type(u8),
    Opcode(Opcode),
    Flag(Flag),
    /// All the fast-math flags.
    Fast,
    Predicate(Predicate),
    Attribute(AttributeKind),
    /// The calling convention at this position of [`CONVENTIONS`].
    Convention(u8),
    /// Another word, or none.
    Other,
}

/// The commonest come first.
const TYPES: &[(&str, TypeId)] = &[
    ("ptr", TypeId::PTR),
    ("i64", TypeId::I64),
    ("i32", TypeId::I32),
    ("i8", TypeId::I8),
    ("i1", TypeId::I1),
    ("label", TypeId::LABEL),
    ("i16", TypeId::I16),
    ("double", TypeId::DOUBLE),
    ("void", TypeId::VOID),
    ("float", TypeId::FLOAT),
    ("metadata", TypeId::METADATA),
    ("token", TypeId::TOKEN),
];

/// The types that values mostly have.
pub(crate) static COMMON_TYPES: PrefixTable<TypeId, 2, 64> = {
    let (mut table, mut rest) = (PrefixTable::new(TypeId::VOID), TYPES);
    while let [commoner @ .., (name, ty)] = rest {
        if ty.index() != TypeId::VOID.index() {
            table.set(name.as_bytes(), *ty);
        }
        rest = commoner;
    }
    table
};

/// The operations that instructions mostly have.
pub(super) static COMMON_OPCODES: PrefixTable<Opcode, 3, 256> = {
    use Opcode::*;
    let mut table = PrefixTable::new(Unreachable);
    for_each!(it in Opcode::ALL => table.set(it.name().as_bytes(), *it));
    // These take their places back from rarer words.
    for_each!(it in &[Add, And, AShr, Call, ExtractValue, InsertValue, Mul, Sub] => {
        table.set(it.name().as_bytes(), *it);
    });
    table
};

pub(super) static WORDS: WordTable<Word, 1024> = {
    let mut table = WordTable::new();
    // The commonest words go first, so that they are found at the first probe.
    for_each!((name, ty) in TYPES => table.insert(name, Word::Type(ty.index() as u8)));
    for_each!(it in Opcode::ALL => table.insert(it.name(), Word::Opcode(*it)));
    for_each!(it in Flag::ALL => table.insert(it.name(), Word::Flag(*it)));
    for_each!(it in AttributeKind::ALL => table.insert(it.name(), Word::Attribute(*it)));
    for_each!(it in Predicate::ALL => table.insert(it.name(), Word::Predicate(*it)));
    let mut position = 0;
    for_each!(it in CONVENTIONS => {
        table.insert(it.0, Word::Convention(position));
        position += 1;
    });
    table.insert("fast", Word::Fast);
    table
};

/// A word that loses its place only costs time, so no test of results would notice.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::search::padded;

    #[test]
    fn the_commonest_words_have_places_of_their_own() {
        let words = "add alloca and br call extractvalue getelementptr icmp insertvalue invoke \
            load mul or phi ret select shl store sub switch trunc unreachable zext";
        for word in words.split(' ') {
            let found = COMMON_OPCODES.get(&padded(format!("{word} ").as_bytes()));
            assert_eq!(found.map(|it| it.0.name()), Some(word));
        }
        for (word, ty) in TYPES.iter().filter(|it| !["i16", "void"].contains(&it.0)) {
            assert_eq!(COMMON_TYPES.get(&padded(word.as_bytes())), Some((*ty, word.len())));
        }
    }
}
