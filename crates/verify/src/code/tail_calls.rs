//! `musttail`: the callee must be able to take over the caller's frame.

use irscore_ir::Opcode;
use irscore_ir::raw::{Attribute, AttributeKey, AttributeListId, ConstantData, PackedSlot, Slot};
use irscore_ir::tables::attribute::AttributeKind::{self, *};
use irscore_ir::tables::convention::Convention;
use irscore_ir::tables::features;

use super::{Call, Code, convention_name};
use crate::checker::Shared;
use crate::fault::Check;

/// The attributes that decide where an argument lies.
#[rustfmt::skip]
const PLACEMENTS: [AttributeKind; 10] = [
    StructRet, ByVal, InAlloca, InReg, StackAlignment, SwiftSelf, SwiftAsync, SwiftError,
    Preallocated, ByRef,
];

impl<'m> Code<'_, 'm> {
    pub(super) fn check_tail_call(&self, call: &Call<'m>) -> Check {
        let caller = &self.function.global;
        let (Some(ours), Some(theirs)) =
            (self.types.signature(caller.value_type), self.types.signature(call.ty))
        else {
            return Ok(());
        };
        let differ = |what: &str, is_same: bool| {
            require!(is_same, "a 'musttail' call and its caller differ in {what}");
            Ok(())
        };
        require!(
            !matches!(call.callee.unpack(), Slot::InlineAsm(_)),
            "inline asm cannot be 'musttail'"
        );
        differ("whether they are variadic", ours.2 == theirs.2)?;
        differ("the type of their result", ours.0 == theirs.0)?;
        let convention = call.detail.convention.unwrap_or(Convention::C);
        differ(
            "their convention",
            convention == caller.traits().convention.unwrap_or(Convention::C),
        )?;
        self.check_return_follows(call)?;

        if let name @ ("tailcc" | "swifttailcc") = convention_name(Some(convention), self.version) {
            require!(!ours.2, "a 'musttail' call in '{name}' cannot be variadic");
            return [caller.attributes, call.attributes]
                .into_iter()
                .try_for_each(|it| self.check_movable(it));
        }
        if self.intrinsic_of(call).is_empty() {
            differ("their parameters", ours.1 == theirs.1)?;
        }
        let count = self
            .parameter_sets(caller.attributes)
            .len()
            .max(self.parameter_sets(call.attributes).len());
        let is_alike =
            |at| self.placement(caller.attributes, at).eq(self.placement(call.attributes, at));
        differ(
            "attributes that decide how a parameter is passed",
            (0..count.min(ours.1.len())).all(is_alike),
        )
    }

    /// A convention that is made for tail calls moves the arguments, which some cannot bear.
    fn check_movable(&self, list: AttributeListId) -> Check {
        let check = || {
            for kind in self.parameter_sets(list).iter().flat_map(|&set| self.keywords(set)) {
                let is_fixed = matches!(kind, InAlloca | InReg | SwiftError | Preallocated | ByRef);
                require!(
                    !is_fixed,
                    "a 'musttail' call in this convention and its caller cannot use '{kind}'"
                );
            }
            Ok(())
        };
        self.once(Shared::TailParameters(list), check)
    }

    fn placement(
        &self,
        list: AttributeListId,
        index: usize,
    ) -> impl Iterator<Item = &'m Attribute> {
        let set = self.attributes.of_parameter(list, index);
        let is_in_memory = self.attributes.has(set, ByVal) || self.attributes.has(set, ByRef);
        self.attributes.sets[set].iter().filter(move |it| {
            matches!(it.key, AttributeKey::Keyword(kind)
                if PLACEMENTS.contains(&kind) || kind == Alignment && is_in_memory)
        })
    }

    fn check_return_follows(&self, call: &Call<'m>) -> Check {
        let (mut result, mut next) = (call.at.value(), self.instruction(call.at.index + 1));
        if self.version.has(features::TAIL_CALL_CASTS)
            && next.opcode == Opcode::BitCast
            && next.operands == [result]
        {
            (result, next) = (next.value(), self.instruction(next.index + 1));
        }
        require!(next.opcode == Opcode::Ret, "a 'musttail' call must be followed by 'ret'");
        let is_undefined = |it: &PackedSlot| {
            it.constant().is_some_and(|it| {
                matches!(self.constants[it].data, ConstantData::Undef | ConstantData::Poison)
            })
        };
        require!(
            next.operands.iter().all(|it| *it == result || is_undefined(it)),
            "the result of a 'musttail' call must be returned"
        );
        Ok(())
    }
}
