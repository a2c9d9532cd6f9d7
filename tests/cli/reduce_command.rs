//! `irscore reduce --reduce-command` and `--report`, with shell scripts in place of LLVM's tools.

#![cfg(unix)]

use serde_json::{Value, json};

use crate::harness::Scratch;
use crate::reduce::{INPUT, add_program, contents, with_script};

/// The pass `make` turns `udiv` into `urem`, on which `trip` fails if `prime` has run before it.
const OPT: &str = r#"
for word; do case $word in
  -O2) passes='idle,function<x>(make,idle,prime<a;b>,idle,loop(trip<c>)),idle' ;;
  -passes=*) passes=${word#*=} ;;
  *.ll) text=$(cat "$word") ;;
esac; done
case $* in *-print-pipeline-passes*) echo "$passes"; exit ;; esac
for pass in $(echo "$passes" | tr '(),' '   '); do case $pass in
  make) text=$(echo "$text" | sed s/udiv/urem/) ;;
  prime*b*) primed=1 ;;
  trip*) case $primed$text in 1*urem*) echo 'LLVM ERROR: tripped' >&2; exit 1 ;; esac ;;
esac; done
echo "$text""#;

/// It makes `a.ll` of a source, and has a backend that fails on `sdiv` after writing its output.
const CLANG: &str = r#"
case $* in
  *--version*) echo 'clang version 22.1.0' ;;
  *'-###'*) echo ' "clang" "-cc1" "-O2" "-target-cpu" "v3" "-mllvm" "-needless"' >&2 ;;
  *bad.c*) echo 'bad.c:1:1: error: no parse' >&2; exit 1 ;;
  *-emit-llvm*) cat a.ll ;;
  *) for word; do [ "$last" = -o ] && touch "$word"; last=$word; done
     grep -q sdiv $(printf '%s\n' "$@" | grep '\.c$\|\.ll$') || exit 0
     echo 'fatal error: error in backend: no sdiv' >&2; exit 1 ;;
esac"#;

const LLC: &str = r#"
for last; do :; done
case $* in *-mcpu=v3*) grep -q sdiv "$last" && echo 'LLVM ERROR: no sdiv' >&2 && kill -ABRT $$ ;; esac
exit 0"#;

fn with_tools(tools: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(&[("a.ll", INPUT), ("a.c", "sdiv"), ("bad.c", "")]);
    tools.iter().for_each(|(name, script)| add_program(&scratch, name, script));
    scratch
}

/// The command that a reduction ends with. Only the scratch folder's tools can be found.
fn reduced_command(scratch: &Scratch, arguments: &str) -> Value {
    let mut command =
        scratch.command(&format!("reduce --reduce-command --format json {arguments}"));
    let run = crate::harness::Run::of(command.env("PATH", "/nowhere"), b"");
    assert_eq!(run.code, 0, "{run}");
    run.rows()[0]["command"].clone()
}

#[test]
fn a_pipeline_keeps_only_the_passes_that_must_run_together() {
    let scratch = with_tools(&[("opt", OPT)]);
    for goal in ["", "--expect tripped"] {
        assert_eq!(
            reduced_command(
                &scratch,
                &format!("a.ll {goal} -- ./opt -O2 -needless -disable-output")
            ),
            json!(["./opt", "-passes=prime<b>,trip", "-disable-output", "reduced.ll"])
        );
        let result = contents(&scratch, "reduced.ll");
        assert!(result.contains("urem") && !result.contains("sdiv"), "{result}");
    }
}

#[test]
fn a_source_becomes_ir_for_llc_if_that_fails_alike() {
    let arguments = "a.c -- ./clang -O2 -Wall -c a.c -o a.o";
    let scratch = with_tools(&[("clang", CLANG), ("llc", LLC)]);
    assert_eq!(
        reduced_command(&scratch, arguments),
        json!(["./llc", "-mcpu=v3", "-o", "/dev/null", "reduced.ll"])
    );
    add_program(&scratch, "llc", &LLC.replace("no sdiv", "another"));
    assert_eq!(
        reduced_command(&scratch, arguments),
        json!(["./clang", "-c", "reduced.ll", "-o", "a.o"])
    );
    assert!(!scratch.path("a.o").exists());
}

#[test]
fn a_source_that_cannot_become_ir_gets_advice() {
    let scratch = with_tools(&[("clang", CLANG)]);
    for (arguments, code, advice) in [
        ("bad.c --reduce-command", 1, "C-Vise"),
        ("a.c", 2, "--reduce-command"),
        ("a.c --reduce-command --in-place", 2, "replace the source"),
    ] {
        let run = scratch.irscore(&format!("reduce {arguments} -- ./clang -c"));
        assert!(run.code == code && run.stderr.contains(advice), "{run}");
    }
    assert!(!scratch.path("reduced.ll").exists());
}

#[test]
fn an_option_stays_if_the_pattern_would_match_anything_without_it() {
    let scratch =
        with_script(r#"test "$1" = -a || echo 'usage: sdiv'; for last; do :; done; cat "$last""#);
    let command = reduced_command(&scratch, "a.ll --expect sdiv -- ./check -a -b");
    assert_eq!(command, json!(["./check", "-a", "reduced.ll"]));
}

#[test]
fn nothing_breaks_out_of_the_fences_of_a_report() {
    let llc = r#"test "$1" = --version && echo '  LLVM version 22.1.2' && exit
                 grep -q '````' "$1" && printf '```\nerror: \033[2J\n' && exit 1; exit 0"#;
    let scratch = with_tools(&[("llc", llc)]);
    scratch.write("a.ll", "declare void @\"````\"()");
    assert_eq!(scratch.irscore("reduce a.ll --report bug.md -- ./llc").code, 0);
    assert_eq!(
        contents(&scratch, "bug.md"),
        "### Version\n\n```text\nLLVM version 22.1.2\n```\n\n\
         ### Command\n\n```sh\n./llc reduced.ll\n```\n\n\
         ### Output (exit code 1)\n\n````text\n```\nerror: \\x1b[2J\n````\n\n\
         ### Module\n\n`````llvm\n; RUN: llc %s\n\ndeclare void @\"````\"()\n`````\n"
    );
}
