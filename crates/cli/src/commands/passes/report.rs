//! The rows and the sums, in each format, and the plot.

use std::io::{self, Write};
use std::iter;

use irscore::Name;
use irscore_dumps::{Step, Sum, When};

use crate::escape;
use crate::output::plot::{Panel, Plot};
use crate::output::table::{Cell, Label, Table};
use crate::output::{Output, Record, Report, record, style};
use crate::selection::Naming;

impl Report for Step {
    fn columns(&self) -> impl IntoIterator<Item = &str> {
        ["step", "pass", "when", "unit", "score", "exact", "delta"]
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        let Self { number, banner, unit, score, is_exact, delta, .. } = self;
        iter::once(record![number, banner.pass, banner.when.name(), unit, score, is_exact, delta])
    }
}

impl Report for Vec<Sum> {
    fn columns(&self) -> impl IntoIterator<Item = &str> {
        ["pass", "delta", "grew", "shrank", "unit", "unit_delta"]
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        self.iter().map(|it| record![it.pass, it.delta, it.grew, it.shrank, it.unit, it.unit_delta])
    }
}

/// One row of the table of steps, under its headings if it `is_first`.
pub fn step(out: &mut Output, step: &Step, naming: &Naming, is_first: bool) -> io::Result<()> {
    let mut table = Table::default().least_width(7);
    if is_first {
        out.paragraph()?;
        table.section(["step", "score", "change"], "pass");
    }
    let score = Cell::new(format!("{}{}", if step.is_exact { "" } else { "~" }, step.score));
    let change = step.delta.map_or_else(|| Cell::optional(None::<i64>), Cell::change);
    let prefix = if step.banner.when == When::Before { "before " } else { "" };
    let label = Label::new(prefix.to_owned() + &label(&step.banner.pass, "on", &step.unit, naming));
    let label = if step.delta == Some(0) { label.styled(style::FAINT) } else { label };
    table.row([Cell::new(step.number), score, change], label);
    table.write(out)
}

pub fn sums(out: &mut Output, sums: &[Sum], naming: &Naming) -> io::Result<()> {
    out.paragraph()?;
    if sums.is_empty() {
        return writeln!(out, "No dump shows a change in score.");
    }
    let headings = ["net", "grew", "shrank", "most"];
    let mut table = Table::new(headings, "pass, and where it did most").least_width(7);
    for sum in sums {
        let cells = [sum.delta, sum.grew, sum.shrank, sum.unit_delta].map(Cell::change);
        table.row(cells, Label::new(label(&sum.pass, "in", &sum.unit, naming)));
    }
    table.write(out)
}

fn label(pass: &str, preposition: &str, unit: &Option<String>, naming: &Naming) -> String {
    let pass = escape::bytes(pass.as_bytes());
    match unit {
        Some(unit) => format!("{pass} {preposition} {}", naming.label(&name(unit))),
        None => pass.into(),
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
    pub fn add(&mut self, step: &Step) {
        let point = (step.number as f64, step.total);
        // A flat stretch needs only its ends.
        if let [.., first, last] = &mut self.points[..]
            && [first.1, last.1] == [step.total; 2]
        {
            *last = point;
        } else {
            self.points.push(point);
        }
        let Some(largest) = step.changes.iter().max_by_key(|it| (it.delta.abs(), &it.cause)) else {
            return;
        };
        let delta: i64 = step.changes.iter().map(|it| it.delta).sum();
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
