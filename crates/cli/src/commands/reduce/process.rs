//! Runs the test on a candidate.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use subprocess::{Exec, Job, Redirection};

/// How soon an interrupt or a deadline is noticed.
const POLL: Duration = Duration::from_millis(20);

/// A test that prints more is stopped before it fills the disk, as if it had run out of time.
const MAX_OUTPUT: u64 = 256 << 20;

/// What ends a reduction early.
#[derive(Debug)]
pub enum Halt {
    Interrupted,
    OutOfTime,
    /// This file could not be run or written.
    Io(PathBuf, io::Error),
}

impl Halt {
    pub fn about(path: impl AsRef<Path>) -> impl Fn(io::Error) -> Self {
        move |error| Self::Io(path.as_ref().into(), error)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Code(u32),
    Signal(i32),
    TimedOut,
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "exit code {code}"),
            Self::Signal(signal) => write!(f, "signal {signal}"),
            Self::TimedOut => f.write_str("running out of time"),
        }
    }
}

/// One run of the test.
pub struct Run {
    pub ending: Ending,
    /// Both of its streams, without the name of its temporary folder.
    pub output: String,
    pub time: Duration,
}

pub struct Runner {
    /// The program, and then its arguments.
    pub words: Vec<OsString>,
    /// Whether a `{}` in one of those stands for the candidate.
    pub fills_in: bool,
    /// Whether crashes need no names in their backtraces, which take LLVM long to find.
    pub skips_symbols: bool,
    pub timeout: Option<Duration>,
    pub deadline: Option<Instant>,
    pub interrupted: Arc<AtomicBool>,
}

impl Runner {
    /// The command line for the candidate at `path`, which goes last unless `{}` says where.
    pub fn words_for(&self, path: &OsStr) -> Vec<OsString> {
        let pieces = |word: &OsString| {
            Some(
                word.to_str()
                    .filter(|_| self.fills_in)?
                    .split("{}")
                    .map(OsString::from)
                    .collect::<Vec<_>>(),
            )
        };
        let filled =
            self.words.iter().map(|word| pieces(word).map_or(word.clone(), |it| it.join(path)));
        let mut words: Vec<_> = filled.collect();
        words.extend((words == self.words).then(|| path.into()));
        words
    }

    /// Saves `candidate` as `name` in a folder of its own, and runs the test on it.
    pub fn run(&self, candidate: &[u8], name: &OsStr) -> Result<Run, Halt> {
        self.check_halt()?;
        let temporary = Halt::about(std::env::temp_dir());
        let folder = tempfile::Builder::new().prefix("irscore-").tempdir().map_err(&temporary)?;
        let path = folder.path().join(name);
        fs::write(&path, candidate).map_err(&temporary)?;
        let mut said = tempfile::tempfile().map_err(&temporary)?;

        let words = self.words_for(path.as_os_str());
        let mut command = Exec::cmd(&words[0]).args(&words[1..]).stdin(Redirection::Null);
        command = command.stdout(said.try_clone().map_err(&temporary)?).stderr(Redirection::Merge);
        if self.skips_symbols {
            command = command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        }
        #[cfg(unix)]
        let command = subprocess::ExecExt::setpgid(command);
        let start = Instant::now();
        let job = command.start().map_err(Halt::about(&words[0]))?;
        let ending = self.wait(&job, start, &said);
        if !matches!(ending, Ok(Ending::Code(_) | Ending::Signal(_))) {
            kill_group(&job);
        }
        let (ending, time, mut output) = (ending?, start.elapsed(), Vec::new());
        said.rewind()
            .and_then(|()| said.take(MAX_OUTPUT).read_to_end(&mut output))
            .map_err(&temporary)?;
        let output = String::from_utf8_lossy(&output);
        let output = output.replace(&*folder.path().join("").to_string_lossy(), "");
        Ok(Run { ending, output, time })
    }

    fn wait(&self, job: &Job, start: Instant, said: &File) -> Result<Ending, Halt> {
        loop {
            let status = job.wait_timeout(POLL).map_err(Halt::about(&self.words[0]))?;
            self.check_halt()?;
            if let Some(status) = status {
                return Ok(status
                    .signal()
                    .map_or(Ending::Code(status.code().unwrap_or(1)), Ending::Signal));
            }
            let is_flooding = said.metadata().is_ok_and(|it| it.len() > MAX_OUTPUT);
            if is_flooding || self.timeout.is_some_and(|limit| start.elapsed() > limit) {
                return Ok(Ending::TimedOut);
            }
        }
    }

    fn check_halt(&self) -> Result<(), Halt> {
        match self.deadline {
            _ if self.interrupted.load(Ordering::Relaxed) => Err(Halt::Interrupted),
            Some(deadline) if Instant::now() > deadline => Err(Halt::OutOfTime),
            _ => Ok(()),
        }
    }
}

/// Ends a test and all that it has started. It may have ended by itself meanwhile.
fn kill_group(job: &Job) {
    #[cfg(unix)]
    let _ = subprocess::JobExt::send_signal_group(job, signal_hook::consts::SIGKILL);
    _ = job.kill();
}
