//! The one writer of files. It follows links, writes all or nothing, and spares what a command reads.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{Format, Output};
use crate::escape;
use crate::input::is_same_file;
use crate::status::Stop;

/// A place that the user has named for output.
pub struct Destination {
    path: PathBuf,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Stdout,
    /// A device, a pipe or an open descriptor, which is added to and never replaced.
    Stream,
    File,
}

impl Kind {
    fn of(path: &Path) -> Self {
        // A descriptor may lead to a regular file, such as a log that the shell has opened.
        let descriptor = links(path).find(|link| {
            let folder = link.parent().and_then(|it| it.canonicalize().ok()).unwrap_or_default();
            folder.ends_with("fd") && ["/dev", "/proc"].iter().any(|it| folder.starts_with(it))
        });
        match descriptor {
            _ if path.as_os_str() == "-" => Self::Stdout,
            Some(link) if link.ends_with("1") => Self::Stdout,
            None if path.is_file() || path.is_dir() || !path.exists() => Self::File,
            _ => Self::Stream,
        }
    }
}

impl Destination {
    /// Refuses a `path` that is one of the files that the command needs, under any name.
    pub fn new(
        path: &Path,
        needed: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, Stop> {
        let (kind, own) = (Kind::of(path), full_name(path));
        let is_it =
            |other: &Path| is_same_file(path, other) || own.is_some() && own == full_name(other);
        if kind == Kind::File && needed.into_iter().any(|it| is_it(it.as_ref())) {
            let path = escape::path(path);
            return Err(Stop::Usage(format!(
                "writing to {path} would overwrite a file that is needed"
            )));
        }
        Ok(Self::unguarded(path))
    }

    /// For a path that has passed [`Destination::new`] or a stricter check.
    pub(super) fn unguarded(path: &Path) -> Self {
        Self { path: path.into(), kind: Kind::of(path) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path, if it is that of a file, which can be written more than once.
    pub fn file(&self) -> Option<&Path> {
        (self.kind == Kind::File).then_some(&self.path)
    }

    pub fn is_stdout(&self) -> bool {
        self.kind == Kind::Stdout
    }

    /// Writes `bytes`, and reports a file that cannot be written. An error is standard output's.
    pub fn deliver(&self, bytes: &[u8], out: &mut Output) -> io::Result<()> {
        if self.is_stdout() {
            return out.write_all(bytes);
        }
        replace(&self.path, bytes)
            .or_else(|error| out.fail(&self.path, &error.into(), Format::Text))
    }
}

/// Gives `path` the contents `bytes` in one step, so a kill or a full disk leaves it as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming onto a device or a pipe would remove it.
    if Kind::of(path) != Kind::File {
        return File::options().append(true).open(path)?.write_all(bytes);
    }
    swap_in(&target_of(path)?, bytes, 6)
}

/// Copies `path` to the first free name of `path.1`, `path.2` and so on, and returns that name.
/// There is no need if it is missing, empty, or equal to the `new` contents.
pub fn back_up(path: &Path, new: Option<&[u8]>) -> io::Result<Option<PathBuf>> {
    let old = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(old) if old.is_empty() || Some(&*old) == new => return Ok(None),
        old => old?,
    };
    let has_it = |copy: &Path| copy.is_file() && fs::read(copy).is_ok_and(|it| it == old);
    let copy = (1_u64..)
        .map(|number| path.with_added_extension(number.to_string()))
        .find(|copy| copy.symlink_metadata().is_err() || has_it(copy))
        .expect("some number is free");
    if !copy.exists() {
        swap_in(&copy, &old, 6)?;
        fs::set_permissions(&copy, fs::metadata(path)?.permissions())?;
    }
    Ok(Some(copy))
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

/// `path`, and then where each link leads.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}

/// Where a chain of links ends. Unlike `fs::canonicalize`, it follows one to a file not yet made.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    let last = links(path).last();
    last.filter(|it| !it.is_symlink()).ok_or_else(|| io::Error::other("the links form a loop"))
}

/// The one name of a file that need not exist yet.
fn full_name(path: &Path) -> Option<PathBuf> {
    let target = std::path::absolute(target_of(path).ok()?).ok()?;
    Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?))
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
