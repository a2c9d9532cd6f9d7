//! Calls whose alignment was an argument, and is now an attribute.

use irscore_ir::Span;
use irscore_ir::Version::*;
use irscore_ir::raw::{
    Align, Attribute, AttributeKey, AttributeListId, AttributeSetId, AttributeValue, Detached,
    Detail, Marker, Markers, Slot, TypeId,
};
use irscore_ir::tables::attribute::AttributeKind;

use super::rewriter::{Callee, Rewriter};

impl Rewriter<'_, '_, '_> {
    /// `set` with this alignment in place of its own.
    fn aligned(&mut self, set: AttributeSetId, align: Option<Align>) -> AttributeSetId {
        let key = AttributeKey::Keyword(AttributeKind::Alignment);
        let attributes = &mut self.builder.interned().attributes;
        let others = attributes.sets[set].iter().copied().filter(|it| it.key != key);
        let new = align.map(|it| Attribute { key, value: AttributeValue::Number(it.bytes()) });
        attributes.set(&mut others.chain(new).collect())
    }

    /// The attributes of a `memcpy` or its kin, whose new type is `ty`.
    pub(super) fn aligned_pointers(&mut self, ty: TypeId, align: Option<Align>) -> AttributeListId {
        let (old, interned) = (self.call.attributes, &self.builder.arena.interned);
        let [a, b, c, d] = [0, 1, 2, 4].map(|at| interned.attributes.of_parameter(old, at));
        let types = &interned.types;
        let copies = types.signature(ty).is_some_and(|it| types.is_pointer(it.1[1]));
        let (function, result) = (interned.attributes[old].function, AttributeSetId::EMPTY);
        let (a, b) = (self.aligned(a, align), if copies { self.aligned(b, align) } else { b });
        self.builder.interned().attributes.list(function, &[result, a, b, c, d])
    }

    /// A masked access keeps its tail marker and all its metadata, and from LLVM 23 its flags.
    pub(super) fn masked(&mut self, old: &Detached, callee: Callee, at: usize) -> Option<()> {
        let mut arguments = old.slots[..self.call.argument_count].to_vec();
        let align = match self.number(arguments.remove(at).0)? {
            0 => self.natural_alignment(callee.1, at - 1)?,
            bytes => Align::from_bytes(bytes)?,
        };
        let mut sets = vec![AttributeSetId::EMPTY; at];
        sets.push(self.aligned(AttributeSetId::EMPTY, Some(align)));
        let attributes = self.builder.interned().attributes.list(AttributeSetId::EMPTY, &sets);
        let mut new = self.new_call(old, callee, arguments, attributes);
        new.slots.truncate(new.first_attachment());
        if self.builder.version() >= V23 {
            new.instruction.flags = old.instruction.flags;
        }
        let tails = Markers::of(&[Marker::Tail, Marker::MustTail, Marker::NoTail]);
        let markers = self.builder.arena.detail(self.out.old, self.index).markers;
        let detail = Detail { markers: markers.intersection(tails), ..Detail::default() };
        let detail = self.builder.interned().details.intern(detail);
        new.slots.extend(detail.map(|id| (Slot::Detail(id), Span::default())));
        new.slots.extend(&old.slots[old.first_attachment()..]);
        self.out.emit(&new);
        Some(())
    }

    /// The alignment of what a masked access of type `ty` moves through each pointer.
    fn natural_alignment(&self, ty: TypeId, pointer: usize) -> Option<Align> {
        let (types, layout) = (self.builder.types(), &self.builder.arena.header.layout);
        let (result, parameters, _) = types.signature(ty)?;
        let data = if result == TypeId::VOID { parameters[0] } else { result };
        let is_whole = types.is_pointer(parameters[pointer]);
        layout.primitive_alignment(types, if is_whole { data } else { types.scalar(data) })
    }
}
