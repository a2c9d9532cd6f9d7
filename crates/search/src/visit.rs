//! One turn of one pass: which of its items to try together.

use foldhash::HashSet;

use crate::density::Density;
use crate::{Goal, Item, Key, Policy, When};

/// The chance that an item which failed before passes on a later version. On the reduction
/// benchmark at most one in ten does.
const SECOND_CHANCE: f64 = 0.1;

/// An item that is worth trying.
#[derive(Clone, Copy)]
pub(crate) struct Open {
    /// Its position in the listing.
    pub position: usize,
    pub item: Item,
    /// Whether it failed on an earlier version.
    pub is_retry: bool,
}

fn weight_of(items: &[Open]) -> f64 {
    items.iter().map(|open| open.item.weight).sum()
}

/// The first of `items` whose weights come nearest to `weight`: at least one, and one a subject.
fn fill(items: impl IntoIterator<Item = Open>, weight: f64) -> Vec<Open> {
    let (mut group, mut subjects, mut sum) = (Vec::new(), HashSet::default(), 0.0);
    for open in items {
        if !group.is_empty() && sum + open.item.weight / 2.0 > weight {
            break;
        }
        if open.item.subject.is_none_or(|subject| subjects.insert(subject)) {
            sum += open.item.weight;
            group.push(open);
        }
    }
    group
}

#[derive(Clone)]
pub(crate) struct Visit {
    policy: Policy,
    /// It is set when the first group is chosen.
    density: Option<Density>,
    /// The items among which a needed one is known to be. They are halved until it is found.
    suspects: Option<HashSet<Key>>,
    /// The items that need no more thought in this turn.
    skipped: HashSet<Key>,
}

impl Visit {
    pub fn new(policy: Policy) -> Self {
        Self { policy, density: None, suspects: None, skipped: HashSet::default() }
    }

    /// Whether it is closing in on a needed item, and so should not be stopped.
    pub fn is_halving(&self) -> bool {
        self.suspects.is_some()
    }

    /// The items to try next, unless the turn is over. Those that are skipped leave `open`.
    pub fn choose(&mut self, open: &mut Vec<Open>) -> Option<Vec<Open>> {
        open.retain(|it| !self.skipped.contains(&it.item.key));
        let is_suspect =
            |it: &Open| self.suspects.as_ref().is_none_or(|all| all.contains(&it.item.key));
        let suspects: Vec<_> = open.iter().copied().filter(is_suspect).collect();
        let half = weight_of(&suspects) / 2.0;
        let Goal::Remove { chance, needs } = self.policy.goal else {
            // The likeliest come last.
            let others =
                fill(suspects.iter().copied(), half).len().min(suspects.len().checked_sub(1)?);
            self.suspects = Some(suspects.iter().map(|it| it.item.key).collect());
            return Some(suspects[others..].to_vec());
        };
        if self.is_halving() && !suspects.is_empty() {
            return Some(fill(suspects[..(suspects.len() - 1).max(1)].iter().copied(), half));
        }
        self.suspects = None;
        let new: Vec<_> = open.iter().copied().filter(|it| !it.is_retry).collect();
        if new.is_empty() {
            // A retry will most likely fail again, and only a run of its own can show that.
            return Some(vec![*open.first()?]);
        }
        let prior = || Density::new(chance.min(needs / weight_of(&new)));
        let weight = self.density.get_or_insert_with(prior).even_odds();
        Some(fill(new, weight))
    }

    /// The chance that the group which was just chosen passes.
    pub fn chance_to_pass(&self, group: &[Open]) -> f64 {
        match self.density {
            _ if group[0].is_retry => SECOND_CHANCE,
            Some(density) if !self.is_halving() => density.chance_to_pass(weight_of(group)),
            _ => 0.5,
        }
    }

    /// Takes in that a group passed, or changed nothing.
    pub fn pass(&mut self, group: &[Open]) {
        let keys = group.iter().map(|it| it.item.key);
        match self.policy.goal {
            Goal::Isolate => self.suspects = Some(keys.filter(|_| group.len() > 1).collect()),
            Goal::Remove { .. } => {
                self.clear(keys);
                // Nothing else would end the turn of a pass whose candidates may grow.
                if self.policy.when != When::Always {
                    self.skip(group);
                }
                self.density.iter_mut().for_each(|it| it.pass_over(weight_of(group)));
            }
        }
    }

    /// Takes in that a group failed. Gives the item that is needed, if that is now known.
    pub fn fail(&mut self, group: &[Open]) -> Option<Key> {
        let keys = group.iter().map(|it| it.item.key);
        match (self.policy.goal, group) {
            // The other half is taken on trust, so that each candidate is half the size of the last.
            (Goal::Isolate, _) => self.clear(keys),
            (_, [only]) => {
                self.density.iter_mut().for_each(|it| it.find(only.item.weight));
                self.suspects = None;
                self.skip(group);
                return Some(only.item.key);
            }
            _ => self.suspects = Some(keys.collect()),
        }
        None
    }

    /// Leaves items out of the rest of the turn.
    pub fn skip(&mut self, group: &[Open]) {
        self.skipped.extend(group.iter().map(|it| it.item.key));
    }

    /// Takes items off the list of suspects.
    fn clear(&mut self, keys: impl Iterator<Item = Key>) {
        if let Some(suspects) = &mut self.suspects {
            keys.for_each(|key| _ = suspects.remove(&key));
        }
    }
}
