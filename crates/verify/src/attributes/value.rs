//! The attributes of one parameter, argument or result.

use irscore_ir::Version::*;
use irscore_ir::raw::{AttributeSetId, AttributeValue, ConstantId, TypeData, TypeId};
use irscore_ir::tables::attribute::AttributeKind::{self, *};
use irscore_ir::tables::attribute::Position;
use irscore_ir::tables::features;

use crate::checker::{Checker, Shared, follow};
use crate::fault::Check;

/// A value has at most one attribute of each group.
const EXCLUSIONS: &[&[AttributeKind]] = &[
    &[ByVal, InAlloca, Preallocated, Nest, ByRef, StructRet],
    &[ByVal, InAlloca, Preallocated, Nest, ByRef, InReg],
    &[InAlloca, ReadOnly],
    &[StructRet, Returned],
    &[ZExt, SExt],
    &[ReadNone, ReadOnly, WriteOnly],
    &[ReadNone, ReadOnly, Writable],
];

impl Checker<'_> {
    pub(super) fn check_value_attributes(
        &self,
        set: AttributeSetId,
        ty: TypeId,
        position: Position,
    ) -> Check {
        if set == AttributeSetId::EMPTY {
            return Ok(());
        }
        self.check_position(set, position)?;
        self.once(Shared::ValueAttributes(set, ty), || {
            self.check_exclusions(set, EXCLUSIONS)?;
            self.check_boolean_strings(set)?;
            self.keywords(set).try_for_each(|kind| {
                let suits = self.suits_type(kind, ty)?;
                require!(suits, "'{kind}' does not apply to {}", self.quote_type(ty));
                self.check_argument(set, kind, ty)
            })
        })
    }

    fn suits_type(&self, kind: AttributeKind, ty: TypeId) -> Check<bool> {
        if kind == NoFPClass {
            self.is_made_of_floats(ty)
        } else {
            Ok(kind.suits_type(self.types, ty))
        }
    }

    pub fn is_made_of_floats(&self, ty: TypeId) -> Check<bool> {
        if let TypeData::Struct { fields, .. } = self.types[ty] {
            let fields = &self.types.lists[fields];
            let is_uniform = fields.iter().all(|&it| it == fields[0] && self.types.is_floating(it));
            return Ok(self.version.has(features::FLOAT_STRUCTS)
                && !fields.is_empty()
                && is_uniform);
        }
        let innermost = follow(ty, |ty| match self.types[ty] {
            TypeData::Array { element, .. } => Ok(Some(element)),
            _ => Ok(None),
        })?;
        Ok(innermost.is_some_and(|it| self.types.is_floating(it)))
    }

    fn check_argument(&self, set: AttributeSetId, kind: AttributeKind, ty: TypeId) -> Check {
        const MAX_COPY_ALIGN: u64 = 1 << 14;
        match (kind, self.value_of(set, kind).unwrap_or(AttributeValue::None)) {
            (ImmArg, _) => {
                let has_range = self.version >= V21 && self.attributes.has(set, Range);
                let is_alone = self.attributes.sets[set].len() == 1 + usize::from(has_range);
                require!(is_alone, "'immarg' excludes other attributes");
            }
            (Alignment, AttributeValue::Number(bytes)) if self.version <= V18 => require!(
                bytes <= MAX_COPY_ALIGN || !self.attributes.has(set, ByVal),
                "a 'byval' parameter can be aligned to at most {MAX_COPY_ALIGN} bytes"
            ),
            (ByVal | ByRef | InAlloca | Preallocated, AttributeValue::Type(pointee)) => {
                self.check_pointee(kind, pointee)?
            }
            (NoFPClass, AttributeValue::Number(classes)) => {
                require!((1..=0x3FF).contains(&classes), "'nofpclass' must name classes of floats")
            }
            (Range, AttributeValue::Range(first, _)) => require!(
                self.constants[first].ty == self.types.scalar(ty),
                "a 'range' of {} does not apply to {}",
                self.quote_type(self.constants[first].ty),
                self.quote_type(ty)
            ),
            (Initializes, AttributeValue::Ranges(bounds)) => {
                let bounds = &self.constants.lists[bounds];
                let value = |&it: &ConstantId| self.constants.small(it);
                require!(
                    !bounds.is_empty() && bounds.iter().map(value).is_sorted_by(|a, b| a < b),
                    "'initializes' needs ranges that are in order and apart"
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn check_pointee(&self, kind: AttributeKind, pointee: TypeId) -> Check {
        // Beyond the upper end, LLVM's count of bits wraps around.
        const TOO_LARGE: std::ops::Range<u64> = 1 << 32..1 << 60;
        let (facts, quoted) = (self.facts(pointee), || self.quote_type(pointee));
        require!(facts.is_sized, "'{kind}' needs a type with a size, unlike {}", quoted());
        require!(
            self.version < V19 || !TOO_LARGE.contains(&facts.least_bytes),
            "'{kind}' needs a type below 4 GiB, unlike {}",
            quoted()
        );
        require!(
            self.version < V20 || kind != ByVal || !facts.bars_locals,
            "'byval' cannot put {} on the stack",
            quoted()
        );
        Ok(())
    }
}
