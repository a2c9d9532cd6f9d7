//! An instruction whose result is known gives way to that.

use irscore_edit::{InstructionId, Replacement};
use irscore_ir::raw::ConstantId;
use irscore_ir::{Constant, ConstantKind, DataLayout, Global, Instruction, Opcode, Type, Value};

use super::prelude::*;
use crate::liveness::operand;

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

/// The global and the offset into it, of an address that is a global or one step from one.
fn address<'m>(value: Value<'m>, layout: &DataLayout<'m>) -> Option<(Global<'m>, u64)> {
    let constant = |value| match value {
        Value::Constant(it) => Some(it),
        Value::Global(it) => Some(it.address()),
        _ => None,
    };
    let (outer, operands): (Type<'_>, Vec<_>) = match value {
        Value::Global(it) => return Some((it, 0)),
        Value::Constant(it) if it.kind() == ConstantKind::Expression(Opcode::GetElementPtr) => {
            (it.expression()?.2, it.operands().collect())
        }
        Value::Instruction(it) if it.opcode() == Opcode::GetElementPtr => (
            it.type_argument()?,
            it.operands().map(|it| constant(it.value())).collect::<Option<_>>()?,
        ),
        _ => return None,
    };
    let (mut ty, mut offset) =
        (outer, operands.get(1)?.bits()?.checked_mul(layout.of(outer)?.size)?);
    for index in &operands[2..] {
        let at = index.bits()?;
        let (inner, start) = match ty.element() {
            Some(element) => (element, at.checked_mul(layout.of(element)?.size)?),
            None => (ty.members().nth(at as usize)?, layout.of(ty)?.offsets[at as usize]),
        };
        (ty, offset) = (inner, offset.checked_add(start)?);
    }
    Some((operands[0].as_global()?, offset))
}
