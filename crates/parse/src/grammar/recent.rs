//! Remembers recent answers. A module uses the same few numbers and types over and over.

use irscore_ir::raw::{ConstantId, StringId, TypeId};

use crate::lex::home_slot;

/// Each table is small, since a small module pays for every page that it touches.
#[derive(Default)]
pub(super) struct Memory {
    /// By type and value.
    pub numbers: Recent<ConstantId, 128>,
    /// By their text.
    pub types: Recent<TypeId, 64>,
    /// By the types of their results and parameters.
    pub function_types: Recent<TypeId, 64>,
    /// By their text.
    pub attachment_kinds: Recent<StringId, 32>,
}

/// Each key has one place, and takes it from the key that had it.
pub(super) struct Recent<V, const PLACES: usize>(Box<[Option<(Key, V)>; PLACES]>);

/// A `u128` would pad each entry for its alignment.
type Key = (u64, u64);

impl<V: Copy, const PLACES: usize> Recent<V, PLACES> {
    #[inline(always)]
    fn locate(key: u128) -> (Key, usize) {
        let (low, high) = (key as u64, (key >> u64::BITS) as u64);
        ((low, high), home_slot(low, high, PLACES))
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u128) -> Option<V> {
        let (key, place) = Self::locate(key);
        self.0[place].filter(|&(other, _)| other == key).map(|(_, value)| value)
    }

    /// Remembers `value`, and gives it back.
    #[inline(always)]
    pub(super) fn set(&mut self, key: u128, value: V) -> V {
        let (key, place) = Self::locate(key);
        self.0[place] = Some((key, value));
        value
    }
}

impl<V: Copy, const PLACES: usize> Default for Recent<V, PLACES> {
    fn default() -> Self {
        Self(Box::new([None; PLACES]))
    }
}
