//! The rows and the sums, in each format, and the plot.

use std::io;

use irscore::Name;

use super::banner::When;
use super::history::Row;
use super::summary::Sum;
use crate::escape;
use crate::output::csv::{self, fields};
use crate::output::plot::{Panel, Plot};
use crate::output::table::{Cell, Label, Table};
use crate::output::{Format, Output, json, style};
use crate::selection::Naming;

pub struct Printer<'a> {
    pub format: Format,
    pub naming: &'a Naming,
    has_rows: bool,
}

impl<'a> Printer<'a> {
    pub fn new(format: Format, naming: &'a Naming) -> Self {
        Self { format, naming, has_rows: false }
    }

    pub fn row(&mut self, out: &mut Output, row: &Row) -> io::Result<()> {
        let is_before = row.when == When::Before;
        match self.format {
            Format::Json => json::row(out, row),
            Format::Csv => {
                out.csv_header(["step", "pass", "when", "unit", "score", "exact", "delta"])?;
                let Row { step, pass, unit, score, exact, delta, .. } = row;
                let when = if is_before { "before" } else { "after" };
                csv::row(
                    out,
                    fields![*step, &**pass, when, unit.as_deref(), *score, *exact, *delta],
                )
            }
            Format::Text => {
                let mut table = Table::default().least_width(7);
                if !std::mem::replace(&mut self.has_rows, true) {
                    out.paragraph()?;
                    table.section(["step", "score", "change"], "pass");
                }
                let score = Cell::new(format!("{}{}", if row.exact { "" } else { "~" }, row.score));
                let change = row.delta.map_or_else(|| Cell::optional(None::<i64>), Cell::change);
                let prefix = if is_before { "before " } else { "" };
                let label = Label::new(prefix.to_owned() + &self.label(&row.pass, "on", &row.unit));
                let label = if row.delta == Some(0) { label.styled(style::FAINT) } else { label };
                table.row([Cell::new(row.step), score, change], label);
                table.write(out)
            }
        }
    }

    pub fn sums(&self, out: &mut Output, sums: &[Sum]) -> io::Result<()> {
        match self.format {
            Format::Json => sums.iter().try_for_each(|sum| json::row(out, sum)),
            Format::Csv => {
                out.csv_header(["pass", "delta", "grew", "shrank", "unit", "unit_delta"])?;
                sums.iter().try_for_each(|Sum { pass, delta, grew, shrank, unit, unit_delta }| {
                    csv::row(
                        out,
                        fields![&**pass, *delta, *grew, *shrank, unit.as_deref(), *unit_delta],
                    )
                })
            }
            Format::Text if sums.is_empty() => {
                out.paragraph()?;
                io::Write::write_all(out, b"No dump shows a change in score.\n")
            }
            Format::Text => {
                let headings = ["net", "grew", "shrank", "most"];
                let mut table = Table::new(headings, "pass, and where it did most").least_width(7);
                for sum in sums {
                    let cells = [sum.delta, sum.grew, sum.shrank, sum.unit_delta].map(Cell::change);
                    table.row(cells, Label::new(self.label(&sum.pass, "in", &sum.unit)));
                }
                out.paragraph()?;
                table.write(out)
            }
        }
    }

    fn label(&self, pass: &str, preposition: &str, unit: &Option<String>) -> String {
        let pass = escape::bytes(pass.as_bytes());
        match unit {
            Some(unit) => format!("{pass} {preposition} {}", self.naming.label(&name(unit))),
            None => pass.into(),
        }
    }
}

pub fn name(function: &str) -> Name<'_> {
    Name::from_text(function.as_bytes().into())
}

/// The module's score over the steps, and its largest rise and fall.
#[derive(Default)]
pub struct Curve {
    points: Vec<(f64, u64)>,
    extremes: [Option<Extreme>; 2],
}

struct Extreme {
    size: i64,
    point: (f64, u64),
    label: String,
}

impl Curve {
    pub fn add(&mut self, row: &Row) {
        let point = (row.step as f64, row.total);
        // A flat stretch needs only its ends.
        if let [.., first, last] = &mut self.points[..]
            && [first.1, last.1] == [row.total; 2]
        {
            *last = point;
        } else {
            self.points.push(point);
        }
        let Some(largest) = row.changes.iter().max_by_key(|it| (it.delta.abs(), &it.cause)) else {
            return;
        };
        let delta: i64 = row.changes.iter().map(|it| it.delta).sum();
        let extreme = &mut self.extremes[usize::from(delta > 0)];
        if delta.abs() > extreme.as_ref().map_or(0, |it| it.size) {
            let label = format!("{delta:+} {}", escape::bytes(largest.cause.as_bytes()));
            *extreme = Some(Extreme { size: delta.abs(), point, label });
        }
    }

    pub fn plot(self, release: String) -> Plot {
        let [first, last] =
            [self.points.first(), self.points.last()].map(|it| it.map_or(0, |it| it.1));
        let marks = self.extremes.into_iter().flatten().map(|it| (it.point, it.label));
        let panel = Panel { name: "score", points: self.points, marks: marks.collect() };
        let headline = format!("From {first} to {last} over the passes");
        Plot { release, headline, across: "step", panels: vec![panel] }
    }
}
