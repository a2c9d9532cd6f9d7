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
    // Starting threads is slow, so few inputs do.
    if source.len() / 4 % 7 == 0 {
        let shared = irscore::score(source, &options.clone().threads(3).chunk_size(1));
        assert_eq!(shared.map(|report| report.score()), summary);
    }
    let Ok(module) = irscore::parse(source, &full) else {
        // The summary of bitcode skips blocks that hold only names, and any damage in them.
        return assert!(summary.is_err() || irscore::is_bitcode(source));
    };
    assert_eq!(Ok(Report::of(&module).score()), summary);

    let verdict = Verdict::of(&module).unwrap();
    let mut text = Vec::new();
    let printed = irscore::print(&module, &mut text);
    if printed.is_ok() && verdict.is_valid() && module.notes().is_empty() {
        let again = match irscore::parse(&text, &full) {
            // Bitcode can hold a name that text cannot, in LLVM too.
            Err(error) if error.message().contains("NUL") && irscore::is_bitcode(source) => return,
            again => again.unwrap(),
        };
        assert_eq!(irscore::verify(&again), Ok(()));
        assert_eq!(Report::of(&again).score(), Report::of(&module).score());
    }
});
