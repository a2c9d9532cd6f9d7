//! The signals that stop a reduction.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, process, thread};

use crate::status::Status;

/// How long a signal waits for the reduction to stop by itself.
const GRACE: Duration = Duration::from_millis(900);

/// Whoever holds this is saving a result, and is waited for.
pub static SAVING: Mutex<()> = Mutex::new(());

/// A flag that any of them sets.
pub fn interrupt_flag() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::default();
    for signal in signal_hook::consts::TERM_SIGNALS.iter().copied().chain(hang_up()) {
        signal_hook::flag::register(signal, Arc::clone(&flag))?;
    }
    Ok(flag)
}

/// Ends the process soon after a signal, even while it reads or prints a huge module. The tests
/// have been ended by then, and the best result is in its file.
pub fn enforce(interrupted: Arc<AtomicBool>) {
    thread::spawn(move || {
        while !interrupted.load(Ordering::Relaxed) {
            thread::sleep(GRACE / 10);
        }
        thread::sleep(GRACE);
        let _saved = SAVING.lock();
        process::exit(Status::Interrupted as i32);
    });
}

/// `SIGHUP`, unless `nohup` has had it ignored.
#[cfg(unix)]
fn hang_up() -> Option<i32> {
    use std::io::IsTerminal;

    let signal = signal_hook::consts::SIGHUP;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let is_heeded = match mask.and_then(|it| u128::from_str_radix(it.trim(), 16).ok()) {
        Some(ignored) => ignored >> (signal - 1) & 1 == 0,
        // Only Linux tells. But `nohup` also takes the terminal away.
        None => io::stderr().is_terminal(),
    };
    is_heeded.then_some(signal)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}
