//! `--wrong-code`: telling a program that runs wrongly from a compiler that fails.
//!
//! The command both compiles and runs, so its output and its ending may be those of either. But no
//! candidate writes to standard error, and a few first runs show how the command behaves.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use irscore::run::{Limits, Run as Expected};
use irscore::{Level, Options, Release};
use irscore_harness::{Ending, Failure, Kind, Run};

use super::halt::{Halt, Problem};
use super::judge::Judge;

/// A program that every compiler gets right, with what it prints and its status.
const PROBE: &str = r#"
@text = constant [3 x i8] c"ok\00"
declare i32 @puts(ptr)
define i32 @main() {
  %printed = call i32 @puts(ptr @text)
  ret i32 42
}
"#;
const PROBE_OUTPUT: &[u8] = b"ok\n";
const PROBE_ENDING: Ending = Ending::Code(42);

/// What a shell reports after `SIGILL`, `SIGSEGV` and the signals between them.
const CRASHES: RangeInclusive<u32> = 132..=139;

#[derive(Clone)]
pub struct WrongCode {
    pub llvm: Release,
    /// Whether the command ends as the program does.
    pub passes_status: bool,
    /// The lines that it writes to standard error when all goes well.
    usual_lines: HashSet<Vec<u8>>,
    /// What it does with a file that cannot be compiled.
    refusal: Run,
    /// How the input ends, if it is compiled to crash or to hang. No other such ending counts.
    abnormal_ending: Option<Ending>,
}

impl WrongCode {
    /// Learns how the command behaves, and how it runs `file`, of which `text` is the module.
    pub fn learn(judge: &Judge, file: &[u8], text: &[u8], llvm: Release) -> Result<Self, Halt> {
        let target =
            text.split_inclusive(|&it| it == b'\n').filter(|it| it.starts_with(b"target "));
        let probe = judge.run(&target.chain([PROBE.as_bytes()]).collect::<Vec<_>>().concat())?;
        if probe.stdout != PROBE_OUTPUT {
            return Err(Problem::DoesNotRun.shown_by(probe));
        }
        let mut learned = Self {
            llvm,
            passes_status: probe.ending == PROBE_ENDING,
            usual_lines: lines(&probe.stderr).map(Vec::from).collect(),
            refusal: judge.run_file(b"This is no module.\n")?,
            abnormal_ending: None,
        };
        let run = judge.run_file(file)?;
        if learned.is_abnormal(&run) {
            let is_crash = !matches!(run.ending, Ending::Code(..128));
            if !is_crash || learned.names_compiler(text, &run) {
                return Err(Problem::CompilerFails.shown_by(run));
            }
            learned.abnormal_ending = Some(run.ending);
        }
        if learned.is_shown_by(text, &run) {
            Ok(learned)
        } else {
            Err(Problem::RunsRightly.shown_by(run))
        }
    }

    /// Whether `run` shows that the program `text` was compiled, and wrongly.
    pub fn is_shown_by(&self, text: &[u8], run: &Run) -> bool {
        if self.is_abnormal(run)
            && (self.abnormal_ending != Some(run.ending) || self.names_compiler(text, run))
        {
            return false;
        }
        let Some(expected) = interpret(text, self.llvm) else { return false };
        let Ok(ending) = expected.ending else { return false };
        match status(run.ending) {
            Some(_) if !self.passes_status => expected.rules_out(&run.stdout, ending.status()),
            Some(status) => expected.rules_out(&run.stdout, status),
            None => true,
        }
    }

    /// Whether `run` may be anything else than a program that came to its end.
    fn is_abnormal(&self, run: &Run) -> bool {
        let Ending::Code(code) = run.ending else { return true };
        let complains = lines(&run.stderr).any(|line| !self.usual_lines.contains(line));
        // A command may hide its messages, or send them to standard output.
        let is_like_refusal = run.ending == self.refusal.ending
            && self.refusal.stderr.is_empty()
            && (run.stdout == self.refusal.stdout || self.names_compiler(b"", run));
        CRASHES.contains(&code)
            || is_like_refusal
            || complains && (run.stdout.is_empty() || code >= 128)
    }

    /// Whether `run` has a report that only a compiler or a linker makes.
    fn names_compiler(&self, text: &[u8], run: &Run) -> bool {
        // Standard output is the program's, unless the command sends its messages there.
        let stdout = if self.refusal.stdout.is_empty() { Vec::new() } else { run.stdout.clone() };
        Failure::of(&Run { stdout, ..run.clone() }).is_some_and(|failure| match failure.kind() {
            _ if failure.is_in_pass() => true,
            Some(Kind::Assertion) => memchr::memmem::find(text, b"@__assert").is_none(),
            kind => kind.is_some_and(|it| it != Kind::LastWords),
        })
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&it| it == b'\n').filter(|line| !line.is_empty())
}

/// The status that a shell would report.
pub fn status(ending: Ending) -> Option<u8> {
    match ending {
        Ending::Code(code) => Some(code as u8),
        Ending::Signal(signal) => Some((128 + signal) as u8),
        Ending::TimedOut => None,
    }
}

/// What the program `text` must do, if it can be read.
pub fn interpret(text: &[u8], llvm: Release) -> Option<Expected> {
    let module = irscore::parse(text, &Options::new().level(Level::Full).release(llvm)).ok()?;
    irscore::run(&module, Limits::default()).ok()
}
