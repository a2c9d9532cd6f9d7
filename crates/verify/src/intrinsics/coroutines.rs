//! The intrinsics that start a coroutine.

use irscore_ir::Version::*;
use irscore_ir::raw::{ConstantData, PackedSlot};
use irscore_ir::{GlobalKind, Opcode, Property};

use super::IntrinsicCall;
use crate::constants::Through;
use crate::fault::Check;

impl IntrinsicCall<'_, '_, '_> {
    pub(super) fn check_coroutine_intrinsic(&self) -> Check {
        match self.name {
            "coro.id" if self.version >= V23 => {
                self.check_identity().and_then(|()| self.check_info())
            }
            "coro.id" => self.check_info(),
            "coro.begin" | "coro.begin.custom.abi" if self.version >= V23 => self.needs(
                self.intrinsic_behind(self.argument(0)).starts_with("coro.id"),
                "a token from 'llvm.coro.id'",
            ),
            _ => Ok(()),
        }
    }

    fn is_null_value(&self, value: PackedSlot) -> bool {
        value.constant().is_some_and(|it| self.is_null(it))
    }

    fn check_identity(&self) -> Check {
        self.needs(self.integer_at(self.argument(0)).is_some(), "a constant alignment")?;
        let promise = self.argument(1);
        self.needs(
            self.is_null_value(promise) || self.is_result_of(promise, &[Opcode::Alloca]),
            "null or an 'alloca' as its promise",
        )?;
        let coroutine = self.strip(self.argument(2), Through::Aliases)?;
        if self.is_null_value(coroutine) {
            return self
                .needs(self.is_null_value(self.argument(3)), "its coroutine if it has parts");
        }
        let function = coroutine.constant().and_then(|it| self.function_at(it));
        self.needs(function.is_some(), "null or a function as its coroutine")
    }

    fn check_info(&self) -> Check {
        let info = self.strip(self.argument(3), Through::Casts)?.constant();
        if info.is_some_and(|it| self.is_null(it)) {
            return Ok(());
        }
        let variable = info.and_then(|it| self.global_at(it)).filter(|it| {
            it.kind == GlobalKind::Variable
                && it.properties.contains(Property::Constant)
                && !it.properties.contains(Property::ExternallyInitialized)
                && !self.is_interposable(it)
        });
        let value = variable.and_then(|it| it.operands.first()).map(|&it| self.constants[it].data);
        self.needs(
            matches!(value, Some(ConstantData::Aggregate(_))),
            "null or a constant struct or array as its last argument",
        )
    }
}
