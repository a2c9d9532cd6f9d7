//! `irscore props`, held against the output that `cargo xtask props` recorded from LLVM 22.

use std::fs;

use crate::harness::{Scratch, command, irscore, root};

const FIXTURES: [&str; 5] = ["calls", "flow", "names", "operands", "uses"];

fn recorded(fixture: &str, recording: &str) -> Vec<u8> {
    fs::read(root().join(format!("fixtures/properties/{fixture}.{recording}.txt"))).unwrap()
}

/// Each function's fields in a recording.
pub fn recorded_fields(fixture: &str, recording: &str) -> Vec<Vec<(String, u64)>> {
    let text = String::from_utf8(recorded(fixture, recording)).unwrap();
    let fields = |function: &str| {
        let pairs = function.lines().filter_map(|line| line.split_once(": "));
        pairs.map(|(name, value)| (name.to_owned(), value.parse().unwrap())).collect()
    };
    text.split("Printing analysis").skip(1).map(fields).collect()
}

/// Standard output as lines, with what is not ASCII spelled out.
fn printed(arguments: &str) -> Vec<String> {
    let output = command(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    lines(&output.stdout)
}

fn lines(text: &[u8]) -> Vec<String> {
    text.split(|&byte| byte == b'\n').map(|line| line.escape_ascii().to_string()).collect()
}

#[test]
fn the_text_is_llvms_byte_for_byte() {
    let llvm_spellings = "--big-basic-block-instruction-threshold=14 \
        --medium-basic-block-instruction-threshold=3 --call-with-many-arguments-threshold=1";
    for (recording, options) in [
        ("detailed", ""),
        ("basic", "--set basic"),
        ("proposal", "--set proposal"),
        ("thresholds", "--big-block 14 --medium-block 3 --many-arguments 1"),
        ("thresholds", llvm_spellings),
    ] {
        for fixture in FIXTURES {
            let arguments = format!("props {options} fixtures/properties/{fixture}.ll");
            assert_eq!(printed(&arguments), lines(&recorded(fixture, recording)), "{arguments}");
        }
    }
}

#[test]
fn a_directory_gives_llvms_text_for_each_file_in_turn() {
    let all = FIXTURES.map(|fixture| recorded(fixture, "detailed")).concat();
    assert_eq!(printed("props fixtures/properties"), lines(&all));
}

#[test]
fn an_older_release_has_the_same_fields() {
    // LLVM 16 itself prints nine fields, counts case values and skips `optnone` functions.
    let ours = printed("props --llvm 16 fixtures/properties/flow.ll");
    assert_eq!(ours, lines(&recorded("flow", "detailed")));
}

#[test]
fn the_header_has_the_field_of_llvm_23_though_no_function_is_shown() {
    let header = |more: &str| {
        let run =
            irscore(&format!("props --llvm 23 --format csv {more} fixtures/properties/flow.ll"));
        run.success().lines().next().unwrap().to_owned()
    };
    assert!(header("").contains(",IntrinsicCount,NoReturnCallCount,DirectCallCount,"));
    assert_eq!(header("--top 0"), header(""));
}

#[test]
fn the_proposal_sorts_blocks_by_their_own_size() {
    // The blocks have 14, 1, 15 and 16 instructions.
    let options = "--set proposal --big-block 15 --medium-block 14 --function sizes --format json";
    let rows = irscore(&format!("props {options} fixtures/properties/flow.ll")).rows();
    let [row] = &rows[..] else { panic!("{rows:?}") };
    assert_eq!(["Big", "Medium", "Small"].map(|size| &row[format!("{size}BasicBlock")]), [1, 2, 1]);
}

#[test]
fn json_and_csv_have_a_row_for_each_function() {
    let path = "fixtures/properties/flow.ll";
    for set in ["detailed", "basic", "proposal"] {
        let rows = irscore(&format!("props --set {set} --format json {path}")).rows();
        let csv = irscore(&format!("props --set {set} --format csv {path}")).success();
        let csv: Vec<_> = csv.lines().collect();
        assert_eq!((rows.len(), csv.len()), (3, 4));

        let functions = ["loops", "irreducible", "sizes"].iter().zip(recorded_fields("flow", set));
        for (index, (name, fields)) in functions.enumerate() {
            let mut row =
                serde_json::json!({"path": path, "llvm": "22", "exact": true, "name": name});
            let mut header = String::from("path,llvm,exact,name");
            let mut line = format!("{path},22,true,{name}");
            for (field, value) in fields {
                header += &format!(",{field}");
                line += &format!(",{value}");
                row[field] = value.into();
            }
            assert_eq!(rows[index], row);
            assert_eq!([csv[0], csv[index + 1]], [header, line]);
        }
    }
}

#[test]
fn names_stay_text_in_json_and_csv() {
    let rows = irscore("props --format json fixtures/properties/names.ll").rows();
    assert_eq!([&rows[0]["name"], &rows[1]["name"]], ["0", "=it's\"\n\x1b\u{fffd}"]);
    let csv = irscore("props --format csv fixtures/properties/names.ll").success();
    assert!(csv.lines().nth(2).unwrap().contains(r#",true,"'=it's""\x0a\x1b"#), "{csv}");
}

#[test]
fn threads_keep_a_large_modules_functions_in_order() {
    let define = |n| format!("define void @f{n}() {{ {} ret void }}\n", "fence acquire ".repeat(n));
    let scratch = Scratch::with(&[("large.ll", &(0..300).map(define).collect::<String>())]);
    let rows = scratch.irscore("props --set basic --format json --threads 3 large.ll").rows();
    assert!(rows.iter().map(|row| row["TotalInstructionCount"].as_u64().unwrap()).eq(1..=300));
}

#[test]
fn bad_input_is_reported_as_by_score() {
    let scratch = Scratch::with(&[
        ("a.ll", "define i32 @f() { ret i32 %x }"),
        ("b.ll", "define void @g() { ret void }"),
    ]);
    let score = scratch.irscore("score --format json a.ll missing.ll b.ll");
    for command in ["props", "counts"] {
        let run = scratch.irscore(&format!("{command} --format json a.ll missing.ll b.ll"));
        assert_eq!((run.code, &run.stderr), (3, &score.stderr));
        assert_eq!(run.rows()[..2], score.rows()[..2]);
        assert_eq!(run.rows()[2]["path"], "b.ll");

        for format in ["text", "csv"] {
            let run = scratch.irscore(&format!("{command} --format {format} a.ll"));
            assert_eq!((run.code, &*run.stdout), (3, ""));
        }
    }
}

#[test]
fn the_manual_names_every_field() {
    let manual = fs::read_to_string(root().join("docs/properties.md")).unwrap();
    let words: Vec<_> = manual.split(|it: char| !it.is_ascii_alphanumeric()).collect();
    for set in ["detailed", "proposal"] {
        for (field, _) in &recorded_fields("flow", set)[0] {
            let opcode = field.strip_suffix("InstCount").unwrap_or(field);
            assert!(words.contains(&&**field) || words.contains(&opcode), "{field}");
        }
    }
}
