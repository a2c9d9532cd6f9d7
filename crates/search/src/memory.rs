//! What has failed, and on which version of the result.

use foldhash::{HashMap, HashSet};

use crate::Key;
use crate::failed_sets::FailedSets;

/// How many gains there had been.
pub(crate) type Version = u32;

#[derive(Clone)]
pub(crate) struct Memory<Part> {
    /// That of the best result.
    pub version: Version,
    /// What failed before this version is to be tried again.
    horizon: Version,
    /// Each item that failed alone or was ruled out, by its pass and its key.
    needed: HashMap<(usize, Key), Version>,
    /// The hashes of the candidates that failed.
    pub failed_texts: HashSet<u64>,
    pub failed_sets: FailedSets<Part>,
}

impl<Part: Copy> Memory<Part> {
    pub fn new() -> Self {
        let (needed, failed_texts) = Default::default();
        Self { version: 0, horizon: 0, needed, failed_texts, failed_sets: FailedSets::new() }
    }

    pub fn mark_needed(&mut self, pass: usize, key: Key, version: Version) {
        self.needed.insert((pass, key), version);
    }

    pub fn is_needed(&self, pass: usize, key: Key) -> bool {
        self.needed.get(&(pass, key)).is_some_and(|&version| version >= self.horizon)
    }

    pub fn has_failed(&self, pass: usize, key: Key) -> bool {
        self.needed.contains_key(&(pass, key))
    }

    /// Stops relying on what failed before the latest gain, and says whether that is news.
    pub fn doubt_the_past(&mut self) -> bool {
        self.failed_sets.forget_before(self.version);
        std::mem::replace(&mut self.horizon, self.version) < self.version
    }
}
