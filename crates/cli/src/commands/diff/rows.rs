//! A diff as JSON and as CSV.

use std::io;

use irscore::{Diff, FunctionDiff, FunctionScore};
use serde::Serialize;

use super::{Pair, Side};
use crate::output::csv::{self, fields};
use crate::output::{Output, json};
use crate::summary;

#[derive(Serialize)]
struct Function {
    name: String,
    before: Option<u64>,
    after: Option<u64>,
    delta: i64,
    change: &'static str,
}

impl Function {
    fn new(function: &FunctionDiff<'_>) -> Self {
        Self {
            name: function.name().to_string(),
            before: function.before().map(FunctionScore::score),
            after: function.after().map(FunctionScore::score),
            delta: function.delta(),
            change: function.change().name(),
        }
    }
}

pub fn json(
    out: &mut Output,
    pair: &Pair<'_>,
    diff: Diff<'_>,
    functions: &[FunctionDiff<'_>],
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Row<S, P, R, F> {
        before: Option<S>,
        after: Option<S>,
        delta: i64,
        residual_delta: i64,
        parts: P,
        residual_parts: R,
        functions: F,
    }
    let [before, after] = [&pair.before, &pair.after]
        .map(|side| side.as_ref().map(|side| summary::json(side.input, &side.report)));
    let row = Row {
        before,
        after,
        delta: diff.delta(),
        residual_delta: diff.residual_delta(),
        parts: json::Object(|| diff.parts().map(|(part, delta)| (part.name(), delta))),
        residual_parts: json::Object(|| diff.residual_parts().map(|(part, n)| (part.name(), n))),
        functions: json::Array(|| functions.iter().map(Function::new)),
    };
    json::row(out, &row)
}

pub fn csv(
    out: &mut Output,
    pair: &Pair<'_>,
    functions: &[FunctionDiff<'_>],
    is_first: bool,
) -> io::Result<()> {
    if is_first {
        csv::row(out, ["before_path", "after_path", "kind", "name", "before", "after", "delta"])?;
    }
    let sides = [pair.before.as_ref(), pair.after.as_ref()];
    let mut row = |kind: &str, name: Option<String>, [before, after]: [Option<u64>; 2]| {
        let [before_path, after_path] = sides.map(|side| side.map(|side| side.input.name()));
        let delta = summary::delta(before.unwrap_or(0), after.unwrap_or(0));
        csv::row(out, fields![before_path, after_path, kind, name, before, after, delta])
    };
    for function in functions.iter().map(Function::new) {
        row(function.change, Some(function.name), [function.before, function.after])?;
    }
    let each = |number: fn(&Side<'_>) -> u64| sides.map(|side| side.map(number));
    row("module_level", None, each(|side| side.report.module_level()))?;
    row("total", None, each(|side| side.report.score()))?;
    row("residual", None, each(|side| side.report.residual()))
}
