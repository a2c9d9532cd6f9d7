//! How to read a file.

use irscore_ir::Release;

/// How to read Machine IR. The default reads on the calling thread, as LLVM 22 or else as the first
/// later release that takes the file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(crate) release: Option<Release>,
    pub(crate) strict: bool,
    pub(crate) threads: usize,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self { release: None, strict: false, threads: 1 }
    }

    /// Reads as this release does. The formula is the same in all of them.
    pub fn release(self, release: Release) -> Self {
        Self { release: Some(release), ..self }
    }

    /// Refuses, as [unsupported](crate::ErrorKind::Unsupported), a file that would have notes.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Scores a large file on up to this many threads; 0 means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
