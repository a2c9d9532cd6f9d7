//! Syntax that the chosen release cannot read is scored by that release's rules, and not exact.
//!
//! No LLVM can be asked for these scores, so each is worked out from the formula.

use irscore::{Options, Release};

use crate::fixtures::assert_no_faults;

fn assert_noted(release: Release, cases: &[(&str, u64, &str)]) {
    let mut faults = Vec::new();
    for &(source, score, reason) in cases {
        match irscore::score(source.as_bytes(), &Options::new().release(release)) {
            Ok(it)
                if it.score() == score
                    && it.notes().iter().any(|it| it.message().contains(reason)) => {}
            other => faults
                .push(format!("{source}: {:?}", other.map(|it| (it.score(), it.notes().to_vec())))),
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn literals_and_types_after_22() {
    // A variable is 1, and its initializer is 0 if null, 1 if its bits equal one, or else 3.
    assert_noted(
        Release::Llvm22,
        &[
            ("@g = global float f0x7FC00000", 1 + 3, "float"),
            ("@g = global half f0x0001", 1 + 1, "float"),
            ("@g = global double 0x1.8p3", 1 + 3, "float"),
            ("@g = global float 0x1.0p-149", 1 + 1, "float"),
            ("@g = global double 0x0.0p0", 1, "float"),
            (
                "@g = global <4 x float> <float +inf, float -qnan, float +nan(0x1), float -snan(0x1)>",
                1 + 3,
                "float",
            ),
            ("@g = global float 0.1", 1 + 3, "decimal"),
            ("@g = global fp128 1.0", 1 + 3, "decimal"),
            ("@g = global <2 x b16> <b16 1, b16 2>", 1 + 3, "byte type"),
        ],
    );
}

#[test]
fn attributes_and_headers_after_22() {
    assert_noted(
        Release::Llvm22,
        &[
            (
                "declare void @f() denormal_fpenv(dynamic, float: preservesign|ieee)",
                2,
                "denormal_fpenv",
            ),
            ("declare void @f(ptr dead_on_return(8))", 2, "dead_on_return"),
            ("declare void @f(ptr nofreeobj) noipa", 3, "nofreeobj"),
            ("declare void @f() memory(read, target_mem: none)", 2, "memory"),
            ("declare void @f() align 4 prefalign(16)", 1, "prefalign"),
            (
                "declare void @f() #0  attributes #0 = { novel(a: (1)) cold novel fresh=2 }",
                4,
                "novel",
            ),
            (r#"module asm(target_cpu: "x86-64") "a" "b""#, 0, "module asm"),
            (r#"target datalayout = "e-z8""#, 0, "data layout"),
        ],
    );
}

#[test]
fn instructions_after_22() {
    // The function, its block, `ret` and the instruction are 4; the argument as an operand is 7.
    let in_function = |instruction| format!("define void @f(ptr %p) {{ {instruction}  ret void }}");
    assert_noted(
        Release::Llvm22,
        &[
            (&in_function("sitofp nsz i32 0 to float"), 4 + 1 + 1, "'nsz' on 'sitofp'"),
            (&in_function("addrspacecast nonnull ptr %p to ptr addrspace(1)"), 4 + 7, "nonnull"),
            (
                &in_function("atomicrmw fmaximumnum ptr %p, half 0.0 acquire"),
                4 + 7 + 1,
                "fmaximumnum",
            ),
            (
                &in_function("load atomic elementwise <2 x i8>, ptr %p acquire, align 2"),
                4 + 7,
                "elementwise",
            ),
        ],
    );
}

#[test]
fn debug_info_after_22() {
    assert_noted(
        Release::Llvm22,
        &[
            ("!0 = !DIBasicType(novel: !0, other: Fresh | DIFlagPublic)", 0, "'novel'"),
            ("!0 = !DIBasicType(encoding: DW_ATE_novel)", 0, "DW_ATE_novel"),
            ("!0 = !DIExpression(DW_OP_LLVM_novel, 1)", 0, "DW_OP_LLVM_novel"),
            (r#"!0 = !DINovel(name: "x", of: !DINovelList(!0, !0))"#, 0, "!DINovel"),
        ],
    );
}

#[test]
fn syntax_of_other_modelled_releases() {
    let disjoint = "define void @f() { or disjoint i8 0, 0  ret void }";
    assert_noted(Release::Llvm17, &[(disjoint, 4 + 1 + 1, "newer than LLVM 17")]);
    let scalable = "@g = global ptr getelementptr ([2 x <vscale x 1 x i8>], ptr @g, i64 1)";
    assert_noted(Release::Llvm22, &[(scalable, 1 + 5, "gone from LLVM 22")]);
    assert_noted(
        Release::Llvm22,
        &[("@g = global i8 mul (i8 1, i8 1)", 1 + 1, "gone from LLVM 22")],
    );
}
