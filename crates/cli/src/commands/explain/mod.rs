//! `irscore explain`: the source with each line's cost and the reason for it.

mod items;
mod rows;
mod text;
mod wording;

use std::cmp::Reverse;
use std::io;
use std::ops::Range;
use std::path::PathBuf;

use irscore::{Form, Level};

use self::items::Items;
use crate::diagnostic::Failure;
use crate::input::Input;
use crate::output::{Format, Output};
use crate::rows::Totals;
use crate::selection::Naming;
use crate::status::Stop;
use crate::work::{Content, Reading};

const EXAMPLES: &str = "\
Examples:
  irscore explain reduced.ll                    Every line
  irscore explain crash.ll --function '^main$'  One function
  irscore explain crash.ll --top 10             What to remove first

An operand costs 1, and then 0 for zero or a label, 1 for one, 2 for undef or
poison, 3 for other data, 4 for a global, 5 for a constant expression, 6 for an
argument and 7 for an instruction.";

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

/// What is to be shown of a module.
struct Explanation<'m> {
    totals: Totals,
    /// In source order, or with `--top` the costliest first.
    items: Items<'m>,
    /// The stretches of source to list, in order.
    regions: Vec<Range<usize>>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        // Printing may wait on a pager for as long as it likes, so the file is not mapped.
        let source = match Input::new(&self.file).read() {
            Ok(source) => source,
            Err(failure) => return Ok(out.fail(&self.file, &failure, self.format)?),
        };
        let level = if irscore::is_bitcode(&source) { Level::Full } else { Level::Summary };
        let reading = Reading { level, code_spans: true, is_last: true, ..self.reading.clone() };
        let outcome = reading.one(&self.file, &source, |loaded| {
            let totals = Totals::of(&loaded);
            match loaded.content {
                Content::Mir(machine) => Ok(self.print(out, totals, Items::of_mir(machine))),
                Content::Ir(module) if module.form() == Form::Text => {
                    Ok(self.print(out, totals, Items::of_ir(module)))
                }
                // Bitcode has no lines, so those that `irscore print` gives it are explained.
                Content::Ir(module) => {
                    let mut text = Vec::new();
                    super::print::text(&self.file, module, &mut text)?;
                    let options = reading.options().level(Level::Summary).strict(false);
                    let printed = irscore::parse(&text, &options)
                        .map_err(|it| Failure::refusal(&it, &text))?;
                    Ok(self.print(out, totals, Items::of_ir(&printed)))
                }
            }
        });
        out.accept(outcome, self.format)?.transpose()?;
        super::check_matched(&self.naming, out)
    }

    fn print(&self, out: &mut Output, totals: Totals, items: Items<'_>) -> io::Result<()> {
        let explanation = self.choose(totals, items);
        out.print(self.format, &explanation, |out| match self.top {
            Some(_) => text::ranking(out, &explanation, &self.naming),
            None => text::listing(out, &explanation),
        })
    }

    fn choose<'m>(&self, totals: Totals, mut items: Items<'m>) -> Explanation<'m> {
        let mut regions = Vec::new();
        if self.naming.is_filtering() {
            let chosen: Vec<_> =
                items.functions.iter().map(|it| self.naming.matches(it.0)).collect();
            items.list.retain(|item| item.function.is_some_and(|index| chosen[index]));
            let functions = items.functions.iter().zip(chosen).filter(|&(_, is_chosen)| is_chosen);
            regions.extend(functions.map(|((_, span), _)| span.range()));
            regions.sort_by_key(|region| region.start);
        } else {
            regions.push(0..items.source.len());
        }
        items.locate();
        if let Some(top) = self.top {
            items.list.sort_by_key(|item| Reverse(item.cost));
            items.list.truncate(top);
        }
        Explanation { totals, items, regions }
    }
}
