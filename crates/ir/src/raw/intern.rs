//! Tables that store each distinct value once.

use std::hash::{BuildHasher, Hash, Hasher};
use std::marker::PhantomData;
use std::{fmt, ops};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// The position of a `T` in its table.
pub struct Id<T: ?Sized>(u32, PhantomData<fn(&T)>);

impl<T: ?Sized> Id<T> {
    /// The id of the entry at `index`.
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    /// The entry's position.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

// Deriving these would demand the same traits of `T`.
impl<T: ?Sized> Copy for Id<T> {}
impl<T: ?Sized> Eq for Id<T> {}

impl<T: ?Sized> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> PartialEq for Id<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: ?Sized> Ord for Id<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T: ?Sized> PartialOrd for Id<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: ?Sized> Hash for Id<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T: ?Sized> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// Finds a value's position by its hash. Keeping the hash spares long names a rehash on growth.
#[derive(Clone, Default)]
struct HashIndex {
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl HashIndex {
    /// The table takes its tag from a hash's top bits and its bucket from the bottom ones.
    #[inline]
    fn widen(hash: u32) -> u64 {
        u64::from(hash) << 32 | u64::from(hash)
    }

    /// The position that `matches` accepts, or else the hash to insert under.
    #[inline]
    fn find(&self, key: impl Hash, matches: impl Fn(usize) -> bool) -> Result<usize, u32> {
        let hash = self.hasher.hash_one(key) as u32;
        let found = self.table.find(Self::widen(hash), |&(other, position)| {
            other == hash && matches(position as usize)
        });
        found.map(|&(_, position)| position as usize).ok_or(hash)
    }

    /// Gives the next position to a value that `find` missed.
    fn insert(&mut self, hash: u32) -> usize {
        let position = self.table.len();
        let entry = (hash, position as u32);
        self.table.insert_unique(Self::widen(hash), entry, |&(hash, _)| Self::widen(hash));
        position
    }
}

/// Distinct values of `T`, numbered in order of arrival by `Id<Tag>`.
pub struct Interner<T, Tag: ?Sized = T> {
    items: Vec<T>,
    index: HashIndex,
    tag: PhantomData<Id<Tag>>,
}

impl<T: Hash + Eq, Tag: ?Sized> Interner<T, Tag> {
    /// The id of `item`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, item: T) -> Id<Tag> {
        Id::new(self.index.find(&item, |at| self.items[at] == item).unwrap_or_else(|hash| {
            self.items.push(item);
            self.index.insert(hash)
        }))
    }

    /// The id of `item`, if it has one.
    pub fn find(&self, item: &T) -> Option<Id<Tag>> {
        self.index.find(item, |at| self.items[at] == *item).ok().map(Id::new)
    }

    /// Makes `id` stand for `item`, which may from then on have another id as well. Gives the old one.
    pub fn replace(&mut self, id: Id<Tag>, item: T) -> T {
        std::mem::replace(&mut self.items[id.index()], item)
    }

    /// Every value, in the order of their ids.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }
}

impl<T, Tag: ?Sized> ops::Index<Id<Tag>> for Interner<T, Tag> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<Tag>) -> &T {
        &self.items[id.index()]
    }
}

impl<T, Tag: ?Sized> Default for Interner<T, Tag> {
    fn default() -> Self {
        Self { items: Vec::new(), index: HashIndex::default(), tag: PhantomData }
    }
}

impl<T: Clone, Tag: ?Sized> Clone for Interner<T, Tag> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), index: self.index.clone(), tag: PhantomData }
    }
}

/// An interned list of ids.
pub type ListId<T> = Id<[Id<T>]>;

/// Distinct lists, stored end to end.
#[derive(Clone)]
pub struct Lists<T> {
    pool: Vec<T>,
    /// List `n` runs from `bounds[n]` to `bounds[n + 1]`.
    bounds: Vec<u32>,
    index: HashIndex,
}

impl<T: Copy + Hash + Eq> Lists<T> {
    /// The id of `list`, which is copied in if it is new.
    #[inline]
    pub fn intern(&mut self, list: &[T]) -> Id<[T]> {
        Id::new(self.index.find(list, |at| self[Id::new(at)] == *list).unwrap_or_else(|hash| {
            self.pool.extend_from_slice(list);
            self.bounds.push(self.pool.len() as u32);
            self.index.insert(hash)
        }))
    }

    /// Every list, in the order of their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        (0..self.bounds.len() - 1).map(|at| &self[Id::new(at)])
    }
}

impl<T> ops::Index<Id<[T]>> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, id: Id<[T]>) -> &[T] {
        &self.pool[self.bounds[id.index()] as usize..self.bounds[id.index() + 1] as usize]
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { pool: Vec::new(), bounds: vec![0], index: HashIndex::default() }
    }
}
