//! What makes a run of the test interesting.

use std::fmt;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::process::{Ending, Run};
use crate::escape;

/// What marks the line that tells one failure from another, from the most telling to the least.
const MARKS: [&[&str]; 3] = [
    &["Assertion", "UNREACHABLE", "LLVM ERROR", "panicked at", "Sanitizer:", "Bad machine code"],
    &["error:", "Error:", "ERROR:"],
    // A crash with no message still says where it was. The innermost pass comes last.
    &["Running pass"],
];

/// What changes in such a line as the module shrinks, and what to keep of each.
static DETAILS: LazyLock<[(Regex, &str); 8]> = LazyLock::new(|| {
    [
        (r"\S+:\d+:\d+:?", ""),
        (r"(Cannot select: )\S+ \S+ = ([\w:]+).*", "$1$2"),
        (r"in function \S+ .*?\): ", ""),
        (r#"(Running pass (?:'[^']*'|"[^"]*")).*"#, "$1"),
        (r#"([Ff]unction:?) ['"][^'"]*['"]|(in function:?) \S+"#, "$1$2"),
        // The name of an intrinsic is no detail.
        (r#"[%@](llvm\.[a-z.]*)|[%@](?:"[^"]*"|[\w.$-]+)"#, "$1"),
        (r"0x[0-9a-fA-F]+|\d+", ""),
        (r"\s+", " "),
    ]
    .map(|(pattern, kept)| (Regex::new(pattern).expect("the pattern is sound"), kept))
});

pub enum Goal {
    /// A script exits 0.
    Success,
    /// A command ends as it first did, with the same line of complaint.
    Failure {
        ending: Ending,
        line: Option<String>,
    },
    Output(Regex),
    Hang,
}

impl Goal {
    /// To fail as `run` did, unless that did not fail.
    pub fn failure_of(run: &Run) -> Option<Self> {
        let has_failed = !matches!(run.ending, Ending::Code(0) | Ending::TimedOut);
        has_failed.then(|| Self::Failure {
            ending: run.ending,
            line: complaints(&run.output).first().map(|it| it.trim().replace('\t', " ")),
        })
    }

    pub fn is_met_by(&self, run: &Run) -> bool {
        match self {
            Self::Success => run.ending == Ending::Code(0),
            Self::Failure { ending, .. } if run.ending != *ending => false,
            Self::Failure { line: None, .. } => complaints(&run.output).is_empty(),
            Self::Failure { line: Some(line), .. } => {
                let wanted = gist(line);
                complaints(&run.output).iter().any(|it| gist(it) == wanted)
            }
            Self::Output(pattern) => pattern.is_match(&run.output),
            Self::Hang => run.ending == Ending::TimedOut,
        }
    }
}

/// Completes "keeping ...".
impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Success => Ending::Code(0).fmt(f),
            Self::Failure { ending, line: None } => ending.fmt(f),
            Self::Failure { ending, line: Some(line) } => {
                write!(f, "{ending} with: {}", escape::bytes(line.as_bytes()))
            }
            Self::Output(pattern) => {
                write!(f, "output that matches {}", escape::bytes(pattern.as_str().as_bytes()))
            }
            Self::Hang => Ending::TimedOut.fmt(f),
        }
    }
}

/// The lines of the most telling kind that `output` has. A tool can go on after an error.
fn complaints(output: &str) -> Vec<&str> {
    let [fatal, errors, passes] = MARKS
        .map(|marks| output.lines().filter(move |line| marks.iter().any(|it| line.contains(it))));
    let kinds: [Vec<_>; 3] =
        [fatal.take(1).collect(), errors.collect(), passes.rev().take(1).collect()];
    kinds.into_iter().find(|lines| !lines.is_empty()).unwrap_or_default()
}

/// A line without its numbers, addresses and the names of values.
fn gist(line: &str) -> String {
    let without = |line: String, (detail, kept): &(Regex, &str)| {
        detail.replace_all(&line, *kept).into_owned()
    };
    DETAILS.iter().fold(line.trim().into(), without)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_stays_the_same_as_its_module_shrinks() {
        for (before, after) in [
            (
                "error: a.c:3:9: in function mean i32 (ptr, i32): no sdiv",
                "error: <unknown>:0:0: in function f0 void (): no sdiv",
            ),
            (
                "LLVM ERROR: Cannot select: t9: i8 = sdiv t2, Constant:i8<3>",
                "LLVM ERROR: Cannot select: 0x5a: i8 = sdiv 0x1b, 0x2c",
            ),
            (
                "2. Running pass 'Sink' on function '@main'",
                "1. Running pass 'Sink' on function '@f0'",
            ),
            (
                "error: bad use of %x.addr in function 'main'",
                "error: bad use of %3 in function 'f0'",
            ),
        ] {
            assert_eq!(gist(before), gist(after));
        }
    }

    #[test]
    fn other_failures_differ() {
        for (one, other) in [
            (
                "a.cpp:1: f(): Assertion `isa<X>(V)' failed.",
                "a.cpp:1: f(): Assertion `!empty()' failed.",
            ),
            ("Cannot select: t9: i8 = sdiv t2, t3", "Cannot select: t9: i8 = srem t2, t3"),
            ("Cannot select: intrinsic %llvm.fshl", "Cannot select: intrinsic %llvm.ctpop"),
            ("Running pass 'Sink' on function '@f'", "Running pass 'LICM' on function '@f'"),
        ] {
            assert_ne!(gist(one), gist(other));
        }
    }

    #[test]
    fn an_assertion_tells_more_than_what_follows_or_precedes_it() {
        let output = "warning: w\nerror: e\nopt: Assertion `x' failed.\n1. Running pass 'A'\n";
        assert_eq!(complaints(output), ["opt: Assertion `x' failed."]);
        assert_eq!(complaints("1. Running pass 'A'\n2. Running pass 'B'"), ["2. Running pass 'B'"]);
    }
}
