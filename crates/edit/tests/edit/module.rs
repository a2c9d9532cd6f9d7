//! What each operation does to globals and to the rest of a module.

use irscore::edit::{Editor, Owner};

use crate::{Lookup, assert_text, editor};

/// Removes the extras of `owner` that have one of these names.
fn remove(editor: &mut Editor<'_>, owner: impl Into<Owner>, names: &[&str]) {
    let mut extras = editor.extras(owner.into()).unwrap();
    extras.retain(|&extra| names.contains(&&*editor.name_of(extra)));
    editor.remove_extras(&extras).unwrap();
}

#[test]
fn a_removed_function_leaves_no_trace() {
    let mut editor = editor(
        "@llvm.used = appending global [2 x ptr] [ptr @alias, ptr @f]
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @g, ptr null }]
        @number = global { i64, i64 } { i64 ptrtoint (ptr @g to i64), i64 0 }, !associated !0
        @alias = alias void (), ptr @g
        define void @g() { ret void }
        define ptr @f() { call void @alias()  ret ptr @g }
        !0 = !{ptr @g}",
    );
    editor.remove_globals(&[editor.global("g")]).unwrap();
    editor.sweep().unwrap();
    assert_text(
        &editor,
        "@llvm.used = appending global [1 x ptr] [ptr @f]
        @number = global { i64, i64 } zeroinitializer
        define ptr @f() { ret ptr null }",
    );
}

#[test]
fn an_extracted_function_keeps_declarations_of_what_it_names() {
    let mut editor = editor(
        "%Kept = type { i8 }  %Lost = type { i16 }  $g = comdat any
        @v = internal global %Kept zeroinitializer
        @w = global %Lost zeroinitializer
        @alias = alias void (ptr), ptr @g
        define linkonce_odr void @g(ptr %p) comdat { store i8 0, ptr @w  ret void }
        define void @f() { call void @alias(ptr @v)  ret void }",
    );
    editor.extract_functions(&[editor.function("f")]).unwrap();
    assert_text(
        &editor,
        "%Kept = type { i8 }
        @v = external global %Kept
        declare void @g(ptr)
        define void @f() { call void @g(ptr @v)  ret void }",
    );
}

#[test]
fn extras_go_one_by_one_with_what_needs_them() {
    let mut editor = editor(
        r#"source_filename = "a.c"
        @v = global [2 x i8] [i8 1, i8 2]
        declare void @llvm.trap()
        define internal void @f(ptr noundef nonnull %p) noinline optnone cold section "s" {
          call void @f(ptr %p) [ "a"(i8 1), "b"(i8 2) ]
          ret void
        }
        !list = !{!0}
        !0 = !{}"#,
    );
    let trap = editor.global("llvm.trap");
    assert_eq!(editor.extras(trap.into()).unwrap(), []);
    editor.remove_globals(&[trap]).unwrap();
    let (f, call, v) = (editor.function("f"), editor.instruction("f", 0), editor.global("v"));
    remove(&mut editor, f, &["nonnull", "noinline", "linkage"]);
    remove(&mut editor, call, &["a"]);
    remove(&mut editor, v, &["element"]);
    remove(&mut editor, Owner::Module, &["source_filename", "list"]);
    editor.sweep().unwrap();
    assert_text(
        &editor,
        r#"@v = global [2 x i8] zeroinitializer
        define void @f(ptr noundef %p) #0 section "s" { call void @f(ptr %p) [ "b"(i8 2) ]  ret void }
        attributes #0 = { cold }"#,
    );
}

#[test]
fn short_names_avoid_those_in_use() {
    let mut editor = editor(
        "%struct.long = type { i8 }  $function = comdat any
        @f0 = external global %struct.long
        define i8 @function(i8 %parameter) comdat { entry: ret i8 %parameter }",
    );
    editor.shorten_names().unwrap();
    assert_text(
        &editor,
        "%T0 = type { i8 }  $f1 = comdat any
        @f0 = external global %T0
        define i8 @f1(i8 %0) comdat { ret i8 %0 }",
    );
}

#[test]
fn a_block_whose_address_is_taken_keeps_its_name() {
    let mut editor = editor(
        "define void @f() { entry: br label %taken  taken: ret void }
        define ptr @g() { ret ptr blockaddress(@f, %taken) }",
    );
    editor.shorten_names().unwrap();
    assert_text(
        &editor,
        "define void @f() { br label %taken  taken: ret void }
        define ptr @g() { ret ptr blockaddress(@f, %taken) }",
    );
}

#[test]
fn metadata_lets_go_of_a_list_that_has_become_empty() {
    let mut editor = editor(
        "@g = global i8 0  @llvm.used = appending global [1 x ptr] [ptr @g]
        !named = !{!0}  !0 = !{ptr @llvm.used}",
    );
    editor.remove_globals(&[editor.global("g")]).unwrap();
    assert_text(&editor, "!named = !{!0}  !0 = !{null}");
}

#[test]
fn an_empty_loop_goes_with_the_version_of_debug_info() {
    let mut editor = editor(
        r#"define void @f() { a: br label %b  b: br label %b, !llvm.loop !1 }
        !llvm.module.flags = !{!0}
        !0 = !{i32 2, !"Debug Info Version", i32 3}
        !1 = distinct !{}"#,
    );
    remove(&mut editor, Owner::Module, &["Debug Info Version"]);
    assert_text(&editor, "define void @f() { a: br label %b  b: br label %b }");
}
