//! Text or bitcode has one score at both levels, and can be verified. If it is valid, what is
//! printed of it is valid too and has that score.
//!
//! The length of the input chooses the release. Seed it with `fixtures/cases` and `score.dict` for
//! text, or with `fixtures/bitcode`.

#![no_main]

use irscore::{Level, Options, Release, Report, Verdict};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    _ = irscore::members(source);
    // Bitcode comes in words of four bytes.
    let options = Options::new().release(Release::ALL[source.len() / 4 % Release::ALL.len()]);
    let full = options.clone().level(Level::Full);
    let summary = irscore::score(source, &options).map(|report| report.score());
    let module = irscore::parse(source, &full);
    assert_eq!(module.as_ref().map(|module| Report::of(module).score()).ok(), summary.ok());
    let Ok(module) = module else { return };

    let verdict = Verdict::of(&module).unwrap();
    let mut text = Vec::new();
    let printed = irscore::print(&module, &mut text);
    if printed.is_ok() && verdict.is_valid() && module.notes().is_empty() {
        let again = irscore::parse(&text, &full).unwrap();
        assert_eq!(irscore::verify(&again), Ok(()));
        assert_eq!(Report::of(&again).score(), Report::of(&module).score());
    }
});
