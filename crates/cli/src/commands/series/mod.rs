//! `irscore series`: a reduction's history, from its files or from `track`'s log.

mod follow;
mod history;
mod rows;
mod text;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use irscore::Key;

use crate::diagnostic::{Failure, Kind};
use crate::flag::Flag;
use crate::input::{self, Globs, Input};
use crate::output::file::Destination;
use crate::output::plot::{self, Panel, Plot};
use crate::output::{Format, Output};
use crate::rows::Totals;
use crate::status::Stop;
use crate::work::{Outcome, Reading};
use crate::{escape, log};
use history::{History, Row, Step};

const EXAMPLES: &str = "\
Examples:
  irscore series steps/                          A row for each file
  cp \"$(irscore series --best steps/)\" best.ll   Keep the simplest
  irscore series --log run.jsonl --plot run.svg  Draw what 'track' recorded
  irscore series --log run.jsonl --follow        Watch a reduction

The best file has the least score, then residual, then bytes.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files in the order of the reduction, directories, or -
    #[arg(value_name = "PATH", required_unless_present = "log")]
    paths: Vec<PathBuf>,

    /// Read the log of 'irscore track' instead of files
    #[arg(long, conflicts_with = "paths")]
    log: Option<PathBuf>,

    /// Go on printing the log's rows as they come, until interrupted
    #[arg(long, conflicts_with_all = ["paths", "best"])]
    follow: bool,

    /// Print only the best file's path, or in JSON and CSV its row
    #[arg(long)]
    best: bool,

    /// Leave out the steps that changed neither the score nor the residual
    #[arg(long, conflicts_with = "best")]
    changed: bool,

    /// Also draw the history as SVG; - draws it instead of the report
    #[arg(long, value_name = "OUT.svg")]
    plot: Option<PathBuf>,

    /// What runs across the plot; only a log has times
    #[arg(long, value_enum, default_value_t, requires = "plot")]
    axis: Axis,

    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    globs: Globs,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Axis {
    #[default]
    Step,
    Time,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        self.plot.as_deref().map_or(Ok(()), plot::check_path)?;
        if self.axis == Axis::Time && self.log.is_none() {
            return Err(Stop::Usage("'--axis time' needs --log, as files have no times".into()));
        }
        if self.plots_only() {
            out.ignore(&[Flag::Best, Flag::Changed, Flag::Format], "with '--plot -'")?;
        }
        let mut history = History::new(self.format);
        if let Some(log) = &self.log {
            out.ignore(&[Flag::READING, &[Flag::Glob]].concat(), "with --log")?;
            self.check_plot(&[Input::new(log)])?;
            if self.follow {
                return follow::run(&self, log, out);
            }
            read_log(&mut history, log, out)?;
        } else {
            let inputs = super::expand(&self.paths, &self.globs, input::MODULES, out)?.list;
            self.check_plot(&inputs)?;
            for outcome in self.as_one_release(inputs) {
                history.add_file(outcome, out)?;
            }
        }
        // The plot comes first, so that a closed pipe does not cost it.
        self.draw(&history, out)?;
        match self.format {
            _ if self.plots_only() => {}
            Format::Text if self.best => self.best_path(out, &history)?,
            Format::Text => {
                self.rows(out, &history, 0)?;
                text::summary(out, &history)?;
            }
            Format::Json | Format::Csv => self.rows(out, &history, 0)?,
        }
        Ok(())
    }

    /// Scores each input, all as the latest release that any was written for.
    fn as_one_release(&self, inputs: Vec<Input>) -> Vec<Outcome<Totals>> {
        let score = |reading: &Reading, inputs| {
            reading.each(inputs, |it| Ok(Totals::of(&it))).collect::<Vec<_>>()
        };
        let outcomes = score(&self.reading, inputs.clone());
        let releases = || outcomes.iter().filter_map(|it| it.result.as_ref().ok()?.release());
        match releases().max() {
            latest if latest == releases().min() => outcomes,
            latest => score(&self.reading.or_release(latest), inputs),
        }
    }

    fn plots_only(&self) -> bool {
        self.plot.as_deref().is_some_and(plot::is_stdout)
    }

    /// An empty file may become a plot, but not if it is an input.
    fn check_plot(&self, inputs: &[Input]) -> Result<(), Stop> {
        let Some(plot) = &self.plot else { return Ok(()) };
        Destination::new(plot, inputs.iter().map(Input::file)).map(drop)
    }

    /// Prints the steps from number `first` on.
    fn rows(&self, out: &mut Output, history: &History, first: usize) -> io::Result<()> {
        let is_shown = |row: &Row<'_>| row.is_best || !(self.best || self.changed && row.is_flat());
        let failures = history.failures().iter().filter(|bad| bad.number >= first && !self.best);
        let good = history.rows(first).filter(is_shown).collect();
        let rows = rows::Rows { good, bad: failures.collect() };
        if rows.good.is_empty() && self.format == Format::Csv {
            return Ok(());
        }
        out.print(self.format, &rows, |out| text::table(out, history, &rows.good, self.follow))
    }

    fn draw(&self, history: &History, out: &mut Output) -> io::Result<()> {
        let (Some(path), Some(best), Some(headline)) =
            (&self.plot, history.best(), history.headline())
        else {
            return Ok(());
        };
        let across = |step: &Step| match history.elapsed(step) {
            Some(time) if self.axis == Axis::Time => time.as_secs_f64(),
            _ => step.number as f64,
        };
        let panel = |name, value: fn(Key) -> u64| Panel {
            name,
            points: history.steps().iter().map(|step| (across(step), value(step.key))).collect(),
            marks: vec![(
                (across(best), value(best.key)),
                format!("best file: {}", value(best.key)),
            )],
        };
        let panels = vec![panel("score", Key::score), panel("residual", Key::residual)];
        let across = if self.axis == Axis::Time { "seconds" } else { "step" };
        Plot { release: history.release_title(), headline, across, panels }.write(path, out)
    }

    fn best_path(&self, out: &mut Output, history: &History) -> io::Result<()> {
        let Some(best) = history.best() else { return Ok(()) };
        let path = match self.log.as_ref().map(|log| surviving_file(best).ok_or(log)) {
            None => &best.path,
            Some(Ok(path)) => path,
            Some(Err(log)) => {
                let (step, path) = (best.number, best.path.display());
                let message = format!(
                    "step {step} is the best, but {path} is gone or changed; 'track --best' keeps a copy"
                );
                return out.fail(log, &Failure::new(Kind::Io, message), Format::Text);
            }
        };
        if io::stdout().is_terminal() {
            return writeln!(out, "{}", escape::path(path));
        }
        // A script gets the path's very bytes, since it is about to open it.
        out.write_all(path.as_os_str().as_encoded_bytes())?;
        writeln!(out)
    }
}

/// A log may be growing, so it is not mapped.
fn read_log(history: &mut History, path: &Path, out: &mut Output) -> Result<(), Stop> {
    match Input::new(path).read().and_then(|text| log::check(&text).map(|()| text)) {
        Ok(text) => history.add_log(path, &text, 1, out)?,
        Err(failure) => history.pass_over(path, failure, out)?,
    }
    if history.len() == 0 {
        history.pass_over(path, Failure::new(Kind::Io, "the log has no rows"), out)?;
    }
    Ok(())
}

/// A file that is still what `step` logged: its own, which a reducer soon removes or rewrites, or
/// the copy that `track` kept.
fn surviving_file(step: &Step) -> Option<&PathBuf> {
    let reading = Reading { llvm: Some(step.release.parse().ok()?), ..Reading::default() };
    [&step.path].into_iter().chain(&step.best_copy).find(|path| {
        let source = path.is_file().then(|| std::fs::read(path).ok()).flatten();
        let totals =
            source.and_then(|it| reading.one(path, &it, |it| Ok(Totals::of(&it))).result.ok());
        totals.is_some_and(|it| (it.score, it.bytes) == (step.key.score(), step.key.bytes()))
    })
}
