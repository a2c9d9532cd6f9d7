//! What each operation does to a function.

use irscore::edit::{Ending, Replacement, Use};

use crate::{Lookup, assert_text, editor};

#[test]
fn a_switch_loses_one_of_two_edges_to_a_block_and_its_default() {
    let mut editor = editor(
        "define i8 @f(i8 %x) {
        a: switch i8 %x, label %b [ i8 1, label %c  i8 2, label %c  i8 3, label %d ], !prof !0
        b: br label %c
        c: %p = phi i8 [ 1, %a ], [ 2, %b ], [ 1, %a ]  ret i8 %p
        d: ret i8 4
        }
        !0 = !{!\"branch_weights\", i32 1, i32 2, i32 3, i32 4}",
    );
    let edges = [1, 3].map(|index| editor.operand("f", 0, index));
    editor.remove_edges(&edges, Ending::Unreachable).unwrap();
    editor.remove_unreachable_blocks(&[editor.function("f")]).unwrap();
    editor.sweep().unwrap();
    assert_text(
        &editor,
        "define i8 @f(i8 %x) {
        a: switch i8 %x, label %d [ i8 2, label %c ]
        c: %p = phi i8 [ 1, %a ]  ret i8 %p
        d: ret i8 4
        }",
    );
}

#[test]
fn a_pad_takes_with_it_what_is_inside() {
    let mut editor = editor(
        "declare void @g()
        define void @f() personality ptr @g {
        a: invoke void @g() to label %done unwind label %dispatch
        dispatch: %s = catchswitch within none [label %catch] unwind to caller
        catch: %p = catchpad within %s []  br label %body
        body: call void @g() [ \"funclet\"(token %p) ]  catchret from %p to label %done
        done: ret void
        }",
    );
    editor.remove_blocks(&[editor.block("f", 2)], Ending::Unreachable).unwrap();
    assert_text(
        &editor,
        "declare void @g()
        define void @f() personality ptr @g {
        a: call void @g()  br label %done
        body: unreachable
        done: ret void
        }",
    );
}

#[test]
fn the_address_of_a_removed_block_is_one() {
    let mut editor = editor(
        "@table = global [2 x ptr] [ptr blockaddress(@f, %b), ptr blockaddress(@f, %c)]
        define void @f(ptr %p) { a: indirectbr ptr %p, [label %b, label %c]  b: ret void  c: ret void }",
    );
    editor.remove_blocks(&[editor.block("f", 1)], Ending::Return).unwrap();
    assert_text(
        &editor,
        "@table = global [2 x ptr] [ptr inttoptr (i32 1 to ptr), ptr blockaddress(@f, %c)]
        define void @f(ptr %p) { a: indirectbr ptr %p, [label %c]  c: ret void }",
    );
}

#[test]
fn a_bare_branch_is_bypassed_unless_a_phi_would_have_two_values_for_a_block() {
    let mut editor = editor(
        "define i8 @f(i1 %c) {
        a: br i1 %c, label %b, label %d
        b: br label %e
        d: br label %e
        e: %p = phi i8 [ 1, %b ], [ 2, %d ]  ret i8 %p
        }",
    );
    editor.merge_blocks(&[0, 1, 2, 3].map(|index| editor.block("f", index))).unwrap();
    assert_text(
        &editor,
        "define i8 @f(i1 %c) {
        a: br i1 %c, label %e, label %d
        d: br label %e
        e: %p = phi i8 [ 1, %a ], [ 2, %d ]  ret i8 %p
        }",
    );
}

#[test]
fn values_become_a_parameter_and_the_result() {
    let mut editor = editor(
        "define void @f(ptr %p) { %a = load i8, ptr %p  %b = mul i8 %a, %a  store i8 %b, ptr %p  ret void }
        define void @g() { call void @f(ptr nonnull @g)  ret void }",
    );
    let [load, mul] = [0, 1].map(|index| editor.instruction("f", index));
    editor.replace_values(&[(load.into(), Replacement::NewParameter)]).unwrap();
    editor.remove_instructions(&[load]).unwrap();
    editor.make_result(mul).unwrap();
    assert_text(
        &editor,
        "define i8 @f(ptr %p, i8 %0) { %b = mul i8 %0, %0  ret i8 %b }
        define void @g() { %1 = call i8 @f(ptr nonnull @g, i8 0)  ret void }",
    );
}

#[test]
fn two_calls_in_one_block_are_inlined() {
    let callee = "define i8 @g(i1 %c, i8 %x) {
        a: %s = alloca i8  br i1 %c, label %b, label %d
        b: ret i8 %x
        d: ret i8 7
        }";
    let source = format!(
        "{callee} define i8 @f(i1 %c) {{
        a: %x = call i8 @g(i1 %c, i8 1)  %y = call i8 @g(i1 true, i8 %x)  br label %z
        z: %p = phi i8 [ %y, %a ]  ret i8 %p
        }}"
    );
    let mut editor = editor(&source);
    editor.inline_calls(&[0, 1].map(|index| editor.instruction("f", index))).unwrap();
    let caller = "define i8 @f(i1 %c) {
        a: %0 = alloca i8  %1 = alloca i8  br i1 %c, label %2, label %3
        2: br label %4
        3: br label %4
        4: %5 = phi i8 [ 1, %2 ], [ 7, %3 ]  br i1 true, label %6, label %7
        6: br label %8
        7: br label %8
        8: %9 = phi i8 [ %5, %6 ], [ 7, %7 ]  br label %z
        z: %p = phi i8 [ %9, %8 ]  ret i8 %p
        }";
    assert_text(&editor, &format!("{callee} {caller}"));
}

#[test]
fn some_operands_take_no_other_value() {
    let editor = editor(
        "declare i8 @llvm.abs.i8(i8, i1)
        define void @f(ptr %p, i8 %x) {
          %q = getelementptr { i8, [2 x i8] }, ptr %p, i32 1, i32 1, i32 1
          %y = call i8 @llvm.abs.i8(i8 %x, i1 true)
          switch i8 %y, label %b [ i8 1, label %b ]
        b: ret void
        }",
    );
    let function = editor.get(editor.function("f")).unwrap();
    let operands = function.instructions().flat_map(|it| it.operands());
    let marks = operands.map(|it| if editor.is_replaceable(editor.id(it)) { 'y' } else { '-' });
    assert_eq!(marks.collect::<String>(), ["yy-y", "y--", "y---"].concat());
}

#[test]
fn debug_records_are_uses_and_outlive_their_value() {
    let mut editor = editor(
        r#"define void @f(i8 %x) !dbg !3 {
          %y = add i8 %x, 1
            #dbg_value(!DIArgList(i8 %x, i8 %y), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !5)
          %z = add i8 %y, 1
          ret void
        }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!2}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
        !1 = !DIFile(filename: "a.c", directory: "")
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !0)
        !4 = !DILocalVariable(name: "v", scope: !3)
        !5 = !DILocation(line: 1, scope: !3)"#,
    );
    let [y, z] = [0, 1].map(|index| editor.instruction("f", index));
    assert!(matches!(editor.uses(y.into()).unwrap()[..], [Use::Operand(_), Use::Debug(_)]));
    editor.remove_instructions(&[y, z]).unwrap();
    let text = String::from_utf8(editor.text().unwrap()).unwrap();
    assert!(text.contains("#dbg_value(!DIArgList(i8 %x, i8 poison)"), "{text}");
    editor.strip_debug_info().unwrap();
    assert_text(&editor, "define void @f(i8 %x) { ret void }");
}
