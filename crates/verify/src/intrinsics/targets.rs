//! The intrinsics of Arm, AMDGPU and NVPTX that have rules of their own.

use irscore_ir::Opcode;
use irscore_ir::Version::*;
use irscore_ir::raw::{Function, Slot, TypeId};
use irscore_ir::tables::attribute::AttributeKind::InReg;

use super::IntrinsicCall;
use crate::code::convention_name;
use crate::fault::Check;

impl IntrinsicCall<'_, '_, '_> {
    pub(super) fn check_target_intrinsic(&self) -> Check {
        let limits = |limits: &[u64]| {
            limits.iter().zip(1..).try_for_each(|(&most, at)| self.at_most(at, most))
        };
        match self.name {
            "aarch64.ldxr" | "aarch64.ldaxr" | "arm.ldrex" | "arm.ldaex" => {
                self.needs_element_type(0)
            }
            "aarch64.stxr" | "aarch64.stlxr" | "arm.strex" | "arm.stlex" => {
                self.needs_element_type(1)
            }
            "aarch64.prefetch" => limits(&[1, 3, 1, 1]),
            "aarch64.range.prefetch" => limits(&[1, 1]),
            "nvvm.setmaxnreg.inc.sync.aligned.u32" | "nvvm.setmaxnreg.dec.sync.aligned.u32" => {
                let count = self.unsigned(0);
                self.needs(
                    count.is_multiple_of(8) && (24..=256).contains(&count),
                    "a multiple of 8 from 24 to 256",
                )
            }
            name if name.starts_with("nvvm.fence.proxy.tensormap_generic.acquire.") => {
                self.needs(self.unsigned(1) == 128, "a size of 128")
            }
            "amdgcn.cs.chain" => self.check_chain(),
            "amdgcn.init.exec.from.input" if self.version >= V21 => {
                self.needs(self.is_parameter_in_register(0) == Some(true), "an 'inreg' parameter")
            }
            "amdgcn.set.inactive.chain.arg" => {
                self.needs(
                    self.caller_convention().starts_with("amdgpu_cs_chain"),
                    "a chain function around it",
                )?;
                let is_per_lane = self.is_parameter_in_register(1) == Some(false)
                    && !self.argument_has(self.call, 1, InReg);
                self.needs(is_per_lane, "a parameter without 'inreg' as its second argument")
            }
            "amdgcn.call.whole.wave" => self.check_whole_wave_call(),
            "amdgcn.kill" if self.call.at.opcode == Opcode::CallBr => self.check_kill(),
            "amdgcn.s.prefetch.data" => {
                let space = self.types.address_space(self.argument_type(0));
                self.needs(
                    matches!(space, Some(0 | 1 | 4 | 10..)),
                    "a pointer to global or constant memory",
                )
            }
            "amdgcn.mfma.scale.f32.16x16x128.f8f6f4" | "amdgcn.mfma.scale.f32.32x32x64.f8f6f4" => {
                self.check_tile(0, 3, [4, 6, 8])?;
                self.check_tile(1, 4, [4, 6, 8])
            }
            name if name.starts_with("amdgcn.wmma.")
                && name.ends_with(".f8f6f4")
                && self.version >= V22 =>
            {
                self.check_tile(1, 0, [8, 12, 16])?;
                self.check_tile(3, 2, [8, 12, 16])
            }
            name if name.starts_with("amdgcn.cooperative.atomic.") => {
                let space = self.types.address_space(self.argument_type(0));
                self.needs(matches!(space, Some(0 | 1)), "a generic or a global pointer")?;
                let scope = self.node(self.call.arguments.len() - 1).map(|it| self.tuple(it));
                self.needs(
                    scope.is_some_and(|it| it.len() == 1 && self.string_in(it.get(0)).is_some()),
                    "a node with the name of a scope",
                )
            }
            _ => Ok(()),
        }
    }

    fn caller_convention(&self) -> &'static str {
        convention_name(self.function.global.traits().convention, self.version)
    }

    /// Whether an argument is an `inreg` parameter. Nothing if it is no parameter.
    fn is_parameter_in_register(&self, index: usize) -> Option<bool> {
        let Slot::Argument(parameter) = self.argument(index).unpack() else { return None };
        Some(self.parameter_has(self.function.global.attributes, parameter as usize, InReg))
    }

    fn check_chain(&self) -> Check {
        let is_allowed = match self.caller_convention() {
            "amdgpu_cs" | "amdgpu_cs_chain" | "amdgpu_cs_chain_preserve" => true,
            "amdgpu_es" | "amdgpu_gs" | "amdgpu_hs" | "amdgpu_ls" | "amdgpu_vs" => {
                self.version >= V22
            }
            _ => false,
        };
        self.needs(is_allowed, "a compute shader or a chain function around it")?;
        let has_registers =
            self.argument_has(self.call, 2, InReg) && !self.argument_has(self.call, 3, InReg);
        self.needs(
            self.version < V18 || has_registers,
            "'inreg' on its third argument, and not on its fourth",
        )?;
        self.needs(
            self.version < V21 || self.is_dead_end(self.call.at.index + 1),
            "to be followed by 'unreachable'",
        )
    }

    fn is_dead_end(&self, index: usize) -> bool {
        let at = self.instruction(index);
        at.opcode == Opcode::Unreachable
            || self.intrinsic_behind(at.value()) == "amdgcn.unreachable"
    }

    fn check_kill(&self) -> Check {
        self.needs(self.call.bundles.is_empty(), "no bundles in a 'callbr'")?;
        let mut targets =
            self.successors(self.call.at).skip(1).map(|it| self.body.instruction_range(it).start);
        let is_dead_end =
            targets.next().is_some_and(|it| self.is_dead_end(it)) && targets.next().is_none();
        self.needs(is_dead_end, "one indirect target, which is 'unreachable'")
    }

    fn check_whole_wave_call(&self) -> Check {
        let callee = self.argument(0).constant().and_then(|it| self.function_at(it));
        let convention =
            |it: &&Function| convention_name(it.global.traits().convention, self.version);
        let Some(callee) = callee.filter(|it| convention(it) == "amdgpu_gfx_whole_wave") else {
            return self.needs(false, "an 'amdgpu_gfx_whole_wave' function");
        };
        let suits = |at: usize| {
            callee.parameters[at].ty == self.argument_type(at)
                && self.parameter_has(callee.global.attributes, at, InReg)
                    == self.argument_has(self.call, at, InReg)
        };
        let count = self.call.arguments.len();
        self.needs(
            count == callee.parameters.len() && (1..count).all(suits),
            "arguments that suit its callee",
        )
    }

    /// A matrix needs the registers of its format: `sizes` are those for 4, 6 and 8 bits.
    fn check_tile(&self, tile: usize, format: usize, sizes: [u64; 3]) -> Check {
        self.at_most(format, 4)?;
        let (ty, least) =
            (self.argument_type(tile), sizes[[2, 2, 1, 1, 0][self.unsigned(format) as usize]]);
        let is_registers = self.types.scalar(ty) == TypeId::I32 && sizes.contains(&self.lanes(ty));
        self.needs(
            is_registers && self.lanes(ty) >= least,
            "a vector of 'i32' whose length suits its format",
        )
    }
}
