//! The bundles of `llvm.assume`, each of which states an attribute.

use irscore_ir::Quoted;
use irscore_ir::Version::*;
use irscore_ir::raw::{PackedSlot, TypeData};
use irscore_ir::tables::attribute::{Argument, AttributeKind, Position};
use irscore_ir::tables::features;

use super::IntrinsicCall;
use crate::fault::Check;

impl IntrinsicCall<'_, '_, '_> {
    pub(super) fn check_assumption(&self) -> Check {
        if self.version >= V22 && !self.call.bundles.is_empty() {
            self.needs(self.unsigned(0) == 1, "'true' as its condition if it has bundles")?;
        }
        for (tag, inputs) in self.bundles(self.call) {
            if self.version >= V23 {
                self.check_listed(tag, inputs)?;
                continue;
            }
            self.check_assumed(tag, inputs)?;
            // LLVM looks no further than one of these.
            if tag == b"ignore"
                || matches!(tag, b"separate_storage" | b"align") && self.version < V21
            {
                break;
            }
        }
        Ok(())
    }

    /// From LLVM 23, only a few attributes can be assumed.
    fn check_listed(&self, tag: &[u8], inputs: &[PackedSlot]) -> Check {
        let is_pointer = |&it: &PackedSlot| self.types.is_pointer(self.type_of(it));
        let is_amount =
            |&it: &PackedSlot| matches!(self.types[self.type_of(it)], TypeData::Integer(..=64));
        let suits = match (tag, inputs) {
            (b"ignore", _) | (b"cold", []) | (b"noundef", [_]) => true,
            (b"nonnull", [_]) | (b"separate_storage", [_, _]) => inputs.iter().all(is_pointer),
            (b"align" | b"dereferenceable" | b"dereferenceable_or_null", [pointer, _])
            | (b"align", [pointer, _, _]) => {
                is_pointer(pointer) && inputs[1..].iter().all(is_amount)
            }
            _ => false,
        };
        require!(suits, "{} cannot be assumed of these values", Quoted(tag));
        Ok(())
    }

    fn check_assumed(&self, tag: &[u8], inputs: &[PackedSlot]) -> Check {
        let is_pointer = |&it: &PackedSlot| self.types.is_pointer(self.type_of(it));
        let is_integer = |&it: &PackedSlot| self.types.is_integer(self.type_of(it));
        let is_pointer_and_integers =
            inputs.first().is_some_and(is_pointer) && inputs[1..].iter().all(is_integer);
        let (suits, wanted) = match (tag, self.assumed_kind(tag)) {
            (b"separate_storage", _) => {
                (inputs.len() == 2 && inputs.iter().all(is_pointer), "two pointers")
            }
            (b"align", _) => (
                is_pointer_and_integers && matches!(inputs.len(), 2 | 3),
                "a pointer and one or two integers",
            ),
            (b"dereferenceable", _) if self.version >= V21 => {
                (is_pointer_and_integers && inputs.len() == 2, "a pointer and an integer")
            }
            (_, Some(kind)) if takes_number(kind) => (
                matches!(*inputs, [_, it] if self.integer_at(it).is_some()),
                "a value and an integer constant",
            ),
            (_, Some(kind)) if kind.suits(Position::Parameter) => (inputs.len() == 1, "one value"),
            (_, Some(_)) => (inputs.is_empty(), "nothing"),
            _ if tag == b"ignore"
                || self.is_boolean_attribute(tag)
                || self.version >= V17
                    && matches!(tag, b"denormal-fp-math" | b"denormal-fp-math-f32") =>
            {
                (inputs.len() <= 2, "at most two values")
            }
            _ => refuse!(
                "an assumption's bundle must be named after an attribute, unlike {}",
                Quoted(tag)
            ),
        };
        require!(suits, "the assumption {} must hold {wanted}", Quoted(tag));
        Ok(())
    }

    fn assumed_kind(&self, tag: &[u8]) -> Option<AttributeKind> {
        use AttributeKind::*;
        let kind = *AttributeKind::ALL.iter().find(|it| it.name().as_bytes() == tag)?;
        let is_retired =
            matches!(kind, ArgMemOnly | InaccessibleMemOnly | InaccessibleMemOrArgMemOnly)
                || kind == NoCapture && self.version.has(features::NOCAPTURE_UPGRADE);
        (kind.since() <= self.version && !is_retired).then_some(kind)
    }
}

fn takes_number(kind: AttributeKind) -> bool {
    use Argument::{None, OptionalCount, Range, Ranges, Type};
    !matches!(kind.argument(), None | OptionalCount | Type | Range | Ranges)
}
