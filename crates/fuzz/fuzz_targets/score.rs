//! Any bytes give a sound report or a located error, in any release and on any number of threads.
//!
//! The last byte of the input chooses the options. A newline chooses the defaults, so any module
//! is a seed: use `fixtures/cases` and `fixtures/compiled`, with `score.dict`.

#![no_main]

#[path = "../../irscore/tests/library/invariants.rs"]
mod invariants;

use irscore::{Options, Release};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&last, source)) = input.split_last() else { return };
    let choice = usize::from(last ^ b'\n');
    let releases = Release::ALL;
    let options = Options::new().release(releases[releases.len() - 1 - choice % releases.len()]);
    invariants::check(source, &options);
    // An error is put down to a colour code if one is on its line, so there lines matter.
    if !source.contains(&0x1B) {
        invariants::check_spacing(source, &options);
    }
    // Starting threads is slow, so few choices do.
    if choice >= 0xF0 {
        invariants::check_threads(source, &options, 1 + source.len() / 8);
    }
});
