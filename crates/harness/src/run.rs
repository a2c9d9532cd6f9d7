//! Runs a command on a candidate, in a temporary folder of its own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, io};

use subprocess::{Communicator, Exec, Redirection};

use crate::Command;
use crate::family::Family;

/// How soon an interrupt or a deadline is noticed.
const POLL: Duration = Duration::from_millis(20);

/// A test that prints more is stopped before it fills the memory, as if it had run out of time.
const MAX_OUTPUT: usize = 256 << 20;

/// Why a run has no verdict.
#[derive(Debug)]
pub enum Error {
    /// The runner's flag was set, or the run's own.
    Interrupted,
    /// The runner's deadline has passed.
    OutOfTime,
    /// This file could not be run or written.
    Io(PathBuf, io::Error),
}

impl Error {
    /// Makes an error about `path` of an I/O error.
    pub fn about(path: impl AsRef<Path>) -> impl Fn(io::Error) -> Self {
        move |error| Self::Io(path.as_ref().into(), error)
    }
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It exited with this code.
    Code(u32),
    /// This signal killed it.
    Signal(i32),
    /// It took too long, or printed too much.
    TimedOut,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "exit code {code}"),
            Self::Signal(signal) => write!(f, "signal {signal}"),
            Self::TimedOut => f.write_str("running out of time"),
        }
    }
}

/// One run of a command. What it printed is without the name of its temporary folder.
#[derive(Clone, Debug)]
pub struct Run {
    /// How it ended.
    pub ending: Ending,
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// Its standard error.
    pub stderr: Vec<u8>,
    /// How long it took.
    pub time: Duration,
}

impl Run {
    /// Whether it exited with 0.
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Code(0)
    }

    /// Its standard output, and then its standard error from a new line.
    pub fn output(&self) -> String {
        let is_open = self.stdout.last().is_some_and(|&it| it != b'\n') && !self.stderr.is_empty();
        let [stdout, stderr] = [&self.stdout, &self.stderr].map(|it| String::from_utf8_lossy(it));
        [stdout, stderr].join(if is_open { "\n" } else { "" })
    }
}

/// The limits that all runs share.
///
/// The first run changes the whole process: it turns off core dumps, handles `SIGCHLD` and, on
/// Linux, adopts the processes that tests leave behind.
#[derive(Clone, Debug, Default)]
pub struct Runner {
    /// A run that takes longer ends as [`Ending::TimedOut`].
    pub timeout: Option<Duration>,
    /// From then on, runs end in [`Error::OutOfTime`].
    pub deadline: Option<Instant>,
    /// Once this is set, runs end in [`Error::Interrupted`].
    pub interrupted: Arc<AtomicBool>,
    /// Whether LLVM may look up the symbols of its backtraces, which takes it long.
    pub symbolizes: bool,
}

impl Runner {
    /// Saves `candidate` as `name` in a new folder, and runs `command` on it. That folder is its
    /// `TMPDIR` too, and takes the files that clang, `opt` and `llc` write. It is then removed, and
    /// all that the command started is ended.
    ///
    /// # Errors
    ///
    /// After an interrupt or the deadline, or if the command cannot be started.
    pub fn run(&self, command: &Command, name: &str, candidate: &[u8]) -> Result<Run, Error> {
        self.run_unless(&AtomicBool::new(false), command, name, candidate)
    }

    /// As [`Runner::run`], but `cancelled` interrupts this one run.
    ///
    /// # Errors
    ///
    /// As for [`Runner::run`].
    pub fn run_unless(
        &self,
        cancelled: &AtomicBool,
        command: &Command,
        name: &str,
        candidate: &[u8],
    ) -> Result<Run, Error> {
        self.poll()?;
        let temporary = Error::about(std::env::temp_dir());
        let folder = tempfile::Builder::new().prefix("irscore-").tempdir().map_err(&temporary)?;
        let path = folder.path().join(name);
        fs::write(&path, candidate).map_err(&temporary)?;

        let mut exec =
            self.exec(&command.writing_to(folder.path()), &path).env("TMPDIR", folder.path());
        if command.reads_stdin() {
            exec = exec.stdin(File::open(&path).map_err(&temporary)?);
        }
        let mut run = self.watch(exec, command, folder.path(), cancelled)?;
        let prefix = folder.path().join("");
        for stream in [&mut run.stdout, &mut run.stderr] {
            *stream = without(stream, prefix.as_os_str().as_encoded_bytes());
        }
        Ok(run)
    }

    /// Checks that runs may go on.
    ///
    /// # Errors
    ///
    /// After an interrupt or the deadline.
    pub fn poll(&self) -> Result<(), Error> {
        match self.deadline {
            _ if self.interrupted.load(Ordering::Relaxed) => Err(Error::Interrupted),
            Some(deadline) if Instant::now() > deadline => Err(Error::OutOfTime),
            _ => Ok(()),
        }
    }

    fn exec(&self, command: &Command, path: &Path) -> Exec {
        let words = command.words_for(path);
        // Unlike a file, a pipe loses nothing to a test's `> /dev/stderr`.
        Exec::cmd(&words[0])
            .args(&words[1..])
            .stdin(Redirection::Null)
            .stdout(Redirection::Pipe)
            .stderr(Redirection::Pipe)
            .env_extend([("LLVM_DISABLE_CRASH_REPORT", "1"), ("RUSTC_ICE", "0")])
            .env_extend((!self.symbolizes).then_some(("LLVM_DISABLE_SYMBOLIZATION", "1")))
    }

    fn watch(
        &self,
        exec: Exec,
        command: &Command,
        folder: &Path,
        cancelled: &AtomicBool,
    ) -> Result<Run, Error> {
        let (start, trouble) = (Instant::now(), Error::about(&command.program));
        let mut family = Family::start(exec, folder).map_err(&trouble)?;
        let mut pipes = Pipes::new(family.job.communicate().map_err(&trouble)?);
        let ending = loop {
            let wait = if pipes.is_open { Duration::ZERO } else { POLL };
            let status = family.job.wait_timeout(wait).map_err(&trouble)?;
            // This comes second, so that the last words of a process that has ended are heard.
            pipes.read().map_err(&trouble)?;
            self.poll()?;
            if let Some(status) = status {
                let code = Ending::Code(status.code().unwrap_or(1));
                break status.signal().map_or(code, Ending::Signal);
            } else if cancelled.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            } else if pipes.is_full() || self.timeout.is_some_and(|it| start.elapsed() > it) {
                break Ending::TimedOut;
            }
        };
        let time = start.elapsed();
        drop(family);
        pipes.read().map_err(&trouble)?;
        Ok(Run { ending, stdout: pipes.stdout, stderr: pipes.stderr, time })
    }
}

/// The two streams of a process, and what has come of them.
struct Pipes {
    ends: Communicator,
    is_open: bool,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl Pipes {
    /// The most that one call reads, so that a flood cannot hold up the checks between calls.
    const MAX_READ: usize = 4 << 20;

    fn new(ends: Communicator) -> Self {
        let ends = ends.limit_time(POLL).limit_size(Self::MAX_READ);
        Self { ends, is_open: true, stdout: Vec::new(), stderr: Vec::new() }
    }

    /// Reads until both streams end, or for a moment.
    fn read(&mut self) -> io::Result<()> {
        let before = self.len();
        match self.ends.read_to(&mut self.stdout, &mut self.stderr) {
            Ok(()) => self.is_open = self.len() - before >= Self::MAX_READ,
            Err(error) if error.kind() == io::ErrorKind::TimedOut => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn len(&self) -> usize {
        self.stdout.len() + self.stderr.len()
    }

    fn is_full(&self) -> bool {
        self.len() > MAX_OUTPUT
    }
}

fn without(bytes: &[u8], piece: &[u8]) -> Vec<u8> {
    let (mut kept, mut from) = (Vec::with_capacity(bytes.len()), 0);
    for at in memchr::memmem::find_iter(bytes, piece) {
        kept.extend_from_slice(&bytes[from..at]);
        from = at + piece.len();
    }
    kept.extend_from_slice(&bytes[from..]);
    kept
}
