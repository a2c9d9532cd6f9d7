//! What a reduction says when it ends, or when it cannot begin.

use std::io::{self, Write};

use irscore::{Key, Release};
use serde::Serialize;

use super::Args;
use super::process::{Halt, Run};
use super::session::Session;
use super::start::Refusal;
use crate::commands::diff;
use crate::escape;
use crate::output::plot::{Panel, Plot};
use crate::output::{Format, Output, json, words};
use crate::rows::{Scores, Totals};
use crate::status::Status;
use crate::work::Reading;

/// How many of the test's last lines a message shows.
const SHOWN_LINES: usize = 12;

#[derive(Serialize)]
struct Row<'r> {
    before: &'r Totals,
    after: &'r Totals,
    runs: u64,
    seconds: f64,
}

impl Args {
    pub(super) fn refuse(
        &self,
        refusal: Refusal,
        session: &Session<'_>,
        out: &mut Output,
    ) -> io::Result<()> {
        let (problem, run) = match refusal {
            Refusal::Halt(halt) => return self.halt(halt, out),
            Refusal::Module(failure) => return out.fail(&self.file, &failure, self.format()),
            Refusal::NotInteresting(run) => ("is not interesting", run),
            Refusal::LostInPrinting(run) => {
                ("is interesting, but not once it is printed again", run)
            }
        };
        let wanted = match self.learns_failure() && session.runs() == 1 {
            true => "a failure".into(),
            false => session.goal.to_string(),
        };
        let file = escape::path(&self.file);
        out.raise(Status::False);
        out.complain(format!("{file} {problem}: the test gave {}, and not {wanted}", run.ending))?;
        show_output(&run);
        Ok(())
    }

    pub(super) fn halt(&self, halt: Halt, out: &mut Output) -> io::Result<()> {
        match halt {
            Halt::Interrupted => out.raise(Status::Interrupted),
            Halt::OutOfTime => out.caution("--max-time has passed, so this is the best so far")?,
            Halt::Io(path, error) => out.fail(&path, &error.into(), self.format())?,
        }
        Ok(())
    }

    pub(super) fn summarize(
        &self,
        [source, best]: [&[u8]; 2],
        llvm: Release,
        session: &Session<'_>,
        out: &mut Output,
    ) -> io::Result<()> {
        if let Some(path) = &self.plot {
            plot(session, llvm).write(path, out)?;
        }
        let Some(output) = session.output else { return out.write_all(best) };
        let reading = Reading { llvm, strict: false, ..self.reading.clone() };
        let [before, after] = [(&*self.file, source), (output, best)]
            .map(|(path, bytes)| reading.one(path, bytes, |it| Ok(Scores::of(&it))).result);
        let (Ok(before), Ok(after)) = (before, after) else { return Ok(()) };
        let (runs, seconds) = (session.runs(), session.start.elapsed().as_millis() as f64 / 1000.0);
        if self.format() == Format::Json {
            return json::row(
                out,
                &Row { before: &before.totals, after: &after.totals, runs, seconds },
            );
        }
        diff::summarize(out, before, after)?;
        let words = session.runner.words_for(output.as_os_str());
        let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        let command = shlex::try_join(words.iter().map(|word| &**word)).unwrap_or_default();
        let runs = words::count(runs as usize, "test run");
        writeln!(
            out,
            "\n{runs} in {seconds:.1} s. To reproduce it:\n  {}",
            escape::source(command.as_bytes())
        )
    }
}

fn show_output(run: &Run) {
    let mut lines: Vec<_> = run.output.trim_end().lines().rev().take(SHOWN_LINES).collect();
    lines.push(if lines.is_empty() { "It printed nothing." } else { "The last that it printed:" });
    for (position, line) in lines.iter().rev().enumerate() {
        let line: String = line.chars().take(400).collect();
        super::tell(format_args!(
            "{}{}",
            if position == 0 { "" } else { "  " },
            escape::source(line.as_bytes())
        ));
    }
}

fn plot(session: &Session<'_>, llvm: Release) -> Plot {
    let panel = |name, value: fn(Key) -> u64| {
        let points: Vec<_> =
            session.history.iter().map(|&(runs, key)| (runs as f64, value(key))).collect();
        let marks = points.last().map(|&point| (point, format!("result: {}", point.1)));
        Panel { name, points, marks: Vec::from_iter(marks) }
    };
    let [first, last] =
        [session.history.first(), session.history.last()].map(|it| it.map_or(0, |it| it.1.score()));
    Plot {
        release: words::release_title(llvm.name()),
        headline: format!(
            "{first} to {last} in {}",
            words::count(session.runs() as usize, "test run")
        ),
        across: "test run",
        panels: vec![panel("score", Key::score), panel("residual", Key::residual)],
    }
}
