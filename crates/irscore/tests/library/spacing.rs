//! Printed lines, whole or damaged, are read the same however they are spaced.

use fastrand::Rng;
use irscore::{Options, Release, ResidualPart};

use crate::invariants::check_spacing;

const PRINTED: &str = include_str!("../../../../fixtures/cases/syntax/as-printed.ll");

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
    let is_word = |it: char| it.is_ascii_alphanumeric();
    let is_edge = |&at: &usize| !PRINTED[at - 1..=at].chars().all(is_word);
    let edges: Vec<_> = (1..PRINTED.len()).filter(is_edge).collect();
    let pieces: Vec<_> = edges.windows(2).map(|pair| pair[0]..pair[1]).collect();
    let mut rng = Rng::with_seed(0);
    for _ in 0..2000 {
        let (old, other) = (rng.choice(&pieces).unwrap(), rng.choice(&pieces).unwrap());
        let new = if rng.bool() { &PRINTED[other.clone()] } else { rng.choice(STRAYS).unwrap() };
        let end = if rng.bool() { old.start } else { old.end };
        let variant = [&PRINTED[..old.start], new, &PRINTED[end..]].concat();
        let release = *rng.choice(Release::ALL).unwrap();
        println!("{new:?} for {:?}", old.start..end);
        check_spacing(variant.as_bytes(), &Options::new().release(release));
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
