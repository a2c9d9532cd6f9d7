//! The signals that stop a reduction.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A flag that any of them sets.
pub fn interrupt_flag() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::default();
    for signal in signal_hook::consts::TERM_SIGNALS.iter().copied().chain(hang_up()) {
        signal_hook::flag::register(signal, Arc::clone(&flag))?;
    }
    Ok(flag)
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
