//! The attributes of functions and calls. Not a stable interface.

use super::{Constant, Global, Instruction, Type};
use crate::raw::{Arena, AttributeKey, AttributeListId, AttributeSetId, AttributeValue};
use crate::tables::attribute::{AttributeKind, MEMORY_LOCATIONS};

/// The attributes of a function or a call, in all positions.
#[derive(Clone, Copy)]
pub struct Attributes<'m> {
    arena: &'m Arena<'m>,
    id: AttributeListId,
}

impl<'m> Attributes<'m> {
    /// Those of the function or the call as a whole.
    pub fn function(self) -> AttributeSet<'m> {
        self.set(self.arena.interned.attributes[self.id].function)
    }

    /// Those of the result.
    pub fn result(self) -> AttributeSet<'m> {
        self.set(self.arena.interned.attributes.of_result(self.id))
    }

    /// Those of the parameter or the argument at `index`.
    pub fn parameter(self, index: usize) -> AttributeSet<'m> {
        self.set(self.arena.interned.attributes.of_parameter(self.id, index))
    }

    /// The set of each position that may have any.
    pub fn sets(self) -> impl Iterator<Item = AttributeSet<'m>> {
        let positions = self.arena.interned.attributes.positions_of(self.id);
        positions.iter().map(move |&id| self.set(id)).chain([self.function()])
    }

    fn set(self, id: AttributeSetId) -> AttributeSet<'m> {
        AttributeSet { arena: self.arena, id }
    }
}

/// The attributes in one position.
#[derive(Clone, Copy)]
pub struct AttributeSet<'m> {
    arena: &'m Arena<'m>,
    id: AttributeSetId,
}

impl<'m> AttributeSet<'m> {
    fn get(self, kind: AttributeKind) -> Option<AttributeValue> {
        self.arena.interned.attributes.get(self.id, AttributeKey::Keyword(kind))
    }

    /// Whether it has this keyword.
    pub fn has(self, kind: AttributeKind) -> bool {
        self.get(kind).is_some()
    }

    /// The number that this keyword carries.
    pub fn number(self, kind: AttributeKind) -> Option<u64> {
        let AttributeValue::Number(number) = self.get(kind)? else { return None };
        Some(number)
    }

    /// The value of the string attribute `key`, unless that is empty.
    pub fn string(self, key: &str) -> Option<&'m [u8]> {
        let interned = &self.arena.interned;
        interned.attributes.sets[self.id].iter().find_map(|it| match (it.key, it.value) {
            (AttributeKey::String(own), AttributeValue::String(value)) => {
                (*interned.strings[own] == *key.as_bytes()).then(|| &*interned.strings[value])
            }
            _ => None,
        })
    }

    /// The type that this keyword carries.
    pub fn ty(self, kind: AttributeKind) -> Option<Type<'m>> {
        let AttributeValue::Type(ty) = self.get(kind)? else { return None };
        Some(Type::new(self.arena, ty))
    }

    /// The first integer of its `range`, and the one after the last.
    pub fn range(self) -> Option<[Constant<'m>; 2]> {
        let AttributeValue::Range(low, high) = self.get(AttributeKind::Range)? else { return None };
        Some([low, high].map(|id| Constant::new(self.arena, id)))
    }

    /// What its `memory` allows at one of [`MEMORY_LOCATIONS`]: 1 to read, and 2 to write.
    pub fn memory_access(self, location: &str) -> Option<u8> {
        let position = MEMORY_LOCATIONS.iter().position(|it| it.0 == location)?;
        Some((self.number(AttributeKind::Memory)? >> (2 * position)) as u8 & 3)
    }
}

#[doc(hidden)]
impl<'m> Global<'m> {
    /// Its attributes.
    pub fn attributes(self) -> Attributes<'m> {
        Attributes { arena: self.arena, id: self.raw().attributes }
    }
}

#[doc(hidden)]
impl<'m> Instruction<'m> {
    /// The attributes at a call site. Other instructions have none.
    pub fn attributes(self) -> Attributes<'m> {
        let call = self.function().body().call(self.index());
        let id = call.map_or(AttributeListId::EMPTY, |call| call.attributes);
        Attributes { arena: self.function().arena, id }
    }
}
