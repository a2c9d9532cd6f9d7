//! The verifier against LLVM's recorded verdicts, and what it says besides a verdict.

mod rules;

use std::fmt::Write;
use std::fs;
use std::path::Path;

use irscore_ir::{ErrorKind, Level, Module, Release};
use irscore_parse::{Options, parse};
use irscore_verify::{Verdict, check_function, check_module_level, verify};

/// A small module, and what each release does with it.
struct Case {
    name: String,
    source: String,
    verdicts: Vec<(Release, char)>,
}

/// The rows of `rules/*.txt`, whose verdicts `cargo xtask verdicts` records.
fn cases() -> Vec<Case> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules")).unwrap();
    let mut paths: Vec<_> = files.map(|it| it.unwrap().path()).collect();
    paths.sort();
    let mut cases = Vec::new();
    for path in paths.iter().filter(|it| it.extension().is_some_and(|it| it == "txt")) {
        for row in rules::rows(&fs::read_to_string(path).unwrap()) {
            let name =
                format!("{}:{}: {}: {}", path.display(), row.line + 1, row.title, row.fillings);
            assert_eq!(row.verdicts.len(), Release::ALL[1..].len(), "{name}");
            let verdicts = Release::ALL[1..].iter().copied().zip(row.verdicts.chars()).collect();
            cases.push(Case { name, source: row.module, verdicts });
        }
    }
    assert!(cases.len() > 600);
    cases
}

fn full() -> Options {
    Options::new().level(Level::Full)
}

fn read(source: &str) -> Module<'_> {
    parse(source.as_bytes(), &full()).unwrap()
}

fn problems(module: &Module<'_>) -> Vec<String> {
    Verdict::of(module).unwrap().problems().iter().map(ToString::to_string).collect()
}

#[test]
fn each_release_gives_its_verdict() {
    let mut misses = String::new();
    for Case { name, source, verdicts } in cases() {
        for (release, verdict) in verdicts.into_iter().filter(|it| it.1 != '-') {
            let said =
                parse(source.as_bytes(), &full().release(release)).and_then(|it| verify(&it));
            if said.is_ok() != (verdict == '+') {
                writeln!(misses, "LLVM {release}: {name}: {said:?}").unwrap();
            }
        }
    }
    assert!(misses.is_empty(), "{misses}");
}

#[test]
fn the_parts_agree_with_the_whole() {
    for case in cases().into_iter().filter(|it| !it.source.contains("!DI")) {
        let Ok(module) = parse(case.source.as_bytes(), &full()) else { continue };
        let arena = module.arena();
        let parts = arena.functions.iter().try_for_each(|it| check_function(arena, it));
        let parts = parts.and(check_module_level(arena));
        assert_eq!(parts.is_ok(), verify(&module).is_ok(), "{}", case.name);
    }
}

const THREE_PROBLEMS: &str = "define void @f() {
  %a = add i8 %b, 1
  %b = add i8 %b, 1  ret void
}
@g = common global i8 1
";

#[test]
fn problems_come_in_source_order_with_their_places() {
    let module = read(THREE_PROBLEMS);
    let verdict = Verdict::of(&module).unwrap();
    let places: Vec<_> = verdict.problems().iter().map(|it| it.place().to_string()).collect();
    assert_eq!(places, ["2:3", "3:3", "5:1"]);
    assert_eq!(verdict.problems()[0].related().unwrap().0.to_string(), "3:3");

    let error = verify(&module).unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string()),
        (ErrorKind::Invalid, problems(&module).remove(0))
    );
}

#[test]
fn without_text_a_place_is_the_function_and_the_instruction() {
    let module = parse(THREE_PROBLEMS.as_bytes(), &full().code_spans(false)).unwrap();
    assert!(problems(&module)[1].starts_with("instruction 2 ('add') of '@f': "));
    assert!(verify(&module).unwrap_err().message().starts_with("instruction 1 ('add') of '@f': "));
}

#[test]
fn a_summary_cannot_be_verified() {
    let module = parse(b"declare void @f()", &Options::new()).unwrap();
    assert_eq!(verify(&module).unwrap_err().kind(), ErrorKind::Unsupported);
    assert!(Verdict::of(&module).is_err());
}

#[test]
fn a_name_cannot_put_control_characters_in_a_message() {
    let module =
        read(r#"define void @f() { add i8 %"\1B\0A", 1  %"\1B\0A" = add i8 0, 1  ret void }"#);
    assert!(problems(&module)[0].contains(r"'%\1B\0A'"));
}

#[test]
fn what_is_unknown_passes_with_a_warning() {
    let casts: String =
        (1..300).map(|n| format!("%p{n} = bitcast ptr %p{} to ptr\n", n - 1)).collect();
    let long_chain = format!(
        "declare void @llvm.stackprotector(ptr, ptr)
        define void @f() {{ %p0 = alloca ptr  {casts}
        call void @llvm.stackprotector(ptr null, ptr %p299)  ret void }}"
    );
    for source in ["declare void @llvm.mine()", &long_chain] {
        let verdict = Verdict::of(&read(source)).unwrap();
        assert_eq!((verdict.is_valid(), verdict.warnings().len()), (true, 1));
    }
}

#[test]
fn threads_change_nothing_although_a_fault_is_shared() {
    let function =
        |n| format!("define void @f{n}() {{\n  load i8, ptr null, !range !0\n  ret void\n}}\n");
    let source = (0..40).map(function).collect::<String>() + "!0 = !{i8 0}\n";
    let threaded = parse(source.as_bytes(), &full().threads(3).chunk_size(64)).unwrap();
    assert!(threaded.threads() > 1);
    assert_eq!(problems(&threaded).len(), 40);
    assert_eq!(Verdict::of(&threaded), Verdict::of(&read(&source)));
}

#[test]
fn long_chains_need_no_deep_stack() {
    const LEN: usize = 20_000;
    let mut source = format!(
        "@a0 = global i8 0  %t0 = type {{ i8 }}  !0 = !{{!\"root\"}}
        define void @f() {{ load %t{LEN}, ptr null, align 1, !tbaa !{{!{LEN}, !{LEN}, i64 0}}
        ret void }}\n"
    );
    for (next, last) in (1..=LEN).zip(0..).collect::<Vec<_>>().into_iter().rev() {
        writeln!(source, "@a{next} = alias i8, ptr @a{last}  %t{next} = type {{ %t{last} }}")
            .unwrap();
        writeln!(source, "!{next} = !{{!\"type\", !{last}}}").unwrap();
    }
    assert_eq!(verify(&read(&source)), Ok(()));
}
