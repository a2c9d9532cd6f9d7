//! What changed between two modules' scores, function by function.
//!
//! The library's `Diff` needs two modules' reports. These sides may be rows of a baseline.

use std::collections::HashMap;
use std::hash::Hash;

use irscore::{Change, Name};

use super::{Counts, FunctionScores, Scores};
use crate::demangle;

/// How the functions of two modules are paired.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Matching {
    /// By the same symbol
    #[default]
    Exact,
    /// Also across Rust's hashes and suffixes such as .llvm.123
    Demangled,
}

/// The signed change from one total to another.
pub fn delta(before: u64, after: u64) -> i64 {
    after.wrapping_sub(before).cast_signed()
}

/// Two modules, or one that the other directory lacks.
pub struct Difference {
    pub before: Option<Scores>,
    pub after: Option<Scores>,
}

impl Difference {
    /// Something of each side that is there.
    pub fn sides<'d, T>(&'d self, get: impl Fn(&'d Scores) -> T) -> [Option<T>; 2] {
        [&self.before, &self.after].map(|side| side.as_ref().map(&get))
    }

    /// The change in a number, which is 0 for a missing side.
    pub fn delta(&self, number: impl Fn(&Scores) -> u64) -> i64 {
        let [before, after] = self.sides(number).map(Option::unwrap_or_default);
        delta(before, after)
    }

    /// Each name of some counts, with its number before and after.
    pub fn counts(&self, get: impl Fn(&Scores) -> &Counts) -> Vec<(&str, u64, u64)> {
        beside(self.sides(get))
    }

    /// Every function: those of `before` in its order, and then the added ones. There are none if
    /// a side does not list its own.
    pub fn functions(&self, matching: Matching) -> Vec<FunctionChange<'_>> {
        if self.sides(Scores::has_every_function).contains(&Some(false)) {
            return Vec::new();
        }
        let [before, after] = self.sides(|it| &it.functions[..]).map(Option::unwrap_or_default);
        let mut pairs: Vec<_> = before.iter().map(|it| (it, None)).collect();
        let mut added: Vec<_> = after.iter().map(Some).collect();
        pair_by(&mut pairs, &mut added, |it| Some(&it.name));
        if matching == Matching::Demangled {
            // The instances of a generic function share a stem, so the unchanged ones go first.
            let stem = |function: &FunctionScores| function.name.text().map(demangle::stem);
            pair_by(&mut pairs, &mut added, |it| Some((stem(it)?, it.score, it.residual)));
            pair_by(&mut pairs, &mut added, stem);
        }
        let kept = pairs.into_iter().map(|(it, after)| (&it.name, Some(it), after));
        let added = added.into_iter().flatten().map(|it| (&it.name, None, Some(it)));
        kept.chain(added)
            .map(|(name, before, after)| FunctionChange { name, before, after })
            .collect()
    }
}

/// Gives each function without a partner the first of `unpaired` that has the same key.
fn pair_by<'s, K: Hash + Eq>(
    pairs: &mut [(&'s FunctionScores, Option<&'s FunctionScores>)],
    unpaired: &mut [Option<&'s FunctionScores>],
    key: impl Fn(&'s FunctionScores) -> Option<K>,
) {
    let mut by_key: HashMap<K, Vec<&mut Option<_>>> = HashMap::new();
    for slot in unpaired.iter_mut().rev() {
        if let Some(key) = slot.and_then(&key) {
            by_key.entry(key).or_default().push(slot);
        }
    }
    for (before, after) in pairs.iter_mut().filter(|(_, after)| after.is_none()) {
        *after = key(before).and_then(|key| by_key.get_mut(&key)?.pop()?.take());
    }
}

fn beside(sides: [Option<&Counts>; 2]) -> Vec<(&str, u64, u64)> {
    static NONE: Counts = Counts::NONE;
    let [before, after] = sides.map(|side| side.unwrap_or(&NONE));
    before.beside(after)
}

/// One function's change.
#[derive(Clone, Copy)]
pub struct FunctionChange<'s> {
    /// The earlier name, if there are two.
    pub name: &'s Name<'static>,
    pub before: Option<&'s FunctionScores>,
    pub after: Option<&'s FunctionScores>,
}

impl<'s> FunctionChange<'s> {
    pub fn scores(self) -> [Option<u64>; 2] {
        [self.before, self.after].map(|side| side.map(|it| it.score))
    }

    pub fn delta(self) -> i64 {
        let [before, after] = self.scores().map(Option::unwrap_or_default);
        delta(before, after)
    }

    pub fn residual_delta(self) -> i64 {
        let [before, after] = [self.before, self.after].map(|it| it.map_or(0, |it| it.residual));
        delta(before, after)
    }

    pub fn change(self) -> Change {
        match (self.before, self.after) {
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            (Some(a), Some(b)) if a.parts.agrees_with(&b.parts) && a.residual == b.residual => {
                Change::Unchanged
            }
            _ => Change::Changed,
        }
    }

    /// The opcodes whose counts differ, if each side's were counted.
    pub fn opcodes(self) -> Option<Vec<(&'s str, u64, u64)>> {
        let sides = [self.before, self.after].map(|side| side.map(|it| it.opcodes.as_ref()));
        let are_counted = sides.iter().flatten().all(Option::is_some);
        let mut counts = are_counted.then(|| beside(sides.map(Option::flatten)))?;
        counts.retain(|(_, before, after)| before != after);
        Some(counts)
    }
}
