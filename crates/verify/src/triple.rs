//! What the few rules that depend on the target ask of its triple.

use irscore_ir::Version::*;
use irscore_ir::raw::Arena;

/// A family of architectures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Machine {
    X86,
    Arm,
    AmdGpu,
    Other,
}

impl Machine {
    pub fn of(arena: &Arena<'_>) -> Self {
        match parts(arena)[0] {
            [b'i', b'3'..=b'9', b'8', b'6'] | b"x86_64" | b"x86_64h" | b"amd64" => Self::X86,
            b"amdgcn" | b"r600" => Self::AmdGpu,
            name if starts_with_any(name, &["arm", "thumb", "aarch64"]) => Self::Arm,
            _ => Self::Other,
        }
    }
}

/// Whether the target's object files are COFF.
pub(crate) fn is_coff(arena: &Arena<'_>) -> bool {
    const FORMATS: [&str; 6] = ["xcoff", "coff", "elf", "goff", "macho", "wasm"];
    let [_, _, system, environment] = parts(arena);
    if let Some(format) = FORMATS.into_iter().find(|it| environment.ends_with(it.as_bytes())) {
        return format == "coff";
    }
    let is_uefi = system == b"uefi" && arena.release.version() >= V18;
    (is_uefi || starts_with_any(system, &["windows", "win32"]))
        && matches!(Machine::of(arena), Machine::X86 | Machine::Arm)
}

/// Such as `["x86_64", "pc", "windows", "msvc"]`.
fn parts<'m>(arena: &'m Arena<'_>) -> [&'m [u8]; 4] {
    let triple = arena.header.triple.as_deref().unwrap_or_default();
    let mut parts = triple.splitn(4, |&byte| byte == b'-');
    [(); 4].map(|()| parts.next().unwrap_or_default())
}

fn starts_with_any(part: &[u8], starts: &[&str]) -> bool {
    starts.iter().any(|it| part.starts_with(it.as_bytes()))
}
