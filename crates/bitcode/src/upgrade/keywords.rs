//! The attributes of functions that LLVM 23 spells otherwise.

use foldhash::HashMap;
use irscore_builder::Result;
use irscore_ir::Version::*;
use irscore_ir::raw::{
    Attribute, AttributeKey, AttributeList, AttributeListId, AttributeSetId, AttributeValue,
};
use irscore_ir::tables::attribute::AttributeKind;

use crate::reader::Reader;

/// The modes of `denormal_fpenv`, as its strings spelled them.
const OLD_MODES: [&[u8]; 4] = [b"ieee", b"preserve-sign", b"positive-zero", b"dynamic"];

impl Reader<'_> {
    pub(super) fn upgrade_to_keywords(&mut self) -> Result<()> {
        if self.builder.version() < V23 {
            return Ok(());
        }
        let mut done = HashMap::default();
        for id in
            (0..self.builder.interned().attributes.lists.items().len()).map(AttributeListId::new)
        {
            let list = self.builder.interned().attributes[id];
            let function = self.changed(list.function, &mut done, Self::upgrade_anywhere)?;
            self.builder
                .interned()
                .attributes
                .lists
                .replace(id, AttributeList { function, ..list });
        }
        done.clear();
        for at in 0..self.builder.arena.functions.len() {
            let id = self.builder.arena.functions[at].global.attributes;
            let list = self.builder.interned().attributes[id];
            let function = self.changed(list.function, &mut done, Self::upgrade_on_function)?;
            if function != list.function {
                let lists = &mut self.builder.interned().attributes.lists;
                self.builder.arena.functions[at].global.attributes =
                    lists.intern(AttributeList { function, ..list });
            }
        }
        Ok(())
    }

    /// Applies `change` to a set, unless that is `done`.
    fn changed(
        &mut self,
        set: AttributeSetId,
        done: &mut HashMap<AttributeSetId, AttributeSetId>,
        change: fn(&Self, &mut Vec<Attribute>),
    ) -> Result<AttributeSetId> {
        if let Some(&new) = done.get(&set) {
            return Ok(new);
        }
        let mut attributes = self.builder.interned().attributes.sets[set].to_vec();
        self.spend(attributes.len())?;
        change(self, &mut attributes);
        Ok(*done.entry(set).or_insert(self.builder.interned().attributes.set(&mut attributes)))
    }

    /// What is upgraded on calls too.
    fn upgrade_anywhere(&self, attributes: &mut Vec<Attribute>) {
        if let Some((key, b"" | b"true")) = self.take(attributes, b"uniform-work-group-size") {
            attributes.push(Attribute { key, value: AttributeValue::None });
        }
        let triple = self.builder.arena.header.triple.as_deref().unwrap_or_default();
        let is_arm = triple.starts_with(b"aarch64") || triple.starts_with(b"arm64");
        if is_arm && self.tables.producer.major().is_some_and(|it| it < V23.major()) {
            // The target's own state was once part of inaccessible memory.
            for Attribute { key, value } in attributes {
                if let (
                    AttributeKey::Keyword(AttributeKind::Memory),
                    AttributeValue::Number(bits),
                ) = (key, value)
                {
                    *bits |= (*bits >> 2 & 3) * 0x500;
                }
            }
        }
    }

    fn upgrade_on_function(&self, attributes: &mut Vec<Attribute>) {
        if self.take(attributes, b"nooutline").is_some() {
            attributes.push(Attribute::keyword(AttributeKind::NoOutline, AttributeValue::None));
        }
        let [all, float] = [&b"denormal-fp-math"[..], b"denormal-fp-math-f32"]
            .map(|name| denormal_modes(self.take(attributes, name)?.1));
        if all.or(float).is_some() {
            let all = all.unwrap_or(0);
            let modes = AttributeValue::Number(all | float.unwrap_or(all) << 4);
            attributes.push(Attribute::keyword(AttributeKind::DenormalFpEnv, modes));
        }
    }

    /// Removes a string attribute, and gives its key and its value.
    fn take(&self, attributes: &mut Vec<Attribute>, name: &[u8]) -> Option<(AttributeKey, &[u8])> {
        let strings = &self.builder.arena.interned.strings;
        let has_name =
            |it: &Attribute| matches!(it.key, AttributeKey::String(key) if *strings[key] == *name);
        let Attribute { key, value } = attributes.remove(attributes.iter().position(has_name)?);
        Some((key, if let AttributeValue::String(text) = value { &strings[text] } else { b"" }))
    }
}

/// The four bits of `output,input` or of one mode for both.
fn denormal_modes(text: &[u8]) -> Option<u64> {
    let mode = |word: &[u8]| (0..).zip(OLD_MODES).find(|it| it.1 == word).map(|it| it.0);
    let mut words = text.splitn(2, |&byte| byte == b',');
    let output = words.next().filter(|it| !it.is_empty()).map_or(Some(0), mode)?;
    let input = words.next().filter(|it| !it.is_empty()).map_or(Some(output), mode)?;
    Some(output | input << 2)
}
