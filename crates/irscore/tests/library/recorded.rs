//! Holds irscore against the scores recorded from LLVM by `cargo xtask scores`.

use std::fs;
use std::path::Path;

use irscore::{Options, Release, Report};

use crate::fixtures::{self, FIXTURES, assert_no_faults};

/// Marked not exact in some release, because LLVM's reader does something that is not modelled.
const NOT_EXACT: &[&str] = &["cases/upgrades/x86-to-generic.ll"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Right,
    NotExact,
    Wrong,
    Refused,
}

#[test]
fn modules_score_as_in_every_release() {
    let mut faults = Vec::new();
    for fixture in FIXTURES.iter() {
        let expected = match fixture.name.as_str() {
            name if NOT_EXACT.contains(&name) => Verdict::NotExact,
            _ => Verdict::Right,
        };
        let verdicts = fixture.scores.iter().map(|&(release, theirs)| {
            let (verdict, ours) =
                match irscore::score(&fixture.source, &Options::new().release(release)) {
                    Err(error) => (Verdict::Refused, error.to_string()),
                    Ok(ours) if !ours.is_exact() => {
                        (Verdict::NotExact, ours.notes()[0].to_string())
                    }
                    Ok(ours) if ours.score() == theirs => (Verdict::Right, theirs.to_string()),
                    Ok(ours) => (Verdict::Wrong, ours.score().to_string()),
                };
            (verdict, format!("LLVM {release} gives {theirs}, irscore {ours}"))
        });
        // An exception that is no longer needed is a fault too.
        if let Some((worst, details)) = verdicts.max().filter(|(worst, _)| *worst != expected) {
            faults.push(format!("{}: {worst:?}, not {expected:?}: {details}", fixture.name));
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn compiled_functions_score_as_in_llvm() {
    let table = fixtures::table("functions.tsv");
    let options = Options::new().release(table[0][2].parse().unwrap());
    for fixture in FIXTURES.iter().filter(|fixture| !fixture.name.starts_with("cases/")) {
        let rows = table.iter().filter(|row| row[0] == fixture.name);
        let mut theirs: Vec<_> =
            rows.map(|row| (row[1].clone(), row[2].parse().unwrap())).collect();
        let report = irscore::score(&fixture.source, &options).unwrap();
        let functions = report.functions().iter();
        let mut ours: Vec<_> = functions.map(|it| (it.name().to_string(), it.score())).collect();
        // LLVM moves the declarations that it upgrades.
        theirs.sort_by_key(|(name, _)| name.starts_with("llvm.").then(|| name.clone()));
        ours.sort_by_key(|(name, _)| name.starts_with("llvm.").then(|| name.clone()));
        assert_eq!(ours, theirs, "{}", fixture.name);
    }
}

/// No release has the original formula, but it differs from LLVM 16's only outside functions.
#[test]
fn the_original_formula_counts_initializers_alike_and_aliases_not_at_all() {
    let source = b"@a = global i8 7  @b = global ptr @a  @c = alias i8, ptr @a  declare void @f()";
    let score = |release| irscore::score(source, &Options::new().release(release)).unwrap().score();
    assert_eq!(score(Release::Llvm16), (1 + 3) + (1 + 4) + 4 + 1);
    assert_eq!(score(Release::Original), (1 + 1) + (1 + 1) + 1);
}

#[test]
fn strict_refuses_exactly_what_is_not_exact() {
    for fixture in FIXTURES.iter() {
        let lenient = irscore::score(&fixture.source, &Options::new());
        let strict = irscore::score(&fixture.source, &Options::new().strict(true));
        assert_eq!(strict.ok(), lenient.ok().filter(Report::is_exact), "{}", fixture.name);
    }
}

#[test]
fn every_fixture_has_recorded_scores() {
    fn check(path: &Path) {
        if path.is_dir() {
            fs::read_dir(path).unwrap().for_each(|entry| check(&entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "ll") {
            let is_recorded = FIXTURES.iter().any(|fixture| path.ends_with(&fixture.name));
            assert!(is_recorded, "run `cargo xtask scores` to record {}", path.display());
        }
    }
    check(&fixtures::folder().join("cases"));
    check(&fixtures::folder().join("compiled"));
    check(&fixtures::folder().join("demo"));
}
