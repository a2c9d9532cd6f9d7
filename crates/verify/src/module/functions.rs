//! The headers of functions.

use irscore_ir::Version::*;
use irscore_ir::raw::{Function, Global, TypeData, TypeId};
use irscore_ir::tables::attribute::AttributeKind::{self, *};
use irscore_ir::tables::convention::Convention;
use irscore_ir::{Linkage, Property};

use crate::attributes::Callee;
use crate::checker::{Checker, Shared};
use crate::code::{Code, convention_name};
use crate::fault::{Check, Fault, Site};

impl<'m> Checker<'m> {
    pub fn check_function(&self, function: &'m Function) {
        let site = || Site::global(&function.global, function.header);
        if self.is_intrinsic(&function.global) {
            self.report(self.check_intrinsic_declaration(function), site);
            if matches!(self.identify(function), Ok(None)) {
                return;
            }
        }
        self.report(self.check_header(function), site);
        if !function.body.blocks.is_empty() {
            Code::new(self, function).check();
        }
    }

    /// Whether a function has a name that is reserved for intrinsics.
    #[inline]
    pub fn is_intrinsic(&self, function: &Global) -> bool {
        self.reserved_name(function).is_some()
    }

    fn check_header(&self, function: &Function) -> Check {
        let (global, is_declaration) = (&function.global, function.body.blocks.is_empty());
        self.check_global(global, is_declaration)?;
        require!(global.linkage != Linkage::Common, "a function cannot be 'common'");
        require!(
            !is_declaration || !global.properties.contains(Property::Personality),
            "a declaration cannot have a personality"
        );
        let callee = if self.is_intrinsic(global) { Callee::Intrinsic } else { Callee::Ordinary };
        self.check_attribute_list(global.attributes, global.value_type, &[], callee)?;
        self.check_header_attributes(global)?;
        self.check_convention(global)?;
        if callee == Callee::Ordinary {
            self.once(Shared::Signature(global.value_type), || {
                self.check_ordinary(global.value_type)
            })?;
        }
        self.check_function_attachments(global, is_declaration)
    }

    fn check_header_attributes(&self, function: &Global) -> Check {
        let list = function.attributes;
        require!(!self.has_attribute(list, Builtin), "only a call can be 'builtin'");
        let has_element = self
            .attributes
            .positions_of(list)
            .iter()
            .any(|&set| self.attributes.has(set, ElementType));
        require!(!has_element, "only a call can have 'elementtype'");
        require!(
            self.version < V23
                || self
                    .zeroed_variant(self.attributes[list].function)
                    .is_none_or(|it| convention_of(it) == convention_of(function)),
            "'alloc-variant-zeroed' must name a function of the same convention"
        );
        require!(
            !(V20..=V22).contains(&self.version)
                || !self.has_string(self.attributes[list].function, "aarch64_zt0_undef"),
            "only a call can be 'aarch64_zt0_undef'"
        );
        require!(
            !self.has_attribute(list, JumpTable)
                || function.properties.contains(Property::UnnamedAddr),
            "'jumptable' needs 'unnamed_addr'"
        );
        require!(
            !self.any_parameter(function, StructRet)
                || self.types.signature(function.value_type).is_some_and(|it| it.0 == TypeId::VOID),
            "a function with an 'sret' parameter must return 'void'"
        );
        Ok(())
    }

    fn any_parameter(&self, function: &Global, kind: AttributeKind) -> bool {
        self.parameter_sets(function.attributes).iter().any(|&set| self.attributes.has(set, kind))
    }

    /// Refuses the types that only intrinsics take and give.
    fn check_ordinary(&self, ty: TypeId) -> Check {
        let Some((result, parameters, _)) = self.types.signature(ty) else { return Ok(()) };
        for &ty in parameters.iter().chain([&result]) {
            require!(
                !self.is_token_like(ty)
                    && !matches!(self.types[ty], TypeData::Metadata | TypeData::X86Amx),
                "only an intrinsic can take or return {}",
                self.quote_type(ty)
            );
        }
        Ok(())
    }

    fn check_convention(&self, function: &Global) -> Check {
        let name = convention_name(function.traits().convention, self.version);
        let Some((result, parameters, variadic)) = self.types.signature(function.value_type) else {
            return Ok(());
        };
        let first_has = |kind| self.parameter_has(function.attributes, 0, kind);
        match name {
            "x86_intrcc" => {
                let is_copied = parameters.is_empty() || first_has(ByVal);
                require!(is_copied, "'{name}' needs 'byval' on the first parameter");
                return Ok(());
            }
            "amdgpu_kernel" | "spir_kernel" | "amdgpu_cs_chain" | "amdgpu_cs_chain_preserve" => {
                require!(result == TypeId::VOID, "'{name}' cannot return a value");
                self.check_entry_point(function, name, parameters)?;
            }
            "amdgpu_vs" | "amdgpu_hs" | "amdgpu_gs" | "amdgpu_ps" | "amdgpu_cs" => {
                self.check_entry_point(function, name, parameters)?
            }
            "amdgpu_gfx_whole_wave" => require!(
                parameters.first() == Some(&TypeId::I1) && !first_has(InReg),
                "'{name}' needs a first parameter that is an 'i1' without 'inreg'"
            ),
            "fastcc" | "coldcc" | "intel_ocl_bicc" | "ptx_kernel" | "ptx_device" => {}
            _ => return Ok(()),
        }
        require!(!variadic, "'{name}' cannot be variadic");
        Ok(())
    }

    /// A kernel or a shader has no caller whose stack it could use.
    fn check_entry_point(&self, function: &Global, name: &str, parameters: &[TypeId]) -> Check {
        let stack = Some(self.arena.header.layout.alloca_space);
        for (&set, &ty) in self.parameter_sets(function.attributes).iter().zip(parameters) {
            for kind in self.keywords(set) {
                let is_refused = match kind {
                    StructRet => true,
                    _ if name == "spir_kernel" => false,
                    ByRef => self.types.address_space(ty) == stack,
                    _ => matches!(kind, ByVal | Preallocated | InAlloca),
                };
                require!(!is_refused, "'{name}' cannot take this '{kind}' parameter");
            }
        }
        Ok(())
    }

    fn check_function_attachments(&self, function: &Global, is_declaration: bool) -> Check {
        if function.attachments.is_empty() {
            return Ok(());
        }
        for (count, node) in self.attached(function, "prof").enumerate() {
            require!(!is_declaration, "a declaration cannot have '!prof'");
            require!(count == 0, "a function can have only one '!prof'");
            self.check_entry_count(node)?;
        }
        for (count, node) in self.attached(function, "kcfi_type").enumerate() {
            require!(count == 0 || is_declaration, "a function can have only one '!kcfi_type'");
            let tuple = self.tuple(node);
            let is_hash =
                tuple.len() == 1 && self.integer_in(tuple.get(0)).is_some_and(|it| it.width == 32);
            require!(is_hash, "'!kcfi_type' must hold one 'i32'");
        }
        for node in self.attached(function, "reqd_work_group_size").filter(|_| self.version >= V23)
        {
            let sizes = self.tuple(node);
            let times = |product: u64, size| {
                let size = self
                    .constant_in(size)
                    .filter(|&it| self.types.is_integer(self.constants[it].ty))?;
                product.checked_mul(self.arena.interned.unsigned(size)?)
            };
            require!(
                sizes.len() == 3 && sizes.iter().try_fold(1, times).is_some(),
                "'!reqd_work_group_size' must hold three integers whose product fits in 64 bits"
            );
        }
        Ok(())
    }

    pub(super) fn check_deoptimize_declarations(&self) {
        let is_deoptimize =
            |it: &&Function| self.name(&it.global).starts_with(b"llvm.experimental.deoptimize");
        let convention = |it: &Function| convention_of(&it.global);
        let site = |it: &Function| Site::global(&it.global, it.header);
        let mut declarations = self.arena.functions.iter().filter(is_deoptimize);
        let Some(first) = declarations.next() else { return };
        for other in declarations.filter(|it| convention(it) != convention(first)) {
            let fault = Fault::new(format_args!(
                "the overloads of 'llvm.experimental.deoptimize' differ in convention"
            ));
            self.report(Err(fault.see(site(first), "this is the first")), || site(other));
        }
    }
}

fn convention_of(function: &Global) -> Convention {
    function.traits().convention.unwrap_or(Convention::C)
}
