//! The first runs: what the failure is, and in which release's syntax the test finds it.

use std::ffi::OsStr;
use std::time::Duration;

use irscore::reduce::Reducer;
use irscore::{Level, Release};
use regex_lite::Regex;

use super::Args;
use super::goal::Goal;
use super::process::{Halt, Run};
use super::session::Session;
use crate::diagnostic::Failure;
use crate::work::Reading;

/// By default a run may take this many times as long as the first, and a little more.
const PATIENCE: u32 = 10;
const GRACE: Duration = Duration::from_secs(3);

/// Why a reduction does not begin.
pub enum Refusal {
    Halt(Halt),
    Module(Failure),
    NotInteresting(Run),
    /// The file is interesting, but not its printed text.
    LostInPrinting(Run),
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

/// The releases to try: the one that the text says made it, and then the newest first.
pub fn likely_releases(source: &[u8]) -> Vec<Release> {
    let mut releases: Vec<_> = Release::ALL[1..].iter().copied().rev().collect();
    let producer = memchr::memmem::rfind(source, b"clang version ");
    let line = producer.map(|at| String::from_utf8_lossy(&source[at..source.len().min(at + 20)]));
    let number = Regex::new(r"\d+").expect("the pattern is sound");
    let major = line.as_deref().and_then(|it| number.find(it)).map(|it| it.as_str());
    releases.sort_by_key(|release| Some(release.name()) != major);
    releases
}

impl Args {
    /// A reducer whose text is interesting, in the first of `releases` where it is.
    pub(super) fn begin<'s>(
        &self,
        source: &'s [u8],
        releases: &[Release],
        session: &mut Session<'_>,
    ) -> Result<(Reducer<'s>, Release), Refusal> {
        let name = self.file.file_name().filter(|&it| it != "-").unwrap_or(OsStr::new("input.ll"));
        let (mut of_file, mut first_miss, mut refusal) = (None::<Run>, None, None);
        let mut tried = Vec::new();
        // A release that has no doubt about the module comes before any that has.
        for (strict, &llvm) in
            [true, false].iter().flat_map(|&it| releases.iter().map(move |release| (it, release)))
        {
            let reading = Reading {
                llvm,
                strict: strict || self.reading.strict,
                level: Level::Full,
                ..self.reading.clone()
            };
            let mut reducer = match self.reducer(&reading, source) {
                Ok(reducer) if tried.iter().any(|it: &Vec<u8>| it == reducer.best()) => continue,
                Ok(reducer) => reducer,
                Err(failure) => {
                    refusal = if llvm == releases[0] { Some(failure) } else { refusal };
                    continue;
                }
            };
            if self.learns_failure() && of_file.is_none() {
                let run = session.run_on(name, source)?;
                let Some(goal) = Goal::failure_of(&run) else {
                    return Err(Refusal::NotInteresting(run));
                };
                (session.goal, of_file) = (goal, Some(run));
            }
            let run = session.run_on_text(reducer.best())?;
            if session.goal.is_met_by(&run) {
                session.runner.timeout.get_or_insert(run.time * PATIENCE + GRACE);
                reducer.hint(run.output.as_bytes());
                return Ok((reducer, llvm));
            }
            if of_file.is_none() {
                let run = session.run_on(name, source)?;
                if !session.goal.is_met_by(&run) {
                    return Err(Refusal::NotInteresting(run));
                }
                of_file = Some(run);
            }
            tried.push(reducer.best().to_vec());
            first_miss.get_or_insert(run);
        }
        let refusal = first_miss.map(Refusal::LostInPrinting).or(refusal.map(Refusal::Module));
        Err(refusal.expect("the first release was either refused or tried"))
    }

    fn reducer<'s>(&self, reading: &Reading, source: &'s [u8]) -> Result<Reducer<'s>, Failure> {
        let module = reading.ir(&self.file, source).result?;
        Reducer::new(module).map_err(|error| Failure::refusal(&error, source))
    }
}
