//! What the recorded output of LLVM cannot show. The command's tests hold the rest against it.

use irscore_analysis::{PropertyAnalysis, ProposalProperties, Thresholds};
use irscore_ir::{Opcode, Release};
use irscore_parse::Options;

use crate::{function, parse};

#[test]
fn a_declaration_has_only_uses() {
    let module = parse("@p = global ptr @f  declare void @f()");
    let properties = PropertyAnalysis::new(&module, Thresholds::new()).of(function(&module, "f"));
    let nonzero: Vec<_> = properties.fields().filter(|&(_, value)| value > 0).collect();
    assert_eq!(nonzero, [("Uses", 2)]);
}

#[test]
fn llvm_23_counts_the_calls_that_do_not_return() {
    let source = b"declare void @a() noreturn  declare void @b()
        define void @f(ptr %p) {
          call void @a()  call void @a(i8 1)  call void @b()  call void %p() noreturn  ret void
        dead: call void @a()  ret void
        }";
    for (release, after_intrinsics) in
        [(Release::Llvm22, ("DirectCallCount", 3)), (Release::Llvm23, ("NoReturnCallCount", 3))]
    {
        let module = irscore_parse::parse(source, &Options::new().release(release)).unwrap();
        let properties =
            PropertyAnalysis::new(&module, Thresholds::new()).of(function(&module, "f"));
        let mut rest = properties.fields().skip_while(|it| it.0 != "IntrinsicCount");
        assert_eq!(rest.nth(1), Some(after_intrinsics));
    }
}

#[test]
fn llvm_23_counts_a_splat_of_floats_as_a_float() {
    let source = b"define void @f() {
          fadd <2 x float> zeroinitializer, <float 1.0, float 1.0>
          fadd <2 x float> <float 1.0, float 2.0>, splat (float 2.0)
          add <2 x i8> zeroinitializer, splat (i8 1)
          ret void
        }";
    for (release, floats) in [(Release::Llvm22, 0), (Release::Llvm23, 3)] {
        let module = irscore_parse::parse(source, &Options::new().release(release)).unwrap();
        let it = PropertyAnalysis::new(&module, Thresholds::new()).of(function(&module, "f"));
        assert_eq!(
            (it.constant_fp_operand_count(), it.constant_operand_count()),
            (floats, 6 - floats)
        );
    }
}

#[test]
fn a_vast_splat_is_counted_without_being_spelled_out() {
    let module = parse("@v = global <1000000000 x ptr> splat (ptr @f)  declare void @f()");
    let properties = PropertyAnalysis::new(&module, Thresholds::new()).of(function(&module, "f"));
    assert_eq!(properties.uses(), 1_000_000_001);
}

#[test]
fn debug_calls_that_a_release_keeps_count_only_in_the_proposal() {
    let source = include_bytes!("debug-calls.ll");
    let module = irscore_parse::parse(source, &Options::new().release(Release::Llvm18)).unwrap();
    let f = function(&module, "f");

    let properties = PropertyAnalysis::new(&module, Thresholds::new()).of(f);
    assert_eq!((properties.total_instruction_count(), properties.intrinsic_count()), (1, 0));
    let proposal = ProposalProperties::of(f, Thresholds::new());
    assert_eq!((proposal.opcode(Opcode::Call), proposal.get("CallInstCount")), (1, Some(1)));
}
