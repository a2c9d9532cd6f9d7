//! Scores against llvm-reduce's, which `fixtures/mir/record` records, and the rest by hand.

use std::path::Path;

use irscore_ir::Release;
use irscore_mir::{ErrorKind, Options, Reason, Report, ResidualPart, explain, is_mir, score};

fn fixture(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/mir").join(name);
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// Each file that LLVM 22 reads, and its score.
fn scored() -> Vec<(String, u64)> {
    let row = |row: &str| {
        let (answer, name) = row.strip_prefix("22\t")?.split_once('\t')?;
        Some((fixture(name), answer.parse().ok()?))
    };
    fixture("scores.tsv").lines().filter_map(row).collect()
}

#[track_caller]
fn report(text: &str) -> Report {
    score(text.as_bytes(), &Options::new()).unwrap()
}

#[track_caller]
fn error(text: &str) -> String {
    score(text.as_bytes(), &Options::new()).unwrap_err().to_string()
}

#[test]
fn every_release_agrees_with_llvm() {
    let table = fixture("scores.tsv");
    assert!(table.lines().count() > 300);
    for row in table.lines() {
        let [release, answer, name] = row.split('\t').collect::<Vec<_>>()[..] else { panic!() };
        let options = Options::new().release(release.parse().unwrap()).strict(true);
        let ours = score(fixture(name).as_bytes(), &options).map(|report| report.score());
        assert_eq!(ours.as_ref().ok(), answer.parse().ok().as_ref(), "{row}: {ours:?}");
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for (text, expected) in scored() {
        let residual = report(&text).residual();
        for saved in [text.replace('\n', "\r\n"), format!("\u{FEFF}{text}"), text.trim_end().into()]
        {
            assert!(is_mir(saved.as_bytes()), "{saved}");
            assert_eq!((report(&saved).score(), report(&saved).residual()), (expected, residual));
        }
    }
}

#[test]
fn a_long_body_ends_at_the_next_key_wherever_that_lies() {
    for padding in 0..130 {
        let (comment, blocks) = ("x".repeat(padding), "  bb.0:\n\n  bb.1:\n");
        let stack = "stack:\n  - { id: 0, size: 4 }\n  # ".to_owned() + &"y".repeat(130);
        let text = format!("name: f\nbody: |\n  ;{comment}\n{blocks}  ;{comment}\n{stack}");
        // Two blocks at 2, and a stack object at 1.
        assert_eq!(report(&text).score(), 5, "{text}");
    }
}

#[test]
fn other_inputs_are_not_taken_for_mir() {
    for text in ["", "; a", "define void @f()", "entry:\n", "target triple = \"a: b\"", "BC\u{C0}"]
    {
        assert!(!is_mir(text.as_bytes()), "{text}");
    }
    assert!(!is_mir(b"# remarks\n--- !Passed\nPass: p\n") && !is_mir(b"---\nPass: p\n"));
}

#[test]
fn entries_add_up_to_the_score() {
    for (text, expected) in scored() {
        let mut total = 0;
        let report = explain(text.as_bytes(), &Options::new(), |entry| total += entry.cost());
        assert_eq!((total, report.unwrap().score()), (expected, expected));
    }
}

#[test]
fn entries_have_their_text_terms_and_opcode() {
    let text = "---\n---\nname: f\nstack:\n  - { id: 0, size: 4 } # a\nbody: |\n  bb.0.a:\n    \
        %0.lo = nsw ADD %0.hi, 7 { ; b\n    NOOP\n    }\n";
    let mut entries = Vec::new();
    let options = Options::new();
    let report = explain(text.as_bytes(), &options, |entry| {
        assert_eq!(entry.function().text(), Some(&b"f"[..]));
        entries.push((
            &text[entry.span().range()],
            entry.opcode().map(String::from),
            entry.terms(),
        ));
    });
    use Reason::*;
    let add = vec![(Instruction, 4), (Flags, 1), (Subregister, 4), (Subregister, 3), (Operand, 1)];
    let expected = [
        ("{ id: 0, size: 4 }", None, vec![(StackObject, 1)]),
        ("bb.0.a:", None, vec![(Block, 2)]),
        ("%0.lo = nsw ADD %0.hi, 7 {", Some("ADD".into()), add),
        ("NOOP", Some("NOOP".into()), vec![]),
    ];
    assert_eq!(entries, expected);
    assert_eq!(report, score(text.as_bytes(), &options));
}

#[test]
fn the_residual_counts_what_the_score_ignores() {
    use ResidualPart::*;
    let residual = |text: &str| -> Vec<_> {
        report(text).residual_parts().iter().filter(|&(_, count)| count > 0).collect()
    };
    let of = |name| residual(&fixture(&format!("read/{name}.mir")));
    assert_eq!(of("trailers"), [(MemoryOperands, 2), (Trailers, 4), (IrLines, 10)]);
    assert_eq!(of("blocks"), [(LiveIns, 3), (Successors, 1)]);
    assert_eq!(of("bundles"), [(BundledInstructions, 8), (ImplicitDefs, 2)]);
    assert_eq!(of("hints"), [(Registers, 4)]);
    let located = "name: f\nbody: 'bb.0: NOOP debug-location !DILocation(line: 1, scope: !2)'";
    assert_eq!(residual(located), [(DebugLocations, 1)]);
}

#[test]
fn functions_follow_the_order_of_the_ir() {
    let report = report(&fixture("read/order.mir"));
    let rows = report.functions().iter().map(|it| (it.name().text().unwrap(), it.score()));
    assert_eq!(Vec::from_iter(rows), [(&b"a, \"b"[..], 2), (b"f", 1)]);
}

#[test]
fn a_newer_word_is_scored_with_a_note() {
    let options = Options::new().release(Release::Llvm18);
    let text = fixture("read/newer-flag.mir");
    let report = score(text.as_bytes(), &options).unwrap();
    assert_eq!((report.score(), report.is_exact()), (20, false));
    assert_eq!(report.notes()[0].to_string(), "6:17: LLVM 18 does not read 'disjoint'");
    let refusal = score(text.as_bytes(), &options.strict(true)).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Unsupported);
}

#[test]
fn errors_name_their_place_and_cause() {
    for (name, expected) in [
        ("unknown-key", "2:1: unknown key 'bdy'"),
        ("function-not-in-ir", "16:7: the IR section has no function 'g'"),
        ("block-twice", "5:3: '%bb.0' is defined twice"),
        ("no-comma", "5:25: expected ',', found 'implicit'"),
        ("open-bundle", "5:10: this '{' is not closed in its block"),
    ] {
        assert_eq!(error(&fixture(&format!("malformed/{name}.mir"))), expected);
    }
    // LLVM never finishes with this one.
    assert_eq!(error("name: f\nbody: |\n bb.0:\n  A {\n  }"), "5:3: this bundle is empty");
    assert_eq!(error("name: f\n\"\\e[0m\": 1"), "2:1: unknown key '\\x1b[0m'");
    let deep = format!("name: f\nconstants: {}", "[".repeat(100_000));
    assert_eq!(error(&deep), "2:76: collections are nested too deeply");
}

#[test]
fn threads_change_neither_reports_nor_errors() {
    let function =
        |index| fixture("read/registers.mir").replace("name: f", &format!("name: f{index}"));
    let text: String = (0..2000).map(function).collect();
    let on_threads = |text: &str| score(text.as_bytes(), &Options::new().threads(3));
    assert_eq!(on_threads(&text), Ok(report(&text)));
    assert_eq!(report(&text).score(), 2000 * 81);
    let broken = text.replace("name: f19", "nome: f19");
    assert_eq!(on_threads(&broken).unwrap_err().to_string(), "230:1: unknown key 'nome'");
}

#[test]
fn the_error_in_a_cut_file_lies_within_it() {
    for (text, _) in scored() {
        for (len, _) in text.match_indices(|_| true) {
            if let Err(error) = score(&text.as_bytes()[..len], &Options::new()) {
                assert!(error.location().span().end() as usize <= len, "{}", &text[..len]);
            }
        }
    }
}

#[test]
fn what_a_terminal_or_a_browser_added_is_named() {
    for (stray, cause) in [("\x1B[32m", "colour code"), ("\u{A0}", "not ASCII")] {
        let source = format!("name: f\nbody: |\n  bb.0:\n    {stray}RET64\n");
        let message = score(source.as_bytes(), &Options::new()).unwrap_err().to_string();
        assert!(message.starts_with("4:5:") && message.contains(cause), "{message}");
    }
}

#[test]
fn the_words_of_inline_asm_in_llvm_23_cost_what_their_numbers_did() {
    let score_of = |operands: &str, release| {
        let text = format!("---\nname: f\nbody: |\n  bb.0:\n    INLINEASM &a, {operands}\n...\n");
        score(text.as_bytes(), &Options::new().release(release)).unwrap().score()
    };
    let words =
        "sideeffect mayload attdialect, regdef-ec:GR32, def %0, reguse tiedto:$0, %1, imm, 5";
    let numbers = "9, 2686987, def %0, 2147483657, %1, 13, 5";
    assert_eq!(score_of(words, Release::Llvm23), score_of(numbers, Release::Llvm22));
}

#[test]
fn a_copy_that_splits_a_live_range_costs_what_any_flag_does() {
    let score_of = |flag: &str| {
        let text = format!("---\nname: f\nbody: |\n  bb.0:\n    $ebp = {flag} COPY $eax\n...\n");
        score(text.as_bytes(), &Options::new().release(Release::Llvm23)).unwrap().score()
    };
    assert_eq!(score_of("lr-split"), score_of("frame-setup"));
}
