//! The first runs: what the failure is, that it is no mistake, and in which form the test finds it.

use std::time::Duration;

use irscore::reduce::Reducer;
use irscore::{Level, Release};
use irscore_harness::{Failure, Kind, Run, Tool};
use regex_lite::Regex;

use super::Args;
use super::bitcode::Assembler;
use super::goal::Goal;
use super::halt::{Halt, Problem};
use super::judge::Judge;
use super::wrong_code::WrongCode;
use crate::diagnostic;
use crate::work::Reading;

/// By default a run may take this many times as long as the first, and a little more.
const TIMEOUT_FACTOR: u32 = 10;
const GRACE: Duration = Duration::from_secs(3);

/// What is known of the release that the test's tools belong to.
#[derive(Clone, Copy)]
pub enum ReleaseHint {
    Chosen(Release),
    /// A tool has given this major version.
    Told(u32),
    Unknown,
}

impl ReleaseHint {
    pub fn ask(tool: Option<&Tool>, judge: &Judge) -> Result<Self, Halt> {
        let version = tool.map(|it| it.version(&judge.runner)).transpose()?.flatten();
        Ok(version.map_or(Self::Unknown, |(_, major)| Self::Told(major)))
    }

    /// The releases to try, each with whether it must have no doubt about the module.
    fn attempts(self, source: &[u8]) -> Vec<(Release, bool)> {
        let mut releases: Vec<_> = Release::ALL[1..].iter().copied().rev().collect();
        let sure = match self {
            Self::Chosen(release) => return vec![(release, false)],
            Self::Told(major) => releases.iter().copied().find(|it| it.major() <= major),
            Self::Unknown => None,
        };
        let producer = producer(source);
        releases.sort_by_key(|&it| (Some(it.major()) != producer, it != Release::default()));
        let guesses = [true, false].map(|strict| releases.iter().map(move |&it| (it, strict)));
        sure.map(|it| (it, false)).into_iter().chain(guesses.into_iter().flatten()).collect()
    }
}

/// The version of the clang that `source` says made it.
fn producer(source: &[u8]) -> Option<u32> {
    let at = memchr::memmem::rfind(source, b"clang version ")?;
    let words = String::from_utf8_lossy(&source[at..source.len().min(at + 20)]);
    Regex::new(r"\d+").expect("the pattern is sound").find(&words)?.as_str().parse().ok()
}

/// What the first runs have found. The text that they found it in is the judge's input.
pub struct Start {
    pub llvm: Release,
    /// The run on that text.
    pub run: Run,
}

/// The first runs, while they go on.
pub struct Starter<'s> {
    pub args: &'s Args,
    pub judge: &'s mut Judge,
    pub hint: ReleaseHint,
    pub assembler: Option<&'s Assembler>,
    /// Whether the file as it stands is known to be interesting.
    pub is_confirmed: bool,
}

impl Starter<'_> {
    /// Finds a text of `source` that is interesting. Of bitcode, it goes on to try that text as
    /// bitcode again, and then with the order of its uses.
    pub fn start(&mut self, source: &[u8]) -> Result<Start, Halt> {
        let as_text = self.admit(source, source);
        if !irscore::is_bitcode(source) || !is_about_form(&as_text) {
            return as_text;
        }
        let Some(assembler) = self.assembler else {
            return as_text.map_err(|halt| match halt {
                Halt::Test(Problem::LostInPrinting, run) => {
                    Halt::Test(Problem::NeedsAssembler, run)
                }
                other => other,
            });
        };
        if matches!(self.hint, ReleaseHint::Unknown) {
            self.hint = ReleaseHint::ask(assembler.tool().as_ref(), self.judge)?;
        }
        self.judge.assembler = Some(assembler.clone());
        let as_bitcode = self.admit(source, source);
        if is_about_form(&as_bitcode)
            && let Some(ordered) = assembler.disassemble(&self.judge.runner, source)?
        {
            for form in [None, Some(assembler.clone())] {
                self.judge.assembler = form;
                if let start @ (Ok(_) | Err(Halt::Run(_))) = self.admit(source, &ordered) {
                    return start;
                }
            }
        }
        as_bitcode
    }

    /// Prints `module` for one release after another until it is interesting, as `file` is.
    fn admit(&mut self, file: &[u8], module: &[u8]) -> Result<Start, Halt> {
        let attempts = self.hint.attempts(module);
        let (mut tried, mut first_miss, mut refusal) = (Vec::new(), None, None);
        for &(llvm, strict) in &attempts {
            self.judge.runner.poll()?;
            let asked =
                if module == file { &self.args.reading } else { &self.args.rereading(llvm) };
            let strict = strict || asked.strict;
            let reading = Reading { llvm: Some(llvm), strict, level: Level::Full, ..asked.clone() };
            let text = match self.args.reducer(module, &reading) {
                Ok(reducer) if tried.iter().any(|it: &Vec<u8>| it == reducer.best()) => continue,
                Ok(reducer) => reducer.best().to_vec(),
                Err(halt) if llvm == attempts[0].0 => {
                    refusal = Some(halt);
                    continue;
                }
                Err(_) => continue,
            };
            if self.args.keeps_defined() && tried.is_empty() {
                self.args.check_defined(module, &reading)?;
            }
            match &mut self.judge.goal {
                Goal::AnyWrongCode => {
                    let wrong = WrongCode::learn(self.judge, file, &text, llvm)?;
                    (self.judge.goal, self.is_confirmed) = (Goal::WrongCode(wrong), true);
                }
                Goal::WrongCode(wrong) => wrong.llvm = llvm,
                _ => {}
            }
            match self.try_text(file, &text) {
                Ok(run) => {
                    self.judge.runner.timeout.get_or_insert(run.time * TIMEOUT_FACTOR + GRACE);
                    self.refuse_empty()?;
                    self.judge.input = text;
                    return Ok(Start { llvm, run });
                }
                Err(miss @ Halt::Test(Problem::LostInPrinting | Problem::NotAssembled, _)) => {
                    first_miss.get_or_insert(miss);
                    tried.push(text);
                }
                Err(halt) => return Err(halt),
            }
        }
        Err(first_miss.or(refusal).expect("the first release was either refused or tried"))
    }

    fn try_text(&mut self, file: &[u8], text: &[u8]) -> Result<Run, Halt> {
        if matches!(self.judge.goal, Goal::AnyFailure) {
            self.learn_failure(file)?;
        }
        let run = self.judge.run(text)?;
        if self.judge.goal.is_met_by(text, &run) {
            return Ok(run);
        } else if self.is_confirmed {
            return Err(Problem::LostInPrinting.shown_by(run));
        }
        let of_file = self.judge.run_file(file)?;
        if self.judge.goal.is_met_by(text, &of_file) {
            self.is_confirmed = true;
            return Err(Problem::LostInPrinting.shown_by(run));
        }
        // The test may look for a name in a backtrace.
        if matches!(self.judge.goal, Goal::Success | Goal::Output(_))
            && !self.judge.runner.symbolizes
        {
            self.judge.runner.symbolizes = true;
            return self.try_text(file, text);
        }
        Err(Problem::NotInteresting.shown_by(of_file))
    }

    fn learn_failure(&mut self, file: &[u8]) -> Result<(), Halt> {
        let run = self.judge.run_file(file)?;
        let mut failure = match Failure::of(&run) {
            None => return Err(Problem::NotInteresting.shown_by(run)),
            Some(it) if it.kind() == Some(Kind::Unreadable) => {
                return Err(Problem::CannotRead.shown_by(run));
            }
            Some(failure) => failure,
        };
        if failure.may_vary()
            && let Some(again) = Failure::of(&self.judge.run_file(file)?)
        {
            failure.settle(&again);
        }
        (self.judge.goal, self.is_confirmed) = (Goal::Failure(failure), true);
        Ok(())
    }

    /// A test that accepts nothing at all has a mistake in it, or ignores the candidate.
    fn refuse_empty(&self) -> Result<(), Halt> {
        let run = self.judge.run(b"\n")?;
        if self.judge.goal.is_met_by(b"\n", &run) {
            return Err(Problem::AcceptsEmpty.shown_by(run));
        }
        Ok(())
    }
}

/// Whether the test might do better with the module in another form.
fn is_about_form(start: &Result<Start, Halt>) -> bool {
    matches!(
        start,
        Err(Halt::Test(Problem::LostInPrinting | Problem::AcceptsEmpty | Problem::DoesNotRun, _))
    )
}

impl Args {
    /// How to read text that was printed for `llvm`. The options for input speak only of FILE.
    pub(super) fn rereading(&self, llvm: Release) -> Reading {
        Reading {
            llvm: Some(llvm),
            level: Level::Full,
            threads: self.reading.threads,
            ..Reading::default()
        }
    }

    pub(super) fn reducer<'s>(
        &self,
        source: &'s [u8],
        reading: &Reading,
    ) -> Result<Reducer<'s>, Halt> {
        let module = reading.ir(&self.file, source).result.map_err(Halt::Module)?;
        Reducer::new(module).map_err(|it| Halt::Module(diagnostic::Failure::refusal(&it, source)))
    }
}
