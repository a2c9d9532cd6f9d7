//! `irscore reduce`: the smallest module that a test still finds interesting.

mod bitcode;
mod bug_report;
mod command;
mod files;
mod goal;
mod halt;
mod judge;
mod keeper;
mod program;
mod session;
mod signals;
mod start;
mod stats;
mod summary;
mod wrong_code;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use irscore::reduce::{Outcome, Pass};
use irscore_harness::{Command, Error, Runner, is_source};
use regex_lite::Regex;

use crate::escape;
use crate::input::{self, Input};
use crate::output::{Format, Output};
use crate::status::{Status, Stop};
use crate::work::Reading;
use bitcode::Assembler;
use files::Files;
use goal::Goal;
use halt::Halt;
use judge::Judge;
use keeper::Keeper;
use session::Session;
use start::{ReleaseHint, Start, Starter};
use stats::Stats;

const EXAMPLES: &str = "\
Examples:
  irscore reduce crash.ll -- llc -O2             While llc fails in the same way
  irscore reduce a.bc --test ./interesting.sh    With a script for llvm-reduce
  irscore reduce a.ll --expect psadbw -- llc -o -
  irscore reduce prog.ll --wrong-code -- ./compile-and-run
  irscore reduce slow.ll --hang --timeout 5 -- opt -O2 -disable-output
  irscore reduce a.c --reduce-command --report bug.md -- clang -O2 -c

The best so far is always in the output file, so it is safe to stop at any time.";

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Summary {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("llvm", |it| it.help("The release of the test's tools [default: asked of them, or found by trying]").hide_default_value(true)))]
// A module that does not verify is always refused.
#[command(mut_arg("verify", |it| it.hide(true)))]
pub struct Args {
    /// A module as text or bitcode, or - for standard input
    #[arg(required_unless_present = "list_passes", default_value = "-", hide_default_value = true)]
    file: PathBuf,

    /// Reduce while this fails as it does on FILE; {} is the candidate, else that goes last
    #[arg(last = true, required_unless_present_any = ["test", "list_passes"], conflicts_with = "test")]
    command: Vec<OsString>,

    /// Reduce while this program exits 0; it is given the candidate's path
    #[arg(long)]
    test: Option<PathBuf>,

    /// Pass this to TEST, before the candidate's path
    #[arg(long, value_name = "ARGUMENT", allow_hyphen_values = true, conflicts_with = "command")]
    test_arg: Vec<OsString>,

    /// Reduce while COMMAND's output matches, whatever its exit code
    #[arg(long, value_name = "REGEX", value_parser = pattern, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["test", "hang"])]
    expect: Option<Regex>,

    /// Reduce while the test runs out of time
    #[arg(long, requires = "timeout")]
    hang: bool,

    /// Reduce while COMMAND, which compiles and runs the program, gets it wrong
    #[arg(long, conflicts_with_all = ["test", "expect", "hang"])]
    wrong_code: bool,

    /// Try only programs that 'irscore run' finds defined
    #[arg(long)]
    defined: bool,

    /// Shrink COMMAND too; FILE may then be a C or C++ source for clang
    #[arg(long, conflicts_with = "test")]
    reduce_command: bool,

    /// Write what a bug report needs, in Markdown
    #[arg(long, value_name = "OUT.md")]
    report: Option<PathBuf>,

    /// Where to keep the result, as text unless it ends in .bc [default: reduced.ll]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Write the result as bitcode
    #[arg(long)]
    output_bitcode: bool,

    /// The llvm-as that makes bitcode [default: beside COMMAND's tool, or on the path]
    #[arg(long, value_name = "PROGRAM")]
    assembler: Option<PathBuf>,

    /// Keep the result in FILE itself, and the original beside it
    #[arg(long, conflicts_with = "output")]
    in_place: bool,

    /// Run up to N tests at once
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: u16,

    /// Stop a run of the test after this long [default: 10 times the first, plus 3]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,

    /// Stop with the best so far after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    max_time: Option<Duration>,

    /// Run only these passes
    #[arg(long, value_name = "PASS,...", value_delimiter = ',', value_parser = pass(), hide_possible_values = true)]
    passes: Vec<Pass>,

    /// Leave these passes out
    #[arg(long, value_name = "PASS,...", value_delimiter = ',', value_parser = pass(), hide_possible_values = true)]
    skip_passes: Vec<Pass>,

    /// List the passes, and do nothing else
    #[arg(long)]
    list_passes: bool,

    /// After the summary, show what each pass has cost and gained
    #[arg(long)]
    stats: bool,

    /// Append a row to this file for each better result, as 'track' does
    #[arg(long)]
    log: Option<PathBuf>,

    /// Draw the score over the runs
    #[arg(long, value_name = "OUT.svg")]
    plot: Option<PathBuf>,

    /// How to print the summary
    #[arg(long, value_enum, default_value_t)]
    format: Summary,

    #[command(flatten)]
    reading: Reading,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    time.filter(|it| !it.is_zero()).ok_or("expected a number of seconds above zero")
}

/// As in grep, `^` and `$` match at each line.
fn pattern(text: &str) -> Result<Regex, regex_lite::Error> {
    regex_lite::RegexBuilder::new(text).multi_line(true).build()
}

fn pass() -> impl TypedValueParser<Value = Pass> {
    PossibleValuesParser::new(Pass::ALL.iter().map(|pass| pass.name())).try_map(|name| {
        Pass::ALL.iter().copied().find(|it| it.name() == name).ok_or("no such pass")
    })
}

/// A line for the user that is no part of the summary. If nobody reads it, no harm is done.
fn tell(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        if self.list_passes {
            return Ok(Pass::ALL
                .iter()
                .try_for_each(|it| writeln!(out, "{it:12} {}", it.summary()))?);
        }
        let mut source = match Input::new(&self.file).read_some() {
            Ok(source) => source,
            Err(failure) => return Ok(out.fail(&self.file, &failure, self.format())?),
        };
        let (command, began) = (self.command()?, Instant::now());
        let assembler = Assembler::find(self.assembler.as_deref(), command.tool().as_ref());
        let files = self.files(&source, &command, assembler.as_ref())?;
        let interrupted = signals::interrupt_flag()?;
        if files.result.file().is_some() {
            signals::enforce(interrupted.clone());
        }
        let runner = Runner { timeout: self.timeout, interrupted, ..Runner::default() };
        let mut judge = Judge::new(runner, command, self.goal(), session::progress_line());

        let (start, keeper) = match self.start(&mut source, &mut judge, files, assembler) {
            Ok(started) => started,
            Err(halt) => {
                judge.bar.finish_and_clear();
                return Ok(self.explain(halt, &judge.goal, out)?);
            }
        };
        judge.runner.deadline = self.max_time.and_then(|it| began.checked_add(it));
        let mut session = Session { args: &self, judge, keeper, start, stats: Stats::default() };
        session.judge.bar.suspend(|| session.introduce(self.reading.llvm.is_some()));

        let ending = session.reduce();
        let program = session.examine();
        session.judge.bar.finish_and_clear();
        match ending {
            Ok(Outcome::Flaky) => out.caution(
                "the test is flaky: it accepted this result once, but not when it was asked again",
            )?,
            Ok(_) => {}
            // The file may lack the last result, which a summary would speak of.
            Err(halt @ Halt::Run(Error::Io(..)))
                if session.keeper.files.result.file().is_some() =>
            {
                return Ok(self.explain(halt, &session.judge.goal, out)?);
            }
            Err(halt) => self.explain(halt, &session.judge.goal, out)?,
        }
        if let Some(to) =
            session.keeper.files.report.take().filter(|_| out.status() != Status::Trouble)
        {
            match session.bug_report(&to, &program) {
                Ok(report) => to.deliver(&report, out)?,
                Err(halt) => self.explain(halt, &session.judge.goal, out)?,
            }
        }
        Ok(session.summarize(&source, &program, began.elapsed(), out)?)
    }

    /// Makes the first runs and, if they go well, writes the first result. A source becomes its IR.
    fn start(
        &self,
        source: &mut Vec<u8>,
        judge: &mut Judge,
        files: Files,
        assembler: Option<Assembler>,
    ) -> Result<(Start, Keeper), Halt> {
        if is_source(&self.file) {
            *source = command::emit_ir(&self.file, judge)?;
        }
        let tool = judge.command.tool().or_else(|| files.assembler.as_ref()?.tool());
        let hint = match self.reading.llvm {
            Some(release) => ReleaseHint::Chosen(release),
            None => ReleaseHint::ask(tool.as_ref(), judge)?,
        };
        let assembler = assembler.as_ref();
        let start =
            Starter { args: self, judge, hint, assembler, is_confirmed: false }.start(source)?;
        let options = irscore::Options::new().threads(self.reading.threads).release(start.llvm);
        Ok((start, Keeper::new(files, options, judge)?))
    }

    fn format(&self) -> Format {
        if self.format == Summary::Json { Format::Json } else { Format::Text }
    }

    fn command(&self) -> Result<Command, Stop> {
        let command = match &self.test {
            Some(test) => Command::script(test, &self.test_arg),
            None => Command::new(&self.command[0], &self.command[1..]),
        };
        if !is_source(&self.file) {
            return Ok(command);
        } else if self.wrong_code {
            let advice = "--wrong-code needs IR; make it with 'clang -S -emit-llvm'";
            return Err(Stop::Usage(advice.into()));
        } else if !self.reduce_command || !command.own_tool().is_some_and(|it| it.is_clang()) {
            return Err(Stop::Usage(format!(
                "{} is a source and not IR; give --reduce-command, with clang as the command",
                escape::path(&self.file)
            )));
        }
        // A command that is pasted from a build names the source itself.
        Ok(command.with_candidate_for(|it| input::is_same_file(it, &self.file)))
    }

    fn goal(&self) -> Goal {
        match &self.expect {
            Some(pattern) => Goal::Output(pattern.clone()),
            None if self.wrong_code => Goal::AnyWrongCode,
            None if self.hang => Goal::Hang,
            None if self.test.is_some() => Goal::Success,
            None => Goal::AnyFailure,
        }
    }
}
