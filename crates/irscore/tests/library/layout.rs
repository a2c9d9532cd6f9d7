//! The sizes, alignments and offsets of types.

use irscore::{Level, Options};

/// The size, the store size, the two alignments and then the offsets of `ty`.
fn figures(layout: &str, ty: &str) -> Option<Vec<u64>> {
    let source =
        format!("target datalayout = \"{layout}\" %open = type opaque @g = external global {ty}");
    let module = irscore::parse(source.as_bytes(), &Options::new().level(Level::Full)).unwrap();
    let it = module.data_layout().of(module.globals().next().unwrap().value_type())?;
    Some([&[it.size, it.store_size, it.align, it.preferred_align], &*it.offsets].concat())
}

#[test]
fn types_follow_the_data_layout() {
    let cases: &[(&str, &str, &[u64])] = &[
        ("", "i64", &[8, 8, 4, 8]),
        ("", "i24", &[4, 3, 4, 4]),
        ("", "{ i8, i64 }", &[12, 12, 4, 8, 0, 4]),
        ("i64:64", "{ i8, i64, i8 }", &[24, 24, 8, 8, 0, 8, 16]),
        ("i64:64", "<{ i8, i64 }>", &[9, 9, 1, 8, 0, 1]),
        ("f80:128", "[2 x x86_fp80]", &[32, 32, 16, 16]),
        ("", "<3 x i32>", &[16, 12, 16, 16]),
        ("", "<9 x i1>", &[2, 2, 2, 2]),
        ("p:32:32", "{ i8, ptr }", &[8, 8, 4, 8, 0, 4]),
    ];
    for &(layout, ty, expected) in cases {
        assert_eq!(figures(layout, ty).as_deref(), Some(expected), "{ty} in '{layout}'");
    }
}

#[test]
fn some_types_have_no_size() {
    assert_eq!(figures("", "%open"), None);
    assert_eq!(figures("", "[4294967296 x [4294967296 x i8]]"), None);
}
