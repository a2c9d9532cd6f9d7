//! `irscore diff`: what changed between two files, or between two directories file by file.

mod files;
mod rows;
mod text;

use std::path::PathBuf;

use irscore::Change;

use crate::flag::Flag;
use crate::input::{Globs, Input};
use crate::output::{Format, Output, words};
use crate::rows::{Difference, FunctionChange, Matching, Pair, Scale, Scores, Sides};
use crate::selection::Selection;
use crate::status::Stop;
use crate::work::{Loaded, Reading};

const EXAMPLES: &str = "\
Examples:
  irscore diff crash.ll reduced.ll            By part and by function
  irscore diff a.ll b.ll --function '^main$'  Which opcodes came and went
  irscore diff old/ new/ --match demangled    Two builds, file by file
  irscore diff base.jsonl out/                Against saved scores

The exit code is 0 whichever way the score went. To ask, use 'irscore test'.";

const COLUMNS: [&str; 3] = ["before", "after", "change"];

#[derive(Default, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file, a directory, what 'score --format json' wrote of either, or -
    before: PathBuf,

    /// The file or directory to compare it with
    after: PathBuf,

    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// How to pair functions
    #[arg(long = "match", value_name = "HOW", value_enum, default_value_t)]
    matching: Matching,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    globs: Globs,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        let inputs = Input::each(&[&self.before, &self.after])?;
        if !inputs.iter().any(Input::is_directory) {
            out.ignore(&[Flag::Glob], "without a directory")?;
        }
        let work = |it: &Loaded<'_>| Scores::with_opcodes(it, &self.selection.naming);
        let sides =
            Sides { reading: &self.reading, globs: &self.globs, refuses_empty_pipe: false, work };
        let (mut files, mut scale, mut renamed) = (files::Files::default(), Scale::default(), 0);
        for pair in sides.pairs(sides.open(&inputs[0]), sides.open(&inputs[1]))? {
            let Some((name, difference)) = accept(pair, &mut scale, self.format, out)? else {
                continue;
            };
            let functions = difference.functions(self.matching);
            if self.format == Format::Text {
                renamed += self.renamed(&difference, &functions);
            }
            let rows = rows::Rows { args: &self, difference: &difference, functions: &functions };
            out.print(self.format, &rows, |out| match name {
                Some(name) => {
                    files.add(&self, &name, &difference, functions.clone());
                    Ok(())
                }
                None => text::write(out, &self, &difference, functions.clone()),
            })?;
        }
        files.write(out, &self, scale.language())?;
        if renamed > 0 {
            let functions = words::count(renamed, "removed function");
            out.caution(format!("'--match demangled' would pair {functions} with added ones"))?;
        }
        super::check_matched(&self.selection.naming, out)
    }

    /// Applies the selection, with the size of the change for a function's size.
    fn choose<'s>(&self, functions: Vec<FunctionChange<'s>>) -> Vec<FunctionChange<'s>> {
        self.selection
            .apply(functions, self.format.order(), |it| (it.name, it.delta().unsigned_abs()))
    }

    /// How many functions came back under another hash or suffix, and were not paired.
    fn renamed(&self, difference: &Difference, functions: &[FunctionChange<'_>]) -> usize {
        let any = |change| functions.iter().any(|it| it.change() == change);
        if self.matching == Matching::Exact && any(Change::Added) && any(Change::Removed) {
            return functions.len() - difference.functions(Matching::Demangled).len();
        }
        0
    }
}

/// Writes what `diff` with only `--top` would of two modules.
pub fn summarize(
    out: &mut Output,
    before: Scores,
    after: Scores,
    top: usize,
) -> std::io::Result<()> {
    let difference = Difference { before: Some(before), after: Some(after) };
    let args = Args { selection: Selection::top(top), ..Args::default() };
    text::write(out, &args, &difference, difference.functions(Matching::default()))
}

/// A pair's name and its difference. A bad side is reported, and its pair is left out.
pub fn accept(
    pair: Pair,
    scale: &mut Scale,
    format: Format,
    out: &mut Output,
) -> Result<Option<(Option<PathBuf>, Difference)>, Stop> {
    let mut accept = |side: Option<_>| side.map(|it| out.accept(it, format)).transpose();
    let (before, after) = match (accept(pair.before)?, accept(pair.after)?) {
        (Some(None), _) | (_, Some(None)) => return Ok(None),
        (before, after) => (before.flatten(), after.flatten()),
    };
    before.iter().chain(&after).try_for_each(|it| scale.admit(it.totals.input, it.totals.bytes))?;
    Ok(Some((pair.name, Difference { before, after })))
}
