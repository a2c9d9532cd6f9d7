//! `irscore score`: each function's score, the module-level remainder and the total.

use std::io::{self, Write};
use std::path::PathBuf;

use irscore::{FunctionScore, Part, Report};
use serde::Serialize;

use crate::input::{Input, Inputs};
use crate::output::csv::{self, Field, fields};
use crate::output::table::{Cell, Label, Table};
use crate::output::{Format, Output, json, style};
use crate::reading::Reading;
use crate::selection::Selection;
use crate::status::Stop;
use crate::summary;

const EXAMPLES: &str = "\
Examples:
  irscore score crash.ll --top 10         The ten most complex functions
  irscore score --total crash.ll          The bare number
  irscore score --total tests/ | sort -n  Every .ll file under a directory";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, directories of .ll files, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Leave out the functions: the bare number, or SCORE<TAB>PATH for several
    #[arg(long)]
    total: bool,

    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    /// With every other option at its default.
    pub fn plain(paths: Vec<PathBuf>, total: bool, reading: Reading) -> Self {
        Self { paths, total, format: Format::default(), selection: Selection::default(), reading }
    }

    pub fn run(self, output: &mut Output) -> Result<(), Stop> {
        let inputs = Inputs::expand(&self.paths)?;
        let mut is_first = true;
        self.reading.for_each_report(&inputs.list, self.format, output, |out, input, report| {
            let Some(report) = report else { return Ok(()) };
            let is_first = std::mem::take(&mut is_first);
            match (self.format, self.total) {
                (Format::Text, true) if inputs.is_lone_file => writeln!(out, "{}", report.score()),
                (Format::Text, true) => writeln!(out, "{}\t{}", report.score(), input.label()),
                (Format::Text, false) => self.text(out, input, &report, is_first),
                (Format::Json, true) => json::row(out, &summary::json(input, &report)),
                (Format::Json, false) => self.json(out, input, &report),
                (Format::Csv, true) => csv_total(out, input, &report, is_first),
                (Format::Csv, false) => self.csv(out, input, &report, is_first),
            }
            .map_err(Stop::from)
        })
    }

    fn functions<'r>(&self, report: &'r Report) -> Vec<&'r FunctionScore> {
        self.selection.apply(report.functions(), self.format, |it| (it.name(), it.score()))
    }

    fn text(
        &self,
        out: &mut Output,
        input: &Input,
        report: &Report,
        is_first: bool,
    ) -> io::Result<()> {
        let total = report.score();
        let cells = |score| [Cell::new(score), Cell::share(score, total)];
        let mut table = Table::new(["score", "share"], input.label());
        let shown = self.functions(report);
        for function in &shown {
            let label = Label::new(self.selection.naming.label(function.name()));
            let label = label.remark_if(function.is_declaration(), "declaration");
            table.row(cells(function.score()), label);
        }
        let hidden = report.functions().len() - shown.len();
        if hidden > 0 {
            let rest =
                total - report.module_level() - shown.iter().map(|it| it.score()).sum::<u64>();
            let label = Label::new(summary::count(hidden, "other function"));
            table.row(cells(rest), label.styled(style::FAINT));
        }
        let label = Label::new("module level: globals and named metadata");
        table.row(cells(report.module_level()), label.styled(style::FAINT));

        let label = Label::new(format!("total by {}", summary::release_title(report.release())));
        let label = label.styled(style::STRONG).remark_if(!report.is_exact(), "not exact");
        table.row([Cell::new(total).styled(style::STRONG), Cell::default()], label);
        if !is_first {
            writeln!(out)?;
        }
        let screen = out.screen();
        table.write(out, screen)
    }

    fn json(&self, out: &mut Output, input: &Input, report: &Report) -> io::Result<()> {
        #[derive(Serialize)]
        struct Row<S, F> {
            #[serde(flatten)]
            summary: S,
            functions: F,
        }
        #[derive(Serialize)]
        struct Function<P> {
            name: String,
            score: u64,
            residual: u64,
            declaration: bool,
            parts: P,
        }
        let shown = self.functions(report);
        let functions = json::Array(|| {
            shown.iter().map(|function| Function {
                name: function.name().to_string(),
                score: function.score(),
                residual: function.residual(),
                declaration: function.is_declaration(),
                parts: summary::parts(function.parts()),
            })
        });
        json::row(out, &Row { summary: summary::json(input, report), functions })
    }

    fn csv(
        &self,
        out: &mut Output,
        input: &Input,
        report: &Report,
        is_first: bool,
    ) -> io::Result<()> {
        if is_first {
            csv::row(out, ["path", "llvm", "exact", "kind", "name", "score"])?;
        }
        let mut row = |kind: &str, name: Option<String>, score: u64| {
            let (release, is_exact) = (report.release().name(), report.is_exact());
            csv::row(out, fields![input.name(), release, is_exact, kind, name, score])
        };
        for function in self.functions(report) {
            let kind = if function.is_declaration() { "declaration" } else { "definition" };
            row(kind, Some(function.name().to_string()), function.score())?;
        }
        row("module_level", None, report.module_level())?;
        row("total", None, report.score())
    }
}

fn csv_total(out: &mut Output, input: &Input, report: &Report, is_first: bool) -> io::Result<()> {
    if is_first {
        let columns = ["path", "llvm", "score", "exact", "residual", "bytes"];
        csv::row(out, columns.into_iter().chain(Part::ALL.iter().map(|part| part.name())))?;
    }
    let (key, release) = (report.key(), report.release().name());
    let totals =
        fields![input.name(), release, key.score(), report.is_exact(), key.residual(), key.bytes()];
    csv::row(out, totals.into_iter().chain(report.parts().iter().map(|(_, n)| Field::from(n))))
}
