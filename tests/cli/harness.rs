//! Runs the built command, in the checkout or in a scratch directory.

use std::fmt;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The command, to be run at the top of the checkout. `arguments` is split at spaces.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_irscore"));
    command.args(arguments.split_whitespace()).current_dir(root());
    for variable in ["IRSCORE_LLVM", "IRSCORE_VERIFY", "CLICOLOR_FORCE", "NO_COLOR"] {
        command.env_remove(variable);
    }
    command
}

/// Runs the command at the top of the checkout.
pub fn irscore(arguments: &str) -> Run {
    Run::of(&mut command(arguments), b"")
}

/// A finished run. It displays as a transcript, for snapshots.
pub struct Run {
    line: String,
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Runs `command` to its end, with `stdin` as its input.
    pub fn of(command: &mut Command, stdin: &[u8]) -> Self {
        let words: Vec<_> = command.get_args().map(|word| word.to_string_lossy()).collect();
        let line = words.join(" ");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The command may exit without reading.
            scope.spawn(move || _ = pipe.write_all(stdin));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        let code = output.status.code().expect("no signal ended the command");
        Self { line, code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Standard output, of a run that must have succeeded in silence.
    #[track_caller]
    pub fn success(self) -> String {
        assert!(self.code == 0 && self.stderr.is_empty(), "{self}");
        self.stdout
    }

    /// Standard output as JSON Lines.
    pub fn rows(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "$ irscore {}\n{}", self.line, self.stdout)?;
        if !self.stderr.is_empty() {
            write!(f, "[stderr]\n{}", self.stderr)?;
        }
        write!(f, "[exit {}]", self.code)
    }
}

/// A scratch directory to run the command in.
pub struct Scratch(TempDir);

impl Scratch {
    /// A directory that holds these files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, contents)| scratch.write(name, contents));
        scratch
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and makes the directories above it.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = command(arguments);
        command.current_dir(self.0.path());
        command
    }

    pub fn irscore(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments), b"")
    }
}
