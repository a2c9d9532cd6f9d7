//! How a tool failed, as a value whose parts stay the same while the module shrinks.

mod backtrace;
mod message;
mod report;

use crate::{Ending, Run};
use backtrace::Frame;
pub use backtrace::excerpt;
pub use report::Kind;
use report::Report;

/// The top frame is often a helper that many bugs share. Below its caller, the way to one bug
/// changes with the module.
const HELD_FRAMES: usize = 2;

/// How a process ended, what it reported, and where it was.
#[derive(Clone, Debug)]
pub struct Failure {
    ending: Ending,
    report: Option<Report>,
    pass: Option<String>,
    frames: Vec<Frame>,
}

impl Failure {
    /// The failure of `run`, unless that succeeded or ran out of time.
    pub fn of(run: &Run) -> Option<Self> {
        if matches!(run.ending, Ending::Code(0) | Ending::TimedOut) {
            return None;
        }
        // Standard output is the tool's product, and may hold any text of the module. It counts
        // only where standard error tells nothing, as after a script's `2>&1`.
        let [stderr, stdout] = [&run.stderr, &run.stdout].map(|it| String::from_utf8_lossy(it));
        let mut told = [&stderr, &stdout].into_iter().map(|it| Self::read(run.ending, it));
        let told =
            told.find(|it| it.report.is_some() || it.pass.is_some() || !it.frames.is_empty());
        Some(told.unwrap_or_else(|| {
            // What was printed last before a signal need have nothing to do with it.
            let has_exited = matches!(run.ending, Ending::Code(..128));
            let report = Report::last_words(&stderr).filter(|_| has_exited);
            Self { ending: run.ending, report, pass: None, frames: Vec::new() }
        }))
    }

    fn read(ending: Ending, text: &str) -> Self {
        let lines: Vec<_> = text.lines().collect();
        let report = Report::read(&lines);
        let needs_frames = report.as_ref().is_none_or(|it| it.kind.needs_frames());
        let mut frames = if needs_frames { backtrace::frames(&lines) } else { Vec::new() };
        frames.truncate(HELD_FRAMES);
        Self { ending, report, pass: backtrace::pass(&lines), frames }
    }

    /// The kind of report, if the tool made one.
    pub fn kind(&self) -> Option<Kind> {
        self.report.as_ref().map(|it| it.kind)
    }

    /// Whether one of LLVM's passes was running.
    pub fn is_in_pass(&self) -> bool {
        self.pass.is_some()
    }

    /// Whether `other` is this failure again: every part that both have agrees.
    pub fn is_repeated_by(&self, other: &Self) -> bool {
        self.ending == other.ending
            && self.agrees_with(other)
            && self.frames.iter().zip(&other.frames).all(|(ours, theirs)| ours == theirs)
    }

    /// Whether `other` is this failure in another tool, which ends in its own way and may be
    /// another build. They must have some part in common.
    pub fn is_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.frames.first().and_then(Frame::name));
        let shares_part = self.report.is_some()
            || self.pass.is_some() && other.pass.is_some()
            || ours.and(theirs).is_some();
        shares_part && self.agrees_with(other) && agree(&ours, &theirs)
    }

    fn agrees_with(&self, other: &Self) -> bool {
        agree(&self.pass, &other.pass)
            && match (&self.report, &other.report) {
                (Some(ours), Some(theirs)) => ours.is_repeated_by(theirs),
                (Some(_), None) => false,
                (None, theirs) => theirs.as_ref().is_none_or(|it| it.kind == Kind::LastWords),
            }
    }

    /// Whether it has parts that may differ from run to run, which [`Failure::settle`] finds.
    pub fn may_vary(&self) -> bool {
        !self.frames.is_empty() || self.kind() == Some(Kind::LastWords)
    }

    /// Lets go of those parts where they differ in `again`, a second run on the same input.
    pub fn settle(&mut self, again: &Self) {
        let steady = self.frames.iter().zip(&again.frames).take_while(|(a, b)| a == b).count();
        self.frames.truncate(steady);
        if self.kind() == Some(Kind::LastWords) && !self.agrees_with(again) {
            self.report = None;
        }
    }

    /// Each part that is held, with its name.
    pub fn parts(&self) -> Vec<(&'static str, String)> {
        let mut parts = vec![("ending", self.ending.to_string())];
        if let Some(report) = &self.report {
            parts.push((report.kind.name(), report.message().into()));
            parts.extend(report.place.clone().map(|it| ("place", it)));
        }
        parts.extend(self.pass.clone().map(|it| ("pass", it)));
        let frames = self.frames.iter().map(Frame::to_string);
        parts.extend(["in", "called from"].into_iter().zip(frames));
        parts
    }
}

/// Whether two parts are equal, if both are there.
fn agree<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
    one.is_none() || other.is_none() || one == other
}
