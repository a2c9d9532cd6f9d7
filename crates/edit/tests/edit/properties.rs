//! What holds after any edit of any fixture.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use irscore::edit::Editor;
use irscore::{Release, Report};

use crate::{options, random};

/// Each fixture that LLVM's `release` accepts and that is not too long for a quick test.
fn fixtures(release: Release) -> Vec<(String, Vec<u8>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
    let table = fs::read_to_string(folder.join("scores.tsv")).unwrap();
    let mut rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let column = rows.next().unwrap().iter().position(|it| it.parse() == Ok(release)).unwrap();
    let accepted = rows.filter(|row| row[column].parse::<u64>().is_ok());
    let sources = accepted.map(|row| (row[0].to_owned(), fs::read(folder.join(row[0])).unwrap()));
    sources.filter(|(_, source)| source.len() < 60_000).collect()
}

fn edits_keep_their_promises(release: Release) {
    let (options, mut changes) = (options(release), 0);
    let mut rng = Rng::with_seed(release.major().into());
    for (name, source) in fixtures(release) {
        let module = irscore::parse(&source, &options).unwrap();
        if !module.notes().is_empty() {
            continue;
        }
        let mut editor = Editor::new(module).unwrap();
        let (original, report) = (editor.text().unwrap(), editor.report().clone());
        let (checkpoint, mut before) = (editor.checkpoint(), original.clone());
        for _ in 0..if name.starts_with("compiled") { 24 } else { 8 } {
            let (operation, outcome) = random::edit(&mut editor, &mut rng);
            let text = editor.text().unwrap();
            if text == before {
                continue;
            }
            let context = format!("{name} after {operation}:\n{}", String::from_utf8_lossy(&text));
            assert!(outcome.is_ok(), "a refused edit changed {context}");
            let afresh = irscore::parse(&text, &options).expect(&context);
            assert_eq!(*editor.report(), Report::of(&afresh), "{context}");
            Editor::new(afresh).expect(&context);
            (before, changes) = (text, changes + 1);
        }
        editor.roll_back(checkpoint).unwrap();
        assert!(editor.text().unwrap() == original && *editor.report() == report, "{name}");
    }
    assert!(changes > 300, "only {changes} edits changed anything");
}

#[test]
fn with_debug_calls() {
    edits_keep_their_promises(Release::Llvm16);
}

#[test]
fn with_debug_records() {
    edits_keep_their_promises(Release::Llvm22);
}
