//! Printing: the text is LLVM's, and reading it gives the module back.

use std::{fs, io};

use irscore::{ErrorKind, Level, Options, Printer, Release, Report, ResidualPart};

use crate::fixtures::{self, FIXTURES, assert_no_faults};
use crate::properties::{for_variants, mutant};
use crate::rewrite;

fn full(release: Release) -> Options {
    Options::new().release(release).level(Level::Full)
}

fn print(source: impl AsRef<[u8]>, options: &Options) -> String {
    let mut text = Vec::new();
    irscore::print(&irscore::parse(source.as_ref(), options).unwrap(), &mut text).unwrap();
    String::from_utf8_lossy(&text).into_owned()
}

/// The first line at which the texts part, if they do.
fn difference(ours: &str, theirs: &str) -> Option<String> {
    let mut pairs = ours.lines().chain(["<end>"]).zip(theirs.lines().chain(["<end>"]));
    pairs.find(|(a, b)| a != b).map(|(ours, theirs)| format!("\n  {ours}\nis not\n  {theirs}"))
}

/// Panics unless both levels agree on `source`, and printing keeps its numbers and then its text.
fn check_round_trip(source: &[u8], options: &Options) {
    let full = options.clone().level(Level::Full);
    let module = irscore::parse(source, &full);
    let report = module.as_ref().map(Report::of).map_err(Clone::clone);
    assert_eq!(report, irscore::score(source, options));
    let (Ok(module), Ok(report)) = (module, report) else { return };

    let (mut once, mut twice) = (Vec::new(), Vec::new());
    irscore::print(&module, &mut once).unwrap();
    let reread = irscore::parse(&once, &full).unwrap();
    let again = Report::of(&reread);
    assert_eq!(again.parts(), report.parts());
    // A call that LLVM makes anew counts as it was written, and is printed as LLVM makes it.
    let is_upgraded =
        module.functions().flat_map(|it| it.parameters()).any(|it| it.span().is_empty());
    for (after, before) in again.residual_parts().iter().zip(report.residual_parts().iter()) {
        let may_change =
            matches!(before.0, ResidualPart::CallAttributes | ResidualPart::Qualifiers);
        assert!(after == before || (is_upgraded && may_change), "{before:?} became {after:?}");
    }
    irscore::print(&reread, &mut twice).unwrap();
    let [once, twice] = [&once, &twice].map(|text| String::from_utf8_lossy(text));
    assert_eq!(difference(&twice, &once), None);
}

#[test]
fn text_is_that_of_each_release() {
    let folder = fixtures::folder().join("printing");
    let mut faults = Vec::new();
    for name in ["attributes", "constants", "globals", "instructions", "llvm-23", "newer", "nodes"]
    {
        let source = fs::read(folder.join(name).with_extension("ll")).unwrap();
        let mut expected = None;
        for &release in Release::ALL {
            let recorded = fs::read_to_string(folder.join(format!("expected/{name}.{release}")));
            expected = recorded.ok().or(expected);
            let Some(expected) = &expected else { continue };
            let fault = difference(&print(&source, &full(release)), expected);
            faults.extend(fault.map(|fault| format!("{name} in {release}: {fault}")));
        }
        assert!(expected.is_some(), "nothing is recorded for {name}");
    }
    assert_no_faults(&faults);
}

#[test]
fn what_clang_printed_comes_back() {
    // Unlike the optimiser, clang leaves intrinsics as they are. Only the order of edges is lost.
    let without_edges = |text: &str| -> String {
        text.lines().flat_map(|line| [line.split("; preds").next().unwrap(), "\n"]).collect()
    };
    for name in ["words-O0-g", "shapes-O0", "funclets-O0", "machine-O0"] {
        let source = fs::read_to_string(fixtures::folder().join(format!("compiled/{name}.ll")));
        let source = source.unwrap();
        let printed = print(&source, &full(Release::Llvm22));
        assert_eq!(difference(&without_edges(&printed), &without_edges(&source)), None, "{name}");
    }
}

#[test]
fn fixtures_come_back_in_every_release() {
    for fixture in FIXTURES.iter() {
        let is_large = fixture.source.len() > 20_000;
        for &release in if is_large { &[Release::Llvm18, Release::Llvm22] } else { Release::ALL } {
            println!("--llvm {release} {}", fixture.name);
            check_round_trip(&fixture.source, &Options::new().release(release));
        }
    }
}

#[test]
fn renamed_fixtures_come_back() {
    let vary = |fixture: &fixtures::Fixture, rng: &mut _| rewrite::rename(&fixture.source, rng);
    for_variants("print-renamed", 2, vary, |_, variant, options| {
        check_round_trip(variant, options)
    });
}

#[test]
fn mutants_come_back() {
    for_variants("print-mutant", 40, mutant, |_, variant, options| {
        check_round_trip(variant, options)
    });
}

#[test]
fn threads_do_not_change_the_text() {
    for fixture in FIXTURES.iter() {
        let Some(options) = fixture.release().map(full) else { continue };
        let shared = print(&fixture.source, &options.clone().threads(2).chunk_size(100));
        assert_eq!(
            difference(&shared, &print(&fixture.source, &options)),
            None,
            "{}",
            fixture.name
        );
    }
}

#[track_caller]
fn assert_unchanged(source: &str, release: Release) {
    assert_eq!(difference(&print(source, &full(release)), source), None);
    check_round_trip(source.as_bytes(), &Options::new().release(release));
}

#[test]
fn what_llvm_would_drop_or_fill_in_stays_as_written() {
    let source = r#"
%alias = type [2 x i8]
%unused = type { i8 }

$unused = comdat any

@g = internal dso_local global i8 0

define ccc void @f(ptr %p) {
  %x = load i8, ptr %p
  store i8 %x, ptr %p
  ret void

; uselistorder directives
  uselistorder ptr %p, { 1, 0 }
}

!named = !{!0, !0}

!0 = !DIExpression()
!1 = !{}
!2 = !{}
!3 = !DIBasicType(name: "", size: 0)
"#;
    assert_unchanged(source, Release::Llvm22);
}

#[test]
fn newer_syntax_comes_back_as_written() {
    let after_22 = r#"
module asm(target_cpu: "x86-64")
    "a"
    "b"

@g = global [2 x b16] [b16 1, b16 2]

; Function Attrs: noipa denormal_fpenv(dynamic, float: preservesign|ieee) novel(a: (1))
define void @f(ptr dead_on_return(8) %p) #0 align 4 prefalign(16) {
  %a = addrspacecast nonnull ptr %p to ptr addrspace(1)
  %b = load atomic elementwise <2 x i8>, ptr %p acquire, align 2
  %c = sitofp nsz i32 0 to float
  ret void
}

attributes #0 = { noipa denormal_fpenv(dynamic, float: preservesign|ieee) novel(a: (1)) }

!0 = !DIBasicType(size: 8, novel: !0, other: Fresh | DIFlagPublic, name: "n")
!1 = !DIBasicType(encoding: DW_ATE_novel, flags: DIFlagPublic | DIFlagNovel)
!2 = !DIExpression(DW_OP_LLVM_novel, 1)
!3 = !DINovel(name: "x", of: !4)
!4 = distinct !DINovelList(!0, !0, 7)
"#;
    assert_unchanged(after_22, Release::Llvm22);

    let after_16 = r#"
@g = global <2 x i8> splat (i8 1)

declare preserve_nonecc void @f(ptr captures(address))

!0 = !DIBasicType(flags: DIFlagNameIsSimplified)
"#;
    assert_unchanged(after_16, Release::Llvm16);
}

#[test]
fn a_repeated_header_line_still_counts() {
    check_round_trip(br#"target triple = "a"  target triple = "b""#, &Options::new());
}

#[test]
fn line_endings_do_not_reach_the_text() {
    let source = "; ModuleID = 'm'\r\ndeclare void @f()";
    assert_eq!(print(source, &full(Release::Llvm22)), "; ModuleID = 'm'\n\ndeclare void @f()\n");
}

#[test]
fn parts_have_the_numbers_of_the_module() {
    let source = b"@5 = global i8 0, !a !8
        define void @6(i8) cold { call void @6(i8 %0) hot, !a !7  ret void }
        !7 = !{}  !8 = !{!\"first\"}";
    let module = irscore::parse(source, &full(Release::Llvm22)).unwrap();
    let (mut printer, function) = (Printer::new(&module).unwrap(), module.function(0).unwrap());
    let (header, call) = ("define void @1(i8 %0) #0", "call void @1(i8 %0) #1, !a !1");
    assert_eq!(printer.instruction(function.instruction(0).unwrap()), call);
    assert_eq!(printer.header(function), header);
    assert_eq!(printer.function(function), format!("{header} {{\n  {call}\n  ret void\n}}"));
    assert_eq!(printer.global(module.globals().next().unwrap()), "@0 = global i8 0, !a !0");
}

#[test]
#[should_panic = "another module"]
fn a_handle_of_another_module_is_refused() {
    let read = || irscore::parse(b"declare void @f()", &full(Release::Llvm22)).unwrap();
    Printer::new(&read()).unwrap().function(read().function(0).unwrap());
}

#[test]
fn comments_can_be_left_out() {
    let source = b"; ModuleID = 'm'\ndefine void @f() cold { br label %a  a: ret void }";
    let (module, mut text) = (irscore::parse(source, &full(Release::Llvm22)).unwrap(), Vec::new());
    Printer::new(&module).unwrap().comments(false).write(&mut text).unwrap();
    let expected = "\ndefine void @f() #0 {\n  br label %a\n\na:\n  ret void\n}\n\n";
    assert_eq!(str::from_utf8(&text), Ok(&*format!("{expected}attributes #0 = {{ cold }}\n")));
}

#[test]
fn a_summary_is_not_printed() {
    let (module, mut text) = (irscore::parse(b"", &Options::new()).unwrap(), Vec::new());
    assert_eq!(Printer::new(&module).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(irscore::print(&module, &mut text).unwrap_err().kind(), io::ErrorKind::InvalidInput);
}

#[test]
fn text_is_handed_over_in_pieces_and_failures_are_passed_on() {
    struct FailsLater(Vec<usize>);
    impl io::Write for FailsLater {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.push(bytes.len());
            if self.0.len() < 3 { Ok(bytes.len()) } else { Err(io::ErrorKind::StorageFull.into()) }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let source = format!("define void @f() {{ {} ret void }}", "fence acquire ".repeat(50_000));
    let module = irscore::parse(source.as_bytes(), &full(Release::Llvm22)).unwrap();
    let mut out = FailsLater(Vec::new());
    assert_eq!(irscore::print(&module, &mut out).unwrap_err().kind(), io::ErrorKind::StorageFull);
    assert!(out.0.len() == 3 && out.0.iter().all(|&len| len < 100_000), "{:?}", out.0);
}

#[test]
fn long_chains_need_no_stack() {
    let lines = |line: fn(usize) -> String| (1..20_000).map(line).collect::<String>();
    let nested = |open: &str, core: &str, close: &str| {
        [&open.repeat(900), core, &close.repeat(900)].concat()
    };
    let source = [
        "%t0 = type {}  %a0 = type i8  !0 = !{%t19999 undef}  !n = !{!19999}\n".into(),
        lines(|n| format!("%t{n} = type {{ %t{} }}\n", n - 1)),
        lines(|n| format!("!{n} = !{{!{}}}\n", n - 1)),
        format!("@t = external global {}\n", nested("[1 x ", "i8", "]")),
        format!("@c = global ptr {}\n", nested("getelementptr (i8, ptr ", "@t", ", i8 1)")),
    ];
    let work = move || check_round_trip(source.concat().as_bytes(), &Options::new());
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn what_is_short_to_write_stays_short() {
    let doubled = (1..100).map(|n| format!("%a{n} = type [1 x {{ %a{0}, %a{0} }}]\n", n - 1));
    let source = format!(
        "%a0 = type i8\n{}@a = external global %a99\n@v = global <4000000000 x i8> splat (i8 1)",
        doubled.collect::<String>()
    );
    assert!(print(&source, &full(Release::Llvm19)).len() < 200_000);
    check_round_trip(source.as_bytes(), &Options::new().release(Release::Llvm19));
}
