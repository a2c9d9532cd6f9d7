//! Lifetime markers, which from LLVM 22 have no size and must be given an `alloca` itself.

use foldhash::HashMap;
use irscore_ir::raw::{AttributeListId, Body, Constants, PackedSlot, Slot, TypeId};
use irscore_ir::tables::intrinsic::Intrinsic;
use irscore_ir::{Opcode, Span};

use super::declare::Declaration;
use crate::Builder;

/// LLVM 22 first declares an overload on the size's type by mistake, and leaves it behind.
pub(super) fn stray_declaration(
    builder: &mut Builder<'_>,
    marker: Intrinsic,
    written: Span,
) -> Declaration {
    Declaration {
        name: [b"llvm.", marker.name, b".i64"].concat(),
        ty: builder.interned().types.function(TypeId::VOID, &[TypeId::I64], false),
        attributes: AttributeListId::EMPTY,
        span: Span::new(written.start(), written.start()),
    }
}

/// What the pointers of one body are, behind their casts and zero offsets.
#[derive(Default)]
pub(super) struct Origins(HashMap<usize, Option<usize>>);

impl Origins {
    /// The instruction that `pointer` comes from. Each is looked through once.
    pub(super) fn of(
        &mut self,
        body: &Body,
        constants: &Constants,
        mut pointer: Slot,
    ) -> Option<usize> {
        let is_zero = |it: &PackedSlot| it.constant().and_then(|it| constants.small(it)) == Some(0);
        let mut path = Vec::new();
        let origin = loop {
            let Slot::Instruction(index) = pointer else { break None };
            let index = index as usize;
            pointer = match (body.instructions[index].opcode, self.0.get(&index)) {
                (_, Some(&known)) => break known,
                (Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::GetElementPtr, _) => {
                    let operands = body.operands_of(index);
                    // Unreachable code can hold a cycle, which has no origin.
                    self.0.insert(index, None);
                    path.push(index);
                    if !operands[1..].iter().all(is_zero) {
                        break None;
                    }
                    operands[0].unpack()
                }
                _ => break Some(index),
            };
        };
        self.0.extend(path.into_iter().map(|index| (index, origin)));
        origin
    }
}
