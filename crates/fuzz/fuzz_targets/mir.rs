//! Any bytes give a report whose entries add up, or an error that lies within them.
//!
//! Seed it with `fixtures/mir`.

#![no_main]

use irscore::{Release, mir};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    mir::is_mir(source);
    let options = mir::Options::new().release(Release::ALL[source.len() % Release::ALL.len()]);
    let mut total = 0;
    let explained = mir::explain(source, &options, |entry| {
        assert!(source.get(entry.span().range()).is_some());
        total += entry.cost();
    });
    assert_eq!(explained, mir::score(source, &options));
    match explained {
        Ok(report) => {
            assert_eq!(report.score(), total);
            assert!(report.functions().iter().all(|it| source.get(it.span().range()).is_some()));
        }
        Err(error) => {
            assert!(source.get(error.location().span().range()).is_some());
            assert!(!error.message().contains(char::is_control));
        }
    }
});
