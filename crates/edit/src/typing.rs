//! Holds a function to the typing rules, which a reader applies as it builds and an edit does not.

use foldhash::HashSet;
use irscore_ir::Opcode::*;
use irscore_ir::raw::{Arena, Function, Slot, TypeId, constraint_roles};
use irscore_ir::{Flags, Opcode};

use crate::EditError;
use crate::error::Result;

pub(crate) fn check(arena: &Arena<'_>, function: &Function) -> Result {
    let mut operands = Vec::new();
    for (at, it) in function.body.instructions.iter().enumerate() {
        operands.clear();
        operands
            .extend(function.body.operands_of(at).iter().map(|&it| arena.type_of(function, it)));
        let suits_flags = it.flags.intersection(Flags::FAST_MATH).is_empty()
            || !matches!(it.opcode, Call | Phi | Select)
            || arena.interned.types.fast_math_since(it.ty).is_some();
        if !suits_flags || is_well_typed(arena, function, at, &operands) != Some(true) {
            return Err(EditError::invalid(format!("the types of a '{}' do not fit", it.opcode)));
        }
    }
    Ok(())
}

fn is_well_typed(
    arena: &Arena<'_>,
    function: &Function,
    at: usize,
    operands: &[TypeId],
) -> Option<bool> {
    let (interned, types) = (&arena.interned, &arena.interned.types);
    let (it, (slots, facts)) = (function.body.instructions[at], function.body.parts_of(at));
    let member = |outer| facts.indices().try_fold(outer, |ty, at| types.member(ty, at as u64));
    let lanes = |opcode: Opcode, operands: &[TypeId]| {
        let (model, element) = types.lane_operation(opcode, operands)?;
        Some(types.is_shaped_like(it.ty, model, element))
    };
    Some(match (it.opcode, operands) {
        (Ret, _) => {
            types.signature(function.global.value_type)?.0
                == *operands.first().unwrap_or(&TypeId::VOID)
        }
        (Br, &[condition, _, _]) => condition == TypeId::I1,
        (Switch, &[value, ..]) => {
            let mut seen = HashSet::default();
            let mut cases = slots.iter().zip(operands).skip(2).step_by(2);
            types.is_integer(value) && cases.all(|(&case, &ty)| ty == value && seen.insert(case))
        }
        (FNeg, &[a]) => a == it.ty && types.suits_arithmetic(FNeg, a),
        (Freeze, &[a]) => a == it.ty,
        (ICmp | FCmp, &[a, b]) => {
            a == b
                && types.suits_arithmetic(it.opcode, a)
                && types.is_shaped_like(it.ty, a, TypeId::I1)
        }
        (opcode, &[a, b]) if opcode.is_binary() => {
            [a, b] == [it.ty; 2] && types.suits_arithmetic(opcode, a)
        }
        (opcode, &[from]) if opcode.is_cast() => types.can_cast(opcode, from, it.ty),
        (Select | ExtractElement | InsertElement, _) => lanes(it.opcode, operands)?,
        (ShuffleVector, &[a, b]) => {
            lanes(ShuffleVector, &[a, b, interned.constants[facts.mask()].ty])?
                && interned.is_mask(facts.mask(), a)
        }
        (ExtractValue, &[outer]) => member(outer)? == it.ty,
        (InsertValue, &[outer, value]) => outer == it.ty && member(outer)? == value,
        (Phi, _) => operands.iter().all(|&ty| ty == it.ty),
        (Alloca, &[count]) => types.is_integer(count),
        (Load | IndirectBr, &[pointer, ..]) | (Store, &[_, pointer]) => types.is_pointer(pointer),
        (AtomicCmpXchg, &[pointer, a, b]) => {
            types.is_pointer(pointer) && a == b && types.fields(it.ty)? == [a, TypeId::I1]
        }
        (AtomicRMW, &[pointer, value]) => {
            let operation = arena.detail(&function.body, at).operation?;
            types.is_pointer(pointer) && value == it.ty && types.suits_atomic(operation, value)
        }
        (GetElementPtr, &[base, ref indices @ ..]) => {
            let mut inner = slots.iter().skip(2).map(|index| index.constant());
            inner.try_fold(facts.named_type(), |ty, index| interned.indexed_type(ty, index))?;
            let mut shapes = operands.iter().filter_map(|&ty| types.shape(ty)).peekable();
            types.address_space(base).is_some()
                && types.scalar(base) == types.scalar(it.ty)
                && indices.iter().all(|&ty| types.is_integral(ty))
                && shapes.peek().is_some() == types.shape(it.ty).is_some()
                && shapes.all(|shape| Some(shape) == types.shape(it.ty))
        }
        (Call | Invoke | CallBr, &[.., callee]) => {
            let call = facts.call(slots);
            if let Slot::InlineAsm(asm) = call.callee {
                let roles = constraint_roles(&interned.strings[interned.asm[asm].constraints])?;
                types.suits_asm(&roles, call.ty).then_some(())?;
            }
            let arguments = operands[..call.argument_count].iter().copied();
            types.is_pointer(callee) && types.result_of_call(call.ty, arguments)? == it.ty
        }
        (Br | Unreachable | Resume | Fence | VAArg | LandingPad, _)
        | (CatchSwitch | CatchPad | CleanupPad | CatchRet | CleanupRet, _) => true,
        _ => false,
    })
}
