//! Sets of attributes as a release reads them, and the groups that text names them by.

use foldhash::HashMap;
use irscore_ir::raw::{
    Align, Attribute, AttributeKey, AttributeList, AttributeListId, AttributeSetId, AttributeValue,
};
use irscore_ir::tables::attribute::{AttributeKind, Position};
use irscore_ir::tables::features;
use irscore_ir::{DirectiveKind, Property, Span};

use crate::limits::MAX_MERGED_ATTRIBUTES;
use crate::{Builder, Result};

/// `attributes #0 = { ... }`.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    /// Where it is defined. A later definition replaces an earlier one.
    pub start: u32,
    pub set: AttributeSetId,
}

/// The bits of `memory` that allow everything.
const ANY_EFFECT: u64 = 0xFFF;

/// The bits of `memory` that an older attribute of a function allows.
fn effects_allowed_by(key: AttributeKey) -> Option<u64> {
    let AttributeKey::Keyword(kind) = key else { return None };
    Some(match kind {
        AttributeKind::ReadNone => 0,
        AttributeKind::ReadOnly => 0x555,
        AttributeKind::WriteOnly => 0xAAA,
        AttributeKind::ArgMemOnly => 0x3,
        AttributeKind::InaccessibleMemOnly => 0xC,
        AttributeKind::InaccessibleMemOrArgMemOnly => 0xF,
        _ => return None,
    })
}

impl Builder<'_> {
    /// Interns the attributes of one position with their old spellings upgraded, and clears them.
    #[inline]
    pub fn attribute_set(
        &mut self,
        attributes: &mut Vec<Attribute>,
        position: Position,
    ) -> AttributeSetId {
        if position == Position::Function {
            let mut effects = ANY_EFFECT;
            attributes
                .retain(|it| effects_allowed_by(it.key).map(|bits| effects &= bits).is_none());
            if effects != ANY_EFFECT {
                attributes.push(Attribute::keyword(
                    AttributeKind::Memory,
                    AttributeValue::Number(effects),
                ));
            }
        } else {
            attributes.iter_mut().for_each(|it| *it = self.upgraded(*it));
        }
        let set = self.interned().attributes.set(attributes);
        attributes.clear();
        set
    }

    #[inline(always)]
    fn upgraded(&self, attribute: Attribute) -> Attribute {
        match attribute.key {
            AttributeKey::Keyword(AttributeKind::NoCapture)
                if self.has(features::NOCAPTURE_UPGRADE) =>
            {
                Attribute::keyword(AttributeKind::Captures, AttributeValue::Number(0))
            }
            _ => attribute,
        }
    }

    /// Says what [`AttributeKey::Group`] stands for. Such an attribute carries its place among the
    /// groups of its set, since a later group overrides an earlier one.
    pub fn define_group(&mut self, number: u32, set: AttributeSetId, span: Span) {
        self.groups.insert(number, Group { start: span.start(), set });
        self.directive(DirectiveKind::AttributeGroup, span);
    }

    /// Whether some set names a group that has no definition.
    pub(crate) fn names_undefined_group(&self) -> bool {
        let mut all = self.arena.interned.attributes.sets.iter().flatten();
        all.any(|it| matches!(it.key, AttributeKey::Group(number) if !self.groups.contains_key(&number)))
    }

    /// Puts the attributes of each group in its place. An undefined group is empty.
    pub(crate) fn merge_groups(&mut self) -> Result<()> {
        let attributes = &mut self.arena.interned.attributes;
        let (mut merged, mut all) = (HashMap::default(), Vec::new());
        let mut room = MAX_MERGED_ATTRIBUTES + self.arena.source.len();
        for id in (0..attributes.lists.items().len()).map(AttributeListId::new) {
            let list = attributes[id];
            let function = *merged.entry(list.function).or_insert_with(|| {
                let set = &attributes.sets[list.function];
                let (own, named) =
                    set.split_at(set.partition_point(|it| it.key < AttributeKey::Group(0)));
                let mut groups: Vec<_> = (named.iter())
                    .filter_map(|it| match (it.key, it.value) {
                        (AttributeKey::Group(number), AttributeValue::Number(place)) => {
                            Some((place, self.groups.get(&number)?.set))
                        }
                        _ => None,
                    })
                    .collect();
                if let ([], [(_, only)]) = (own, &groups[..]) {
                    return *only;
                }
                groups.sort_unstable();
                all.clear();
                all.extend(own);
                all.extend(groups.iter().flat_map(|&(_, set)| &attributes.sets[set]).take(room));
                room = room.saturating_sub(all.len());
                attributes.set(&mut all)
            });
            attributes.lists.replace(id, AttributeList { function, ..list });
        }
        if room == 0 {
            return unsupported!(Span::default(), "attribute groups are combined in too many ways");
        }
        self.extract_alignments();
        Ok(())
    }

    /// A function's `align` is a property, although it may be written among its attributes.
    fn extract_alignments(&mut self) {
        const KEY: AttributeKey = AttributeKey::Keyword(AttributeKind::Alignment);
        let attributes = &mut self.arena.interned.attributes;
        let mut without = HashMap::default();
        for global in self.arena.functions.iter_mut().map(|it| &mut it.global) {
            let list = attributes[global.attributes];
            let Some(AttributeValue::Number(bytes)) = attributes.get(list.function, KEY) else {
                continue;
            };
            let function = *without.entry(list.function).or_insert_with(|| {
                let others = attributes.sets[list.function].iter().filter(|it| it.key != KEY);
                attributes.set(&mut others.copied().collect())
            });
            global.attributes = attributes.lists.intern(AttributeList { function, ..list });
            global.align = Align::from_bytes(bytes);
            global.properties.insert(Property::Align);
        }
    }
}
