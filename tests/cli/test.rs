//! `irscore test`.

use crate::harness::{Run, Scratch};
use crate::modules::{ADD, BROKEN, GZIP, INTERNAL_ADD, RETURN};

fn scratch() -> Scratch {
    let padded = format!("; a comment\n{ADD}");
    Scratch::with(&[
        ("add", ADD),
        ("padded", &padded),
        ("internal", INTERNAL_ADD),
        ("return", RETURN),
    ])
}

/// The operators that hold between two operands.
fn holding(scratch: &Scratch, a: &str, b: &str) -> String {
    let holds = |operator: &&str| {
        let run = scratch.irscore(&format!("test {a} {operator} {b}"));
        assert!(run.code < 2 && run.stdout.is_empty() && run.stderr.is_empty(), "{run}");
        run.code == 0
    };
    ["-lt", "-le", "-eq", "-ne", "-ge", "-gt"]
        .into_iter()
        .filter(holds)
        .collect::<Vec<_>>()
        .join(" ")
}

const LESS: &str = "-lt -le -ne";
const EQUAL: &str = "-le -eq -ge";
const GREATER: &str = "-ne -ge -gt";

#[test]
fn files_compare_by_score() {
    let scratch = scratch();
    assert_eq!(holding(&scratch, "return", "add"), LESS);
    assert_eq!(holding(&scratch, "internal", "add"), EQUAL);
    assert_eq!(holding(&scratch, "add", "return"), GREATER);
    assert_eq!(Run::of(&mut scratch.command("test add -gt -"), RETURN.as_bytes()).code, 0);
}

#[test]
fn fine_breaks_ties_by_residual_and_then_by_bytes() {
    let scratch = scratch();
    assert_eq!(holding(&scratch, "--fine padded", "internal"), LESS);
    assert_eq!(holding(&scratch, "padded --fine", "add"), GREATER);
    assert_eq!(holding(&scratch, "add", "add --fine"), EQUAL);
}

#[test]
fn a_number_is_never_taken_for_a_file() {
    let scratch = scratch();
    scratch.write("22", RETURN);
    assert_eq!(holding(&scratch, "add", "22"), EQUAL);
    assert_eq!(holding(&scratch, "add", "./22"), GREATER);
    assert_eq!(holding(&scratch, "add", "-1"), GREATER);
    assert_eq!(holding(&scratch, "add", &"9".repeat(50)), LESS);
}

#[test]
fn a_bad_file_is_neither_true_nor_false() {
    let scratch = scratch();
    scratch.write("broken", BROKEN);
    scratch.write("gzip", GZIP);
    let code = |arguments| scratch.irscore(&format!("test {arguments}")).code;
    assert_eq!(["broken -lt add", "add -ne broken", "broken -le 100"].map(code), [3; 3]);
    assert_eq!(["add -lt 2x", "add -less add", "add -lt"].map(code), [2; 3]);
    assert_eq!(code("gzip -lt add"), 4);
}
