//! The attributes that LLVM gives an intrinsic, whatever its declaration says.

use super::{Intrinsic, LETTER_STARTS, TABLE, decimal, line};
use crate::raw::{Attribute, AttributeListId, AttributeValue, Interned, TypeId};
use crate::tables::attribute::AttributeKind;

impl Intrinsic {
    /// The words for the function, then for the result, then for each parameter.
    fn positions(self) -> impl Iterator<Item = impl Iterator<Item = &'static [u8]>> {
        let list = line(&TABLE[..LETTER_STARTS[0]], self.list).and_then(|(_, mut it)| it.next());
        let positions = list.unwrap_or_default().split(|&byte| byte == b';');
        positions.map(|words| words.split(|&byte| byte == b' ').filter(|word| !word.is_empty()))
    }

    /// Its attributes in a declaration whose function type is `ty`.
    pub fn attributes(self, interned: &mut Interned<'_>, ty: TypeId) -> AttributeListId {
        let (mut sets, mut set) = (Vec::new(), Vec::new());
        for (position, words) in self.positions().enumerate() {
            let (result, parameters, _) = interned.types.signature(ty).unwrap_or((ty, &[], false));
            let subject = position.checked_sub(2).and_then(|at| parameters.get(at));
            let subject = interned.types.scalar(subject.copied().unwrap_or(result));
            set.clear();
            set.extend(words.filter_map(|word| attribute(interned, word, subject)));
            sets.push(interned.attributes.set(&mut set));
        }
        interned.attributes.list(sets[0], &sets[1..])
    }
}

/// Reads `name`, `name=number`, or `name=low,high` for a range of the type `subject`.
fn attribute(interned: &mut Interned<'_>, word: &[u8], subject: TypeId) -> Option<Attribute> {
    let mut parts = word.split(|&byte| byte == b'=' || byte == b',');
    let name = parts.next()?;
    let kind = AttributeKind::ALL.iter().find(|kind| kind.name().as_bytes() == name)?;
    let value = match (parts.next(), parts.next()) {
        (Some(low), Some(high)) => AttributeValue::Range(
            interned.number(subject, decimal(low)?),
            interned.number(subject, decimal(high)?),
        ),
        (Some(number), None) => AttributeValue::Number(decimal(number)?),
        _ => AttributeValue::None,
    };
    Some(Attribute::keyword(*kind, value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raw::AttributeKey;

    #[test]
    fn every_word_in_the_table_is_an_attribute() {
        let mut interned = Interned::default();
        let lists = str::from_utf8(&TABLE[..LETTER_STARTS[0]]).unwrap();
        for word in lists.split(['\n', '\t', ';', ' ']) {
            let is_read = attribute(&mut interned, word.as_bytes(), TypeId::I64).is_some();
            assert!(is_read || word.is_empty() || word.starts_with('#'), "{word}");
        }
    }

    #[test]
    fn a_range_takes_the_type_of_the_result() {
        // LLVM 22 prints `declare range(i8 -1, 2) i8 @llvm.ucmp.i8.i32(i32, i32)`.
        let mut interned = Interned::default();
        let ty = interned.types.function(TypeId::I8, &[TypeId::I32; 2], false);
        let list =
            Intrinsic::lookup(b"ucmp", crate::Version::V22).unwrap().attributes(&mut interned, ty);
        let [low, high] = [-1, 2].map(|bound| interned.number(TypeId::I8, bound));
        let result = interned.attributes.of_result(list);
        let range = interned.attributes.get(result, AttributeKey::Keyword(AttributeKind::Range));
        assert_eq!(range, Some(AttributeValue::Range(low, high)));
    }
}
