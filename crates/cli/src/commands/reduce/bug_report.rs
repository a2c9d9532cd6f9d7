//! `--report`: what a maintainer asks for, in Markdown.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Duration;

use irscore_harness::{Error, Run, excerpt, shell};

use super::goal::Goal;
use super::halt::{Halt, shorten};
use super::program::Program;
use super::session::Session;
use super::tell;
use crate::escape;
use crate::output::file::{self, Destination};

/// How much longer a run may take in which LLVM looks up its symbols.
const SYMBOLS: Duration = Duration::from_secs(120);

/// How much of the output is shown.
const SHOWN_LINES: usize = 24;
const SHOWN_FRAMES: usize = 16;

impl Session<'_> {
    /// Runs the test once more, for a backtrace with names, and makes the report of that.
    pub fn bug_report(&mut self, to: &Destination, program: &Program) -> Result<Vec<u8>, Halt> {
        let runner = &mut self.judge.runner;
        // A reduction that was stopped has a result too. A second signal stops this.
        runner.interrupted.store(false, Ordering::Relaxed);
        (runner.deadline, runner.symbolizes) = (None, true);
        if !matches!(self.judge.goal, Goal::Hang) {
            runner.timeout = runner.timeout.map(|it| it.saturating_add(SYMBOLS));
        }
        let run = self.judge.run(&self.keeper.text)?;
        let tool = self.judge.command.tool();
        let version = tool.map(|it| it.version(&self.judge.runner)).transpose()?.flatten();

        let mut report = Vec::new();
        self.write_report(&run, program, version.map(|it| it.0), &mut report)
            .map_err(Error::about(to.path()))?;
        if let Some(path) = to.file()
            && let Some(copy) = file::back_up(path, Some(&report)).map_err(Error::about(path))?
        {
            tell(format_args!(
                "The earlier {} is kept as {}.",
                escape::path(path),
                escape::path(&copy)
            ));
        }
        Ok(report)
    }

    fn write_report(
        &self,
        run: &Run,
        program: &Program,
        version: Option<String>,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        if let Some(version) = version {
            section(out, "Version", "text", shorten(&version).as_bytes())?;
        }
        let result = self.keeper.files.result.file().unwrap_or(Path::new("reduced.ll"));
        section(out, "Command", "sh", shell::join(&self.reproduction(result)).as_bytes())?;

        let output = run.output();
        let mut lines: Vec<_> = match &self.judge.goal {
            Goal::Output(pattern) => {
                output.lines().filter(|it| pattern.is_match(it)).take(SHOWN_LINES).collect()
            }
            _ => Vec::new(),
        };
        if lines.is_empty() {
            lines = excerpt(&output, SHOWN_LINES, SHOWN_FRAMES);
        }
        let ending = match self.judge.runner.timeout {
            Some(limit) if matches!(self.judge.goal, Goal::Hang) => {
                format!("no end after {limit:?}")
            }
            _ => run.ending.to_string(),
        };
        section(out, &format!("Output ({ending})"), "text", shown(lines).as_bytes())?;
        if let Some(right) = &program.right {
            let lines = right.stdout.lines().take(SHOWN_LINES).collect();
            let title = format!("Right output ({})", right.ending());
            section(out, &title, "text", shown(lines).as_bytes())?;
        }

        // Each line of a command that has several must stay a comment.
        let run_line = self.judge.command.run_line().replace('\n', "\n; ");
        let module =
            [b"; RUN: ", run_line.as_bytes(), b"\n\n", self.keeper.text.trim_ascii()].concat();
        section(out, "Module", "llvm", &module)
    }
}

fn shown(lines: Vec<&str>) -> String {
    let lines: Vec<_> = lines.into_iter().map(shorten).collect();
    if lines.is_empty() { "(nothing)".into() } else { lines.join("\n") }
}

/// A heading, and `text` in a fence that is longer than any row of backticks in it.
fn section(out: &mut Vec<u8>, title: &str, language: &str, text: &[u8]) -> io::Result<()> {
    let longest = text.split(|&it| it != b'`').map(<[u8]>::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest.max(2) + 1), if out.is_empty() { "" } else { "\n" });
    writeln!(out, "{gap}### {title}\n\n{fence}{language}")?;
    out.write_all(text)?;
    writeln!(out, "\n{fence}")
}
