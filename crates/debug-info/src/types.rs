//! The rules for types and their parts, beyond what the field table says.

#![expect(non_upper_case_globals, reason = "tags are spelled as in IR")]

use irscore_ir::NodeKind;
use irscore_ir::Version::*;
use irscore_ir::raw::{Entry, NodeValue};
use irscore_ir::tables::debug_classes::{ANYTHING, Class, Classes, FILE, SCOPE, TUPLE, TYPE};
use irscore_ir::tables::debug_fields::Field;

use crate::dwarf::*;
use crate::fault::{Check, Effect, Subject};
use crate::item::Item;
use crate::nodes::Memory;

/// Where a type of any kind says that it is declared.
pub(crate) fn place(it: Item<'_>) -> Check {
    if it.node.kind == NodeKind::SubrangeType {
        let holds = |field, classes: Classes| {
            Entry::of(it.entries, field)
                .is_none_or(|entry| classes.with(Class::NULL).contains(it.index.class_of(entry)))
        };
        it.require(holds(Field::Scope, SCOPE), "has a 'scope' that is no scope")?;
        it.require(holds(Field::File, FILE), "has a 'file' that is no DIFile")?;
    }
    it.require(it.is_set(Field::File) || !it.is_set(Field::Line), "has a line, but no file")
}

pub(crate) fn basic(it: Item<'_>) -> Check {
    it.require_tag(|tag| {
        matches!(tag, DW_TAG_base_type | DW_TAG_unspecified_type | DW_TAG_string_type)
    })
}

pub(crate) fn string(it: Item<'_>) -> Check {
    it.require_tag(|tag| tag == DW_TAG_string_type)
}

pub(crate) fn fixed_point(it: Item<'_>) -> Check {
    it.require_tag(|tag| tag == DW_TAG_base_type)?;
    let is_fixed =
        matches!(it.number(Field::Encoding), Some(DW_ATE_signed_fixed | DW_ATE_unsigned_fixed));
    it.require(is_fixed, "has no fixed-point encoding")?;
    if it.number(Field::Kind) == Some(Rational) {
        it.require(!it.is_set(Field::Factor), "is rational, but has a factor")
    } else {
        let has_ratio = it.is_set(Field::Numerator) || it.is_set(Field::Denominator);
        it.require(!has_ratio, "has a ratio, but is not rational")
    }
}

pub(crate) fn derived(it: Item<'_>) -> Check {
    let (version, Some(tag)) = (it.index.version, it.number(Field::Tag)) else { return Ok(()) };
    let is_pointer =
        matches!(tag, DW_TAG_pointer_type | DW_TAG_reference_type | DW_TAG_rvalue_reference_type);
    it.require_tag(|tag| match tag {
        DW_TAG_member | DW_TAG_inheritance | DW_TAG_friend | DW_TAG_ptr_to_member_type => true,
        DW_TAG_const_type | DW_TAG_volatile_type | DW_TAG_restrict_type | DW_TAG_typedef => true,
        DW_TAG_atomic_type | DW_TAG_immutable_type | DW_TAG_set_type => true,
        DW_TAG_variable => version >= V18 && it.flags() & DIFlagStaticMember != 0,
        DW_TAG_template_alias | DW_TAG_LLVM_ptrauth_type => version >= V19,
        _ => is_pointer,
    })?;
    // All ones is how LLVM says that there is none.
    let has_space = || it.number(Field::DwarfAddressSpace).is_some_and(|it| it != u32::MAX.into());
    it.require(is_pointer || !has_space(), "has an address space, but is no pointer or reference")?;
    if it.is_set(Field::ExtraData) {
        it.require(suits_as_extra_data(it, tag), "has 'extraData' that does not suit its tag")?;
    }
    let is_sound_set = || it.follow(Field::BaseType).is_none_or(is_discrete);
    it.require(tag != DW_TAG_set_type || is_sound_set(), "is a set of a type that is not discrete")
}

fn suits_as_extra_data(it: Item<'_>, tag: u64) -> bool {
    let data = Entry::of(it.entries, Field::ExtraData);
    let class = data.map_or(Class::NULL, |data| it.index.class_of(data));
    match tag {
        DW_TAG_ptr_to_member_type => TYPE.contains(class),
        _ if it.index.version < V22 => true,
        DW_TAG_template_alias => TUPLE.contains(class),
        DW_TAG_member | DW_TAG_inheritance | DW_TAG_variable => {
            it.follow(Field::ExtraData).is_none_or(|data| match (data.node.kind, data.entries) {
                (NodeKind::Tuple, [only]) => matches!(only.value(), NodeValue::Constant(_)),
                (kind, _) => kind == NodeKind::ObjCProperty,
            })
        }
        _ => true,
    }
}

fn is_discrete(it: Item<'_>) -> bool {
    match it.node.kind {
        NodeKind::BasicType => matches!(
            it.number(Field::Encoding),
            Some(
                DW_ATE_boolean
                    | DW_ATE_signed
                    | DW_ATE_signed_char
                    | DW_ATE_unsigned
                    | DW_ATE_unsigned_char
            )
        ),
        NodeKind::SubrangeType => it.index.version >= V22,
        _ => it.index.class(it.id) == Class::ENUMERATION,
    }
}

pub(crate) fn composite(it: Item<'_>, memory: &mut Memory) -> Check {
    let (version, Some(tag)) = (it.index.version, it.number(Field::Tag)) else { return Ok(()) };
    it.require_tag(|tag| match tag {
        DW_TAG_structure_type | DW_TAG_class_type | DW_TAG_union_type | DW_TAG_array_type => true,
        DW_TAG_enumeration_type | DW_TAG_variant_part | DW_TAG_namelist => true,
        _ => tag == DW_TAG_variant && version >= V21,
    })?;
    passing(it, it.flags())?;
    it.require(it.flags() & DIFlagReservedBit4 == 0, "has the retired flag DIFlagReservedBit4")?;
    if let Some(list) = it.get(Field::Elements).node().filter(|_| version >= V20) {
        memory.require_members(it, Field::Elements, list, ANYTHING.without(Class::NULL))?;
    }
    if it.flags() & DIFlagVector != 0 {
        vector(it)?;
    }
    for entry in it.entries.iter().filter(|it| it.value() != NodeValue::Null) {
        let suits = match entry.field {
            Field::Discriminator => tag == DW_TAG_variant_part,
            Field::DataLocation | Field::Associated | Field::Allocated | Field::Rank => {
                tag == DW_TAG_array_type
            }
            _ => true,
        };
        if !suits {
            return it.fail(
                Effect::Strips,
                format_args!("has '{}', which does not suit its tag", entry.field),
            );
        }
    }
    let needs_base = tag == DW_TAG_array_type && version >= V18;
    it.require(!needs_base || it.has(Field::BaseType), "is an array with no 'baseType'")
}

fn vector(it: Item<'_>) -> Check {
    let only = match it.follow(Field::Elements).map(|list| list.entries) {
        Some([only]) => only.node().map(|id| it.index.item(id)),
        _ => None,
    };
    let is_subrange = only.is_some_and(|it| {
        matches!(it.node.kind, NodeKind::Subrange | NodeKind::SubrangeType)
            || it.number(Field::Tag) == Some(DW_TAG_subrange_type)
    });
    it.require(is_subrange, "is a vector whose 'elements' are not one subrange")
}

/// The flags that say how an object is passed.
#[inline]
pub(crate) fn passing(it: Item<'_>, flags: u64) -> Check {
    let has_both = |pair| flags & pair == pair;
    let conflict = has_both(DIFlagLValueReference | DIFlagRValueReference)
        || has_both(DIFlagTypePassByValue | DIFlagTypePassByReference);
    it.require(!conflict, "has flags that exclude each other")
}

pub(crate) fn subrange(it: Item<'_>, memory: &Memory) -> Check {
    extent(it, memory.is_in_fortran)?;
    let NodeValue::Constant(count) = it.get(Field::Count) else { return Ok(()) };
    let interned = &it.index.arena.interned;
    match interned.constants.small(count) {
        Some(number) if interned.types.is_integer(interned.constants[count].ty) => {
            it.require(number >= -1, "has a count below -1")
        }
        _ => it.fail(Effect::Unknown, "has a count that is no 64-bit integer"),
    }
}

pub(crate) fn generic_subrange(it: Item<'_>) -> Check {
    extent(it, false)?;
    it.require(it.has(Field::LowerBound), "has no 'lowerBound'")?;
    it.require(it.has(Field::Stride), "has no 'stride'")
}

fn extent(it: Item<'_>, may_be_assumed: bool) -> Check {
    match (it.has(Field::Count), it.has(Field::UpperBound)) {
        (true, true) => it.require(false, "has both 'count' and 'upperBound'"),
        (false, false) if it.index.version < V19 => {
            it.require(may_be_assumed, "has neither 'count' nor 'upperBound'")
        }
        _ => Ok(()),
    }
}

pub(crate) fn subrange_type(it: Item<'_>) -> Check {
    let is_member =
        |field| it.get(field).node().is_some_and(|id| it.index.is(id, NodeKind::DerivedType));
    let has_member = is_member(Field::LowerBound) || is_member(Field::UpperBound);
    it.require(!has_member || it.index.version >= V22, "has a DIDerivedType as a bound")
}

pub(crate) fn value_parameter(it: Item<'_>) -> Check {
    it.require_tag(|tag| {
        matches!(
            tag,
            DW_TAG_template_value_parameter
                | DW_TAG_GNU_template_template_param
                | DW_TAG_GNU_template_parameter_pack
        )
    })
}
