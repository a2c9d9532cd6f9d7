//! Spares the loader some work where that is possible. On a small file it takes longer than scoring.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=crates/cli/build.rs");
    let target = env::var("TARGET").unwrap_or_default();
    // Only then is `cc` known to be the linker.
    let is_native = env::var("HOST") == Ok(target.clone()) && env::var_os("RUSTC_LINKER").is_none();
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|it| it.contains("crt-static"));
    if target.ends_with("-linux-gnu") && is_native && !is_static {
        link_unwinder_in();
        link_at_fixed_address();
    }
}

/// Loading GCC's unwinder as a shared library takes a twentieth of the time from start to exit.
fn link_unwinder_in() {
    let Ok(found) = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output() else { return };
    // A compiler that has no such file prints the bare name.
    if Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_absolute() {
        println!("cargo::rustc-link-lib=static:+whole-archive=gcc_eh");
    }
}

/// Relocating takes another twentieth. Whoever names a relocation model in `RUSTFLAGS` gets that.
fn link_at_fixed_address() {
    if !env::var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|it| it.contains("relocation-model")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
