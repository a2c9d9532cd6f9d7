//! `irscore passes`, on what `fixtures/passes/record` had opt and llc dump.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Run, Scratch, command, irscore, root};

fn fixture(name: &str) -> String {
    fs::read_to_string(root().join("fixtures/passes").join(name)).unwrap()
}

fn passes(options: &str, dump: &str) -> Run {
    Run::of(&mut command(&format!("passes - --format json {options}")), dump.as_bytes())
}

fn column(run: &Run, key: &str) -> Value {
    run.rows().iter().map(|row| row[key].clone()).collect()
}

/// llvm-reduce's score of each dump in `whole.txt`, but for that of the loop that is gone.
fn scores() -> Value {
    let (whole, scores) = (fixture("whole.txt"), fixture("scores.txt"));
    let banners = whole.lines().filter(|line| line.contains("*** IR"));
    let steps = banners.zip(scores.lines()).filter(|(banner, _)| !banner.contains("invalidated"));
    steps.map(|(_, score)| score.parse::<u64>().unwrap()).collect()
}

#[test]
fn each_dump_of_the_module_has_llvm_s_score() {
    let run = passes("", &fixture("whole.txt"));
    assert_eq!(column(&run, "score"), scores());
    assert_eq!(column(&run, "delta"), json!([null, 0, 0, -20, -4, 9, -54, 0]));
    let inlined = json!({"step": 3, "pass": "InlinerPass", "when": "after", "unit": "sum",
        "score": 107, "exact": true, "delta": -20});
    assert_eq!(run.rows()[3], inlined);
    assert_eq!(column(&passes("--changed", &fixture("whole.txt")), "step"), json!([0, 3, 4, 5, 6]));
}

#[test]
fn a_change_is_charged_to_the_pass_that_made_it() {
    // From 112 to 61, whether the dump that shows it comes after this pass or before the next.
    let unrolled = json!({"pass": "LoopFullUnrollPass", "delta": -51, "grew": 0, "shrank": -51,
        "unit": "sum", "unit_delta": -51});
    for name in ["whole.txt", "before.txt", "functions.txt"] {
        assert_eq!(passes("--top 1", &fixture(name)).rows(), std::slice::from_ref(&unrolled));
    }
    let run = passes("--top 9 --function ^square$", &fixture("whole.txt"));
    assert_eq!(column(&run, "pass"), json!(["InlinerPass", "removal of dead functions"]));
    // The inliner leaves `unreachable` of its 27: 1 each for the function, attribute, block and that.
    assert_eq!(column(&run, "delta"), json!([-23, -4]));
}

#[test]
fn a_function_dumped_alone_changes_as_it_does_in_its_module() {
    let run = passes("", &fixture("functions.txt"));
    let units = json!(["square", "sum", "square", "sum", "sum", "sum", "sum", null]);
    assert_eq!(column(&run, "unit"), units);
    // The differences between llvm-reduce's scores of `sum`, from one dump of it to the next.
    assert_eq!(column(&run, "delta"), json!([null, null, 0, 3, 0, 9, -3, 0]));
    // `sum` scores 98 in its module, 1 of them for the attribute group that is missing.
    assert_eq!(run.rows()[1]["score"], 97);
    assert_eq!((&run.rows()[1]["exact"], &run.rows()[7]["exact"]), (&json!(false), &json!(true)));
}

#[test]
fn a_pass_that_printed_nothing_shares_the_next_change() {
    let run = passes("--top 2", &fixture("changed.txt"));
    assert_eq!(
        column(&run, "pass"),
        json!(["LoopFullUnrollPass, then SimplifyCFGPass", "SROAPass"])
    );
    assert_eq!(column(&run, "delta"), json!([-54, -30]));
}

#[test]
fn loops_and_machine_code_are_counted() {
    let run = passes("", &fixture("llc.txt"));
    assert_eq!((run.code, column(&run, "unit")), (0, json!(["square", "sum"])));
    assert!(run.stderr.contains("passed over 1 dump of part of a function"), "{run}");
    assert!(run.stderr.contains("passed over 2 dumps of machine code"), "{run}");
}

#[test]
fn a_region_is_named_and_machine_code_alone_gets_advice_that_works() {
    let region = "*** IR Dump After Structurize control flow (structurizecfg) ***\n  ret void\n";
    assert!(passes("", region).stderr.contains("passed over 1 dump of a region"));
    let run = passes("", "*** IR Dump After Select on f ***\n# Machine code for function f:\n");
    assert!(run.code == 3 && run.stderr.contains("as -print-changed leaves them out"), "{run}");
}

#[test]
fn other_output_and_the_way_it_is_saved_change_nothing() {
    let whole = fixture("whole.txt");
    let noisy = whole.replace("\n; *** IR", "\na.c:1:2: warning: unused\n; *** IR");
    for dump in [
        format!("clang version 22\n{noisy}; ModuleID = 'output'\n@calls = global i8 0\n"),
        whole.replace("\ndeclare", "\n%cpu is busy\n\ndeclare"),
        whole.replace("IR Dump After", "IR\u{A0}Dump\u{A0}After"),
        whole.lines().map(|line| format!("> {line}\n")).collect(),
        format!("\u{FEFF}{}", whole.replace('\n', "\r\n").trim_end()),
    ] {
        assert_eq!(column(&passes("", &dump), "score"), scores());
    }
}

#[test]
fn a_folder_is_read_in_the_order_of_the_pipeline() {
    let scratch = Scratch::with(&[]);
    for (index, dump) in fixture("whole.txt").split("; *** IR").skip(1).enumerate() {
        let (step, when) = (8 + index / 2, ["before", "after"][index % 2]);
        scratch.write(format!("dumps/{step}-ab12-module-P-{when}.ll"), format!("; *** IR{dump}"));
    }
    assert_eq!(column(&scratch.irscore("passes dumps --format json"), "score"), scores());
}

#[test]
fn a_broken_dump_is_located_and_the_others_are_read() {
    let dump = fixture("whole.txt").replacen("mul i32", "mull i32", 1);
    let run = passes("", &dump);
    let line = dump.lines().position(|line| line.contains("mull")).unwrap() + 1;
    assert_eq!((run.code, &run.rows()[0]["error"]["line"]), (3, &json!(line)));
    assert_eq!(run.rows().len(), 8);
}

#[test]
fn input_without_dumps_is_an_error() {
    let run = irscore("passes fixtures/passes/sum.ll");
    assert!(run.code == 3 && run.stdout.is_empty() && run.stderr.contains("-print-after-all"));
}

#[test]
fn the_plot_marks_the_largest_fall_and_rise() {
    let svg = irscore("passes fixtures/passes/whole.txt --plot -").success();
    for words in ["From 127 to 58", "-51 LoopFullUnrollPass", "+9 LCSSAPass"] {
        assert!(svg.contains(words), "{words}");
    }
}
