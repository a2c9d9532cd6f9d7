//! The search on made-up problems: a list of numbers, of which the test needs a few.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use fastrand::Rng;
use irscore_search::{
    Goal, Inline, Item, Key, Policy, Problem, Run, Search, Threads, When, Workers,
};

type Numbers = BTreeSet<u16>;

const REMOVE: Policy = Policy {
    when: When::Always,
    goal: Goal::Remove { chance: 0.5, needs: 2.0 },
    teaches: true,
    heeds: true,
};
const ISOLATE: Policy = Policy { when: When::First, goal: Goal::Isolate, ..REMOVE };

/// A stack of lists. Each pass has an item for each number.
struct List {
    stack: Vec<Numbers>,
    policies: Vec<Policy>,
    /// These cannot be taken out.
    fixed: Numbers,
}

impl List {
    fn new(len: u16, policies: &[Policy]) -> Self {
        Self { stack: vec![(0..len).collect()], policies: policies.to_vec(), fixed: Numbers::new() }
    }

    fn top(&self) -> &Numbers {
        self.stack.last().unwrap()
    }

    fn reduce(mut self, workers: &mut impl Workers<Error = Infallible>) -> Numbers {
        let len = self.top().len();
        let flow = Search::new(&self.policies, len, 2 * len).run(&mut self, workers);
        assert_eq!((flow, self.stack.len()), (Ok(ControlFlow::Continue(())), 1));
        self.stack.remove(0)
    }

    /// The result with one job, and each candidate that was tested.
    fn reduce_alone(self, mut test: impl FnMut(&Numbers) -> bool) -> (Numbers, Vec<Numbers>) {
        let mut tested = Vec::new();
        let result = self.reduce(&mut Inline::new(|run: &Run| {
            tested.push(decode(run));
            Ok(test(&decode(run)))
        }));
        (result, tested)
    }
}

fn decode(run: &Run) -> Numbers {
    run.text.chunks(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]])).collect()
}

impl Problem for List {
    type Error = Infallible;
    type Steps = Vec<u16>;
    type Part = u16;
    type Patch = Numbers;
    type Size = usize;

    fn list(&mut self, _: usize, _: &dyn Fn(Key) -> bool) -> (Vec<Item>, Vec<u16>) {
        let item = |&number: &u16| Item { key: number.into(), weight: 1.0, subject: None };
        (self.top().iter().map(item).collect(), self.top().iter().copied().collect())
    }

    fn take(&mut self, pass: usize, all: &Vec<u16>, chosen: &[usize]) -> Result<bool, Infallible> {
        let chosen: Numbers = chosen.iter().map(|&position| all[position]).collect();
        let left = match self.policies[pass].goal {
            Goal::Isolate => chosen,
            Goal::Remove { .. } => self.top() - &chosen,
        };
        let is_valid = self.fixed.is_subset(&left);
        self.stack.extend(is_valid.then_some(left));
        Ok(is_valid)
    }

    fn has(&self, number: u16) -> bool {
        self.top().contains(&number)
    }

    fn lost(&self) -> Vec<u16> {
        self.stack[self.stack.len() - 2].difference(self.top()).copied().collect()
    }

    fn write(&mut self) -> Option<(Vec<u8>, usize)> {
        Some((self.top().iter().flat_map(|it| it.to_le_bytes()).collect(), self.top().len()))
    }

    fn undo(&mut self) -> Numbers {
        self.stack.pop().unwrap()
    }

    fn redo(&mut self, patch: Numbers) {
        self.stack.push(patch);
    }

    fn keep(&mut self, _: usize, _: &[u8]) -> Result<ControlFlow<()>, Infallible> {
        self.stack.remove(0);
        Ok(ControlFlow::Continue(()))
    }
}

/// Workers on a made-up clock, on which a run takes from 9 to 11 ticks.
struct Simulated<F> {
    jobs: usize,
    test: F,
    rng: Rng,
    now: u32,
    /// Each run, after the time at which it ends.
    running: Vec<(u32, Run)>,
    cancelled: usize,
}

impl<F: FnMut(&Numbers) -> bool> Simulated<F> {
    fn new(jobs: usize, test: F) -> Self {
        Self { jobs, test, rng: Rng::with_seed(1), now: 0, running: Vec::new(), cancelled: 0 }
    }
}

impl<F: FnMut(&Numbers) -> bool> Workers for Simulated<F> {
    type Error = Infallible;

    fn jobs(&self) -> usize {
        self.jobs
    }

    fn has_room(&self) -> bool {
        self.running.len() < self.jobs
    }

    fn start(&mut self, run: Run) -> Result<(), Infallible> {
        assert!(self.has_room() && self.running.iter().all(|(_, other)| other.id != run.id));
        self.running.push((self.now + self.rng.u32(9..=11), run));
        Ok(())
    }

    fn cancel(&mut self, mut is_unwanted: impl FnMut(u64) -> bool) {
        self.cancelled += self.running.extract_if(.., |(_, run)| is_unwanted(run.id)).count();
    }

    fn hear(&mut self, waits: bool) -> Result<Option<(u64, bool)>, Infallible> {
        self.running.sort_by_key(|(end, _)| *end);
        if !waits && self.running.first().is_none_or(|(end, _)| *end > self.now) {
            return Ok(None);
        }
        let (end, run) = self.running.remove(0);
        self.now = end;
        Ok(Some((run.id, (self.test)(&decode(&run)))))
    }
}

fn needles(count: usize, among: u16, seed: u64) -> Numbers {
    Rng::with_seed(seed).choose_multiple(0..among, count).into_iter().collect()
}

/// Says yes or no by the whole of a candidate, so that no verdict tells anything of another.
fn erratic(seed: u64) -> impl Fn(&Numbers) -> bool {
    move |numbers| {
        let hash = numbers
            .iter()
            .fold(seed, |hash, &it| Rng::with_seed(hash + 1).u64(..1 << 40) + u64::from(it));
        numbers.contains(&7) && Rng::with_seed(hash).bool()
    }
}

#[test]
fn each_needle_among_ten_thousand_costs_about_a_bisection() {
    for count in [1, 3, 10] {
        let needed = needles(count, 10_000, count as u64);
        let (result, tested) = List::new(10_000, &[REMOVE]).reduce_alone(|it| needed.is_subset(it));
        assert_eq!(result, needed);
        // It takes 14 runs to find one and 1 to confirm it. The rest learn how many there are.
        assert!(tested.len() <= 15 * count + 5, "{} runs for {count}", tested.len());
        assert_eq!(BTreeSet::from_iter(&tested).len(), tested.len(), "a candidate came twice");
    }
}

#[test]
fn when_half_are_needed_each_costs_under_two_runs() {
    let needed = needles(100, 200, 0);
    let (result, tested) = List::new(200, &[REMOVE]).reduce_alone(|it| needed.is_subset(it));
    assert_eq!(result, needed);
    assert!(tested.len() < 2 * 200, "{} runs", tested.len());
}

#[test]
fn isolating_halves_each_candidate() {
    let (result, tested) = List::new(1024, &[ISOLATE]).reduce_alone(|it| it.contains(&300));
    assert_eq!(result, [300].into());
    assert!(tested.iter().map(Numbers::len).take(10).eq((0..10).rev().map(|power| 1 << power)));
    assert!(tested.len() <= 11);
}

#[test]
fn what_one_pass_learns_spares_the_runs_of_another() {
    let needed = needles(5, 100, 0);
    let runs = |policies| List::new(100, policies).reduce_alone(|it| needed.is_subset(it)).1.len();
    assert_eq!(runs(&[REMOVE, REMOVE, REMOVE]), runs(&[REMOVE]));
}

#[test]
fn items_that_cannot_be_taken_cost_no_runs() {
    let fixed = needles(20, 1000, 0);
    let list = List { fixed: fixed.clone(), ..List::new(1000, &[REMOVE]) };
    let (result, tested) = list.reduce_alone(|_| true);
    assert_eq!(result, fixed);
    assert!(tested.len() <= 4, "{} runs", tested.len());
}

#[test]
fn every_step_has_failed_on_the_final_result() {
    for seed in 0..40 {
        let (result, tested) = List::new(60, &[REMOVE]).reduce_alone(erratic(seed));
        for number in &result {
            assert!(tested.contains(&(&result - &[*number].into())), "seed {seed}");
        }
    }
}

#[test]
fn the_result_is_the_same_on_any_number_of_workers() {
    for seed in 0..20 {
        let list = || List::new(60, &[ISOLATE, REMOVE]);
        let (alone, _) = list().reduce_alone(erratic(seed));
        for jobs in [2, 3, 8, 64] {
            assert_eq!(list().reduce(&mut Simulated::new(jobs, erratic(seed))), alone);
        }
    }
}

#[test]
fn a_flaky_test_still_ends_with_something_that_passed() {
    for (seed, jobs) in (0..30).zip([1, 4, 16].into_iter().cycle()) {
        let (mut rng, mut passed) = (Rng::with_seed(seed), vec![Numbers::from_iter(0..100)]);
        let result = List::new(100, &[REMOVE]).reduce(&mut Simulated::new(jobs, |it: &Numbers| {
            let passes = it.contains(&7) && rng.u8(..4) > 0;
            passed.extend(passes.then(|| it.clone()));
            passes
        }));
        assert!(passed.contains(&result) && result.len() < 10, "seed {seed}: {result:?}");
    }
}

#[test]
fn eight_workers_take_under_a_third_of_the_time() {
    let needed = needles(12, 2000, 0);
    let [(alone, _), (together, cancelled)] = [1, 8].map(|jobs| {
        let mut workers = Simulated::new(jobs, |it: &Numbers| needed.is_subset(it));
        assert_eq!(List::new(2000, &[REMOVE]).reduce(&mut workers), needed);
        (workers.now, workers.cancelled)
    });
    // Seven workers settle three even verdicts at once.
    assert!(3 * together < alone && cancelled > 0, "{together} ticks against {alone}");
}

#[test]
fn threads_stop_the_runs_that_can_no_longer_matter() {
    let (_, wanted) = List::new(100, &[REMOVE]).reduce_alone(|it| it.contains(&42));
    // A candidate that the serial search never comes to runs until it is cancelled.
    let test = |run: &Run, is_cancelled: &AtomicBool| {
        while !wanted.contains(&decode(run)) && !is_cancelled.load(Ordering::Relaxed) {
            thread::yield_now();
        }
        Ok(decode(run).contains(&42))
    };
    let list = List::new(100, &[REMOVE]);
    assert_eq!(thread::scope(|scope| list.reduce(&mut Threads::new(scope, 4, &test))), [42].into());
}
