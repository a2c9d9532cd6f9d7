//! Threads for work that lasts only milliseconds, where a pool would start too late to help.
//!
//! This crate is a part of `irscore`, and has no stable interface.

mod placement;

use std::sync::Mutex;
use std::thread::{self, Scope, ScopedJoinHandle};

/// The parser's deepest nesting needs about half of this in an unoptimised build.
const STACK_BYTES: usize = 4 << 20;

/// The number of threads that `limit` allows, where 0 means one for each core.
pub fn allowed(limit: usize) -> usize {
    match limit {
        0 => thread::available_parallelism().map_or(1, usize::from),
        _ => limit,
    }
}

/// Starts `work` on another core than the caller's. Gives nothing if no thread can be started.
pub fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, T>> {
    let taken = placement::Core::current();
    let helper = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
        taken.leave();
        work()
    });
    // A thread that is queued behind this one cannot leave until it runs.
    thread::yield_now();
    helper.ok()
}

/// Applies `work` to each item on up to `threads` threads, the caller's among them.
///
/// The results are in the order of the items. Each thread takes the next item when it is free, so
/// one that cannot be started only leaves its share to the others.
pub fn map<T: Send, I: ExactSizeIterator<Item: Send> + Send>(
    items: I,
    threads: usize,
    work: impl Fn(I::Item) -> T + Sync,
) -> Vec<T> {
    let threads = threads.min(items.len());
    if threads <= 1 {
        return items.map(work).collect();
    }
    let queue = Mutex::new(items.enumerate());
    let serve = || {
        let items = std::iter::from_fn(|| queue.lock().ok()?.next());
        items.map(|(position, item)| (position, work(item))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map_while(|_| spawn(scope, serve)).collect();
        let mut results = serve();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(position, _)| position);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_keep_the_order_of_the_items() {
        for count in [0, 1, 7, 1000] {
            assert!(map(0..count, 3, |item| item + 1).into_iter().eq(1..=count));
        }
    }

    #[test]
    fn a_lone_item_starts_no_thread() {
        assert_eq!(map(0..1, 8, |_| thread::current().id()), [thread::current().id()]);
    }

    #[test]
    fn the_caller_works_beside_its_helper() {
        let both = Barrier::new(2);
        let workers = map(0..2, 2, |_| (both.wait(), thread::current().id()).1);
        assert!(workers[0] != workers[1] && workers.contains(&thread::current().id()));
    }
}
