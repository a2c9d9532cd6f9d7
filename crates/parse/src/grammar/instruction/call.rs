//! `call`, `invoke` and `callbr`.

use irscore_builder::{CallSite, Operand, Result};
use irscore_ir::Opcode;
use irscore_ir::raw::{Bundle, Detail, Id, InlineAsm, Marker, Markers, Slot, TypeData, TypeId};
use irscore_ir::tables::attribute::Position;
use irscore_ir::tables::features;

use super::Opening;
use crate::grammar::{Parser, syntax};

impl Parser<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, opening: Opening, markers: Markers) -> Result<TypeId> {
        let mut detail =
            Detail { markers, convention: self.calling_convention()?, ..Detail::default() };
        let mut left_out = self.call_site_attributes(Position::Result)?;
        let pointer = self.pointer_type(self.builder.arena.header.layout.program_space)?;
        let type_start = self.offset();
        let (written, type_span) = (self.type_or_void()?, self.since(type_start));
        let callee =
            if self.eat_rare("asm") { self.inline_asm(pointer)? } else { self.operand(pointer)? };

        self.stacks.operands.clear();
        let base = self.stacks.types.len();
        let forwards_rest = self.parameter_list(|parser, ty, _| {
            left_out += parser.call_site_attributes(Position::Parameter)?;
            parser.push_argument(ty)
        })?;
        ensure!(
            forwards_rest == (self.scope.is_variadic && markers.contains(Marker::MustTail)),
            self.since(callee.span.start()),
            "the arguments end with '...' exactly in a 'musttail' call from a variadic function"
        );
        let argument_count = self.stacks.operands.len();
        // What is written is the function's type, or only that of its result.
        let is_result = !matches!(self.builder.types()[written], TypeData::Function { .. });
        let mut ty = written;
        if is_result {
            self.builder.check_result_type(written, type_span)?;
            ty = self.builder.function_type(written, &self.stacks.types[base..], false);
        }
        self.stacks.types.truncate(base);

        let attributes = self.attribute_list(left_out)?;
        if self.at("[") {
            detail.bundles = Some(self.bundles()?);
        }
        if opening.opcode != Opcode::Call {
            self.call_destinations(opening.opcode)?;
        }
        let site = CallSite { callee, ty, argument_count, attributes, detail };
        let (head, operands) = (self.head_of(opening), &self.stacks.operands);
        let result =
            if is_result { written } else { self.builder.call_result(head, &site, operands)? };
        self.builder.suitable_call(head, &site, operands, result)
    }

    /// What follows the first word of `asm sideeffect "nop", ""`.
    #[inline(never)]
    fn inline_asm(&mut self, ty: TypeId) -> Result<Operand> {
        let start = self.since(0).end() - "asm".len() as u32;
        let (options, text) = (self.run(syntax::asm_options)?, self.interned_string()?);
        self.expect(",")?;
        let asm = InlineAsm { text, constraints: self.interned_string()?, options };
        let slot = Slot::InlineAsm(self.builder.interned().asm.intern(asm)).pack();
        Ok(Operand { slot, ty, span: self.since(start) })
    }

    /// Pushes an operand of type `ty`, in a place that also takes metadata.
    #[inline(always)]
    pub(super) fn push_argument(&mut self, ty: TypeId) -> Result<()> {
        let operand = if ty == TypeId::METADATA {
            let (start, first) = (self.offset(), self.builder.next_metadata());
            self.metadata_argument()?;
            self.builder.metadata_operand(first, self.since(start))
        } else {
            self.operand(ty)?
        };
        self.stacks.operands.push(operand);
        Ok(())
    }

    /// `["name"(i32 1), ...]`. Pushes the inputs.
    #[cold]
    fn bundles(&mut self) -> Result<Id<[Bundle]>> {
        self.expect("[")?;
        ensure!(!self.at("]"), self.input.here(), "a list of bundles cannot be empty");
        let mut bundles = Vec::new();
        self.list("]", |parser| {
            let (tag, base) = (parser.interned_string()?, parser.stacks.operands.len());
            parser.expect("(")?;
            parser.list(")", |parser| {
                let start = parser.offset();
                let ty = parser.ty()?;
                if ty == TypeId::METADATA {
                    parser.builder.only_in(
                        features::METADATA_IN_BUNDLES,
                        parser.since(start),
                        "metadata in a bundle",
                    );
                }
                parser.push_argument(ty)
            })?;
            bundles.push(Bundle { tag, len: (parser.stacks.operands.len() - base) as u32 });
            Ok(())
        })?;
        Ok(self.builder.interned().details.bundles.intern(&bundles))
    }

    fn call_destinations(&mut self, opcode: Opcode) -> Result<()> {
        self.expect("to")?;
        self.push_destination()?;
        if opcode == Opcode::CallBr {
            return self.push_destinations();
        }
        self.expect("unwind")?;
        self.push_destination()
    }
}
