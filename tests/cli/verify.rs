//! `irscore verify` and `--verify`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::{Run, Scratch};
use crate::modules::{ADD, BROKEN};

/// LLVM parses it, and its verifier refuses lines 2 and 7, which use what comes later.
const INVALID: &str = "\
define i32 @f() {
  %a = add i32 %b, 1
  %b = add i32 1, 1
  ret i32 %a
}
define i32 @g() {
  %a = add i32 %b, 1
  %b = add i32 1, 1
  ret i32 %a
}
";

/// LLVM warns that the location's scope is no scope, and strips the debug info.
const BROKEN_DEBUG: &str = "\
define void @f() {
  ret void, !dbg !1
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !\"Debug Info Version\", i32 3}
!1 = !DILocation(line: 1, scope: !2)
!2 = !{}
";

fn scratch() -> Scratch {
    let files =
        [("a.ll", ADD), ("invalid.ll", INVALID), ("bad.ll", BROKEN), ("debug.ll", BROKEN_DEBUG)];
    Scratch::with(&files)
}

#[test]
fn only_problems_are_printed() {
    let scratch = scratch();
    assert_eq!(scratch.irscore("verify a.ll").success(), "");
    assert_snapshot!(scratch.irscore("verify a.ll invalid.ll"));
}

#[test]
fn every_module_has_a_row() {
    let scratch = scratch();
    let rows = scratch.irscore("verify a.ll invalid.ll bad.ll missing --format json").rows();
    assert_eq!(rows[0], json!({"path": "a.ll", "valid": true}));
    let verdict = |row: &Value| json!([row["valid"], row["error"]["kind"], row["error"]["line"]]);
    let expected = json!([[false, "invalid", 2], [false, "malformed", 2], [null, "io", null]]);
    assert_eq!(rows[1..].iter().map(verdict).collect::<Value>(), expected);

    let csv = scratch.irscore("verify --all a.ll invalid.ll --format csv").stdout;
    let starts: Vec<_> =
        csv.lines().map(|it| it.split(',').take(3).collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(
        starts,
        ["path valid line", "a.ll true ", "invalid.ll false 2", "invalid.ll false 7"]
    );
    let row = &scratch.irscore("verify --all invalid.ll --format json").rows()[0];
    assert_eq!(json!([row["errors"][0]["line"], row["errors"][1]["line"]]), json!([2, 7]));
}

#[test]
fn the_option_makes_an_invalid_module_an_error_everywhere() {
    let scratch = scratch();
    let names = ["score", "explain", "diff a.ll", "test a.ll -le", "track --log log", "series"];
    for name in names.into_iter().chain(["print", "props", "counts", "mix"]) {
        let code = |option, variable| {
            let mut command = scratch.command(&format!("{name} invalid.ll {option}"));
            Run::of(command.env("IRSCORE_VERIFY", variable), b"").code
        };
        assert_eq!([code("", "0"), code("--verify", ""), code("", "1")], [0, 3, 3], "{name}");
    }
    assert_eq!(
        scratch.irscore("invalid.ll --verify --format json").rows()[0]["error"]["kind"],
        "invalid"
    );
}

#[test]
fn broken_debug_info_is_a_warning_unless_strict() {
    let scratch = scratch();
    for line in ["verify debug.ll", "score debug.ll", "score --verify debug.ll"] {
        let run = scratch.irscore(line);
        assert!(run.code == 0 && run.stderr.contains(": warning: "), "{run}");
        assert!(run.stderr.contains("read without it"), "{run}");
    }
    let run = scratch.irscore("verify --strict debug.ll");
    assert!(run.code == 3 && !run.stderr.contains(": warning: "), "{run}");
}

#[test]
fn machine_ir_is_never_called_valid() {
    let scratch = Scratch::with(&[("a.mir", "name: f\n")]);
    assert_eq!(scratch.irscore("verify a.mir").code, 4);
    let run = scratch.irscore("score --total --verify a.mir");
    assert!(run.code == 0 && run.stderr.contains("cannot be verified"), "{run}");
}

#[test]
fn passes_finds_the_first_invalid_dump() {
    let dump = |pass, module| {
        format!("; *** IR Dump After {pass} on [module] ***\n; ModuleID = 'a'\n{module}")
    };
    let scratch = Scratch::with(&[("dump", &(dump("Good", ADD) + &dump("Bad", INVALID)))]);
    assert_eq!(scratch.irscore("passes dump").code, 0);
    let run = scratch.irscore("passes dump --verify");
    assert!(run.code == 3 && run.stderr.starts_with("dump:10:3: "), "{run}");
}
