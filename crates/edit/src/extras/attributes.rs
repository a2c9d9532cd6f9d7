//! The attributes of functions, calls and variables, one by one.

use foldhash::HashSet;
use irscore_ir::raw::{AttributeKey, AttributeListId, Interned};
use irscore_ir::tables::attribute::AttributeKind::{self, *};

use super::What;
use crate::ids::Serial;

/// What an instruction or the other side of a call relies on.
const NEEDED: [AttributeKind; 5] = [ElementType, ImmArg, InAlloca, Preallocated, SwiftError];

pub(super) fn list(interned: &Interned<'_>, list: AttributeListId, layout: Serial) -> Vec<What> {
    let attributes = &interned.attributes;
    let sets = [&attributes[list].function].into_iter().chain(attributes.positions_of(list));
    let keys = (0..)
        .zip(sets)
        .flat_map(|(at, &set)| attributes.sets[set].iter().map(move |it| (at, it.key)));
    keys.filter(|(_, key)| !matches!(key, AttributeKey::Keyword(kind) if NEEDED.contains(kind)))
        .map(|(position, key)| What::Attribute {
            position,
            key,
            layout: (position > 1).then_some(layout),
        })
        .collect()
}

/// The list without those that are `lost`, or that need one of those.
pub(super) fn without(
    interned: &mut Interned<'_>,
    list: AttributeListId,
    lost: &HashSet<What>,
) -> AttributeListId {
    let mut keys = HashSet::default();
    for what in lost {
        let &What::Attribute { position, key, .. } = what else { continue };
        let string = |name: &'static str| {
            interned.strings.find(&name.as_bytes().into()).map(AttributeKey::String)
        };
        let dependent = match key {
            AttributeKey::Keyword(NoInline) => Some(AttributeKey::Keyword(OptimizeNone)),
            AttributeKey::String(id) => match &*interned.strings[id] {
                b"sign-return-address" => string("sign-return-address-key"),
                b"sign-return-address-key" => string("sign-return-address"),
                _ => None,
            },
            _ => None,
        };
        keys.extend([key].into_iter().chain(dependent).map(|key| (position, key)));
    }
    if keys.is_empty() {
        list
    } else {
        retain_attributes(interned, list, |at, key| !keys.contains(&(at, key)))
    }
}

/// The list of those attributes whose position, as in [`What::Attribute`], and key pass the test.
pub(crate) fn retain_attributes(
    interned: &mut Interned<'_>,
    list: AttributeListId,
    stays: impl Fn(u32, AttributeKey) -> bool,
) -> AttributeListId {
    let attributes = &mut interned.attributes;
    let mut sets = [&[attributes[list].function], attributes.positions_of(list)].concat();
    for (position, set) in (0..).zip(&mut sets) {
        let kept = attributes.sets[*set].iter().filter(|it| stays(position, it.key));
        *set = attributes.set(&mut kept.copied().collect());
    }
    attributes.list(sets[0], &sets[1..])
}
