//! Uses of locals and of globals.

use irscore_analysis::{GlobalUse, GlobalUses, LocalUses};
use irscore_ir::{ConstantKind, Opcode, Operand, Value};

use crate::{function, parse};

/// An operand as its text, its instruction's opcode and its position there.
fn describe(source: &str, operand: Operand<'_>) -> String {
    let text = &source[operand.span().unwrap().range()];
    format!("{text} in {} at {}", operand.instruction().opcode(), operand.index())
}

#[test]
fn locals_are_used_by_operands_alone() {
    let source = "
        declare void @llvm.sink(metadata)
        define i32 @f(i32 %n, i32 %idle) {
        entry:
          br label %loop
        loop:
          %i = phi i32 [ %n, %entry ], [ %next, %loop ]
          %next = mul i32 %i, %i
          call void @llvm.sink(metadata i32 %idle)
          switch i32 %next, label %loop [ i32 0, label %end ]
        dead:
          ret i32 %n
        end:
          ret i32 0
        }
        define i32 @g(i32 %n) { ret i32 %n }";
    let module = parse(source);
    let f = function(&module, "f");
    let uses = LocalUses::new(f);
    let of = |value| uses.of(value).iter().map(|&it| describe(source, it)).collect::<Vec<_>>();
    let instruction = |index| Value::Instruction(f.instruction(index).unwrap());
    let parameter = |index| Value::Parameter(f.parameters().nth(index).unwrap());
    let block = |index| Value::Block(f.block(index).unwrap());

    assert_eq!(of(instruction(1)), ["%i in mul at 0", "%i in mul at 1"]);
    assert_eq!(of(instruction(2)), ["%next in phi at 1", "%next in switch at 0"]);
    assert_eq!(of(parameter(0)), ["%n in phi at 0", "%n in ret at 0"]);
    assert_eq!(of(block(1)), ["%loop in br at 0", "%loop in switch at 1"]);
    assert_eq!(of(block(3)), ["%end in switch at 3"]);

    let foreign = Value::Parameter(function(&module, "g").parameters().next().unwrap());
    for unused in [parameter(1), block(0), instruction(0), foreign, Value::Global(f.as_global())] {
        assert_eq!(uses.of(unused), [], "{unused:?}");
    }
}

#[test]
fn globals_are_used_by_operands_globals_and_constants() {
    let source = "
        @direct = global ptr @f
        @one = global [1 x ptr] [ptr @f]
        @same = global [1 x ptr] [ptr @f]
        define void @f() { call void @f()  ret void }
        define i64 @g() personality ptr @f { ret i64 add (i64 ptrtoint (ptr @one to i64), i64 1) }
        !named = !{!0}
        !0 = !{ptr @f}";
    let module = parse(source);
    let uses = GlobalUses::new(&module);
    let [direct, one, same] = [0, 1, 2].map(|index| module.globals().nth(index).unwrap());
    let [f, g] = ["f", "g"].map(|name| function(&module, name).as_global());
    let array = one.operands().next().unwrap();

    let [GlobalUse::Operand(callee), rest @ ..] = uses.of(f) else { panic!() };
    assert_eq!(describe(source, *callee), "@f in call at 0");
    assert_eq!(rest, [GlobalUse::Global(direct), GlobalUse::Global(g), GlobalUse::Constant(array)]);
    assert_eq!(uses.of_constant(array), [one, same].map(GlobalUse::Global));
    assert_eq!(uses.of(g), []);

    let &[GlobalUse::Constant(cast)] = uses.of(one) else { panic!() };
    assert_eq!(cast.kind(), ConstantKind::Expression(Opcode::PtrToInt));
    let &[GlobalUse::Constant(sum)] = uses.of_constant(cast) else { panic!() };
    let &[GlobalUse::Operand(returned)] = uses.of_constant(sum) else { panic!() };
    assert_eq!(
        describe(source, returned),
        "add (i64 ptrtoint (ptr @one to i64), i64 1) in ret at 0"
    );
}
