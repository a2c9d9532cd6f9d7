//! The examples in the manual print what they show.
//!
//! In a `console` block, each `$ irscore`, `$ echo` or `$ cargo run -q --` line is run by the shell,
//! in a directory that has the checkout's `fixtures`. A line of `...` stands for any lines.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::harness::{Run, Scratch, root};

/// The commands of a page, each with the lines that follow it.
fn examples(page: &str) -> Vec<(String, Vec<&str>)> {
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let mut examples: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in blocks.flat_map(str::lines) {
        match line.strip_prefix("$ ") {
            Some(command) => examples.push((command, Vec::new())),
            None => examples.last_mut().expect("a block starts with a command").1.push(line),
        }
    }
    let ours = examples
        .into_iter()
        .map(|(line, shown)| (line.replace("cargo run -q -- ", "irscore "), shown));
    ours.filter(|(line, _)| line.starts_with("irscore ") || line.starts_with("echo ")).collect()
}

fn agrees(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| agrees(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && agrees(rest, &printed[1..]),
    }
}

fn check(name: &str) {
    let page = fs::read_to_string(root().join(name)).unwrap();
    let scratch = Scratch::with(&[]);
    std::os::unix::fs::symlink(root().join("fixtures"), scratch.path("fixtures")).unwrap();
    let built = Path::new(env!("CARGO_BIN_EXE_irscore")).parent().unwrap();
    let path = format!("{}:{}", built.display(), env::var("PATH").unwrap());

    let examples = examples(&page);
    assert!(!examples.is_empty(), "{name} has no example");
    for (line, shown) in examples {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {line}")]).current_dir(scratch.path("."));
        let printed = Run::of(shell.env_clear().env("PATH", &path), b"").stdout;
        let lines: Vec<_> = printed.lines().collect();
        assert!(agrees(&shown, &lines), "{name} differs from:\n$ {line}\n{printed}");
    }
}

#[test]
fn readme() {
    check("README.md");
}

#[test]
fn command_line_page() {
    check("docs/cli.md");
}

#[test]
fn reading_page() {
    check("docs/reading.md");
}

#[test]
fn running_page() {
    check("docs/run.md");
}

#[test]
fn bitcode_page() {
    check("docs/bitcode.md");
}

#[test]
fn properties_page() {
    check("docs/properties.md");
}

#[test]
fn passes_page() {
    check("docs/passes.md");
}

#[test]
fn machine_ir_page() {
    check("docs/mir.md");
}
