//! The checkout's files, and the programs run on them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Resolves a path given from the top of the checkout.
pub fn path(relative: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    root.expect("this crate is two folders deep").join(relative)
}

/// Reads a file, given from the top of the checkout.
pub fn read(relative: &str) -> Result<String> {
    fs::read_to_string(path(relative)).with_context(|| format!("cannot read {relative}"))
}

/// Writes a generated file, given from the top of the checkout, and says so.
pub fn write(relative: &str, text: &str) -> Result<()> {
    fs::write(path(relative), text).with_context(|| format!("cannot write {relative}"))?;
    println!("wrote {relative} ({} lines)", text.lines().count());
    Ok(())
}

/// Lists the `.ll` files under a folder, sorted. A file stands for itself.
pub fn modules(path: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = || format!("cannot read {}", path.display());
    if !fs::metadata(path).with_context(unreadable)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(path).with_context(unreadable)? {
        let path = entry?.path();
        if path.is_dir() || path.extension().is_some_and(|extension| extension == "ll") {
            found.extend(modules(&path)?);
        }
    }
    found.sort();
    Ok(found)
}

/// Runs a command that must succeed, and returns its standard output.
pub fn stdout(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed ({}):\n{complaint}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
