//! Attributes, their sets, and the lists that give each position of a function or a call its set.

use std::ops::Index;

use super::{Constant, ConstantId, Id, Interner, ListId, Lists, StringId, TypeId};
use crate::tables::attribute::AttributeKind;

/// What tells an attribute from the others in its set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AttributeKey {
    /// A keyword.
    Keyword(AttributeKind),
    /// A word that no modelled release has.
    Unknown(StringId),
    /// A string. `"nounwind"` and `nounwind` are different attributes.
    String(StringId),
    /// A group that the text names. In a finished module, its attributes stand in its place.
    Group(u32),
}

/// What an attribute carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttributeValue {
    /// Nothing. An empty string is nothing too.
    None,
    /// A number, packed as the keyword's [`Argument`](crate::tables::attribute::Argument) says.
    Number(u64),
    /// A type.
    Type(TypeId),
    /// The first integer of a range, and the one after its last.
    Range(ConstantId, ConstantId),
    /// The bounds of several ranges, as `i64`s.
    Ranges(ListId<Constant>),
    /// The value of a string attribute.
    String(StringId),
    /// All that follows the keyword, in syntax that no modelled release has.
    Verbatim(StringId),
}

/// An attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    /// Which it is.
    pub key: AttributeKey,
    /// What it carries.
    pub value: AttributeValue,
}

impl Attribute {
    /// A keyword attribute.
    #[inline]
    pub fn keyword(kind: AttributeKind, value: AttributeValue) -> Self {
        Self { key: AttributeKey::Keyword(kind), value }
    }
}

/// The attributes in one position, sorted by key. Strings sort by id, not by their text.
pub type AttributeSetId = Id<[Attribute]>;

/// The attributes of a function, a call or a variable. Equal lists can have different ids, so
/// compare the [`AttributeList`]s.
pub type AttributeListId = Id<AttributeList>;

impl AttributeSetId {
    /// The set with no attributes.
    pub const EMPTY: Self = Self::new(0);
}

impl AttributeListId {
    /// The list with no attributes.
    pub const EMPTY: Self = Self::new(0);
}

/// A set of attributes for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AttributeList {
    /// Those of the function, the call or the variable as a whole.
    pub function: AttributeSetId,
    /// Those of the result, and then of each parameter up to the last that has any.
    ///
    /// A summary leaves them out of a call's list.
    pub positions: ListId<[Attribute]>,
    /// How many attributes the result and the parameters have, even if they are left out.
    pub positional_count: u32,
}

/// Every set and list of attributes that a module mentions.
#[derive(Clone)]
pub struct Attributes {
    /// The sets.
    pub sets: Lists<Attribute>,
    /// The sets of a list's result and parameters.
    pub positions: Lists<AttributeSetId>,
    /// The lists.
    pub lists: Interner<AttributeList>,
}

impl Default for Attributes {
    fn default() -> Self {
        let (sets, positions, lists) = Default::default();
        let mut attributes = Self { sets, positions, lists };
        let function = attributes.sets.intern(&[]);
        let positions = attributes.positions.intern(&[]);
        attributes.lists.intern(AttributeList { function, positions, positional_count: 0 });
        attributes
    }
}

impl Attributes {
    /// The set of `attributes`, which it sorts. Of those with one key, the last wins.
    #[inline]
    pub fn set(&mut self, attributes: &mut Vec<Attribute>) -> AttributeSetId {
        if attributes.is_empty() {
            return AttributeSetId::EMPTY;
        }
        if !attributes.is_sorted_by(|a, b| a.key < b.key) {
            attributes.reverse();
            attributes.sort_by_key(|attribute| attribute.key);
            attributes.dedup_by_key(|attribute| attribute.key);
        }
        self.sets.intern(attributes)
    }

    /// The list with these sets. The first of `positions` is the result's.
    #[inline]
    pub fn list(
        &mut self,
        function: AttributeSetId,
        positions: &[AttributeSetId],
    ) -> AttributeListId {
        let len = positions.iter().rposition(|&set| set != AttributeSetId::EMPTY);
        let positions = &positions[..len.map_or(0, |last| last + 1)];
        let count = positions.iter().map(|&set| self.sets[set].len()).sum::<usize>();
        let positions = self.positions.intern(positions);
        let positional_count = count.try_into().unwrap_or(u32::MAX);
        self.lists.intern(AttributeList { function, positions, positional_count })
    }

    /// A list of which only the function's set and the size of the rest are known.
    #[inline]
    pub fn counted(&mut self, function: AttributeSetId, positional_count: u32) -> AttributeListId {
        self.lists.intern(AttributeList { function, positions: Id::new(0), positional_count })
    }

    /// The number of attributes in all the positions of `list`.
    #[inline]
    pub fn count(&self, list: AttributeListId) -> usize {
        self.sets[self[list].function].len() + self[list].positional_count as usize
    }

    /// The sets of the result and then the parameters, up to the last that has any attribute.
    #[inline]
    pub fn positions_of(&self, list: AttributeListId) -> &[AttributeSetId] {
        &self.positions[self[list].positions]
    }

    /// The set of the result.
    #[inline]
    pub fn of_result(&self, list: AttributeListId) -> AttributeSetId {
        self.positions_of(list).first().copied().unwrap_or(AttributeSetId::EMPTY)
    }

    /// The set of the parameter at `index`.
    #[inline]
    pub fn of_parameter(&self, list: AttributeListId, index: usize) -> AttributeSetId {
        self.positions_of(list).get(index + 1).copied().unwrap_or(AttributeSetId::EMPTY)
    }

    /// What the attribute with this key carries, if `set` has it.
    #[inline]
    pub fn get(&self, set: AttributeSetId, key: AttributeKey) -> Option<AttributeValue> {
        let set = &self.sets[set];
        set.binary_search_by_key(&key, |attribute| attribute.key).ok().map(|at| set[at].value)
    }

    /// Whether `set` has this keyword.
    #[inline]
    pub fn has(&self, set: AttributeSetId, kind: AttributeKind) -> bool {
        self.get(set, AttributeKey::Keyword(kind)).is_some()
    }
}

impl Index<AttributeListId> for Attributes {
    type Output = AttributeList;

    #[inline]
    fn index(&self, id: AttributeListId) -> &AttributeList {
        &self.lists[id]
    }
}
