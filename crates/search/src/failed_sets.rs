//! What failed candidates lost, which spares the runs of those that lose it too.

use std::rc::Rc;

use crate::memory::Version;

/// The test needs at least one of these parts.
#[derive(Clone)]
struct FailedSet<Part> {
    parts: Rc<[Part]>,
    learned: Version,
}

#[derive(Clone)]
pub(crate) struct FailedSets<Part>(Vec<FailedSet<Part>>);

impl<Part: Copy> FailedSets<Part> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn add(&mut self, parts: &[Part], learned: Version) {
        if !parts.is_empty() {
            self.0.push(FailedSet { parts: parts.into(), learned });
        }
    }

    /// If a candidate that `has` these parts has lost a whole set, when the latest such was learned.
    pub fn rule_out(&self, has: impl Fn(Part) -> bool) -> Option<Version> {
        let is_lost = |set: &&FailedSet<Part>| !set.parts.iter().any(|&part| has(part));
        self.0.iter().rev().find(is_lost).map(|set| set.learned)
    }

    /// Takes out the parts that the best result has done without.
    pub fn narrow(&mut self, has: impl Fn(Part) -> bool) {
        self.0.retain_mut(|set| {
            set.parts = set.parts.iter().copied().filter(|&part| has(part)).collect();
            !set.parts.is_empty()
        });
    }

    pub fn forget_before(&mut self, version: Version) {
        self.0.retain(|set| set.learned >= version);
    }
}
