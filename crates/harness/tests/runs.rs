//! Runs of shell scripts.

#![cfg(unix)]

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use irscore_harness::{Command, Ending, Error, Run, Runner};

fn shell(script: &str) -> Command {
    Command::new("sh", ["-c", script, "sh"])
}

fn run(script: &str) -> Run {
    Runner::default().run(&shell(script), "a.ll", b"text").unwrap()
}

#[test]
fn both_streams_are_heard_whole_and_apart() {
    let run = run(r#"cat "$1"; echo "$1" >/dev/stderr; echo two >/dev/stderr; exit 3"#);
    assert_eq!((run.ending, &*run.stdout), (Ending::Code(3), &b"text"[..]));
    assert_eq!(run.output(), "text\na.ll\ntwo\n");
}

#[test]
fn long_output_loses_nothing() {
    assert_eq!(run("head -c 9000000 /dev/zero").stdout.len(), 9_000_000);
}

#[test]
fn a_test_leaves_no_file_and_no_core() {
    let output = run(r#"touch "$TMPDIR/left" && ulimit -c && printf %s "$TMPDIR""#).output();
    let folder = output.strip_prefix("0\n").unwrap();
    assert!(folder.contains("irscore-") && !Path::new(folder).exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_test_leaves_no_process_even_in_another_group() {
    let output = run(r#"
        sleep 60 & echo $!
        timeout 60 sh -c 'echo $$; touch "$TMPDIR/up"; exec sleep 60' &
        until [ -e "$TMPDIR/up" ]; do sleep 0.01; done"#)
    .output();
    assert_eq!(output.lines().count(), 2);
    assert!(output.lines().all(|id| !Path::new("/proc").join(id).exists()));
}

#[test]
fn a_run_ends_at_its_timeout_or_when_it_is_cancelled() {
    let runner = Runner { timeout: Some(Duration::from_millis(50)), ..Runner::default() };
    let endless = shell("exec >&- 2>&-; sleep 600");
    assert_eq!(runner.run(&endless, "a", b"").unwrap().ending, Ending::TimedOut);
    let cancelled = Runner::default().run_unless(&AtomicBool::new(true), &endless, "a", b"");
    assert!(matches!(cancelled, Err(Error::Interrupted)));
}
