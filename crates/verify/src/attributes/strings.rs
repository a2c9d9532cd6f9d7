//! The string attributes that LLVM looks into.

use irscore_ir::Version::*;
use irscore_ir::raw::{AttributeKey, AttributeSetId, Global, StringId, TypeId};
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::tables::version::{ALWAYS, since, until};
use irscore_ir::{GlobalKind, Quoted, Versions};

use super::function::ZEROED;
use super::string_id;
use crate::checker::{Checker, Shared};
use crate::fault::Check;
use crate::triple::Machine;

/// The releases in which a function has at most one attribute of a group.
#[rustfmt::skip]
const EXCLUSIONS: &[(Versions, &[&str])] = &[
    (ALWAYS, &["aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible"]),
    (until(V18), &["aarch64_pstate_za_new", "aarch64_pstate_za_preserved"]),
    (until(V18), &["aarch64_pstate_za_new", "aarch64_pstate_za_shared"]),
    (since(V19), &ZA_STATES),
    (since(V18), &ZT0_STATES),
];

const ZA_STATES: [&str; 5] = [
    "aarch64_new_za",
    "aarch64_in_za",
    "aarch64_out_za",
    "aarch64_inout_za",
    "aarch64_preserves_za",
];

#[rustfmt::skip]
const ZT0_STATES: [&str; 5] = [
    "aarch64_new_zt0", "aarch64_in_zt0", "aarch64_out_zt0", "aarch64_inout_zt0",
    "aarch64_preserves_zt0",
];

impl Checker<'_> {
    /// Whether the release takes the string attribute `key` for a boolean.
    pub fn is_boolean_attribute(&self, key: &[u8]) -> bool {
        match key {
            b"less-precise-fpmad"
            | b"no-signed-zeros-fp-math"
            | b"no-jump-tables"
            | b"no-inline-line-tables"
            | b"profile-sample-accurate"
            | b"use-sample-profile" => true,
            b"no-infs-fp-math" | b"no-nans-fp-math" => self.version <= V22,
            b"approx-func-fp-math" | b"unsafe-fp-math" => self.version <= V21,
            b"loader-replaceable"
            | b"marked_for_windows_hot_patching"
            | b"allow_direct_access_in_hot_patch_function" => self.version >= V21,
            _ => false,
        }
    }

    fn strings(&self, set: AttributeSetId) -> impl Iterator<Item = (StringId, Option<StringId>)> {
        self.attributes.sets[set].iter().filter_map(|it| match it.key {
            AttributeKey::String(key) => Some((key, string_id(it.value))),
            _ => None,
        })
    }

    pub(super) fn check_boolean_strings(&self, set: AttributeSetId) -> Check {
        for (key, value) in self.strings(set) {
            let (key, value) = (self.string(key), value.map(|it| self.string(it)));
            require!(
                !self.is_boolean_attribute(key) || matches!(value, None | Some(b"true" | b"false")),
                "the attribute {} must be 'true' or 'false'",
                Quoted(key)
            );
        }
        Ok(())
    }

    pub(super) fn check_function_strings(&self, set: AttributeSetId) -> Check {
        self.check_boolean_strings(set)?;
        for (key, value) in self.strings(set) {
            self.once(Shared::StringAttribute(key, value), || {
                let (key, value) = (self.string(key), value.map_or(&[][..], |it| self.string(it)));
                let suits = self.suits_key(key, value);
                require!(suits, "the attribute {} cannot be {}", Quoted(key), Quoted(value));
                Ok(())
            })?;
        }
        let has = |key| self.has_string(set, key);
        require!(
            self.version < V19 || !has("sign-return-address-key") || has("sign-return-address"),
            "'sign-return-address-key' needs 'sign-return-address'"
        );
        for (_, group) in EXCLUSIONS.iter().filter(|it| self.version.has(it.0)) {
            let is_of_state = self.version >= V20 && group.len() == ZA_STATES.len();
            let agnostic = is_of_state.then_some("aarch64_za_state_agnostic");
            let mut present = group.iter().copied().chain(agnostic).filter(|it| has(it));
            if let (Some(first), Some(second)) = (present.next(), present.next()) {
                refuse!("'{first}' and '{second}' exclude each other");
            }
        }
        Ok(())
    }

    fn suits_key(&self, key: &[u8], value: &[u8]) -> bool {
        let version = self.version;
        match key {
            b"frame-pointer" => match value {
                b"reserved" => version >= V19,
                b"non-leaf-no-reserve" => version >= V22,
                _ => matches!(value, b"all" | b"non-leaf" | b"none"),
            },
            b"patchable-function-prefix" | b"patchable-function-entry" | b"warn-stack-size" => {
                decimal(value).is_some()
            }
            b"patchable-function-entry-section" | b"alloc-variant-zeroed" if version >= V21 => {
                !value.is_empty()
            }
            b"sign-return-address" if version >= V18 => {
                matches!(value, b"none" | b"all" | b"non-leaf")
            }
            b"sign-return-address-key" if version >= V18 => matches!(value, b"a_key" | b"b_key"),
            b"branch-target-enforcement" if version == V18 => matches!(value, b"true" | b"false"),
            b"branch-target-enforcement"
            | b"branch-protection-pauth-lr"
            | b"guarded-control-stack"
                if version >= V19 =>
            {
                matches!(value, b"" | b"true" | b"false")
            }
            b"denormal-fp-math" | b"denormal-fp-math-f32" if (V20..=V22).contains(&version) => {
                let is_mode = |it: &[u8]| {
                    matches!(it, b"" | b"ieee" | b"preserve-sign" | b"positive-zero" | b"dynamic")
                };
                value.splitn(2, |&byte| byte == b',').all(is_mode)
            }
            b"vector-function-abi-variant" if version >= V18 => !value.is_empty(),
            b"modular-format" if version >= V22 => items(value).count() >= 5,
            b"target-features" if version >= V22 && !value.is_empty() => {
                items(value).all(|it| matches!(it, [b'+' | b'-', ..]))
            }
            _ => true,
        }
    }

    /// The string attributes whose values speak of the function's type.
    pub(super) fn check_strings_against_type(&self, set: AttributeSetId, ty: TypeId) -> Check {
        let Some((_, parameters, variadic)) = self.types.signature(ty) else { return Ok(()) };
        if self.version < V18 || self.strings(set).next().is_none() {
            return Ok(());
        }
        if let Some(names) = self.string_of(set, "vector-function-abi-variant") {
            self.once(Shared::Variants(names, parameters.len()), || {
                items(self.string(names)).try_for_each(|it| check_variant(it, parameters.len()))
            })?;
        }
        if let Some(format) = self.string_of(set, "modular-format").filter(|_| self.version >= V22)
        {
            let count = parameters.len() + usize::from(variadic);
            self.once(Shared::Format(format, count), || {
                self.check_format(self.string(format), count)
            })?;
        }
        self.check_vector_features(set, parameters)?;
        self.check_zeroed_variant(set, ty)
    }

    /// The value of `modular-format`, on a function with `count` parameters.
    fn check_format(&self, format: &[u8], count: usize) -> Check {
        let field = |at| items(format).nth(at).unwrap_or_default();
        let is_within = |at, least| {
            decimal(field(at)).is_some_and(|it| (least..=count).contains(&(it as usize)))
        };
        require!(
            is_within(2, (self.version < V23).into()),
            "the third field of 'modular-format' must be the position of a parameter"
        );
        require!(
            self.version < V23 || is_within(1, 1) && !field(3).is_empty() && !field(4).is_empty(),
            "'modular-format' needs the position of its format string, and two names"
        );
        Ok(())
    }

    /// Up to LLVM 21, x86 can have AVX-512 without its widest registers.
    fn check_vector_features(&self, set: AttributeSetId, parameters: &[TypeId]) -> Check {
        let is_wide = |&it: &TypeId| {
            matches!(self.types.shape(it), Some((_, false)))
                && self.lanes(it) * u64::from(self.lane_width(it)) >= 512
        };
        if self.version > V21 || self.machine != Machine::X86 || !parameters.iter().any(is_wide) {
            return Ok(());
        }
        let Some(features) = self.string_of(set, "target-features") else { return Ok(()) };
        self.once(Shared::WideFeatures(features), || {
            let has =
                |feature: &[u8]| items(self.string(features)).any(|it| it.starts_with(feature));
            require!(
                !(has(b"+avx512f") && has(b"-evex512")),
                "a parameter of 512 bits needs the feature 'evex512'"
            );
            Ok(())
        })
    }

    /// The function that `alloc-variant-zeroed` names in `set`.
    pub fn zeroed_variant(&self, set: AttributeSetId) -> Option<&Global> {
        let name = self.string_of(set, "alloc-variant-zeroed").filter(|_| self.version >= V21)?;
        let variant = self.memos.globals.get(name, || self.global_named(self.string(name)));
        variant.filter(|it| it.kind == GlobalKind::Function)
    }

    fn check_zeroed_variant(&self, set: AttributeSetId, ty: TypeId) -> Check {
        let Some(variant) = self.zeroed_variant(set) else { return Ok(()) };
        let theirs = self.attributes[variant.attributes].function;
        let family = |set| self.string_of(set, "alloc-family");
        require!(
            variant.value_type == ty
                && (family(set).is_none() || family(set) == family(theirs))
                && self
                    .number_of(theirs, AttributeKind::AllocKind)
                    .is_some_and(|it| it & ZEROED != 0),
            "'alloc-variant-zeroed' must name a zeroing allocator of the same type and family"
        );
        Ok(())
    }
}

/// Checks the outline of a vector variant's name: `_ZGV`, an instruction set, a mask, a length, a
/// letter for each parameter, and after `_` the scalar function.
fn check_variant(name: &[u8], parameter_count: usize) -> Check {
    let parameters = || {
        let rest = name.strip_prefix(b"_ZGV")?;
        let rest = rest.strip_prefix(b"_LLVM_").or(rest.get(1..))?;
        let [b'M' | b'N', b'x' | b'0'..=b'9', rest @ ..] = rest else { return None };
        let (letters, scalar) = rest.split_at(rest.iter().position(|&it| it == b'_')?);
        (scalar.len() > 1).then(|| letters.iter().filter(|it| b"vulRLU".contains(it)).count())
    };
    require!(
        parameters().is_some_and(|count| count > 0 && count == parameter_count),
        "{} is not the name of a vector variant of this function",
        Quoted(name)
    );
    Ok(())
}

fn items(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split(|&byte| byte == b',')
}

fn decimal(digits: &[u8]) -> Option<u32> {
    str::from_utf8(digits).ok().filter(|it| !it.starts_with('+'))?.parse().ok()
}
