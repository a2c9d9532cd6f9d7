//! An explanation as JSON and as CSV: an item for each entry, with its span in bytes.

use std::borrow::Cow;
use std::io;

use irscore::{Entry, Span};
use serde::Serialize;

use super::{Explanation, Located, wording};
use crate::output::csv::{self, fields};
use crate::output::{Output, json};

#[derive(Serialize)]
struct Item {
    line: usize,
    start: u32,
    end: u32,
    function: Option<String>,
    cost: u64,
    terms: Vec<Term>,
}

#[derive(Serialize)]
struct Term {
    part: &'static str,
    reason: Cow<'static, str>,
    cost: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<u32>,
}

fn function_name(entry: &Entry<'_>) -> Option<String> {
    entry.function().map(|function| function.name().to_string())
}

fn item(Located { line, entry }: &Located<'_>, source: &[u8]) -> Item {
    let terms = entry.terms().iter().map(|&term| Term {
        part: term.reason().part().name(),
        reason: wording::subject(term, entry, source),
        cost: term.cost(),
        start: wording::span(term).map(Span::start),
        end: wording::span(term).map(Span::end),
    });
    let (start, end) = (entry.span().start(), entry.span().end());
    Item {
        line: *line,
        start,
        end,
        function: function_name(entry),
        cost: entry.cost(),
        terms: terms.collect(),
    }
}

pub fn json(out: &mut Output, it: &Explanation<'_>) -> io::Result<()> {
    #[derive(Serialize)]
    struct Row<S, E> {
        #[serde(flatten)]
        summary: S,
        entries: E,
    }
    let entries = json::Array(|| it.entries.iter().map(|entry| item(entry, it.module.source())));
    json::row(out, &Row { summary: &it.totals, entries })
}

pub fn csv(out: &mut Output, it: &Explanation<'_>) -> io::Result<()> {
    csv::row(out, ["line", "start", "end", "function", "cost", "reason"])?;
    for Located { line, entry } in &it.entries {
        let [start, end] = [entry.span().start(), entry.span().end()].map(u64::from);
        let reason = wording::sum([entry], it.module.source());
        csv::row(
            out,
            fields![*line as u64, start, end, function_name(entry), entry.cost(), reason],
        )?;
    }
    Ok(())
}
