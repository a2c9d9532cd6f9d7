//! Bad and doubtful input, and output that cannot be written.

use std::fs::File;
use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::{Scratch, command};
use crate::modules::{ADD, BEFORE, BROKEN, GZIP, INEXACT, RETURN};

fn scratch() -> Scratch {
    let scratch =
        Scratch::with(&[("a.ll", ADD), ("b.ll", RETURN), ("bad.ll", BROKEN), ("new.ll", INEXACT)]);
    scratch.write("a.gz", GZIP);
    scratch
}

#[test]
fn bad_inputs_do_not_stop_the_rest() {
    assert_snapshot!(scratch().irscore("score --total a.ll bad.ll a.gz missing.ll b.ll"));
}

#[test]
fn the_highest_exit_code_wins() {
    let scratch = scratch();
    let code = |files| scratch.irscore(&format!("score {files} a.ll")).code;
    assert_eq!(["missing", "bad.ll missing", "missing a.gz bad.ll"].map(code), [2, 3, 4]);
}

#[test]
fn json_has_a_row_for_a_bad_input() {
    let rows = scratch().irscore("score --format json bad.ll a.gz missing a.ll").rows();
    let error = json!({"kind": "malformed", "line": 2, "column": 11, "message": "use of undefined value '%y'"});
    assert_eq!(rows[0], json!({"path": "bad.ll", "error": error}));
    assert_eq!([&rows[1]["error"]["kind"], &rows[2]["error"]["kind"]], ["unsupported", "io"]);
    assert_eq!(rows[3]["score"], 22);
}

#[test]
fn a_doubt_is_a_warning_or_under_strict_an_error() {
    let scratch = scratch();
    assert_snapshot!(format!(
        "{}\n\n{}",
        scratch.irscore("new.ll"),
        scratch.irscore("new.ll --strict")
    ));
    let row = &scratch.irscore("new.ll --format json").rows()[0];
    assert_eq!((&row["exact"], &row["notes"][0]["line"]), (&json!(false), &json!(2)));
}

#[test]
fn a_giant_line_is_shown_in_part() {
    let elements = "i8 0, ".repeat(50_000);
    let line = format!("@g = global [100002 x i8] [{elements}i8 oops, {elements}i8 0]");
    assert_snapshot!(Scratch::with(&[("giant.ll", &line)]).irscore("giant.ll"));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let scratch = Scratch::with(&[("\x1b[2J.ll", "@a = global ptr @\"\x1b[2J\" ; \x07\n")]);
    let run = scratch.irscore(".");
    assert!(run.code == 3 && run.stderr.starts_with(r"./\x1b[2J.ll:1:"), "{run}");
    assert!(!run.stderr.contains(['\x1b', '\x07']), "{run}");
}

#[test]
fn a_file_of_4_gib_is_refused_unread() {
    let scratch = scratch();
    File::create(scratch.path("huge.ll")).unwrap().set_len(1 << 32).unwrap();
    let run = scratch.irscore("huge.ll");
    assert!(run.code == 4 && run.stderr.contains("4 GiB"), "{run}");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let explain = format!("explain {BEFORE}");
    let commands = [BEFORE, &explain, "fixtures/compiled --format json", "man", "completions zsh"];
    for arguments in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let output = command(BEFORE).stdout(File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(output.stderr.starts_with(b"irscore: cannot write the output: "), "{output:?}");
}
