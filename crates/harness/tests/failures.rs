//! Failures, read from what real tools printed.

use std::time::Duration;

use irscore_harness::{Ending, Failure, Kind, Run};

fn sample(name: &str) -> String {
    let path = format!("{}/fixtures/failures/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

fn of_streams(stdout: &str, stderr: &str) -> Failure {
    let (stdout, stderr) = (stdout.into(), stderr.into());
    Failure::of(&Run { ending: Ending::Code(1), stdout, stderr, time: Duration::ZERO }).unwrap()
}

fn failure(stderr: &str) -> Failure {
    of_streams("", stderr)
}

/// The parts after the ending.
fn held(failure: &Failure) -> String {
    let parts = failure.parts().into_iter().skip(1).map(|(name, it)| format!("{name}: {it}"));
    parts.collect::<Vec<_>>().join(" | ")
}

#[test]
fn every_release_and_every_driver_reports_one_fatal_error_alike() {
    let message = "fatal error: Cannot select: intrinsic %llvm.x86.sse42.crc32.32.32";
    for tool in ["16", "17", "18", "19", "20", "21", "22", "23", "clang-22", "clang-23"] {
        let held = held(&failure(&sample(&format!("select-{tool}"))));
        assert_eq!(held, format!("{message} | pass: X86 DAG->DAG Instruction Selection"));
    }
    assert_eq!(held(&failure(&sample("select-rustc"))), message);
}

#[test]
fn each_kind_of_report_has_its_parts() {
    let segfault = "pass: Live Variable Analysis | in: llvm::LiveVariables::HandleVirtRegUse \
                    | called from: llvm::LiveVariables::runOnInstr";
    for (name, parts) in [
        ("segfault-22", segfault),
        ("segfault-symbols-22", segfault),
        (
            "segfault-clang-22",
            "pass: Peephole Optimizations | in: libLLVM.so.22.1, at an address that ends in a16 \
             | called from: libLLVM.so.22.1, at an address that ends in 786",
        ),
        (
            "assertion",
            "assertion: bits < 64 && \"Cannot widen past 64 bits\" | place: bugs.cpp:8 | in: widen \
             | called from: main",
        ),
        (
            "unreachable",
            "unreachable: Unknown operator | place: bugs.cpp:12 \
             | in: libLLVM.so.22.1, at an address that ends in 1b0 \
             | called from: tool, at an address that ends in 209",
        ),
        ("verifier-22", "verifier: Aliasee cannot be NULL! | pass: TriggerVerifierErrorPass"),
        ("verifier-23", "verifier: Aliasee cannot be NULL! | pass: verify"),
        ("machine-22", "machine code: Using an undefined physical register"),
        (
            "address-sanitizer",
            "sanitizer: AddressSanitizer: heap-use-after-free | in: peek | called from: main",
        ),
        (
            "undefined-sanitizer",
            "sanitizer: shift exponent 40 is too large for 32-bit type 'int' | place: asan.c:3",
        ),
        (
            "panic",
            "panic: index out of bounds: the len is 1 but the index is 3 | place: lower.rs:1",
        ),
        ("rustc-ice", "panic: mismatched types"),
        (
            "rustc-overflow",
            "in: librustc_driver-6108105cd7e839cf.so, at an address that ends in af4",
        ),
        ("unread-16", "error: expected ')' at end of argument list"),
    ] {
        assert_eq!(held(&failure(&sample(name))), parts, "{name}");
    }
    assert_eq!(failure(&sample("unread-16")).kind(), Some(Kind::Unreadable));
    assert_eq!(failure(&sample("parser-clang-22")).kind(), None);
}

#[test]
fn other_c_libraries_word_an_assertion_in_their_own_ways() {
    for line in [
        "Assertion failed: x > 1, function f, file /src/lib/a.cpp, line 7.",
        r"Assertion failed: x > 1, file C:\src\lib\a.cpp, line 7",
        "Assertion failed: x > 1 (/src/lib/a.cpp: f: 7)",
    ] {
        assert_eq!(held(&failure(line)), "assertion: x > 1 | place: lib/a.cpp:7");
    }
}

/// Whether the sample is the same failure with `old` replaced by `new`.
fn survives(name: &str, old: &str, new: &str) -> bool {
    let text = sample(name);
    assert!(text.contains(old), "{name} lacks {old}");
    failure(&text).is_repeated_by(&failure(&text.replace(old, new)))
}

#[test]
fn what_comes_from_the_module_or_the_run_may_change() {
    for (name, old, new) in [
        ("segfault-22", "@guarded", "@f0"),
        ("segfault-22", "runOnBlock", "runOnRegion"),
        ("segfault-clang-22", "0x00007f23", "0x00007e99"),
        ("node-16", "0x556cfc0ce", "0x61"),
        ("diagnostic-22", "mean i32 (i32, i32)", "f0 void ()"),
        ("diagnostic-22", "error: <", "error: another\nerror: <"),
        ("verifier-22", "@__bad_alias", "@g0"),
        ("machine-22", "*** Bad", "*** Bad machine code: Another ***\n*** Bad"),
        ("panic", "(15452)", "(7)"),
        ("panic", "index is 3", "index is 12"),
        ("crash-opt-23", "function\" on", "function<quickly>\" on"),
    ] {
        assert!(survives(name, old, new), "{name}: {old}");
    }
}

#[test]
fn any_other_change_is_another_failure() {
    for (name, old, new) in [
        ("segfault-22", "HandleVirtRegUse", "HandleVirtRegDef"),
        ("segfault-22", "runOnInstr", "analyze"),
        ("segfault-22", "Stack dump:", "error: first\nStack dump:"),
        ("segfault-clang-22", "Peephole Optimizations", "Machine Sinking"),
        ("segfault-clang-22", "ba23fa16", "ba23fb16"),
        ("node-16", "= sdiv", "= srem"),
        ("assertion", "64", "32"),
        ("assertion", "widen(int) +", "narrow(int) +"),
        ("unreachable", "cpp:12", "cpp:13"),
        ("verifier-23", "Aliasee cannot be NULL", "Alias must point to a definition"),
        ("machine-22", "physical", "virtual"),
        ("address-sanitizer", "in peek", "in poke"),
        ("panic", "lower.rs:1:", "lower.rs:2:"),
        ("rustc-ice", "mismatched types", "no such field"),
    ] {
        assert!(!survives(name, old, new), "{name}: {old}");
    }
}

#[test]
fn an_overflow_of_the_stack_is_known_by_its_recursion() {
    let overflow = |top: usize, cycle: [&str; 2]| {
        let frame =
            |it: usize| format!("{it} opt 0x00005500001000 {}() + 8\n", cycle[(it + top) % 2]);
        failure(&(0..256).map(frame).collect::<String>())
    };
    assert!(overflow(0, ["fold", "visit"]).is_repeated_by(&overflow(1, ["fold", "visit"])));
    assert!(!overflow(0, ["fold", "visit"]).is_repeated_by(&overflow(0, ["sink", "visit"])));
}

#[test]
fn standard_output_counts_only_where_standard_error_tells_nothing() {
    assert_eq!(held(&of_streams(".asciz \"LLVM ERROR: a\"", "error: b")), "error: b");
    assert_eq!(held(&of_streams("LLVM ERROR: a", "done")), "fatal error: a");
}

#[test]
fn parts_that_differ_between_two_runs_on_one_input_are_let_go() {
    let text = sample("segfault-22");
    let mut crash = failure(&text);
    crash.settle(&failure(&text.replace("runOnInstr", "analyze")));
    assert!(held(&crash).ends_with("HandleVirtRegUse"));

    let mut unknown = failure("see log.xKq");
    assert!(!unknown.is_repeated_by(&failure("see log.bTe")));
    unknown.settle(&failure("see log.bTe"));
    assert!(unknown.is_repeated_by(&failure("see log.mWa")));
}

#[test]
fn another_tool_must_have_some_part_in_common() {
    let is_like = |one, other| failure(&sample(one)).is_like(&failure(&sample(other)));
    assert!(
        is_like("select-clang-22", "select-16") && is_like("segfault-22", "segfault-symbols-22")
    );
    assert!(!is_like("segfault-clang-22", "segfault-22") && !is_like("select-clang-22", "node-16"));
    assert!(!failure("").is_like(&failure("")));
}
