//! Works through inputs on several cores, with results in input order and memory bounded.

use std::iter;
use std::thread::available_parallelism;

use rayon::prelude::*;

use crate::input::Input;

/// What opening and reporting a file costs, as a number of bytes to parse.
const FILE_OVERHEAD: u64 = 4 << 10;
/// Less work than this, about a millisecond's, is not worth a thread.
const LITTLE: u64 = 256 << 10;
/// A file this large is worked on alone, with every thread, so that only one is in memory.
const LARGE: u64 = 16 << 20;
/// How much work each thread is given before the results are handed on.
const ROUND: u64 = 8 << 20;

/// Yields what `work` makes of each input, a round of inputs at a time. It is also told how many
/// threads it may use. A limit of 0 threads means one for each core.
pub fn run<T: Send>(
    inputs: Vec<Input>,
    threads: usize,
    work: impl Fn(&Input, usize) -> T + Sync,
) -> impl Iterator<Item = T> {
    let is_shared = inputs.len() > 1 && threads != 1;
    let size = |input: &Input| if is_shared { input.size_hint() + FILE_OVERHEAD } else { LARGE };
    let sizes: Vec<u64> = inputs.iter().map(size).collect();
    let threads = if is_shared { allowed(threads) } else { threads };
    let mut done = 0;
    let rounds = iter::from_fn(move || {
        let round = done..done + round_length(&sizes[done..], threads)?;
        done = round.end;
        let is_little = sizes[round.clone()].iter().sum::<u64>() < LITTLE;
        let workers = if is_little { 1 } else { threads.clamp(1, round.len()) };
        Some(map(&inputs[round], workers, |input| work(input, threads / workers)))
    });
    rounds.flatten()
}

/// How many inputs the next round takes: one large file, or a run of others.
fn round_length(sizes: &[u64], threads: usize) -> Option<usize> {
    let (mut total, room) = (0, ROUND.saturating_mul(threads as u64));
    let fits = |&&size: &&u64| {
        total += size;
        size < LARGE && total <= room
    };
    (!sizes.is_empty()).then(|| sizes.iter().take_while(fits).count().max(1))
}

/// Applies `work` to `items` on up to `threads` threads, or on this one if no other will start.
pub fn map<I: Sync, T: Send>(items: &[I], threads: usize, work: impl Fn(&I) -> T + Sync) -> Vec<T> {
    let threads = allowed(threads).min(items.len());
    match (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build()) {
        Some(Ok(pool)) => pool.install(|| items.par_iter().map(&work).collect()),
        _ => items.iter().map(work).collect(),
    }
}

fn allowed(threads: usize) -> usize {
    if threads > 0 { threads } else { available_parallelism().map_or(1, usize::from) }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn small_files_share_a_round_and_a_large_one_stands_alone() {
        assert_eq!(round_length(&[10, 10, LARGE, 10], 4), Some(2));
        assert_eq!(round_length(&[LARGE, 10], 4), Some(1));
        assert_eq!(round_length(&[ROUND; 9], 4), Some(4));
        assert_eq!(round_length(&[], 4), None);
    }

    #[test]
    fn only_enough_work_leaves_the_calling_thread_and_the_order_is_kept() {
        let here = thread::current().id();
        for (count, is_spread) in [(2, false), (200, true)] {
            let inputs = (0..count).map(|number| Input::new(format!("absent/{number}")));
            let work = |input: &Input, _| (input.name().into(), thread::current().id() != here);
            let expected = (0..count).map(|number| (format!("absent/{number}"), is_spread));
            assert!(run::<(String, bool)>(inputs.collect(), 4, work).eq(expected));
        }
    }
}
