//! `irscore counts`: instruction counts by category.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use irscore::analysis::{Category, InstructionCounter};
use irscore::ir::{Function, Module};
use serde::Serialize;

use crate::escape;
use crate::input::{self, Globs};
use crate::output::measures::{Measures, Numbers};
use crate::output::{Format, Output, json};
use crate::selection::Selection;
use crate::status::Stop;
use crate::work::Reading;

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
#[command(mut_arg("top", |it| it.help("Count each of the N functions with the most instructions")))]
#[command(mut_arg("sort", |it| it.help("Count each function, in this order; score is by instructions")))]
pub struct Args {
    /// Files, directories, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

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
        for outcome in self.reading.each(inputs.list, |it| Ok(self.count(it.path, it.ir()?))) {
            let Some(counted) = out.accept(outcome, self.format)? else { continue };
            let is_lone_file = lone_file.as_ref() == Some(&counted.path);
            out.print(self.format, &counted, |out| self.text(out, &counted, is_lone_file))?;
        }
        super::check_matched(&self.selection.naming, out)
    }

    /// The counts of each chosen function, or if none is asked for, those of the module.
    fn count(&self, path: &Path, module: &Module<'_>) -> Measures<InstructionCounter> {
        let columns = InstructionCounter::new().named().map(|(name, _)| name).collect();
        if !self.selection.is_given() {
            let mut counter = InstructionCounter::new();
            counter.add_module(module);
            return Measures::new(path, module, columns, vec![(None, counter)]);
        }
        let row = |function: Function<'_>| {
            let mut counter = InstructionCounter::new();
            counter.add_function(function);
            (Some(function.name().clone().into_owned()), counter)
        };
        let chosen = self.selection.of_ir(module.functions());
        Measures::new(path, module, columns, chosen.into_iter().map(row).collect())
    }

    fn text(
        &self,
        out: &mut Output,
        counted: &Measures<InstructionCounter>,
        is_lone_file: bool,
    ) -> io::Result<()> {
        let (path, naming) = (escape::path(&counted.path), &self.selection.naming);
        counted.rows.iter().try_for_each(|(name, counter)| {
            match name {
                _ if is_lone_file && counted.rows.len() == 1 && !self.selection.is_ranking() => {}
                Some(name) => writeln!(out, "==> {path}: {} <==", naming.label(name))?,
                None => writeln!(out, "==> {path} <==")?,
            }
            write!(out, "{counter}")
        })
    }
}

impl Numbers for InstructionCounter {
    fn object(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Row<T, C, O> {
            #[serde(flatten)]
            totals: T,
            categories: C,
            opcodes: O,
        }
        Row {
            totals: json::Object(|| totals(self)),
            categories: json::Object(|| categories(self)),
            opcodes: json::Object(|| opcodes(self).filter(|&(_, count)| count > 0)),
        }
    }

    fn named(&self) -> impl Iterator<Item = (&'static str, u64)> {
        totals(self).into_iter().chain(categories(self)).chain(opcodes(self))
    }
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
