//! A diff for people.

use std::io;
use std::path::Path;

use irscore::{Change, Diff, FunctionScore, Release};

use super::{Pair, choose, relative};
use crate::output::table::{Cell, Label, Table};
use crate::output::{Format, Output, escape, style};
use crate::selection::Selection;
use crate::summary;

const COLUMNS: [&str; 3] = ["before", "after", "change"];

fn cells(before: Option<u64>, after: Option<u64>) -> [Cell; 3] {
    let delta = summary::delta(before.unwrap_or(0), after.unwrap_or(0));
    [Cell::optional(before), Cell::optional(after), Cell::change(delta)]
}

/// Two files: their totals, the parts that changed, and the functions that did.
pub fn write(
    out: &mut Output,
    pair: &Pair<'_>,
    diff: Diff<'_>,
    selection: &Selection,
) -> io::Result<()> {
    let (before, after) = (diff.before(), diff.after());
    let title = summary::release_title(before.release());
    let mut table = Table::new(["score", "residual", "bytes"], title);
    for side in pair.before.iter().chain(&pair.after) {
        let key = side.report.key();
        let label = Label::new(side.input.label()).remark_if(!side.report.is_exact(), "not exact");
        table.row([key.score(), key.residual(), key.bytes()].map(Cell::new), label);
    }
    let deltas =
        [diff.delta(), diff.residual_delta(), summary::delta(before.bytes(), after.bytes())];
    let verdict = Label::new(summary::verdict(before.score(), after.score()));
    table.row(deltas.map(Cell::change), verdict.styled(style::of_change(diff.delta()).bold()));

    let parts = before.parts().iter().map(|(part, n)| (part.name(), n, after.parts().get(part)));
    add_parts(&mut table, "part of the score", parts);
    if diff.delta() == 0 {
        let parts = before.residual_parts().iter();
        let parts = parts.map(|(part, n)| (part.name(), n, after.residual_parts().get(part)));
        add_parts(&mut table, "part of the residual, which the score ignores", parts);
    }
    add_functions(&mut table, diff, selection);
    let screen = out.screen();
    table.write(out, screen)
}

/// Adds the parts that changed, the largest change first.
fn add_parts(
    table: &mut Table<3>,
    title: &str,
    parts: impl Iterator<Item = (&'static str, u64, u64)>,
) {
    let mut changed: Vec<_> = parts.filter(|(_, before, after)| before != after).collect();
    changed.sort_by_key(|&(_, before, after)| std::cmp::Reverse(before.abs_diff(after)));
    if !changed.is_empty() {
        table.section(COLUMNS, title);
    }
    for (name, before, after) in changed {
        table.row(cells(Some(before), Some(after)), Label::new(name.replace('_', " ")));
    }
}

/// Adds the functions that changed, and what it takes for the columns to sum to the totals.
fn add_functions(table: &mut Table<3>, diff: Diff<'_>, selection: &Selection) {
    let mut changed = diff.functions();
    let all = changed.len();
    changed.retain(|function| function.change() != Change::Unchanged);
    let (unchanged, module_level) =
        (all - changed.len(), [diff.before(), diff.after()].map(|it| it.module_level()));
    if changed.is_empty() && module_level[0] == module_level[1] {
        return;
    }
    table.section(COLUMNS, "function");
    let mut rest =
        [diff.before().score() - module_level[0], diff.after().score() - module_level[1]];
    let shown = choose(selection, changed, Format::Text);
    for function in &shown {
        let [before, after] =
            [function.before(), function.after()].map(|it| it.map(FunctionScore::score));
        rest = [rest[0] - before.unwrap_or(0), rest[1] - after.unwrap_or(0)];
        let residual = |side: Option<&FunctionScore>| side.map_or(0, FunctionScore::residual);
        let residual = summary::delta(residual(function.before()), residual(function.after()));
        let label = Label::new(selection.naming.label(function.name()))
            .remark_if(function.change() != Change::Changed, function.change().name())
            .remark_if(function.delta() == 0 && residual != 0, &format!("residual {residual:+}"));
        table.row(cells(before, after), label);
    }
    let others = all - shown.len();
    if others > 0 {
        let noun = if others == unchanged { "unchanged function" } else { "other function" };
        let label = Label::new(summary::count(others, noun)).styled(style::FAINT);
        table.row(cells(Some(rest[0]), Some(rest[1])), label);
    }
    if module_level != [0, 0] {
        let label = Label::new("module level").styled(style::FAINT);
        table.row(cells(Some(module_level[0]), Some(module_level[1])), label);
    }
}

/// Two directories: a row for each file that changed, and the totals.
pub struct Files<'a> {
    roots: [&'a Path; 2],
    table: Table<3>,
    /// The sums of the scores before and after, once there is a file.
    totals: Option<[u64; 2]>,
    unchanged: usize,
    unchanged_score: u64,
}

impl<'a> Files<'a> {
    pub fn new(before: &'a Path, after: &'a Path) -> Self {
        let title = format!("{} -> {}", escape::path(before), escape::path(after));
        let table = Table::new(COLUMNS, title);
        Self { roots: [before, after], table, totals: None, unchanged: 0, unchanged_score: 0 }
    }

    pub fn add(&mut self, pair: &Pair<'_>, diff: Diff<'_>) {
        let totals = self.totals.get_or_insert_default();
        *totals = [totals[0] + diff.before().score(), totals[1] + diff.after().score()];
        let [before, after] =
            [&pair.before, &pair.after].map(|side| Some(side.as_ref()?.report.score()));
        let residual = diff.residual_delta();
        let path = match (&pair.before, &pair.after) {
            (Some(side), _) if before != after || residual != 0 => {
                relative(side.input.path(), self.roots[0])
            }
            (None, Some(side)) => relative(side.input.path(), self.roots[1]),
            _ => {
                self.unchanged += 1;
                self.unchanged_score += diff.before().score();
                return;
            }
        };
        let label = Label::new(escape::path(path))
            .remark_if(before.is_none(), Change::Added.name())
            .remark_if(after.is_none(), Change::Removed.name())
            .remark_if(before == after, &format!("residual {residual:+}"))
            .remark_if(!diff.before().is_exact() || !diff.after().is_exact(), "not exact");
        self.table.row(cells(before, after), label);
    }

    /// Writes nothing if no file was added.
    pub fn write(mut self, out: &mut Output, release: Release) -> io::Result<()> {
        let Some([before, after]) = self.totals else { return Ok(()) };
        if self.unchanged > 0 {
            let label = Label::new(summary::count(self.unchanged, "unchanged file"));
            let score = Some(self.unchanged_score);
            self.table.row(cells(score, score), label.styled(style::FAINT));
        }
        let (release, verdict) = (summary::release_title(release), summary::verdict(before, after));
        let label = Label::new(format!("total by {release}: {verdict}")).styled(style::STRONG);
        self.table.row(cells(Some(before), Some(after)), label);
        let screen = out.screen();
        self.table.write(out, screen)
    }
}
