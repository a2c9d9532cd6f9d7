//! An instruction whose result is known gives way to that.

use irscore_edit::{InstructionId, Replacement};
use irscore_ir::raw::ConstantId;
use irscore_ir::{Constant, ConstantKind, DataLayout, Global, Instruction, Opcode, Type, Value};

use super::prelude::*;
use crate::liveness::operand;

/// An address that is more steps than this from its global is left to the other passes.
const MOST_STEPS: usize = 8;

pub(super) const PASS: Pass = Pass {
    name: "fold",
    summary: "Fold arithmetic on constants, and loads from initializers",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.4, needs: 2.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let layout = survey.module().data_layout();
    let steps = survey.instructions().filter_map(|it| {
        let operands = match it.opcode() {
            Opcode::Load => vec![loaded(it, &layout)?.id()],
            Opcode::ICmp | Opcode::FCmp => numbers(it)?,
            opcode => numbers(it).filter(|_| opcode.is_binary() || opcode.is_cast())?,
        };
        Some((survey.id(it), operands))
    });
    Plan::of(steps, |editor, steps| {
        let pairs =
            steps.iter().filter_map(|(id, operands)| Some((*id, fold(editor, *id, operands)?)));
        let pairs: Vec<_> = pairs.collect();
        editor.forward_instructions(&pairs)
    })
}

fn numbers(it: Instruction<'_>) -> Option<Vec<ConstantId>> {
    let number = |value| match value {
        Value::Constant(it)
            if matches!(
                it.kind(),
                ConstantKind::Null | ConstantKind::Number | ConstantKind::Packed
            ) =>
        {
            Some(it.id())
        }
        _ => None,
    };
    it.operands().map(|it| number(it.value())).collect()
}

fn fold(
    editor: &mut Editor<'_>,
    id: InstructionId,
    operands: &[ConstantId],
) -> Option<Replacement> {
    let it = editor.get(id)?;
    let (opcode, flags, predicate, ty) = (it.opcode(), it.flags(), it.predicate(), it.ty().id());
    let new = editor.fold(|folder| match (predicate, operands) {
        (Some(predicate), &[a, b]) => folder.compare(opcode, predicate, [a, b]),
        (_, &[a, b]) => folder.binary(opcode, flags, [a, b]),
        _ if opcode.is_cast() => folder.cast(opcode, operands[0], ty),
        _ => operands[0],
    });
    // Few expressions can be written in later releases.
    let is_folded =
        opcode == Opcode::Load || editor.module().constant_at(new).expression().is_none();
    is_folded.then_some(Replacement::Constant(new))
}

/// What a load finds in the initializer of a constant, if that is one of its elements.
fn loaded<'m>(load: Instruction<'m>, layout: &DataLayout<'m>) -> Option<Constant<'m>> {
    let (variable, mut offset) = address(operand(load, 0)?, layout)?;
    let mut value = variable.initializer()?;
    while value.ty() != load.ty() || offset > 0 {
        let (at, start) = match value.ty().element() {
            Some(element) => {
                let size = layout.of(element)?.size;
                (offset.checked_div(size)?, offset - offset % size)
            }
            None => (0..)
                .zip(layout.of(value.ty())?.offsets.iter().copied())
                .take_while(|it| it.1 <= offset)
                .last()?,
        };
        let is_spelled_out = matches!(value.kind(), ConstantKind::Aggregate | ConstantKind::Packed);
        (value, offset) =
            (value.operands().nth(at as usize).filter(|_| is_spelled_out)?, offset - start);
    }
    Some(value)
}

/// The global that an address lies in, and its offset there.
fn address<'m>(mut value: Value<'m>, layout: &DataLayout<'m>) -> Option<(Global<'m>, u64)> {
    let mut offset = 0u64;
    for _ in 0..MOST_STEPS {
        let (outer, operands): (_, Vec<_>) = match value {
            Value::Global(it) => return Some((it, offset)),
            Value::Constant(it) if it.kind() == ConstantKind::Expression(Opcode::GetElementPtr) => {
                let value =
                    |it: Constant<'m>| it.as_global().map_or(Value::Constant(it), Value::Global);
                (it.expression()?.2, it.operands().map(value).collect())
            }
            Value::Instruction(it) if it.opcode() == Opcode::GetElementPtr => {
                (it.type_argument()?, it.operands().map(|it| it.value()).collect())
            }
            _ => return None,
        };
        (value, offset) =
            (operands[0], offset.checked_add(offset_of(outer, &operands[1..], layout)?)?);
    }
    None
}

/// How far these indices into an array of `outer` lead, if they are constants.
fn offset_of<'m>(outer: Type<'m>, indices: &[Value<'m>], layout: &DataLayout<'m>) -> Option<u64> {
    let mut indices =
        indices.iter().map(|it| if let Value::Constant(it) = it { it.bits() } else { None });
    let first = indices.next()??.checked_mul(layout.of(outer)?.size)?;
    let (_, offset) = indices.try_fold((outer, first), |(ty, offset), at| {
        let (inner, start) = match ty.element() {
            Some(element) => (element, at?.checked_mul(layout.of(element)?.size)?),
            None => (ty.members().nth(at? as usize)?, layout.of(ty)?.offsets[at? as usize]),
        };
        Some((inner, offset.checked_add(start)?))
    })?;
    Some(offset)
}
