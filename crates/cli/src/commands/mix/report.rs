//! The layouts of an instruction mix.

use std::borrow::Cow;
use std::io::{self, Write};

use irscore::remarks::InstructionMix;
use serde::Serialize;

use crate::escape;
use crate::input::Input;
use crate::output::{Record, Report, record};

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

pub struct Counted<'a> {
    pub input: &'a Input,
    pub source: Source,
    pub mix: InstructionMix,
    /// How many rows to show.
    pub top: Option<usize>,
}

impl Counted<'_> {
    /// As llvm-remarkutil's table, to the byte. That pads by bytes, and sets the counts one column to
    /// the right of their heading.
    pub fn human(&self, out: &mut impl Write) -> io::Result<()> {
        let rows: Vec<_> = self.escaped().collect();
        let lengths = rows.iter().map(|(name, _)| name.len()).filter(|&it| it <= WIDEST_NAME);
        let width = lengths.fold(NAME.len(), usize::max);
        let padded = |text: &str| format!("{text}{}", " ".repeat(width.saturating_sub(text.len())));
        writeln!(out, "{} {COUNT}", padded(NAME))?;
        writeln!(out, "{} {}", padded(&"-".repeat(NAME.len())), "-".repeat(COUNT.len()))?;
        let digits = rows.first().map_or(0, |(_, largest)| largest.to_string().len());
        rows.iter().try_for_each(|(name, count)| writeln!(out, "{}  {count:digits$}", padded(name)))
    }

    /// As llvm-remarkutil's CSV, which does not guard a name such as NVPTX's `@` from a spreadsheet.
    pub fn unquoted_csv(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{NAME},{COUNT}")?;
        self.escaped().try_for_each(|(name, count)| writeln!(out, "{name},{count}"))
    }

    fn shown(&self) -> impl Iterator<Item = (&[u8], u64)> {
        self.mix.rows().into_iter().take(self.top.unwrap_or(usize::MAX))
    }

    fn escaped(&self) -> impl Iterator<Item = (Cow<'_, str>, u64)> {
        self.shown().map(|(name, count)| (escape::bytes(name), count))
    }
}

impl Report for Counted<'_> {
    fn objects(&self) -> impl IntoIterator<Item = impl Serialize> {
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
        [Row { path: self.input.name(), source: self.source, total, instructions }]
    }

    fn columns(&self) -> impl IntoIterator<Item = &str> {
        [NAME, COUNT]
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        self.escaped().map(|(name, count)| record![name, count])
    }
}
