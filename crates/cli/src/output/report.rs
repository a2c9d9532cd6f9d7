//! What a command reports, and the formats that it is written in.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

use super::{Format, Output, csv, json};

/// A row of numbers, strings, booleans and nulls.
pub type Record = Vec<Value>;

/// Makes a [`Record`] of values of mixed types.
macro_rules! record {
    ($($value:expr),* $(,)?) => { vec![$(::serde_json::json!($value)),*] };
}
pub(crate) use record;

/// A result as data for scripts. Its text is for people, so each command lays that out itself.
pub trait Report {
    /// Its rows in JSON. Unless it has more to say there, each is a record with its columns for keys.
    fn objects(&self) -> impl IntoIterator<Item = impl Serialize> {
        let columns = Vec::from_iter(self.columns());
        self.records().map(move |record| {
            let pairs = Vec::from_iter(columns.iter().copied().zip(record));
            json::Object(move || pairs.clone())
        })
    }

    /// The header of its CSV.
    fn columns(&self) -> impl IntoIterator<Item = &str>;

    /// Its rows in CSV, with a field for each column.
    fn records(&self) -> impl Iterator<Item = Record>;
}

impl Format {
    /// Writes `report` as JSON or CSV, or calls `text`. Only the first report gets a header.
    pub fn write<W: Write>(
        self,
        out: &mut W,
        report: &impl Report,
        is_first: bool,
        text: impl FnOnce(&mut W) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Self::Text => text(out),
            Self::Json => report.objects().into_iter().try_for_each(|it| json::row(out, &it)),
            Self::Csv => {
                if is_first {
                    csv::row(out, report.columns().into_iter().map(Value::from))?;
                }
                report.records().try_for_each(|record| csv::row(out, record))
            }
        }
    }
}

impl Output {
    /// Prints `report` in `format`, which for text is up to `text`.
    pub fn print(
        &mut self,
        format: Format,
        report: &impl Report,
        text: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let is_first = format == Format::Csv && !std::mem::replace(&mut self.has_begun, true);
        format.write(self, report, is_first, text)
    }
}
