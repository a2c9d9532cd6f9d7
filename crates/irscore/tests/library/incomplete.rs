//! A piece of a module is scored once what it lacks is declared or dropped.

use irscore::{ErrorKind, Options, Release};

const PIECE: &str = r#"
define linkonce_odr i32 @f(ptr %p) #3 comdat personality ptr @unwind !dbg !7 {
  %q = getelementptr %struct.S, ptr %p, i64 0, i32 2, i64 5
    #dbg_value(ptr %q, !8, !DIExpression(), !9)
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %r = call i32 @g(ptr @counter) #4, !dbg !9, !kept !0, !lost !1
  ret i32 %r
}
!0 = !{}
!1 = !{!2}
"#;

#[test]
fn what_is_missing_is_declared_or_dropped() {
    let refusal = irscore::score(PIECE.as_bytes(), &Options::new()).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Malformed);

    let report = irscore::score(PIECE.as_bytes(), &Options::new().incomplete(true)).unwrap();
    let scores: Vec<_> =
        report.functions().iter().map(|it| (it.name().to_string(), it.score())).collect();
    // The function and its block; an address from an argument, zero and two other numbers; a call
    // of a global on a global, with one attachment; and the return of an instruction.
    let f = 2 + (1 + 7 + 1 + 4 + 4) + (1 + 5 + 5 + 1) + (1 + 8);
    let own: Vec<_> = scores.into_iter().filter(|(name, _)| !name.starts_with("llvm.")).collect();
    assert_eq!(own, [("f".into(), f), ("unwind".into(), 1), ("g".into(), 1)]);
    assert_eq!(report.module_level(), 1);
    assert!(!report.is_exact());
}

#[test]
fn only_a_piece_that_lacks_something_is_not_exact() {
    let is_exact = |source: &str, release| {
        let options = Options::new().incomplete(true).release(release);
        irscore::score(source.as_bytes(), &options).unwrap().is_exact()
    };
    let traps = "define void @f() { call void @llvm.trap() ret void }";
    assert!(is_exact(traps, Release::Llvm22));
    assert!(!is_exact(traps, Release::Llvm16));
    assert!(!is_exact("define void @f() #0 { ret void }", Release::Llvm22));
}
