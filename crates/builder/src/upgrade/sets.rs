//! Changes the attributes of many functions, whose sets may be large and shared.

use foldhash::HashMap;
use irscore_ir::Span;
use irscore_ir::raw::{
    Arena, Attribute, AttributeKey, AttributeList, AttributeSetId, AttributeValue, Interned,
};

use crate::Result;
use crate::limits::MAX_MERGED_ATTRIBUTES;

/// An attribute's key, and its new value or else that it goes.
pub(super) type Setting = (AttributeKey, Option<AttributeValue>);

pub(super) fn key(interned: &mut Interned<'_>, name: &'static str) -> AttributeKey {
    AttributeKey::String(interned.strings.intern(name.as_bytes().into()))
}

pub(super) fn value(interned: &mut Interned<'_>, text: impl Into<Vec<u8>>) -> AttributeValue {
    AttributeValue::String(interned.strings.intern(text.into().into()))
}

/// The text of a string attribute, if `set` has it.
pub(super) fn text<'i>(
    interned: &'i Interned<'_>,
    set: AttributeSetId,
    key: AttributeKey,
) -> Option<&'i [u8]> {
    Some(match interned.attributes.get(set, key)? {
        AttributeValue::String(text) => &interned.strings[text],
        _ => b"",
    })
}

/// Makes each change to a set once, and refuses a module that needs too many.
pub(super) struct SetChanger {
    done: HashMap<(AttributeSetId, Vec<Setting>), AttributeSetId>,
    room: usize,
}

impl SetChanger {
    pub(super) fn new(arena: &Arena<'_>) -> Self {
        Self { done: HashMap::default(), room: MAX_MERGED_ATTRIBUTES + arena.source.len() }
    }

    /// Accounts for work on something that the text has once and many functions share.
    pub(super) fn spend(&mut self, work: usize) -> Result<()> {
        let Some(room) = self.room.checked_sub(work) else {
            return unsupported!(Span::default(), "attributes are upgraded in too many ways");
        };
        self.room = room;
        Ok(())
    }

    /// `set` with these settings, of which a later one overrides an earlier.
    pub(super) fn changed(
        &mut self,
        interned: &mut Interned<'_>,
        set: AttributeSetId,
        settings: Vec<Setting>,
    ) -> Result<AttributeSetId> {
        let change = (set, settings);
        if let Some(&new) = self.done.get(&change) {
            return Ok(new);
        }
        let old = &interned.attributes.sets[set];
        self.spend(old.len())?;
        let all: HashMap<_, _> =
            old.iter().map(|it| (it.key, Some(it.value))).chain(change.1.iter().copied()).collect();
        let kept =
            all.into_iter().filter_map(|(key, value)| Some(Attribute { key, value: value? }));
        let new = interned.attributes.set(&mut kept.collect());
        self.done.insert(change, new);
        Ok(new)
    }

    /// Changes the attributes of the function at `position` as a whole.
    pub(super) fn change_function(
        &mut self,
        arena: &mut Arena<'_>,
        position: usize,
        settings: Vec<Setting>,
    ) -> Result<()> {
        let id = &mut arena.functions[position].global.attributes;
        let list = arena.interned.attributes[*id];
        let function = self.changed(&mut arena.interned, list.function, settings)?;
        *id = arena.interned.attributes.lists.intern(AttributeList { function, ..list });
        Ok(())
    }
}
