//! The `bitcast` that could once stand between a `musttail` call and its `ret`.

use irscore_ir::Opcode;
use irscore_ir::raw::{Slot, rebuild};

use crate::reader::Reader;

impl Reader<'_> {
    pub(super) fn drop_tail_casts(&mut self) {
        self.must_tail_calls.sort_unstable();
        for calls in self.must_tail_calls.chunk_by(|a, b| a.0 == b.0) {
            let body = &mut self.builder.arena.functions[calls[0].0].body;
            let is_cast_of = |&call: &u32| {
                let next = call as usize + 1;
                body.instructions.get(next).is_some_and(|it| it.opcode == Opcode::BitCast)
                    && body.operands_of(next) == [Slot::Instruction(call).pack()]
                    && body.instructions[next].ty == body.instructions[call as usize].ty
            };
            let casts: Vec<_> =
                calls.iter().map(|it| it.1).filter(is_cast_of).map(|it| it as usize + 1).collect();
            if !casts.is_empty() {
                // The uses of what is left out go to the instruction before it.
                *body = rebuild(body, |new, index| match casts.binary_search(&index) {
                    Ok(_) => new.forget_name(),
                    Err(_) => new.keep(index),
                });
            }
        }
    }
}
