//! `irscore test`: a comparison of scores, answered by the exit code.

use std::cmp::Ordering;
use std::num::IntErrorKind;
use std::path::{Path, PathBuf};

use crate::input::Input;
use crate::output::{Format, Output};
use crate::reading::Reading;
use crate::status::{Status, Stop};

const EXAMPLES: &str = "\
Examples:
  irscore test new.ll -lt old.ll         Is it simpler?
  irscore test --fine new.ll -lt old.ll  ...even if only in what the score ignores?
  irscore test crash.ll -le 100          Is it small enough to report?

The exit code is 0 for true and 1 for false. A bad file is 2, 3 or 4, never false.
In an interestingness test use -le, not -lt: reducers first test the unchanged file.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file, or - for standard input
    pub a: PathBuf,

    /// How A's score must compare with B's
    #[arg(allow_hyphen_values = true)]
    pub op: Operator,

    /// A file or a number. Write ./7 for a file named 7
    #[arg(allow_negative_numbers = true)]
    pub b: PathBuf,

    /// Between two files, break a tie by residual and then by bytes
    #[arg(long)]
    pub fine: bool,

    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Operator {
    #[value(name = "-lt")]
    Less,
    #[value(name = "-le")]
    AtMost,
    #[value(name = "-eq")]
    Equal,
    #[value(name = "-ne")]
    Unequal,
    #[value(name = "-ge")]
    AtLeast,
    #[value(name = "-gt")]
    Greater,
}

impl Operator {
    fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::AtLeast => ordering.is_ge(),
            Self::Greater => ordering.is_gt(),
        }
    }
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<(), Stop> {
        let number = number(&self.b);
        let inputs = match number {
            Some(_) => Input::each(&[&self.a])?,
            None => Input::each(&[&self.a, &self.b])?,
        };
        let mut keys = Vec::new();
        self.reading.for_each_report(&inputs, Format::Text, output, |_, _, report| {
            keys.push(report.map(|report| report.key()));
            Ok(())
        })?;
        let ordering = match (&keys[..], number) {
            ([Some(a)], Some(b)) => i128::from(a.score()).cmp(&b),
            ([Some(a), Some(b)], _) if self.fine => a.cmp(b),
            ([Some(a), Some(b)], _) => a.score().cmp(&b.score()),
            // The bad file has set the exit code.
            _ => return Ok(()),
        };
        if !self.op.holds(ordering) {
            output.raise(Status::False);
        }
        Ok(())
    }
}

/// The whole number that `word` spells, whether or not a file has that name.
fn number(word: &Path) -> Option<i128> {
    let word = word.to_str()?;
    let is_numeral = word.trim_start_matches(['+', '-']).bytes().all(|byte| byte.is_ascii_digit());
    match word.parse::<i128>().map_err(|error| *error.kind()) {
        Ok(number) => Some(number),
        Err(IntErrorKind::PosOverflow) if is_numeral => Some(i128::MAX),
        Err(IntErrorKind::NegOverflow) if is_numeral => Some(i128::MIN),
        Err(_) => None,
    }
}
