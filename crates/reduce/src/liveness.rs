//! Which instructions of a function matter.

use irscore_ir::{Function, Instruction, Opcode, Qualifier, TypeKind, Value};

/// Whether an instruction does nothing but give its value. Most intrinsics with one are such.
pub(crate) fn is_pure(it: Instruction<'_>) -> bool {
    use Opcode::*;
    match it.opcode() {
        Call => {
            matches!(it.callee(), Some(Value::Global(callee)) if callee.is_reserved())
                && !matches!(it.ty().kind(), TypeKind::Void | TypeKind::Token)
        }
        Load => !it.qualifiers().contains(Qualifier::Volatile),
        Store | Fence | AtomicCmpXchg | AtomicRMW | LandingPad | CatchPad | CleanupPad => false,
        opcode => !opcode.is_terminator(),
    }
}

/// The value that an instruction's operand at `index` names.
pub(crate) fn operand(it: Instruction<'_>, index: usize) -> Option<Value<'_>> {
    it.operand(index).map(|operand| operand.value())
}

/// For each instruction, whether an effect depends on it, or one of the `roots` does.
///
/// A store to an `alloca` has an effect only if something else needs that `alloca`.
pub(crate) fn live(function: Function<'_>, roots: impl Fn(Instruction<'_>) -> bool) -> Vec<bool> {
    let count = function.instructions().len();
    let (mut is_live, mut stores, mut pending) =
        (vec![false; count], vec![Vec::new(); count], Vec::new());
    for it in function.instructions() {
        match operand(it, 1) {
            _ if roots(it) => pending.push(it),
            Some(Value::Instruction(place))
                if (it.opcode(), place.opcode()) == (Opcode::Store, Opcode::Alloca)
                    && !it.qualifiers().contains(Qualifier::Volatile) =>
            {
                stores[place.index()].push(it);
            }
            _ => pending.extend((!is_pure(it)).then_some(it)),
        }
    }
    while let Some(it) = pending.pop() {
        if !std::mem::replace(&mut is_live[it.index()], true) {
            pending.append(&mut stores[it.index()]);
            pending.extend(it.operands().filter_map(|operand| match operand.value() {
                Value::Instruction(definition) => Some(definition),
                _ => None,
            }));
        }
    }
    is_live
}
