//! What a reduction says when it begins, and when it ends.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use irscore::Key;
use irscore_harness::shell;
use serde::Serialize;

use super::goal::Goal;
use super::program::Program;
use super::session::Session;
use super::stats::Stats;
use super::{halt, tell};
use crate::commands::diff;
use crate::flag::Flag;
use crate::output::plot::{Panel, Plot};
use crate::output::{Format, Output, json, words};
use crate::rows::{Scores, Totals};
use crate::work::Reading;

/// How many functions the summary lists.
const SHOWN_FUNCTIONS: usize = 5;

#[derive(Serialize)]
struct Row<'r> {
    before: &'r Totals,
    after: &'r Totals,
    runs: u64,
    seconds: f64,
    command: Vec<String>,
    #[serde(flatten)]
    program: &'r Program,
    #[serde(skip_serializing_if = "Option::is_none")]
    passes: Option<&'r Stats>,
}

impl Session<'_> {
    /// Says what the first runs have found.
    pub fn introduce(&self, is_release_chosen: bool) {
        if !is_release_chosen {
            let release = words::release_title(self.start.llvm.name());
            tell(format_args!("Reducing as {release}; --llvm chooses another release."));
        }
        if self.judge.assembler.is_some() {
            tell("The test needs bitcode, so each candidate is assembled first.");
        }
        if matches!(&self.judge.goal, Goal::WrongCode(wrong) if !wrong.passes_status) {
            tell("The command does not end with the program's status, so only output is compared.");
        }
        let Goal::Failure(failure) = &self.judge.goal else { return };
        let parts = failure.parts();
        let width = parts.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        tell("Keeping this failure:");
        for (name, value) in &parts {
            tell(format_args!("  {name:width$}  {}", halt::shorten(value)));
        }
        if parts.len() == 1 {
            tell("Another failure could end in the same way; --expect can tell them apart.");
        }
    }

    /// Writes what is left to write, and compares the result with `source`.
    pub fn summarize(
        &self,
        source: &[u8],
        program: &Program,
        time: Duration,
        out: &mut Output,
    ) -> io::Result<()> {
        let Self { args, keeper, .. } = self;
        if let Some(path) = &args.plot {
            self.plot().write(path, out)?;
        }
        let Some(result) = keeper.files.result.file() else {
            out.ignore(&[Flag::Stats, Flag::Format], "unless the result goes to a file")?;
            _ = program.write(&mut io::stderr());
            return keeper.files.result.deliver(keeper.contents(), out);
        };
        let llvm = self.start.llvm;
        let reading =
            Reading { llvm: Some(llvm), strict: false, input_format: None, ..args.reading.clone() };
        let [before, after] = [(&*args.file, source), (result, keeper.contents())]
            .map(|(path, bytes)| reading.one(path, bytes, |it| Ok(Scores::of(&it))).result);
        let (Ok(before), Ok(after)) = (before, after) else { return Ok(()) };
        let (runs, seconds) = (self.judge.runs(), time.as_millis() as f64 / 1000.0);
        let command = self.reproduction(result);
        let passes = args.stats.then_some(&self.stats);
        if args.format() == Format::Json {
            let command = command.iter().map(|it| it.to_string_lossy().into()).collect();
            let (before, after) = (&before.totals, &after.totals);
            return json::row(out, &Row { before, after, runs, seconds, command, program, passes });
        }
        diff::summarize(out, before, after, SHOWN_FUNCTIONS)?;
        program.write(out)?;
        let runs = words::count(runs as usize, "test run");
        writeln!(out, "\n{runs} in {seconds:.1} s. To reproduce it:\n  {}", shell::join(&command))?;
        passes.map_or(Ok(()), |it| writeln!(out).and_then(|()| it.write(out)))
    }

    /// The words that run the test on the file `result`.
    pub fn reproduction(&self, result: &Path) -> Vec<OsString> {
        let (Some(assembler), None) = (&self.judge.assembler, &self.keeper.files.assembler) else {
            return self.judge.command.words_for(result);
        };
        let bitcode = result.with_added_extension("bc");
        let assemble = assembler.command_to(&bitcode).words_for(result);
        let steps = [assemble, self.judge.command.words_for(&bitcode)].map(|it| shell::join(&it));
        vec!["sh".into(), "-c".into(), steps.join(" && ").into()]
    }

    fn plot(&self) -> Plot {
        let history = &self.keeper.history;
        let panel = |name, value: fn(Key) -> u64| {
            let points: Vec<_> =
                history.iter().map(|&(runs, key)| (runs as f64, value(key))).collect();
            let marks = points.last().map(|&point| (point, format!("result: {}", point.1)));
            Panel { name, points, marks: Vec::from_iter(marks) }
        };
        let [first, last] =
            [history.first(), history.last()].map(|it| it.map_or(0, |it| it.1.score()));
        let runs = words::count(self.judge.runs() as usize, "test run");
        Plot {
            release: words::release_title(self.start.llvm.name()),
            headline: format!("{first} to {last} in {runs}"),
            across: "test run",
            panels: vec![panel("score", Key::score), panel("residual", Key::residual)],
        }
    }
}
