//! `irscore track`: one line at the end of an interestingness test records the reduction.

use std::io;
use std::path::{Path, PathBuf};

use crate::input::{self, Input};
use crate::log::{self, Appender};
use crate::output::{Format, Output, file};
use crate::rows::Totals;
use crate::status::Stop;
use crate::work::Reading;

const EXAMPLES: &str = "\
Examples:
  irscore track \"$1\" --log /tmp/run.jsonl --best /tmp/best.ll || true
  irscore series --log /tmp/run.jsonl --plot run.svg

Put it at the end of an interestingness test; with '|| true' it cannot change
the verdict. Give absolute paths, as C-Vise runs each test in a directory of
its own. Any number of copies may run at once.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The candidate, or - for standard input
    file: PathBuf,

    /// Append a row to this file
    #[arg(long)]
    log: PathBuf,

    /// Keep the simplest file seen here: by score, then residual, then bytes
    #[arg(long, value_name = "COPY")]
    best: Option<PathBuf>,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        if self.best.iter().chain([&self.log]).any(|path| path.as_os_str() == "-") {
            return Err(Stop::Usage("--log and --best take files, not '-'".into()));
        }
        // The reducer may rewrite the file at any time, so it is read once and never mapped.
        let source = match Input::new(&self.file).read_some() {
            Ok(source) => source,
            Err(failure) => return Ok(out.fail(&self.file, &failure, Format::Text)?),
        };
        let reading = self.reading.or_release(log::release_of(&self.log));
        let outcome = reading.one(&self.file, &source, |it| Ok(Totals::of(&it)));
        let Some(totals) = out.accept(outcome, Format::Text)? else { return Ok(()) };

        let mut fail = |path, error: io::Error| out.fail(path, &error.into(), Format::Text);
        let mut log = match self.open_log() {
            Ok(log) => log,
            Err(error) => return Ok(fail(&self.log, error)?),
        };
        // The copy comes first, so that no row is simpler than the copy.
        if let Some(copy) = &self.best {
            self.offer(copy, &source, &totals).or_else(|error| fail(copy, error))?;
        }
        Ok(log.append(&totals, self.best.as_deref()).or_else(|error| fail(&self.log, error))?)
    }

    fn open_log(&self) -> io::Result<Appender> {
        let log = Appender::open(&self.log)?;
        if self.best.iter().chain([&self.file]).any(|path| input::is_same_file(path, &self.log)) {
            return Err(io::Error::other("the log must be a file of its own"));
        }
        Ok(log)
    }

    /// Replaces `copy` by `source` unless it is as simple already. The copy is the only state: it
    /// is scored again at each offer, so nothing can disagree with it.
    fn offer(&self, copy: &Path, source: &[u8], totals: &Totals) -> io::Result<()> {
        // A file of no bytes is more likely a failed write than a result.
        if source.is_empty() {
            return Ok(());
        }
        let locked = file::Locked::open(copy)?;
        let kept = locked.read()?;
        let lenient = Reading {
            strict: false,
            verify: false,
            input_format: None,
            ..self.reading.or_release(totals.release())
        };
        match lenient.one(copy, &kept, |it| Ok(Totals::of(&it))).result {
            _ if kept.is_empty() => locked.replace(source),
            Ok(best) if best.input != totals.input => Err(io::Error::other(
                "Machine IR and LLVM IR do not compare, so this is left as it is",
            )),
            Ok(best) if totals.key() < best.key() => locked.replace(source),
            Ok(_) => Ok(()),
            Err(failure) => Err(io::Error::other(format!(
                "this is not a module, so it is left as it is ({})",
                failure.diagnostic.message
            ))),
        }
    }
}
