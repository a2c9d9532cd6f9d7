//! Deep, long and vast input is scored or refused, on a small stack.
//!
//! How cost grows with the input is for the benchmarks to show.

use std::thread;

use irscore::ErrorKind::{self, Malformed, Unsupported};
use irscore::Options;

use crate::fixtures::assert_no_faults;

/// An eighth of the stack that Rust gives a new thread.
const STACK: usize = 256 << 10;
/// Far more links than the stack has room for frames.
const LONG: u64 = 30_000;

fn outcome(source: &str) -> Result<u64, ErrorKind> {
    let score = || match irscore::score(source.as_bytes(), &Options::new()) {
        Ok(report) => Ok(report.score()),
        Err(error) => {
            assert!(error.to_string().len() < 1000, "the message quotes too much");
            Err(error.kind())
        }
    };
    let small = thread::Builder::new().stack_size(STACK);
    thread::scope(|scope| small.spawn_scoped(scope, score).unwrap().join().unwrap())
}

fn assert_outcomes<S: AsRef<str>>(cases: impl IntoIterator<Item = (S, Result<u64, ErrorKind>)>) {
    let faults = cases.into_iter().filter_map(|(source, expected)| {
        let (source, found) = (source.as_ref(), outcome(source.as_ref()));
        let size = source.len();
        (found != expected)
            .then(|| format!("{source:.80}, {size} bytes: {found:?}, not {expected:?}"))
    });
    assert_no_faults(&faults.collect::<Vec<_>>());
}

fn times(text: &str) -> String {
    text.repeat(LONG as usize)
}

/// Joins `link(n, n + 1)` for each `n` below [`LONG`].
fn chain(link: impl Fn(u64, u64) -> String) -> String {
    (0..LONG).map(|n| link(n, n + 1)).collect()
}

/// Each way to nest: what comes before, opens a level, is innermost, closes a level and comes
/// after, and then the score.
const NESTS: [([&str; 5], u64); 10] = [
    (["@g = external global ", "[1 x ", "i8", "]", ""], 1),
    (["@g = external global ", "{", "i8", "}", ""], 1),
    (["@g = external global ", "<{", "i8", "}>", ""], 1),
    (["@g = external global ", "void (", "i8", ")*", ""], 1),
    (["declare void @f(", "target(\"t\", ", "i8", ")", ")"], 1),
    (["@g = global i8 ", "add (i8 ", "0", ", i8 0)", ""], 1),
    (["@g = global ptr ", "getelementptr (i8, ptr ", "@g", ", i8 1)", ""], 1 + 5),
    (["@g = global ptr ", "bitcast (ptr ", "@g", " to ptr)", ""], 1 + 4),
    (["!n = !{!0} !0 = ", "!{", "", "}", ""], 1),
    (["!0 = ", "!DIDerivedType(tag: DW_TAG_const_type, baseType: ", "null", ")", ""], 0),
];

fn nest([before, open, innermost, close, after]: [&str; 5], depth: usize) -> String {
    [before, &open.repeat(depth), innermost, &close.repeat(depth), after].concat()
}

#[test]
fn nesting_is_scored_up_to_a_limit_and_refused_past_it() {
    const LIMIT: usize = 16_384;
    assert_outcomes(NESTS.map(|(shape, score)| (nest(shape, LIMIT), Ok(score))));
    assert_outcomes(NESTS.map(|(shape, _)| (nest(shape, LIMIT + 2), Err(Unsupported))));
}

#[test]
fn long_chains_in_a_function() {
    let blocks = chain(|n, next| format!("b{n}: br label %b{next}\n"));
    let values = chain(|n, next| format!("%v{next} = freeze i8 %v{n}\n"));
    let forward = chain(|n, next| format!("%{next} = freeze i8 %{}\n", n + 2));
    let last = LONG + 1;
    assert_outcomes([
        (format!("define void @f() {{ {blocks} b{LONG}: ret void }}"), Ok(3 * LONG + 3)),
        (format!("define void @f(i8 %v0) {{ {values} ret void }}"), Ok(9 * LONG + 2)),
        (
            format!(
                "define void @f() {{ ret void dead: {forward} %{last} = freeze i8 0 ret void }}"
            ),
            Ok(9 * LONG + 7),
        ),
    ]);
}

#[test]
fn long_chains_in_a_module() {
    let nodes = chain(|n, next| format!("!{n} = distinct !{{!{next}}}\n"));
    let aliases = chain(|n, next| format!("%t{next} = type %t{n}\n"));
    let arrays = chain(|n, next| format!("%t{next} = type [1 x %t{n}]\n"));
    let structs = chain(|n, next| format!("%t{n} = type {{ %t{next} }}\n"));
    let globals = chain(|n, next| format!("@g{n} = global ptr @g{next}\n"));
    assert_outcomes([
        (format!("!n = !{{!0}} {nodes} !{LONG} = !{{!0}}"), Ok(1)),
        (format!("!n = !{{!0}} {nodes}"), Err(Malformed)),
        (format!("%t0 = type i8 {aliases} @g = global %t{LONG} 1"), Ok(2)),
        (format!("%t0 = type i8 {arrays} @g = global %t{LONG} zeroinitializer"), Ok(1)),
        (format!("%t0 = type i8 {arrays} @g = global %t{LONG} 1"), Err(Malformed)),
        (format!("{structs} %t{LONG} = type {{}} @g = global %t0 zeroinitializer"), Ok(1)),
        (format!("{globals} @g{LONG} = global i8 0"), Ok(5 * LONG + 1)),
    ]);
}

#[test]
fn types_that_double_in_size_are_never_spelled_out() {
    let doubling: String =
        (0..100).map(|n| format!("%t{} = type [2 x {{%t{n}, %t{n}}}]\n", n + 1)).collect();
    let module = |rest| format!("%t0 = type i8 {doubling} {rest}");
    assert_outcomes([
        (module("@g = global %t100 zeroinitializer"), Ok(1)),
        (module("@g = global %t100 c\"a\""), Err(Malformed)),
    ]);
}

#[test]
fn long_lists() {
    let cases = chain(|n, _| format!("i32 {n}, label %b\n"));
    assert_outcomes([
        (format!("@g = global [{} x i8] [i8 1{}]", LONG + 1, times(", i8 2")), Ok(1 + 3)),
        (format!("@g = external global i8{}", times("*")), Ok(1)),
        (format!("declare void @f(i8{})", times(", i8 noundef")), Ok(1 + LONG)),
        (
            format!("define void @f() {{ switch i32 0, label %b [{cases}] b: ret void }}"),
            Ok(7 + LONG),
        ),
    ]);
}

#[test]
fn each_stated_limit_is_reached_and_not_passed() {
    let list = |count, item: fn(u64) -> String| (0..count).map(item).collect::<String>();
    let digits = |count| format!("@g = global i8 {}", list(count, |_| "7".into()));
    let strings = |count| format!("declare void @f(){}", list(count, |n| format!(" \"k{n}\"")));
    let attachments = |count| {
        let attachments = list(count, |n| format!(", !k{n} !0"));
        format!("define void @f() {{ ret void{attachments} }} !0 = !{{}}")
    };
    assert_outcomes([
        (digits(20_000), Ok(1 + 3)),
        (digits(20_001), Err(Unsupported)),
        (digits(20 * LONG), Err(Unsupported)),
        (strings(LONG), Ok(1 + LONG)),
        (attachments(256), Ok(3 + 256)),
        (attachments(257), Err(Unsupported)),
        (attachments(LONG), Err(Unsupported)),
    ]);
}

#[test]
fn giant_tokens_and_countless_comments() {
    let giant = |text| times(text).repeat(20);
    assert_outcomes([
        (format!("{}declare void @f()", giant(";\n")), Ok(1)),
        (format!("{}declare void @f()", times("/**/")), Ok(1)),
        (format!("{}declare void @f()", giant(" ")), Ok(1)),
        (format!("declare void @{}()", giant("f")), Ok(1)),
        (format!("@g = global [{} x i8] c\"{}\"", 20 * LONG, giant("a")), Ok(1 + 3)),
        (format!("@g = global i8 {}1", giant("0")), Ok(1 + 1)),
        (format!("@g = global ptr @{}", giant("h")), Err(Malformed)),
        (format!("@g = global i8 {}", giant("-1")), Err(Malformed)),
        (format!("source_filename = \"{}", giant("a")), Err(Malformed)),
        (format!("/*{}", giant("* ")), Err(Malformed)),
        (giant("x"), Err(Malformed)),
    ]);
}

#[test]
fn huge_numbers_size_no_table() {
    assert_outcomes([
        ("define void @f() { %4000000000 = alloca i8 ret void }", Ok(6)),
        ("define void @f() { 4000000000: ret void }", Ok(3)),
        ("define void @f() { br label %4000000000 }", Err(Malformed)),
        ("define void @f() { %99999999999999999999999 = alloca i8 ret void }", Err(Malformed)),
        ("@4000000000 = global i8 0", Ok(1)),
        ("%4000000000 = type {} @g = external global %4000000000", Ok(1)),
        ("!n = !{!4000000000} !4000000000 = !{}", Ok(1)),
        ("!n = !{!4000000000}", Err(Malformed)),
        ("!99999999999999999999999 = !{}", Err(Malformed)),
        ("declare void @f() #4000000000 attributes #4000000000 = { nounwind }", Ok(2)),
        ("declare void @f(ptr addrspace(99999999999))", Err(Malformed)),
    ]);
}

#[test]
fn huge_types_take_no_memory() {
    assert_outcomes([
        ("@g = global [18446744073709551615 x i8] zeroinitializer", Ok(1)),
        ("@g = global [4000000000 x [4000000000 x i8]] undef", Ok(1 + 2)),
        ("@g = global [4000000000 x i8] [i8 1]", Err(Malformed)),
        ("@g = global [4000000000 x i8] c\"a\"", Err(Malformed)),
        ("@g = global <4000000000 x i8> zeroinitializer", Ok(1)),
        // LLVM runs out of memory on this one, but gives 4 for shorter vectors.
        ("@g = global <4000000000 x i8> splat (i8 2)", Ok(1 + 3)),
        ("@g = global <99999999999 x i8> zeroinitializer", Err(Malformed)),
        ("@g = global i8388608 -1", Ok(1 + 3)),
        ("@g = global i8388609 0", Err(Malformed)),
        ("@g = global i99999999999999999999999 0", Err(Malformed)),
    ]);
}
