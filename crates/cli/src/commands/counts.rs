//! `irscore counts`: instruction counts by category.

use std::io::{self, Write};
use std::path::PathBuf;

use irscore::analysis::{Category, InstructionCounter};
use irscore::ir::{Function, Module};
use irscore::{Name, Note};
use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::input::{Input, Inputs};
use crate::output::{Format, Output, json};
use crate::reading::Reading;
use crate::rows::Rows;
use crate::selection::Naming;
use crate::status::Stop;

const EXAMPLES: &str = "\
Examples:
  irscore counts crash.ll                      The whole module
  irscore counts crash.ll --function '^main$'  One function
  irscore counts --format csv corpus/          A row for each file, with opcodes";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("function", |option| {
    option.help("Count each function whose name, mangled or demangled, matches")
}))]
pub struct Args {
    /// Files, directories of .ll files, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    naming: Naming,

    #[command(flatten)]
    reading: Reading,
}

/// What is printed of one module.
struct Counted {
    /// The counts of each matching function, or those of the module, which has no name.
    rows: Vec<(Option<Name<'static>>, InstructionCounter)>,
    notes: Vec<Note>,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<(), Stop> {
        let inputs = Inputs::expand(&self.paths)?;
        let mut is_first = true;
        let work = |_: &Input, module: &Module<'_>| self.count(module);
        self.reading.for_each(&inputs.list, self.format, output, work, |out, input, counted| {
            let Some(counted) = counted else { return Ok(()) };
            if inputs.is_lone_file && counted.rows.is_empty() {
                out.warn(input.path(), &Diagnostic::new("no function matches --function"))?;
            }
            let rows = Rows::new(input, self.reading.llvm, &counted.notes);
            match self.format {
                Format::Text => self.text(out, input, &counted, inputs.is_lone_file),
                Format::Json => json(out, rows, &counted),
                Format::Csv => csv(out, rows, &counted, std::mem::take(&mut is_first)),
            }
            .map_err(Stop::from)
        })
    }

    fn count(&self, module: &Module<'_>) -> Counted {
        let rows = if self.naming.is_filtering() {
            let row = |function: Function<'_>| {
                let mut counter = InstructionCounter::new();
                counter.add_function(function);
                (Some(function.name().clone().into_owned()), counter)
            };
            module.functions().filter(|it| self.naming.matches(it.name())).map(row).collect()
        } else {
            let mut counter = InstructionCounter::new();
            counter.add_module(module);
            vec![(None, counter)]
        };
        Counted { rows, notes: module.notes().to_vec() }
    }

    fn text(
        &self,
        out: &mut Output,
        input: &Input,
        counted: &Counted,
        is_lone_file: bool,
    ) -> io::Result<()> {
        counted.rows.iter().try_for_each(|(name, counter)| {
            match name {
                _ if is_lone_file && counted.rows.len() == 1 => {}
                Some(name) => {
                    writeln!(out, "==> {}: {} <==", input.label(), self.naming.label(name))?
                }
                None => writeln!(out, "==> {} <==", input.label())?,
            }
            write!(out, "{counter}")
        })
    }
}

fn json(out: &mut Output, mut rows: Rows<'_>, counted: &Counted) -> io::Result<()> {
    #[derive(Serialize)]
    struct Numbers<T, C, O> {
        #[serde(flatten)]
        totals: T,
        categories: C,
        opcodes: O,
    }
    counted.rows.iter().try_for_each(|(name, counter)| {
        let numbers = Numbers {
            totals: json::Object(|| totals(counter)),
            categories: json::Object(|| categories(counter)),
            opcodes: json::Object(|| opcodes(counter).filter(|&(_, count)| count > 0)),
        };
        rows.json(out, name.as_ref(), numbers)
    })
}

fn csv(out: &mut Output, rows: Rows<'_>, counted: &Counted, is_first: bool) -> io::Result<()> {
    if is_first {
        Rows::csv_header(out, columns(&InstructionCounter::new()).map(|(name, _)| name))?;
    }
    counted.rows.iter().try_for_each(|(name, counter)| {
        rows.csv(out, name.as_ref(), columns(counter).map(|(_, count)| count))
    })
}

fn totals(counter: &InstructionCounter) -> [(&'static str, u64); 3] {
    [
        ("total_functions", counter.functions()),
        ("total_blocks", counter.blocks()),
        ("total_instructions", counter.instructions()),
    ]
}

fn categories(counter: &InstructionCounter) -> impl Iterator<Item = (&'static str, u64)> {
    Category::ALL.iter().map(|&category| (category.name(), counter.category(category)))
}

fn opcodes(counter: &InstructionCounter) -> impl Iterator<Item = (&'static str, u64)> {
    counter.opcodes().map(|(opcode, count)| (opcode.name(), count))
}

fn columns(counter: &InstructionCounter) -> impl Iterator<Item = (&'static str, u64)> {
    totals(counter).into_iter().chain(categories(counter)).chain(opcodes(counter))
}
