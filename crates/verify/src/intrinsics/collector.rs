//! Garbage collection: roots, barriers and statepoints.

use irscore_ir::Opcode;
use irscore_ir::raw::{AttributeValue, ConstantData, PackedSlot, TypeId};
use irscore_ir::tables::attribute::AttributeKind;

use super::IntrinsicCall;
use crate::code::Call;
use crate::fault::Check;

const STATEPOINT: &str = "experimental.gc.statepoint";

/// A statepoint's own arguments, before those of the call that it wraps.
const HEAD: usize = 5;

impl<'m> IntrinsicCall<'_, '_, 'm> {
    pub(super) fn check_collector_intrinsic(&self) -> Check {
        match self.name {
            "gcroot" => self.check_root()?,
            STATEPOINT => self.check_statepoint()?,
            "experimental.gc.result" => self.check_result()?,
            "experimental.gc.relocate" => return self.check_relocation(),

            "gcread" | "gcwrite" => {}
            _ => return Ok(()),
        }
        self.needs(self.function.global.traits().gc.is_some(), "a function with 'gc' around it")
    }

    fn check_root(&self) -> Check {
        let (Some(slot), Some(tag)) =
            (self.slot_behind(self.argument(0))?, self.argument(1).constant())
        else {
            return self.needs(false, "an 'alloca' and a constant");
        };
        self.needs(
            self.types.is_pointer(slot.named_type()) || !self.is_null(tag),
            "a slot for a pointer, or a tag that is not null",
        )
    }

    /// The signature of the call that a statepoint wraps.
    fn wrapped(&self, statepoint: &Call<'m>) -> Option<(TypeId, &'m [TypeId], bool)> {
        match self.value_of(
            self.attributes.of_parameter(statepoint.attributes, 2),
            AttributeKind::ElementType,
        )? {
            AttributeValue::Type(ty) => self.types.signature(ty),
            _ => None,
        }
    }

    fn check_statepoint(&self) -> Check {
        const WRITES: u64 = 0xAAA;
        const ARGUMENTS: u64 = 0x3;
        let effects = self.effects_of(self.call);
        let is_opaque = effects & WRITES != 0 && effects & !ARGUMENTS != 0;
        self.needs(
            is_opaque || !self.call.bundles.is_empty(),
            "leave to read and write all memory",
        )?;
        self.needs(self.signed(1) >= 0 && self.signed(3) >= 0, "counts that are not negative")?;
        self.at_most(4, 3)?;
        let Some((result, parameters, variadic)) = self.wrapped(self.call) else {
            return self.needs(false, "a function type as the 'elementtype' of its callee");
        };
        self.needs(
            !variadic || result == TypeId::VOID,
            "a callee that returns 'void' if it is variadic",
        )?;
        let (passed, rest) = self.call.arguments[HEAD..]
            .split_at_checked(self.signed(3) as usize)
            .unwrap_or_default();
        let is_zero = |&it: &PackedSlot| self.integer_at(it).is_some_and(|it| it.unsigned == 0);
        self.needs(
            rest.len() == 2 && rest.iter().all(is_zero),
            "as many arguments for its callee as it says, and then two zeros",
        )?;
        let fixed = passed.iter().take(if variadic { parameters.len() } else { usize::MAX });
        self.needs(
            fixed.map(|&it| self.type_of(it)).eq(parameters.iter().copied()),
            "arguments that suit its callee",
        )?;
        let is_result =
            |at| self.parameter_has(self.call.attributes, HEAD + at, AttributeKind::StructRet);
        self.needs(
            !variadic || !(0..parameters.len()).any(is_result),
            "no 'sret' if its callee is variadic",
        )?;
        self.check_uses(self.call.at.value(), |user, position| {
            let is_projection = matches!(
                self.intrinsic_behind(user.value()),
                "experimental.gc.result" | "experimental.gc.relocate"
            );
            self.needs(
                is_projection && position == 0,
                "to be used only by 'gc.result' and 'gc.relocate'",
            )
        })
    }

    fn is_undefined(&self, value: PackedSlot) -> bool {
        value.constant().is_some_and(|it| {
            matches!(self.constants[it].data, ConstantData::Undef | ConstantData::Poison)
        })
    }

    fn statepoint(&self, token: PackedSlot) -> Check<Call<'m>> {
        match self.call_behind(token).filter(|it| self.intrinsic_of(it) == STATEPOINT) {
            Some(call) => Ok(call),
            None => refuse!("'llvm.{}' needs the token of a statepoint", self.name),
        }
    }

    fn check_result(&self) -> Check {
        if self.is_undefined(self.argument(0)) {
            return Ok(());
        }
        let wrapped = self.wrapped(&self.statepoint(self.argument(0))?);
        self.needs(
            wrapped.is_none_or(|it| it.0 == self.result_type()),
            "the type that the statepoint's callee returns",
        )
    }

    fn check_relocation(&self) -> Check {
        let (mut token, result) = (self.argument(0), self.result_type());
        self.needs(
            self.types.address_space(result).is_some(),
            "a pointer, or a vector of them, as its result",
        )?;
        if self.is_undefined(token) {
            return Ok(());
        }
        if let Some(pad) = self.definition(token).filter(|it| it.opcode == Opcode::LandingPad) {
            let mut sources = self.predecessors(self.block_of(pad.index));
            self.needs(sources.len() == 1, "a landing pad that serves one statepoint")?;
            token = sources.next().map_or(token, |it| self.terminator(it).value());
        }
        let statepoint = self.statepoint(token)?;
        let live = self.bundle(&statepoint, "gc-live").unwrap_or(statepoint.arguments);
        let [Some(_), Some(&derived)] = [1, 2].map(|at| live.get(self.unsigned(at) as usize))
        else {
            return self.needs(false, "the indices of live values of its statepoint");
        };
        let derived = self.type_of(derived);
        self.needs(
            self.types.address_space(derived) == self.types.address_space(result)
                && self.types.shape(derived).is_some() == self.types.shape(result).is_some(),
            "a result like the pointer that it relocates",
        )?;
        let Some(strategy) = self.function.global.traits().gc else {
            return self.needs(false, "a function with 'gc' around it");
        };
        let is_strict = matches!(self.string(strategy), b"statepoint-example" | b"coreclr");
        self.needs(
            !is_strict || self.types.address_space(result) == Some(1),
            "a pointer that this collector manages",
        )
    }
}
