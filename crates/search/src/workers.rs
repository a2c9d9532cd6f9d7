//! Where the test runs.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Scope};

/// A candidate for the test.
#[derive(Clone, Debug)]
pub struct Run {
    /// A hash of its text.
    pub id: u64,
    /// The pass that made it.
    pub pass: usize,
    /// What the test is to see.
    pub text: Arc<Vec<u8>>,
}

/// Runs the test on some candidates at a time.
pub trait Workers {
    /// What ends the search early.
    type Error;

    /// How many workers there are.
    fn jobs(&self) -> usize;

    /// Whether one of them is free.
    fn has_room(&self) -> bool;

    /// Gives a candidate to a free worker.
    fn start(&mut self, run: Run) -> Result<(), Self::Error>;

    /// Stops the runs whose id `is_unwanted`. Their verdicts are never heard.
    fn cancel(&mut self, is_unwanted: impl FnMut(u64) -> bool);

    /// The id and the verdict of a run that has ended. If it `waits`, it gives none only when the
    /// run that ended had been cancelled.
    fn hear(&mut self, waits: bool) -> Result<Option<(u64, bool)>, Self::Error>;
}

/// One worker, which is the caller's own thread.
#[derive(Debug)]
pub struct Inline<F> {
    test: F,
    verdict: Option<(u64, bool)>,
}

impl<F> Inline<F> {
    /// A worker that calls `test`.
    pub fn new(test: F) -> Self {
        Self { test, verdict: None }
    }
}

impl<E, F: FnMut(&Run) -> Result<bool, E>> Workers for Inline<F> {
    type Error = E;

    fn jobs(&self) -> usize {
        1
    }

    fn has_room(&self) -> bool {
        self.verdict.is_none()
    }

    fn start(&mut self, run: Run) -> Result<(), E> {
        self.verdict = Some((run.id, (self.test)(&run)?));
        Ok(())
    }

    fn cancel(&mut self, _: impl FnMut(u64) -> bool) {}

    fn hear(&mut self, _: bool) -> Result<Option<(u64, bool)>, E> {
        Ok(self.verdict.take())
    }
}

/// A run in flight, and the flag that cancels it.
type Ticket = (u64, Arc<AtomicBool>);

/// A thread for each run. Dropping it cancels them all.
#[derive(Debug)]
pub struct Threads<'scope, 'env, F, E> {
    scope: &'scope Scope<'scope, 'env>,
    jobs: usize,
    test: &'env F,
    running: Vec<Ticket>,
    sender: Sender<(Ticket, thread::Result<Result<bool, E>>)>,
    receiver: Receiver<(Ticket, thread::Result<Result<bool, E>>)>,
}

impl<'scope, 'env, F, E> Threads<'scope, 'env, F, E> {
    /// Up to `jobs` workers that call `test`. It may give up as soon as its flag is set.
    pub fn new(scope: &'scope Scope<'scope, 'env>, jobs: usize, test: &'env F) -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { scope, jobs: jobs.max(1), test, running: Vec::new(), sender, receiver }
    }
}

impl<'scope, F, E> Workers for Threads<'scope, '_, F, E>
where
    F: Fn(&Run, &AtomicBool) -> Result<bool, E> + Sync,
    E: Send + 'scope,
{
    type Error = E;

    fn jobs(&self) -> usize {
        self.jobs
    }

    fn has_room(&self) -> bool {
        self.running.len() < self.jobs
    }

    fn start(&mut self, run: Run) -> Result<(), E> {
        let (test, sender, ticket) = (self.test, self.sender.clone(), (run.id, Arc::default()));
        self.running.push(ticket.clone());
        self.scope.spawn(move || {
            let verdict = catch_unwind(AssertUnwindSafe(|| test(&run, &ticket.1)));
            // Nobody listens once the search is over.
            sender.send((ticket, verdict)).ok();
        });
        Ok(())
    }

    fn cancel(&mut self, mut is_unwanted: impl FnMut(u64) -> bool) {
        for (id, is_cancelled) in &self.running {
            if !is_cancelled.load(Ordering::Relaxed) && is_unwanted(*id) {
                is_cancelled.store(true, Ordering::Relaxed);
            }
        }
    }

    fn hear(&mut self, waits: bool) -> Result<Option<(u64, bool)>, E> {
        let ended = if waits { self.receiver.recv().ok() } else { self.receiver.try_recv().ok() };
        let Some(((id, is_cancelled), verdict)) = ended else { return Ok(None) };
        self.running.retain(|(_, other)| !Arc::ptr_eq(other, &is_cancelled));
        let verdict = verdict.unwrap_or_else(|panic| resume_unwind(panic));
        if is_cancelled.load(Ordering::Relaxed) { Ok(None) } else { Ok(Some((id, verdict?))) }
    }
}

impl<F, E> Drop for Threads<'_, '_, F, E> {
    fn drop(&mut self) {
        self.running.iter().for_each(|(_, it)| it.store(true, Ordering::Relaxed));
    }
}
