//! Links glibc statically into a release build, where that works.
//!
//! Scripts start the command thousands of times, and on a small file loading shared libraries takes
//! longer than scoring. This is `-C target-feature=+crt-static` for one program, which a manifest
//! cannot ask for. To link dynamically, set `RUSTFLAGS=-Ctarget-feature=-crt-static`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// What rustc links a program to. It asks for shared libraries, so each gets a stand-in: a linker
/// script that names the static ones.
const LIBRARIES: [&str; 7] = ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"];
const STAND_IN: &str = "GROUP(-l:libc.a -l:libm.a -l:libgcc_eh.a -l:libgcc.a)";

/// Threads and unwinding are what a bad static link would break.
const TRIAL: &str = "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=crates/cli/build.rs");
    let is_native =
        variable("TARGET").ends_with("-linux-gnu") && variable("TARGET") == variable("HOST");
    let is_decided = variable("CARGO_ENCODED_RUSTFLAGS").contains("crt-static");
    if !is_native || is_decided || variable("PROFILE") != "release" {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    for library in LIBRARIES {
        fs::write(folder.join(format!("lib{library}.so")), STAND_IN)?;
    }
    // Relocating the program to a random address would add an eighth to the time from start to exit.
    let arguments = ["-static".into(), "-no-pie".into(), format!("-L{}", folder.display())];
    if trial_runs(&folder, &arguments).unwrap_or(false) {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
    Ok(())
}

/// Whether a program that is linked with `arguments` runs. Not every system has a static glibc.
fn trial_runs(folder: &Path, arguments: &[String]) -> io::Result<bool> {
    let (source, program) = (folder.join("trial.rs"), folder.join("trial"));
    fs::write(&source, TRIAL)?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(source).arg("-o").arg(&program);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1F'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    Ok(rustc.output()?.status.success() && Command::new(program).output()?.status.success())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
