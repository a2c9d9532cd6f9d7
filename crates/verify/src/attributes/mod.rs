//! The attributes of a function or a call, taken together.

mod function;
mod strings;
mod value;

use irscore_ir::raw::{
    AttributeKey, AttributeListId, AttributeSetId, AttributeValue, StringId, TypeId,
};
use irscore_ir::tables::attribute::{AttributeKind, Position};

use crate::checker::Checker;
use crate::fault::Check;

/// What is called, which decides whether two attributes are allowed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Callee {
    Ordinary,
    Intrinsic,
    InlineAsm,
}

impl<'m> Checker<'m> {
    /// Checks the attributes of a function of type `ty`, or of a call that passes it `extra`
    /// arguments of these types.
    pub fn check_attribute_list(
        &self,
        list: AttributeListId,
        ty: TypeId,
        extra: &[TypeId],
        callee: Callee,
    ) -> Check {
        use AttributeKind::*;
        let Some((result, parameters, _)) = self.types.signature(ty) else { return Ok(()) };
        self.check_function_attributes(self.attributes[list].function, ty)?;
        let Some((&of_result, sets)) = self.attributes.positions_of(list).split_first() else {
            return Ok(());
        };
        self.check_value_attributes(of_result, result, Position::Result)?;

        let count = parameters.len() + extra.len();
        require!(sets.len() <= count, "there are attributes past the last parameter");
        let mut seen = Vec::new();
        for (index, (&set, &ty)) in sets.iter().zip(parameters.iter().chain(extra)).enumerate() {
            self.check_value_attributes(set, ty, Position::Parameter)?;
            let is_fixed = index < parameters.len();
            for kind in self.keywords(set) {
                match kind {
                    ImmArg if is_fixed => {
                        require!(callee == Callee::Intrinsic, "only an intrinsic can take '{kind}'")
                    }
                    ElementType if is_fixed => require!(
                        callee != Callee::Ordinary,
                        "only an intrinsic or inline asm can take '{kind}'"
                    ),
                    Returned => require!(
                        self.casts_losslessly(ty, result),
                        "a 'returned' parameter has type {}, but the result has type {}",
                        self.quote_type(ty),
                        self.quote_type(result)
                    ),
                    StructRet if is_fixed => {
                        require!(index < 2, "'sret' must be on the first or second parameter")
                    }
                    StructRet => require!(
                        callee == Callee::Intrinsic,
                        "a variadic argument cannot be 'sret'"
                    ),
                    InAlloca => require!(
                        index + 1 == if is_fixed { parameters.len() } else { count },
                        "'inalloca' must be on the last parameter"
                    ),
                    _ => {}
                }
                if matches!(kind, Nest | Returned)
                    || is_fixed && matches!(kind, StructRet | SwiftSelf | SwiftAsync | SwiftError)
                {
                    require!(!seen.contains(&kind), "only one parameter can be '{kind}'");
                    seen.push(kind);
                }
            }
        }
        self.check_writable(
            self.attributes[list].function,
            &sets[..sets.len().min(parameters.len())],
        )
    }

    fn check_writable(&self, function: AttributeSetId, parameters: &[AttributeSetId]) -> Check {
        const WRITES_ARGUMENTS: u64 = 2;
        let effects = self.number_of(function, AttributeKind::Memory);
        require!(
            effects.is_none_or(|it| it & WRITES_ARGUMENTS != 0)
                || !parameters.iter().any(|&it| self.attributes.has(it, AttributeKind::Writable)),
            "a parameter is 'writable', but 'memory' forbids writing through arguments"
        );
        Ok(())
    }

    /// The keyword attributes of a set, which come before its others.
    pub fn keywords(&self, set: AttributeSetId) -> impl Iterator<Item = AttributeKind> + use<'m> {
        self.attributes.sets[set].iter().map_while(|it| match it.key {
            AttributeKey::Keyword(kind) => Some(kind),
            _ => None,
        })
    }

    pub fn value_of(&self, set: AttributeSetId, kind: AttributeKind) -> Option<AttributeValue> {
        self.attributes.get(set, AttributeKey::Keyword(kind))
    }

    pub fn number_of(&self, set: AttributeSetId, kind: AttributeKind) -> Option<u64> {
        if let AttributeValue::Number(it) = self.value_of(set, kind)? { Some(it) } else { None }
    }

    fn string_attribute(&self, set: AttributeSetId, key: &'static str) -> Option<AttributeValue> {
        let key = self.arena.interned.strings.find(&key.as_bytes().into())?;
        self.attributes.get(set, AttributeKey::String(key))
    }

    pub fn has_string(&self, set: AttributeSetId, key: &'static str) -> bool {
        self.string_attribute(set, key).is_some()
    }

    /// The value of the string attribute `key`, unless it is missing or empty.
    fn string_of(&self, set: AttributeSetId, key: &'static str) -> Option<StringId> {
        string_id(self.string_attribute(set, key)?)
    }

    /// Whether a function or a call has `kind` as a whole.
    pub fn has_attribute(&self, list: AttributeListId, kind: AttributeKind) -> bool {
        self.attributes.has(self.attributes[list].function, kind)
    }

    pub fn parameter_has(&self, list: AttributeListId, index: usize, kind: AttributeKind) -> bool {
        self.attributes.has(self.attributes.of_parameter(list, index), kind)
    }

    /// The sets of the parameters, up to the last that has any attribute.
    pub fn parameter_sets(&self, list: AttributeListId) -> &'m [AttributeSetId] {
        self.attributes.positions_of(list).get(1..).unwrap_or_default()
    }

    fn check_position(&self, set: AttributeSetId, position: Position) -> Check {
        let is_misplaced = |it: &AttributeKind| {
            !it.suits(position)
                || it.since() <= self.version && it.since_in(position) > self.version
        };
        let Some(kind) = self.keywords(set).find(is_misplaced) else { return Ok(()) };
        match position {
            Position::Function => refuse!("'{kind}' does not apply to a function"),
            Position::Parameter => refuse!("'{kind}' does not apply to a parameter"),
            Position::Result => refuse!("'{kind}' does not apply to a result"),
        }
    }

    /// Refuses a set that has two of any one group.
    fn check_exclusions(&self, set: AttributeSetId, groups: &[&[AttributeKind]]) -> Check {
        for group in groups {
            let mut present = self.keywords(set).filter(|it| group.contains(it));
            if let (Some(first), Some(second)) = (present.next(), present.next()) {
                refuse!("'{first}' and '{second}' exclude each other");
            }
        }
        Ok(())
    }
}

fn string_id(value: AttributeValue) -> Option<StringId> {
    if let AttributeValue::String(id) = value { Some(id) } else { None }
}
