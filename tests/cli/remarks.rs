//! `irscore remarks`.

use serde_json::json;

use crate::harness::{Run, Scratch, command, irscore, root};

const FIRST: &str = "\
--- !Passed
Pass: inline
Name: Inlined
DebugLoc: { File: a.cpp, Line: 3, Column: 12 }
Function: _ZN5shape4areaEii
Hotness: 30
Args:
  - Callee: _Z6squarei
    DebugLoc: { File: b.h, Line: 1, Column: 0 }
  - String: ' inlined'
--- !AnalysisFPCommute
Pass: loop-vectorize
Name: CantReorderFPOps
Function: main
Args:
  - String: \"=two\\nlines\\e[2J\\n\"
";

const SECOND: &str = "\
--- !Missed
Pass: inline
Name: TooCostly
DebugLoc: { File: c.c, Line: 9, Column: 1 }
Function: main
Hotness: 5000000000
Args:
  - String: too costly
";

const INLINED: &str = "a.cpp:3:12: passed: square(int) inlined \
                       [inline/Inlined in shape::area(int, int), hotness 30]\n";
const REORDER: &str = "<unknown>:0:0: analysis-fp-commute: =two; lines\\x1b[2J \
                       [loop-vectorize/CantReorderFPOps in main]\n";
const COSTLY: &str = "c.c:9:1: missed: too costly [inline/TooCostly in main, hotness 5000000000]\n";

fn remarks(arguments: &str) -> Run {
    let bad = format!("{SECOND}--- !Missed\nPas: x\n");
    Scratch::with(&[("1", FIRST), ("2", SECOND), ("bad", &bad)])
        .irscore(&format!("remarks {arguments}"))
}

#[test]
fn filters_and_orders_choose_the_lines() {
    for (options, expected) in [
        ("", &[INLINED, REORDER, COSTLY][..]),
        ("--pass ^inline$", &[INLINED, COSTLY]),
        ("--name Cost", &[COSTLY]),
        ("--function shape::area", &[INLINED]),
        ("--function ^_ZN", &[INLINED]),
        ("--type missed,AnalysisFPCommute", &[REORDER, COSTLY]),
        ("--type analysis", &[]),
        ("--pass inline --function main", &[COSTLY]),
        ("--top 2", &[INLINED, REORDER]),
        ("--sort hotness", &[COSTLY, INLINED, REORDER]),
        ("1 1 --sort hotness --top 1", &[COSTLY]),
    ] {
        assert_eq!(remarks(&format!("1 2 {options}")).success(), expected.concat(), "{options}");
    }
    assert!(remarks("1 --no-demangle").success().contains("_Z6squarei inlined"));
}

#[test]
fn json_has_a_row_a_remark_with_exact_strings() {
    let rows = remarks("1 --format json").rows();
    let callee = json!({"file": "b.h", "line": 1, "column": 0});
    let first = json!({
        "path": "1", "type": "passed", "pass": "inline", "name": "Inlined",
        "function": "_ZN5shape4areaEii", "location": {"file": "a.cpp", "line": 3, "column": 12},
        "hotness": 30, "message": "_Z6squarei inlined",
        "args": [
            {"key": "Callee", "value": "_Z6squarei", "location": callee},
            {"key": "String", "value": " inlined"},
        ],
    });
    assert_eq!(rows[0], first);
    assert_eq!(rows[1]["message"], "=two\nlines\x1b[2J\n");
    assert!(rows[1]["location"].is_null() && rows[1]["hotness"].is_null());
}

#[test]
fn csv_keeps_text_as_text() {
    let header = "path,type,pass,name,function,file,line,column,hotness,message\n";
    let rows = "1,passed,inline,Inlined,_ZN5shape4areaEii,a.cpp,3,12,30,_Z6squarei inlined\n\
        1,analysis-fp-commute,loop-vectorize,CantReorderFPOps,main,,,,,\"'=two; lines\\x1b[2J\"\n";
    assert_eq!(remarks("1 --format csv").success(), format!("{header}{rows}"));
    assert_eq!(remarks("1 --format csv --pass none").success(), header);
}

#[test]
fn counts_descend_with_ties_by_key() {
    for (group, expected) in [
        ("pass", "pass,count\ninline,2\nloop-vectorize,1\n"),
        ("name --top 2", "name,count\nCantReorderFPOps,1\nInlined,1\n"),
        ("function", "function,count\nmain,2\n_ZN5shape4areaEii,1\n"),
        ("file", "file,count\n,1\na.cpp,1\nc.c,1\n"),
        ("type --pass inline", "type,count\nmissed,1\npassed,1\n"),
    ] {
        assert_eq!(remarks(&format!("1 2 --format csv --count-by {group}")).success(), expected);
    }
    let table = "\
count  share  function
    2  66.7%  main
    1  33.3%  shape::area(int, int)
    3         total
";
    assert_eq!(remarks("1 2 --count-by function").success(), table);
    let rows = remarks("2 --count-by pass --format json").rows();
    assert_eq!(rows, [json!({"pass": "inline", "count": 1})]);
}

#[test]
fn a_bad_input_prints_nothing_and_does_not_stop_the_rest() {
    let run = remarks("bad missing 2");
    assert_eq!((run.code, &run.stdout[..]), (3, COSTLY), "{run}");
    assert!(run.stderr.starts_with("bad:10:1: unknown key"), "{run}");
    assert!(run.stderr.contains("missing: No such file"), "{run}");

    for options in ["--format csv", "--count-by pass", "--sort hotness"] {
        assert_eq!(remarks(&format!("bad {options}")).stdout, "");
    }
    let rows = remarks("bad 2 --format json").rows();
    assert_eq!((&rows[0]["error"]["kind"], &rows[1]["path"]), (&json!("malformed"), &json!("2")));
    assert_eq!(remarks("missing").code, 2);
    assert_eq!(irscore("remarks fixtures/remarks/read/no-table.21.bitstream").code, 4);
}

#[test]
fn pipes_and_bitstreams_read_as_files_of_yaml_do() {
    assert_eq!(Run::of(&mut command("remarks -"), SECOND.as_bytes()).success(), COSTLY);
    let [yaml, bitstream] = ["yaml", "bitstream"].map(|format| {
        irscore(&format!("remarks fixtures/remarks/read/clang.22.{format}")).success()
    });
    assert!(yaml.starts_with("sum.c:7:14: passed: 'square' inlined into 'sum_squares'"), "{yaml}");
    assert_eq!(yaml, bitstream);
}

#[test]
fn a_section_leads_to_the_file_that_it_names() {
    let folder = root().join("fixtures/remarks/sections");
    for name in ["remarks", "mix"] {
        let [section, file] = [".section", ""].map(|ending| {
            let mut command = command(&format!("{name} plain.22.yaml{ending}"));
            Run::of(command.current_dir(&folder), b"")
        });
        assert_eq!((section.code, section.stdout), (0, file.stdout));
    }
}
