//! `irscore reduce --wrong-code` and `--defined`. The compiler is `irscore run` after a `sed`.

#![cfg(unix)]

use serde_json::json;

use crate::harness::{Run, Scratch};
use crate::reduce::{add_program, contents};

const PROGRAM: &str = r#"
@format = constant [4 x i8] c"%d\0A\00"
@number = global i32 -9
declare i32 @printf(ptr, ...)
define i32 @main() {
  %slot = alloca i32
  %number = load i32, ptr @number
  %half = sdiv i32 %number, 2
  store i32 %half, ptr %slot
  %result = load i32, ptr %slot
  %printed = call i32 (ptr, ...) @printf(ptr @format, i32 %result)
  ret i32 0
}"#;

/// Runs `$1` with `udiv` for `sdiv`, and leaves its status in `$status`.
const MISCOMPILE: &str = concat!(
    "sed s/sdiv/udiv/ \"$1\" | '",
    env!("CARGO_BIN_EXE_irscore"),
    "' run - 2> \"$1.log\" || { echo 'error: no code' >&2; exit 1; }
    status=$(sed 's/.* //' \"$1.log\")"
);

fn reduce(module: &str, script: &str, options: &str) -> (Scratch, Run) {
    let scratch = Scratch::with(&[("a.ll", module)]);
    add_program(&scratch, "cc", script);
    let run = scratch.irscore(&format!("reduce a.ll --llvm 22 {options} -- ./cc"));
    (scratch, run)
}

#[test]
fn the_printing_goes_and_the_result_is_defined() {
    let (scratch, run) =
        reduce(PROGRAM, &format!("{MISCOMPILE}; exit $status"), "--wrong-code --format json");
    let (row, result) = (&run.rows()[0], contents(&scratch, "reduced.ll"));
    assert!(result.contains("sdiv") && !result.contains("printf"), "{result}");
    assert_eq!(
        scratch.irscore("run reduced.ll --format json").rows()[0]["status"],
        row["right"]["status"]
    );
    assert_ne!(row["right"]["status"], row["wrong"]["status"]);
}

#[test]
fn only_output_counts_if_the_command_drops_the_status() {
    let (scratch, run) = reduce(PROGRAM, MISCOMPILE, "--wrong-code --passes promote,exit");
    assert!(contents(&scratch, "reduced.ll").contains("printf"));
    let shown =
        "Right: status 0, and this output\n  -4\nWrong: status 0, and this output\n  2147483643\n";
    assert!(run.stdout.contains(shown), "{}", run.stdout);
}

#[test]
fn a_compiler_that_fails_is_not_wrong_code() {
    for failure in ["echo 'LLVM ERROR: no slot' >&2; exit 1", "kill -SEGV $$", "exit 1"] {
        let hides = if failure == "exit 1" { "exec 2> /dev/null" } else { ":" };
        let script = format!(
            "{hides}; grep -q 'alloca\\|puts' \"$1\" || {{ {failure}; }}; {MISCOMPILE}; exit $status"
        );
        let (scratch, run) =
            reduce(PROGRAM, &script, "--wrong-code --passes promote,forward,statements");
        assert_eq!(run.code, 0, "{}", run.stderr);
        assert!(contents(&scratch, "reduced.ll").contains("alloca"), "{failure}");
    }
}

#[test]
fn what_is_no_wrong_code_is_refused_with_the_reason() {
    let fails =
        format!("grep -q sdiv \"$1\" && echo 'LLVM ERROR: sdiv' >&2 && exit 1; {MISCOMPILE}");
    for (module, script, reason) in [
        (&*PROGRAM.replace(", 2", ", 0"), MISCOMPILE, "a.ll:8:3: division by zero"),
        (&PROGRAM.replace("-9", "9"), MISCOMPILE, "a.ll runs as it should"),
        (PROGRAM, &fails, "the compiler fails on a.ll"),
        (PROGRAM, "echo compiling", "on a program that prints 'ok'"),
    ] {
        let (scratch, run) = reduce(module, script, "--wrong-code");
        assert!(run.code == 1 && run.stderr.contains(reason), "{}", run.stderr);
        assert!(!scratch.path("reduced.ll").exists());
    }
}

#[test]
fn any_test_can_be_kept_to_defined_programs() {
    let module = PROGRAM.replace("ptr @number", "ptr @number, !invariant.load !{}");
    let script = "grep -q sdiv \"$1\" && grep invariant \"$1\"";
    let (scratch, run) = reduce(&module, script, "--defined --expect invariant --format json");
    assert_eq!(run.rows()[0]["unchecked"], json!(["!invariant.load"]));
    assert_eq!(scratch.irscore("run reduced.ll").code, 0);
}
