//! The layouts of an instruction mix.

use std::borrow::Cow;
use std::io::{self, Write};

use irscore::remarks::InstructionMix;
use serde::Serialize;

use crate::escape;
use crate::input::Input;
use crate::output::csv::{self, fields};
use crate::output::json;

const NAME: &str = "Instruction";
const COUNT: &str = "Count";

/// No target has a longer name. One that is must not widen every other row.
const WIDEST_NAME: usize = 128;

/// What was counted.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Remarks,
    Ir,
    Mir,
}

#[derive(Clone, Copy)]
pub enum Layout {
    /// As llvm-remarkutil's, to the byte.
    Human,
    /// As llvm-remarkutil's, which does not guard a name such as NVPTX's `@` from a spreadsheet.
    UnquotedCsv,
    Csv,
    Json,
}

pub struct Report<'a> {
    pub input: &'a Input,
    pub source: Source,
    pub mix: InstructionMix,
    /// How many rows to show.
    pub top: Option<usize>,
}

impl Report<'_> {
    pub fn write(&self, out: &mut impl Write, layout: Layout) -> io::Result<()> {
        let rows: Vec<_> = self.shown().map(|(name, count)| (escape::bytes(name), count)).collect();
        match layout {
            Layout::Human => human(out, &rows),
            Layout::UnquotedCsv => {
                writeln!(out, "{NAME},{COUNT}")?;
                rows.iter().try_for_each(|(name, count)| writeln!(out, "{name},{count}"))
            }
            Layout::Csv => {
                csv::row(out, [NAME, COUNT])?;
                rows.into_iter().try_for_each(|(name, count)| csv::row(out, fields![name, count]))
            }
            Layout::Json => self.json(out),
        }
    }

    fn shown(&self) -> impl Iterator<Item = (&[u8], u64)> {
        self.mix.rows().into_iter().take(self.top.unwrap_or(usize::MAX))
    }

    fn json(&self, out: &mut impl Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Row<'a> {
            path: Cow<'a, str>,
            source: Source,
            total: u64,
            instructions: Vec<Instruction<'a>>,
        }
        #[derive(Serialize)]
        struct Instruction<'a> {
            name: Cow<'a, str>,
            count: u64,
        }
        let instructions: Vec<_> = self
            .shown()
            .map(|(name, count)| Instruction { name: String::from_utf8_lossy(name), count })
            .collect();
        let total = self.mix.rows().iter().map(|row| row.1).fold(0, u64::saturating_add);
        json::row(out, &Row { path: self.input.name(), source: self.source, total, instructions })
    }
}

/// LLVM pads by bytes, and sets the counts one column to the right of their heading.
fn human(out: &mut impl Write, rows: &[(Cow<'_, str>, u64)]) -> io::Result<()> {
    let lengths = rows.iter().map(|(name, _)| name.len()).filter(|&it| it <= WIDEST_NAME);
    let width = lengths.fold(NAME.len(), usize::max);
    let padded = |text: &str| format!("{text}{}", " ".repeat(width.saturating_sub(text.len())));
    writeln!(out, "{} {COUNT}", padded(NAME))?;
    writeln!(out, "{} {}", padded(&"-".repeat(NAME.len())), "-".repeat(COUNT.len()))?;
    let digits = rows.first().map_or(0, |(_, largest)| largest.to_string().len());
    rows.iter().try_for_each(|(name, count)| writeln!(out, "{}  {count:digits$}", padded(name)))
}
