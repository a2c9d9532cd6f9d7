//! `irscore print`.

use std::fs;

use crate::harness::{Run, Scratch, command, irscore};
use crate::modules::{ADD, BEFORE, BROKEN, recorded_score};

#[test]
fn a_module_is_laid_out_as_llvm_lays_it_out() {
    let cramped = "define i32@f(i32%x){%y=add nsw i32%x,1 ret i32%y}";
    let printed = Run::of(&mut command("print -"), cramped.as_bytes()).success();
    assert_eq!(printed.trim_start(), ADD);
}

#[test]
fn what_is_printed_has_the_same_score() {
    let printed = irscore(&format!("print {BEFORE}")).success();
    let score = Run::of(&mut command("score --total -"), printed.as_bytes()).success();
    assert_eq!(score, format!("{}\n", recorded_score(BEFORE, "22")));
}

#[test]
fn the_output_file_is_written_only_if_all_goes_well() {
    let mir = "name: f\n";
    let scratch =
        Scratch::with(&[("a.ll", ADD), ("bad.ll", BROKEN), ("a.mir", mir), ("out", "old")]);
    let code = |name| scratch.irscore(&format!("print {name} -o out")).code;
    assert_eq!(["missing", "bad.ll", "a.mir"].map(code), [2, 3, 4]);
    assert_eq!(fs::read_to_string(scratch.path("out")).unwrap(), "old");
    assert_eq!(scratch.irscore("print a.ll -o out").success(), "");
    assert_eq!(fs::read_to_string(scratch.path("out")).unwrap().trim_start(), ADD);
}

#[test]
fn a_function_keeps_what_it_needs_and_no_more() {
    let caller = "define i32 @g() {\n  %r = call i32 @f(i32 1)\n  ret i32 %r\n}\n";
    let scratch = Scratch::with(&[("a.ll", &format!("@unused = global i8 0\n{ADD}{caller}"))]);
    let printed = scratch.irscore("print a.ll --function ^g$").success();
    assert_eq!(printed.trim_start(), format!("declare i32 @f(i32)\n\n{caller}"));

    let run = scratch.irscore("print a.ll --function nowhere -o out");
    assert!(run.code == 2 && !scratch.path("out").exists(), "{run}");
}

#[test]
fn debug_info_can_be_left_out() {
    let print =
        |options| irscore(&format!("print fixtures/compiled/words-O2-g.ll {options}")).success();
    let (whole, stripped) = (print(""), print("--strip-debug"));
    assert!(["!dbg", "#dbg_", "!DI"].iter().all(|it| whole.contains(it) && !stripped.contains(it)));
    assert_eq!(stripped.matches("\ndefine ").count(), whole.matches("\ndefine ").count());
}

#[test]
fn a_pasted_piece_becomes_a_module() {
    let piece =
        "define i32 @f(ptr %p) #0 {\n  %x = call i32 @g(ptr %p), !dbg !7\n  ret i32 %x\n}\n";
    let scratch = Scratch::with(&[("piece.ll", piece), ("bad.ll", BROKEN)]);
    let lines = ["piece.ll", "piece.ll --incomplete", "print piece.ll --incomplete"];
    insta::assert_snapshot!(lines.map(|line| scratch.irscore(line).to_string()).join("\n\n"));

    // `@f` has 1, its block 1, the call 1 + 7 + 5 and `ret` 1 + 8; `@g` has 1.
    scratch.irscore("print piece.ll --incomplete -o whole.ll");
    assert_eq!(scratch.irscore("--total whole.ll").success(), "25\n");
    assert!(!scratch.irscore("bad.ll").stderr.contains("--incomplete"));
}
