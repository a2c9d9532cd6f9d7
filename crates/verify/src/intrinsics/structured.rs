//! The intrinsics that address memory by its types, whatever their layout.

use irscore_ir::raw::{AttributeValue, TypeData};
use irscore_ir::tables::attribute::AttributeKind::ElementType;

use super::IntrinsicCall;
use crate::fault::Check;

impl IntrinsicCall<'_, '_, '_> {
    pub(super) fn check_structured(&self) -> Check {
        let list = self.call.attributes;
        if self.name == "structured.alloca" {
            let has_type = self.attributes.has(self.attributes.of_result(list), ElementType);
            return self.needs(has_type, "'elementtype' on its result");
        }
        let Some(AttributeValue::Type(mut ty)) =
            self.value_of(self.attributes.of_parameter(list, 0), ElementType)
        else {
            return self.needs_element_type(0);
        };
        for &index in &self.call.arguments[1..] {
            let inner = match self.types[ty] {
                TypeData::Array { element, .. } | TypeData::Vector { element, .. } => Some(element),
                _ => self.integer_at(index).and_then(|it| self.types.member(ty, it.unsigned)),
            };
            match inner.filter(|_| self.types.is_integer(self.type_of(index))) {
                Some(inner) => ty = inner,
                None => return self.needs(false, "indices that lead into its element type"),
            }
        }
        Ok(())
    }
}
