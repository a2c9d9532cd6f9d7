//! What upgrades and folding leave, as it is printed. Each expected line is from LLVM's own output.

use std::fmt::Write;
use std::fs;

use irscore::{ErrorKind, Level, Options, Release};

use crate::fixtures;

fn print(source: &str, release: Release) -> String {
    let options = Options::new().release(release).level(Level::Full);
    let mut text = Vec::new();
    irscore::print(&irscore::parse(source.as_bytes(), &options).unwrap(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn case(name: &str) -> String {
    fs::read_to_string(fixtures::folder().join("cases").join(name).with_extension("ll")).unwrap()
}

/// Panics unless the printed module has these parts, in this order.
#[track_caller]
fn assert_prints(source: &str, release: Release, parts: &[&str]) {
    let text = print(source, release);
    parts.iter().fold(&text[..], |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part} in its place in\n{text}")).1
    });
}

#[test]
fn alignments_become_attributes() {
    let parts = [
        " call void @llvm.memcpy.p0.p0.i32(ptr nonnull align 4 %p, ptr align 4 %p, i32 8, i1 zeroext false) #",
        " call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 8, i1 false)\n",
        "(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i32, i1 immarg)",
    ];
    assert_prints(&case("upgrades/memcpy-shifts-attributes"), Release::Llvm22, &parts);
    let gather = "%r = tail call <2 x i64> @llvm.masked.gather.v2i64.v2p0(<2 x ptr> align 2 %p, <2";
    assert_prints(&case("upgrades/masked-gather-unaligned"), Release::Llvm22, &[gather]);
}

#[test]
fn each_marker_is_declared_after_its_stray() {
    let source = "declare void @llvm.lifetime.start.p0(i64, ptr)
        declare void @llvm.lifetime.end.p0(i64, ptr)
        define void @f() {
          %a = alloca i8
          call void @llvm.lifetime.end.p0(i64 1, ptr nonnull %a)
          call void @llvm.lifetime.start.p0(i64 1, ptr %a)
          ret void
        }";
    let parts = ["end.p0(ptr %a)\n", "start.i64(i64)", "start.p0(", "end.i64(i64)", "end.p0("];
    assert_prints(source, Release::Llvm22, &parts);
}

const DEBUG_ADDRESS: &str = r#"declare void @llvm.dbg.addr(metadata, metadata, metadata)
    define void @f(ptr %p) !dbg !3 {
      call void @llvm.dbg.addr(metadata ptr %p, metadata !4, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 8)), !dbg !5
      ret void
    }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
    !1 = !DIFile(filename: "a", directory: "")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !0)
    !4 = !DILocalVariable(name: "x", scope: !3)
    !5 = !DILocation(line: 1, scope: !3)"#;

#[test]
fn a_debug_address_is_dereferenced() {
    let expression = "!DIExpression(DW_OP_deref, DW_OP_LLVM_fragment, 0, 8)";
    let call =
        format!("@llvm.dbg.value(metadata ptr %p, metadata !4, metadata {expression}), !dbg");
    assert_prints(DEBUG_ADDRESS, Release::Llvm17, &[&call]);
    let record = format!("#dbg_value(ptr %p, !4, {expression}, !5)\n  ret void");
    assert_prints(DEBUG_ADDRESS, Release::Llvm22, &[&record]);
}

#[test]
fn annotations_and_flags_become_attributes_with_values() {
    let source = r#"target triple = "aarch64"
        define void @f() { ret void }
        !llvm.module.flags = !{!0, !1}
        !nvvm.annotations = !{!2}
        !0 = !{i32 1, !"PIC Level", i32 2}
        !1 = !{i32 1, !"sign-return-address", i32 1}
        !2 = !{ptr @f, !"kernel", i32 1, !"maxntidy", i32 7, !"other", i32 2}"#;
    let parts = [
        "define ptx_kernel void @f() #0",
        r#"{ "nvvm.maxntid"="1,7" "sign-return-address"="non-leaf" "sign-return-address-key"="a_key" }"#,
        r#"!{i32 8, !"PIC Level", i32 2}"#,
        r#"!{i32 8, !"sign-return-address", i32 2}"#,
        r#"!{ptr @f, !"other", i32 2}"#,
    ];
    assert_prints(source, Release::Llvm22, &parts);
}

#[test]
fn an_index_is_carried_until_19() {
    let source = "@a = global [4 x i32] zeroinitializer
        @p = global ptr getelementptr ([4 x i32], ptr @a, i32 0, i32 4)";
    let carried = "getelementptr inbounds ([4 x i32], ptr @a, i64 1, i32 0)";
    assert_prints(source, Release::Llvm18, &[carried]);
    assert_prints(source, Release::Llvm19, &["getelementptr ([4 x i32], ptr @a, i32 0, i32 4)"]);
}

#[test]
fn a_use_order_must_fit_and_goes_when_an_upgrade_makes_it_stale() {
    let refusal = |name, release| {
        let options = Options::new().release(release);
        irscore::score(case(name).as_bytes(), &options).err().map(|error| error.kind())
    };
    assert_eq!(refusal("syntax/use-order-stale", Release::Llvm22), Some(ErrorKind::Malformed));
    assert_eq!(refusal("syntax/use-order-of-number", Release::Llvm20), Some(ErrorKind::Malformed));
    let source = "declare void @llvm.lifetime.start.p0(i64, ptr)
        define ptr @f(ptr %p) {
          call void @llvm.lifetime.start.p0(i64 1, ptr %p)
          ret ptr %p
          uselistorder ptr %p, { 1, 0 }
        }";
    assert_prints(source, Release::Llvm21, &["uselistorder ptr %p, { 1, 0 }"]);
    assert!(!print(source, Release::Llvm22).contains("uselistorder"));
}

#[test]
fn an_undeclared_intrinsic_can_only_be_called_with_its_signature() {
    for name in ["intrinsics/undeclared-wrong-arguments", "intrinsics/undeclared-as-value"] {
        let error = irscore::score(case(name).as_bytes(), &Options::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Malformed, "{name}");
    }
}

#[test]
fn a_long_type_name_is_not_copied_into_each_declaration() {
    let name = "a".repeat(5000);
    let mut source = format!("%{name} = type {{ i8 }}  %b = type [1 x %{name}]");
    for len in 0..100 {
        write!(source, " declare [{len} x %b] @llvm.ssa.copy.{len}([{len} x %b])").unwrap();
    }
    let module = irscore::parse(source.as_bytes(), &Options::new()).unwrap();
    let names = module.functions().map(|function| function.name().to_bytes().len());
    assert!(names.sum::<usize>() < source.len());
}

#[test]
fn a_fold_does_not_follow_a_long_chain() {
    let vector = "<vscale x 2 x i8>";
    let chain =
        format!("insertelement ({vector} ").repeat(2000) + "undef" + &", i8 1, i8 0)".repeat(2000);
    let source = format!("@g = global i8 extractelement ({vector} {chain}, i8 1)");
    assert!(!irscore::score(source.as_bytes(), &Options::new()).unwrap().is_exact());
}
