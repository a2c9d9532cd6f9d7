//! Runs work that needs more than the caller's stack, or more than its thread.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::thread;

/// Runs `work`, which is `depth` levels into a recursion, on a stack that has room for it.
///
/// Types, constants and inline metadata can nest more deeply than a caller's stack allows.
#[inline(always)]
pub fn deeper<T>(depth: u32, work: impl FnOnce() -> T) -> T {
    /// Asking how much stack is left is too slow for every level. Unoptimised, one can take 32 KB.
    const LEVELS: u32 = if cfg!(debug_assertions) { 2 } else { 8 };
    const ROOM: usize = 192 << 10;
    if depth % LEVELS == LEVELS - 1 { stacker::maybe_grow(ROOM, 16 * ROOM, work) } else { work() }
}

/// Applies `work` to each item on up to `threads` threads, and gives the results in order.
///
/// A pool would outlive a library call, and start too late for work that lasts milliseconds. The
/// caller waits, since Linux can leave a new thread on its busy parent's core for that long. It takes
/// the work only if no thread can be started.
pub fn map_on_threads<T: Send, I: ExactSizeIterator<Item: Send> + Send>(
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
    let mut results: Vec<_> = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, serve).ok();
        let workers: Vec<_> = (0..threads).map_while(spawn).collect();
        workers
            .into_iter()
            .flat_map(|it| it.join().unwrap_or_else(|it| resume_unwind(it)))
            .collect()
    });
    results.extend(serve());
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
            assert!(map_on_threads(0..count, 3, |item| item + 1).into_iter().eq(1..=count));
        }
    }

    #[test]
    fn a_lone_item_starts_no_thread() {
        assert_eq!(map_on_threads(0..1, 8, |_| thread::current().id()), [thread::current().id()]);
    }

    #[test]
    fn threads_work_side_by_side() {
        let both = Barrier::new(2);
        let workers = map_on_threads(0..2, 2, |_| (both.wait(), thread::current().id()).1);
        assert_ne!(workers[0], workers[1]);
    }
}
