//! `irscore props`: LLVM's function properties.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use irscore::analysis::{FunctionProperties, PropertyAnalysis, ProposalProperties, Thresholds};
use irscore::ir::{Function, Module};
use irscore::{Name, Note};

use crate::batch::{self, Turn};
use crate::input::{Input, Inputs};
use crate::output::{Format, Output, escape, json};
use crate::reading::Reading;
use crate::rows::Rows;
use crate::selection::Naming;
use crate::status::Stop;

const EXAMPLES: &str = "\
Examples:
  irscore props crash.ll                       What opt 22 prints
  irscore props --set basic --function main -  Nine fields of one function
  irscore props --format csv corpus/           A row for each function";

/// Functions are handed to a thread in parcels of about this many instructions.
const PARCEL: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Set {
    /// The 49 fields of LLVM 22's print<func-properties>
    Detailed,
    /// The first nine of them
    Basic,
    /// True block sizes and a count for every opcode (LLVM review D109661)
    Proposal,
}

impl Set {
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Detailed => FunctionProperties::NAMES,
            Self::Basic => FunctionProperties::BASIC_NAMES,
            Self::Proposal => ProposalProperties::NAMES,
        }
    }
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
// Like LLVM, this command never demangles.
#[command(mut_arg("no_demangle", |option| option.hide(true)))]
pub struct Args {
    /// Files, directories of .ll files, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Which fields to print
    #[arg(long, value_enum, default_value_t = Set::Detailed)]
    set: Set,

    /// How to print them: as LLVM does, or a row for each function
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// A block is big above N instructions [default: 500]
    #[arg(long, value_name = "N", alias = "big-basic-block-instruction-threshold")]
    big_block: Option<u64>,

    /// A block is medium above N instructions; in the proposal, from N [default: 15]
    #[arg(long, value_name = "N", alias = "medium-basic-block-instruction-threshold")]
    medium_block: Option<u64>,

    /// A call has many arguments above N [default: 4]
    #[arg(long, value_name = "N", alias = "call-with-many-arguments-threshold")]
    many_arguments: Option<u64>,

    #[command(flatten)]
    naming: Naming,

    #[command(flatten)]
    reading: Reading,
}

/// What is printed of one module.
struct Measured {
    /// Each definition's name, and its values in the order of [`Set::names`].
    functions: Vec<(Name<'static>, Vec<u64>)>,
    notes: Vec<Note>,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<(), Stop> {
        let inputs = Inputs::expand(&self.paths)?;
        let is_terminal = io::stdout().is_terminal();
        let mut is_first = true;
        let work = |input: &Input, turn: Turn| {
            self.reading.with_module(input, turn, |module| self.measure(module, turn.threads))
        };
        batch::run(&inputs.list, self.reading.threads(), output, work, |out, input, outcome| {
            let Some(measured) = out.accept(input, outcome, self.format)? else { return Ok(()) };
            // A program that reads the text gets LLVM's bytes and no others.
            if self.format == Format::Text && is_terminal && !inputs.is_lone_file {
                writeln!(out, "==> {} <==", input.label())?;
            }
            let (names, mut functions) = (self.set.names(), measured.functions.iter());
            if self.format == Format::Csv && std::mem::take(&mut is_first) {
                Rows::csv_header(out, names.iter().copied())?;
            }
            let mut rows = Rows::new(input, self.reading.llvm, &measured.notes);
            match self.format {
                Format::Text => text(out, self.set, &measured, is_terminal),
                Format::Json => functions.try_for_each(|(name, values)| {
                    rows.json(out, Some(name), json::Object(|| names.iter().zip(values)))
                }),
                Format::Csv => functions.try_for_each(|(name, values)| {
                    rows.csv(out, Some(name), values.iter().copied())
                }),
            }
            .map_err(Stop::from)
        })
    }

    fn thresholds(&self) -> Thresholds {
        let it = Thresholds::new();
        let it = self.big_block.map_or(it, |limit| it.big_block(limit));
        let it = self.medium_block.map_or(it, |limit| it.medium_block(limit));
        self.many_arguments.map_or(it, |limit| it.many_arguments(limit))
    }

    fn measure<'m>(&self, module: &'m Module<'_>, threads: usize) -> Measured {
        let (thresholds, field_count) = (self.thresholds(), self.set.names().len());
        let analysis =
            (self.set != Set::Proposal).then(|| PropertyAnalysis::new(module, thresholds));
        let values = |function| match &analysis {
            Some(analysis) => {
                analysis.of(function).fields().take(field_count).map(|it| it.1).collect()
            }
            None => ProposalProperties::of(function, thresholds).fields().map(|it| it.1).collect(),
        };
        let shown =
            module.functions().filter(|it| !it.is_declaration() && self.naming.matches(it.name()));
        let shown: Vec<_> = shown.collect();
        let instructions: usize = shown.iter().map(|it| it.instructions().len()).sum();
        let parcel = shown.len() / (instructions / PARCEL).max(1) + 1;
        let row = |&it: &Function<'m>| (it.name().clone().into_owned(), values(it));
        Measured {
            functions: batch::map(&shown, parcel, threads, row),
            notes: module.notes().to_vec(),
        }
    }
}

/// Writes what LLVM does, except that a name is escaped for a terminal.
///
/// The text can be longer than the IR, so it is put together without `write!`.
fn text(out: &mut impl Write, set: Set, measured: &Measured, is_terminal: bool) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    let mut text = Vec::new();
    for (name, values) in &measured.functions {
        text.clear();
        text.extend(b"Printing analysis results of CFA for function '");
        match name.text() {
            Some(name) if is_terminal => text.extend(escape::bytes(name).as_bytes()),
            name => text.extend(name.unwrap_or_default()),
        }
        text.extend(b"':\n");
        for (field, &value) in set.names().iter().zip(values) {
            text.extend(field.as_bytes());
            text.extend(b": ");
            text.extend(digits.format(value).as_bytes());
            text.push(b'\n');
        }
        if set != Set::Proposal {
            text.push(b'\n');
        }
        out.write_all(&text)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_act_on_a_terminal() {
        let module = irscore::parse(br#"declare void @"\1B[2J"()"#, &irscore::Options::new());
        let name = module.unwrap().functions().next().unwrap().name().clone().into_owned();
        let measured = Measured { functions: vec![(name, vec![])], notes: vec![] };
        let mut out = Vec::new();
        text(&mut out, Set::Proposal, &measured, true).unwrap();
        assert_eq!(out, b"Printing analysis results of CFA for function '\\x1b[2J':\n");
    }
}
