//! Chooses which pass to run, and which of its items to try together.

use std::ops::Range;

use foldhash::HashSet;

use crate::memory::Part;
use crate::passes::{Item, Pass, Survey, weight_of};
use crate::step::Step;
use crate::trial::Base;
use crate::{Reducer, Test};

/// Items are looked at one by one, before any is tested, while their count times the score is less.
const MOST_VETTING: u64 = 1_000_000;

/// A pass makes way for the others after so many runs without a gain. It gets more once they stall.
const FIRST_PATIENCE: u64 = 10;

/// The passes start again from the boldest when one has left less than this share of the score.
const RESTART_BELOW: f64 = 0.7;

/// What was learned of a module with over this many times the score is asked again at the end.
const STALE_ABOVE: u64 = 3;

/// A group with this many needed items on average passes about half of the time.
const NEEDS_IN_GROUP: f64 = 0.8;

/// How much of the evidence so far still counts after an item is found to be needed.
const FADING: f64 = 0.7;

/// How much the finds so far still count after a group has passed.
const BOLDENING: f64 = 0.8;

/// What can be told of a group of items without the test.
pub(crate) enum Forecast {
    /// It changes nothing for the better.
    Pointless,
    /// It fails, by what was learned of a module with this score.
    Doomed(u64),
    Open(Candidate),
}

pub(crate) struct Candidate {
    text: Vec<u8>,
    lost: HashSet<Part>,
}

/// How thickly the needed items lie, judged most by the latest.
struct Density {
    found: f64,
    weight: f64,
}

impl Density {
    /// As if one had been found already, at the distance that the pass expects.
    fn expected(needs: f64, items: &[Item]) -> Self {
        Self { found: 1.0, weight: weight_of(items) / needs }
    }

    fn pass_over(&mut self, weight: f64) {
        (self.found, self.weight) = (self.found * BOLDENING, self.weight + weight);
    }

    fn find_one(&mut self) {
        (self.found, self.weight) = (self.found * FADING + 1.0, self.weight * FADING);
    }

    /// The weight of a group that is as likely to pass as to fail.
    fn even_odds(&self) -> f64 {
        NEEDS_IN_GROUP * self.weight / self.found
    }
}

/// How many of `items`, and at least one, come nearest to `weight`.
pub(crate) fn count_up_to(items: &[Item], weight: f64) -> usize {
    let mut sum = 0.0;
    let fitting = items.iter().take_while(|item| {
        sum += item.weight;
        sum - item.weight / 2.0 <= weight
    });
    fitting.count().max(1)
}

fn steps_of<'i>(items: impl IntoIterator<Item = &'i Item>) -> Vec<Step> {
    items.into_iter().flat_map(|it| &it.steps).copied().collect()
}

impl Reducer<'_> {
    /// Runs the passes, the boldest first, until none gains.
    pub(crate) fn search<T: Test>(&mut self, test: &mut T) -> Result<(), T::Error> {
        let mut base = Base::new(&mut self.editor);
        let mut patience = FIRST_PATIENCE;
        loop {
            let (runs, start) = (self.runs, self.key());
            for pass in self.passes.clone() {
                let key = self.key();
                if pass.isolates() {
                    self.passes.retain(|&it| it != pass);
                    self.isolate(pass, &mut base, test)?;
                } else {
                    self.run_pass(pass, patience, &mut base, test)?;
                }
                // Bolder passes may have new chances, and each run of theirs gains more.
                if (self.key().score() as f64) < key.score() as f64 * RESTART_BELOW {
                    break;
                }
            }
            if self.key() == start {
                patience = patience.saturating_mul(4);
            }
            let stale = self.editor.report().score().saturating_mul(STALE_ABOVE);
            if self.runs == runs && self.key() == start && !self.memory.forget_above(stale) {
                return Ok(());
            }
        }
    }

    fn can_vet(&self, items: &[Item]) -> bool {
        (items.len() as u64).saturating_mul(self.editor.report().score()) < MOST_VETTING
    }

    /// The items of `pass` that are worth a test. Of those with one subject, only the first is.
    fn open_items(&mut self, pass: Pass, base: &Base) -> Vec<Item> {
        let Self { editor, memory, suspects, .. } = self;
        let mut items =
            pass.list(&Survey { editor, references: &base.references, memory, suspects });
        items.retain(|item| !memory.is_needed(pass, item));
        let vets = self.can_vet(&items);
        let mut subjects = HashSet::default();
        items.retain(|item| {
            if item.subject.is_some_and(|it| subjects.contains(&it)) {
                return false;
            }
            match vets.then(|| self.forecast(pass, base, &item.steps)) {
                Some(Forecast::Pointless) => return false,
                Some(Forecast::Doomed(score)) => {
                    self.memory.mark_needed(pass, item, score);
                    return false;
                }
                _ => subjects.extend(item.subject),
            }
            true
        });
        items
    }

    /// Goes through the items of `pass`, until `patience` runs in a row have gained nothing.
    fn run_pass<T: Test>(
        &mut self,
        pass: Pass,
        patience: u64,
        base: &mut Base,
        test: &mut T,
    ) -> Result<(), T::Error> {
        let mut items = self.open_items(pass, base);
        let mut density = Density::expected(pass.expected_needs(items.len()), &items);
        let (mut finds, mut last_gain, mut last_listing) = (0.0, self.runs, self.runs);
        // So many items, from the first, have failed together.
        let mut failing = 0;
        while !items.is_empty() {
            test.poll()?;
            failing = items.len().min(failing);
            let weight =
                if failing > 0 { weight_of(&items[..failing]) / 2.0 } else { density.even_odds() };
            let first = count_up_to(
                &items[..if failing > 0 { failing.max(2) - 1 } else { items.len() }],
                weight,
            );
            let mut groups = Vec::from_iter(std::iter::once(0..first));
            while let start = groups[groups.len() - 1].end
                && start < items.len()
                && groups.len() < test.jobs()
            {
                groups.push(start..start + count_up_to(&items[start..], weight));
            }

            let key = self.key();
            let settled = self.try_groups(pass, base, &items, &groups, test)?;
            last_gain = if self.key() < key { self.runs } else { last_gain };
            for group in settled.iter().rev() {
                density.pass_over(weight_of(&items[group.clone()]));
                items.drain(group.clone());
            }
            if settled.first() == Some(&groups[0]) {
                failing = failing.saturating_sub(first);
            } else if first > 1 {
                failing = first;
            } else {
                let item = items.remove(0);
                self.memory.mark_needed(pass, &item, self.editor.report().score());
                failing = 0;
                if self.runs - last_gain >= patience * test.jobs() as u64 {
                    break;
                }
                // One that was told without a run says nothing of how thickly the others lie.
                if std::mem::replace(&mut last_listing, self.runs) < self.runs {
                    density.weight += item.weight;
                    density.find_one();
                    finds += 1.0;
                    // What was just learned may doom other items, or open alternatives.
                    if pass == Pass::Definitions {
                        items = self.open_items(pass, base);
                        density = Density::expected(
                            pass.expected_needs(items.len()) * finds / 2.0,
                            &items,
                        );
                    } else if self.can_vet(&items) {
                        items = self.open_items(pass, base);
                    }
                }
            }
            if failing == 0 {
                items.retain(|it| it.steps.iter().any(|step| step.is_current(&self.editor)));
            }
            if items.is_empty() && std::mem::replace(&mut last_listing, self.runs) < self.runs {
                items = self.open_items(pass, base);
            }
        }
        Ok(())
    }

    /// Tests groups side by side, keeps the winners, and gives those that need no further thought.
    fn try_groups<T: Test>(
        &mut self,
        pass: Pass,
        base: &mut Base,
        items: &[Item],
        groups: &[Range<usize>],
        test: &mut T,
    ) -> Result<Vec<Range<usize>>, T::Error> {
        let steps =
            |groups: &[Range<usize>]| steps_of(groups.iter().flat_map(|it| &items[it.clone()]));
        let (mut settled, mut open) = (Vec::new(), Vec::<(_, Candidate)>::new());
        for group in groups {
            match self.forecast(pass, base, &steps_of(&items[group.clone()])) {
                Forecast::Pointless => settled.push(group.clone()),
                Forecast::Open(it) if open.iter().all(|(_, other)| other.text != it.text) => {
                    open.push((group.clone(), it));
                }
                _ => {}
            }
        }
        let (tested, candidates): (Vec<_>, _) = open.into_iter().unzip();
        let verdicts = self.judge(pass, candidates, test)?;
        let winners =
            tested.into_iter().zip(verdicts).filter_map(|(group, text)| Some((group, text?)));
        let (winners, texts): (Vec<_>, Vec<_>) = winners.unzip();
        if let Some(text) = texts.into_iter().next() {
            self.accept(pass, base, &steps(&winners[..1]), text, test)?;
            settled.push(winners[0].clone());
        }
        if let [_, others @ ..] = &winners[..]
            && !others.is_empty()
            && let Forecast::Open(together) = self.forecast(pass, base, &steps(others))
            && let Some(Some(text)) = self.judge(pass, vec![together], test)?.pop()
        {
            self.accept(pass, base, &steps(others), text, test)?;
            settled.extend_from_slice(others);
        }
        settled.sort_by_key(|group| group.start);
        Ok(settled)
    }

    pub(crate) fn forecast(&mut self, pass: Pass, base: &Base, steps: &[Step]) -> Forecast {
        let (best, checkpoint) = (self.key(), self.editor.checkpoint());
        let lost = base.edit(&mut self.editor, steps, pass.tidies());
        let key = |bytes| self.editor.report().key(bytes);
        let forecast = match pass.heeds().and_then(|manner| self.memory.dooms(manner, &lost)) {
            _ if key(0) > best => Forecast::Pointless,
            Some(score) => Forecast::Doomed(score),
            None => match self.editor.text() {
                Ok(text) if key(text.len()) >= best => Forecast::Pointless,
                Ok(text) if self.memory.verdict(&text) == Some(false) => {
                    Forecast::Doomed(best.score())
                }
                Ok(text) => Forecast::Open(Candidate { text, lost }),
                Err(_) => Forecast::Pointless,
            },
        };
        self.editor.roll_back(checkpoint).expect("nothing was committed");
        self.editor.commit();
        forecast
    }

    /// Runs the test. Gives the text of each candidate that passes, and learns from the others.
    pub(crate) fn judge<T: Test>(
        &mut self,
        pass: Pass,
        candidates: Vec<Candidate>,
        test: &mut T,
    ) -> Result<Vec<Option<Vec<u8>>>, T::Error> {
        // A winner that was passed over can come up again.
        let new = candidates.iter().map(|it| &it.text[..]);
        let new: Vec<_> = new.filter(|text| self.memory.verdict(text).is_none()).collect();
        if !new.is_empty() {
            test.begin(pass);
            self.runs += new.len() as u64;
            new.iter().zip(test.run_all(&new)?).for_each(|(text, it)| self.memory.record(text, it));
        }
        let judged = candidates.into_iter().map(|Candidate { text, lost }| {
            let passes = self.memory.verdict(&text) == Some(true);
            if let Some(manner) = pass.teaches().filter(|_| !passes) {
                self.memory.learn(manner, lost, self.editor.report().score());
            }
            passes.then_some(text)
        });
        Ok(judged.collect())
    }

    /// Makes `steps` again, for good. They gave `text`.
    pub(crate) fn accept<T: Test>(
        &mut self,
        pass: Pass,
        base: &mut Base,
        steps: &[Step],
        text: Vec<u8>,
        test: &mut T,
    ) -> Result<(), T::Error> {
        base.edit(&mut self.editor, steps, pass.tidies());
        debug_assert_eq!(self.editor.text().ok().as_ref(), Some(&text));
        *base = Base::new(&mut self.editor);
        self.editor.commit();
        self.memory.narrow(&self.editor);
        self.best = text;
        test.keep(&self.best)
    }
}
