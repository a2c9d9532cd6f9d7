//! Which operands can take another value.

use irscore_ir::raw::{self, AttributeSetId, TypeData, TypeId};
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::{Opcode, Operand, Value};

use crate::constants::intrinsic_name;
use crate::draft::is_marker;
use crate::{Editor, OperandId};

impl Editor<'_> {
    /// Whether another value can stand there. It cannot for a label, a token, a case's value, an
    /// index into a struct, an `immarg` and the like.
    pub fn is_replaceable(&self, operand: OperandId) -> bool {
        self.get(operand).is_some_and(|operand| self.takes_another_value(operand))
    }

    /// Whether values of a type can be constants, parameters and results.
    pub(crate) fn is_plain(&self, ty: TypeId) -> bool {
        use TypeData::*;
        !matches!(self.arena().interned.types[ty], Void | Label | Metadata | Token | X86Amx)
    }

    pub(crate) fn takes_another_value(&self, operand: Operand<'_>) -> bool {
        let (arena, it, index) = (self.arena(), operand.instruction(), operand.index());
        let (function, interned) = (&arena.functions[it.function().index()], &arena.interned);
        let operands = function.body.operands_of(it.index());
        if !self.is_plain(arena.type_of(function, operands[index]))
            || operand.is_case_value()
            || operand.value() == Value::InlineAsm
            || intrinsic_name(interned, operands[index].unpack()).is_some()
        {
            return false;
        }
        if let Some(call) = function.body.call(it.index()).filter(|it| index < it.argument_count) {
            use AttributeKind::*;
            let callee = call.callee.pack().constant().and_then(|it| arena.function_at(it));
            let lists =
                [Some(call.attributes), callee.map(|at| arena.functions[at].global.attributes)];
            let mut sets =
                lists.into_iter().flatten().map(|it| interned.attributes.of_parameter(it, index));
            let is_fixed = |set: AttributeSetId| {
                [ImmArg, SwiftError, Preallocated]
                    .into_iter()
                    .any(|it| interned.attributes.has(set, it))
            };
            return !sets.any(is_fixed) && !is_marker(interned, call.callee);
        }
        it.opcode() != Opcode::GetElementPtr || !self.selects_field(function, it.index(), index)
    }

    /// Whether an operand of a `getelementptr` is an index into a struct.
    fn selects_field(&self, function: &raw::Function, instruction: usize, index: usize) -> bool {
        let (interned, (operands, facts)) =
            (&self.arena().interned, function.body.parts_of(instruction));
        let Some(earlier) = operands.get(2..index) else { return false };
        let (mut steps, outer) = (earlier.iter(), facts.named_type());
        let ty = steps.try_fold(outer, |ty, step| interned.indexed_type(ty, step.constant()));
        ty.is_none_or(|ty| interned.types.fields(ty).is_some())
    }
}
