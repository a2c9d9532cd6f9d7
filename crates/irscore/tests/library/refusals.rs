//! Text that LLVM 22's parser refuses is malformed, with the cause named and located.
//!
//! In each case, `^` marks where the error must point.

use irscore::{ErrorKind, Options};

use crate::fixtures::assert_no_faults;

/// Stands for the start of a function that has an integer and a pointer to work with.
const FUNCTION: (&str, &str) = ("F {", "define void @f(i32 %x, ptr %p) {");

fn assert_refused(cases: &[(&str, &str)]) {
    let mut faults = Vec::new();
    for (marked, cause) in cases {
        let marked = marked.replace(FUNCTION.0, FUNCTION.1);
        let place = marked.find('^').map(|at| at as u32);
        // The cursor reads several bytes at a time, except near the end of the text.
        for padding in ["", "\n                "] {
            let source = marked.replace('^', "") + padding;
            match irscore::score(source.as_bytes(), &Options::new()) {
                Err(error)
                    if error.kind() == ErrorKind::Malformed
                        && error.message().contains(cause)
                        && Some(error.location().span().start()) == place => {}
                other => faults.push(format!("{marked}: {:?}", other.map(|it| it.score()))),
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn undefined_names() {
    assert_refused(&[
        ("F { %y = add i32 ^%z, 1  ret void }", "use of undefined value '%z'"),
        ("F { br label ^%gone }", "use of undefined label '%gone'"),
        ("@g = global ptr ^@h", "use of undefined value '@h'"),
        ("declare void @f(^%t)", "use of undefined type '%t'"),
        ("@g = global i8 0, ^comdat($c)", "use of undefined comdat"),
        ("!a = !{!0}\n!0 = !DILocation(scope: ^!7)", "use of undefined metadata '!7'"),
        ("!0 = !{^! 4000000000}", "use of undefined metadata"),
        ("F { call void ^@llvm.no.such.thing()  ret void }", "use of undefined value"),
        ("@g = global ptr ^@llvm.trap", "use of undefined value"),
        (
            "@g = global ptr blockaddress(@f, ^%b)  define void @f() { a: ret void }",
            "use of undefined label",
        ),
    ]);
}

#[test]
fn redefinitions() {
    assert_refused(&[
        ("F { ^%x = add i32 1, 1  ret void }", "redefinition of '%x'"),
        ("@g = global i8 0  declare void ^@g()", "redefinition of '@g'"),
        ("%t = type {}  ^%t = type opaque", "redefinition of type"),
        ("$c = comdat any  ^$c = comdat largest", "redefinition of comdat"),
        ("!0 = !{!0}\n^!0 = !{null}", "redefinition of metadata"),
        (
            "F { switch i32 %x, label %a [ i32 1, label %a  i32 ^01, label %a ]  a: ret void }",
            "is repeated",
        ),
    ]);
}

#[test]
fn wrong_numbers() {
    assert_refused(&[
        ("F { ^%0 = add i32 1, 1  ret void }", "must be numbered '%1' or greater"),
        ("@0 = global i8 0  ^@0 = global i1 0", "must be numbered '@1' or greater"),
        ("^!4294967296 = !{}", "is too large"),
        ("@g = global i8 0, align ^3", "a power of two"),
        ("F { store i8 0, ptr %p, align ^6\n  ret void }", "a power of two"),
        ("declare ^i0 @f()", "from 1 to 2^23"),
    ]);
}

#[test]
fn wrong_types() {
    assert_refused(&[
        ("F { %y = add i64 ^%x, 1  ret void }", "has type 'i32', but 'i64' is expected"),
        (
            "F { a: %y = phi i8 [ ^%z, %a ]  %z = add i32 1, 1  br label %a }",
            "has type 'i32', but 'i8' is expected",
        ),
        ("define void @f() { b: %a = phi label [ %b, ^%a ]  ret void }", "is no block"),
        ("F { ret ^i32 0 }", "the function returns 'void', not 'i32'"),
        ("F { %y = fadd i32 ^%x, 1  ret void }", "'fadd' cannot take 'i32'"),
        ("F { ^%y = zext i32 %x to i8  ret void }", "cannot turn 'i32' into 'i8'"),
        (
            "F { %y = getelementptr { i8 }, ptr %p, i32 0, i32 ^1  ret void }",
            "is no index into '{ i8 }'",
        ),
        ("F { ^%y = store i8 0, ptr %p  ret void }", "has no result"),
        ("F { call void (i8) ^%p(i32 0)  ret void }", "the arguments do not suit"),
        ("F { ^%y = select fast i1 true, i32 0, i32 1  ret void }", "fast-math flags do not apply"),
        ("@g = global [2 x i8] ^[i8 1]", "has 2 elements, not 1"),
        ("@g = global [2 x i8] ^c\"abc\"", "has type '[3 x i8]'"),
        ("@g = global float ^0x3FB999999999999A", "is not a value of type 'float'"),
        ("@g = global ptr addrspace(1) ^@g", "has type 'ptr'"),
    ]);
}

#[test]
fn broken_structure() {
    assert_refused(&[
        ("F { %y = add i32 %x, 1 ^}", "has no terminator"),
        ("F { %y = add i32 %x, 1  ^next: ret void }", "has no terminator"),
        ("F {  ^}", "needs a block"),
        ("@g = global i8 0  ^target triple = \"x\"", "must come before"),
        ("^target datalayout = \"e-f80:18\"", "the data layout cannot have 'f80:18'"),
        ("declare ^internal void @f()", "cannot be 'internal'"),
        ("declare void @f(i32 ^nounwind)", "does not apply to a parameter"),
        ("attributes #0 = { ^}", "cannot be empty"),
        ("attributes #0 = { nounwind  ^declare void @f()", "expected an attribute or '}'"),
        ("^@\"a\\00\" = global i8 0", "NUL"),
        ("@g = global [1 x i8] c^\"a", "the file ends inside this string"),
        ("@g = ^\x1B[1mglobal i8 0", "colour"),
        ("@g =^\u{a0}global i8 0", "not ASCII"),
        ("^/* **/", "the file ends inside this comment"),
    ]);
}

#[test]
fn what_does_not_fit_together() {
    assert_refused(&[
        (r#"F { call void ^asm "", "r"()  ret void }"#, "0 outputs and 1 inputs"),
        (r#"F { call i32 ^asm "", "r,=r"(i32 0)  ret void }"#, "from outputs to inputs"),
        (r#"F { call void ^asm "", "0"(i32 0)  ret void }"#, "cannot be read"),
        ("^%t = type { [1 x %t] }", "contains itself"),
        ("@g = global ptr dso_local_equivalent @h  ^@h = global i8 0", "is no function"),
        (r#"@g = global target("x") ^zeroinitializer"#, "is not a value"),
        (r#"@g = external global target^("aarch64.svcount", 1)"#, "0 types and 0 integers"),
        ("F { getelementptr { <vscale x 1 x i8> }, ptr ^%p, i32 1  ret void }", "cannot take"),
        ("F { getelementptr ^%struct.P, ptr %p, i32 1  ret void }", "undefined type '%struct.P'"),
        ("declare i8 ^@f(ptr sret(i8))", "must return 'void'"),
        ("@g = external global [2 x ^x86_amx]", "cannot hold"),
        ("@g = addrspace(^\"far\") global i8 0", "no address space"),
        ("define ^\x1B[32mi32\x1B[0m @f()", "colour"),
    ]);
}

#[test]
fn damage_from_pasting() {
    assert_refused(&[
        ("^```llvm\n@g = global i8 0\n```", "Markdown fence"),
        ("It crashes on this:\n^  ~~~\n@g = global i8 0\n~~~", "Markdown fence"),
        ("define i32 @square(^int)(i32 %x) { ret i32 %x }", "demangled"),
        ("declare void @main_loop()^()", "demangled"),
        ("F { call void @std^::terminate()()  ret void }", "demangled"),
        ("declare i32 @int ^twice<int>(int)(i32)", "demangled"),
        ("declare ptr @operator ^new(unsigned long)(i64)", "demangled"),
        ("@vtable ^for A = external global ptr", "demangled"),
        ("$f^(int) = comdat any", "demangled"),
        ("declare void @f(^int)", "expected a type"),
        ("declare void @operator(^int)", "expected a type"),
    ]);
}

#[test]
fn broken_debug_info() {
    assert_refused(&[
        ("!0 = ^!DILocation(line: 1)", "lacks the field 'scope'"),
        ("!0 = !DIBasicType(size: 8, ^size: 16)", "is repeated"),
        ("!0 = !DIBasicType(name: ^8)", "a value that suits the field"),
        ("^!0 = !DISubprogram(spFlags: DISPFlagDefinition)", "must be 'distinct'"),
        ("!0 = !DIBasicType(flags: DIFlagPublic | ^DIFlagZero)", "write 0"),
        ("!0 = !DISubprogram(spFlags: ^DISPFlagZero)", "write 0"),
        ("^!0 = !DIAssignID()", "must be 'distinct'"),
    ]);
}
