//! Bitcode, held to what LLVM's tools made of the files under `fixtures/bitcode`.

use std::fs;

use irscore::{ErrorKind, Form, Level, Options, Printer, Release, Report, ir};

use crate::fixtures::{self, assert_no_faults};

fn file(name: &str) -> Vec<u8> {
    fs::read(fixtures::folder().join("bitcode").join(name)).unwrap()
}

/// A file of bitcode, and what one release made of it.
struct Case {
    name: String,
    bitcode: Vec<u8>,
    /// What llvm-dis printed.
    text: Vec<u8>,
    score: u64,
    options: Options,
}

fn cases() -> impl Iterator<Item = Case> {
    fixtures::table("bitcode/scores.tsv").into_iter().skip(1).map(|row| Case {
        name: format!("{} --llvm {}", row[0], row[1]),
        bitcode: file(&format!("files/{}.bc", row[0])),
        text: file(&format!("expected/{}.{}", row[0], row[1])),
        score: row[2].parse().unwrap(),
        options: Options::new().release(row[1].parse().unwrap()),
    })
}

fn printed(module: &ir::Module<'_>) -> String {
    let mut text = Vec::new();
    Printer::new(module).unwrap().comments(false).write(&mut text).unwrap();
    String::from_utf8_lossy(&text).into_owned()
}

fn function_names(source: &[u8]) -> Vec<String> {
    let report = irscore::score(source, &Options::new()).unwrap();
    report.functions().iter().map(|function| function.name().to_string()).collect()
}

#[test]
fn it_has_llvms_score_and_the_residual_of_its_text() {
    let mut faults = Vec::new();
    for Case { name, bitcode, text, score, options } in cases() {
        let of_text = irscore::score(&text, &options).unwrap();
        for &level in Level::ALL {
            let report = irscore::score(&bitcode, &options.clone().level(level).strict(true));
            let found = report.as_ref().map(|it| (it.score(), it.residual_parts()));
            if found != Ok((score, of_text.residual_parts())) {
                faults
                    .push(format!("{name}: {found:?}, not {score} {:?}", of_text.residual_parts()));
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn it_prints_as_llvm_dis_does_on_any_number_of_threads() {
    let mut faults = Vec::new();
    for Case { name, bitcode, text, options, .. } in cases() {
        let options = options.level(Level::Full);
        let wanted = printed(&irscore::parse(&text, &options).unwrap());
        for threads in [1, 3] {
            let module = irscore::parse(&bitcode, &options.clone().threads(threads).chunk_size(1));
            let module = module.unwrap();
            assert_eq!(
                (module.form(), irscore::verify(&module)),
                (Form::Bitcode, Ok(())),
                "{name}"
            );
            let found = printed(&module);
            // LLVM puts the blocks that it makes for edges elsewhere, and numbers them otherwise.
            if found != wanted && !name.starts_with("edges") {
                let first = found.lines().zip(wanted.lines()).find(|(a, b)| a != b);
                faults.push(format!("{name} on {threads}: {first:?}"));
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn bodies_are_shared_among_threads() {
    let (bitcode, options) = (file("files/shapes-O2-g-22.bc"), Options::new().chunk_size(1));
    assert_eq!(irscore::parse(&bitcode, &options.threads(2)).unwrap().threads(), 2);
}

#[test]
fn a_module_is_found_in_any_container() {
    for name in ["wrapped.bc", "thin.o", "fat.o", "elf.o", "mach.o", "coff.o"] {
        assert_eq!(function_names(&file(&format!("files/{name}"))), ["one"], "{name}");
    }
    let padded = [file("files/full.o"), vec![0; 37], b"\n".into()].concat();
    assert_eq!(function_names(&padded), ["two"]);
}

#[test]
fn each_of_several_modules_is_a_member() {
    let members = |source: &[u8]| -> Vec<String> {
        let describe = |member: irscore::Member<'_>| {
            let name = member.name().unwrap_or_default().escape_ascii();
            format!("{name} {:?} {:?}", member.index(), function_names(&member.bitcode()))
        };
        assert_eq!(
            irscore::score(source, &Options::new()).unwrap_err().kind(),
            ErrorKind::Unsupported
        );
        irscore::members(source).unwrap().into_iter().map(describe).collect()
    };
    let in_archive =
        [r#"fat.o None ["one"]"#, r#"both.bc Some(0) ["one"]"#, r#"both.bc Some(1) ["two"]"#];
    assert_eq!(members(&file("files/mixed.a")), in_archive);
    // As a linker joins the sections of its inputs.
    let joined = ["full.o", "wrapped.bc", "thin.o"].map(|it| file(&format!("files/{it}"))).concat();
    assert_eq!(
        members(&joined),
        [r#" Some(0) ["two"]"#, r#" Some(1) ["one"]"#, r#" Some(2) ["one"]"#]
    );
}

#[test]
fn a_container_without_bitcode_is_named() {
    let thin = b"!<thin>\n".to_vec();
    let files =
        [(file("files/native.o"), "ELF object"), (b"!<arch>\n".into(), "archive"), (thin, "thin")];
    for (source, name) in files {
        let error = irscore::score(&source, &Options::new()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unsupported && error.message().contains(name),
            "{error}"
        );
    }
}

#[test]
fn a_summary_without_its_module_is_named() {
    let error = irscore::score(&file("files/summary.bc"), &Options::new()).unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.message().contains("ThinLTO summary"));
}

/// LLVM 16 refuses it, though the file names no newer producer and sets no newer field.
#[test]
fn a_record_that_is_longer_than_the_release_allows_is_not_exact() {
    let (bitcode, options) =
        (file("files/long-record.bc"), Options::new().release(Release::Llvm16));
    let report = irscore::score(&bitcode, &options).unwrap();
    assert!(report.notes()[0].message().contains("'!DIBasicType' of 9 numbers"));
    assert!(irscore::score(&bitcode, &options.release(Release::Llvm22)).unwrap().is_exact());
}

#[test]
fn newer_bitcode_is_not_exact_and_its_producer_is_named() {
    let (bitcode, options) =
        (file("files/constants-22.bc"), Options::new().release(Release::Llvm21));
    let report = irscore::score(&bitcode, &options).unwrap();
    let strict = irscore::score(&bitcode, &options.strict(true)).unwrap_err();
    for message in [report.notes()[0].message(), strict.message()] {
        assert!(
            message.contains("'LLVM22.") && message.ends_with("newer than LLVM 21"),
            "{message}"
        );
    }
}

#[test]
fn a_cut_file_is_malformed_at_a_bit_within_it() {
    let whole = file("files/globals-22.bc");
    for len in 4..whole.len() {
        let error = irscore::score(&whole[..len], &Options::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Malformed, "{len}: {error}");
        assert!(error.bit().is_some_and(|bit| bit <= 8 * len as u64), "{len}: {error}");
    }
}

/// `IRSCORE_MUTANTS` sets how many are made of each file, and seeds them.
#[test]
fn damage_never_panics() {
    let count = std::env::var("IRSCORE_MUTANTS").map_or(15, |it| it.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(count);
    for Case { bitcode, options, .. } in cases() {
        for _ in 0..count {
            let mut mutant = bitcode.clone();
            for _ in 0..random.usize(1..3) {
                mutant[random.usize(4..bitcode.len())] ^= 1 << random.u8(..8);
            }
            let summary = irscore::score(&mutant, &options.clone().threads(2).chunk_size(1));
            let full = irscore::parse(&mutant, &options.clone().level(Level::Full));
            if let Ok(module) = full {
                assert_eq!(summary.map(|it| it.score()), Ok(Report::of(&module).score()));
                _ = (irscore::verify(&module), irscore::print(&module, std::io::sink()));
            }
        }
    }
}
