//! `irscore series`: a reduction's history, from its files or from `track`'s log.

mod history;
mod plot;
mod text;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::input::{self, Input, Inputs};
use crate::output::csv::{self, fields};
use crate::output::{Format, Output, escape, file, json};
use crate::reading::Reading;
use crate::status::Stop;
use history::{History, Row};

const EXAMPLES: &str = "\
Examples:
  irscore series steps/                          A row for each .ll file
  cp \"$(irscore series --best steps/)\" best.ll   Keep the simplest
  irscore series --log run.jsonl --plot run.svg  Draw what 'track' recorded

The best file has the least score, then residual, then bytes; of equals, the first.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files in the order of the reduction, directories of .ll files, or -
    #[arg(value_name = "PATH", required_unless_present = "log")]
    paths: Vec<PathBuf>,

    /// Read the log of 'irscore track' instead of files
    #[arg(long, conflicts_with = "paths")]
    log: Option<PathBuf>,

    /// Print only the best file's path, or in JSON and CSV its row
    #[arg(long)]
    best: bool,

    /// Also draw the history as SVG; - draws it instead of the report
    #[arg(long, value_name = "OUT.svg")]
    plot: Option<PathBuf>,

    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<(), Stop> {
        let inputs = match &self.log {
            Some(log) => vec![Input::new(log)],
            None => Inputs::expand(&self.paths)?.list,
        };
        self.plot.iter().try_for_each(|plot| check_plot_path(plot, &inputs))?;
        let keep_json = self.format == Format::Json;
        let history = match self.log {
            Some(_) => History::of_log(&inputs[0], keep_json, output)?,
            None => History::of_files(&inputs, &self.reading, keep_json, output)?,
        };

        // The plot comes first, so that a closed pipe does not cost it.
        if let Some(path) = &self.plot {
            let svg = plot::svg(&history);
            if path.as_os_str() == "-" {
                return Ok(output.write_all(svg.unwrap_or_default().as_bytes())?);
            }
            if let Some(Err(error)) = svg.map(|svg| file::replace(path, svg.as_bytes())) {
                output.fail(path, &error.into(), Format::Text)?;
            }
        }
        match self.format {
            Format::Text if self.best => best_path(output, &history),
            Format::Text => text::write(output, &history),
            Format::Json => self.json(output, &history),
            Format::Csv => self.csv(output, &history),
        }
        .map_err(Stop::from)
    }

    fn rows<'h>(&self, history: &'h History) -> impl Iterator<Item = Row<'h>> {
        history.rows().filter(|row| row.is_best || !self.best)
    }

    fn json(&self, out: &mut Output, history: &History) -> io::Result<()> {
        #[derive(Serialize)]
        struct Change {
            step: usize,
            delta: Option<i64>,
            best: bool,
        }
        let mut failures = history.failures().iter().filter(|_| !self.best).peekable();
        for Row { step, delta, is_best } in self.rows(history) {
            while let Some(bad) = failures.next_if(|bad| bad.number < step.number) {
                json::row(out, &bad.row())?;
            }
            json::extended_row(
                out,
                &step.json,
                &Change { step: step.number, delta, best: is_best },
            )?;
        }
        failures.try_for_each(|bad| json::row(out, &bad.row()))
    }

    fn csv(&self, out: &mut Output, history: &History) -> io::Result<()> {
        for (index, Row { step, delta, is_best }) in self.rows(history).enumerate() {
            if index == 0 {
                let names = "step,path,llvm,score,delta,exact,residual,bytes,best,time";
                csv::row(out, names.split(','))?;
            }
            let (number, key, path) = (step.number as u64, step.key, step.path.to_string_lossy());
            let time = step.time.map(|time| humantime::format_rfc3339_millis(time).to_string());
            let scored = fields![number, path, &*step.release, key.score(), delta, step.is_exact];
            let rest = fields![key.residual(), key.bytes(), is_best, time];
            csv::row(out, scored.into_iter().chain(rest))?;
        }
        Ok(())
    }
}

/// `--plot *.ll`, with the plot's name forgotten, must not cost the first file.
fn check_plot_path(plot: &Path, inputs: &[Input]) -> Result<(), Stop> {
    let is_input = || inputs.iter().any(|input| input::is_same_file(plot, input.path()));
    if plot.extension().is_some_and(|extension| extension == "ll") || is_input() {
        let message = format!("--plot would write over {}; name an SVG file", escape::path(plot));
        return Err(Stop::Usage(message));
    }
    Ok(())
}

/// A script gets the path's very bytes, since it is about to open it.
fn best_path(out: &mut Output, history: &History) -> io::Result<()> {
    let Some(best) = history.best() else { return Ok(()) };
    if io::stdout().is_terminal() {
        return writeln!(out, "{}", escape::path(&best.path));
    }
    out.write_all(best.path.as_os_str().as_encoded_bytes())?;
    writeln!(out)
}
