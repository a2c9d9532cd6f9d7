//! What stops a reduction or keeps it from starting, and how that is told.

use std::io;

use irscore_harness::{Error, Run, excerpt};

use super::goal::Goal;
use super::{Args, tell};
use crate::diagnostic::Failure;
use crate::escape;
use crate::output::Output;
use crate::status::Status;

/// How many of the test's last lines a message shows, and how much of each.
const SHOWN_LINES: usize = 12;
const SHOWN_WIDTH: usize = 400;

const C_VISE: &str = "C-Vise can reduce the source: https://github.com/marxin/cvise";

pub enum Halt {
    /// An interrupt, the deadline, or a file that could not be run or written.
    Run(Error),
    /// The input is no module that can be reduced.
    Module(Failure),
    /// This run shows that the test is of no use.
    Test(Problem, Box<Run>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Problem {
    NotInteresting,
    /// The file is interesting, but not its printed text.
    LostInPrinting,
    /// The same for bitcode, with no `llvm-as` to try.
    NeedsAssembler,
    AcceptsEmpty,
    CannotRead,
    /// With `--wrong-code`, the command does not print what a trivial program prints.
    DoesNotRun,
    CompilerFails,
    RunsRightly,
    /// Clang fails before it has made IR.
    FrontEnd,
    /// Clang is interesting on the source, but not on its IR.
    LostInIr,
    /// It no longer accepts the input.
    Broke,
    /// The run is that of `llvm-as`.
    NotAssembled,
}

impl Problem {
    pub fn shown_by(self, run: Run) -> Halt {
        Halt::Test(self, Box::new(run))
    }

    fn status(self) -> Status {
        match self {
            Self::Broke | Self::NeedsAssembler | Self::NotAssembled => Status::Trouble,
            _ => Status::False,
        }
    }

    /// The message, and what to do about it.
    fn describe(self, file: &str, run: &Run, goal: &Goal) -> (String, Option<&'static str>) {
        let gave = format!("the test gave {}, and not {goal}", run.ending);
        let lost = format!("{file} is interesting, but not once it is printed again: {gave}");
        match self {
            Self::NotInteresting => (format!("{file} is not interesting: {gave}"), None),
            Self::LostInPrinting => (lost, None),
            Self::NeedsAssembler => {
                (lost, Some("If the test needs bitcode, name an llvm-as with --assembler."))
            }
            Self::AcceptsEmpty => (
                format!("an empty module is interesting too: the test gave {}", run.ending),
                Some("Check its options, and that it reads the file that it is given."),
            ),
            Self::CannotRead => (
                format!("the command cannot read {file}"),
                Some("If that is the bug, say what to look for with --expect."),
            ),
            Self::DoesNotRun => (
                format!(
                    "the command gave {} on a program that prints 'ok', and not that output",
                    run.ending
                ),
                Some(
                    "It must compile and run its file, and write nothing else to standard output.",
                ),
            ),
            Self::CompilerFails => (
                format!("the compiler fails on {file}: the command gave {}", run.ending),
                Some("To reduce that failure, leave out --wrong-code."),
            ),
            Self::RunsRightly => {
                (format!("{file} runs as it should: the command gave {}", run.ending), None)
            }
            Self::FrontEnd => {
                (format!("clang's front end fails on {file}, so there is no IR"), Some(C_VISE))
            }
            Self::LostInIr => (format!("{file} is interesting, but its IR is not"), Some(C_VISE)),
            Self::Broke => (
                format!("even the input is no longer interesting: {gave}"),
                Some("The best result so far is kept. Mend the test, and reduce that result."),
            ),
            Self::NotAssembled => (
                format!("the assembler gave {}", run.ending),
                Some("Name an llvm-as of the test's release with --assembler."),
            ),
        }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Run(error)
    }
}

impl Args {
    pub(super) fn explain(&self, halt: Halt, goal: &Goal, out: &mut Output) -> io::Result<()> {
        match halt {
            Halt::Run(Error::Interrupted) => out.raise(Status::Interrupted),
            Halt::Run(Error::OutOfTime) => {
                out.caution("--max-time has passed, so this is the best so far")?;
            }
            Halt::Run(Error::Io(path, error)) => out.fail(&path, &error.into(), self.format())?,
            Halt::Module(failure) => out.fail(&self.file, &failure, self.format())?,
            Halt::Test(problem, run) => {
                let (message, advice) = problem.describe(&escape::path(&self.file), &run, goal);
                out.raise(problem.status());
                out.complain(message)?;
                show_output(&run);
                advice.into_iter().for_each(tell);
            }
        }
        Ok(())
    }
}

fn show_output(run: &Run) {
    let output = run.output();
    let lines = excerpt(&output, SHOWN_LINES, 0);
    tell(if lines.is_empty() { "It printed nothing." } else { "It printed:" });
    for line in lines {
        tell(format_args!("  {}", shorten(line)));
    }
}

/// A line of a tool's, fit for the terminal.
pub fn shorten(line: &str) -> String {
    escape::source(&line.as_bytes()[..line.floor_char_boundary(SHOWN_WIDTH)]).into()
}
