//! A hash table of words that is built at compile time.

use irscore_builder::home_slot;

/// A word's first eight bytes, and a digest of the rest that is exact up to sixteen.
#[derive(Clone, Copy)]
struct Key {
    head: u64,
    tail: u64,
}

/// Multiplying by this spreads all of a word's bits over its highest ones.
const SCRAMBLE: u64 = 0x9E37_79B9_7F4A_7C15;

impl Key {
    /// The key of the first `len` bytes of `text`. It is quicker if `text` runs on past them.
    #[inline(always)]
    const fn of(text: &[u8], len: usize) -> Self {
        let mut key = Self { head: Self::chunk(text, len), tail: 0 };
        let mut at = 8;
        while at < len {
            let chunk = Self::chunk(text.split_at(at).1, len - at);
            key.tail = key.tail.wrapping_mul(SCRAMBLE).rotate_left(31) ^ chunk;
            at += 8;
        }
        key
    }

    /// Up to eight of the first `len` bytes of `text`, padded with zeros. `len` is not zero.
    #[inline(always)]
    const fn chunk(text: &[u8], len: usize) -> u64 {
        let bytes = match text.first_chunk() {
            Some(bytes) => *bytes,
            None => {
                let mut padded = [0; 8];
                padded.split_at_mut(text.len()).0.copy_from_slice(text);
                padded
            }
        };
        u64::from_le_bytes(bytes) & u64::MAX >> (8 * 8usize.saturating_sub(len))
    }
}

/// Maps words to values. It holds no pointers, so loading the program does not touch it.
///
/// `SLOTS` is a power of two, well above the number of words.
pub(crate) struct WordTable<V, const SLOTS: usize> {
    keys: [Key; SLOTS],
    values: [Option<V>; SLOTS],
}

impl<V: Copy, const SLOTS: usize> WordTable<V, SLOTS> {
    pub(crate) const fn new() -> Self {
        Self { keys: [Key { head: 0, tail: 0 }; SLOTS], values: [None; SLOTS] }
    }

    /// Where `key` is, or else where it belongs.
    #[inline(always)]
    const fn slot(&self, key: Key) -> usize {
        let mut slot = home_slot(key.head, key.tail, SLOTS);
        loop {
            let Key { head, tail } = self.keys[slot];
            if (head == key.head && tail == key.tail) || head == 0 {
                return slot;
            }
            slot = (slot + 1) % SLOTS;
        }
    }

    pub(crate) const fn insert(&mut self, word: &str, value: V) {
        let key = Key::of(word.as_bytes(), word.len());
        let slot = self.slot(key);
        assert!(self.values[slot].is_none(), "a word is listed twice");
        (self.keys[slot], self.values[slot]) = (key, Some(value));
    }

    /// The value of the word that is the first `len` bytes of `text`. `len` is not zero.
    #[inline(always)]
    pub(crate) const fn get(&self, text: &[u8], len: usize) -> Option<V> {
        self.values[self.slot(Key::of(text, len))]
    }

    /// The value of a word of eight to fifteen bytes, given in two parts.
    #[inline(always)]
    pub(crate) fn get_long(&self, head: u64, tail: u64) -> Option<V> {
        // A last byte of zero would pass for the padding of a shorter word.
        self.values[self.slot(Key { head, tail })].filter(|_| head >> 56 != 0)
    }

    /// The value of a word of under eight bytes, given the first one lowest.
    #[inline(always)]
    pub(crate) fn get_short(&self, word: u64) -> Option<V> {
        // Only a short word has a zero in its head, so there is no tail to compare.
        let mut slot = home_slot(word, 0, SLOTS);
        while self.keys[slot].head != word {
            std::hint::cold_path();
            self.values[slot]?;
            slot = (slot + 1) % SLOTS;
        }
        self.values[slot]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_word_matches() {
        let mut table = WordTable::<u8, 16>::new();
        table.insert("or", 1);
        table.insert("dereferenceable_or_null", 1);
        assert_eq!(table.get(b"or else", 2), Some(1));
        assert_eq!(table.get(b"ore", 3), None);
        assert_eq!(table.get(b"dereferenceable_or_null(8)", 23), Some(1));
        assert_eq!(table.get(b"dereferenceablE_or_null(8)", 23), None);
        assert_eq!(table.get(b"dereferenceable_or_null(8)", 15), None);
    }
}
