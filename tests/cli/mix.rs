//! `irscore mix`, against what llvm-remarkutil printed for the same files.

use std::cmp::Reverse;
use std::fs;

use serde_json::json;

use crate::harness::{Run, Scratch, command, irscore, root};

const HEADER: &str = "Instruction Count\n----------- -----\n";
const MODULE: &str = "fixtures/remarks/sources/mix.ll";

fn fixture(name: &str) -> Vec<u8> {
    fs::read(root().join("fixtures/remarks").join(name)).unwrap()
}

/// A recorded table with its ties, which LLVM leaves in hash order, put in order of name.
fn recorded(name: &str) -> String {
    let table = String::from_utf8(fixture(name)).unwrap();
    let mut lines: Vec<_> = table.split_inclusive('\n').collect();
    let heading = if name.ends_with(".csv") { 1 } else { 2 };
    lines[heading..].sort_by_key(|row| {
        let (name, count) = row.split_once([' ', ',']).unwrap();
        (Reverse(count.trim().parse::<u64>().unwrap()), name)
    });
    lines.concat()
}

fn remark(arguments: &[&str]) -> String {
    let head = "--- !Analysis\nPass: asm-printer\nName: InstructionMix\nFunction: f\nArgs:\n";
    arguments.iter().fold(head.into(), |text, argument| format!("{text}  - {argument}\n"))
}

fn piped(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    Run::of(&mut command(arguments), input.as_ref())
}

#[test]
fn prints_what_llvm_remarkutil_prints() {
    for target in ["x86_64", "aarch64", "riscv64"] {
        for format in ["yaml", "bitstream"] {
            for (options, expected) in [
                ("", "all.txt"),
                ("--filter= --rfilter= --report_style=human -o -", "all.txt"),
                ("--filter=sum_calls", "filter.txt"),
                (&format!("-filter=sum_calls -parser={format}"), "filter.txt"),
                ("--rfilter=^sum_(squares|calls)$ --report_style=csv", "rfilter.csv"),
            ] {
                let run = irscore(&format!("mix {options} fixtures/remarks/mix/{target}.{format}"));
                assert_eq!(run.success(), recorded(&format!("mix/{target}.{expected}")));
            }
        }
    }
}

#[test]
fn standard_input_is_the_default() {
    for name in ["mix/aarch64.yaml", "mix/aarch64.bitstream", "read/aarch64.21.bitstream"] {
        assert_eq!(piped("mix", fixture(name)).success(), recorded("mix/aarch64.all.txt"));
    }
    let late = [b"\n".repeat(10_000), fixture("mix/aarch64.yaml")].concat();
    assert_eq!(piped("mix", late).success(), recorded("mix/aarch64.all.txt"));
}

#[test]
fn columns_widen_for_long_names_and_64_bit_sums() {
    let input = remark(&["INST_a: '4294967295'", "INST_a: '1'", "INST_vcvttps2udqs: '7'"]);
    let expected = "\
Instruction  Count
-----------  -----
a             4294967296
vcvttps2udqs           7
";
    assert_eq!(piped("mix", input).success(), expected);
}

#[test]
fn only_llvm_s_csv_leaves_names_unguarded() {
    let input = remark(&["'INST_@': '2'", r#""INST_\e,": '1'"#]);
    let table = |options| piped(options, &input).success();
    assert_eq!(table("mix --report_style=csv"), "Instruction,Count\n@,2\n\\x1b,,1\n");
    assert_eq!(table("mix --format csv"), "Instruction,Count\n'@,2\n\"\\x1b,\",1\n");
    let instructions = json!([{"name": "@", "count": 2}, {"name": "\x1b,", "count": 1}]);
    assert_eq!(
        piped("mix --format json", &input).rows(),
        [json!({"path": "-", "source": "remarks", "total": 3, "instructions": instructions})]
    );
}

#[test]
fn an_empty_table_says_how_to_fill_it() {
    for input in [Vec::new(), fixture("read/clang.22.yaml")] {
        let run = piped("mix", input);
        assert!(run.code == 0 && run.stdout == HEADER, "{run}");
        assert!(run.stderr.contains("-pass-remarks-filter=asm-printer"), "{run}");
    }
    assert_eq!(piped("mix --filter=sum", fixture("mix/x86_64.yaml")).success(), HEADER);
    assert!(piped("mix", remark(&["INST_: '9'"])).stderr.contains("only when they write assembly"));
}

#[test]
fn a_failure_exits_with_1_and_spares_the_output_file() {
    let good = remark(&["INST_ret: '1'"]);
    let bad = format!("{good}--- !Passed\nPass: 'open\n");
    let scratch = Scratch::with(&[("good", &good), ("bad", &bad), ("out", "earlier")]);
    scratch.write("no-table", fixture("read/no-table.21.bitstream"));
    for (arguments, complaint) in [
        ("bad", "bad:8:7: unterminated quote\n  |\n8 | Pass: 'open\n"),
        ("no-table", "the string table is missing"),
        ("missing", "missing: No such file or directory"),
        ("good --parser=bitstream", "expected the magic number 'RMRK'"),
        ("good --rfilter=(", "invalid argument '--rfilter=(': parentheses not balanced"),
        ("good --filter=f --rfilter=f", "conflicting arguments: --filter and --rfilter"),
    ] {
        for destination in ["-", "out", "new"] {
            let run = scratch.irscore(&format!("mix {arguments} -o {destination}"));
            assert!(
                run.code == 1 && run.stdout.is_empty() && run.stderr.contains(complaint),
                "{run}"
            );
        }
        assert_eq!(fs::read(scratch.path("out")).unwrap(), b"earlier");
        assert!(!scratch.path("new").exists());
    }
    assert_eq!(scratch.irscore("mix bad --format json").rows()[0]["error"]["line"], 8);
    assert_eq!(scratch.irscore("mix good -o absent/out").code, 1);
}

#[test]
fn the_output_file_is_made_or_replaced_but_is_never_the_input() {
    let good = remark(&["INST_ret: '1'"]);
    let scratch = Scratch::with(&[("good", &good), ("old", &"long ".repeat(100))]);
    for name in ["old", "new"] {
        assert_eq!(scratch.irscore(&format!("mix good -o {name}")).success(), "");
        let written = fs::read_to_string(scratch.path(name)).unwrap();
        assert_eq!(written, format!("{HEADER}ret          1\n"));
    }
    assert_eq!(scratch.irscore("mix good -o ./good").code, 2);
    assert_eq!(fs::read_to_string(scratch.path("good")).unwrap(), good);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 3);
}

#[test]
fn ir_gives_its_opcodes() {
    let expected = "Instruction,Count\nadd,3\nret,3\nbr,2\ncall,2\nphi,2\n\
                    getelementptr,1\nicmp,1\nload,1\nmul,1\nsdiv,1\n";
    assert_eq!(irscore(&format!("mix {MODULE} --report_style=csv")).success(), expected);
    assert_eq!(piped("mix --report_style=csv", fixture("sources/mix.ll")).success(), expected);

    let halve = format!("{HEADER}ret          1\nsdiv         1\n");
    assert_eq!(irscore(&format!("mix {MODULE} --filter=halve")).success(), halve);
    assert_eq!(irscore(&format!("mix {MODULE} --rfilter=^h")).success(), halve);
    let row = &irscore(&format!("mix {MODULE} --format json")).rows()[0];
    assert_eq!((&row["source"], &row["total"]), (&json!("ir"), &json!(17)));
}

#[test]
fn bad_ir_fails_as_it_does_for_score() {
    let scratch = Scratch::with(&[("bad.ll", "define i32 @f() { ret i32 %x }")]);
    scratch.write("a.bc", b"BC\xC0\xDE\0\0\0\0");
    for (name, code) in [("bad.ll", 3), ("a.bc", 3), ("missing.ll", 2)] {
        for format in ["text", "json"] {
            let [mix, score] = ["mix", "score"]
                .map(|command| scratch.irscore(&format!("{command} {name} --format {format}")));
            assert_eq!((mix.code, mix.stdout, mix.stderr), (code, score.stdout, score.stderr));
        }
    }
}

#[test]
fn a_giant_name_widens_only_its_own_row() {
    let giant = "a".repeat(1000);
    let input = remark(&[&format!("INST_{giant}: '2'"), "INST_ret: '1'"]);
    assert_eq!(piped("mix", input).success(), format!("{HEADER}{giant}  2\nret          1\n"));
}
