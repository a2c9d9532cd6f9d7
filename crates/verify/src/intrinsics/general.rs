//! The intrinsics that belong to no larger family.

use irscore_ir::Version::*;
use irscore_ir::raw::{ConstantData, PackedSlot, Slot, TypeData, TypeId};
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::{Opcode, Property};

use super::IntrinsicCall;
use crate::code::{Region, convention_name};
use crate::constants::Through;
use crate::fault::Check;

impl IntrinsicCall<'_, '_, '_> {
    pub(super) fn check_general_intrinsic(&self) -> Check {
        let (version, layout) = (self.version, &self.arena.header.layout);
        match self.name {
            "lifetime.start" | "lifetime.end" => self.check_lifetime(),
            "assume" => self.check_assumption(),
            "bswap" => self.needs(
                self.lane_width(self.result_type()).is_multiple_of(16),
                "an even number of bytes",
            ),
            "scmp" | "ucmp" => {
                self.needs(
                    self.lane_width(self.result_type()) >= 2,
                    "a result of at least 2 bits",
                )?;
                self.needs_same_shape()
            }
            "smul.fix" | "smul.fix.sat" | "sdiv.fix" | "sdiv.fix.sat" => {
                self.at_most(2, self.width() - 1)
            }
            "umul.fix" | "umul.fix.sat" | "udiv.fix" | "udiv.fix.sat" => {
                self.at_most(2, self.width())
            }
            "lround" | "llround" | "lrint" | "llrint" => self.check_rounding_to_integer(),
            "is.fpclass" => self.at_most(1, 0x3FF),
            "fptrunc.round" => self.check_fixed_rounding(1),
            "prefetch" => [(1, 1), (2, 3), (3, 1)]
                .into_iter()
                .try_for_each(|(at, most)| self.at_most(at, most)),
            "invariant.start" => self.needs(self.signed(0) >= -1, "a size of at least -1"),
            "ptrmask" if version >= V18 => self.check_pointer_mask(),
            "memcpy.element.unordered.atomic" | "memmove.element.unordered.atomic" => {
                self.check_elements(2)
            }
            "memset.element.unordered.atomic" => self.check_elements(1),
            "experimental.memset.pattern" if version >= V21 => {
                self.needs(self.is_sized(self.argument_type(1)), "a pattern with a size")
            }
            "convert.to.arbitrary.fp" => {
                self.check_format(self.argument_type(0), self.result_type())?;
                self.check_fixed_rounding(2)
            }
            "convert.from.arbitrary.fp" => {
                self.check_format(self.result_type(), self.argument_type(0))
            }
            "sponentry" if version >= V23 => self.needs(
                self.types.address_space(self.result_type()) == Some(layout.alloca_space),
                "a result in the address space of the stack",
            ),
            "write_volatile_register" => {
                let node = self.node(0).map(|it| self.tuple(it));
                let is_named =
                    node.is_some_and(|it| it.len() == 1 && self.string_in(it.get(0)).is_some());
                self.needs(is_named, "a node with the name of a register")
            }
            "ptrauth.auth.with.pc.and.resign" => self.at_most(1, 1),
            "init.trampoline" => {
                let callee = self.strip(self.argument(1), Through::Casts)?.constant();
                self.needs(
                    callee.and_then(|it| self.function_at(it)).is_some(),
                    "a function as its second argument",
                )
            }
            "threadlocal.address" if version >= V19 => {
                let global = self.argument(0).constant().and_then(|it| self.global_at(it));
                self.needs(
                    global.is_some_and(|it| it.properties.contains(Property::ThreadLocal)),
                    "a thread-local global",
                )
            }
            "thread.pointer" if version >= V21 => self.needs(
                self.types.address_space(self.result_type()) == Some(layout.globals_space),
                "a result in the address space of variables",
            ),
            "va_start" if version >= V19 => {
                let signature = self.types.signature(self.function.global.value_type);
                self.needs(signature.is_some_and(|it| it.2), "a variadic function around it")
            }
            "reloc.none" => self.needs(self.text(0).is_some(), "a string"),
            "eh.exceptioncode" | "eh.exceptionpointer" => {
                self.needs(self.is_result_of(self.argument(0), &[Opcode::CatchPad]), "a 'catchpad'")
            }
            "preserve.array.access.index" | "preserve.struct.access.index" => {
                self.needs_element_type(0)
            }
            "experimental.noalias.scope.decl" => {
                let Some(list) = self.node(0).filter(|&it| self.tuple(it).len() == 1) else {
                    return self.needs(false, "a list of one alias scope");
                };
                self.check_scope_list(list)
            }
            "experimental.guard" | "experimental.deoptimize" => self.check_deoptimization(),
            "experimental.patchpoint"
                if convention_name(self.call.detail.convention, version) == "anyregcc" =>
            {
                let is_aggregate = matches!(
                    self.types[self.result_type()],
                    TypeData::Struct { .. } | TypeData::Named(_) | TypeData::Array { .. }
                );
                self.needs(!is_aggregate, "a result that fits a register in 'anyregcc'")
            }
            name if name.starts_with("experimental.convergence.") => {
                self.note_convergence_control();
                Ok(())
            }
            name if name.starts_with("gc") || name.starts_with("experimental.gc.") => {
                self.check_collector_intrinsic()
            }
            name if name.starts_with("experimental.") => self.check_vector_intrinsic(),
            _ => self.check_frame_intrinsic(),
        }
    }

    fn width(&self) -> u64 {
        self.lane_width(self.argument_type(0)).into()
    }

    fn check_lifetime(&self) -> Check {
        let is_slot = |it: PackedSlot| match it.unpack() {
            Slot::Constant(id) => self.constants[id].data == ConstantData::Poison,
            Slot::Instruction(at) => self.body.instructions[at as usize].opcode == Opcode::Alloca,
            _ => false,
        };
        self.needs(self.version < V22 || is_slot(self.argument(0)), "an 'alloca' or 'poison'")
    }

    pub(super) fn needs_element_type(&self, index: usize) -> Check {
        let has_type = self.parameter_has(self.call.attributes, index, AttributeKind::ElementType);
        self.needs(has_type, "'elementtype' on its pointer")
    }

    fn check_pointer_mask(&self) -> Check {
        let (pointer, mask) = (self.argument_type(0), self.argument_type(1));
        self.needs(self.types.address_space(pointer).is_some(), "a pointer, or a vector of them")?;
        self.needs(
            self.types.shape(pointer) == self.types.shape(mask)
                && self.lane_width(mask) == self.index_bits(pointer),
            "a mask for each pointer, as wide as an offset from it",
        )
    }

    /// The first `pointers` arguments must be aligned to the size of an element.
    fn check_elements(&self, pointers: usize) -> Check {
        let size = self.unsigned(3);
        self.needs(size.is_power_of_two(), "an element size that is a power of two")?;
        let align = |at| {
            self.number_of(
                self.attributes.of_parameter(self.call.attributes, at),
                AttributeKind::Alignment,
            )
        };
        self.needs(
            (0..pointers).all(|at| align(at) >= Some(size)),
            "pointers that are aligned to its element size",
        )
    }

    fn check_deoptimization(&self) -> Check {
        self.needs(self.bundle(self.call, "deopt").is_some(), "a 'deopt' bundle")?;
        if self.name == "experimental.guard" {
            return Ok(());
        }
        let (at, next) = (self.call.at, self.instruction(self.call.at.index + 1));
        let is_returned = if at.ty == TypeId::VOID {
            next.operands.is_empty()
        } else {
            next.operands == [at.value()]
        };
        self.needs(
            next.opcode == Opcode::Ret && is_returned,
            "to be followed by a 'ret' of its result",
        )
    }

    /// These become calls of the Objective-C runtime, which must know their funclet.
    pub(super) fn check_runtime_call(&self) -> Check {
        let is_exempt = self.name.starts_with("objc.clang.")
            || self.name.starts_with("objc.arc.")
            || self.name.starts_with("objc.claim") && self.version < V23;
        if self.version < V17 || is_exempt {
            return Ok(());
        }
        match self.region_of(self.block_of(self.call.at.index)) {
            Region::Body => Ok(()),
            Region::Funclet => self.needs(
                self.bundle(self.call, "funclet").is_some(),
                "a 'funclet' bundle in a funclet",
            ),
            Region::Unreachable => self.needs(
                false,
                "a reachable block under this personality, or LLVM's verifier crashes",
            ),
        }
    }
}
