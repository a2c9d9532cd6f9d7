//! What a run comes to.

use std::fmt;

use irscore_ir::{Form, Instruction, Location, Module};

/// What a program printed, and how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// Its standard output, up to the fault if there is one.
    pub stdout: Vec<u8>,
    /// How it ends, if that and its output are its only possible behaviour.
    pub ending: Result<Ending, Fault>,
    /// The instructions that were run. One that handles many lanes or bytes counts as several.
    pub steps: u64,
    /// The most bytes of memory that it needed at once.
    pub memory: u64,
}

impl Run {
    /// Whether the program, once compiled, is wrong to print `stdout` and end with `status`, which
    /// is as a shell reports it. A program that is not defined is never wrong.
    pub fn rules_out(&self, stdout: &[u8], status: u8) -> bool {
        match self.ending {
            Ok(ending @ Ending::Abort) => {
                status != ending.status() || !self.stdout.starts_with(stdout)
            }
            Ok(ending) => status != ending.status() || stdout != self.stdout,
            Err(_) => false,
        }
    }
}

/// How a program with defined behaviour ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// `main` returns this status, or `exit` is called with it.
    Exit(u8),
    /// It calls `abort`, or fails an `assert`. A real run may then lose the end of its output.
    Abort,
}

impl Ending {
    /// The status that a shell reports, which for an abort is 134.
    pub fn status(self) -> u8 {
        match self {
            Self::Exit(status) => status,
            Self::Abort => 134,
        }
    }
}

/// Why a run gives no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// The behaviour is undefined, or depends on a choice that LLVM may make freely.
    Undefined,
    /// The program does something that the interpreter cannot run.
    Unsupported,
    /// It passes the limit on steps, on memory or on the depth of calls.
    Limit,
}

/// What stopped a run, and where. It displays as `line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// Whose fault it is.
    pub kind: FaultKind,
    /// The cause.
    pub message: String,
    /// The instruction that was being run, and then the innermost calls that led to it.
    pub backtrace: Vec<Position>,
    /// If it was a value that is not known, the first instruction that gave one.
    pub origin: Option<Position>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.backtrace.first() {
            Some(position) => write!(f, "{position}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Fault {}

/// Where an instruction is. It displays as `line:column`, or else by its function and its index.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The name of its function.
    pub function: String,
    /// Its index in that function.
    pub instruction: usize,
    /// Its place in the text, if the module was read from text with code spans.
    pub location: Option<Location>,
}

impl Position {
    pub(crate) fn of(instruction: Instruction<'_>, module: &Module<'_>) -> Self {
        let span =
            Some(instruction.span()).filter(|it| module.form() == Form::Text && !it.is_empty());
        Self {
            function: instruction.function().name().to_string(),
            instruction: instruction.index(),
            location: span.map(|span| Location::of(span, module.source())),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location {
            Some(location) => location.fmt(f),
            None => write!(f, "instruction {} of '@{}'", self.instruction + 1, self.function),
        }
    }
}
