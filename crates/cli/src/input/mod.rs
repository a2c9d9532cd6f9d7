//! Turns the paths on the command line into inputs, and inputs into bytes.

mod directory;
mod mapping;
pub mod members;
mod stream;

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::diagnostic::{Failure, Kind};
use crate::escape;
use crate::status::Stop;

pub use directory::{Endings, Globs, MODULES, REMARKS, natural_order};
pub use stream::{Rewindable, Stream};

/// Offsets into a module have 32 bits.
const MAX_SIZE: u64 = u32::MAX as u64;

/// Files from this size up are mapped. Below it, mapping gains nothing worth its risk.
const MAP_FROM: u64 = 1 << 20;

/// A file, one of the modules in a file, or standard input.
#[derive(Clone, Debug)]
pub struct Input {
    path: PathBuf,
    /// Why it stands for no file, if that is known before it is opened.
    fault: Option<Failure>,
    /// What a pipe gave, for a comparison that reads it again as another release.
    piped: Arc<OnceLock<Vec<u8>>>,
}

/// The inputs that some paths stand for.
pub struct Inputs {
    pub list: Vec<Input>,
    pub has_directory: bool,
}

impl Inputs {
    /// Replaces each directory by the files under it.
    pub fn expand(paths: &[PathBuf], globs: &Globs, endings: Endings) -> Result<Self, Stop> {
        let mut inputs = Self { list: Vec::new(), has_directory: false };
        for input in Input::each(paths)? {
            if input.is_directory() {
                inputs.has_directory = true;
                inputs.list.extend(globs.files_under(input.path(), endings));
            } else {
                inputs.list.push(input);
            }
        }
        Ok(inputs)
    }

    /// The path, if one file was named. A directory is not that, even if it holds one file.
    pub fn lone_file(&self) -> Option<PathBuf> {
        (self.list.len() == 1 && !self.has_directory).then(|| self.list[0].path.clone())
    }
}

impl Input {
    /// The file at `path`, or standard input for `-`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), fault: None, piped: Arc::default() }
    }

    fn failing(path: impl Into<PathBuf>, fault: Failure) -> Self {
        Self { fault: Some(fault), ..Self::new(path) }
    }

    /// An input for each path. A second `-` is refused: it would read as an empty module.
    pub fn each(paths: &[impl AsRef<Path>]) -> Result<Vec<Self>, Stop> {
        let inputs: Vec<_> = paths.iter().map(|path| Self::new(path.as_ref())).collect();
        if inputs.iter().filter(|input| input.is_stdin()).count() > 1 {
            return Err(Stop::Usage("standard input ('-') can be read only once".into()));
        }
        Ok(inputs)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path for JSON and CSV, with U+FFFD for what is not UTF-8.
    pub fn name(&self) -> Cow<'_, str> {
        self.path.to_string_lossy()
    }

    /// The path for a terminal.
    pub fn label(&self) -> Cow<'_, str> {
        escape::path(&self.path)
    }

    pub fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    pub fn is_directory(&self) -> bool {
        !self.is_stdin() && self.path.is_dir()
    }

    /// Refuses `bytes` if a pipe gave none: the program before it failed, and an empty module would
    /// pass for the simplest of all.
    pub fn check_pipe(&self, bytes: &[u8]) -> Result<(), Failure> {
        if bytes.is_empty() && self.is_pipe() {
            return Err(Failure::new(Kind::Io, "the pipe gave no bytes; did its writer fail?"));
        }
        Ok(())
    }

    fn is_pipe(&self) -> bool {
        #[cfg(unix)]
        if let Ok(file) = fs::metadata(&self.path)
            && std::os::unix::fs::FileTypeExt::is_fifo(&file.file_type())
        {
            return true;
        }
        self.is_stdin()
    }

    /// The size as far as it is known in advance: 0 for a pipe or a missing file.
    pub fn size_hint(&self) -> u64 {
        if self.is_stdin() { 0 } else { fs::metadata(&self.path).map_or(0, |file| file.len()) }
    }

    /// Lends the contents to `work`. A large file is mapped, and if it changes meanwhile, the
    /// result is a failure whatever `work` made of it.
    pub fn with_bytes<T>(
        &self,
        work: impl FnOnce(&[u8]) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if let Some(bytes) = self.piped.get() {
            return work(bytes);
        } else if self.is_pipe() {
            let bytes = self.read()?;
            return work(self.piped.get_or_init(|| bytes));
        } else if self.container().is_some() {
            return work(&self.read()?);
        }
        self.with_file(work)
    }

    fn with_file<T>(&self, work: impl FnOnce(&[u8]) -> Result<T, Failure>) -> Result<T, Failure> {
        let (file, size) = self.open()?;
        if size >= MAP_FROM
            && let Ok(mapping) = mapping::Mapping::new(&file)
        {
            let result = work(mapping.bytes());
            mapping.check_unchanged()?;
            return result;
        }
        work(&read_all(file, size)?)
    }

    /// A private copy of the contents, which no other process can change.
    pub fn read(&self) -> Result<Vec<u8>, Failure> {
        if self.is_stdin() {
            return read_all(io::stdin().lock(), 0);
        }
        if let Some(file) = self.container() {
            return Self::new(file).with_file(|it| members::extract(&self.path, file, it));
        }
        let (file, size) = self.open()?;
        read_all(file, size)
    }

    /// As [`Self::read`] with [`Self::check_pipe`], for contents that may replace a file.
    pub fn read_some(&self) -> Result<Vec<u8>, Failure> {
        let bytes = self.read()?;
        self.check_pipe(&bytes).map(|()| bytes)
    }

    /// The file that is read: this one, or the one that it is a module of.
    pub fn file(&self) -> &Path {
        self.container().unwrap_or(&self.path)
    }

    /// The file that this is a module of. A file that has the whole path for its name comes first.
    fn container(&self) -> Option<&Path> {
        members::containers(&self.path).find(|file| file.is_file() && !self.path.exists())
    }

    fn open(&self) -> Result<(File, u64), Failure> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let file = File::open(&self.path)?;
        let size = within_limit(file.metadata()?.len())?;
        Ok((file, size))
    }
}

/// Whether two paths name one regular file, so that writing to one would harm the other.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

fn read_all(reader: impl Read, size_hint: u64) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size_hint as usize).map_err(io::Error::from)?;
    reader.take(MAX_SIZE + 1).read_to_end(&mut bytes)?;
    within_limit(bytes.len() as u64)?;
    Ok(bytes)
}

fn within_limit(size: u64) -> Result<u64, Failure> {
    if size > MAX_SIZE {
        return Err(Failure::new(Kind::Unsupported, "the input is 4 GiB or larger"));
    }
    Ok(size)
}
