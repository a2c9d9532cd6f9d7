//! The words that the grammar looks up, because too many could stand in one place.
//!
//! Any other word is simply compared by the production that takes it.

use irscore_ir::raw::TypeId;
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::tables::convention::CONVENTIONS;
use irscore_ir::{Flag, Opcode, Predicate};

use super::WordTable;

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

/// One of [`TYPES`], as the low `len` bytes of a number and the mask that selects them.
#[derive(Clone, Copy)]
pub(super) struct TypeWord {
    pub bytes: u64,
    pub mask: u64,
    pub len: u8,
    pub ty: TypeId,
}

impl TypeWord {
    /// The type that a word is likeliest to be, going by its second byte. It is never `void`.
    #[inline(always)]
    pub(super) fn likeliest(second: u8) -> &'static Self {
        static TABLE: [TypeWord; 32] = {
            // An empty place matches no word.
            let mut table = [TypeWord { bytes: 1, mask: 0, len: 0, ty: TypeId::VOID }; _];
            for_each!((name, ty) in TYPES => {
                let (mut bytes, len) = ([0; 8], name.len());
                bytes.split_at_mut(len).0.copy_from_slice(name.as_bytes());
                let place = &mut table[bytes[1] as usize % 32];
                if place.len == 0 && ty.index() != TypeId::VOID.index() {
                    let (bytes, mask) = (u64::from_le_bytes(bytes), u64::MAX >> (64 - 8 * len));
                    *place = TypeWord { bytes, mask, len: len as u8, ty: *ty };
                }
            });
            table
        };
        &TABLE[usize::from(second) % TABLE.len()]
    }
}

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
