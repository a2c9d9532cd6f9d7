//! `irscore reduce`, with shell scripts for tests.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::harness::Scratch;

const INPUT: &str = "define i8 @first(i8 %x) {
  %y = udiv i8 %x, 3
  ret i8 %y
}
define i8 @second(i8 %x) {
  %y = add i8 %x, 2
  %z = sdiv i8 %y, %x
  ret i8 %z
}
";
const RESULT: &str = "\ndefine void @f0() {\n  %z = sdiv i8 0, 0\n  ret void\n}\n";

/// A folder with the module `a.ll`, and the program `check` with this script.
fn with_script(script: &str) -> Scratch {
    let scratch = Scratch::with(&[("a.ll", INPUT)]);
    // Another test's fork could hold a file open that this process wrote, and so keep it from running.
    let write = "printf '#!/bin/sh\\nPATH=/usr/bin:/bin\\n%s\\n' \"$0\" > check";
    let mut shell = std::process::Command::new("sh");
    assert!(
        shell
            .args(["-c", write, script])
            .current_dir(scratch.path("."))
            .status()
            .unwrap()
            .success()
    );
    fs::set_permissions(scratch.path("check"), fs::Permissions::from_mode(0o755)).unwrap();
    scratch
}

fn contents(scratch: &Scratch, name: &str) -> String {
    fs::read_to_string(scratch.path(name)).unwrap()
}

#[test]
fn a_script_for_llvm_reduce_works() {
    let scratch = with_script(r#"test -f a.ll && echo "${3%/*}" >> folders && grep "$@""#);
    let run = scratch.irscore(
        "reduce --llvm 22 --test=check --test-arg -q --test-arg=sdiv a.ll -j 2 --format json",
    );
    assert_eq!((run.code, &*run.stderr), (0, ""));
    assert_eq!(
        (contents(&scratch, "reduced.ll"), contents(&scratch, "a.ll")),
        (RESULT.into(), INPUT.into())
    );

    // The function, its block, two instructions and two operands.
    let (row, folders) = (&run.rows()[0], contents(&scratch, "folders"));
    assert_eq!((&row["after"]["score"], &row["before"]["path"]), (&6.into(), &"a.ll".into()));
    let folders: std::collections::HashSet<_> = folders.lines().collect();
    assert_eq!(row["runs"], folders.len());
    assert!(folders.iter().all(|folder| !std::path::Path::new(folder).exists()));
}

#[test]
fn a_command_keeps_its_first_failure() {
    let scratch = with_script(
        r#"grep -q sdiv "$1" && { grep -q add "$1" || echo "error: new"; echo "$1:$(wc -l < "$1"):1: error: no sdiv"; exit 1; }
           echo "error: another"; exit 1"#,
    );
    let run = scratch.irscore("reduce a.ll -o out.ll -- ./check {} ignored");
    assert_eq!((run.code, contents(&scratch, "out.ll")), (0, RESULT.into()));
    assert!(run.stderr.contains("Keeping exit code 1 with: a.ll:9:1: error: no sdiv"), "{run}");
    assert!(run.stdout.ends_with("To reproduce it:\n  ./check out.ll ignored\n"), "{run}");
}

#[test]
fn a_signal_is_another_failure_than_an_exit_code() {
    let scratch = with_script(r#"grep -q sdiv "$1" && kill -KILL $$; exit 1"#);
    assert!(
        scratch.irscore("reduce a.ll --in-place -- ./check").stderr.contains("Keeping signal 9")
    );
    assert_eq!(contents(&scratch, "a.ll"), RESULT);
}

#[test]
fn output_can_say_what_is_interesting() {
    let run = with_script(r#"cat "$1""#)
        .irscore("reduce --llvm 22 a.ll --expect sdiv.*[^,]$ -o - -- ./check");
    assert_eq!(run.success(), RESULT);
}

#[test]
fn a_hang_is_ended_with_all_that_it_started() {
    let scratch = with_script(r#"grep -q sdiv "$1" || exit; (sleep 2; touch survived) & wait"#);
    let run = scratch.irscore("reduce a.ll --hang --timeout 0.7 --passes function -- ./check");
    assert!(run.code == 0 && !contents(&scratch, "reduced.ll").contains("udiv"), "{run}");
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert!(!scratch.path("survived").exists());
}

#[test]
fn an_interrupt_or_the_end_of_time_leaves_the_best_so_far() {
    let slow = |then| {
        format!(
            r#"grep -q add "$1" || {{ grep -q sdiv "$1" && {{ {then}; sleep 60; }}; }}; grep -q sdiv "$1""#
        )
    };
    for (then, options, code) in [("kill -INT $PPID", "", 130), ("true", " --max-time 2", 0)] {
        let scratch = with_script(&slow(then));
        let run = scratch.irscore(&format!("reduce a.ll --test check --timeout 50{options}"));
        let best = contents(&scratch, "reduced.ll");
        assert!(run.code == code && best.contains("sdiv") && best.contains("add"), "{run}");
    }
}

#[test]
fn an_input_that_is_not_interesting_is_told_from_one_that_printing_spoils() {
    let scratch = with_script(r#"echo looked; grep -q "$WORD" "$1""#);
    scratch.write("a.ll", format!("; remark\n{INPUT}"));
    for (word, problem) in
        [("absent", "a.ll is not interesting"), ("remark", "not once it is printed again")]
    {
        let run = crate::harness::Run::of(
            scratch.command("reduce a.ll --test check").env("WORD", word),
            b"",
        );
        assert!(
            run.code == 1 && run.stderr.contains(problem) && run.stderr.contains("  looked"),
            "{run}"
        );
    }
    assert_eq!(with_script("true").irscore("reduce a.ll -- ./check").code, 1);
    assert!(!scratch.path("reduced.ll").exists());
}

#[test]
fn the_release_is_the_newest_whose_text_the_test_takes() {
    let scratch = with_script(r#"grep -q nocapture "$1""#);
    scratch.write("a.ll", "declare void @f(ptr nocapture, i8)");
    let run = scratch.irscore("reduce a.ll --test check");
    assert!(run.stderr.contains("Reducing as LLVM 20"), "{run}");
    assert_eq!(contents(&scratch, "reduced.ll"), "\ndeclare void @f(ptr nocapture)\n");
}

#[test]
fn a_flaky_test_gets_a_warning() {
    let scratch = with_script(r#"grep -q sdiv "$1" || mkdir "seen-$(cksum < "$1")""#);
    let run = scratch.irscore("reduce a.ll --test check");
    assert!(run.code == 0 && run.stderr.contains("flaky"), "{run}");
    assert!(contents(&scratch, "reduced.ll").contains("sdiv"));
}

#[test]
fn the_log_and_the_plot_follow_the_run() {
    let scratch = with_script(r#"grep -q sdiv "$1""#);
    scratch.irscore("reduce --llvm 22 a.ll --test check --log run.jsonl --plot run.svg").success();
    let rows = scratch.irscore("series --log run.jsonl --format json").rows();
    assert!(rows.len() > 2 && rows[rows.len() - 1]["score"] == 6);
    assert!(contents(&scratch, "run.svg").contains("result: 6"));
}

#[test]
fn what_cannot_work_is_refused_and_changes_no_file() {
    let scratch = with_script("true");
    scratch.write("invalid.ll", "define void @f() { %a = add i8 %a, 1  ret void }");
    scratch.write("a.mir", "---\nname: f\nbody: |\n  bb.0:\n...\n");
    for (arguments, code) in [
        ("a.ll", 2),
        ("a.ll --test check -o ./a.ll", 2),
        ("a.ll --test check -o check", 2),
        ("a.ll --test check --log a.ll", 2),
        ("a.ll --test check --hang", 2),
        ("a.ll --test check --passes novel", 2),
        ("a.ll --test missing", 2),
        ("a.ll --test check -o missing/out.ll", 2),
        ("invalid.ll --test check", 3),
        ("a.mir --test check", 4),
    ] {
        let run = scratch.irscore(&format!("reduce {arguments}"));
        assert!(run.code == code && !run.stderr.is_empty(), "{run}");
    }
    assert!(contents(&scratch, "a.ll") == INPUT && !scratch.path("reduced.ll").exists());
    assert!(scratch.irscore("reduce --list-passes").success().starts_with("debug-info "));
}
