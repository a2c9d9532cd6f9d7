//! Machine IR, wherever IR is taken.

use std::fs;

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::{Run, Scratch, irscore, root};
use crate::modules::ADD;

/// Scores 1 for the stack object, 2 for the block, 4 + 2 + 1 for `MOV32ri` and 4 + 1 + 2 for `RET`.
const LONG: &str = "\
---
name: f
stack:
  - { id: 0, size: 4 }
body: |
  bb.0:
    $eax = MOV32ri 7
    RET 0, $eax
...
";

/// Scores 2 for the block and 4 + 1 for `RET`.
const SHORT: &str = "---\nname: f\nbody: |\n  bb.0:\n    RET 0\n...\n";

fn scratch() -> Scratch {
    Scratch::with(&[("long", LONG), ("short", SHORT), ("a.ll", ADD)])
}

#[test]
fn scores_are_llvm_s() {
    let recorded = fs::read_to_string(root().join("fixtures/mir/scores.tsv")).unwrap();
    let run = irscore("score --total fixtures/mir/read");
    let rows = recorded.lines().filter_map(|line| line.strip_prefix("22\t")?.split_once("\tread/"));
    let scored: Vec<_> = rows.filter(|(score, _)| *score != "syntax").collect();
    assert!(scored.len() > 10);
    for (score, name) in scored {
        let line = format!("{score}\tfixtures/mir/read/{name}");
        assert!(run.stdout.lines().any(|it| it == line), "{line}\n{run}");
    }
}

#[test]
fn reports() {
    let scratch = scratch();
    let lines = ["long", "long short --function f", "explain long", "mix long", "props long"];
    assert_snapshot!(lines.map(|line| scratch.irscore(line).to_string()).join("\n\n"));
    let row = &scratch.irscore("long --format json").rows()[0];
    let found =
        json!([row["input"], row["score"], row["parts"]["stack_objects"], row["module_level"]]);
    assert_eq!(found, json!(["mir", 17, 1, 0]));
    assert_eq!(scratch.irscore("mix long --format json").rows()[0]["source"], "mir");
}

#[test]
fn a_reduction_is_tracked() {
    let scratch = scratch();
    for name in ["long", "short", "long"] {
        scratch.irscore(&format!("track {name} --log log --best best.mir")).success();
    }
    assert_eq!(fs::read_to_string(scratch.path("best.mir")).unwrap(), SHORT);
    assert!(scratch.irscore("series --log log").success().contains("from 17 to 7 at step 1"));
    scratch.irscore("test short -lt long").success();
}

#[test]
fn the_two_scores_are_never_compared() {
    let scratch = scratch();
    scratch.write("base", scratch.irscore("long --format json").success());
    let lines = ["diff long a.ll", "test a.ll -gt long", "test a.ll -gt base", "series long a.ll"];
    for arguments in lines.into_iter().chain(["track long --log log --best a.ll"]) {
        let run = scratch.irscore(arguments);
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains("compare"), "{run}");
    }
    assert_eq!(fs::read_to_string(scratch.path("a.ll")).unwrap(), ADD);
    assert_eq!(scratch.irscore("score --total long a.ll --format csv").code, 2);
}

#[test]
fn content_tells_before_the_extension_and_the_option_before_both() {
    let scratch = Scratch::with(&[("ir.mir", ADD), ("mir.ll", SHORT), ("bare.mir", "# none\n")]);
    let listed = scratch.irscore("score --total ir.mir mir.ll bare.mir").success();
    assert_eq!(listed, "22\tir.mir\n7\tmir.ll\n0\tbare.mir\n");
    let piped = |options| Run::of(&mut scratch.command(options), b"# none\n").code;
    assert_eq!(["score -", "score - --input-format mir"].map(piped), [3, 0]);
    assert_ne!(scratch.irscore("score mir.ll --input-format ll").code, 0);
}

#[test]
fn mix_finds_mir_under_any_number_of_comments() {
    let text = format!("\u{feff}{}{SHORT}", "# RUN: llc %s\r\n".repeat(1000));
    let run = Run::of(&mut scratch().command("mix --format csv"), text.as_bytes());
    assert_eq!(run.success(), "Instruction,Count\nRET,1\n");
}
