//! The calling conventions that have names.

use crate::Version::*;
use crate::Versions;
use crate::tables::version::{ALWAYS, since, until};

/// A calling convention, by LLVM's number for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Convention(pub u32);

/// Each name, its number, and the releases that read it.
#[rustfmt::skip]
pub const CONVENTIONS: &[(&str, u32, Versions)] = &[
    ("ccc", 0, ALWAYS), ("fastcc", 8, ALWAYS), ("coldcc", 9, ALWAYS), ("ghccc", 10, ALWAYS),
    ("webkit_jscc", 12, until(V17)), ("anyregcc", 13, ALWAYS), ("preserve_mostcc", 14, ALWAYS),
    ("preserve_allcc", 15, ALWAYS), ("swiftcc", 16, ALWAYS), ("cxx_fast_tlscc", 17, ALWAYS),
    ("tailcc", 18, ALWAYS), ("cfguard_checkcc", 19, ALWAYS), ("swifttailcc", 20, ALWAYS),
    ("preserve_nonecc", 21, since(V19)), ("x86_stdcallcc", 64, ALWAYS),
    ("x86_fastcallcc", 65, ALWAYS), ("arm_apcscc", 66, ALWAYS), ("arm_aapcscc", 67, ALWAYS),
    ("arm_aapcs_vfpcc", 68, ALWAYS), ("msp430_intrcc", 69, ALWAYS), ("x86_thiscallcc", 70, ALWAYS),
    ("ptx_kernel", 71, ALWAYS), ("ptx_device", 72, ALWAYS), ("spir_func", 75, ALWAYS),
    ("spir_kernel", 76, ALWAYS), ("intel_ocl_bicc", 77, ALWAYS), ("x86_64_sysvcc", 78, ALWAYS),
    ("win64cc", 79, ALWAYS), ("x86_vectorcallcc", 80, ALWAYS), ("hhvmcc", 81, ALWAYS),
    ("hhvm_ccc", 82, ALWAYS), ("x86_intrcc", 83, ALWAYS), ("avr_intrcc", 84, ALWAYS),
    ("avr_signalcc", 85, ALWAYS), ("amdgpu_vs", 87, ALWAYS), ("amdgpu_gs", 88, ALWAYS),
    ("amdgpu_ps", 89, ALWAYS), ("amdgpu_cs", 90, ALWAYS), ("amdgpu_kernel", 91, ALWAYS),
    ("x86_regcallcc", 92, ALWAYS), ("amdgpu_hs", 93, ALWAYS), ("amdgpu_ls", 95, ALWAYS),
    ("amdgpu_es", 96, ALWAYS), ("aarch64_vector_pcs", 97, ALWAYS),
    ("aarch64_sve_vector_pcs", 98, ALWAYS), ("amdgpu_gfx", 100, ALWAYS),
    ("aarch64_sme_preservemost_from_x0", 102, ALWAYS),
    ("aarch64_sme_preservemost_from_x2", 103, ALWAYS), ("amdgpu_cs_chain", 104, since(V17)),
    ("amdgpu_cs_chain_preserve", 105, since(V17)), ("m68k_rtdcc", 106, since(V18)),
    ("graalcc", 107, since(V18)), ("riscv_vector_cc", 110, since(V19)),
    ("aarch64_sme_preservemost_from_x1", 111, since(V19)), ("riscv_vls_cc", 112, since(V21)),
    ("amdgpu_gfx_whole_wave", 124, since(V22)), ("cheriot_compartmentcallcc", 125, since(V22)),
    ("cheriot_compartmentcalleecc", 126, since(V22)), ("cheriot_librarycallcc", 127, since(V22)),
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
