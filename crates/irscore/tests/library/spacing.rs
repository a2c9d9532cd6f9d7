//! Printed lines, whole or damaged, are read the same however they are spaced.

use fastrand::Rng;
use irscore::{Level, Options, Release, ResidualPart};

use crate::invariants::check_spacing;

const PRINTED: &str = include_str!("../../../../fixtures/cases/syntax/as-printed.ll");

/// What is remembered from its first use, and then room for every shortcut to look ahead.
const REPEATED: &str = concat!(
    "define i32 @h(ptr %a, ptr %a$b, ptr %\"a]\", i32 %0) !dbg !11 {
b:
  %1 = alloca [8 x i8], align 8, !dbg !12, !annotation !9
  %c = alloca [8 x i8], align 128
  %2 = load i32, ptr %a, align 4, !dbg !13, !annotation !9
    #dbg_value(i32 %2, !14, !DIExpression(), !12)
    #dbg_declare(ptr %c, !14, !DIExpression(), !12)
  store volatile i32 10, ptr %a$b, align 4
  %3 = call fastcc noundef ptr @g(ptr align 8 %\"a]\", i1 true) #0
  %4 = call fastcc noundef ptr @g(ptr align 8 %a, i1 true) #0, !dbg !12
  br label %5

5:                                                ; preds = %b
  %6 = phi ptr [%a, %b]
  ret i32 %0
}
!11 = distinct !DISubprogram(name: \"h\", line: 10, type: !8, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !1, retainedNodes: !15, keyInstructions: true)
!12 = !DILocation(line: 0, column: 9999, scope: !11)
!13 = distinct !DILocation(line: 1234567, scope: !11, inlinedAt: !12, atomGroup: 1, atomRank: 2)
!14 = !DILocalVariable(name: \"a\\22\", arg: 1, scope: !11)
!15 = !{!14}
!16 = !{!9, null, !15, i8 1}
",
    "; Some shortcuts look 240 bytes ahead, and are not taken any nearer than that to the end of the\n",
    "; file. These three lines of comment are here so that they are taken for all that comes before,\n",
    "; however it is damaged.                                                                       \n",
);

#[test]
fn a_word_out_of_place_is_read_the_same_however_it_is_spaced() {
    const STRAYS: [&str; 16] = [
        "",
        "*",
        ":",
        "0",
        "\"",
        "\\41",
        "$",
        "\n",
        " ; c\n",
        "\n  ,",
        "\n  nounwind",
        "\n  cleanup",
        " addrspace(1)",
        ", !dbg !5",
        ", !a !{}",
        "void",
    ];
    let printed = &[PRINTED, REPEATED].concat();
    irscore::parse(printed.as_bytes(), &Options::new().strict(true)).unwrap();
    let is_word = |it: char| it.is_ascii_alphanumeric();
    let is_edge = |&at: &usize| !printed[at - 1..=at].chars().all(is_word);
    let edges: Vec<_> = (1..printed.len()).filter(is_edge).collect();
    let pieces: Vec<_> = edges.windows(2).map(|pair| pair[0]..pair[1]).collect();
    let mut rng = Rng::with_seed(0);
    for _ in 0..3000 {
        let (old, other) = (rng.choice(&pieces).unwrap(), rng.choice(&pieces).unwrap());
        let new = if rng.bool() { &printed[other.clone()] } else { rng.choice(STRAYS).unwrap() };
        let end = if rng.bool() { old.start } else { old.end };
        let variant = [&printed[..old.start], new, &printed[end..]].concat();
        let release = *rng.choice(Release::ALL).unwrap();
        println!("{new:?} for {:?}", old.start..end);
        let level = if rng.bool() { Level::Full } else { Level::Summary };
        check_spacing(variant.as_bytes(), &Options::new().release(release).level(level));
    }
}

/// The scores are LLVM's. Before 23 only `llvm-as` reads the last, which adds nothing to a module.
#[test]
fn a_colon_may_stand_apart_unless_it_ends_a_label() {
    for (source, score) in [
        ("declare void @f() memory(argmem ; why\n : read)", Some(2)),
        ("declare void @f(ptr captures(ret : address))", Some(2)),
        ("!0 = !DIBasicType(name : \"t\")", None),
        ("^0 = gvx: ()", None),
        ("^0 = typeidCompatibleVTable : (name: \"T\")", Some(0)),
    ] {
        let report = irscore::score(source.as_bytes(), &Options::new().strict(true));
        assert_eq!(report.ok().map(|it| it.score()), score, "{source}");
    }
}

#[test]
fn a_node_that_is_written_in_place_counts_once() {
    let source = "define void @f() {\n  br label %a, !a !{} ; late\n\na:\n  ret void\n}\n; padding";
    let report = irscore::score(source.as_bytes(), &Options::new()).unwrap();
    assert_eq!(report.residual_parts().get(ResidualPart::Metadata), 1);
}
