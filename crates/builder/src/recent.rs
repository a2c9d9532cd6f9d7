//! Remembers recent answers. A module uses the same few numbers and types over and over.

/// Where a key of two words belongs in a table of `slots`, which is a power of two.
#[inline(always)]
pub const fn home_slot(first: u64, second: u64, slots: usize) -> usize {
    /// Multiplying by this spreads all of a word's bits over its highest ones.
    const SCRAMBLE: u64 = 0x9E37_79B9_7F4A_7C15;
    ((first ^ second.rotate_left(23)).wrapping_mul(SCRAMBLE) >> (u64::BITS - slots.ilog2()))
        as usize
}

/// Each key has one place, and takes it from the key that had it. The places are made on first use,
/// since a small module pays for every page that it touches.
pub struct Recent<V, const PLACES: usize>(Vec<Option<(Key, V)>>);

/// A `u128` would pad each entry for its alignment.
type Key = (u64, u64);

impl<V: Copy, const PLACES: usize> Recent<V, PLACES> {
    #[inline(always)]
    fn locate(key: u128) -> (Key, usize) {
        let (low, high) = (key as u64, (key >> u64::BITS) as u64);
        ((low, high), home_slot(low, high, PLACES))
    }

    /// The value of `key`, if that is remembered.
    #[inline(always)]
    pub fn get(&self, key: u128) -> Option<V> {
        let (key, place) = Self::locate(key);
        self.0.get(place)?.filter(|&(other, _)| other == key).map(|(_, value)| value)
    }

    /// Remembers `value`, and gives it back.
    #[inline(never)]
    pub fn set(&mut self, key: u128, value: V) -> V {
        let (key, place) = Self::locate(key);
        self.0.resize(PLACES, None);
        self.0[place] = Some((key, value));
        value
    }
}

impl<V: Copy, const PLACES: usize> Default for Recent<V, PLACES> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
