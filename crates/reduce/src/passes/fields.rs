//! A struct loses the fields that no instruction selects, wherever it is used.

use foldhash::HashSet;
use irscore_edit::Shape;
use irscore_ir::raw::TypeId;
use irscore_ir::{Instruction, Opcode, TypeKind, Value};

use super::prelude::*;
use crate::liveness::operand;

pub(super) const PASS: Pass = Pass {
    name: "fields",
    summary: "Remove fields from structs",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.3, needs: 1.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let used: HashSet<_> = survey.instructions().flat_map(selected_fields).collect();
    let structs = survey.types().into_iter().filter(|it| it.kind() == TypeKind::Struct);
    let fields = structs.flat_map(|ty| {
        ty.members().enumerate().map(move |(at, field)| ((ty.id(), at), field.id()))
    });
    // The struct is another type after each step, so a field is known by its own.
    let items =
        fields.filter(|it| !used.contains(&it.0)).map(|(place, ty)| Item::known_as(ty, place));
    Plan::new(items, |editor, lost| {
        let shapes = lost.chunk_by(|a, b| a.0 == b.0).map(|own| {
            let (ty, count) = (own[0].0, editor.module().type_at(own[0].0).members().len());
            (
                ty,
                Shape::Fields(
                    (0..count).filter(|&at| own.binary_search(&(ty, at)).is_err()).collect(),
                ),
            )
        });
        editor.reshape(&shapes.collect())
    })
}

/// The structs and the positions of the fields that an instruction relies on.
fn selected_fields(it: Instruction<'_>) -> Vec<(TypeId, usize)> {
    let number =
        |value| if let Value::Constant(it) = value { it.bits().unwrap_or(0) as usize } else { 0 };
    let (mut outer, path): (_, Vec<_>) = match it.opcode() {
        _ if has_fixed_type(it) => {
            return (0..it.ty().members().len()).map(|at| (it.ty().id(), at)).collect();
        }
        Opcode::GetElementPtr => {
            (it.type_argument(), it.operands().skip(2).map(|it| number(it.value())).collect())
        }
        _ => (operand(it, 0).and_then(Value::ty), it.indices().map(|at| at as usize).collect()),
    };
    let step = |at| {
        let ty = outer?;
        outer = ty.element().or_else(|| ty.members().nth(at));
        Some((ty.id(), at))
    };
    path.into_iter().map_while(step).collect()
}

/// Whether the fields of its result are not the module's to choose.
fn has_fixed_type(it: Instruction<'_>) -> bool {
    matches!(it.opcode(), Opcode::AtomicCmpXchg | Opcode::LandingPad)
        || it.callee().is_some_and(|it| {
            matches!(it, Value::InlineAsm) || matches!(it, Value::Global(it) if it.is_reserved())
        })
}
