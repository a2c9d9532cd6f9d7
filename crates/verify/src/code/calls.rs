//! `call`, `invoke` and `callbr`.

use std::ops::Range;

use irscore_ir::Version::*;
use irscore_ir::raw::{
    self, AttributeListId, AttributeSetId, AttributeValue, Bundle, Detail, Function, Marker,
    PackedSlot, Slot, TypeData, TypeId,
};
use irscore_ir::tables::attribute::AttributeKind::{self, *};
use irscore_ir::tables::convention::{CONVENTIONS, Convention};
use irscore_ir::{Opcode, Version};

use super::{Code, Instruction};
use crate::attributes::Callee;
use crate::constants::Through;
use crate::fault::{Check, Fault, Site};

#[derive(Clone, Copy)]
pub(crate) struct Call<'m> {
    pub at: Instruction<'m>,
    pub callee: PackedSlot,
    /// The function that it calls, if it names one and agrees with it on the type.
    pub target: Option<&'m Function>,
    pub ty: TypeId,
    pub attributes: AttributeListId,
    pub arguments: &'m [PackedSlot],
    pub bundles: &'m [Bundle],
    pub detail: Detail,
}

impl Call<'_> {
    /// Its own attributes, and those of its target.
    pub fn attribute_lists(&self) -> [AttributeListId; 2] {
        [self.attributes, self.target.map_or(AttributeListId::EMPTY, |it| it.global.attributes)]
    }
}

/// All that the attributes of a call are checked against. Many calls have one shape.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CallShape {
    ty: TypeId,
    lists: [AttributeListId; 2],
    callee: Callee,
}

/// Which checks the calls of one shape need besides.
#[derive(Clone, Copy)]
pub(crate) struct CallFacts {
    /// Whether an attribute restricts where an argument comes from.
    restricts_arguments: bool,
    /// Whether there are attributes on variadic arguments, whose types are no part of the shape.
    has_extra_attributes: bool,
}

/// The name of a convention in the release `version`, or nothing if it has none.
pub(crate) fn convention_name(convention: Option<Convention>, version: Version) -> &'static str {
    let row = convention.and_then(|it| CONVENTIONS.iter().find(|row| row.1 == it.0));
    row.filter(|row| row.2.first <= version).map_or("", |row| row.0)
}

impl<'m> Code<'_, 'm> {
    pub fn call_at(&self, index: usize) -> Option<Call<'m>> {
        Some(self.instruction(index)).filter(|it| it.opcode.is_call_like()).map(|it| self.call(it))
    }

    #[inline]
    fn call(&self, at: Instruction<'m>) -> Call<'m> {
        let raw::Call { callee, argument_count, ty, attributes } = at.facts.call(at.operands);
        let (named, detail) = (self.named_callee(at), self.detail(at));
        Call {
            at,
            callee: callee.pack(),
            target: named.filter(|it| it.global.value_type == ty),
            ty,
            attributes,
            arguments: &at.operands[..argument_count],
            bundles: self.arena.interned.details.bundles_of(&detail),
            detail,
        }
    }

    /// Whether the call or its target gives `kind` to an argument.
    pub fn argument_has(&self, call: &Call<'m>, index: usize, kind: AttributeKind) -> bool {
        call.attribute_lists().into_iter().any(|list| self.parameter_has(list, index, kind))
    }

    /// Whether the call or its target has `kind` as a whole.
    pub fn call_has(&self, call: &Call<'m>, kind: AttributeKind) -> bool {
        call.attribute_lists().into_iter().any(|list| self.has_attribute(list, kind))
    }

    /// The bits of `memory` that both a call and its callee allow.
    pub fn effects_of(&self, call: &Call<'m>) -> u64 {
        const ANY: u64 = 0xFFF;
        let effects = |list| self.number_of(self.attributes[list].function, Memory);
        call.attribute_lists().into_iter().filter_map(effects).fold(ANY, |all, it| all & it)
    }

    pub(super) fn check_call(
        &self,
        at: Instruction<'m>,
        block: usize,
        range: &Range<usize>,
    ) -> Check {
        let call = &self.call(at);
        self.check_inputs(call, |inputs| self.check_operands(at, inputs, block, range))?;
        let (callee, name) = match self.named_callee(at) {
            Some(function) if self.is_intrinsic(&function.global) => {
                let Some(name) = self.identify(function)? else { return Ok(()) };
                self.check_declared_type(call, function)?;
                (Callee::Intrinsic, name)
            }
            Some(_) => (Callee::Ordinary, ""),
            None if matches!(call.callee.unpack(), Slot::InlineAsm(_)) => (Callee::InlineAsm, ""),
            None => {
                self.check_operands(at, &[call.callee], block, range)?;
                (Callee::Ordinary, "")
            }
        };
        // LLVM holds a `callbr` to none of the rules that other calls share.
        if at.opcode != Opcode::CallBr {
            self.check_call_site(call, callee)?;
        }
        match callee {
            Callee::Intrinsic => self.check_intrinsic_call(call, name),
            Callee::InlineAsm => self.check_asm(call),
            Callee::Ordinary => {
                require!(at.opcode != Opcode::CallBr, "'callbr' can only call inline asm");
                Ok(())
            }
        }
    }

    /// The function that a call names, whatever its type.
    #[inline]
    fn named_callee(&self, at: Instruction<'m>) -> Option<&'m Function> {
        self.function_at(at.operands.last()?.constant()?)
    }

    /// Whether LLVM may replace an instruction, and so drop whatever is wrong with it.
    pub(super) fn may_be_replaced(&self, at: Instruction<'m>) -> bool {
        let callee = self.named_callee(at).filter(|_| at.opcode.is_call_like());
        callee.is_some_and(|it| matches!(self.identify(it), Ok(None)))
    }

    fn check_declared_type(&self, call: &Call<'m>, intrinsic: &Function) -> Check {
        if call.target.is_some() {
            return Ok(());
        }
        let (name, ty) = (self.quote_global(&intrinsic.global), self.quote_type(call.ty));
        let fault =
            Fault::new(format_args!("the intrinsic {name} is called with another type, {ty}"));
        Err(fault.see(Site::global(&intrinsic.global, intrinsic.header), "it is declared here"))
    }

    #[inline]
    fn check_call_site(&self, call: &Call<'m>, callee: Callee) -> Check {
        let shape = CallShape { ty: call.ty, lists: call.attribute_lists(), callee };
        let facts = self.memos.calls.get(shape, || self.check_shape(shape))?;
        if facts.has_extra_attributes {
            let fixed = self.types.signature(call.ty).map_or(0, |it| it.1.len());
            let extra: Vec<_> =
                call.arguments[fixed..].iter().map(|&it| self.type_of(it)).collect();
            self.check_attribute_list(call.attributes, call.ty, &extra, callee)?;
        }
        if facts.restricts_arguments {
            self.check_restricted_arguments(call)?;
        }
        if self.attributes[call.attributes].function != AttributeSetId::EMPTY {
            self.check_call_site_attributes(call)?;
        }
        if call.detail != Detail::default() {
            self.check_callable(call)?;
            self.check_bundles(call)?;
            if call.detail.markers.contains(Marker::MustTail) {
                self.check_tail_call(call)?;
            }
        }
        Ok(())
    }

    fn check_shape(&self, CallShape { ty, lists, callee }: CallShape) -> Check<CallFacts> {
        let (result, parameters, _) = self.types.signature(ty).unwrap_or((ty, &[], false));
        let has_extra_attributes = self.parameter_sets(lists[0]).len() > parameters.len();
        if !has_extra_attributes {
            self.check_attribute_list(lists[0], ty, &[], callee)?;
        }
        if callee != Callee::Intrinsic {
            self.check_passed_types(result, parameters)?;
        }
        let sets = lists.into_iter().flat_map(|list| self.parameter_sets(list));
        let mut kinds = sets.flat_map(|&set| self.keywords(set));
        let restricts_arguments =
            kinds.any(|it| matches!(it, ImmArg | SwiftError | InAlloca | Preallocated));
        Ok(CallFacts { restricts_arguments, has_extra_attributes })
    }

    fn check_passed_types(&self, result: TypeId, parameters: &[TypeId]) -> Check {
        let most = if self.version <= V18 { 1 << 14 } else { 1 << 32 };
        for &ty in parameters.iter().chain([&result]) {
            let is_special = self.is_token_like(ty) || ty == TypeId::METADATA;
            require!(!is_special, "only an intrinsic can take or return {}", self.quote_type(ty));
            require!(
                self.is_plain(ty) || !self.is_sized(ty) || self.facts(ty).vector_align <= most,
                "{} is aligned too strictly for a call to pass it",
                self.quote_type(ty)
            );
        }
        let is_tile = self.types[result] == TypeData::X86Amx;
        require!(!is_tile, "only an intrinsic can return 'x86_amx'");
        Ok(())
    }

    fn check_call_site_attributes(&self, call: &Call<'m>) -> Check {
        if self.has_attribute(call.attributes, Speculatable) {
            let callee = self
                .strip(call.callee, Through::Casts)?
                .constant()
                .and_then(|it| self.function_at(it));
            require!(
                callee.is_some_and(|it| self.has_attribute(it.global.attributes, Speculatable)),
                "a call can be 'speculatable' only if its callee is"
            );
        }
        require!(
            !self.has_attribute(call.attributes, Preallocated)
                || self.intrinsic_of(call) == "call.preallocated.arg",
            "only a call of 'llvm.call.preallocated.arg' can be 'preallocated' as a whole"
        );
        Ok(())
    }

    fn check_callable(&self, call: &Call<'m>) -> Check {
        let name = convention_name(call.detail.convention, self.version);
        let refused_since = match name {
            "amdgpu_cs_chain" | "amdgpu_cs_chain_preserve" => V17,
            "amdgpu_cs" | "amdgpu_es" | "amdgpu_gs" | "amdgpu_hs" | "amdgpu_ls" | "amdgpu_ps"
            | "amdgpu_vs" | "amdgpu_kernel" | "spir_kernel" => V21,
            "amdgpu_gfx_whole_wave" => V22,
            "ptx_kernel" => V23,
            _ => Later,
        };
        require!(self.version < refused_since, "a call cannot have the convention '{name}'");
        Ok(())
    }

    fn check_restricted_arguments(&self, call: &Call<'m>) -> Check {
        let fixed = self.types.signature(call.ty).map_or(0, |it| it.1.len());
        for (index, &argument) in call.arguments.iter().enumerate() {
            let has = |kind| index < fixed && self.argument_has(call, index, kind);
            if has(ImmArg) {
                self.check_immediate(call, index)?;
            }
            if has(SwiftError) {
                self.check_swift_error_argument(argument)?;
            }
            if has(Preallocated) {
                require!(
                    self.bundle(call, "preallocated").is_some()
                        != call.detail.markers.contains(Marker::MustTail),
                    "a 'preallocated' argument needs either a 'preallocated' bundle or 'musttail'"
                );
            }
            if index + 1 == call.arguments.len() && self.argument_has(call, index, InAlloca) {
                let base = self.strip(argument, Through::InBoundsOffsets)?;
                require!(
                    self.is_slot_with(base, Marker::InAlloca) != Some(false),
                    "the 'alloca' of an 'inalloca' argument must be 'inalloca' too"
                );
            }
        }
        Ok(())
    }

    fn check_immediate(&self, call: &Call<'m>, index: usize) -> Check {
        let ([_, declared], number) = (call.attribute_lists(), index + 1);
        require!(
            self.parameter_has(declared, index, ImmArg),
            "argument {number} is 'immarg', but its parameter is not"
        );
        let Some(value) = call.arguments[index].constant().filter(|&it| self.is_number(it)) else {
            refuse!("argument {number} must be a constant number")
        };
        let range =
            |list| self.value_of(self.attributes.of_parameter(list, index), AttributeKind::Range);
        if let Some(AttributeValue::Range(start, end)) =
            call.attribute_lists().into_iter().find_map(range)
            && let [Some(start), Some(end), Some(value)] =
                [start, end, value].map(|it| self.constants.small(it))
        {
            let is_within = if start <= end {
                (start..end).contains(&value)
            } else {
                !(end..start).contains(&value)
            };
            require!(
                self.version < V21 || is_within,
                "argument {number} must be from {start} up to, but not, {end}"
            );
        }
        Ok(())
    }

    fn check_swift_error_argument(&self, argument: PackedSlot) -> Check {
        let is_marked = match argument.unpack() {
            Slot::Argument(index) => {
                self.parameter_has(self.function.global.attributes, index as usize, SwiftError)
            }
            _ => {
                self.is_slot_with(
                    self.strip(argument, Through::InBoundsOffsets)?,
                    Marker::SwiftError,
                ) == Some(true)
            }
        };
        require!(is_marked, "a 'swifterror' argument must be a 'swifterror' parameter or 'alloca'");
        Ok(())
    }

    /// Whether an `alloca` has `marker`. Nothing if `value` is something else.
    fn is_slot_with(&self, value: PackedSlot, marker: Marker) -> Option<bool> {
        let slot = self.definition(value).filter(|it| it.opcode == Opcode::Alloca)?;
        Some(self.detail(slot).markers.contains(marker))
    }
}
