//! Attributes of functions that are now said in another way.

use irscore_builder::{Result, attach_all};
use irscore_ir::Version::*;
use irscore_ir::raw::{
    Attachment, Attribute, AttributeKey, AttributeList, AttributeListId, AttributeValue, Slot,
    Traits,
};
use irscore_ir::tables::attribute::AttributeKind;

use super::{Done, empty_tuple};
use crate::reader::Reader;

const STRICT: AttributeKey = AttributeKey::Keyword(AttributeKind::StrictFP);

/// What an `atomicrmw` of floats is given in a function that allowed unsafe ones.
const UNSAFE_ATOMICS: [&[u8]; 3] = [
    b"amdgpu.no.fine.grained.host.memory",
    b"amdgpu.no.remote.memory.access",
    b"amdgpu.ignore.denormal.mode",
];

impl Reader<'_> {
    pub(super) fn upgrade_functions(&mut self, done: &mut Done) -> Result<()> {
        let (version, interned) = (self.builder.version(), &self.builder.arena.interned);
        let key = |name: &'static [u8], since| {
            interned
                .strings
                .find(&name.into())
                .filter(|_| version >= since)
                .map(AttributeKey::String)
        };
        let (section, atomics) =
            (key(b"implicit-section-name", V19), key(b"amdgpu-unsafe-fp-atomics", V20));
        let has_strict = interned.attributes.sets.iter().flatten().any(|it| it.key == STRICT);
        for at in 0..self.builder.arena.functions.len() {
            if has_strict && self.own_attribute(at, STRICT).is_none() {
                self.relax_calls(at, done)?;
            }
            if let Some(value) = self.take_attribute(at, section, done)? {
                let global = &mut self.builder.arena.functions[at].global;
                let section =
                    if let AttributeValue::String(name) = value { Some(name) } else { None };
                global.set_traits(Traits { section, ..global.traits() });
            }
            let atomics =
                atomics.filter(|_| !self.builder.arena.functions[at].body.blocks.is_empty());
            if let Some(AttributeValue::String(value)) = self.take_attribute(at, atomics, done)?
                && *self.builder.arena.interned.strings[value] == *b"true"
            {
                self.mark_unsafe_atomics(at, done)?;
            }
        }
        Ok(())
    }

    fn own_attribute(&self, function: usize, key: AttributeKey) -> Option<AttributeValue> {
        let arena = &self.builder.arena;
        let attributes = &arena.interned.attributes;
        attributes.get(attributes[arena.functions[function].global.attributes].function, key)
    }

    fn take_attribute(
        &mut self,
        function: usize,
        key: Option<AttributeKey>,
        done: &mut Done,
    ) -> Result<Option<AttributeValue>> {
        let found = key.and_then(|key| Some((key, self.own_attribute(function, key)?)));
        let Some((key, value)) = found else { return Ok(None) };
        let list = self.builder.arena.functions[function].global.attributes;
        self.builder.arena.functions[function].global.attributes = self.without(list, key, done)?;
        Ok(Some(value))
    }

    /// `list` without one attribute of the function. `strictfp` gives way to `nobuiltin`.
    fn without(
        &mut self,
        list: AttributeListId,
        key: AttributeKey,
        done: &mut Done,
    ) -> Result<AttributeListId> {
        if let Some(&new) = done.lists.get(&(list, key)) {
            return Ok(new);
        }
        let attributes = &mut self.builder.interned().attributes;
        let old = attributes[list];
        let mut set: Vec<_> =
            attributes.sets[old.function].iter().copied().filter(|it| it.key != key).collect();
        set.extend(
            (key == STRICT)
                .then_some(Attribute::keyword(AttributeKind::NoBuiltin, AttributeValue::None)),
        );
        let function = attributes.set(&mut set);
        let new = attributes.lists.intern(AttributeList { function, ..old });
        done.lists.insert((list, key), new);
        self.spend(set.len()).map(|()| new)
    }

    /// Only a `strictfp` function can make such calls, other than of constrained intrinsics.
    fn relax_calls(&mut self, function: usize, done: &mut Done) -> Result<()> {
        for at in 0..self.builder.arena.functions[function].body.instructions.len() {
            let arena = &self.builder.arena;
            let (body, attributes) = (&arena.functions[function].body, &arena.interned.attributes);
            let Some(call) = body.call(at) else { continue };
            let name = self.callee_name(call.callee).unwrap_or_default();
            if attributes.get(attributes[call.attributes].function, STRICT).is_some()
                && !name.starts_with(b"llvm.experimental.constrained.")
            {
                let (slots, old) = (body.slot_range(at), Slot::Attributes(call.attributes).pack());
                let new = Slot::Attributes(self.without(call.attributes, STRICT, done)?).pack();
                let slots = &mut self.builder.arena.functions[function].body.slots[slots];
                slots.iter_mut().filter(|slot| **slot == old).for_each(|slot| *slot = new);
            }
        }
        Ok(())
    }

    fn mark_unsafe_atomics(&mut self, function: usize, done: &mut Done) -> Result<()> {
        let kinds = UNSAFE_ATOMICS.map(|name| self.intern(name));
        let (arena, mut attachments) = (&mut self.builder.arena, Vec::new());
        let atomics =
            &self.float_atomics[self.float_atomics.partition_point(|it| it.0 < function)..];
        for &(_, position) in atomics.iter().take_while(|it| it.0 == function) {
            let node = empty_tuple(&mut arena.metadata, done);
            attachments.extend(kinds.map(|kind| (position, Attachment { kind, node })));
        }
        attach_all(&mut arena.functions[function].body, &mut attachments)
    }
}
