//! An explanation as JSON and as CSV: an entry for each item, with its span in bytes.

use std::borrow::Cow;
use std::slice;

use irscore::{Name, Span};
use serde::Serialize;

use super::Explanation;
use super::items::{Item, Items};
use crate::output::{Record, Report, json, record};
use crate::rows::Totals;

#[derive(Serialize)]
struct Entry {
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

fn entry(items: &Items<'_>, item: &Item<'_>) -> Entry {
    let terms = items.terms(item).into_iter().map(|term| Term {
        part: term.part,
        reason: term.subject,
        cost: term.cost,
        start: term.span.map(Span::start),
        end: term.span.map(Span::end),
    });
    Entry {
        line: item.line,
        start: item.span.start(),
        end: item.span.end(),
        function: items.function_of(item).map(Name::to_string),
        cost: item.cost,
        terms: terms.collect(),
    }
}

impl Report for Explanation<'_> {
    fn objects(&self) -> impl IntoIterator<Item = impl Serialize> {
        #[derive(Serialize)]
        struct Row<'a, E> {
            #[serde(flatten)]
            totals: &'a Totals,
            entries: E,
        }
        let entries = json::Array(|| self.items.list.iter().map(|item| entry(&self.items, item)));
        [Row { totals: &self.totals, entries }]
    }

    fn columns(&self) -> impl IntoIterator<Item = &str> {
        ["line", "start", "end", "function", "cost", "reason"]
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        self.items.list.iter().map(|item| {
            let (span, function) =
                (item.span.range(), self.items.function_of(item).map(Name::to_string));
            let reason = self.items.sum(slice::from_ref(item));
            record![item.line, span.start, span.end, function, item.cost, reason]
        })
    }
}
