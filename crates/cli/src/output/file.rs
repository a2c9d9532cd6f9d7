//! The one writer of files. It follows links, and writes all or nothing.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

/// Gives `path` the contents `bytes` in one step, so a kill or a full disk leaves it as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming onto a device or a pipe would remove it.
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    swap_in(&target_of(path)?, bytes, 6)
}

/// A regular file that only this process may replace, among those that ask in this way.
pub struct Locked {
    path: PathBuf,
    handle: Handle,
}

impl Locked {
    /// Waits for the file, and creates it empty if it is not there.
    pub fn open(path: &Path) -> io::Result<Self> {
        if path.exists() && !path.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let path = target_of(path)?;
        loop {
            let handle = Handle::from_file(
                File::options().read(true).append(true).create(true).open(&path)?,
            )?;
            handle.as_file().lock()?;
            // While we waited, its holder may have replaced it.
            if Handle::from_path(&path)? == handle {
                // Only a holder that was killed leaves this behind.
                _ = fs::remove_file(path.with_file_name(staging_name(&path)));
                return Ok(Self { path, handle });
            }
        }
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.handle.as_file().read_to_end(&mut bytes).map(|_| bytes)
    }

    /// As [`replace`]. Under the lock the staging file needs no random name.
    pub fn replace(self, bytes: &[u8]) -> io::Result<()> {
        swap_in(&self.path, bytes, 0)
    }
}

/// Where a chain of links ends. Unlike `fs::canonicalize`, it follows one to a file not yet made.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let last = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last();
    last.filter(|it| !it.is_symlink()).ok_or_else(|| io::Error::other("the links form a loop"))
}

fn staging_name(path: &Path) -> OsString {
    OsString::from_iter([
        ".".as_ref(),
        path.file_name().unwrap_or_default(),
        ".irscore-new".as_ref(),
    ])
}

/// Writes a file beside `path`, with `random` characters at the end of its name, and renames it.
fn swap_in(path: &Path, bytes: &[u8], random: usize) -> io::Result<()> {
    let create = |path: &Path| File::create_new(path);
    let directory = path.parent().unwrap_or(path);
    let mut new = tempfile::Builder::new()
        .prefix(&staging_name(path))
        .rand_bytes(random)
        .make_in(directory, create)?;
    if let Ok(old) = fs::metadata(path) {
        // A rename would get past the file's own write protection.
        File::options().write(true).open(path)?;
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(bytes)?;
    // A system crash must not leave an empty file in place of the old one.
    new.as_file().sync_data()?;
    new.persist(path)?;
    Ok(())
}
