//! Files as editors save them, and files that are not textual IR at all.

use irscore::{Error, ErrorKind, Options};

const CLEAN: &str = "\
; A comment.
@text = constant [2 x i8] c\"hi\"

define i32 @f(i32 %x) {
  %y = add nsw i32 %x, 1 ; Another.
  ret i32 %y
}
";

const BYTE_ORDER_MARK: &str = "\u{feff}";

fn numbers(source: impl AsRef<[u8]>) -> (u64, u64, bool) {
    let report = irscore::score(source.as_ref(), &Options::new()).unwrap();
    (report.score(), report.residual(), report.is_exact())
}

fn error(source: impl AsRef<[u8]>) -> Error {
    irscore::score(source.as_ref(), &Options::new()).unwrap_err()
}

#[test]
fn line_endings_and_marks_change_nothing() {
    let clean = numbers(CLEAN);
    assert_eq!(clean.0, 4 + 22);
    assert_eq!(numbers(CLEAN.replace('\n', "\r\n")), clean);
    assert_eq!(numbers(CLEAN.replace('\n', "\r")), clean);
    assert_eq!(numbers(CLEAN.trim_end()), clean);
    assert_eq!(numbers(format!("{CLEAN}; no newline")), clean);
    assert_eq!(numbers(format!("{BYTE_ORDER_MARK}{CLEAN}")), clean);
}

#[test]
fn text_need_not_be_utf8() {
    let accented = CLEAN.replace("comment", "çömment").replace("hi", "hé").replace("@f", "@\"ß\"");
    let latin1: Vec<u8> = accented.chars().map(|letter| letter as u8).collect();
    assert_eq!(numbers(latin1), numbers(CLEAN));
}

#[test]
fn an_empty_file_scores_zero() {
    for source in ["", "\n", " \r\n\t", "; nothing", BYTE_ORDER_MARK] {
        assert_eq!(numbers(source), (0, 0, true), "{source:?}");
    }
}

#[test]
fn errors_are_located_as_in_the_clean_file() {
    let place = |source: String| {
        let location = error(source).location();
        (location.line(), location.column())
    };
    let broken = CLEAN.replace("ret i32 %y", "ret i32 %z");
    assert_eq!(place(broken.replace('\n', "\r\n")), (6, 11));
    assert_eq!(place(format!("{BYTE_ORDER_MARK}{broken}")), (6, 11));
    assert_eq!(place(format!("{BYTE_ORDER_MARK}@g = global ptr @h")), (1, 17));
}

#[test]
fn other_kinds_of_file_are_named() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("{BYTE_ORDER_MARK}{CLEAN}");
    let files: [(Vec<u8>, &str); 9] = [
        (utf16(&marked, u16::to_le_bytes), "UTF-16"),
        (utf16(&marked, u16::to_be_bytes), "UTF-16"),
        (utf16(CLEAN, u16::to_le_bytes), "UTF-16"),
        (b"--- |\n  declare void @f()\n...\n---\nname: f\nbody: |\n  bb.0:\n...\n".into(), "MIR"),
        (b"# RUN: llc %s\n---\nname: f\nbody: |\n  bb.0:\n...\n".into(), "MIR"),
        (b"\x1F\x8B\x08\0\0\0\0\0\0\x03".into(), "gzip"),
        (b"\xFD7zXZ\0\0\x04".into(), "xz"),
        (b"\x28\xB5\x2F\xFD\x04\x58".into(), "zstd"),
        (b"BZh91AY&SY".into(), "bzip2"),
    ];
    for (source, name) in files {
        let error = error(&source);
        let is_named = error.kind() == ErrorKind::Unsupported && error.message().contains(name);
        assert!(is_named, "{} is {name}, not {error:?}", source.escape_ascii());
    }
}
