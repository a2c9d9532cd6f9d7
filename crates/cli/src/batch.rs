//! Works through inputs on several cores, with results in input order and memory bounded.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, mpsc};
use std::thread;

use crate::input::Input;
use crate::output::Output;
use crate::status::Stop;

/// What opening and reporting a file costs, as a number of bytes to parse.
const FILE_OVERHEAD: u64 = 4 << 10;
/// Small files are handed to a thread in parcels of this much work, about a millisecond's.
const PARCEL: u64 = 256 << 10;
/// A file this large is worked on alone, with every thread, so that only one is in memory.
const LARGE: u64 = 16 << 20;
/// How many parcels a thread may be ahead of the printing.
const PARCELS_AHEAD: usize = 4;

/// What the work on one input may assume.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// How many threads it may use, where 0 means one for each core.
    pub threads: usize,
    /// Whether no input follows.
    pub is_last: bool,
}

impl Turn {
    /// The turn of a command's only input.
    pub fn only(threads: usize) -> Self {
        Self { threads, is_last: true }
    }
}

/// Runs `work` on each input with up to `threads` threads, and `print` on each result in order.
pub fn run<'i, T: Send>(
    inputs: &'i [Input],
    threads: usize,
    output: &mut Output,
    work: impl Fn(&Input, Turn) -> T + Sync,
    mut print: impl FnMut(&mut Output, &'i Input, T) -> Result<(), Stop>,
) -> Result<(), Stop> {
    if let [input] = inputs {
        return print(output, input, work(input, Turn::only(threads)));
    }
    let work = |index: usize, threads| {
        work(&inputs[index], Turn { threads, is_last: index + 1 == inputs.len() })
    };
    output.start_progress(inputs.len());
    let mut deliver = |index: usize, result| {
        output.advance_progress();
        print(output, &inputs[index], result)
    };
    let sizes: Vec<u64> = match threads {
        1 => vec![LARGE; inputs.len()],
        _ => inputs.iter().map(Input::size_hint).collect(),
    };
    let done = stages(&sizes).try_for_each(|stage| spread(&stage, threads, &work, &mut deliver));
    output.end_progress();
    done
}

/// Applies `work` to the parts of one input with up to `threads` threads, `parcel` at a time.
pub fn map<I: Sync, T: Send>(
    items: &[I],
    parcel: usize,
    threads: usize,
    work: impl Fn(&I) -> T + Sync,
) -> Vec<T> {
    let threads = if items.len() > parcel { irscore_threads::allowed(threads) } else { 1 };
    let work = |parcel: &[I]| parcel.iter().map(&work).collect::<Vec<_>>();
    irscore_threads::map(items.chunks(parcel), threads, work).into_iter().flatten().collect()
}

/// Splits the inputs into stages that run one after another: a large file, or a run of others.
/// Each stage is a list of parcels.
fn stages(sizes: &[u64]) -> impl Iterator<Item = Vec<Range<usize>>> {
    let mut next = 0;
    sizes.chunk_by(|&a, &b| a < LARGE && b < LARGE).map(move |sizes| {
        let mut parcels: Vec<Range<usize>> = Vec::new();
        let mut filled = PARCEL;
        for size in sizes {
            match parcels.last_mut() {
                Some(parcel) if filled < PARCEL => parcel.end += 1,
                _ => {
                    parcels.push(next..next + 1);
                    filled = 0;
                }
            }
            filled += size + FILE_OVERHEAD;
            next += 1;
        }
        parcels
    })
}

/// Runs one stage. A single parcel starts no thread and does not even count the cores.
fn spread<T: Send>(
    parcels: &[Range<usize>],
    mut threads: usize,
    work: &(dyn Fn(usize, usize) -> T + Sync),
    deliver: &mut dyn FnMut(usize, T) -> Result<(), Stop>,
) -> Result<(), Stop> {
    if parcels.len() > 1 {
        threads = irscore_threads::allowed(threads);
    }
    let workers = threads.min(parcels.len());
    let (jobs, queue) = mpsc::channel::<(Range<usize>, mpsc::Sender<Vec<T>>)>();
    let queue = Mutex::new(queue);
    let serve = || {
        let next_job = || queue.lock().ok()?.recv().ok();
        while let Some((parcel, reply)) = next_job() {
            let results = parcel.map(|index| work(index, threads / workers)).collect();
            if reply.send(results).is_err() {
                break;
            }
        }
    };
    thread::scope(|scope| {
        let wanted = if workers > 1 { workers } else { 0 };
        let spawn = |_| irscore_threads::spawn(scope, serve);
        let started = (0..wanted).map_while(spawn).count();
        if started == 0 {
            let mut indices = parcels.iter().cloned().flatten();
            return indices.try_for_each(|index| deliver(index, work(index, threads)));
        }
        // Owning the sender here lets the workers go however this closure ends.
        let mut submitted = parcels.iter().map(move |parcel| {
            let (reply, results) = mpsc::channel();
            _ = jobs.send((parcel.clone(), reply));
            (parcel.clone(), results)
        });
        let mut pending: VecDeque<_> = submitted.by_ref().take(started * PARCELS_AHEAD).collect();
        while let Some((parcel, results)) = pending.pop_front() {
            let results = results.recv().expect("a worker answers unless it has panicked");
            pending.extend(submitted.next());
            parcel.zip(results).try_for_each(|(index, result)| deliver(index, result))?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_files_share_a_parcel_and_a_large_one_stands_alone() {
        let sizes = [10, 10, PARCEL, 10, LARGE, LARGE, PARCEL, PARCEL];
        let shape: Vec<_> = stages(&sizes).map(|stage| format!("{stage:?}")).collect();
        assert_eq!(shape, ["[0..3, 3..4]", "[4..5]", "[5..6]", "[6..7, 7..8]"]);
    }

    /// The index, the thread and the share of threads that each input was delivered with.
    fn turns(sizes: &[u64], threads: usize) -> Vec<(usize, thread::ThreadId, usize)> {
        let mut seen = Vec::new();
        for stage in stages(sizes) {
            let work = |index, threads| (index, thread::current().id(), threads);
            let mut deliver = |_, turn| {
                seen.push(turn);
                Ok(())
            };
            spread(&stage, threads, &work, &mut deliver).unwrap();
        }
        seen
    }

    #[test]
    fn results_keep_their_order_across_threads() {
        let seen = turns(&[PARCEL / 3; 200], 4);
        assert!(seen.iter().map(|turn| turn.0).eq(0..200));
        assert!(seen.iter().all(|turn| turn.1 != thread::current().id() && turn.2 == 1));
    }

    #[test]
    fn every_part_of_an_input_is_mapped_in_order() {
        for count in [0, 7, 100] {
            let items: Vec<usize> = (0..count).collect();
            assert!(map(&items, 7, 3, |item| item + 1).into_iter().eq(1..=count));
        }
    }

    #[test]
    fn little_work_and_large_files_stay_on_the_calling_thread() {
        let here = thread::current().id();
        assert_eq!(turns(&[10, 10, LARGE], 4), [(0, here, 4), (1, here, 4), (2, here, 4)]);
    }
}
