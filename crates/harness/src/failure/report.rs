//! The reports that tools fail with, and a reader for each kind.

use regex_lite::{Captures, Regex};

use super::agree;
use super::message::gist;

/// How much of a line is read. A message may go on to show a whole constant.
const MAX_LINE: usize = 2000;

/// How many messages are read of a tool that goes on after an error.
const MAX_MESSAGES: usize = 1000;

/// What a tool said as it failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A sanitizer found a fault in it.
    Sanitizer,
    /// An assertion of C or C++ failed.
    Assertion,
    /// It reached `llvm_unreachable`.
    Unreachable,
    /// It panicked in Rust, or rustc met an internal error.
    Panic,
    /// LLVM's verifier refused the machine code that a pass made.
    MachineVerifier,
    /// LLVM's verifier refused the IR that a pass made.
    Verifier,
    /// It stopped with a fatal error.
    Fatal,
    /// It could not take the input at all, which is seldom a bug.
    Unreadable,
    /// It reported one ordinary error or more.
    Diagnostic,
    /// It exited after a line of none of those kinds.
    LastWords,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Sanitizer => "sanitizer",
            Self::Assertion => "assertion",
            Self::Unreachable => "unreachable",
            Self::Panic => "panic",
            Self::MachineVerifier => "machine code",
            Self::Verifier => "verifier",
            Self::Fatal => "fatal error",
            Self::Unreadable | Self::Diagnostic => "error",
            Self::LastWords => "last line",
        }
    }

    /// Whether many bugs can share one message, as they do the assertion in `cast<>`. The other
    /// kinds have only the code that reports them at the top of their backtraces.
    pub(super) fn needs_frames(self) -> bool {
        matches!(self, Self::Sanitizer | Self::Assertion | Self::Unreachable | Self::Diagnostic)
    }
}

#[derive(Clone, Debug)]
pub struct Report {
    pub kind: Kind,
    /// The first is the one that is held. Others may come and go around it.
    messages: Vec<String>,
    /// In the tool's own source.
    pub place: Option<String>,
}

impl Report {
    /// The most telling report in `lines`.
    pub fn read(lines: &[&str]) -> Option<Self> {
        [
            sanitizer,
            assertion,
            unreachable,
            internal_error,
            panic,
            machine_verifier,
            verifier,
            fatal,
            undefined_behaviour,
            unreadable,
            diagnostic,
        ]
        .iter()
        .find_map(|read| read(lines))
    }

    pub fn last_words(text: &str) -> Option<Self> {
        Some(Self::new(Kind::LastWords, clip(text.trim_end().lines().next_back()?)))
    }

    fn new(kind: Kind, message: &str) -> Self {
        Self { kind, messages: vec![message.trim().into()], place: None }
    }

    fn of_each(kind: Kind, messages: impl Iterator<Item = String>) -> Option<Self> {
        let messages: Vec<_> = messages.take(MAX_MESSAGES).collect();
        (!messages.is_empty()).then_some(Self { kind, messages, place: None })
    }

    /// With the groups `file` and `line` of `found` as its place.
    fn at(self, found: &Captures<'_>) -> Self {
        let place = found.name("file").zip(found.name("line")).map(|(file, line)| {
            // Two builds of one source differ in the folders above it.
            let mut names: Vec<_> = file.as_str().rsplit(['/', '\\']).take(2).collect();
            names.reverse();
            format!("{}:{}", names.join("/"), line.as_str())
        });
        Self { place, ..self }
    }

    pub fn message(&self) -> &str {
        &self.messages[0]
    }

    pub fn is_repeated_by(&self, other: &Self) -> bool {
        // An assertion quotes only the tool's own source.
        let key = if self.kind == Kind::Assertion { str::to_owned } else { gist };
        let wanted = key(self.message());
        self.kind == other.kind
            && agree(&self.place, &other.place)
            && other.messages.iter().any(|it| key(it) == wanted)
    }
}

fn clip(line: &str) -> &str {
    &line[..line.floor_char_boundary(MAX_LINE)]
}

/// The matches of `pattern` with the numbers of their lines. Each has `mark`, which is quick to find.
fn matches<'l>(
    lines: &[&'l str],
    mark: &str,
    pattern: &Regex,
) -> impl Iterator<Item = (usize, Captures<'l>)> {
    let marked = lines.iter().enumerate().filter(move |(_, line)| line.contains(mark));
    marked.filter_map(|(number, line)| Some((number, pattern.captures(clip(line))?)))
}

fn sanitizer(lines: &[&str]) -> Option<Report> {
    let pattern = regex!(r"(?:ERROR|WARNING): (\w+Sanitizer: .*?)(?: on | \(|:|$)");
    let (_, found) = matches(lines, "Sanitizer: ", pattern).next()?;
    Some(Report::new(Kind::Sanitizer, &found[1]))
}

/// A tool usually goes on after this, so it ranks below what stops one.
fn undefined_behaviour(lines: &[&str]) -> Option<Report> {
    let pattern = regex!(r"^(?<file>\S+):(?<line>\d+):\d+: runtime error: (?<text>.*)");
    let (_, found) = matches(lines, "runtime error", pattern).last()?;
    Some(Report::new(Kind::Sanitizer, &found["text"]).at(&found))
}

fn assertion(lines: &[&str]) -> Option<Report> {
    let forms = [
        // glibc and libstdc++; macOS, the BSDs and Windows; musl; and any other.
        regex!(r"(?<file>[^\s:]+):(?<line>\d+): .*Assertion [`'](?<text>.*)' failed"),
        regex!(
            r"Assertion failed: (?<text>.*?), (?:function .*, )?file (?<file>.*), line (?<line>\d+)"
        ),
        regex!(r"Assertion failed: (?<text>.*) \((?<file>\S+): .*: (?<line>\d+)\)"),
        regex!(r"Assertion [`'](?<text>.*)' failed"),
    ];
    let (_, found) = forms.iter().find_map(|form| matches(lines, "Assertion ", form).next())?;
    Some(Report::new(Kind::Assertion, &found["text"]).at(&found))
}

fn unreachable(lines: &[&str]) -> Option<Report> {
    let pattern = regex!(r"UNREACHABLE executed(?: at (?<file>.*):(?<line>\d+))?");
    let (number, found) = matches(lines, "UNREACHABLE", pattern).next()?;
    Some(Report::new(Kind::Unreachable, clip(lines[..number].last().unwrap_or(&""))).at(&found))
}

/// All of rustc's internal errors end in the same few panics.
fn internal_error(lines: &[&str]) -> Option<Report> {
    let pattern =
        regex!(r"internal compiler error\S*: (?:(?<file>\S+):(?<line>\d+):\d+: )?(?<text>.*)");
    let (_, found) = matches(lines, "internal compiler error", pattern).next()?;
    Some(Report::new(Kind::Panic, &found["text"]).at(&found))
}

fn panic(lines: &[&str]) -> Option<Report> {
    let pattern = regex!(r"panicked at (?:'(?<text>.*)', )?(?<file>.+?):(?<line>\d+):\d+");
    let (number, found) = matches(lines, "panicked at", pattern).next()?;
    let text = found.name("text").map(|it| it.as_str()).or(lines.get(number + 1).copied());
    Some(Report::new(Kind::Panic, clip(text.unwrap_or_default())).at(&found))
}

fn machine_verifier(lines: &[&str]) -> Option<Report> {
    let found = matches(lines, "Bad machine code", regex!(r"Bad machine code: (.*?)[ *]*$"));
    Report::of_each(Kind::MachineVerifier, found.map(|(_, it)| it[1].into()))
}

/// The verifier prints each reason and then the values that it is about, and stops afterwards.
fn verifier(lines: &[&str]) -> Option<Report> {
    let pattern = regex!("Broken (module|function) found");
    let (end, found) = matches(lines, "Broken ", pattern).next()?;
    let is_reason = |line: &&str| {
        regex!(r"^[A-Za-z'#]\S* [^%@]*$").is_match(line)
            && !regex!(r"^(in function|i\d+|ptr|label|half|float|double) |(?i:warning:)")
                .is_match(line)
    };
    // The last reason is held, since any other output comes before the first.
    let reasons = lines[..end].iter().rev().map(|it| clip(it)).filter(is_reason);
    Report::of_each(Kind::Verifier, reasons.map(String::from))
        .or_else(|| Some(Report::new(Kind::Verifier, &found[0])))
}

fn fatal(lines: &[&str]) -> Option<Report> {
    let forms = [
        ("LLVM ERROR", regex!("LLVM ERROR: (.*)")),
        ("error in backend", regex!("error in backend: (.*)")),
        ("terminate called", regex!("(terminate called .*)")),
    ];
    let (_, found) = forms.iter().find_map(|(mark, form)| matches(lines, mark, form).next())?;
    Some(Report::new(Kind::Fatal, &found[1]))
}

fn unreadable(lines: &[&str]) -> Option<Report> {
    // LLVM's parser shows the line, and a caret under it.
    let has_caret = |number: usize| lines.get(number + 2).is_some_and(|it| it.contains('^'));
    let located = regex!(r"(?:\.ll|<stdin>):\d+:\d+: error: (.*)");
    let whole = regex!(
        r"error: (.*(?:\(Producer: |bitcode (?:header|signature)|input module (?:is broken|cannot be verified)|unable to get target).*)"
    );
    let syntax = matches(lines, "error: ", located).find(|(number, _)| has_caret(*number));
    let (_, found) = syntax.or_else(|| matches(lines, "error: ", whole).next())?;
    Some(Report::new(Kind::Unreadable, &found[1]))
}

fn diagnostic(lines: &[&str]) -> Option<Report> {
    // These are how clang's driver and rustc say that there was another failure.
    let wrappers =
        regex!("command failed|unable to execute command|aborting due to|interrupted by SIG");
    let pattern = regex!(r"(?:\berror(?:\[\w+\])?|\bERROR|\bError): *(.*)|(\w+Error:.*)");
    let marked = lines.iter().filter(|it| ["rror", "RROR"].iter().any(|mark| it.contains(mark)));
    let errors = marked.map(|it| clip(it)).filter(|it| !wrappers.is_match(it));
    let messages = errors.filter_map(|line| pattern.captures(line)?.iter().flatten().last());
    Report::of_each(Kind::Diagnostic, messages.map(|it| it.as_str().trim().into()))
}
