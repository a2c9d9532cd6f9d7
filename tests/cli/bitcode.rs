//! Bitcode, and files that hold several modules.

use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::{Run, Scratch, root};
use crate::modules::{AFTER, BEFORE, recorded_score};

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
