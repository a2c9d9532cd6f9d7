//! The names that a release may upgrade in ways that are not modelled.

use crate::Version;
use crate::Version::*;

/// The starts of the names among which LLVM upgrades hundreds, one by one, often to instructions.
/// Few are modelled, so an unknown name that starts so makes a score inexact.
const FAMILIES_WITH_RETIRED_MEMBERS: &[&str] =
    &["aarch64", "amdgcn", "arm", "nvvm", "riscv", "wasm", "x86", "vector.splice"];

/// From which release LLVM upgrades which names, although they are in its table.
const RETIRED_YET_LISTED: &[(Version, &str)] =
    &[(V16, "x86.avx512.broadcastmb"), (V16, "x86.avx512.broadcastmw"), (V22, "arm.mve.vrintn")];

/// What follows `stem` in `name`, if that starts with all the dotted parts of `stem`.
pub fn after<'n>(name: &'n [u8], stem: &str) -> Option<&'n [u8]> {
    name.strip_prefix(stem.as_bytes()).filter(|rest| matches!(rest, [] | [b'.', ..]))
}

/// Whether LLVM may have an upgrade for `name` that is not modelled. It may be `listed` as it is.
pub fn may_be_retired(name: &[u8], listed: bool, version: Version) -> bool {
    if listed {
        RETIRED_YET_LISTED
            .iter()
            .any(|(since, stem)| version >= *since && after(name, stem).is_some())
    } else {
        FAMILIES_WITH_RETIRED_MEMBERS.iter().any(|stem| after(name, stem).is_some())
    }
}
