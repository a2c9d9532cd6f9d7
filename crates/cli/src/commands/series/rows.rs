//! A history as JSON and as CSV.

use std::io;

use serde::Serialize;

use super::history::{BadStep, Row};
use crate::output::csv::{self, fields};
use crate::output::{Output, json};

/// Writes the good steps and the bad ones, in the order of their numbers.
pub fn json<'h>(
    out: &mut Output,
    rows: impl Iterator<Item = Row<'h>>,
    failures: impl Iterator<Item = &'h BadStep>,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Standing {
        step: usize,
        delta: Option<i64>,
        best: bool,
    }
    let mut failures = failures.peekable();
    for row @ Row { step, is_best, .. } in rows {
        while let Some(bad) = failures.next_if(|bad| bad.number < step.number) {
            json::error_row(out, &bad.path, &bad.failure)?;
        }
        let standing = Standing { step: step.number, delta: row.delta(), best: is_best };
        json::extended_row(out, &step.json, &standing)?;
    }
    failures.try_for_each(|bad| json::error_row(out, &bad.path, &bad.failure))
}

pub fn csv<'h>(out: &mut Output, rows: impl Iterator<Item = Row<'h>>) -> io::Result<()> {
    for row @ Row { step, is_best, .. } in rows {
        out.csv_header("step,path,llvm,score,delta,exact,residual,bytes,best,time".split(','))?;
        let (key, path) = (step.key, step.path.to_string_lossy());
        let time = step.time.map(|time| humantime::format_rfc3339_millis(time).to_string());
        let scored = fields![step.number, path, &*step.release, key.score(), row.delta()];
        let rest = fields![step.is_exact, key.residual(), key.bytes(), is_best, time];
        csv::row(out, scored.into_iter().chain(rest))?;
    }
    Ok(())
}
