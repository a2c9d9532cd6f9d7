//! Scores that `score --format json` saved, as one side of a comparison.

use std::path::{Path, PathBuf};

use irscore::Release;
use serde::Deserialize;
use serde_json::{Deserializer, Value};

use super::Scores;
use crate::diagnostic::{Failure, Kind};
use crate::work::Outcome;

/// The rows of `text`, if it is a baseline at all: JSON that begins with a row about a path. A
/// tool such as jq may have indented the rows, sorted their keys or put them in an array.
pub fn read(text: &[u8], release: Release) -> Option<Result<Vec<Outcome<Scores>>, Failure>> {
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
    is_baseline.then(|| rows.map(|row| outcome(row.map_err(malformed)?, release)).collect())
}

fn outcome(row: Value, release: Release) -> Result<Outcome<Scores>, Failure> {
    if let (Some(path), Some(error)) = (row["path"].as_str(), row.get("error")) {
        let mut failure = Failure::deserialize(error).map_err(malformed)?;
        failure.diagnostic.message.insert_str(0, "when the baseline was saved: ");
        return Ok(Outcome::new(path, Err(failure)));
    }
    let scores = Scores::deserialize(row).map_err(malformed)?;
    match &scores.totals.llvm {
        saved if saved == release.name() => {
            Ok(Outcome::new(scores.totals.path.clone(), Ok(scores)))
        }
        saved => {
            let message = format!("the baseline was scored with --llvm {saved}, not {release}");
            Err(Failure::new(Kind::Io, message))
        }
    }
}

fn malformed(error: serde_json::Error) -> Failure {
    let message = format!("this is not as 'irscore score --format json' writes it: {error:.100}");
    Failure::new(Kind::Malformed, message)
}

/// The directory that was scored, which the rows do not name. It is above all of `paths`; of such
/// directories, the one below which most are `known` to the other side, and of those the deepest.
pub fn root(paths: &[&Path], is_known: impl Fn(&Path) -> bool) -> PathBuf {
    let above_first = paths.first().into_iter().flat_map(|path| path.ancestors().skip(1));
    let above_all = above_first.filter(|root| paths.iter().all(|path| path.starts_with(root)));
    let known = |root: &&Path| {
        std::cmp::Reverse(
            paths.iter().filter(|it| it.strip_prefix(root).is_ok_and(&is_known)).count(),
        )
    };
    above_all.min_by_key(known).map(Path::to_owned).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_is_where_the_other_side_agrees() {
        let paths = ["ci/out/src/a.ll", "ci/out/src/b.ll"].map(Path::new);
        assert_eq!(root(&paths, |path| path == "src/b.ll"), Path::new("ci/out"));
        assert_eq!(root(&paths, |_| false), Path::new("ci/out/src"));
    }
}
