//! Which release a module is read as when none is chosen.

use std::fs;

use irscore::{ErrorKind, Level, Options, Release};

use crate::fixtures;

fn release_of(source: &[u8]) -> Release {
    let report = irscore::score(source, &Options::new().strict(true)).unwrap();
    assert_eq!(report, irscore::score(source, &Options::new().release(report.release())).unwrap());
    report.release()
}

fn fixture(path: &str) -> Vec<u8> {
    fs::read(fixtures::folder().join(path)).unwrap()
}

#[test]
fn syntax_that_22_refuses_asks_for_23() {
    assert_eq!(release_of(b"@g = global float 0.5"), Release::Llvm22);
    assert_eq!(release_of(b"@g = global float 0.1"), Release::Llvm23);
    let undeclared = b"define void @f() { call i8 @llvm.pdep(i8 0, i8 0)  ret void }";
    assert_eq!(release_of(undeclared), Release::Llvm23);
    assert_eq!(release_of(&fixture("cases/llvm-23/debug-dialect.ll")), Release::Llvm23);
}

#[test]
fn debug_info_asks_for_the_release_that_keeps_it() {
    for (name, release) in [
        ("llvm-23/debug-static-local-retained", Release::Llvm23),
        ("llvm-23/debug-static-local-in-unit", Release::Llvm22),
        ("debug/broken-is-stripped", Release::Llvm22),
    ] {
        assert_eq!(release_of(&fixture(&format!("cases/{name}.ll"))), release, "{name}");
    }
}

#[test]
fn bitcode_asks_for_its_writer() {
    assert_eq!(release_of(&fixture("bitcode/files/globals-23.bc")), Release::Llvm23);
    assert_eq!(release_of(&fixture("bitcode/files/attributes-16.bc")), Release::Llvm22);
}

#[test]
fn a_chosen_release_stays() {
    let options = Options::new().release(Release::Llvm22).strict(true);
    let error = irscore::score(b"@g = global float 0.1", &options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
}

#[test]
fn a_select_that_16_folds_early_is_not_exact() {
    let source =
        b"@a = global i8 select (i1 icmp ne (ptr @b, ptr null), i8 poison, i8 0)  @b = global i8 0";
    let report = irscore::score(source, &Options::new().release(Release::Llvm16)).unwrap();
    assert!(report.notes()[0].message().contains("'select'"));
}

#[test]
fn bitcode_is_not_printed_without_a_record_that_it_has() {
    let source = fixture("bitcode/files/newer.bc");
    let module = irscore::parse(&source, &Options::new().level(Level::Full)).unwrap();
    let error = irscore::print(&module, Vec::new()).unwrap_err();
    assert!(error.to_string().contains("unknown module record 99"), "{error}");
}
