//! An option works wherever it makes sense, and is never passed over in silence.

use serde_json::{Value, json};

use crate::harness::{Scratch, irscore};
use crate::modules::{ADD, BEFORE, RETURN};

#[test]
fn an_option_without_effect_gets_a_warning() {
    let log = "series --log fixtures/logs/version-1.jsonl";
    for (line, option) in [
        (format!("score --total {BEFORE}"), "--top=1"),
        (format!("score --total {BEFORE}"), "--function=x"),
        (format!("score {BEFORE}"), "--glob=*.ll"),
        (format!("test {BEFORE} -gt 1"), "--fine"),
        (format!("props --set basic {BEFORE}"), "--big-block=1"),
        (format!("series {BEFORE} --plot -"), "--format=json"),
        (log.into(), "--llvm=19"),
        ("mix fixtures/remarks/mix/x86_64.yaml".into(), "--strict"),
    ] {
        let run = irscore(&format!("{line} {option}"));
        let warning = format!("irscore: warning: {} has no", option.split('=').next().unwrap());
        assert!(run.code == 0 && run.stderr.starts_with(&warning), "{run}");
        assert_eq!(run.stdout, irscore(&line).success());
    }
}

#[test]
fn a_filter_that_matches_nothing_gets_a_warning() {
    let diff = format!("diff {BEFORE}");
    let lines =
        ["score", "explain", "props", "counts", "mix", &diff].map(|it| format!("{it} {BEFORE}"));
    for line in lines.into_iter().chain(["remarks fixtures/remarks/mix/x86_64.yaml".into()]) {
        let run = irscore(&format!("{line} --function nowhere"));
        assert_eq!(
            (run.code, &*run.stderr),
            (0, "irscore: warning: no function matches --function\n")
        );
        irscore(&format!("{line} --function .")).success();
    }
}

#[test]
fn props_and_counts_rank_functions_by_their_instructions() {
    let module = format!("{}{}", RETURN.replace("@f", "@short"), ADD.replace("@f", "@long"));
    let scratch = Scratch::with(&[("a.ll", &module)]);
    for command in ["props", "counts"] {
        let names = |options| -> Value {
            let rows = scratch.irscore(&format!("{command} a.ll --format json {options}")).rows();
            rows.iter().map(|row| row["name"].clone()).collect()
        };
        assert_eq!(names("--top 1"), json!(["long"]));
        assert_eq!(names("--top 2"), json!(["short", "long"]));
        assert_eq!(names("--sort score"), json!(["long", "short"]));
    }
}

#[test]
fn mix_takes_a_function_and_a_top() {
    for file in ["fixtures/remarks/mix/x86_64.yaml", "fixtures/remarks/sources/mix.ll"] {
        let mix = |options| irscore(&format!("mix {file} --format csv {options}")).success();
        assert_eq!(mix("--function ^sum_c"), mix("--filter=sum_calls"));
        assert!(mix("--top 2").lines().eq(mix("").lines().take(3)));
    }
}

#[test]
fn a_glob_picks_a_directory_s_files_by_name_or_by_path() {
    let scratch = Scratch::with(&[("d/a.ll", ADD), ("d/b.ir", ADD), ("d/sub/c.ir", RETURN)]);
    let listed = |globs| scratch.irscore(&format!("score --total d {globs}")).success();
    assert_eq!(listed("--glob *.ir"), "22\td/b.ir\n4\td/sub/c.ir\n");
    assert_eq!(listed("--glob sub/* --glob a.*"), "22\td/a.ll\n4\td/sub/c.ir\n");
    assert_eq!(scratch.irscore("score d --glob *.c").code, 2);
}

#[test]
fn remarks_takes_a_directory() {
    let remark = |pass| format!("--- !Passed\nPass: {pass}\nName: n\nFunction: f\n...\n");
    let scratch = Scratch::with(&[
        ("build/a.opt.yaml", &remark("inline")),
        ("build/sub/b.opt.yaml", &remark("inline")),
        ("build/config.yaml", "jobs: 4\n"),
        ("llc/a.yaml", &remark("regalloc")),
    ]);
    let counted = scratch.irscore("remarks build llc --count-by pass --format csv").success();
    assert_eq!(counted, "pass,count\ninline,2\nregalloc,1\n");
}
