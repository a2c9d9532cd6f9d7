//! The diff of two directories, for people: a row for each file that changed, and the totals.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use irscore::Change;

use super::{Args, COLUMNS, text};
use crate::escape;
use crate::output::table::{Cell, Label, Table};
use crate::output::{Output, style, words};
use crate::rows::{Difference, FunctionChange, Language};
use crate::selection::Order;

/// A file, or with `--function` one of its functions.
struct Row {
    name: String,
    scores: [Option<u64>; 2],
    label: Label,
    opcodes: Vec<(String, u64, u64)>,
}

#[derive(Default)]
pub struct Files {
    rows: Vec<Row>,
    count: usize,
    totals: [u64; 2],
    /// Each pair is read as one release, but pairs can differ.
    releases: BTreeSet<String>,
}

impl Files {
    pub fn add(
        &mut self,
        args: &Args,
        path: &Path,
        it: &Difference,
        functions: Vec<FunctionChange<'_>>,
    ) {
        let (name, scores) = (escape::path(path), it.sides(|side| side.totals.score));
        self.count += 1;
        self.releases
            .extend(it.before.iter().chain(&it.after).map(|side| side.totals.llvm.clone()));
        self.totals =
            [0, 1].map(|side| self.totals[side].saturating_add(scores[side].unwrap_or(0)));
        let naming = &args.selection.naming;
        if naming.is_filtering() {
            let changed = functions.into_iter().filter(|&it| text::is_worth_a_row(it));
            self.rows.extend(changed.filter(|it| naming.matches(it.name)).map(|function| {
                let name = format!("{name}: {}", naming.label(function.name));
                let opcodes = function.opcodes().into_iter().flatten();
                let opcodes = opcodes.map(|(opcode, a, b)| (opcode.into(), a, b)).collect();
                let label = text::function_label(function, name.clone());
                Row { name, scores: function.scores(), label, opcodes }
            }));
            return;
        }
        let residual = it.delta(|side| side.totals.residual);
        if scores[0] != scores[1] || residual != 0 {
            let label = Label::new(&*name)
                .remark_if(it.before.is_none(), Change::Added.name())
                .remark_if(it.after.is_none(), Change::Removed.name())
                .remark_if(scores[0] == scores[1], &format!("residual {residual:+}"))
                .remark_if(it.sides(|side| side.totals.exact).contains(&Some(false)), "not exact");
            self.rows.push(Row { name: name.into(), scores, label, opcodes: Vec::new() });
        }
    }

    /// Writes nothing if no file was added.
    pub fn write(self, out: &mut Output, args: &Args, language: Language) -> io::Result<()> {
        if self.count == 0 {
            return Ok(());
        }
        let size = |row: &Row| row.scores[0].unwrap_or(0).abs_diff(row.scores[1].unwrap_or(0));
        let changed = self.rows.len();
        let shown = args.selection.rank(self.rows, Order::Module, size, |row| row.name.clone());
        let title = format!("{} -> {}", escape::path(&args.before), escape::path(&args.after));
        let (mut table, mut rest) = (Table::new(COLUMNS, title), self.totals);
        for row in &shown {
            rest = [0, 1].map(|side| rest[side].saturating_sub(row.scores[side].unwrap_or(0)));
            table.row(Cell::before_and_after(row.scores), row.label.clone());
        }
        let others = match self.count.saturating_sub(shown.len()) {
            _ if args.selection.naming.is_filtering() => Some("everything else".into()),
            0 => None,
            others if changed == shown.len() => Some(words::count(others, "unchanged file")),
            others => Some(words::count(others, "other file")),
        };
        if let Some(others) = others {
            table.row(
                Cell::before_and_after(rest.map(Some)),
                Label::new(others).styled(style::FAINT),
            );
        }
        let scales: Vec<_> = self.releases.iter().map(|it| words::scale(it, language)).collect();
        let release = scales.join(" and ");
        let verdict = words::verdict(self.totals[0], self.totals[1]);
        let label = Label::new(format!("total by {release}: {verdict}")).styled(style::STRONG);
        table.row(Cell::before_and_after(self.totals.map(Some)), label);
        for row in &shown {
            let opcodes = row.opcodes.iter().map(|(opcode, a, b)| (&**opcode, *a, *b));
            text::add_opcodes(&mut table, &row.name, opcodes.collect());
        }
        table.write(out)
    }
}
