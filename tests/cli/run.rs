//! `irscore run`. The interpreter itself is tested in its crate.

use serde_json::json;

use crate::harness::{Run, Scratch};

const GREETS: &str = r#"
@text = constant [3 x i8] c"hi\00"
declare i32 @puts(ptr)
define i32 @main() { call i32 @puts(ptr @text)  ret i32 7 }"#;

fn run(module: &str, options: &str) -> Run {
    Scratch::with(&[("a.ll", module)]).irscore(&format!("run a.ll {options}"))
}

#[test]
fn a_defined_program_exits_with_zero_whatever_its_own_status() {
    let run = run(GREETS, "");
    assert_eq!((run.code, &*run.stdout), (0, "hi\n"));
    assert_eq!(run.stderr, "a.ll: note: the program exits with status 7\n");
}

#[test]
fn the_row_has_the_output_and_the_status() {
    let row = &run(GREETS, "--format json").rows()[0];
    assert_eq!(
        [&row["defined"], &row["stdout"], &row["status"]],
        [&json!(true), &json!("hi\n"), &json!(7)]
    );
}

#[test]
fn each_kind_of_failure_has_its_code_and_its_row() {
    for (module, code, defined, kind) in [
        ("define i32 @main() { unreachable }", 1, json!(false), "undefined"),
        ("define i32 @main() { %a = add i32 %a, 1  ret i32 0 }", 3, json!(null), "invalid"),
        ("define i32 @main() { br label %a  a: br label %a }", 4, json!(null), "unsupported"),
    ] {
        let run = run(module, "--max-steps 100 --format json");
        let row = &run.rows()[0];
        assert_eq!(
            (run.code, &row["defined"], &row["error"]["kind"]),
            (code, &defined, &json!(kind))
        );
        assert_eq!(row["error"]["line"], 1);
    }
}
