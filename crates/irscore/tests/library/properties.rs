//! Properties tried on random variants of every fixture. The seeds are fixed.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::{fs, iter};

use fastrand::Rng;
use irscore::{ErrorKind, Options, Release};

use crate::fixtures::{FIXTURES, Fixture, assert_no_faults};
use crate::{invariants, rewrite};

/// Checks up to `most` variants of each fixture that LLVM accepts, and fewer of the large ones.
/// The first variant of a fixture that fails is saved, so that it can be run by hand.
pub fn for_variants(
    title: &str,
    most: usize,
    vary: impl Fn(&Fixture, &mut Rng) -> Vec<u8>,
    check: impl Fn(&Fixture, &[u8], &Options),
) {
    let mut faults = Vec::new();
    for fixture in FIXTURES.iter() {
        let Some(release) = fixture.release() else { continue };
        let options = Options::new().release(release);
        // Seeded by its name, a fixture keeps its variants when others are added.
        let seed =
            fixture.name.bytes().fold(0, |seed: u64, byte| seed.rotate_left(5) ^ byte as u64);
        let mut rng = Rng::with_seed(seed);
        let count = (most * 2000 / fixture.source.len().max(2000)).max(2);
        let failing = iter::repeat_with(|| vary(fixture, &mut rng)).take(count).find(|variant| {
            panic::catch_unwind(AssertUnwindSafe(|| check(fixture, variant, &options))).is_err()
        });
        if let Some(variant) = failing {
            let name = format!("{title}-{}", fixture.name.replace('/', "-"));
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
            fs::write(&path, variant).unwrap();
            faults.push(format!("--llvm {release} {}", path.display()));
        }
    }
    assert_no_faults(&faults);
}

fn assert_same_numbers(fixture: &Fixture, variant: &[u8], options: &Options) {
    let numbers = |source| {
        let report = irscore::score(source, options).unwrap();
        let functions = report.functions().iter().map(|it| (it.score(), it.residual()));
        let functions: Vec<_> = functions.collect();
        (report.parts().clone(), report.residual_parts().clone(), report.is_exact(), functions)
    };
    assert_eq!(numbers(variant), numbers(&fixture.source));
}

#[test]
fn names_change_nothing() {
    // Some files under `syntax` run tokens together or pull them apart, which would fool `rename`.
    let vary = |fixture: &Fixture, rng: &mut Rng| match fixture.name.as_str() {
        "cases/syntax/no-spaces.ll" | "cases/syntax/detached-prefixes.ll" => fixture.source.clone(),
        _ => rewrite::rename(&fixture.source, rng),
    };
    for_variants("renamed", 4, vary, assert_same_numbers);
}

#[test]
fn spacing_changes_nothing() {
    let gaps: [&[u8]; 7] = [b" ", b" ", b"\n", b"\t", b"\r\n", b"\n\n    ", b"\0"];
    let vary = |fixture: &Fixture, rng: &mut Rng| rewrite::respace(&fixture.source, &gaps, rng);
    for_variants("respaced", 4, vary, assert_same_numbers);
}

#[test]
fn comments_change_nothing() {
    let gaps: [&[u8]; 7] = [
        b" ",
        b" ",
        b";\n",
        b"; \" } ) !9 %x @y /* \xFF\n",
        b" ;define void @f() {\r",
        b"/**/",
        b" /* \" ; ) !9\ndefine void @f() {\n!0 = */ ",
    ];
    let vary = |fixture: &Fixture, rng: &mut Rng| {
        let has_block_comments = fixture.release() >= Some(Release::Llvm20);
        rewrite::respace(&fixture.source, &gaps[..if has_block_comments { 7 } else { 5 }], rng)
    };
    for_variants("commented", 4, vary, assert_same_numbers);
}

#[test]
fn costs_add_up_in_every_release() {
    for fixture in FIXTURES.iter() {
        println!("{}", fixture.name);
        for &release in Release::ALL {
            invariants::check(&fixture.source, &Options::new().release(release));
        }
    }
}

fn prefix(fixture: &Fixture, rng: &mut Rng) -> Vec<u8> {
    fixture.source[..rng.usize(..=fixture.source.len())].to_vec()
}

#[test]
fn a_prefix_is_scored_or_refused() {
    for_variants("prefix", 20, prefix, |_, variant, options| invariants::check(variant, options));
}

#[test]
fn a_definition_cut_short_is_malformed() {
    for_variants("cut", 10, prefix, |fixture, variant, options| {
        let whole = irscore::score(&fixture.source, options).unwrap();
        let mut definitions = whole.functions().iter().filter(|it| !it.is_declaration());
        let cut = variant.len() as u32;
        if definitions.any(|it| it.span().start() < cut && cut < it.span().end()) {
            let kind = irscore::score(variant, options).map_err(|error| error.kind());
            assert_eq!(kind, Err(ErrorKind::Malformed));
        }
    });
}

pub fn mutant(fixture: &Fixture, rng: &mut Rng) -> Vec<u8> {
    rewrite::mutate(&fixture.source, rng)
}

#[test]
fn a_mutant_is_scored_or_refused() {
    for_variants("mutant", 40, mutant, |_, variant, options| invariants::check(variant, options));
}

#[test]
fn fast_paths_change_neither_reports_nor_errors() {
    for_variants("fast", 20, mutant, |fixture, variant, options| {
        invariants::check_spacing(&fixture.source, options);
        invariants::check_spacing(variant, options);
    });
}

#[test]
fn threads_change_neither_reports_nor_errors() {
    for_variants("threads", 4, mutant, |fixture, variant, options| {
        let size = 1 + variant.len() % 200;
        invariants::check_threads(&fixture.source, options, size);
        invariants::check_threads(variant, options, size);
    });
}
