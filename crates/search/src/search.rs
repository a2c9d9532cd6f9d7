//! The serial search: the next candidate, given the verdicts so far.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;

use crate::memory::{Memory, Version};
use crate::schedule::{Schedule, Turn};
use crate::visit::{Open, Visit};
use crate::{Goal, Policy, Problem, Run, When};

/// Making a candidate of this many bytes takes about half as long as a run of a quick test on it.
const BYTES_IN_A_RUN: f64 = 250_000.0;

/// Where a reduction stands. It holds nothing of the problem but parts and a size, so a copy is cheap.
#[derive(Clone)]
pub struct Search<Part, Size> {
    schedule: Schedule,
    memory: Memory<Part>,
    /// The size of the best result, and the length of its text.
    best: (Size, usize),
    turn: Option<Progress>,
}

/// The turn that is under way.
#[derive(Clone)]
struct Progress {
    visit: Visit,
    /// The version and the length of the best result at its start.
    start: (Version, usize),
    /// The runs since the last gain, and our own work in the same unit.
    effort: f64,
    /// Whether a new item came to nothing without a run, so that the pass may list another now.
    has_learned: bool,
}

/// A candidate that is worth a run, and what the search learns from its verdict.
pub(crate) struct Trial<P: Problem> {
    pub run: Run,
    pub patch: P::Patch,
    pub chance_to_pass: f64,
    group: Vec<Open>,
    size: P::Size,
    lost: Vec<P::Part>,
}

/// What can be told of a group of items without the test.
enum Precheck<P: Problem> {
    Open(Trial<P>),
    /// It changes nothing.
    Idle,
    /// It cannot be made, or is no smaller.
    Unfit,
    /// It loses all that a candidate lost which failed on this version.
    RuledOut(Version),
}

impl<P: Problem> Precheck<P> {
    fn is_blocked(&self) -> bool {
        matches!(self, Self::Unfit | Self::RuledOut(_))
    }
}

/// The items of one pass, as they stand.
struct Listing<P: Problem> {
    pass: usize,
    steps: P::Steps,
}

impl<Part: Copy, Size: Ord + Copy> Search<Part, Size> {
    /// A search with a pass for each policy, from an input that has this size and length.
    pub fn new(policies: &[Policy], size: Size, len: usize) -> Self {
        let schedule = Schedule::new(policies);
        Self { schedule, memory: Memory::new(), best: (size, len), turn: None }
    }

    /// Starts the turn that is under way afresh, for a problem whose items have other keys.
    pub(crate) fn restart_turn(&mut self) {
        self.turn = None;
    }

    /// The next candidate, unless the search is over.
    pub(crate) fn next<P>(&mut self, problem: &mut P) -> Result<Option<Trial<P>>, P::Error>
    where
        P: Problem<Part = Part, Size = Size>,
    {
        self.memory.failed_sets.narrow(|part| problem.has(part));
        while let Some(pass) = self.schedule.next(|| self.memory.doubt_the_past()) {
            let mut progress = self.turn.take().unwrap_or_else(|| Progress {
                visit: Visit::new(self.schedule.policy(pass)),
                start: (self.memory.version, self.best.1),
                effort: 0.0,
                has_learned: false,
            });
            if let Some(trial) = self.next_of_pass(problem, pass, &mut progress)? {
                self.turn = Some(progress);
                return Ok(Some(trial));
            }
            self.schedule.end_turn(Turn {
                has_gained: self.memory.version > progress.start.0 || progress.has_learned,
                share_left: self.best.1 as f64 / progress.start.1 as f64,
                is_complete: progress.effort < self.schedule.patience,
            });
        }
        Ok(None)
    }

    /// Takes in the verdict on the candidate that [`Search::next`] gave.
    pub(crate) fn hear<P>(&mut self, trial: &Trial<P>, has_passed: bool)
    where
        P: Problem<Part = Part, Size = Size>,
    {
        let mut progress = self.turn.take().expect("a candidate belongs to a turn");
        if has_passed {
            self.memory.version += 1;
            self.best = (trial.size, trial.run.text.len());
            progress.visit.pass(&trial.group);
            progress.effort = 0.0;
        } else {
            self.learn_failure(trial, &mut progress.visit);
            progress.effort += 1.0;
        }
        self.turn = Some(progress);
    }

    fn learn_failure<P: Problem<Part = Part>>(&mut self, trial: &Trial<P>, visit: &mut Visit) {
        let memory = &mut self.memory;
        memory.failed_texts.insert(trial.run.id);
        memory.failed_sets.add(&trial.lost, memory.version);
        if let Some(key) = visit.fail(&trial.group) {
            memory.mark_needed(trial.run.pass, key, memory.version);
        }
    }

    fn next_of_pass<P>(
        &mut self,
        problem: &mut P,
        pass: usize,
        progress: &mut Progress,
    ) -> Result<Option<Trial<P>>, P::Error>
    where
        P: Problem<Part = Part, Size = Size>,
    {
        let memory = &self.memory;
        let (items, steps) = problem.list(pass, &|key| memory.has_failed(pass, key));
        let open = items.into_iter().enumerate().filter(|(_, it)| !memory.is_needed(pass, it.key));
        let mut open: Vec<_> = open
            .map(|(position, item)| Open {
                position,
                item,
                is_retry: memory.has_failed(pass, item.key),
            })
            .collect();
        let listing = Listing { pass, steps };
        let isolates = matches!(self.schedule.policy(pass).goal, Goal::Isolate);

        while (progress.effort < self.schedule.patience || progress.visit.is_halving())
            && let Some(mut group) = progress.visit.choose(&mut open)
        {
            let mut precheck = self.precheck(problem, &listing, &group, progress)?;
            if precheck.is_blocked() && group.len() > 1 && !isolates {
                (group, precheck) = self.unblock(problem, &listing, &group, progress)?;
            }
            let visit = &mut progress.visit;
            match precheck {
                Precheck::Open(trial) if self.memory.failed_texts.contains(&trial.run.id) => {
                    self.learn_failure(&trial, visit);
                    // What a pass lists can depend on what has failed.
                    if !visit.is_halving() {
                        return self.next_of_pass(problem, pass, progress);
                    }
                }
                Precheck::Open(trial) => return Ok(Some(trial)),
                Precheck::Idle if isolates => visit.pass(&group),
                Precheck::Idle | Precheck::Unfit => {
                    visit.skip(&group);
                    for open in &group {
                        progress.has_learned |= !open.is_retry;
                        self.memory.mark_needed(pass, open.item.key, self.memory.version);
                    }
                }
                Precheck::RuledOut(version) => {
                    // Only a run says how thickly the needed items lie.
                    match visit.is_halving() {
                        true => _ = visit.fail(&group),
                        false => visit.skip(&group),
                    }
                    self.memory.mark_needed(pass, group[0].item.key, version);
                }
            }
        }
        Ok(None)
    }

    /// Finds the first item that blocks a group. Gives that item if it is blocked by itself, and
    /// otherwise the items before it.
    fn unblock<P>(
        &self,
        problem: &mut P,
        listing: &Listing<P>,
        group: &[Open],
        progress: &mut Progress,
    ) -> Result<(Vec<Open>, Precheck<P>), P::Error>
    where
        P: Problem<Part = Part, Size = Size>,
    {
        let (mut free, mut of_free, mut blocked) = (0usize, Precheck::Idle, group.len());
        while free + 1 < blocked {
            // Blocked items often come in a row, so look near the start first.
            let len = free.midpoint(blocked).min(2 * free + 1);
            match self.precheck(problem, listing, &group[..len], progress)? {
                precheck if !precheck.is_blocked() => (free, of_free) = (len, precheck),
                precheck if len == 1 => return Ok((group[..1].to_vec(), precheck)),
                _ => blocked = len,
            }
        }
        Ok(match self.precheck(problem, listing, &group[free..blocked], progress)? {
            alone if alone.is_blocked() => (group[free..blocked].to_vec(), alone),
            _ => (group[..free].to_vec(), of_free),
        })
    }

    /// Makes the candidate of a group, and leaves the problem as it was.
    fn precheck<P>(
        &self,
        problem: &mut P,
        &Listing { pass, ref steps }: &Listing<P>,
        group: &[Open],
        progress: &mut Progress,
    ) -> Result<Precheck<P>, P::Error>
    where
        P: Problem<Part = Part, Size = Size>,
    {
        let (policy, (best, len)) = (self.schedule.policy(pass), self.best);
        progress.effort += len as f64 / (len as f64 + BYTES_IN_A_RUN);
        let chosen: Vec<_> = group.iter().map(|open| open.position).collect();
        if !problem.take(pass, steps, &chosen)? {
            return Ok(Precheck::Unfit);
        }
        let ruling = policy.heeds.then(|| self.memory.failed_sets.rule_out(|it| problem.has(it)));
        let verdict = match ruling.flatten() {
            Some(version) => Err(Precheck::RuledOut(version)),
            None => match problem.write() {
                Some((_, size)) if size == best => Err(Precheck::Idle),
                Some((text, size)) if size < best || policy.when != When::Always => {
                    Ok((text, size, if policy.teaches { problem.lost() } else { Vec::new() }))
                }
                _ => Err(Precheck::Unfit),
            },
        };
        let patch = problem.undo();
        Ok(match verdict {
            Ok((text, size, lost)) => Precheck::Open(Trial {
                run: Run { id: FixedState::default().hash_one(&text), pass, text: Arc::new(text) },
                patch,
                chance_to_pass: progress.visit.chance_to_pass(group),
                group: group.to_vec(),
                size,
                lost,
            }),
            Err(precheck) => precheck,
        })
    }
}
