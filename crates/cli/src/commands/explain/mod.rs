//! `irscore explain`: the source with each line's cost and the reason for it.

mod rows;
mod text;
mod wording;

use std::cmp::Reverse;
use std::io;
use std::path::PathBuf;

use irscore::Entry;
use irscore::ir::Module;

use crate::input::Input;
use crate::output::{Format, Output};
use crate::rows::Totals;
use crate::selection::Naming;
use crate::status::Stop;
use crate::work::{Loaded, Reading};

const EXAMPLES: &str = "\
Examples:
  irscore explain reduced.ll                    Every line
  irscore explain crash.ll --function '^main$'  One function
  irscore explain crash.ll --top 10             What to remove first

An operand costs 1, and then 0 for zero or a label, 1 for one, 2 for undef or poison,
3 for other data, 4 for a global, 5 for a constant expression, 6 for an argument and
7 for an instruction.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file, or - for standard input
    file: PathBuf,

    /// Show only the N costliest instructions, headers and globals, costliest first
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    naming: Naming,

    #[command(flatten)]
    reading: Reading,
}

/// An entry, and the line on which it starts.
struct Located<'m> {
    line: usize,
    entry: Entry<'m>,
}

/// What is to be shown of a module.
struct Explanation<'m> {
    module: &'m Module<'m>,
    totals: Totals,
    /// For each function, whether `--function` lets it through. `None` if there is no filter.
    chosen: Option<Vec<bool>>,
    /// In source order, or with `--top` the costliest first.
    entries: Vec<Located<'m>>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        // Printing may wait on a pager for as long as it likes, so the file is not mapped.
        let source = match Input::new(&self.file).read() {
            Ok(source) => source,
            Err(failure) => return Ok(out.fail(&self.file, &failure, self.format)?),
        };
        let reading = Reading { code_spans: true, is_last: true, ..self.reading.clone() };
        let outcome = reading.one(&self.file, &source, |it| Ok(self.print(out, &it)));
        out.accept(outcome, self.format)?.transpose()?;
        super::check_matched(&self.naming, out)
    }

    fn print(&self, out: &mut Output, loaded: &Loaded<'_>) -> io::Result<()> {
        let module = loaded.module;
        let matches = || module.functions().map(|it| self.naming.matches(it.name())).collect();
        let chosen: Option<Vec<bool>> = self.naming.is_filtering().then(matches);
        let entries = self.entries(module, chosen.as_deref());
        let explanation = Explanation { module, totals: Totals::of(loaded), chosen, entries };
        match self.format {
            Format::Text if self.top.is_some() => text::ranking(out, &explanation, &self.naming),
            Format::Text => text::listing(out, &explanation),
            Format::Json => rows::json(out, &explanation),
            Format::Csv => rows::csv(out, &explanation),
        }
    }

    fn entries<'m>(&self, module: &'m Module<'_>, chosen: Option<&[bool]>) -> Vec<Located<'m>> {
        let is_chosen = |entry: &Entry<'_>| {
            chosen.is_none_or(|chosen| entry.function().is_some_and(|it| chosen[it.index()]))
        };
        let entries = irscore::explain(module).filter(|entry| entry.cost() > 0 && is_chosen(entry));
        let mut entries: Vec<_> = entries.map(|entry| Located { line: 1, entry }).collect();
        entries.sort_by_key(|it| it.entry.span().start());

        let (mut line, mut counted) = (1, 0);
        for located in &mut entries {
            let start = located.entry.span().range().start;
            line += memchr::memchr_iter(b'\n', &module.source()[counted..start]).count();
            (located.line, counted) = (line, start);
        }
        if let Some(top) = self.top {
            entries.sort_by_cached_key(|it| Reverse(it.entry.cost()));
            entries.truncate(top);
        }
        entries
    }
}
