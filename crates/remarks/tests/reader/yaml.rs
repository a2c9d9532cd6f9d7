//! YAML that no compiler wrote: edited, converted or damaged.

use irscore_remarks::{ErrorKind, Format, Kind, Reader, Remark};

use crate::{fixture, read, try_read};

const HEAD: &str = "--- !Missed\nPass: p\nName: n\nFunction: f\n";

#[test]
fn each_tag_gives_its_kind() {
    let tags = ["Passed", "Missed", "Analysis", "AnalysisFPCommute", "AnalysisAliasing", "Failure"];
    for (code, tag) in (1..).zip(tags) {
        let kind = read(HEAD.replace("Missed", tag))[0].kind();
        assert_eq!((kind.code(), kind.name()), (code, tag));
    }
}

#[test]
fn any_tag_is_accepted_on_request() {
    let text = HEAD.replace("Missed", "Custom");
    let remark = Reader::new(text.as_bytes()).accept_any_tag().next().unwrap().unwrap();
    assert_eq!(remark.kind(), Kind::Unknown);
    assert_eq!(remark.tag().unwrap(), "!Custom");
}

#[test]
fn crlf_a_bom_and_comments_change_nothing() {
    for name in ["read/strings.16.yaml", "read/rustc.yaml"] {
        let text = String::from_utf8(fixture(name)).unwrap();
        for variant in [
            text.replace('\n', "\r\n"),
            format!("\u{FEFF}{text}"),
            format!("\u{FEFF}# A comment\n\n  # and another\n{text}# and the last"),
            text.replace("...\n", ""),
            text.replace("...\n", "... # done\n\n"),
        ] {
            assert_eq!(Format::detect(variant.as_bytes()), Some(Format::Yaml));
            assert_eq!(read(&variant), read(&text), "{variant}");
        }
    }
}

#[test]
fn a_file_may_hold_no_remarks() {
    for text in ["", "\n\n", "\u{FEFF}", "# nothing"] {
        assert_eq!(read(text), []);
    }
}

#[test]
fn ir_is_not_taken_for_remarks() {
    for text in ["; ModuleID = 'a'", "\n\ndefine void @f()", "%T = type {}", "BC\u{C0}"] {
        assert_eq!(Format::detect(text.as_bytes()), None);
    }
}

#[test]
fn the_last_duplicate_wins() {
    assert_eq!(read(format!("{HEAD}Pass: again"))[0].pass(), "again");
}

#[test]
fn what_llvm_s_reader_takes_is_taken() {
    let numbers = &read("--- !Missed\nFunction: 1\nName: 2\nPass: 3\n")[0];
    assert_eq!([numbers.function(), numbers.name(), numbers.pass()], ["1", "2", "3"]);
    for value in ["!!str &x a b", "'a\n    b'", "\"a\nb\"", ">-\n      a\n      b"] {
        assert_eq!(read(format!("{HEAD}Args:\n  - S: {value}\n...\n"))[0].message(), b"a b");
    }
}

#[test]
fn damage_does_not_cost_the_remark_before_it() {
    let text = format!("{HEAD}...\n   regalloc\nName: n\n...\n");
    let items: Vec<_> = Reader::new(text.as_bytes()).map(|item| item.is_ok()).collect();
    assert_eq!(items, [true, false]);
}

#[test]
fn other_kinds_of_file_are_named() {
    for (start, expected) in [
        (&b"\x7FELF\x02\x01\x01\0"[..], "an object file"),
        (b"\xCF\xFA\xED\xFE\x0C\0\0\x01", "an object file"),
        (b"BC\xC0\xDE", "bitcode"),
        (b"\xFF\xFE-\0", "UTF-16"),
    ] {
        let error = try_read(start).unwrap_err().to_string();
        assert!(error.starts_with(&format!("expected remarks, found {expected}")), "{error}");
    }
}

#[test]
fn texts_know_their_spelling() {
    let text = format!("\u{FEFF}{HEAD}{HEAD}Args:\n  - a: 'it''s'\n");
    let source = read(&text)[1].arguments().next().unwrap().value().source();
    assert_eq!(&text[source.start as usize..source.end as usize], "'it''s'");
}

#[test]
fn shape_errors_have_llvm_s_words_and_places() {
    let recorded = String::from_utf8(fixture("c/llvm.txt")).unwrap();
    let cases: Vec<_> = recorded.split("== malformed/").skip(1).collect();
    assert!(cases.len() > 20);
    for case in cases {
        let (name, printed) = case.split_once('\n').unwrap();
        let error = try_read(fixture(&format!("malformed/{name}"))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Malformed);
        let at = error.position().unwrap();
        let (line, column, message) = (at.line(), at.column(), error.message());
        let source = at.source_line().escape_ascii();
        let ours = format!("YAML:{line}:{column}: error: {message}.\n\n{source}\n");
        assert!(printed.contains(&ours), "{name}: {ours}");
    }
}

#[test]
fn syntax_errors_name_their_cause() {
    for (tail, expected) in [
        (
            "--- !Missed\nPass:            'p\n...\n'\nName:            n\nFunction:        f\n...\n",
            "6:18: unterminated quote",
        ),
        ("Name: 'open", "5:7: unterminated quote"),
        ("Name: \"open\\\"\n...\n", "5:7: unterminated quote"),
        ("Args:\n  - a: 'open\n  - b: 'next'\n", "6:8: unterminated quote"),
        ("DebugLoc: { File: 'a, Line: 1, Column: 2 }\nName: 'n'", "5:19: unterminated quote"),
        ("Name: \"\\q\"", "5:8: invalid escape sequence"),
        ("Name: \"\\uD800\"", "5:8: invalid escape sequence"),
        ("Name: \"\\x1", "5:8: invalid escape sequence"),
        ("Name: 'a' b", "5:11: unexpected text after a value"),
        ("Name: a: b", "5:8: unexpected ':'"),
        ("Name: a\n Pass: b", "6:2: unexpected indentation"),
        ("Name: 'a'\n Pass: b", "6:2: unexpected indentation"),
        ("Args:\n    - a: b\n  - c: d", "7:3: unexpected indentation"),
        ("Name", "5:1: expected a key followed by ':'"),
        ("DebugLoc: { File: a, Line: 1", "5:11: unclosed '{'"),
        ("Args: [ { a: b }", "5:7: unclosed '['"),
        ("Name: |x\n  a", "5:8: unexpected text after '|'"),
        ("Hotness: 18446744073709551616", "5:10: expected a value of integer type"),
        ("...\nPass: p", "6:1: expected a remark tag"),
        ("---\n", "6:1: document root is not of mapping type"),
    ] {
        let error = try_read(format!("{HEAD}{tail}")).expect_err(tail).to_string();
        assert!(error.starts_with(expected), "{tail:?}: {error}");
    }
}

#[test]
fn the_first_error_is_the_last_item() {
    let text = format!("{HEAD}{HEAD}Bad: key\n{HEAD}");
    let items: Vec<_> = Reader::new(text.as_bytes()).map(|item| item.is_ok()).collect();
    assert_eq!(items, [true, false]);
}

#[test]
fn reading_over_a_remark_spares_its_clones_and_keeps_nothing() {
    let text = format!("{HEAD}Hotness: 1\nArgs:\n- a: b\n{HEAD}");
    let mut reader = Reader::new(text.as_bytes());
    let (mut remark, mut copies) = (Remark::default(), Vec::new());
    while reader.read_into(&mut remark).unwrap() {
        copies.push(remark.clone());
    }
    assert_eq!(copies, read(&text));
    assert_eq!(remark, Remark::default());
}

/// A space after `...` keeps a document off the fast path for LLVM's own layout.
#[test]
fn damage_reads_the_same_on_and_off_the_fast_path() {
    let text = b"--- !Passed\nPass:            p\nName:            'n'\n\
        DebugLoc:        { File: a.c, \n  Line: 1, Column: 2 }\nFunction:        f g\n\
        Hotness:         30\nArgs:\n  - Key:   value\n  - Key:   \"a\\nb\"\n    \
        DebugLoc:        { File: 'b''c', Line: 3, Column: 4 }\n";
    for at in 0..text.len() {
        for byte in *b" \t\r\n:#,'\"\\{}[]|-0x\xFF" {
            for rest in [at, at + 1] {
                let [fast, slow] = [&b"...\n"[..], b"... \n"].map(|end| {
                    let damaged = [&text[..at], &[byte], &text[rest..], end].concat();
                    try_read(damaged).map_err(|error| error.message().to_owned())
                });
                assert_eq!(fast, slow, "{:?} at {at}", char::from(byte));
            }
        }
    }
}
