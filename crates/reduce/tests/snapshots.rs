//! Runs each pass alone on the modules that lie beside it.
//!
//! A case starts with a line `; keep: A | B`, and its test looks for `A` and `B`. The module before
//! the pass follows, then a line `; after`, and then the module that the pass must leave.

use std::convert::Infallible;
use std::fs;
use std::path::Path;

use irscore_edit::Editor;
use irscore_ir::{Level, Module};
use irscore_parse::Options;
use irscore_reduce::{Pass, Reducer, Test};

struct Keeps<'c>(Vec<&'c str>);

impl Test for Keeps<'_> {
    type Error = Infallible;

    fn run(&mut self, candidate: &[u8]) -> Result<bool, Infallible> {
        let (module, text) = (read(candidate), String::from_utf8_lossy(candidate));
        assert_eq!(
            (irscore_verify::verify(&module), module.broken_debug_info()),
            (Ok(()), None),
            "{text}"
        );
        Ok(self.0.iter().all(|words| text.contains(words)))
    }
}

fn read(source: &[u8]) -> Module<'_> {
    let module = irscore_parse::parse(source, &Options::new().level(Level::Full));
    module.unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(source)))
}

/// What is wrong with the result of `pass` on a case, if anything is.
fn check(pass: Pass, case: &str) -> Option<String> {
    let (needs, modules) = case.split_once('\n').unwrap();
    let (before, after) = modules.split_once("; after\n").unwrap();
    let mut reducer = Reducer::new(read(before.as_bytes())).unwrap();
    if pass.summary().starts_with("In a defined program") {
        reducer.keep_defined().unwrap();
    }
    reducer.retain_passes(|it| it == pass);
    reducer.run(&mut Keeps(needs.split(" | ").collect())).unwrap();

    let expected = Editor::new(read(after.as_bytes())).unwrap().text().unwrap();
    let invalid: u64 = reducer.stats().map(|(_, stats)| stats.invalid).sum();
    let result = String::from_utf8_lossy(reducer.best());
    (reducer.best() != expected || invalid > 0).then(|| {
        format!("{pass}, keeping {needs}, made {invalid} invalid edits and left\n{result}")
    })
}

#[test]
fn each_pass_leaves_what_its_snapshots_say() {
    let (folder, mut faults) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("src/passes"), Vec::new());
    for &pass in Pass::ALL {
        let path = folder.join(pass.name().replace('-', "_")).with_extension("ll");
        let cases = fs::read_to_string(path).unwrap_or_else(|_| panic!("{pass} has no snapshots"));
        faults.extend(cases.split("; keep: ").skip(1).filter_map(|case| check(pass, case)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
