//! Adds to a data layout what later releases added to that of its target.

use irscore_builder::Result;
use irscore_ir::Version::*;
use irscore_ir::{DirectiveKind, Version};

use crate::reader::{NOWHERE, Reader};

/// The address spaces of Microsoft's `__ptr32` and `__ptr64`.
const MIXED_POINTERS: &str = "-p270:32:32-p271:32:32-p272:64:64";
const I128: &str = "-i128:128";

impl Reader<'_> {
    pub(super) fn upgrade_data_layout(&mut self) -> Result<()> {
        let header = &self.builder.arena.header;
        let [Ok(old), Ok(triple)] = [&header.data_layout, &header.triple]
            .map(|text| str::from_utf8(text.as_deref().unwrap_or_default()))
        else {
            return Ok(());
        };
        let new = upgraded(old, triple, self.builder.version());
        if new == old {
            return Ok(());
        }
        self.builder.arena.directives.retain(|it| it.kind() != DirectiveKind::DataLayout);
        self.builder.data_layout(new.into_bytes().into(), NOWHERE)
    }
}

fn upgraded(old: &str, triple: &str, version: Version) -> String {
    let mut new = old.to_owned();
    match triple.split('-').next().unwrap_or_default() {
        "r600" => add_globals_space(&mut new),
        "spirv" => {}
        arch if arch.starts_with("spir") && version >= V19 => add_globals_space(&mut new),
        "amdgcn" => upgrade_amdgcn(&mut new, old, version),
        "riscv64" => new = old.replacen("-n64-", "-n32:64-", 1),
        "loongarch64" if version >= V19 => new = old.replacen("-n64-", "-n32:64-", 1),
        "aarch64" | "aarch64_be" | "aarch64_32" | "arm64" | "arm64e" | "arm64_32" | "arm64ec" => {
            if version >= V19 && !old.is_empty() && !old.contains("-Fn32") {
                new += "-Fn32";
            }
            if version >= V20 {
                add_mixed_pointers(&mut new, version);
            }
        }
        "x86_64" | "x86_64h" | "amd64" => upgrade_x86(&mut new, triple, version),
        "i386" | "i486" | "i586" | "i686" | "i786" | "i886" | "i986" => {
            upgrade_x86(&mut new, triple, version);
            if is_msvc(triple) {
                new = new.replacen("-f80:32-", "-f80:128-", 1);
            }
        }
        arch if version >= V20 && !old.contains(I128) => {
            let is_wide =
                ["sparc", "powerpc64", "ppc64", "wasm"].iter().any(|it| arch.starts_with(it))
                    || (arch.starts_with("mips") && arch.contains("64") && !old.contains("m:m"));
            if is_wide {
                new = old.replacen("-i64:64", "-i64:64-i128:128", 1);
            }
        }
        _ => {}
    }
    new
}

fn has_part(layout: &str, start: &str) -> bool {
    layout.split('-').any(|part| part.starts_with(start))
}

fn add_globals_space(layout: &mut String) {
    if !has_part(layout, "G") {
        *layout += if layout.is_empty() { "G1" } else { "-G1" };
    }
}

fn upgrade_amdgcn(new: &mut String, old: &str, version: Version) {
    add_globals_space(new);
    if version < V17 {
        return;
    }
    let spaces = if version >= V18 { "-ni:7:8:9" } else { "-ni:7:8" };
    if !has_part(old, "ni") {
        *new += spaces;
    } else if let Some(known) = ["ni:7", "ni:7:8"].iter().find(|it| old.ends_with(**it)) {
        *new += &spaces[1 + known.len()..];
    }
    let resource = if version >= V21 { "-p8:128:128:128:48" } else { "-p8:128:128" };
    let pointers = [("-p7:160:256:256:32", V17), (resource, V17), ("-p9:192:256:256:32", V18)];
    for (part, _) in
        pointers.iter().filter(|(it, since)| version >= *since && !has_part(old, &it[1..3]))
    {
        *new += part;
    }
    *new = new.replacen("-p8:128:128-", &format!("{resource}-"), 1);
    if version >= V22 && !old.contains("m:e") {
        new.insert_str(0, "m:e-");
    }
}

/// They go after the mangling, and after the size of pointers if that follows it.
fn add_mixed_pointers(layout: &mut String, version: Version) {
    let [order, b'-', b'm', b':', b'a'..=b'z', ref rest @ ..] = *layout.as_bytes() else { return };
    let rest = rest.strip_prefix(b"-p:32:32").filter(|it| it.starts_with(b"-")).unwrap_or(rest);
    let fits = match version >= V20 {
        true => matches!(order, b'e' | b'E') && rest.starts_with(b"-"),
        false => order == b'e' && (rest.starts_with(b"-i64:") || rest.starts_with(b"-f64:")),
    };
    if fits && !layout.contains(MIXED_POINTERS) {
        layout.insert_str(layout.len() - rest.len(), MIXED_POINTERS);
    }
}

fn upgrade_x86(layout: &mut String, triple: &str, version: Version) {
    add_mixed_pointers(layout, version);
    if version < V18 || triple.contains("elfiamcu") || layout.contains(I128) {
        return;
    }
    // It goes after the mangling, the pointers and the integers, if those all come first.
    let is_early = |part: &&str| part.starts_with(['m', 'p', 'i']);
    let mut parts = layout.split('-').peekable();
    if parts.next() == Some("e") {
        let early: usize =
            std::iter::from_fn(|| parts.next_if(is_early)).map(|it| 1 + it.len()).sum();
        if !parts.any(|part| is_early(&part)) {
            layout.insert_str(1 + early, I128);
        }
    }
}

fn is_msvc(triple: &str) -> bool {
    let mut rest = triple.split('-').skip(2);
    rest.next().is_some_and(|os| os.starts_with("windows") || os.starts_with("win32"))
        && !rest.next().is_some_and(|it| {
            ["gnu", "cygnus", "itanium", "coreclr"].iter().any(|other| it.starts_with(other))
        })
}
