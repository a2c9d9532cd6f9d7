//! A module's totals, as every command that scores gives them.

use std::cmp::Ordering;

use irscore::{Note, Parts, Release, Report};
use serde::Serialize;

use crate::input::Input;
use crate::output::json::{Array, Object};
use crate::output::table::percent;

/// The JSON of `score --total`, which other rows extend.
pub fn json<'a>(input: &'a Input, report: &'a Report) -> impl Serialize {
    #[derive(Serialize)]
    struct Summary<S, P, R, N> {
        path: S,
        llvm: &'static str,
        score: u64,
        exact: bool,
        residual: u64,
        bytes: u64,
        module_level: u64,
        parts: P,
        residual_parts: R,
        #[serde(skip_serializing_if = "Option::is_none")]
        notes: Option<N>,
    }
    Summary {
        path: input.name(),
        llvm: report.release().name(),
        score: report.score(),
        exact: report.is_exact(),
        residual: report.residual(),
        bytes: report.bytes(),
        module_level: report.module_level(),
        parts: parts(report.parts()),
        residual_parts: Object(|| report.residual_parts().iter().map(|(part, n)| (part.name(), n))),
        notes: notes(report.notes()),
    }
}

/// The JSON of a score's parts.
pub fn parts(parts: &Parts) -> impl Serialize {
    Object(|| parts.iter().map(|(part, amount)| (part.name(), amount)))
}

/// The JSON of the reasons why a result is not exact, if there are any.
pub fn notes(notes: &[Note]) -> Option<impl Serialize> {
    #[derive(Serialize)]
    struct Row<'a> {
        line: u32,
        column: u32,
        message: &'a str,
    }
    fn row(note: &Note) -> Row<'_> {
        let location = note.location();
        Row { line: location.line(), column: location.column(), message: note.message() }
    }
    (!notes.is_empty()).then_some(Array(|| notes.iter().map(row)))
}

/// How text reports name a release.
pub fn release_title(release: Release) -> String {
    match release {
        Release::Original => "LLVM's original formula".into(),
        _ => format!("LLVM {release}"),
    }
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The signed change from one total to another.
pub fn delta(before: u64, after: u64) -> i64 {
    after.wrapping_sub(before).cast_signed()
}

/// A change in score, in words.
pub fn verdict(before: u64, after: u64) -> String {
    match after.cmp(&before) {
        Ordering::Less => format!("{} simpler", percent(before - after, before)),
        Ordering::Equal => "same score".into(),
        Ordering::Greater if before == 0 => "more complex".into(),
        Ordering::Greater => format!("{} more complex", percent(after - before, before)),
    }
}
