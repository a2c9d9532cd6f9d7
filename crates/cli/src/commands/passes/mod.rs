//! `irscore passes`: the score after each pass, from the IR that a compiler dumped.

mod report;

use std::collections::BTreeMap;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use irscore_dumps::{Contents, History, Reader, Refusal, Step, Summary};

use self::report::Curve;
use crate::diagnostic::{Diagnostic, Failure, Kind};
use crate::flag::Flag;
use crate::input::{Globs, Input};
use crate::output::{Format, Output, plot, words};
use crate::selection::Naming;
use crate::status::{Status, Stop};
use crate::work::Reading;

const EXAMPLES: &str = "\
Examples:
  opt -O2 -disable-output -print-changed -print-module-scope a.ll 2> dump.txt
  irscore passes dump.txt --top 10            The passes that did most
  irscore passes dump.txt --changed           Each step that changed the score
  clang -O2 -c a.c -mllvm -print-after-all 2>&1 | irscore passes - --plot a.svg";

const NO_DUMP: &str = "found no dump of a module or a function; make some with -print-after-all, \
    which writes to standard error";

const ONLY_MACHINE_CODE: &str = "every dump is of machine code; for the code generator's passes \
    over IR, use -print-after-all, as -print-changed leaves them out";

/// How many passes the text report sums up after its rows.
const SUMMED_UP: usize = 10;

/// One fault in a module is in every dump of it, so the rest are only counted.
const MAX_ERRORS: usize = 3;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What the compiler printed, the folder of -ir-dump-directory, or - for standard input
    #[arg(value_name = "DUMP")]
    path: PathBuf,

    /// Leave out the rows whose score did not change
    #[arg(long)]
    changed: bool,

    /// Sum the changes by pass, and show only the N largest sums
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Draw the module's score over the steps; - prints the drawing and no report
    #[arg(long, value_name = "OUT.svg")]
    plot: Option<PathBuf>,

    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    naming: Naming,

    #[command(flatten)]
    globs: Globs,

    #[command(flatten)]
    reading: Reading,
}

/// What is kept while the dumps go by.
struct Run<'a> {
    args: &'a Args,
    history: History,
    has_rows: bool,
    summary: Summary,
    curve: Curve,
    counts: BTreeMap<Contents, usize>,
    errors: usize,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        self.plot.as_deref().map(plot::check_path).transpose()?;
        out.ignore(&[Flag::InputFormat], "on a dump")?;
        if self.top.is_some() {
            out.ignore(&[Flag::Changed], "with --top")?;
        }
        if !self.prints_report() {
            let flags = [Flag::Changed, Flag::Top, Flag::Format, Flag::Function, Flag::NoDemangle];
            out.ignore(&flags, "with --plot -")?;
        }
        let paths = std::slice::from_ref(&self.path);
        let mut inputs = super::expand(paths, &self.globs, &[&[".ll"]], out)?.list;
        inputs.sort_by_cached_key(|input| place_in_pipeline(input.path()));

        let history = History::new(self.reading.options());
        let mut run = Run {
            args: &self,
            history: if self.reading.verify { history.verifying() } else { history },
            has_rows: false,
            summary: Summary::default(),
            curve: Curve::default(),
            counts: BTreeMap::new(),
            errors: 0,
        };
        inputs.iter().try_for_each(|input| run.read(input, out))?;
        run.finish(out)?;
        super::check_matched(&self.naming, out)
    }

    fn prints_report(&self) -> bool {
        !self.plot.as_deref().is_some_and(plot::is_stdout)
    }

    fn shows(&self, function: &Option<String>) -> bool {
        match function {
            Some(function) => self.naming.matches(&report::name(function)),
            None => !self.naming.is_filtering(),
        }
    }
}

/// Orders the files of `-ir-dump-directory`, which are named `STEP-MODULE-...-after.ll`.
fn place_in_pipeline(path: &Path) -> Option<(String, u64, bool)> {
    let name = path.file_name()?.to_str()?;
    let (step, rest) = name.split_once('-')?;
    Some((rest.split_once('-')?.0.into(), step.parse().ok()?, name.ends_with("-after.ll")))
}

impl Run<'_> {
    fn read(&mut self, input: &Input, out: &mut Output) -> io::Result<()> {
        let (path, format) = (input.path(), self.args.format);
        let dumps = match input.stream() {
            Ok(stream) => Reader::new(BufReader::with_capacity(64 << 10, stream)),
            Err(error) => return out.fail(path, &error.into(), format),
        };
        for dump in dumps {
            let dump = match dump {
                Ok(dump) => dump,
                Err(error) => return out.fail(path, &error.into(), format),
            };
            *self.counts.entry(dump.contents).or_default() += 1;
            for step in self.history.add(&dump) {
                self.errors += usize::from(step.is_err());
                match step {
                    Ok(step) => self.take(&step, out)?,
                    Err(_) if self.errors > MAX_ERRORS => {}
                    Err(refusal) => out.fail(path, &located(&refusal), format)?,
                }
            }
        }
        Ok(())
    }

    fn take(&mut self, step: &Step, out: &mut Output) -> io::Result<()> {
        let args = self.args;
        if args.plot.is_some() {
            self.curve.add(step);
        }
        let mut is_shown = args.shows(&step.unit);
        for change in step.changes.iter().filter(|change| args.shows(&change.function)) {
            self.summary.add(change);
            is_shown = true;
        }
        let is_flat = args.changed && step.delta == Some(0);
        let is_left_out = step.banner.is_invalidated || args.top.is_some() || is_flat;
        if !is_shown || is_left_out || !args.prints_report() {
            return Ok(());
        }
        let is_first = !std::mem::replace(&mut self.has_rows, true);
        out.print(args.format, step, |out| report::step(out, step, &args.naming, is_first))
    }

    fn finish(self, out: &mut Output) -> io::Result<()> {
        let args = self.args;
        let has_ir = self.counts.keys().any(|contents| contents.is_ir());
        let top = args.top.or((args.format == Format::Text).then_some(SUMMED_UP));
        if let Some(top) = top.filter(|_| has_ir && args.prints_report()) {
            let sums = self.summary.top(top);
            out.print(args.format, &sums, |out| report::sums(out, &sums, &args.naming))?;
        }
        let unread = self.errors.checked_sub(MAX_ERRORS).filter(|&more| more > 0);
        let unread =
            unread.map(|more| format!("could not read {}", words::count(more, "more dump")));
        let passed_over =
            self.counts.iter().filter_map(|(&contents, &count)| passed_over(contents, count));
        for warning in passed_over.chain(unread) {
            out.warn(&args.path, &Diagnostic::new(warning))?;
        }
        match &args.plot {
            _ if !has_ir && out.status() == Status::Done => {
                let is_machine = self.counts.contains_key(&Contents::MachineCode);
                let message = if is_machine { ONLY_MACHINE_CODE } else { NO_DUMP };
                out.fail(&args.path, &Failure::new(Kind::Malformed, message), args.format)
            }
            Some(path) if has_ir => self
                .curve
                .plot(words::release_title(self.history.release().name()))
                .write(path, out),
            _ => Ok(()),
        }
    }
}

/// A dump's error, with its line in the whole input.
fn located(refusal: &Refusal<'_>) -> Failure {
    let mut failure = Failure::refusal(&refusal.error, refusal.source);
    failure.diagnostic.line = failure.diagnostic.line.map(|line| line + refusal.lines_before);
    failure
}

fn passed_over(contents: Contents, count: usize) -> Option<String> {
    let why = match contents {
        Contents::Module | Contents::Functions | Contents::Nothing => return None,
        Contents::Loop => "of part of a function; add -print-module-scope",
        Contents::Region => "of a region, which is only part of a function",
        Contents::Unknown => "of something that is not IR",
        Contents::MachineCode => "of machine code",
        Contents::Difference => "of differences; use a plain -print-changed",
    };
    Some(format!("passed over {} {why}", words::count(count, "dump")))
}
