//! The order on candidates. It has no endless descent, so every search ends.

use irscore_edit::Editor;
use irscore_ir::raw::{TypeData, TypeId, Types};
use irscore_ir::{Instruction, Module, Value};

use crate::passes::{is_plain_number, plainer_opcode};
use crate::survey::globals;

/// The key of `test --fine`, and then what that cannot see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Size {
    pub score_and_residual: (u64, u64),
    bytes: usize,
    /// It is less for `i32` than for `i64`, for `3` than for `7`, for `add` than for `mul`, and
    /// for `%a` than for `%1`.
    bulk: u64,
}

impl Size {
    pub fn of(editor: &Editor<'_>, text: &[u8]) -> Self {
        Self {
            score_and_residual: score_and_residual(editor),
            bytes: text.len(),
            bulk: bulk(editor.module()),
        }
    }
}

pub(crate) fn score_and_residual(editor: &Editor<'_>) -> (u64, u64) {
    (editor.report().score(), editor.report().residual())
}

fn bulk(module: &Module<'_>) -> u64 {
    let types = &module.arena().interned.types;
    let table = bulk_of_types(types);
    let of = |ty: TypeId| u64::from(table[ty.index()]);
    let of_operand = |user: Instruction<'_>, value| match value {
        Value::Constant(it) => of(it.ty().id()) + u64::from(!is_plain_number(it)),
        Value::Instruction(it) => u64::from(it.block() != user.block()),
        _ => 0,
    };
    let code = module.functions().flat_map(|it| it.instructions()).map(|it| {
        let operands: u64 = it.operands().map(|operand| of_operand(it, operand.value())).sum();
        let own = of(it.ty().id()) + it.type_argument().map_or(0, |it| of(it.id()));
        let names = &it.function().body().instruction_names;
        let is_numbered =
            it.ty().id() != TypeId::VOID && names.get(it.index()).is_none_or(|it| it.is_empty());
        own + operands + u64::from(is_numbered) + u64::from(plainer_opcode(it.opcode()).is_some())
    });
    let defined = module.arena().functions.iter().filter(|it| !it.body.blocks.is_empty());
    let parameters = defined.flat_map(|it| &it.parameters).map(|it| u64::from(it.name.is_empty()));
    let code = code.chain(parameters);
    let bodies = types.named.iter().filter(|it| !it.is_removed).filter_map(|it| it.body);
    code.chain(globals(module).map(|it| it.value_type().id()).chain(bodies).map(of)).sum()
}

/// Each type comes after its parts. The fields of a named struct count where it is defined.
fn bulk_of_types(types: &Types<'_>) -> Vec<u32> {
    let mut table = Vec::<u32>::new();
    for &data in types.table.items() {
        let of = |ty: &TypeId| table[ty.index()];
        let sum = |list| types.lists[list].iter().map(of).fold(0, u32::saturating_add);
        table.push(match data {
            TypeData::Integer(1 | 8 | 16 | 32) => 0,
            TypeData::Integer(64) => 1,
            TypeData::Integer(_) => 2,
            TypeData::Array { len, element } => {
                of(&element).saturating_add(len.min(1 << 16) as u32)
            }
            TypeData::Vector { len, element, .. } => of(&element).saturating_add(len),
            TypeData::Struct { fields, .. } => sum(fields),
            TypeData::Function { result, parameters, .. } => {
                sum(parameters).saturating_add(of(&result))
            }
            _ => 0,
        });
    }
    table
}
