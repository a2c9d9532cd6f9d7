//! A history as JSON and as CSV.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::history::{BadStep, Row};
use crate::output::{Record, Report, record};

/// The steps to show. Only JSON has rows for the bad ones.
pub struct Rows<'h> {
    pub good: Vec<Row<'h>>,
    pub bad: Vec<&'h BadStep>,
}

impl Report for Rows<'_> {
    fn objects(&self) -> impl IntoIterator<Item = impl Serialize> {
        let (mut good, mut bad) = (self.good.iter().peekable(), self.bad.iter().peekable());
        std::iter::from_fn(move || {
            let next = good.peek().map_or(usize::MAX, |row| row.step.number);
            match bad.next_if(|it| it.number < next) {
                Some(it) => Some(json!({ "path": it.path.to_string_lossy(), "error": it.failure })),
                None => good.next().map(object),
            }
        })
    }

    fn columns(&self) -> impl IntoIterator<Item = &str> {
        "step,path,llvm,score,delta,exact,residual,bytes,best,time".split(',')
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        self.good.iter().map(|row @ Row { step, is_best, .. }| {
            let (key, path) = (step.key, step.path.to_string_lossy());
            let time = step.time.map(|time| humantime::format_rfc3339_millis(time).to_string());
            let scored = record![step.number, path, step.release, key.score(), row.delta()];
            [scored, record![step.is_exact, key.residual(), key.bytes(), is_best, time]].concat()
        })
    }
}

/// The step's own row, and how it stands to the others.
fn object(row: &Row<'_>) -> Value {
    let text = String::from_utf8_lossy(&row.step.json);
    let mut object: Map<_, _> = serde_json::from_str(&text).unwrap_or_default();
    let standing = record![row.step.number, row.delta(), row.is_best];
    object.extend(["step", "delta", "best"].map(String::from).into_iter().zip(standing));
    object.into()
}
