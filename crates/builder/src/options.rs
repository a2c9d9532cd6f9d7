//! How to read a module.

use irscore_ir::{Level, Release};

/// How to read a module. The default reads on the calling thread, as the module's own
/// [release](Self::release).
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(crate) release: Option<Release>,
    pub(crate) level: Level,
    pub(crate) incomplete: bool,
    pub(crate) strict: bool,
    pub(crate) threads: usize,
    pub(crate) code_spans: bool,
    pub(crate) chunk_size: Option<usize>,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        let (release, level) = Default::default();
        Self {
            release,
            level,
            incomplete: false,
            strict: false,
            threads: 1,
            code_spans: true,
            chunk_size: None,
        }
    }

    /// Reads and scores as this release's llvm-reduce does.
    ///
    /// With none, a module is read as LLVM 22 unless it was written for a later release: its
    /// bitcode says so, or 22 would refuse its syntax or strip debug info that the later one keeps.
    /// Scores compare only within a release, so read both sides of a comparison as the later one.
    pub fn release(self, release: Release) -> Self {
        Self { release: Some(release), ..self }
    }

    /// How much to keep. Printing, verifying and editing need [`Level::Full`], which takes up to
    /// twice the time and memory of the default. The score is the same.
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Reads a piece of a module, such as one function from a dump or a bug report.
    ///
    /// What it uses without defining is declared or dropped, and the score is then not exact.
    pub fn incomplete(self, incomplete: bool) -> Self {
        Self { incomplete, ..self }
    }

    /// Refuses, as [unsupported](irscore_ir::ErrorKind::Unsupported), a module that would have notes.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Reads a large module on up to this many threads; 0 means one for each core.
    ///
    /// Results and errors do not depend on it, and a small module never starts a thread.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Whether to record where each instruction and operand is written, which doubles the size of
    /// the code's IR. On by default.
    pub fn code_spans(self, code_spans: bool) -> Self {
        Self { code_spans, ..self }
    }

    /// Splits even a small module between the threads, in chunks of about this many bytes.
    /// For tests; not a stable interface.
    #[doc(hidden)]
    pub fn chunk_size(self, bytes: usize) -> Self {
        Self { chunk_size: Some(bytes), ..self }
    }

    /// Whether a release was chosen. Not a stable interface.
    #[doc(hidden)]
    pub fn has_release(&self) -> bool {
        self.release.is_some()
    }

    /// Whether a module with notes is refused. Not a stable interface.
    #[doc(hidden)]
    pub fn is_strict(&self) -> bool {
        self.strict
    }

    /// How many threads should read `bytes` of input when `worthwhile` of them would earn their
    /// start, and in chunks of what size. Not a stable interface.
    #[doc(hidden)]
    pub fn share_out(&self, bytes: usize, worthwhile: usize) -> (usize, usize) {
        /// Small chunks let the threads finish together.
        const CHUNKS_PER_THREAD: usize = 32;
        let useful = self.chunk_size.map_or(worthwhile, |_| bytes);
        let threads = match self.threads {
            // Even counting the cores is too slow for a small module.
            _ if useful < 2 => 1,
            0 => std::thread::available_parallelism().map_or(1, usize::from).min(useful),
            limit => limit.min(useful),
        };
        (threads, self.chunk_size.unwrap_or(bytes / (threads * CHUNKS_PER_THREAD)))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
