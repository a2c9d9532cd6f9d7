//! Whatever is compared is read as one release.

use serde_json::Value;

use crate::harness::Scratch;

/// It scores 1 + 1 in LLVM 22, where the splat is an aggregate, and 1 + 3 in 23.
const OLD: &str = "@g = global <2 x fp128> splat (fp128 0xL00000000000000003FFF000000000000)\n";
/// The same in a spelling that only 23 has.
const NEW: &str = "@g = global <2 x fp128> splat (fp128 1.0)\n";

fn scratch() -> Scratch {
    Scratch::with(&[("old.ll", OLD), ("new.ll", NEW)])
}

/// The release and the score in each row of JSON.
fn scores(rows: &str) -> Vec<(String, u64)> {
    let read = |row: Value| (row["llvm"].as_str().unwrap().into(), row["score"].as_u64().unwrap());
    rows.lines().map(|row| read(serde_json::from_str(row).unwrap())).collect()
}

#[test]
fn files_are_scored_apart_and_compared_as_the_later_release() {
    let scratch = scratch();
    let rows = |command| {
        scores(
            scratch.irscore(&format!("{command} --format json old.ll new.ll")).success().as_ref(),
        )
    };
    assert_eq!(rows("score --total"), [("22".into(), 2), ("23".into(), 4)]);
    assert_eq!(rows("series"), [("23".into(), 4), ("23".into(), 4)]);
    assert_eq!(scratch.irscore("test old.ll -eq new.ll").code, 0);
    assert_eq!(scratch.irscore("test new.ll -eq old.ll").code, 0);
}

#[test]
fn a_baseline_and_a_log_keep_their_release() {
    let scratch = scratch();
    scratch.write("base.jsonl", scratch.irscore("score --format json new.ll").success());
    assert_eq!(scratch.irscore("test old.ll -eq base.jsonl").code, 0);

    scratch.irscore("track new.ll --log log").success();
    scratch.irscore("track old.ll --log log").success();
    let rows = scores(scratch.irscore("series --log log --format json").success().as_ref());
    assert_eq!(rows, [("23".into(), 4), ("23".into(), 4)]);
}

#[test]
fn no_pass_is_blamed_for_the_change_of_release() {
    let dump = |text| format!("; *** IR Dump After Pass on [module] ***\n; ModuleID = 'm'\n{text}");
    let scratch = Scratch::with(&[("dump.txt", &[OLD, NEW, OLD].map(dump).concat())]);
    let run = scratch.irscore("passes dump.txt --format json");
    let delta = |row| serde_json::from_str::<Value>(row).unwrap()["delta"].as_i64();
    assert_eq!(run.stdout.lines().map(delta).collect::<Vec<_>>(), [None, Some(0), Some(0)]);
}
