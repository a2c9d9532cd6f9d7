//! What each pass did in all.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use super::history::Change;

#[derive(Default, Serialize)]
pub struct Sum {
    pub pass: String,
    /// The sum of `grew` and `shrank`.
    pub delta: i64,
    pub grew: i64,
    pub shrank: i64,
    /// The function of its largest single change, or none if that was outside them all.
    pub unit: Option<String>,
    pub unit_delta: i64,
}

#[derive(Default)]
pub struct Summary(HashMap<String, Sum>);

impl Summary {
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
