//! Directories, baselines and margins: `test` and `diff` as a job in CI uses them.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::{Run, Scratch};
use crate::modules::{ADD, BROKEN, RETURN, variables};

/// `old` scores 4 + 16 = 20, and `new` 22 + 2 + 1 = 25.
fn builds() -> Scratch {
    let scratch = Scratch::with(&[
        ("old/src/a.ll", RETURN),
        ("old/src/b.ll", &variables(16)),
        ("new/src/a.ll", ADD),
        ("new/src/b.ll", &variables(2)),
        ("new/c.ll", &variables(1)),
    ]);
    scratch.write("base.jsonl", scratch.irscore("score --format json old").success());
    scratch
}

#[test]
fn totals_are_compared_after_the_margin() {
    let scratch = builds();
    for earlier in ["old", "base.jsonl", "20"] {
        let code = |rest| scratch.irscore(&format!("test new {rest} {earlier}")).code;
        assert_eq!(["-le", "-gt", "--margin 4 -le", "--margin 5 -eq"].map(code), [1, 0, 1, 0]);
        let shares = ["--margin 25% -eq", "--margin 24.99% -le", "--margin 25.01% -lt"];
        assert_eq!(shares.map(code), [0, 1, 0]);
    }
    for margin in ["-1", "-1%", "1.5", "nan%", "%"] {
        assert_eq!(scratch.irscore(&format!("test new -le old --margin={margin}")).code, 2);
    }
}

#[test]
fn a_failed_gate_says_what_grew() {
    assert_snapshot!(builds().irscore("test new -le base.jsonl --margin 10%"));
    assert_eq!(builds().irscore("test new -ge base.jsonl").success(), "");
}

#[test]
fn a_baseline_stands_for_what_it_was_saved_of() {
    let scratch = builds();
    let rows = |arguments: &str| scratch.irscore(&format!("{arguments} --format json")).rows();
    assert_eq!(rows("diff base.jsonl new"), rows("diff old new"));
    assert_eq!(rows("diff base.jsonl old/src/a.ll"), rows("diff old/src/a.ll old/src/a.ll"));

    let array = Value::from(rows("score old"));
    scratch.write("array.json", format!("{array:#}"));
    assert_eq!(rows("diff array.json new"), rows("diff old new"));

    let saved = scratch.irscore("score --format json old/src/a.ll").success();
    let saved = format!("\u{feff}{}", saved.replace('\n', "\r\n"));
    let piped =
        Run::of(&mut scratch.command("diff - new/src/a.ll --format json"), saved.as_bytes());
    assert_eq!(piped.rows(), rows("diff old/src/a.ll new/src/a.ll"));
}

#[test]
fn a_baseline_of_totals_makes_up_no_functions() {
    let scratch = builds();
    scratch.write("totals", scratch.irscore("score --total --format json old").success());
    let rows = scratch.irscore("diff totals new --format json").rows();
    let found: Value = rows.iter().map(|row| json!([row["delta"], row["functions"]])).collect();
    assert_eq!(found, json!([[1, []], [18, []], [-14, []]]));
}

#[test]
fn a_gate_with_a_bad_side_has_no_answer() {
    let scratch = builds();
    let refusal = |arguments: &str| {
        let run = scratch.irscore(&format!("test {arguments} --margin 999"));
        assert!(run.stdout.is_empty(), "{run}");
        format!("{} {}", run.code, run.stderr)
    };
    assert!(refusal("new -le base.jsonl --llvm 19").starts_with("2 base.jsonl: the baseline was"));
    assert!(refusal("new/c.ll -le base.jsonl").starts_with("2 irscore: cannot compare"));
    scratch.write("cut.jsonl", r#"{"path":"old/src/a.ll","llvm":"#);
    assert!(refusal("new -le cut.jsonl").starts_with("3 cut.jsonl: this is not as"));

    scratch.write("old/bad.ll", BROKEN);
    scratch.write("bad.jsonl", scratch.irscore("score --format json old").stdout);
    assert!(refusal("new -le old").starts_with("3 old/bad.ll:2:11: use of"));
    assert!(refusal("new -le bad.jsonl").starts_with("3 old/bad.ll:2:11: when the baseline"));
}

#[test]
fn a_baseline_that_was_appended_to_is_refused() {
    let scratch = builds();
    let saved = |path| scratch.irscore(&format!("score --format json {path}")).success();
    for again in ["old", "./old", "old/src/b.ll"] {
        scratch.write("twice.jsonl", saved("old") + &saved(again));
        for line in ["test new -le twice.jsonl", "diff twice.jsonl new", "test twice.jsonl -gt 0"] {
            let run = scratch.irscore(line);
            assert!(run.code == 3 && run.stderr.contains("two rows about old/src/"), "{run}");
        }
    }
}
