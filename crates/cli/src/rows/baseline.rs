//! Scores that `score --format json` saved, as one side of a comparison.

use std::collections::HashSet;

use irscore::Release;
use serde::Deserialize;
use serde_json::{Deserializer, Value};

use super::Scores;
use crate::diagnostic::{Failure, Kind};
use crate::work::Outcome;

/// The rows of `text`, if it is a baseline at all: JSON that begins with a row about a path. A
/// tool such as jq may have indented the rows, sorted their keys or put them in an array.
pub fn read(
    text: &[u8],
    release: Option<Release>,
) -> Option<Result<Vec<Outcome<Scores>>, Failure>> {
    let text = &text[irscore_ir::text_start(text)..];
    let unpack = |value| match value {
        Ok(Value::Array(rows)) => rows.into_iter().map(Ok).collect(),
        row => vec![row],
    };
    let mut rows = Deserializer::from_slice(text).into_iter().flat_map(unpack).peekable();
    let is_baseline = match rows.peek()? {
        Ok(row) => row["path"].is_string(),
        Err(_) => text.starts_with(br#"{"path":"#),
    };
    let outcomes = rows.map(|row| outcome(row.map_err(malformed)?, release));
    is_baseline.then(|| outcomes.collect::<Result<_, _>>().and_then(without_repeats))
}

/// A module that counted twice would let a gate pass that should fail.
fn without_repeats(rows: Vec<Outcome<Scores>>) -> Result<Vec<Outcome<Scores>>, Failure> {
    let mut seen = HashSet::new();
    let mut paths = rows.iter().map(|row| row.path.strip_prefix(".").unwrap_or(&row.path));
    if let Some(path) = paths.find(|&path| !seen.insert(path)) {
        let path = path.display();
        let message = format!("the baseline has two rows about {path}; save it with >, not >>");
        return Err(Failure::new(Kind::Malformed, message));
    }
    Ok(rows)
}

fn outcome(row: Value, release: Option<Release>) -> Result<Outcome<Scores>, Failure> {
    if let (Some(path), Some(error)) = (row["path"].as_str(), row.get("error")) {
        let mut failure = Failure::deserialize(error).map_err(malformed)?;
        failure.diagnostic.message.insert_str(0, "when the baseline was saved: ");
        return Ok(Outcome::new(path, Err(failure)));
    }
    let scores = Scores::deserialize(row).map_err(malformed)?;
    let saved = &scores.totals.llvm;
    let message = match (scores.totals.release(), release) {
        (Some(own), _) if release.is_none_or(|it| it == own) => {
            return Ok(Outcome::new(scores.totals.path.clone(), Ok(scores)));
        }
        (_, Some(release)) => format!("the baseline was scored with --llvm {saved}, not {release}"),
        (_, None) => {
            format!("the baseline was scored with --llvm {saved}, which is not known here")
        }
    };
    Err(Failure::new(Kind::Io, message))
}

fn malformed(error: serde_json::Error) -> Failure {
    let message = format!("this is not as 'irscore score --format json' writes it: {error:.100}");
    Failure::new(Kind::Malformed, message)
}
