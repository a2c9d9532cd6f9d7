//! `irscore reduce`, with shell scripts for tests.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::harness::Scratch;

pub const INPUT: &str = "define i8 @first(i8 %x) {
  %y = udiv i8 %x, 3
  ret i8 %y
}
define i8 @second(i8 %x) {
  %y = add i8 %x, 2
  %z = sdiv i8 %y, %x
  ret i8 %z
}
";
const RESULT: &str = "\ndefine void @f0() {\n  %a = sdiv i8 0, 0\n  ret void\n}\n";

/// A folder with the module `a.ll`, and the program `check` with this script.
pub fn with_script(script: &str) -> Scratch {
    let scratch = Scratch::with(&[("a.ll", INPUT)]);
    add_program(&scratch, "check", script);
    scratch
}

pub fn add_program(scratch: &Scratch, name: &str, script: &str) {
    // Another test's fork could hold a file open that this process wrote, and so keep it from running.
    let write = "printf '#!/bin/sh\\nPATH=/usr/bin:/bin\\n%s\\n' \"$0\" > \"$1\"";
    let mut shell = std::process::Command::new("sh");
    assert!(
        shell
            .args(["-c", write, script, name])
            .current_dir(scratch.path("."))
            .status()
            .unwrap()
            .success()
    );
    fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

pub fn contents(scratch: &Scratch, name: &str) -> String {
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
    assert!(run.stderr.contains("  ending  exit code 1\n  error   no sdiv\n"), "{run}");
    assert!(run.stdout.ends_with("To reproduce it:\n  ./check out.ll ignored\n"), "{run}");
}

#[test]
fn a_signal_is_another_failure_than_an_exit_code() {
    let scratch = with_script(r#"grep -q sdiv "$1" && kill -KILL $$; exit 1"#);
    let run = scratch.irscore("reduce a.ll --in-place -- ./check");
    assert!(run.stderr.contains("ending  signal 9") && run.stderr.contains("as a.ll.1"), "{run}");
    assert_eq!([contents(&scratch, "a.ll"), contents(&scratch, "a.ll.1")], [RESULT, INPUT]);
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
    for (then, options, code) in
        [("kill -INT $PPID", "", 130), ("kill -TERM $PPID", "", 130), ("true", " --max-time 2", 0)]
    {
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
    let scratch =
        with_script(r#"grep -q sdiv "$1" && { grep -q udiv "$1" || mkdir "$(cksum < "$1")"; }"#);
    let run = scratch.irscore("reduce a.ll --test check");
    assert!(run.code == 0 && run.stderr.contains("the test is flaky"), "{run}");
    assert_eq!(contents(&scratch, "reduced.ll"), RESULT);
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
    let scratch = with_script(r#"grep -q sdiv "$1""#);
    scratch.write("invalid.ll", "define void @f() { %a = add i8 %a, 1  ret void }");
    scratch.write("a.mir", "---\nname: f\nbody: |\n  bb.0:\n...\n");
    for (arguments, code) in [
        ("a.ll", 2),
        ("a.ll --test check -o ./a.ll", 2),
        ("a.ll --test check -o check", 2),
        ("a.ll --test check --log a.ll", 2),
        ("a.ll -o check -- ./check", 2),
        ("a.ll -o a.mir -- ./check {} --config=./a.mir", 2),
        ("a.ll --test check -o x.svg --plot ./x.svg", 2),
        ("a.ll --test check -o out.bc --assembler ./missing", 2),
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

#[test]
fn a_mistake_is_refused_with_what_the_test_said() {
    let unread = r#"grep -q . "$1" || exit 0; printf '%s:1:1: error: why\nline\n^\n' "$1"; exit 1"#;
    for (script, arguments, message) in [
        ("echo why; exit 1", "-- ./check", "an empty module is interesting too"),
        ("echo why; grep -q sdiv a.ll", "--test check", "an empty module is interesting too"),
        (unread, "-- ./check", "cannot read a.ll"),
    ] {
        let scratch = with_script(script);
        let run = scratch.irscore(&format!("reduce a.ll --in-place --log log {arguments}"));
        assert!(
            run.code == 1 && run.stderr.contains(message) && run.stderr.contains("why"),
            "{run}"
        );
        assert_eq!(contents(&scratch, "a.ll"), INPUT);
        assert_eq!(fs::read_dir(scratch.path(".")).unwrap().count(), 2);
    }
    assert_eq!(with_script(unread).irscore("reduce a.ll --expect why -- ./check").code, 0);
}

#[test]
fn a_test_that_breaks_costs_no_progress() {
    for code in [1, 127] {
        let scratch = with_script(&format!(
            r#"test -e broken && exit {code}; grep -q sdiv "$1" && {{ grep -q udiv "$1" || touch broken; }}"#
        ));
        let run = scratch.irscore("reduce a.ll --test check");
        assert!(run.code == 2 && run.stderr.contains("no longer interesting"), "{run}");
        let best = contents(&scratch, "reduced.ll");
        assert!(best.contains("sdiv") && !best.contains("udiv"));
    }
}

#[test]
fn each_earlier_result_is_kept_once() {
    let scratch = with_script(r#"grep -q sdiv "$1""#);
    scratch.write("reduced.ll", "mine");
    for copy in ["reduced.ll.1", "reduced.ll.2", "reduced.ll.2"] {
        let run = scratch.irscore("reduce a.ll --test check");
        assert!(run.stderr.contains(&format!("is kept as {copy};")), "{run}");
    }
    assert_eq!(["reduced.ll.1", "reduced.ll.2"].map(|it| contents(&scratch, it)), ["mine", RESULT]);
}

/// Runs `script` in a shell, in which `$0` is the command.
fn in_shell(scratch: &Scratch, script: &str) -> crate::harness::Run {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_irscore")]).current_dir(scratch.path("."));
    crate::harness::Run::of(&mut shell, b"")
}

#[test]
fn a_descriptor_is_added_to() {
    let scratch = with_script(r#"grep -q sdiv "$1""#);
    let script = r#"echo earlier > log; "$0" reduce a.ll --llvm 22 --test check -o /dev/stdout >> log
                    "$0" print a.ll -o /dev/fd/3 3>> log"#;
    in_shell(&scratch, script).success();
    assert!(contents(&scratch, "log").starts_with(&format!("earlier\n{RESULT}\ndefine i8 @first")));
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_stops_it_unless_that_is_ignored() {
    let scratch = with_script(r#"kill -HUP $PPID; grep -q sdiv "$1""#);
    for (signals, code) in [("--default-signal=HUP", 130), ("--ignore-signal=HUP,CHLD", 0)] {
        let run = in_shell(&scratch, &format!(r#"env {signals} "$0" reduce a.ll --test check"#));
        assert_eq!(run.code, code, "{run}");
    }
}

#[test]
fn the_command_to_reproduce_it_works_as_it_is_shown() {
    let scratch = with_script("");
    scratch.write("(a);touch ran", INPUT);
    let script = r#""$0" reduce '(a);touch ran' --output='-b c' --expect sdiv -- sh -c '
                    cat {}' > summary; sed '1,/To reproduce/d' summary | sh"#;
    assert_eq!(in_shell(&scratch, script).stdout, RESULT);
    assert!(!scratch.path("ran").exists());
}

#[test]
fn an_llvm_tool_is_asked_for_its_release() {
    let scratch = with_script("");
    add_program(&scratch, "llc-18", r#"echo "LLVM version 18.1.8"; test -f "$1" && cat "$1""#);
    let run = scratch.irscore("reduce a.ll --format json --expect sdiv -- ./llc-18");
    assert!(run.stderr.contains("Reducing as LLVM 18"), "{run}");
    assert_eq!(run.rows()[0]["command"], serde_json::json!(["./llc-18", "reduced.ll"]));
}

#[test]
fn symbols_are_looked_up_only_for_a_test_that_needs_them() {
    for test in ["-n", "-z"] {
        let script = format!(r#"test {test} "$LLVM_DISABLE_SYMBOLIZATION" && grep -q sdiv "$1""#);
        let scratch = with_script(&script);
        let mut command = scratch.command("reduce a.ll --test check");
        let run = crate::harness::Run::of(command.env_remove("LLVM_DISABLE_SYMBOLIZATION"), b"");
        assert_eq!(contents(&scratch, "reduced.ll"), RESULT, "{run}");
    }
}

#[test]
fn a_test_that_needs_bitcode_gets_it_from_the_assembler() {
    let scratch = with_script(r#"head -c 2 "$1" | grep -q BC && test $(wc -c < "$1") -gt 99"#);
    let demo = crate::harness::root().join("fixtures/demo/before.bc");
    scratch.write("a.bc", fs::read(demo).unwrap());
    add_program(&scratch, "as", r"grep -q sdiv && cat a.bc || printf 'BC\300\336'");
    let run =
        scratch.irscore("reduce a.bc --llvm 22 --passes function --assembler ./as --test check");
    assert!(
        run.stdout.contains("./as -o reduced.ll.bc reduced.ll && ./check reduced.ll.bc"),
        "{run}"
    );
    assert!(!contents(&scratch, "reduced.ll").contains("calibrate"));

    scratch.irscore("reduce a.ll --output-bitcode --assembler ./as --expect sdiv -- cat");
    assert!(fs::read(scratch.path("reduced.bc")).unwrap().starts_with(b"BC"));
    assert_eq!(scratch.irscore("print a.bc -o ./a.bc").code, 2);
}

#[test]
fn stats_have_a_row_for_each_pass_that_was_chosen() {
    let scratch = with_script(r#"grep -q sdiv "$1""#);
    let arguments = "reduce a.ll --test check --stats --passes function";
    assert!(scratch.irscore(arguments).stdout.contains("gains  refused  invalid  seconds  pass\n"));
    let row = &scratch.irscore(&format!("{arguments} --format json")).rows()[0];
    let [pass] = &row["passes"].as_array().unwrap()[..] else { panic!("{row}") };
    // One of the two functions can go.
    assert_eq!((&pass["pass"], &pass["gains"]), (&"function".into(), &1.into()));
}
