//! Branches, returns and exception handling. The reader checks that labels are blocks.

use irscore_ir::raw::{ConstantData, Detail, Slot, TypeData, TypeId};
use irscore_ir::{Opcode, Span};

use super::{Head, Operand};
use crate::{Builder, Result};

impl Builder<'_> {
    /// `ret`. `span` is that of the type that is returned.
    #[inline]
    pub fn ret(&mut self, head: Head, value: Option<Operand>, span: Span) -> Result<TypeId> {
        let (found, wanted) = (value.map_or(TypeId::VOID, |it| it.ty), self.open.result);
        ensure!(
            found == wanted,
            span,
            "the function returns {}, not {}",
            self.quote_type(wanted),
            self.quote_type(found)
        );
        self.leave(head, value.as_slice())
    }

    /// `br`, `unreachable`, `resume`, `indirectbr`, `cleanupret` or `catchret`, with its operands
    /// in the order in which they are written.
    #[inline(always)]
    pub fn leave(&mut self, head: Head, operands: &[Operand]) -> Result<TypeId> {
        match (head.opcode, operands) {
            (Opcode::Br, [condition, _, _]) => {
                self.check_type(condition.ty, TypeId::I1, condition.span)?
            }
            (Opcode::IndirectBr, [address, ..]) => self.check_pointer(head.opcode, *address)?,
            _ => {}
        }
        self.push_operands(operands);
        self.add(head, TypeId::VOID)
    }

    /// `switch`. The `cases` are pairs of a value and a label.
    pub fn switch(
        &mut self,
        head: Head,
        condition: Operand,
        default: Operand,
        cases: &[Operand],
    ) -> Result<TypeId> {
        self.check_operand(
            self.types().is_integer(condition.ty),
            head.opcode,
            condition.ty,
            condition.span,
        )?;
        let mut seen = foldhash::HashSet::default();
        for &Operand { slot, span, .. } in cases.iter().step_by(2) {
            use ConstantData::{Bits, Null, WideBits};
            let Some(value) = slot.constant() else {
                return malformed!(span, "a case's value must be a constant");
            };
            let constant = self.arena.interned.constants[value];
            let is_number = matches!(constant.data, Null | Bits(_) | WideBits(_));
            ensure!(
                is_number && self.types().is_integer(constant.ty),
                span,
                "a case's value must be an integer"
            );
            ensure!(seen.insert(value), span, "the case {} is repeated", self.quote(span));
        }
        self.push_operands(&[condition, default]);
        self.leave(head, cases)
    }

    /// `landingpad`. A clause is a filter if its type is an array.
    pub fn landing_pad(
        &mut self,
        head: Head,
        ty: TypeId,
        clauses: &[Operand],
        detail: &Detail,
    ) -> Result<TypeId> {
        for clause in clauses {
            ensure!(
                clause.slot.constant().is_some(),
                clause.span,
                "a landing pad's clause must be a constant"
            );
        }
        self.push_operands(clauses);
        self.add_detailed(head, ty, detail)
    }

    /// Whether a `landingpad` takes a clause of this type as a filter.
    pub fn is_filter(&self, ty: TypeId) -> bool {
        matches!(self.types()[ty], TypeData::Array { .. })
    }

    /// `catchpad` or `cleanuppad`: the parent, and then the arguments.
    pub fn pad(&mut self, head: Head, operands: &[Operand]) -> Result<TypeId> {
        self.push_operands(operands);
        self.add(head, TypeId::TOKEN)
    }

    /// `catchswitch`: the parent and then the handlers, and where it unwinds to if not its caller.
    pub fn catch_switch(
        &mut self,
        head: Head,
        operands: &[Operand],
        unwind: Option<Operand>,
    ) -> Result<TypeId> {
        self.push_operands(operands);
        match unwind {
            Some(label) => self.push_operand(label),
            None => self.push(Slot::Number(0)),
        }
        self.add(head, TypeId::TOKEN)
    }
}
