//! `irscore score`: each function's score, the module-level remainder and the total.

use std::io::{self, Write};
use std::iter;
use std::path::PathBuf;

use serde::Serialize;

use crate::diagnostic::{Failure, Kind};
use crate::escape;
use crate::flag::Flag;
use crate::input::{self, Globs};
use crate::output::table::{Cell, Label, Table};
use crate::output::{Format, Output, Record, Report, record, style, words};
use crate::rows::{Language, Scores, Totals};
use crate::selection::Selection;
use crate::status::Stop;
use crate::work::Reading;

const EXAMPLES: &str = "\
Examples:
  irscore score crash.ll --top 10         The ten most complex functions
  irscore score --total crash.ll          The bare number
  irscore score --total tests/ | sort -n  Every module under a directory";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, directories, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Leave out the functions: the bare number, or for several also a tab and the path
    #[arg(long)]
    total: bool,

    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    globs: Globs,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        let inputs = super::expand(&self.paths, &self.globs, input::MODULES, out)?;
        let lone_file = inputs.lone_file();
        if self.total {
            out.ignore(&[Flag::Function, Flag::Top, Flag::Sort, Flag::NoDemangle], "with --total")?;
            let mut columns = None;
            for outcome in self.reading.each(inputs.list, |it| Ok(Totals::of(&it))) {
                let Some(totals) = out.accept(outcome, self.format)? else { continue };
                if self.format == Format::Csv
                    && *columns.get_or_insert(totals.input) != totals.input
                {
                    let message = "IR and MIR have different columns; use --format json for both";
                    out.fail(&totals.path, &Failure::new(Kind::Io, message), self.format)?;
                    continue;
                }
                out.print(self.format, &totals, |out| match &lone_file {
                    Some(path) if *path == totals.path => writeln!(out, "{}", totals.score),
                    _ => writeln!(out, "{}\t{}", totals.score, escape::path(&totals.path)),
                })?;
            }
            return Ok(());
        }
        for outcome in self.reading.each(inputs.list, |it| Ok(Scores::of(&it))) {
            let Some(mut scores) = out.accept(outcome, self.format)? else { continue };
            let hidden = self.choose(&mut scores);
            out.print(self.format, &scores, |out| self.text(out, &scores, hidden))?;
        }
        super::check_matched(&self.selection.naming, out)
    }

    /// Keeps the functions that are to be shown. Returns how many are not.
    fn choose(&self, scores: &mut Scores) -> usize {
        let all = std::mem::take(&mut scores.functions);
        let count = all.len();
        scores.functions =
            self.selection.apply(all, self.format.order(), |it| (&it.name, it.score));
        count - scores.functions.len()
    }

    fn text(&self, out: &mut Output, scores: &Scores, hidden: usize) -> io::Result<()> {
        let Scores { totals, functions } = scores;
        let cells = |score| [Cell::new(score), Cell::share(score, totals.score)];
        let mut table = Table::new(["score", "share"], escape::path(&totals.path));
        for function in functions {
            let label = Label::new(self.selection.naming.label(&function.name));
            table.row(cells(function.score), label.remark_if(function.declaration, "declaration"));
        }
        if hidden > 0 {
            let shown: u64 = functions.iter().map(|it| it.score).sum();
            let label = Label::new(words::count(hidden, "other function")).styled(style::FAINT);
            table.row(cells(totals.score - totals.module_level - shown), label);
        }
        if totals.input == Language::Ir {
            let label = Label::new("module level: globals and named metadata");
            table.row(cells(totals.module_level), label.styled(style::FAINT));
        }

        let label = Label::new(format!("total by {}", words::scale(&totals.llvm, totals.input)));
        let label = label.styled(style::STRONG).remark_if(!totals.exact, "not exact");
        table.row([Cell::new(totals.score).styled(style::STRONG), Cell::default()], label);
        out.paragraph()?;
        table.write(out)
    }
}

impl Report for Scores {
    fn objects(&self) -> impl IntoIterator<Item = impl Serialize> {
        [self]
    }

    fn columns(&self) -> impl IntoIterator<Item = &str> {
        ["path", "llvm", "exact", "kind", "name", "score"]
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        let Totals { path, llvm, exact, module_level, score, .. } = &self.totals;
        let functions = self.functions.iter().map(|it| {
            let kind = if it.declaration { "declaration" } else { "definition" };
            (kind, Some(it.name.to_string()), it.score)
        });
        let rows =
            functions.chain([("module_level", None, *module_level), ("total", None, *score)]);
        rows.map(move |(kind, name, score)| {
            record![path.to_string_lossy(), llvm, exact, kind, name, score]
        })
    }
}

impl Report for Totals {
    fn objects(&self) -> impl IntoIterator<Item = impl Serialize> {
        [self]
    }

    fn columns(&self) -> impl IntoIterator<Item = &str> {
        let totals = ["path", "llvm", "score", "exact", "residual", "bytes"];
        totals.into_iter().chain(self.parts.iter().map(|(name, _)| name))
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        let Self { path, llvm, score, exact, residual, bytes, .. } = self;
        let mut record = record![path.to_string_lossy(), llvm, score, exact, residual, bytes];
        record.extend(self.parts.iter().map(|(_, amount)| amount.into()));
        iter::once(record)
    }
}
