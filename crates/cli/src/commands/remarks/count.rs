//! `--count-by`: how many remarks each pass, name, function, file or type has.

use std::collections::HashMap;
use std::io;

use irscore::remarks::Remark;

use super::filter::kind_word;
use super::symbols::Symbols;
use crate::escape;
use crate::output::table::{Cell, Label, Table};
use crate::output::{Format, Output, Record, Report, record, style};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Group {
    Pass,
    Name,
    Function,
    File,
    Type,
}

impl Group {
    fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Name => "name",
            Self::Function => "function",
            Self::File => "file",
            Self::Type => "type",
        }
    }

    /// Empty for the file of a remark without a location.
    fn of(self, remark: &Remark) -> &[u8] {
        match self {
            Self::Pass => remark.pass().as_bytes(),
            Self::Name => remark.name().as_bytes(),
            Self::Function => remark.function().as_bytes(),
            Self::File => remark.location().map_or(b"", |location| location.file().as_bytes()),
            Self::Type => kind_word(remark.kind()).as_bytes(),
        }
    }
}

pub struct Counts {
    group: Group,
    by_key: HashMap<Vec<u8>, u64>,
}

impl Counts {
    pub fn new(group: Group) -> Self {
        Self { group, by_key: HashMap::new() }
    }

    pub fn add(&mut self, remark: &Remark) {
        *self.by_key.entry(self.group.of(remark).to_vec()).or_default() += 1;
    }

    /// Writes the `top` largest counts, with ties by key.
    pub fn write(
        &self,
        out: &mut Output,
        format: Format,
        symbols: &Symbols<'_>,
        top: usize,
    ) -> io::Result<()> {
        let mut rows: Vec<_> = self.by_key.iter().map(|(key, &count)| (&key[..], count)).collect();
        rows.sort_unstable_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
        rows.truncate(top);
        out.print(format, &(self.group, &rows[..]), |out| self.table(out, &rows, symbols))
    }

    fn table(
        &self,
        out: &mut Output,
        rows: &[(&[u8], u64)],
        symbols: &Symbols<'_>,
    ) -> io::Result<()> {
        let total = self.by_key.values().sum();
        let mut table = Table::new(["count", "share"], self.group.word());
        for &(key, count) in rows {
            let label = match self.group {
                _ if key.is_empty() => Label::new("(none)").styled(style::FAINT),
                Group::Function => Label::new(symbols.label(key)),
                _ => Label::new(escape::bytes(key)),
            };
            table.row([Cell::new(count), Cell::share(count, total)], label);
        }
        let cells = [Cell::new(total).styled(style::STRONG), Cell::default()];
        table.row(cells, Label::new("total").styled(style::STRONG));
        table.write(out)
    }
}

impl Report for (Group, &[(&[u8], u64)]) {
    fn columns(&self) -> impl IntoIterator<Item = &str> {
        [self.0.word(), "count"]
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        self.1.iter().map(|(key, count)| record![String::from_utf8_lossy(key), count])
    }
}
