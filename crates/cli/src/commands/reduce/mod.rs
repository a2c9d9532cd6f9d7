//! `irscore reduce`: the smallest module that a test still finds interesting.

mod goal;
mod process;
mod report;
mod session;
mod start;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use irscore::reduce::{Outcome, Pass, Test};
use regex_lite::Regex;

use crate::escape;
use crate::input::{self, Input};
use crate::log::Appender;
use crate::output::{Format, Output, plot, words};
use crate::status::Stop;
use crate::work::Reading;
use goal::Goal;
use process::Runner;
use session::Session;

const EXAMPLES: &str = "\
Examples:
  irscore reduce crash.ll -- llc -O2             While llc fails in the same way
  irscore reduce a.bc --test ./interesting.sh    With a script for llvm-reduce
  irscore reduce a.ll --expect psadbw -- llc -o -
  irscore reduce slow.ll --hang --timeout 5 -- opt -O2 -disable-output

The best so far is always in the output file, so it is safe to stop at any time.";

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Summary {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("llvm", |it| it.help("The release of the test's tools [default: found by trying]").hide_default_value(true)))]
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

    /// Where to keep the result, as text
    #[arg(short, long, value_name = "OUT", default_value = "reduced.ll")]
    output: PathBuf,

    /// Keep the result in FILE itself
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
fn tell(line: std::fmt::Arguments<'_>) {
    _ = writeln!(io::stderr(), "{line}");
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        if self.list_passes {
            return Ok(Pass::ALL
                .iter()
                .try_for_each(|it| writeln!(out, "{it:12} {}", it.summary()))?);
        }
        self.check_paths()?;
        let input = Input::new(&self.file);
        let source = match input.read().and_then(|it| input.check_pipe(&it).map(|()| it)) {
            Ok(source) => source,
            Err(failure) => return Ok(out.fail(&self.file, &failure, self.format())?),
        };
        let mut session = match self.session() {
            Ok(session) => session,
            Err(halt) => return Ok(self.halt(halt, out)?),
        };
        let is_chosen = out.was_given("--llvm")
            || std::env::var_os("IRSCORE_LLVM").is_some_and(|it| !it.is_empty());
        let releases =
            if is_chosen { vec![self.reading.llvm] } else { start::likely_releases(&source) };
        let (mut reducer, llvm) = match self.begin(&source, &releases, &mut session) {
            Ok(begun) => begun,
            Err(refusal) => {
                session.bar.finish_and_clear();
                return Ok(self.refuse(refusal, &session, out)?);
            }
        };
        session.bar.suspend(|| {
            if !is_chosen {
                tell(format_args!(
                    "Reducing as {}; --llvm chooses another release.",
                    words::release_title(llvm.name())
                ));
            }
            if self.learns_failure() {
                tell(format_args!("Keeping {}", session.goal));
            }
        });
        session.options = session.options.clone().release(llvm);
        session.runner.deadline = self.max_time.and_then(|it| session.start.checked_add(it));
        reducer.retain_passes(|it| {
            (self.passes.is_empty() || self.passes.contains(&it)) && !self.skip_passes.contains(&it)
        });

        let ending = session.keep(reducer.best()).and_then(|()| reducer.run(&mut session));
        session.bar.finish_and_clear();
        match ending {
            Ok(Outcome::Flaky) => out.caution("the test is flaky: it turned down a result that it had taken, so this is the last that held")?,
            Ok(_) => {}
            Err(halt @ process::Halt::Io(..)) => return Ok(self.halt(halt, out)?),
            Err(halt) => self.halt(halt, out)?,
        }
        Ok(self.summarize([&source, reducer.best()], llvm, &session, out)?)
    }

    fn format(&self) -> Format {
        if self.format == Summary::Json { Format::Json } else { Format::Text }
    }

    /// Whether the first run of a command says what is interesting.
    fn learns_failure(&self) -> bool {
        self.test.is_none() && self.expect.is_none() && !self.hang
    }

    fn destination(&self) -> &Path {
        if self.in_place { &self.file } else { &self.output }
    }

    /// No file may be written over another that the run needs.
    fn check_paths(&self) -> Result<(), Stop> {
        self.plot.as_deref().map_or(Ok(()), plot::check_path)?;
        let is_stream = |path: &Path| path.as_os_str() == "-";
        if self.log.iter().chain(&self.plot).any(|it| is_stream(it))
            || self.in_place && is_stream(&self.file)
        {
            return Err(Stop::Usage("--log, --plot and --in-place take files, not '-'".into()));
        }
        let output = (!self.in_place).then_some(&self.output);
        let files =
            [Some(&self.file), self.test.as_ref(), output, self.log.as_ref(), self.plot.as_ref()];
        let files: Vec<_> = files.into_iter().flatten().filter(|it| !is_stream(it)).collect();
        for (position, &path) in files.iter().enumerate() {
            if files[..position]
                .iter()
                .any(|&other| other == path || input::is_same_file(other, path))
            {
                let path = escape::path(path);
                return Err(Stop::Usage(format!(
                    "{path} would be written over; choose another with -o, or use --in-place"
                )));
            }
        }
        Ok(())
    }

    fn session(&self) -> Result<Session<'_>, process::Halt> {
        let interrupted = Arc::default();
        for &signal in signal_hook::consts::TERM_SIGNALS {
            signal_hook::flag::register(signal, Arc::clone(&interrupted))
                .map_err(process::Halt::about("irscore"))?;
        }
        // As under llvm-reduce, a bare name is a file in this folder before it is one on the path.
        let script = self.test.as_ref().map(|it| {
            if it.parent() == Some("".as_ref()) && it.is_file() {
                Path::new(".").join(it)
            } else {
                it.clone()
            }
        });
        let words = script
            .map(OsString::from)
            .into_iter()
            .chain(self.test_arg.clone())
            .chain(self.command.clone());
        let open =
            |path| Appender::open(path).map(|log| (path, log)).map_err(process::Halt::about(path));
        Ok(Session {
            runner: Runner {
                words: words.collect(),
                fills_in: self.test.is_none(),
                skips_symbols: self.learns_failure(),
                timeout: self.timeout,
                deadline: None,
                interrupted,
            },
            goal: match &self.expect {
                Some(pattern) => Goal::Output(pattern.clone()),
                None if self.hang => Goal::Hang,
                None => Goal::Success,
            },
            jobs: self.jobs.into(),
            options: irscore::Options::new().threads(self.reading.threads),
            output: Some(self.destination()).filter(|it| it.as_os_str() != "-"),
            log: self.log.as_deref().map(open).transpose()?,
            start: Instant::now(),
            runs: 0.into(),
            history: Vec::new(),
            bar: session::progress_line(),
        })
    }
}
