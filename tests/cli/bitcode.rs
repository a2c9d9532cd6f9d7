//! Bitcode, and files that hold several modules.

use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::{Run, Scratch, irscore, root};
use crate::modules::{AFTER, BEFORE, recorded_score};

const FILES: &str = "fixtures/bitcode/files";

fn container(name: &str) -> Vec<u8> {
    fs::read(root().join(FILES).join(name)).unwrap()
}

/// The two demo modules, as llvm-as writes them.
fn bitcode() -> [Vec<u8>; 2] {
    ["before.bc", "after.bc"].map(|it| fs::read(root().join("fixtures/demo").join(it)).unwrap())
}

fn scores() -> [u64; 2] {
    [BEFORE, AFTER].map(|path| recorded_score(path, "22"))
}

/// An archive in the format of `ar`.
fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let member = |(name, bytes): &(&str, &[u8])| {
        let header = format!(
            "{:16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n",
            format!("{name}/"),
            0,
            0,
            0,
            644,
            bytes.len()
        );
        [header.as_bytes(), bytes, &b"\n"[..bytes.len() % 2]].concat()
    };
    b"!<arch>\n".iter().copied().chain(members.iter().flat_map(member)).collect()
}

fn scratch() -> Scratch {
    let (scratch, [before, after]) = (Scratch::with(&[]), bitcode());
    scratch.write("old.a", archive(&[("b.o", &before), ("notes", b"text"), ("a.o", &after)]));
    scratch.write("new.a", archive(&[("a.o", &after), ("b.o", &after)]));
    scratch.write("bc/before.bc", before);
    scratch.write("bc/after.bc", after);
    scratch
}

#[test]
fn bitcode_is_told_by_its_content() {
    let (scratch, [before, after]) = (scratch(), scores());
    let listed = scratch.irscore("score --total bc").success();
    assert_eq!(listed, format!("{after}\tbc/after.bc\n{before}\tbc/before.bc\n"));
    let piped = |options| Run::of(&mut scratch.command(options), &bitcode()[0]);
    assert_eq!(piped("score --total -").success(), format!("{before}\n"));
    assert_eq!(
        ["score - --input-format bc", "score - --input-format ll"].map(|it| piped(it).code),
        [0, 3]
    );
}

#[test]
fn each_member_has_a_row_whose_path_any_command_takes() {
    let (scratch, [before, after]) = (scratch(), scores());
    let listed = scratch.irscore("score --total old.a").success();
    assert_eq!(listed, format!("{before}\told.a(b.o)\n{after}\told.a(a.o)\n"));
    assert_eq!(scratch.irscore("score --total old.a(a.o)").success(), format!("{after}\n"));
    assert!(scratch.irscore("print old.a(a.o)").success().contains("sdiv i32 1, %count"));
    assert_eq!(scratch.irscore("score old.a(c.o)").code, 2);

    let run = scratch.irscore("explain old.a");
    assert!(run.code == 4 && run.stderr.contains("name one, as in 'old.a(b.o)'"), "{run}");
    let mix = |file| scratch.irscore(&format!("mix {file} --format csv")).success();
    assert_eq!(mix("new.a"), "Instruction,Count\nret,2\nsdiv,2\n");
    assert_eq!(mix("new.a(a.o)"), "Instruction,Count\nret,1\nsdiv,1\n");
}

#[test]
fn archives_are_compared_member_by_member() {
    let (scratch, [before, after]) = (scratch(), scores());
    scratch.write("base", scratch.irscore("old.a --format json").success());
    for side in ["old", "new"] {
        scratch
            .write(format!("{side}/lib.a"), fs::read(scratch.path(format!("{side}.a"))).unwrap());
    }
    scratch.write("dir-base", scratch.irscore("old --glob *.a --format json").success());
    for sides in ["old.a new.a", "base new.a", "old new --glob *.a", "dir-base new --glob *.a"] {
        let rows = scratch.irscore(&format!("diff {sides} --format json")).rows();
        let deltas: Value = rows.iter().map(|row| row["delta"].clone()).collect();
        assert_eq!(deltas, json!([0, after as i64 - before as i64]), "{sides}");
    }
    scratch.irscore(&format!("test old.a -eq {}", before + after)).success();
}

#[test]
fn explain_shows_the_lines_that_print_gives() {
    let scratch = scratch();
    assert_snapshot!(scratch.irscore("explain bc/after.bc"));
    let printed = scratch.irscore("print bc/after.bc").success();
    let row = &scratch.irscore("explain bc/after.bc --top 1 --format json").rows()[0];
    let line = row["entries"][0]["line"].as_u64().unwrap() as usize;
    assert_eq!(printed.lines().nth(line - 1), Some("  %div = sdiv i32 1, %count"));
}

#[test]
fn track_keeps_the_candidate_s_bytes() {
    let scratch = scratch();
    for name in ["before", "after", "before"] {
        scratch.irscore(&format!("track bc/{name}.bc --log log --best best.bc")).success();
    }
    assert_eq!(fs::read(scratch.path("best.bc")).unwrap(), bitcode()[1]);
}

#[test]
fn an_error_has_a_bit_offset_and_no_line() {
    let scratch = scratch();
    scratch.write("cut.bc", &bitcode()[0][..1000]);
    let run = scratch.irscore("cut.bc --format json");
    let error = &run.rows()[0]["error"];
    assert_eq!(
        json!([error["kind"], error["line"], error["column"]]),
        json!(["malformed", null, null])
    );
    let bit = error["bit"].as_u64().unwrap();
    assert!(bit <= 8000 && run.stderr.starts_with(&format!("cut.bc: bit {bit}: ")), "{run}");
}

/// The scores are llvm-reduce's of the bitcode that llvm-objcopy, llvm-lipo and llvm-ar take out.
#[test]
fn modules_are_found_in_each_platform_s_containers() {
    for (name, expected) in [
        ("wasm.o", &[(19, "")][..]),
        ("program.exe", &[(22, "")]),
        ("aix.a", &[(22, "(thin.o)"), (22, "(full.o)")]),
        ("universal.o", &[(23, "(x86_64)"), (22, "(arm64)")]),
        ("universal.a", &[(23, "(x86_64)(intel.o)"), (22, "(arm64)(mach.o)")]),
    ] {
        let rows = irscore(&format!("score --total --format json {FILES}/{name}")).rows();
        assert_eq!(rows.len(), expected.len(), "{name}");
        for (row, (score, suffix)) in rows.iter().zip(expected) {
            let path = format!("{FILES}/{name}{suffix}");
            assert_eq!(json!([row["path"], row["score"]]), json!([path, score]));
            assert_eq!(irscore(&format!("score --total {path}")).success(), format!("{score}\n"));
        }
    }
    let scratch = Scratch::with(&[]);
    scratch.write("wasm.a", archive(&[("a.o", &container("wasm.o"))]));
    assert_eq!(scratch.irscore("score --total wasm.a").success(), "19\twasm.a(a.o)\n");
}

#[test]
fn a_container_without_bitcode_is_named() {
    let scratch = Scratch::with(&[]);
    let renamed = |name, section: &str| {
        let mut bytes = container(name);
        let at = bytes.windows(7).position(|it| it == b".llvmbc").unwrap();
        bytes[at..at + 7].copy_from_slice(section.as_bytes());
        bytes
    };
    for (contents, cause) in [
        (renamed("wasm.o", ".others"), "a WebAssembly file with no LLVM IR"),
        (b"\0asm\x01\0\0\0".to_vec(), "a WebAssembly file with no LLVM IR"),
        (renamed("program.exe", ".others"), "a Windows program or library with no LLVM IR"),
    ] {
        scratch.write("file", contents);
        let run = scratch.irscore("score file");
        assert!(run.code == 4 && run.stderr.contains(cause), "{run}");
    }
}

#[test]
fn a_damaged_universal_file_is_malformed() {
    let (scratch, whole) = (Scratch::with(&[]), container("universal.o"));
    // The table has 20 bytes for each slice, and the second slice is the larger.
    let mut overlapping = whole.clone();
    overlapping.copy_within(28..48, 8);
    for contents in [&whole[..100], &overlapping] {
        scratch.write("file", contents);
        let run = scratch.irscore("score file");
        assert!(run.code == 3 && run.stderr.contains("universal file is damaged"), "{run}");
    }
}

#[test]
fn members_of_one_name_have_paths_of_their_own() {
    let (scratch, [first, second], [before, after]) = (Scratch::with(&[]), bitcode(), scores());
    scratch.write("x.a", archive(&[("a.o", &first), ("b.o", &first), ("a.o", &second)]));
    let listed = format!("{before}\tx.a(a.o)[0]\n{before}\tx.a(b.o)\n{after}\tx.a(a.o)[1]\n");
    assert_eq!(scratch.irscore("score --total x.a").success(), listed);
    assert_eq!(scratch.irscore("score --total x.a(a.o)[1]").success(), format!("{after}\n"));
    let run = scratch.irscore("print x.a(a.o)");
    assert!(run.code == 2 && run.stderr.contains("as in 'x.a(a.o)[0]'"), "{run}");

    scratch.write("base", scratch.irscore("x.a --format json").success());
    scratch.irscore("test x.a -eq base").success();
}
