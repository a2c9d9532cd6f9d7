//! Renames old string attributes, and drops attributes that do not suit their type.

use irscore_builder::Result;
use irscore_ir::raw::{
    Attribute, AttributeKey, AttributeListId, AttributeSetId, AttributeValue, TypeId,
};
use irscore_ir::tables::attribute::AttributeKind;

use crate::reader::Reader;

impl Reader<'_> {
    /// Upgrades the attributes of one group.
    pub fn upgrade_string_attributes(&mut self, attributes: &mut Vec<Attribute>) {
        let strings = &self.builder.arena.interned.strings;
        let mut take = |name: &[u8]| {
            let has_name = |it: &Attribute| matches!(it.key, AttributeKey::String(key) if *strings[key] == *name);
            let value = attributes.remove(attributes.iter().position(has_name)?).value;
            Some(matches!(value, AttributeValue::String(text) if *strings[text] == *b"true"))
        };
        let frames = (take(b"no-frame-pointer-elim"), take(b"no-frame-pointer-elim-non-leaf"));
        if take(b"null-pointer-is-valid") == Some(true) {
            attributes
                .push(Attribute::keyword(AttributeKind::NullPointerIsValid, AttributeValue::None));
        }
        let kept: &[u8] = match frames {
            (Some(true), _) => b"all",
            (_, Some(_)) => b"non-leaf",
            (Some(false), None) => b"none",
            (None, None) => return,
        };
        let key = AttributeKey::String(self.intern(b"frame-pointer"));
        attributes.push(Attribute { key, value: AttributeValue::String(self.intern(kept)) });
    }

    /// What is left of `list` on a function or a call of type `ty`.
    #[inline]
    pub fn suited(&mut self, list: AttributeListId, ty: TypeId) -> Result<AttributeListId> {
        match self.suited_attributes.get(&(list, ty)) {
            Some(&suited) => Ok(suited),
            None => self.drop_unsuited(list, ty),
        }
    }

    fn drop_unsuited(&mut self, list: AttributeListId, ty: TypeId) -> Result<AttributeListId> {
        let attributes = &self.builder.arena.interned.attributes;
        let mut sets = attributes.positions_of(list).to_vec();
        self.spend(sets.len() + attributes[list].positional_count as usize)?;
        let mut has_changed = false;
        for (at, set) in sets.iter_mut().enumerate().filter(|it| *it.1 != AttributeSetId::EMPTY) {
            let (result, parameters, _) =
                self.builder.types().signature(ty).unwrap_or((ty, &[], false));
            let Some(&ty) = at.checked_sub(1).map_or(Some(&result), |at| parameters.get(at)) else {
                break;
            };
            let all = &self.builder.arena.interned.attributes.sets[*set];
            if !all.iter().all(|it| self.suits(it, ty)) {
                let mut kept = all.iter().copied().filter(|it| self.suits(it, ty)).collect();
                (*set, has_changed) = (self.builder.interned().attributes.set(&mut kept), true);
            }
        }
        let attributes = &mut self.builder.interned().attributes;
        let suited =
            if has_changed { attributes.list(attributes[list].function, &sets) } else { list };
        self.suited_attributes.insert((list, ty), suited);
        Ok(suited)
    }

    fn suits(&self, attribute: &Attribute, ty: TypeId) -> bool {
        use AttributeKind::{NoFPClass, Range};
        let (AttributeKey::Keyword(kind), types) = (attribute.key, self.builder.types()) else {
            return true;
        };
        match (kind, attribute.value) {
            (Range, AttributeValue::Range(first, _)) => {
                self.builder.type_of(first) == types.scalar(ty)
            }
            (NoFPClass, _) => self
                .builder
                .types()
                .fast_math_since(ty)
                .is_some_and(|it| it <= self.builder.version()),
            _ => kind.suits_type(types, ty),
        }
    }
}
