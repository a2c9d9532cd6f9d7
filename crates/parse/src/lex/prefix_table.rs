//! A table that tells a word by its first bytes, without finding out where it ends.

use irscore_builder::home_slot;

use super::search::{self, STEP};

/// For each way to start, one word of up to sixteen bytes.
///
/// `KEY` bytes make the start, and `PLACES` is a power of two.
pub(crate) struct PrefixTable<V, const KEY: usize, const PLACES: usize>([Place<V>; PLACES]);

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Place<V> {
    bytes: [u8; STEP],
    /// A bit for each byte that must agree. An empty place has one that no byte can supply.
    needed: u32,
    len: u8,
    value: V,
}

impl<V: Copy, const KEY: usize, const PLACES: usize> PrefixTable<V, KEY, PLACES> {
    /// An empty table. It never gives `filler`.
    pub(crate) const fn new(filler: V) -> Self {
        Self([Place { bytes: [0; STEP], needed: 1 << STEP, len: 0, value: filler }; PLACES])
    }

    #[inline(always)]
    const fn home(text: &[u8; STEP]) -> usize {
        let start = u128::from_le_bytes(*text) as u64 & u64::MAX >> (64 - 8 * KEY);
        home_slot(start, 0, PLACES)
    }

    /// Adds `word`, which a space mostly follows, in place of any that starts like it.
    pub(crate) const fn set(&mut self, word: &[u8], value: V) {
        if word.len() <= STEP {
            let mut bytes = [b' '; STEP];
            bytes.split_at_mut(word.len()).0.copy_from_slice(word);
            let (needed, len) = ((1 << word.len()) - 1, word.len() as u8);
            self.0[Self::home(&bytes)] = Place { bytes, needed, len, value };
        }
    }

    /// The value and the length of a word that `text` starts with. The text's word may be longer.
    #[inline(always)]
    pub(super) fn get(&self, text: &[u8; STEP]) -> Option<(V, usize)> {
        let place = &self.0[Self::home(text)];
        let is_next = !search::agreement(text, &place.bytes) & place.needed == 0;
        // The remainder spares the caller a check of bounds.
        is_next.then_some((place.value, usize::from(place.len) % (2 * STEP)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_word_with_a_start_takes_its_place() {
        let mut table = PrefixTable::<u8, 3, 64>::new(0);
        assert_eq!(table.get(&[0; STEP]), None);
        table.set(b"callbr", 1);
        table.set(b"call", 2);
        table.set(b"br", 3);
        assert_eq!(table.get(b"callbr void @f()"), Some((2, 4)));
        assert_eq!(table.get(b"calm void @f()  "), None);
        assert_eq!(table.get(b"br label %exit  "), Some((3, 2)));
    }
}
