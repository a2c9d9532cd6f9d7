//! The steps that a pass proposes, and how any group of them is taken.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use irscore_edit::{EditError, Editor};
use irscore_search::Key;

pub(crate) type Edit = Result<(), EditError>;

fn key_of(identity: impl Hash) -> Key {
    FixedState::default().hash_one(identity)
}

/// A step, and what the search should know of it.
pub(crate) struct Item<Step> {
    pub step: Step,
    pub facts: irscore_search::Item,
}

impl<Step> Item<Step> {
    pub fn new(step: Step) -> Self
    where
        Step: Hash,
    {
        Self::known_as(key_of(&step), step)
    }

    /// A step that counts as tried for as long as `identity` stays the same.
    pub fn known_as(identity: impl Hash, step: Step) -> Self {
        Self {
            step,
            facts: irscore_search::Item { key: key_of(identity), weight: 1.0, subject: None },
        }
    }

    /// Says how likely the test is to need what it takes, beside the other items of its pass.
    pub fn weight(mut self, weight: f64) -> Self {
        self.facts.weight = weight;
        self
    }

    /// Makes it an alternative to the other items about this subject.
    pub fn about(mut self, subject: impl Hash) -> Self {
        self.facts.subject = Some(key_of(subject));
        self
    }
}

/// `items`, with weights that add up to `share`.
pub(crate) fn sharing<Step>(mut items: Vec<Item<Step>>, share: f64) -> Vec<Item<Step>> {
    let total: f64 = items.iter().map(|it| it.facts.weight).sum();
    items.iter_mut().for_each(|it| it.facts.weight *= share / total);
    items
}

/// `items`, from the least likely to be needed to the most.
pub(crate) fn by_weight<Step>(items: impl IntoIterator<Item = Item<Step>>) -> Vec<Item<Step>> {
    let mut items = Vec::from_iter(items);
    items.sort_by(|a, b| a.facts.weight.total_cmp(&b.facts.weight));
    items
}

/// Takes the steps at these positions.
type Take = dyn Fn(&mut Editor<'_>, &[usize]) -> Edit;

pub(crate) struct Plan {
    pub items: Vec<irscore_search::Item>,
    pub take: Box<Take>,
}

impl Plan {
    /// The search tries `items` in their order, and `take` gets any group of their steps.
    pub fn new<Step: Clone + 'static>(
        items: impl IntoIterator<Item = Item<Step>>,
        take: impl Fn(&mut Editor<'_>, &[Step]) -> Edit + 'static,
    ) -> Self {
        let mut seen = HashMap::<Key, u64>::default();
        let told_apart = |Item { step, mut facts }: Item<Step>| {
            let earlier = *seen.entry(facts.key).and_modify(|it| *it += 1).or_default();
            facts.key = facts.key.wrapping_add(earlier);
            (facts, step)
        };
        let (items, steps): (_, Vec<_>) = items.into_iter().map(told_apart).unzip();
        let take = move |editor: &mut Editor<'_>, chosen: &[usize]| {
            take(editor, &chosen.iter().map(|&at| steps[at].clone()).collect::<Vec<_>>())
        };
        Self { items, take: Box::new(take) }
    }

    /// The same for steps that are all alike.
    pub fn of<Step: Clone + Hash + 'static>(
        steps: impl IntoIterator<Item = Step>,
        take: impl Fn(&mut Editor<'_>, &[Step]) -> Edit + 'static,
    ) -> Self {
        Self::new(steps.into_iter().map(Item::new), take)
    }
}
