//! Any module that verifies can be run, within its limits and to the same end each time.
//!
//! Seed it with `fixtures/programs` and `score.dict`.

#![no_main]

use irscore::run::Limits;
use irscore::{Level, Options};

const LIMITS: Limits = Limits { steps: 100_000, memory: 1 << 20 };

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let Ok(module) = irscore::parse(source, &Options::new().level(Level::Full)) else { return };
    let Ok(run) = irscore::run(&module, LIMITS) else { return };
    assert!(run.memory <= LIMITS.memory);
    assert_eq!(irscore::run(&module, LIMITS), Ok(run));
});
