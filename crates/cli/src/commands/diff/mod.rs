//! `irscore diff`: what changed between two files, or between two directories file by file.

mod rows;
mod text;

use std::io;
use std::path::{Path, PathBuf};

use irscore::{Diff, FunctionDiff, Report};

use crate::input::{self, Input};
use crate::output::{Format, Output};
use crate::reading::Reading;
use crate::selection::Selection;
use crate::status::Stop;

const EXAMPLES: &str = "\
Examples:
  irscore diff crash.ll reduced.ll          By part of the formula and by function
  irscore diff crash.ll reduced.ll --top 5  The five functions that changed most
  irscore diff old/ new/                    File by file

The exit code is 0 whichever way the score went. To ask, use 'irscore test'.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file, a directory of .ll files, or - for standard input
    before: PathBuf,

    /// The file or directory to compare it with
    after: PathBuf,

    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    reading: Reading,
}

/// Which sides an input of the batch belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Removed,
    Added,
    /// It is followed by its [`Role::After`].
    Before,
    After,
}

/// A scored file.
struct Side<'i> {
    input: &'i Input,
    report: Report,
}

/// Two scored files, or one that the other directory lacks.
struct Pair<'i> {
    before: Option<Side<'i>>,
    after: Option<Side<'i>>,
}

impl Pair<'_> {
    /// The change, where a missing file counts as `empty`.
    fn diff<'r>(&'r self, empty: &'r Report) -> Diff<'r> {
        let [before, after] = [&self.before, &self.after]
            .map(|side| side.as_ref().map_or(empty, |side| &side.report));
        Diff::new(before, after)
    }
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<(), Stop> {
        let named = Input::each(&[&self.before, &self.after])?;
        let are_directories = are_directories(&named)?;
        let (inputs, roles) = match are_directories {
            true => pair_by_name(&named[0], &named[1]),
            false => (named, vec![Role::Before, Role::After]),
        };
        let empty = irscore::score(b"", &irscore::Options::new().release(self.reading.llvm));
        let empty = empty.expect("no text is a module");

        let mut files = text::Files::new(&self.before, &self.after);
        let mut is_first = true;
        let mut print = |out: &mut Output, pair: Pair<'_>| -> io::Result<()> {
            let diff = pair.diff(&empty);
            match self.format {
                Format::Text if are_directories => files.add(&pair, diff),
                Format::Text => text::write(out, &pair, diff, &self.selection)?,
                Format::Json => rows::json(out, &pair, diff, &self.functions(diff))?,
                Format::Csv => {
                    let is_first = std::mem::take(&mut is_first);
                    rows::csv(out, &pair, &self.functions(diff), is_first)?;
                }
            }
            Ok(())
        };

        let (mut roles, mut waiting) = (roles.into_iter(), None);
        self.reading.for_each_report(&inputs, self.format, output, |out, input, report| {
            let side = report.map(|report| Side { input, report });
            // A bad file has been reported, and its pair is left out.
            match (roles.next(), waiting.take(), side) {
                (Some(Role::Before), _, side) => waiting = side,
                (Some(Role::After), before @ Some(_), after @ Some(_))
                | (Some(Role::Added), before, after @ Some(_))
                | (Some(Role::Removed), after, before @ Some(_)) => {
                    print(out, Pair { before, after })?;
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(files.write(output, self.reading.llvm)?)
    }

    fn functions<'r>(&self, diff: Diff<'r>) -> Vec<FunctionDiff<'r>> {
        choose(&self.selection, diff.functions(), self.format)
    }
}

/// Applies the selection, with the size of the change for a function's size.
fn choose<'r>(
    selection: &Selection,
    functions: Vec<FunctionDiff<'r>>,
    format: Format,
) -> Vec<FunctionDiff<'r>> {
    selection.apply(functions, format, |it| (it.name(), it.delta().unsigned_abs()))
}

fn are_directories(named: &[Input]) -> Result<bool, Stop> {
    match (named[0].is_directory(), named[1].is_directory()) {
        (before, after) if before == after => Ok(before),
        (is_first, _) => {
            let (directory, other) =
                (&named[usize::from(!is_first)], &named[usize::from(is_first)]);
            let fault =
                if other.is_stdin() || other.path().exists() { "is not" } else { "does not exist" };
            let (directory, other) = (directory.label(), other.label());
            Err(Stop::Usage(format!(
                "cannot compare: {directory} is a directory and {other} {fault}"
            )))
        }
    }
}

/// Merges two directories' files in natural order, with namesakes side by side.
fn pair_by_name(before: &Input, after: &Input) -> (Vec<Input>, Vec<Role>) {
    let list = |root: &Input, role| {
        let named = |input: Input| (relative(input.path(), root.path()).to_owned(), input, role);
        root.modules_under().into_iter().map(named).collect::<Vec<_>>()
    };
    let mut files = list(before, Role::Removed);
    files.extend(list(after, Role::Added));
    files.sort_by(|a, b| input::natural_order(&a.0, &b.0));
    for namesakes in files.chunk_by_mut(|a, b| a.0 == b.0) {
        if let [before, after] = namesakes {
            (before.2, after.2) = (Role::Before, Role::After);
        }
    }
    files.into_iter().map(|(_, input, role)| (input, role)).unzip()
}

fn relative<'p>(path: &'p Path, root: &Path) -> &'p Path {
    path.strip_prefix(root).unwrap_or(path)
}
