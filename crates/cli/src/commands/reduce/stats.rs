//! `--stats`: what each pass has cost and gained.

use std::io;

use irscore::reduce::{Pass, PassStats};
use serde::Serialize;

use crate::output::Output;
use crate::output::table::{Cell, Label, Table};

/// A row for each pass, summed over the searches of one reduction.
#[derive(Default, Serialize)]
pub struct Stats(Vec<Row>);

#[derive(Default, Serialize)]
struct Row {
    pass: &'static str,
    runs: u64,
    gains: u64,
    refused: u64,
    invalid: u64,
    seconds: f64,
}

impl Stats {
    pub fn add(&mut self, pass: Pass, stats: PassStats) {
        let known = self.0.iter().position(|it| it.pass == pass.name());
        let row = match known {
            Some(position) => &mut self.0[position],
            None => self.0.push_mut(Row { pass: pass.name(), ..Row::default() }),
        };
        row.runs += stats.runs;
        row.gains += stats.gains;
        row.refused += stats.refused;
        row.invalid += stats.invalid;
        row.seconds += stats.own_time.as_secs_f64();
    }

    pub fn write(&self, out: &mut Output) -> io::Result<()> {
        let mut table = Table::new(["runs", "gains", "refused", "invalid", "seconds"], "pass");
        for row in &self.0 {
            let [runs, gains, refused, invalid] =
                [row.runs, row.gains, row.refused, row.invalid].map(Cell::new);
            let seconds = Cell::new(format_args!("{:.3}", row.seconds));
            table.row([runs, gains, refused, invalid, seconds], Label::new(row.pass));
        }
        table.write(out)
    }
}
