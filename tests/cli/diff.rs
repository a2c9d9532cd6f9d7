//! `irscore diff`.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::{Scratch, irscore};
use crate::modules::{ADD, AFTER, BEFORE, BROKEN, INTERNAL_ADD, RETURN, recorded_score};

#[test]
fn reports() {
    assert_snapshot!("text", irscore(&format!("{BEFORE} {AFTER}")));
    assert_snapshot!("grown", irscore(&format!("{AFTER} {BEFORE} --top 1")));
    assert_snapshot!("same", irscore(&format!("{AFTER} {AFTER}")));
    assert_snapshot!("csv", irscore(&format!("{BEFORE} {AFTER} --format csv")));
}

#[test]
fn json_has_both_totals_and_every_function() {
    let row = &irscore(&format!("{BEFORE} {AFTER} --format json")).rows()[0];
    let totals = irscore(&format!("score --total --format json {BEFORE} {AFTER}")).rows();
    assert_eq!([&row["before"], &row["after"]], [&totals[0], &totals[1]]);
    assert_eq!(
        row["delta"],
        recorded_score(AFTER, "22") as i64 - recorded_score(BEFORE, "22") as i64
    );

    let before = format!("declare void @gone()\ndeclare void @kept()\n{ADD}");
    let after = format!("declare void @new()\ndeclare void @kept()\n{RETURN}");
    let scratch = Scratch::with(&[("a", &before), ("b", &after)]);
    let expected = json!([
        {"name": "gone", "before": 1, "after": null, "delta": -1, "change": "removed"},
        {"name": "kept", "before": 1, "after": 1, "delta": 0, "change": "unchanged"},
        {"name": "f", "before": 22, "after": 4, "delta": -18, "change": "changed"},
        {"name": "new", "before": null, "after": 1, "delta": 1, "change": "added"},
    ]);
    assert_eq!(scratch.irscore("a b --format json").rows()[0]["functions"], expected);
}

#[test]
fn a_flat_score_comes_with_what_did_change() {
    let scratch = Scratch::with(&[("a.ll", INTERNAL_ADD), ("b.ll", ADD)]);
    assert_snapshot!(scratch.irscore("a.ll b.ll"));
}

#[test]
fn a_bad_side_gives_no_comparison() {
    let scratch = Scratch::with(&[("good.ll", ADD), ("bad.ll", BROKEN)]);
    for files in ["good.ll bad.ll", "bad.ll good.ll"] {
        for format in ["text", "csv"] {
            let run = scratch.irscore(&format!("{files} --format {format}"));
            assert!(run.code == 3 && run.stdout.is_empty(), "{run}");
        }
        let rows = scratch.irscore(&format!("{files} --format json")).rows();
        assert!(rows.len() == 1 && rows[0]["path"] == "bad.ll", "{rows:?}");
    }
}

#[test]
fn directories_are_compared_file_by_file() {
    let scratch = Scratch::with(&[
        ("old/9.ll", ADD),
        ("new/9.ll", RETURN),
        ("old/10.ll", INTERNAL_ADD),
        ("new/10.ll", ADD),
        ("old/bad.ll", BROKEN),
        ("new/bad.ll", ADD),
        ("old/gone.ll", ADD),
        ("old/same.ll", ADD),
        ("new/same.ll", ADD),
        ("new/sub/added.ll", RETURN),
    ]);
    assert_snapshot!(scratch.irscore("old new"));

    let rows = scratch.irscore("old new --format json").rows();
    let pairs =
        rows.iter().map(|row| json!([row["before"]["path"], row["after"]["path"], row["delta"]]));
    let expected = json!([
        ["old/9.ll", "new/9.ll", -18],
        ["old/10.ll", "new/10.ll", 0],
        [null, null, null],
        ["old/gone.ll", null, -22],
        ["old/same.ll", "new/same.ll", 0],
        [null, "new/sub/added.ll", 4],
    ]);
    assert_eq!(pairs.collect::<serde_json::Value>(), expected);
}

#[test]
fn a_function_s_opcodes_are_shown_as_they_came_and_went() {
    let subtract = ADD.replace("add", "sub");
    let scratch = Scratch::with(&[("old/a.ll", ADD), ("new/a.ll", &subtract), ("b.ll", RETURN)]);
    assert_snapshot!(format!(
        "{}\n\n{}",
        scratch.irscore("old/a.ll b.ll --function f"),
        scratch.irscore("old new --function f")
    ));
    let rows = scratch.irscore("old new --function f --format json").rows();
    assert_eq!(rows[0]["functions"][0]["opcodes"], json!({"add": -1, "sub": 1}));
}

#[test]
fn the_files_of_two_directories_are_ranked() {
    let scratch = Scratch::with(&[("old/a.ll", RETURN), ("old/b.ll", ADD), ("new/c.ll", "")]);
    let report = scratch.irscore("old new --top 1").success();
    assert!(report.contains("-22  b.ll") && report.contains("-4  2 other files"), "{report}");
}

#[test]
fn functions_can_be_paired_across_hashes_and_suffixes() {
    let generic = |body: &str, hash: char| {
        body.replace("@f", &format!("@_ZN5tally3sum17h{}E", hash.to_string().repeat(16)))
    };
    let before = [generic(ADD, '1'), generic(RETURN, '2'), ADD.replace("@f", "@g.llvm.12")];
    let after = [generic(RETURN, '3'), generic(ADD, '4'), RETURN.replace("@f", "@g.llvm.34")];
    let scratch = Scratch::with(&[("a.ll", &before.concat()), ("b.ll", &after.concat())]);
    assert_snapshot!(format!(
        "{}\n\n{}",
        scratch.irscore("a.ll b.ll"),
        scratch.irscore("a.ll b.ll --match demangled")
    ));
    let row = &scratch.irscore("a.ll b.ll --match demangled --format json").rows()[0];
    let expected = json!({"name": "g.llvm.12", "after_name": "g.llvm.34", "before": 22, "after": 4,
                          "delta": -18, "change": "changed"});
    assert_eq!(row["functions"][2], expected);
}
