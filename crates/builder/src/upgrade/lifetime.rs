//! Lifetime markers, which from LLVM 22 have no size and must be given an `alloca` itself.

use irscore_ir::Version::*;
use irscore_ir::raw::{AttributeListId, Call, Detached, PackedSlot, Slot, TypeId};
use irscore_ir::tables::intrinsic::Intrinsic;
use irscore_ir::{Opcode, Span};

use super::declare::Declaration;
use super::rewriter::Rewriter;
use crate::Builder;

/// What is declared for a marker of the old type `ty`, even if no call survives.
pub(super) fn first_declaration(
    builder: &mut Builder<'_>,
    marker: Intrinsic,
    ty: TypeId,
    written: Span,
) -> Option<Declaration> {
    if builder.version() > V22 {
        let pointer = builder.types().signature(ty)?.1[1];
        let ty = builder.interned().types.function(TypeId::VOID, &[pointer], false);
        return Declaration::of(builder, marker, ty, written, Vec::new);
    }
    // LLVM 22 declares an overload on the size's type by mistake, and leaves it behind.
    Some(Declaration {
        name: [b"llvm.", marker.name, b".i64"].concat(),
        ty: builder.interned().types.function(TypeId::VOID, &[TypeId::I64], false),
        attributes: AttributeListId::EMPTY,
        convention: None,
        span: Span::new(written.start(), written.start()),
    })
}

impl Rewriter<'_, '_, '_> {
    /// Points a lifetime marker straight at its `alloca`. If there is none, the marker goes.
    pub(super) fn lifetime(&mut self, old: &Detached, marker: Intrinsic, span: Span) -> Option<()> {
        let (body, (pointer, written)) = (self.out.old, old.slots[1]);
        let Some(origin) = self.origin(pointer) else { return Some(()) };
        let pointer = body.instructions[origin].ty;
        let key = (marker.name, pointer);
        if !self.shared.markers.contains_key(&key) {
            let ty = self.builder.interned().types.function(TypeId::VOID, &[pointer], false);
            let declaration = Declaration::of(self.builder, marker, ty, span, Vec::new)?;
            self.shared.markers.insert(key, (declaration.declare(self.builder), ty));
        }
        let arguments = vec![(Slot::Instruction(origin as u32), written)];
        let new = self.new_call(old, self.shared.markers[&key], arguments, AttributeListId::EMPTY);
        self.out.emit(&new);
        Some(())
    }

    /// Whether LLVM may look through the call at `index`, for an argument that is `returned`. A
    /// summary does not say which attributes an argument has.
    fn may_return_argument(&self, index: usize, call: Call) -> bool {
        let (arena, body) = (&self.builder.arena, self.out.old);
        let callee = call.callee.pack().constant().and_then(|it| arena.function_at(it));
        let lists = [Some(call.attributes), callee.map(|at| arena.functions[at].global.attributes)];
        let is_local_pointer = |it: &PackedSlot| {
            it.is_like(Slot::Instruction(0))
                && arena.interned.types.is_pointer(body.instructions[it.payload()].ty)
        };
        lists.into_iter().flatten().any(|it| arena.interned.attributes[it].positional_count > 0)
            && body.operands_of(index).iter().any(is_local_pointer)
    }

    /// The `alloca` that `pointer` is, behind its casts and zero offsets. Each is looked at once.
    fn origin(&mut self, mut pointer: Slot) -> Option<usize> {
        let (body, mut path) = (self.out.old, Vec::new());
        let origin = loop {
            let Slot::Instruction(index) = pointer else { break None };
            let index = index as usize;
            // Unreachable code can hold a cycle, which has no origin.
            if let Some(&known) = self.shared.origins.get(&index) {
                break known;
            }
            self.shared.origins.insert(index, None);
            path.push(index);
            let is_zero = |it: &PackedSlot| self.number(it.unpack()) == Some(0);
            pointer = match (body.instructions[index].opcode, body.operands_of(index)) {
                (Opcode::Alloca, _) => break Some(index),
                (Opcode::BitCast | Opcode::AddrSpaceCast, [value]) => value.unpack(),
                (Opcode::GetElementPtr, [base, rest @ ..]) if rest.iter().all(is_zero) => {
                    base.unpack()
                }
                _ if body.call(index).is_some_and(|call| self.may_return_argument(index, call)) => {
                    let message =
                        "LLVM may follow a lifetime marker of this function through a call";
                    self.builder.note(self.header, message.into());
                    break None;
                }
                _ => break None,
            };
        };
        self.shared.origins.extend(path.into_iter().map(|index| (index, origin)));
        origin
    }
}
