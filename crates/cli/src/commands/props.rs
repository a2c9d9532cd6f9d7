//! `irscore props`: LLVM's function properties.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use irscore::Name;
use irscore::analysis::{FunctionProperties, PropertyAnalysis, ProposalProperties, Thresholds};
use irscore::ir::Function;

use crate::diagnostic::Failure;
use crate::escape;
use crate::flag::Flag;
use crate::input::{self, Globs};
use crate::output::measures::{Measures, Numbers};
use crate::output::{Format, Output};
use crate::selection::Selection;
use crate::status::Stop;
use crate::work::{self, Loaded, Reading};

const EXAMPLES: &str = "\
Examples:
  irscore props crash.ll                       What opt 22 prints
  irscore props --set basic --function main -  Nine fields of one function
  irscore props --format csv corpus/           A row for each function";

/// Fewer instructions than this are not worth another thread.
const LITTLE: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Set {
    /// The 49 fields that LLVM 22's opt prints, or the 50 of LLVM 23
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
#[command(mut_arg("top", |it| it.help("Show only the N functions with the most instructions")))]
#[command(mut_arg("sort", |it| it.help("The order of functions; score is by instructions [default: module]")))]
pub struct Args {
    /// Files, directories, or - for standard input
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
    selection: Selection,

    #[command(flatten)]
    globs: Globs,

    #[command(flatten)]
    reading: Reading,
}

/// The names and the values of a set's fields.
struct Values(Vec<(&'static str, u64)>);

impl Numbers for Values {
    fn named(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.0.iter().copied()
    }
}

type Row = (Option<Name<'static>>, Values);

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        match self.set {
            Set::Detailed => {}
            Set::Basic => out.ignore(
                &[Flag::BigBlock, Flag::MediumBlock, Flag::ManyArguments],
                "on the basic set",
            )?,
            Set::Proposal => out.ignore(&[Flag::ManyArguments], "on the proposal's set")?,
        }
        let inputs = super::expand(&self.paths, &self.globs, input::MODULES, out)?;
        let is_terminal = io::stdout().is_terminal();
        let lone_file = inputs.lone_file();
        for outcome in self.reading.each(inputs.list, |it| self.measure(&it)) {
            let Some(measured) = out.accept(outcome, self.format)? else { continue };
            out.print(self.format, &measured, |out| {
                // A program that reads the text gets LLVM's bytes and no others.
                if is_terminal && lone_file.as_ref() != Some(&measured.path) {
                    writeln!(out, "==> {} <==", escape::path(&measured.path))?;
                }
                text(out, self.set, &measured.rows, is_terminal)
            })?;
        }
        super::check_matched(&self.selection.naming, out)
    }

    fn thresholds(&self) -> Thresholds {
        let it = Thresholds::new();
        let it = self.big_block.map_or(it, |limit| it.big_block(limit));
        let it = self.medium_block.map_or(it, |limit| it.medium_block(limit));
        self.many_arguments.map_or(it, |limit| it.many_arguments(limit))
    }

    fn measure<'m>(&self, loaded: &Loaded<'m>) -> Result<Measures<Values>, Failure> {
        let module = loaded.ir()?;
        let thresholds = self.thresholds();
        // The rows of a table need the same columns, whatever release each file is for.
        let may_vary = self.set == Set::Detailed
            && (self.format != Format::Csv || self.reading.llvm.is_some());
        let analysis =
            (self.set != Set::Proposal).then(|| PropertyAnalysis::new(module, thresholds));
        let values = |function| {
            let mut all: Vec<_> = match &analysis {
                Some(analysis) => analysis.of(function).fields().collect(),
                None => ProposalProperties::of(function, thresholds).fields().collect(),
            };
            let mut names = self.set.names().iter().peekable();
            all.retain(|(name, _)| may_vary || names.next_if_eq(&name).is_some());
            Values(all)
        };
        let shown = self.selection.of_ir(module.functions().filter(|it| !it.is_declaration()));
        let instructions: usize = shown.iter().map(|it| it.instructions().len()).sum();
        let threads = if instructions < LITTLE { 1 } else { loaded.threads };
        let row = |&it: &Function<'m>| (Some(it.name().clone().into_owned()), values(it));
        let rows = work::map(&shown, threads, row);
        let names = match may_vary {
            true => FunctionProperties::blank(module.release()).fields().map(|it| it.0).collect(),
            false => self.set.names().into(),
        };
        Ok(Measures::new(loaded.path, module, names, rows))
    }
}

/// Writes what LLVM does, except that a name is escaped for a terminal.
///
/// The text can be longer than the IR, so it is put together without `write!`.
fn text(out: &mut impl Write, set: Set, rows: &[Row], is_terminal: bool) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    let mut text = Vec::new();
    for (name, values) in rows {
        text.clear();
        text.extend(b"Printing analysis results of CFA for function '");
        match name.as_ref().and_then(Name::text) {
            Some(name) if is_terminal => text.extend(escape::bytes(name).as_bytes()),
            name => text.extend(name.unwrap_or_default()),
        }
        text.extend(b"':\n");
        for (field, value) in values.named() {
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
        let mut out = Vec::new();
        text(&mut out, Set::Proposal, &[(Some(name), Values(vec![]))], true).unwrap();
        assert_eq!(out, b"Printing analysis results of CFA for function '\\x1b[2J':\n");
    }
}
