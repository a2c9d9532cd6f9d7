//! Small programs, each with what it prints or with why it is not defined.
//!
//! In `cases/`, a case starts with `;; OUTCOME: TEXT`. It is the body of `main`, and may have
//! globals after a line of three dashes. For `prints` the text is the output, with a space for each
//! line break, and LLVM 22's `lli` prints the same. Otherwise it is a part of the fault's message.

use std::fs;
use std::path::Path;

use irscore_interpret::{Ending, FaultKind, Limits, Run, Seen, run, trace, unchecked_promises};
use irscore_ir::{Level, Module, Value};
use irscore_parse::Options;

const PRELUDE: &str = include_str!("cases/prelude.ll");

fn module(source: &str) -> Module<'_> {
    let options = Options::new().level(Level::Full).code_spans(true);
    let module = irscore_parse::parse(source.as_bytes(), &options);
    let module = module.unwrap_or_else(|error| panic!("{error}\n{source}"));
    irscore_verify::verify(&module).unwrap_or_else(|error| panic!("{error}\n{source}"));
    module
}

fn outcome(source: &str) -> Run {
    run(&module(source), Limits { steps: 1_000_000, memory: 1 << 20 })
}

fn check(file: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(file);
    let text = fs::read_to_string(path).unwrap();
    let failures = text.split(";; ").skip(1).filter_map(|case| {
        let (title, text) = case.split_once('\n').unwrap();
        let (kind, expected) = title.split_once(": ").unwrap();
        let (body, globals) = text.split_once("---\n").unwrap_or((text, ""));
        let run =
            outcome(&format!("{PRELUDE}define i32 @main() {{\n{body}ret i32 0\n}}\n{globals}"));
        let printed = String::from_utf8_lossy(&run.stdout).replace('\n', " ");
        let holds = match &run.ending {
            Ok(_) => kind == "prints" && printed.trim_end() == expected,
            Err(it) => {
                format!("{:?}", it.kind).to_lowercase() == kind && it.message.contains(expected)
            }
        };
        (!holds).then(|| format!(";; {case}gives {printed:?} and {:?}\n", run.ending))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn integers() {
    check("integers.txt");
}

#[test]
fn floats() {
    check("floats.txt");
}

#[test]
fn memory() {
    check("memory.txt");
}

#[test]
fn calls() {
    check("calls.txt");
}

#[test]
fn library() {
    check("library.txt");
}

#[test]
fn a_fault_has_its_place_its_calls_and_its_origin() {
    let source = "define void @f(i1 %c) {\n br i1 %c, label %a, label %a\na: ret void }
        define i32 @main() {\n %x = add nuw i1 1, 1\n %y = xor i1 %x, 1\n call void @f(i1 %y)  ret i32 0 }";
    let fault = outcome(source).ending.unwrap_err();
    let places: Vec<_> =
        fault.backtrace.iter().chain(&fault.origin).map(ToString::to_string).collect();
    assert_eq!(places, ["2:2", "7:2", "5:2"]);
}

#[test]
fn the_status_is_the_low_byte_of_what_main_returns() {
    let ending = |source| outcome(source).ending.map_err(|fault| fault.kind);
    assert_eq!(
        ending("define i32 @main(i32 %n, ptr %v) { %s = add i32 %n, 258  ret i32 %s }"),
        Ok(Ending::Exit(3))
    );
    assert_eq!(
        ending("declare void @abort() define i32 @main() { call void @abort()  unreachable }"),
        Ok(Ending::Abort)
    );
    assert_eq!(ending("define i32 @main() { ret i32 undef }"), Err(FaultKind::Undefined));
    for source in
        ["", "define void @main() { ret void }", "define internal i32 @main() { ret i32 0 }"]
    {
        assert_eq!(ending(source), Err(FaultKind::Unsupported));
    }
}

#[test]
fn the_data_layout_gives_the_order_of_bytes_and_the_size_of_pointers() {
    let source = r#"target datalayout = "E-p:32:32"
        @pair = global { ptr, i16 } { ptr @pair, i16 258 }
        define i32 @main() {
          %p = load ptr, ptr @pair
          %q = getelementptr i8, ptr %p, i32 4
          %high = load i8, ptr %q
          %status = zext i8 %high to i32
          ret i32 %status
        }"#;
    assert_eq!(outcome(source).ending, Ok(Ending::Exit(1)));
}

#[test]
fn a_trace_tells_what_ran_and_what_never_changed() {
    let module = module(
        "define i32 @main() {
         entry: br label %loop
         loop: %i = phi i32 [ 0, %entry ], [ %j, %loop ]  %j = add i32 %i, 1  %k = lshr i32 %j, 8
               %c = icmp eq i32 %j, 3  br i1 %c, label %end, label %loop
         never: br label %end
         end: ret i32 0 }",
    );
    let (run, trace) = trace(&module, Limits::default());
    assert_eq!(run.steps, 17);
    let main = module.function(0).unwrap();
    let ran: Vec<_> = main.blocks().map(|block| trace.has_run(block)).collect();
    assert_eq!(ran, [true, true, false, true]);
    let [j, k] = [2, 3].map(|index| Value::Instruction(main.instruction(index).unwrap()));
    assert_eq!((trace.count(j), trace.constant(j)), (3, None));
    assert_eq!(trace.last(j), Some(vec![Seen::Number(3.into())]));
    assert_eq!(trace.constant(k), Some(vec![Seen::Number(0.into())]));
}

#[test]
fn promises_that_are_not_checked_are_named() {
    let module = module(
        "declare noalias ptr @malloc(i64)
         define i8 @f(ptr noundef captures(none) %p) { %x = load i8, ptr %p, !invariant.load !{}  ret i8 %x }",
    );
    assert_eq!(unchecked_promises(&module), ["!invariant.load", "captures"]);
}
