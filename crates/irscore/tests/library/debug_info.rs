//! Debug info that LLVM's verifier rejects, and that its reader therefore strips.

use std::fmt::Write;
use std::fs;

use irscore::ir::{Module, NodeKind};
use irscore::{ErrorKind, Level, Options, Release, Report};

use crate::fixtures::{self, assert_no_faults};

/// `debug/sound.ll` with the first `old` replaced.
fn edited(old: &str, new: &str) -> String {
    let sound = fs::read_to_string(fixtures::folder().join("debug/sound.ll")).unwrap();
    assert!(sound.contains(old), "{old}");
    sound.replacen(old, new, 1)
}

fn fault(module: &Module<'_>) -> Option<String> {
    module.broken_debug_info().map(|note| note.message().to_owned())
}

/// Each row of `debug/edits.tsv` has an edit, a part of the warning that it causes in some
/// release, and the score that each release's llvm-reduce gives the edited module.
#[test]
fn edits_score_as_in_every_release_at_both_levels() {
    let (table, mut faults) = (fixtures::table("debug/edits.tsv"), Vec::new());
    for row in &table[1..] {
        let (source, mut warnings) = (edited(&row[0], &row[1]), Vec::new());
        for (release, theirs) in table[0].iter().zip(row).skip(3) {
            let summary = Options::new().release(release.parse().unwrap());
            if theirs == "syntax" {
                let is_exact =
                    irscore::score(source.as_bytes(), &summary).is_ok_and(|it| it.is_exact());
                faults.extend(is_exact.then(|| format!("{}: LLVM {release} refuses it", row[1])));
                continue;
            }
            let full = summary.clone().level(Level::Full).threads(2).chunk_size(500);
            let [summary, full] = [summary, full].map(|options| {
                let module = irscore::parse(source.as_bytes(), &options).unwrap();
                let report = Report::of(&module);
                (report.score().to_string(), report.is_exact(), report.residual(), fault(&module))
            });
            if summary != full || summary.0 != *theirs || !summary.1 {
                faults.push(format!(
                    "{}: LLVM {release} gives {theirs}, not {summary:?} or {full:?}",
                    row[1]
                ));
            }
            warnings.extend(summary.3);
        }
        let is_expected = match row[2].as_str() {
            "-" => warnings.is_empty(),
            part => warnings.iter().any(|it| it.contains(part)),
        };
        if !is_expected {
            faults.push(format!("{}: {warnings:?} does not say '{}'", row[1], row[2]));
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn the_warning_points_at_the_node_and_leaves_the_score_exact() {
    let source = edited("line: 5, column", "column");
    let module = irscore::parse(source.as_bytes(), &Options::new().strict(true)).unwrap();
    let span = module.broken_debug_info().unwrap().location().span();
    assert_eq!(&source[span.range()], "!41 = distinct !DILexicalBlock(scope: !40, column: 3)");
}

/// LLVM 16 refuses `disjoint`, so it never gets to strip, and LLVM 22 allows a member's tag to be
/// `DW_TAG_variable`.
#[test]
fn debug_info_is_not_stripped_by_a_release_that_would_refuse_the_module() {
    let source = edited("tag: DW_TAG_member", "flags: DIFlagStaticMember, tag: DW_TAG_variable");
    let newer =
        format!("{source}\ndefine i8 @newer() {{\n  %1 = or disjoint i8 1, 2\n  ret i8 %1\n}}");
    let options = Options::new().release("16".parse().unwrap()).level(Level::Full);
    assert!(fault(&irscore::parse(source.as_bytes(), &options).unwrap()).is_some());
    for options in [options.clone(), options.threads(2).chunk_size(500)] {
        let module = irscore::parse(newer.as_bytes(), &options).unwrap();
        assert!(module.named_metadata().any(|it| it.name() == b"llvm.dbg.cu"));
        assert_eq!((fault(&module), irscore::verify(&module)), (None, Ok(())));
        assert!(!Report::of(&module).is_exact());
    }
}

#[test]
fn a_newer_field_is_named_only_where_no_other_syntax_is() {
    let fields = "!0 = distinct !DISubprogram(keyInstructions: true)\n\
                  !1 = !DILocation(scope: !0, atomGroup: 1, atomRank: 1)\n";
    let code = "define i8 @f() {\n  %1 = or disjoint i8 1, 2\n  ret i8 %1\n}\n";
    for (source, line) in [(fields.to_owned(), 1), (format!("{fields}{code}"), 4)] {
        let options = Options::new().release("16".parse().unwrap()).threads(2).chunk_size(20);
        let module = irscore::parse(source.as_bytes(), &options).unwrap();
        let lines: Vec<_> = module.notes().iter().map(|it| it.location().line()).collect();
        assert_eq!(lines, [line]);
    }
}

#[test]
fn what_llvm_may_crash_on_hang_on_or_overlook_is_not_exact() {
    for (old, new) in [
        ("DILexicalBlock(scope: !40", "DILexicalBlock(scope: !41"),
        ("inlinedAt: !44", "inlinedAt: !45"),
        ("baseType: !5)", "baseType: !9)"),
        ("expr: !DIExpression()", "expr: !3"),
        (
            "elements: !{!6}",
            r#"identifier: "pair", elements: !{!6,
               !DIDerivedType(tag: DW_TAG_member, name: "first", scope: !5, baseType: !2)}"#,
        ),
    ] {
        let report = irscore::score(edited(old, new).as_bytes(), &Options::new()).unwrap();
        assert!(report.notes()[0].message().contains("is not known"), "{new}");
    }
}

#[test]
fn a_stripped_loop_keeps_its_other_properties_and_the_residual() {
    let source = edited("Version\", i32 3", "Version\", i32 2");
    let read = |level| irscore::parse(source.as_bytes(), &Options::new().level(level)).unwrap();
    let (summary, full) = (read(Level::Summary), read(Level::Full));
    assert_eq!(Report::of(&summary).residual(), Report::of(&full).residual());
    let of_loop = full.nodes().find(|it| it.kind() == NodeKind::Tuple && it.is_distinct());
    assert_eq!(of_loop.unwrap().operands().len(), 2);
}

/// The chain is longer than a stack allows, and than the share of nodes that one thread takes.
#[test]
fn a_fault_is_found_at_the_end_of_a_long_chain_of_scopes() {
    const LAST: u32 = 40_000;
    for (outermost, is_broken) in [("!40", false), ("!30", true)] {
        let mut source = edited("DILexicalBlock(scope: !40", "DILexicalBlock(scope: !100");
        for number in 100..LAST {
            writeln!(source, "!{number} = !DILexicalBlock(scope: !{})", number + 1).unwrap();
        }
        writeln!(source, "!{LAST} = !DILexicalBlock(scope: {outermost})").unwrap();
        let options = Options::new().threads(2).chunk_size(100_000);
        let module = irscore::parse(source.as_bytes(), &options).unwrap();
        assert_eq!(fault(&module).is_some(), is_broken);
    }
}

#[test]
fn fields_hold_only_what_the_parser_of_llvm_allows() {
    for (old, new) in [
        ("line: 7, scope: !41", "scope: null"),
        ("name: \"lone\"", "name: \"\""),
        ("count: 4", "count: -2"),
        ("count: 4", "count: null"),
        ("DW_TAG_member", "65536"),
        ("CSK_MD5", "1"),
        ("spFlags: 0", "spFlags: 0, thisAdjustment: 2147483648"),
        ("value: 0", "value: -1, isUnsigned: true"),
        ("name: \"first\"", "ptrAuthKey: 8"),
        ("DW_LANG_C99", "DW_LANG_C99, sourceLanguageVersion: 1"),
    ] {
        let outcome = irscore::score(edited(old, new).as_bytes(), &Options::new());
        assert_eq!(outcome.err().map(|it| it.kind()), Some(ErrorKind::Malformed), "{new}");
    }
    let source = edited("DIStringType", "DISubrangeType");
    let is_exact = |release| {
        irscore::score(source.as_bytes(), &Options::new().release(release)).unwrap().is_exact()
    };
    assert!(is_exact(Release::Llvm21) && !is_exact(Release::Llvm20));
}

/// Every release aborts on this, although stripping would take it out.
#[test]
fn a_label_without_a_location_is_invalid() {
    let source = edited("(metadata !43), !dbg !44", "(metadata !43)");
    for release in [Release::Llvm16, Release::Llvm22] {
        let options = Options::new().release(release).level(Level::Full);
        let module = irscore::parse(source.as_bytes(), &options).unwrap();
        assert_eq!(irscore::verify(&module).err().map(|it| it.kind()), Some(ErrorKind::Invalid));
    }
}
