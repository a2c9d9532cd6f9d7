//! The calling conventions that have names.

/// A calling convention, by LLVM's number for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Convention(pub u32);

/// Each name, its number, and the first and last releases that read it.
#[rustfmt::skip]
pub const CONVENTIONS: &[(&str, u32, u32, u32)] = &[
    ("ccc", 0, 16, 99), ("fastcc", 8, 16, 99), ("coldcc", 9, 16, 99), ("ghccc", 10, 16, 99),
    ("webkit_jscc", 12, 16, 17), ("anyregcc", 13, 16, 99), ("preserve_mostcc", 14, 16, 99),
    ("preserve_allcc", 15, 16, 99), ("swiftcc", 16, 16, 99), ("cxx_fast_tlscc", 17, 16, 99),
    ("tailcc", 18, 16, 99), ("cfguard_checkcc", 19, 16, 99), ("swifttailcc", 20, 16, 99),
    ("preserve_nonecc", 21, 19, 99), ("x86_stdcallcc", 64, 16, 99), ("x86_fastcallcc", 65, 16, 99),
    ("arm_apcscc", 66, 16, 99), ("arm_aapcscc", 67, 16, 99), ("arm_aapcs_vfpcc", 68, 16, 99),
    ("msp430_intrcc", 69, 16, 99), ("x86_thiscallcc", 70, 16, 99), ("ptx_kernel", 71, 16, 99),
    ("ptx_device", 72, 16, 99), ("spir_func", 75, 16, 99), ("spir_kernel", 76, 16, 99),
    ("intel_ocl_bicc", 77, 16, 99), ("x86_64_sysvcc", 78, 16, 99), ("win64cc", 79, 16, 99),
    ("x86_vectorcallcc", 80, 16, 99), ("hhvmcc", 81, 16, 99), ("hhvm_ccc", 82, 16, 99),
    ("x86_intrcc", 83, 16, 99), ("avr_intrcc", 84, 16, 99), ("avr_signalcc", 85, 16, 99),
    ("amdgpu_vs", 87, 16, 99), ("amdgpu_gs", 88, 16, 99), ("amdgpu_ps", 89, 16, 99),
    ("amdgpu_cs", 90, 16, 99), ("amdgpu_kernel", 91, 16, 99), ("x86_regcallcc", 92, 16, 99),
    ("amdgpu_hs", 93, 16, 99), ("amdgpu_ls", 95, 16, 99), ("amdgpu_es", 96, 16, 99),
    ("aarch64_vector_pcs", 97, 16, 99), ("aarch64_sve_vector_pcs", 98, 16, 99),
    ("amdgpu_gfx", 100, 16, 99), ("aarch64_sme_preservemost_from_x0", 102, 16, 99),
    ("aarch64_sme_preservemost_from_x2", 103, 16, 99), ("amdgpu_cs_chain", 104, 17, 99),
    ("amdgpu_cs_chain_preserve", 105, 17, 99), ("m68k_rtdcc", 106, 18, 99),
    ("graalcc", 107, 18, 99), ("riscv_vector_cc", 110, 19, 99),
    ("aarch64_sme_preservemost_from_x1", 111, 19, 99), ("riscv_vls_cc", 112, 21, 99),
    ("amdgpu_gfx_whole_wave", 124, 22, 99), ("cheriot_compartmentcallcc", 125, 22, 99),
    ("cheriot_compartmentcalleecc", 126, 22, 99), ("cheriot_librarycallcc", 127, 22, 99),
];

impl Convention {
    /// The default, `ccc`.
    pub const C: Self = Self(0);

    /// `riscv_vls_cc(32)`. Each of the next eleven numbers doubles the length.
    pub const RISCV_VLS_32: Self = Self(112);

    /// Its name in any release.
    pub fn name(self) -> Option<&'static str> {
        CONVENTIONS.iter().find(|row| row.1 == self.0).map(|row| row.0)
    }
}
