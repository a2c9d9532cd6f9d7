//! `irscore series`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::{Run, Scratch, command, irscore, root};
use crate::modules::{ADD, BROKEN, INTERNAL_ADD, RETURN, variables};

/// A log as version 1 was first written. It stays as it is, whatever `track` writes later.
const LOG_V1: &str = "fixtures/logs/version-1.jsonl";

fn steps() -> Scratch {
    let last = variables(6);
    let files = [
        ("8.ll", INTERNAL_ADD),
        ("9.ll", ADD),
        ("10.ll", BROKEN),
        ("11.ll", RETURN),
        ("12.ll", &last),
    ];
    Scratch::with(&files)
}

#[test]
fn reports() {
    assert_snapshot!("text", steps().irscore("8.ll 9.ll 10.ll 11.ll 12.ll"));
    assert_snapshot!("csv", steps().irscore("series . --format csv"));
}

#[test]
fn json_rows_are_totals_with_the_change_since_the_last_good_file() {
    let scratch = steps();
    let mut rows = scratch.irscore("series . --format json").rows();
    let added = |row: &mut Value| {
        json!(["step", "delta", "best"].map(|key| row.as_object_mut()?.remove(key)))
    };
    let expected =
        json!([[0, null, false], [1, 0, false], [null, null, null], [3, -18, true], [4, 2, false]]);
    assert_eq!(rows.iter_mut().map(added).collect::<Value>(), expected);
    assert_eq!(rows, scratch.irscore("score --total . --format json").rows());
}

#[test]
fn the_best_is_the_first_of_the_simplest_and_never_a_bad_file() {
    let scratch = steps();
    let best = |files| scratch.irscore(&format!("series --best {files}"));
    assert_eq!(best("8.ll 9.ll ./9.ll").success(), "9.ll\n");
    assert_eq!((best(".").code, &*best(".").stdout), (3, "./11.ll\n"));
    assert_eq!((best("10.ll").code, &*best("10.ll").stdout), (3, ""));
}

#[test]
fn a_log_of_version_1_stays_readable() {
    assert_snapshot!(irscore(&format!("series --log {LOG_V1}")));
    let row = &irscore(&format!("series --log {LOG_V1} --format json")).rows()[1];
    assert_eq!((&row["delta"], &row["parts"]["operands"]), (&json!(-507), &json!(17)));
}

#[test]
fn bad_rows_of_a_log_are_reported_and_passed_over() {
    let log = fs::read_to_string(root().join(LOG_V1)).unwrap();
    let row = log.lines().next().unwrap();
    let after_a_row = |tail: &str| {
        let log = format!("\u{feff}{row}\r\n\r\n{tail}");
        let run = Run::of(&mut command("series --best --log -"), log.as_bytes());
        assert_eq!(run.stdout, "fixtures/demo/before.ll\n");
        format!("{} {}", run.code, run.stderr.trim_end())
    };
    assert_eq!(after_a_row(&row[..90]), "0 -:3:1: warning: passing over a torn row");
    assert_eq!(after_a_row("{\"version\":1}"), "3 -:3:1: bad row: missing field `time`");
    assert_eq!(after_a_row("hello"), "3 -:3:1: expected a row of JSON");
    assert!(after_a_row("{\"version\":2}").starts_with("4 -:3:1: the row has format version 2"));
    assert!(
        after_a_row(&row.replace("\"22\"", "\"19\"")).starts_with("0 -: warning: the rows are of")
    );
}

#[test]
fn an_empty_log_and_a_file_that_is_no_log_are_errors() {
    let code = |log: &str| Run::of(&mut command("series --log -"), log.as_bytes()).code;
    assert_eq!(["", ADD].map(code), [2, 3]);
}

#[test]
fn changed_leaves_out_the_flat_steps() {
    let run = steps().irscore("series 8.ll 8.ll 9.ll 9.ll 11.ll 11.ll --changed --format json");
    assert_eq!(run.rows().iter().map(|row| &row["step"]).collect::<Vec<_>>(), [0, 2, 4]);
}

/// The corners of the first line that a plot draws.
fn score_line(svg: &str) -> Vec<(f64, f64)> {
    let line = svg.lines().find(|it| it.contains("<polyline") && it.contains("stroke-width=\"2\""));
    let points = line.unwrap().split("points=\"").nth(1).unwrap().split('"').next().unwrap();
    let point = |(x, y): (&str, &str)| (x.parse().unwrap(), y.parse().unwrap());
    points.split_whitespace().map(|it| point(it.split_once(',').unwrap())).collect()
}

#[test]
fn a_plot_runs_over_steps_or_over_time() {
    let row = |(second, score)| {
        let time = format!("2026-01-02T03:04:{second:02}.000Z");
        let row = json!({"version": 1, "time": time, "path": "a.ll", "llvm": "22", "score": score,
                         "exact": true, "residual": 0, "bytes": 9});
        format!("{row}\n")
    };
    let log = [(0, 90), (1, 60), (10, 30)].map(row).concat();
    for (axis, share) in [("step", 0.5), ("time", 0.1)] {
        let arguments = format!("series --log - --plot - --axis {axis}");
        let svg = Run::of(&mut command(&arguments), log.as_bytes()).success();
        let [start, _, middle, _, end] = score_line(&svg)[..] else { panic!("{svg}") };
        assert!(((middle.0 - start.0) / (end.0 - start.0) - share).abs() < 0.01, "{svg}");
        assert!(start.1 < end.1 && (2.0 * middle.1 - start.1 - end.1).abs() <= 2.0, "{svg}");
    }
    assert_eq!(steps().irscore("series 8.ll --plot - --axis time").code, 2);
}

#[test]
fn the_best_of_a_log_is_a_file_that_is_still_there() {
    let scratch = Scratch::with(&[("case.ll", RETURN)]);
    scratch.irscore("track case.ll --log bare").success();
    scratch.irscore("track case.ll --log kept --best best.ll").success();
    assert_eq!(scratch.irscore("series --best --log bare").success(), "case.ll\n");

    scratch.write("case.ll", ADD);
    let run = scratch.irscore("series --best --log bare");
    assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains("is gone"), "{run}");
    let copy = scratch.irscore("series --best --log kept").success();
    assert_eq!(fs::read_to_string(copy.trim_end()).unwrap(), RETURN);
}

#[test]
fn follow_prints_rows_as_they_are_logged() {
    let scratch = steps();
    let mut follow = scratch.command("series --log log --follow --changed --format json");
    let mut child = follow.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut next_row_after = |files: &[&str]| {
        files.iter().for_each(|it| drop(scratch.irscore(&format!("track {it} --log log"))));
        let row: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        json!([row["step"], row["score"], row["delta"]])
    };
    let rows = [next_row_after(&["9.ll"]), next_row_after(&["9.ll", "11.ll"])];
    scratch.write("log", "");
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!(rows, [json!([0, 22, null]), json!([2, 4, -18])]);
}
