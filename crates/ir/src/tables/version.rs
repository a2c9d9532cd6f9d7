//! The major versions of LLVM, as the tables and the rules compare them.

named_enum! {
    /// A major version. Later ones compare greater.
    pub enum Version {
        V16 = "16",
        V17 = "17",
        V18 = "18",
        V19 = "19",
        V20 = "20",
        V21 = "21",
        V22 = "22",
        V23 = "23",
        /// Any after those. No module is read as this: it dates what no modelled release has.
        Later = "later",
    }
}

impl Version {
    /// The oldest that is modelled.
    pub const OLDEST: Self = Self::ALL[0];

    /// Those that are modelled, oldest first.
    pub const MODELLED: &[Self] = Self::ALL.split_at(Self::Later as usize).0;

    /// The newest that is modelled.
    pub const NEWEST: Self = Self::MODELLED[Self::MODELLED.len() - 1];

    /// Its number.
    #[inline]
    pub const fn major(self) -> u32 {
        16 + self as u32
    }

    /// Whether it is one of `versions`, such as those that have one of the
    /// [`features`](super::features).
    #[inline(always)]
    pub fn has(self, versions: Versions) -> bool {
        versions.first <= self && self <= versions.last
    }
}

/// A run of versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Versions {
    /// The first of them.
    pub first: Version,
    /// The last of them, or [`Version::Later`] if the run has not ended.
    pub last: Version,
}

/// Every version.
pub const ALWAYS: Versions = since(Version::OLDEST);

/// `first` and all after it.
pub const fn since(first: Version) -> Versions {
    between(first, Version::Later)
}

/// `last` and all before it.
pub const fn until(last: Version) -> Versions {
    between(Version::OLDEST, last)
}

/// `first`, `last` and all between them.
pub const fn between(first: Version, last: Version) -> Versions {
    Versions { first, last }
}
