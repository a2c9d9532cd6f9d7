//! What each pass did in all.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::history::Change;

/// The changes that were charged to one pass.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sum {
    /// The [cause](Change::cause) of the changes.
    pub pass: String,
    /// The sum of `grew` and `shrank`.
    pub delta: i64,
    /// The sum of the changes that raised a score.
    pub grew: i64,
    /// The sum of those that lowered one, so at most 0.
    pub shrank: i64,
    /// The function of its largest single change, or none if that was outside them all.
    pub unit: Option<String>,
    /// That largest change.
    pub unit_delta: i64,
}

/// A [`Sum`] for each pass.
#[derive(Clone, Debug, Default)]
pub struct Summary(HashMap<String, Sum>);

impl Summary {
    /// Counts a change in the sum of its pass.
    pub fn add(&mut self, change: &Change) {
        let new = || Sum { pass: change.cause.clone(), ..Sum::default() };
        let sum = self.0.entry(change.cause.clone()).or_insert_with(new);
        sum.delta += change.delta;
        sum.grew += change.delta.max(0);
        sum.shrank += change.delta.min(0);
        // Names break ties, as changes come in no order.
        let rank = |delta: i64, unit| (delta.abs(), delta, Reverse(unit));
        if rank(change.delta, &change.function) > rank(sum.unit_delta, &sum.unit) {
            (sum.unit, sum.unit_delta) = (change.function.clone(), change.delta);
        }
    }

    /// The passes with the largest net change either way, largest first.
    pub fn top(self, count: usize) -> Vec<Sum> {
        let mut sums = Vec::from_iter(self.0.into_values());
        sums.sort_by_cached_key(|it| (Reverse((it.delta.abs(), it.grew)), it.pass.clone()));
        sums.truncate(count);
        sums
    }
}
