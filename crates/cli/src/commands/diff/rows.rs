//! A diff as JSON and as CSV.

use serde::Serialize;

use super::Args;
use crate::output::{Record, Report, record};
use crate::rows::{Difference, FunctionChange, Totals, delta};

#[derive(Serialize)]
struct Row<'a> {
    before: Option<&'a Totals>,
    after: Option<&'a Totals>,
    delta: i64,
    residual_delta: i64,
    parts: Deltas<'a>,
    residual_parts: Deltas<'a>,
    functions: Vec<Function<'a>>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: String,
    before: Option<u64>,
    after: Option<u64>,
    delta: i64,
    change: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    after_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opcodes: Option<Deltas<'a>>,
}

/// Numbers before and after, which serialize as an object of the changes.
struct Deltas<'a>(Vec<(&'a str, u64, u64)>);

impl Serialize for Deltas<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|&(name, a, b)| (name, delta(a, b))))
    }
}

/// One pair of modules, and all their functions.
pub struct Rows<'a> {
    pub args: &'a Args,
    pub difference: &'a Difference,
    pub functions: &'a [FunctionChange<'a>],
}

impl Report for Rows<'_> {
    fn objects(&self) -> impl IntoIterator<Item = impl Serialize> {
        let it = self.difference;
        let functions = self.args.choose(self.functions.into()).into_iter().map(|function| {
            let [before, after] = function.scores();
            let renamed = function.after.filter(|after| after.name != *function.name);
            Function {
                name: function.name.to_string(),
                before,
                after,
                delta: function.delta(),
                change: function.change().name(),
                after_name: renamed.map(|after| after.name.to_string()),
                opcodes: function.opcodes().map(Deltas),
            }
        });
        let [before, after] = it.sides(|side| &side.totals);
        [Row {
            before,
            after,
            delta: it.delta(|side| side.totals.score),
            residual_delta: it.delta(|side| side.totals.residual),
            parts: Deltas(it.counts(|side| &side.totals.parts)),
            residual_parts: Deltas(it.counts(|side| &side.totals.residual_parts)),
            functions: functions.collect(),
        }]
    }

    fn columns(&self) -> impl IntoIterator<Item = &str> {
        ["before_path", "after_path", "kind", "name", "before", "after", "delta"]
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        let it = self.difference;
        let functions = self.args.choose(self.functions.into()).into_iter();
        let functions =
            functions.map(|it| (it.change().name(), Some(it.name.to_string()), it.scores()));
        let totals = [
            ("module_level", None, it.sides(|side| side.totals.module_level)),
            ("total", None, it.sides(|side| side.totals.score)),
            ("residual", None, it.sides(|side| side.totals.residual)),
        ];
        functions.chain(totals).map(|(kind, name, [before, after])| {
            let [before_path, after_path] = it.sides(|side| side.totals.path.to_string_lossy());
            let delta = delta(before.unwrap_or(0), after.unwrap_or(0));
            record![before_path, after_path, kind, name, before, after, delta]
        })
    }
}
