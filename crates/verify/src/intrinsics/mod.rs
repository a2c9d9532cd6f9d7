//! Calls of intrinsics: their signatures, and the rules that single ones have.

mod assumptions;
mod collector;
mod coroutines;
mod floats;
mod frames;
mod general;
mod structured;
mod targets;
mod vectors;

use std::ops::Deref;

use irscore_ir::Opcode;
use irscore_ir::Version::*;
use irscore_ir::raw::{Function, Id, Leaf, NodeId, PackedSlot, Slot, TypeData, TypeId};
use irscore_ir::tables::intrinsic::{Intrinsic, may_be_retired};

use crate::checker::Checker;
use crate::code::{Call, Code};
use crate::fault::{Check, Fault, Site};

/// How the names of targets' intrinsics start that LLVM may also accept with an older signature.
#[rustfmt::skip]
const HAVE_OLD_FORMS: &[&str] = &[
    "aarch64.neon.addp", "aarch64.neon.bf", "aarch64.sve.addqv", "aarch64.sve.bf",
    "aarch64.sve.fcvt", "aarch64.sve.ld2", "aarch64.sve.ld3", "aarch64.sve.ld4", "amdgcn.atomic",
    "amdgcn.ds.f", "amdgcn.flat.atomic", "amdgcn.global.atomic", "amdgcn.swmmac", "amdgcn.wmma",
    "arm.cde", "arm.mve", "arm.neon.bf", "arm.neon.vld", "arm.neon.vst", "nvvm", "riscv.aes",
    "riscv.sha", "riscv.sm", "vector.splice", "x86.avx.dp", "x86.avx10.vpdp", "x86.avx2.mpsadbw",
    "x86.avx2.vpdp", "x86.avx512", "x86.rdtscp", "x86.sse41", "x86.xop",
];

impl Checker<'_> {
    /// The name of an intrinsic, without `llvm.` or type suffixes, if it has the right type. That
    /// of an unknown one is empty. There is none if LLVM may replace it in a way that is not
    /// modelled, for then nothing can be said of its calls.
    #[inline]
    pub fn identify(&self, function: &Function) -> Check<Option<&'static str>> {
        let global = &function.global;
        self.memos.intrinsics.get(global.symbol, || {
            let Some(name) = self.reserved_name(global) else { return Ok(Some("")) };
            let intrinsic = Intrinsic::lookup(name, self.version);
            let suited =
                intrinsic.filter(|it| it.overloads(self.types, global.value_type).is_some());
            let is_misused = intrinsic.is_some()
                && suited.is_none()
                && !HAVE_OLD_FORMS.iter().any(|it| name.starts_with(it.as_bytes()));
            if !is_misused && may_be_retired(name, suited.is_some(), self.version) {
                return Ok(None);
            } else if suited.is_some() || intrinsic.is_none() {
                return Ok(Some(
                    suited.and_then(|it| str::from_utf8(it.name).ok()).unwrap_or_default(),
                ));
            }
            let (name, ty) = (self.quote_global(global), self.quote_type(global.value_type));
            let fault = Fault::new(format_args!("the intrinsic {name} cannot have the type {ty}"));
            Err(fault.see(Site::global(global, function.header), "it is declared here"))
        })
    }

    pub fn check_intrinsic_declaration(&self, function: &Function) -> Check {
        require!(
            function.body.blocks.is_empty(),
            "a name that starts with 'llvm.' cannot be defined"
        );
        // Before LLVM 23, a wrong type is a fault only where it is called.
        let identity = self.identify(function);
        let name = if self.version >= V23 { identity? } else { identity.ok().flatten() };
        if name == Some("experimental.gc.get.pointer.base") {
            let signature = self.types.signature(function.global.value_type);
            let is_same = signature.is_some_and(|(result, parameters, _)| parameters == [result]);
            require!(
                is_same,
                "a base pointer must have the type of the pointer that is derived from it"
            );
        } else if name == Some("") {
            let (name, version) = (self.quote_global(&function.global), self.version);
            let fault = Fault::new(format_args!(
                "LLVM {version} has no intrinsic {name}, so its calls are not checked"
            ));
            return Err(fault.into_doubt());
        }
        Ok(())
    }
}

/// A call of an intrinsic that has the right signature. It derefs to its function's checker.
struct IntrinsicCall<'r, 'c, 'm> {
    code: &'r Code<'c, 'm>,
    call: &'r Call<'m>,
    name: &'static str,
}

impl<'c, 'm> Deref for IntrinsicCall<'_, 'c, 'm> {
    type Target = Code<'c, 'm>;

    fn deref(&self) -> &Code<'c, 'm> {
        self.code
    }
}

impl<'m> Code<'_, 'm> {
    /// The intrinsic that `call` calls, or an empty name.
    pub fn intrinsic_of(&self, call: &Call<'m>) -> &'static str {
        call.target.and_then(|it| self.identify(it).ok()?).unwrap_or_default()
    }

    /// The intrinsic whose result `value` is, or an empty name.
    pub fn intrinsic_behind(&self, value: PackedSlot) -> &'static str {
        self.call_behind(value).map_or("", |it| self.intrinsic_of(&it))
    }

    fn call_behind(&self, value: PackedSlot) -> Option<Call<'m>> {
        self.call_at(self.definition(value)?.index)
    }

    pub fn check_intrinsic_call(&self, call: &Call<'m>, name: &'static str) -> Check {
        let call = IntrinsicCall { code: self, call, name };
        call.check_form()?;
        match name.split_once('.').map_or(name, |(family, _)| family) {
            "dbg" | "" => Ok(()),
            "aarch64" | "arm" | "amdgcn" | "nvvm" => call.check_target_intrinsic(),
            "coro" => call.check_coroutine_intrinsic(),
            "structured" => call.check_structured(),
            "objc" => call.check_runtime_call(),
            "vp" | "vector" | "matrix" | "masked" | "stepvector" | "get" => {
                call.check_vector_intrinsic()
            }
            _ if name.starts_with("experimental.constrained.") => call.check_constrained(),
            _ => call.check_general_intrinsic(),
        }
    }
}

impl<'m> IntrinsicCall<'_, '_, 'm> {
    /// Few intrinsics can end a block.
    fn check_form(&self) -> Check {
        let opcode = self.call.at.opcode;
        let is_allowed = match (opcode, self.name) {
            (Opcode::Call, _) => true,
            (Opcode::CallBr, name) => name == "amdgcn.kill" && self.version >= V22,
            (_, "wasm.throw") => self.version >= V21,
            (
                _,
                "coro.await.suspend.void" | "coro.await.suspend.bool" | "coro.await.suspend.handle",
            ) => true,
            (_, "seh.try.begin" | "seh.try.end" | "seh.scope.begin" | "seh.scope.end") => true,
            (
                _,
                "experimental.patchpoint"
                | "experimental.patchpoint.void"
                | "experimental.patchpoint.i64",
            ) => true,
            (_, name) => matches!(
                name,
                "donothing"
                    | "coro.resume"
                    | "coro.destroy"
                    | "experimental.gc.statepoint"
                    | "wasm.rethrow"
            ),
        };
        require!(is_allowed, "'{opcode}' cannot call this intrinsic");
        let is_tile = |it: &PackedSlot| {
            it.constant().is_some_and(|it| self.types[self.constants[it].ty] == TypeData::X86Amx)
        };
        require!(
            !self.call.arguments.iter().any(is_tile),
            "an 'x86_amx' argument cannot be a constant"
        );
        Ok(())
    }

    /// Fails unless `condition` holds, saying what the intrinsic needs.
    #[inline]
    fn needs(&self, condition: bool, what: &str) -> Check {
        require!(condition, "'llvm.{}' needs {what}", self.name);
        Ok(())
    }

    /// Fails unless a constant argument is at most `most`.
    fn at_most(&self, index: usize, most: u64) -> Check {
        require!(
            self.unsigned(index) <= most,
            "argument {} of 'llvm.{}' must be from 0 to {most}",
            index + 1,
            self.name
        );
        Ok(())
    }

    fn argument(&self, index: usize) -> PackedSlot {
        self.call.arguments[index]
    }

    fn argument_type(&self, index: usize) -> TypeId {
        self.type_of(self.argument(index))
    }

    fn result_type(&self) -> TypeId {
        self.call.at.ty
    }

    /// The value of an argument that is `immarg`.
    fn unsigned(&self, index: usize) -> u64 {
        self.integer_at(self.argument(index)).map_or(0, |it| it.unsigned)
    }

    fn signed(&self, index: usize) -> i64 {
        self.integer_at(self.argument(index)).and_then(|it| it.signed).unwrap_or(0)
    }

    fn metadata(&self, index: usize) -> Option<Slot> {
        let Slot::Metadata(position) = self.argument(index).unpack() else { return None };
        Some(self.body.metadata[position as usize].unpack())
    }

    fn node(&self, index: usize) -> Option<NodeId> {
        if let Slot::Node(id) = self.metadata(index)? { Some(id) } else { None }
    }

    /// The string that a `metadata` argument is.
    fn text(&self, index: usize) -> Option<&'m [u8]> {
        let leaf = |id: Id<Leaf>| self.arena.interned.leaves[id];
        match self.metadata(index)? {
            Slot::Leaf(id) if let Leaf::String(text) = leaf(id) => Some(self.string(text)),
            _ => None,
        }
    }

    /// Fails unless the first argument and the result are scalars, or vectors of one length.
    fn needs_same_shape(&self) -> Check {
        let is_same =
            self.types.shape(self.argument_type(0)) == self.types.shape(self.result_type());
        self.needs(is_same, "as many lanes in its result as in its argument")
    }
}
