//! Compiles C clients against the headers, links them to the libraries and runs them.

#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use c_harness::{Linkage, compile};

const LIBRARY: &str = "irscore_remarks_c";

static SHARED_CLIENT: LazyLock<Command> =
    LazyLock::new(|| compile("tests/current.c", LIBRARY, Linkage::Shared));

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/remarks")
}

fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn in_fixtures(client: &Command) -> Command {
    let mut command = Command::new(client.get_program());
    command.current_dir(fixtures());
    command
}

fn assert_prints_as_with_llvm(client: &Command) {
    // LLVM underlines a bad scalar with `^~~~`, where this library has the `^` alone.
    let recorded = fs::read_to_string(fixtures().join("c/llvm.txt")).unwrap().replace('~', "");
    let files = recorded.lines().filter_map(|line| line.strip_prefix("== "));
    assert_eq!(stdout_of(in_fixtures(client).args(files)), recorded);
}

#[test]
fn static_library_stands_in_for_llvm() {
    assert_prints_as_with_llvm(&compile("tests/current.c", LIBRARY, Linkage::Static));
}

#[test]
fn shared_library_stands_in_for_llvm() {
    assert_prints_as_with_llvm(&SHARED_CLIENT);
}

#[test]
fn reads_what_llvm_writes_and_then_refuses() {
    let printed = stdout_of(in_fixtures(&SHARED_CLIENT).args([
        "read/strings.22.yaml",
        "read/aarch64.21.bitstream",
        "read/no-table.21.bitstream",
    ]));
    for expected in [
        "<it''s \"odd\"> hotness 5000000000",
        "<AnnotationSummary> <> hotness 0 <b.c>:9:0",
        "<InstructionMix> <sum_squares>",
        "the string table is missing: LLVM 21",
    ] {
        assert!(printed.contains(expected), "no {expected:?} in:\n{printed}");
    }
}

#[test]
fn original_api_shows_entries_as_structs() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let files = [
        (
            "original.yaml",
            "--- !Custom\nPass: p\nName: n\nFunction: f\nHotness: 5000000000\n\
             --- !Missed\nPass: inline\nName: NoDefinition\nFunction: main\nHotness: 4\n\
             DebugLoc: { File: a.c, Line: 3, Column: 12 }\n\
             Args:\n  - String: 'it''s '\n  - Callee: g\n    DebugLoc: { File: b.c, Line: 1, Column: 0 }\n\
             ---\nPass: p\nName: n\nFunction: f\n",
        ),
        ("empty.yaml", ""),
        ("blank.yaml", "\n\n"),
    ];
    let mut client = compile("tests/original.c", LIBRARY, Linkage::Shared);
    for (name, text) in files {
        fs::write(folder.join(name), text).unwrap();
        client.arg(name);
    }
    let expected = "\
== original.yaml
tag <!Custom> <p> <n> <f> hotness 4294967295
tag <!Missed> <inline> <NoDefinition> <main> hotness 4 <a.c>:3:12
 <String> <it''s >
 <Callee> <g> <b.c>:1:0
YAML:17:1: error: Type, Pass, Name or Function missing.

Pass: p
^


== empty.yaml
== blank.yaml
YAML:1:1: error: document root is not of mapping type.


^


";
    assert_eq!(stdout_of(client.current_dir(folder)), expected);
}

#[test]
fn a_section_is_followed() {
    let mut client = in_fixtures(&SHARED_CLIENT);
    client.current_dir(fixtures().join("sections"));
    let sections = ["plain.21.bitstream.section", "plain.22.bitstream.section"];
    let printed = stdout_of(client.args(sections));
    assert_eq!(printed.matches("<StackSize> <sum_calls>").count(), 2, "{printed}");
}
