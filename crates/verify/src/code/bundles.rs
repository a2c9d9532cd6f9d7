//! Operand bundles.

use irscore_ir::Version::*;
use irscore_ir::raw::{PackedSlot, TypeId};
use irscore_ir::tables::attribute::AttributeKind;

use super::pads::FUNCLET_PADS;
use super::{Call, Code};
use crate::fault::Check;

pub(super) const ATTACHED_CALL: &str = "clang.arc.attachedcall";

/// A call has at most one bundle with each of these tags.
#[rustfmt::skip]
const SINGLE_TAGS: [&str; 9] = [
    "deopt", "gc-transition", "gc-live", "funclet", "cfguardtarget", "ptrauth", "kcfi",
    "preallocated", ATTACHED_CALL,
];

impl<'m> Code<'_, 'm> {
    /// The tag and the inputs of each bundle.
    pub fn bundles(&self, call: &Call<'m>) -> impl Iterator<Item = (&'m [u8], &'m [PackedSlot])> {
        let mut inputs = &call.at.operands[call.arguments.len()..];
        call.bundles.iter().map(move |it| {
            (self.string(it.tag), inputs.split_off(..it.len as usize).unwrap_or_default())
        })
    }

    /// The inputs of the first bundle with this tag.
    pub fn bundle(&self, call: &Call<'m>, tag: &str) -> Option<&'m [PackedSlot]> {
        self.bundles(call).find(|it| it.0 == tag.as_bytes()).map(|it| it.1)
    }

    pub(super) fn check_bundles(&self, call: &Call<'m>) -> Check {
        let mut seen = [false; SINGLE_TAGS.len()];
        for (tag, inputs) in self.bundles(call) {
            if tag == b"convergencectrl" {
                self.has_convergence_control.set(true);
            }
            let Some(position) = SINGLE_TAGS.iter().position(|it| it.as_bytes() == tag) else {
                continue;
            };
            let tag = SINGLE_TAGS[position];
            require!(!seen[position], "a call can have only one '{tag}' bundle");
            seen[position] = true;
            self.check_bundle(call, tag, inputs)?;
        }
        Ok(())
    }

    fn check_bundle(&self, call: &Call<'m>, tag: &str, inputs: &[PackedSlot]) -> Check {
        let is_key = |it| self.integer_at(it).is_some_and(|it| it.width == 32);
        let single = inputs.first().copied().filter(|_| inputs.len() == 1);
        let (suits, wanted) = match tag {
            "funclet" => (
                single.is_some_and(|it| self.is_result_of(it, FUNCLET_PADS)),
                "one 'catchpad' or 'cleanuppad'",
            ),
            "cfguardtarget" => (single.is_some(), "one value"),
            "kcfi" => (single.is_some_and(is_key), "one 'i32' constant"),
            "ptrauth" => {
                require!(call.target.is_none(), "a direct call cannot have a 'ptrauth' bundle");
                let suits = inputs.len() == 2
                    && is_key(inputs[0])
                    && self.type_of(inputs[1]) == TypeId::I64;
                (suits, "an 'i32' constant and an 'i64'")
            }
            "preallocated" => (
                single.is_some_and(|it| self.intrinsic_behind(it) == "call.preallocated.setup"),
                "one token from 'llvm.call.preallocated.setup'",
            ),
            ATTACHED_CALL => {
                let never_returns =
                    call.at.ty == TypeId::VOID && self.call_has(call, AttributeKind::NoReturn);
                require!(
                    self.types.is_pointer(call.at.ty) || never_returns,
                    "a call with a '{tag}' bundle must return a pointer, or never return"
                );
                (
                    single.is_some_and(|it| self.is_arc_function(it)),
                    "one function that takes over the result",
                )
            }
            _ => return Ok(()),
        };
        require!(suits, "a '{tag}' bundle must hold {wanted}");
        Ok(())
    }

    fn is_arc_function(&self, value: PackedSlot) -> bool {
        let Some(function) = value.constant().and_then(|it| self.function_at(it)) else {
            return false;
        };
        let name = self.name(&function.global);
        match name.strip_prefix(b"llvm.objc.").or(name.strip_prefix(b"objc_")) {
            Some(b"retainAutoreleasedReturnValue" | b"unsafeClaimAutoreleasedReturnValue") => true,
            Some(b"claimAutoreleasedReturnValue") => self.version >= V21,
            _ => false,
        }
    }

    /// Checks the operands of a call other than its callee. One bundle may name an intrinsic.
    pub(super) fn check_inputs(
        &self,
        call: &Call<'m>,
        check: impl Fn(&[PackedSlot]) -> Check,
    ) -> Check {
        check(call.arguments)?;
        let mut others = self.bundles(call).filter(|it| it.0 != ATTACHED_CALL.as_bytes());
        others.try_for_each(|(_, inputs)| check(inputs))
    }
}
