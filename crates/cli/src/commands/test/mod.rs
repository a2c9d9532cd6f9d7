//! `irscore test`: a comparison of scores, answered by the exit code.

mod culprits;

use std::cmp::Ordering;
use std::io::Write;
use std::num::IntErrorKind;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use irscore::Key;

use self::culprits::Culprit;
use crate::escape;
use crate::flag::Flag;
use crate::input::{Globs, Input};
use crate::output::{Format, Output};
use crate::rows::{Pair, Scale, Scores, Sides, Totals};
use crate::status::{Status, Stop};
use crate::work::{Loaded, Reading};

const EXAMPLES: &str = "\
Examples:
  irscore test new.ll -lt old.ll                Is it simpler?
  irscore test --fine new.ll -lt old.ll         ...if only in its residual?
  irscore test crash.ll -le 100                 Is it small enough to report?
  irscore test out/ -le base.jsonl --margin 2%  A gate in CI

The exit code is 0 for true and 1 for false; a bad file is 2, 3 or 4. In an
interestingness test use -le, not -lt: reducers first test the unchanged file.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file, a directory, or - for standard input
    a: PathBuf,

    /// How A's score must compare with B's
    #[arg(allow_hyphen_values = true)]
    op: Operator,

    /// The same, what 'score --format json' wrote, or a number. Write ./7 for a file named 7
    #[arg(allow_negative_numbers = true)]
    b: PathBuf,

    /// Break a tie by residual and then by bytes
    #[arg(long)]
    fine: bool,

    /// Raise B by this much first, as in 20 or 2.5%
    #[arg(long, value_name = "N[%]")]
    margin: Option<Margin>,

    #[command(flatten)]
    globs: Globs,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Operator {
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

    fn words(self) -> &'static str {
        match self {
            Self::Less => "below",
            Self::AtMost => "at most",
            Self::Equal => "equal to",
            Self::Unequal => "other than",
            Self::AtLeast => "at least",
            Self::Greater => "above",
        }
    }
}

/// Scores are compared in units this small, so that a percentage needs no rounding.
const UNITS: i128 = 100_000_000;

#[derive(Clone, Copy)]
enum Margin {
    Points(u64),
    /// In [`UNITS`] for each point of B.
    Share(i128),
}

impl FromStr for Margin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let share = |percent: f64| Self::Share((percent * (UNITS / 100) as f64).round() as i128);
        let margin = match text.strip_suffix('%') {
            Some(percent) => percent.parse().ok().filter(|it| (0.0..1e9).contains(it)).map(share),
            None => text.parse().ok().map(Self::Points),
        };
        margin.ok_or("expected a whole number or a percentage, not below 0")
    }
}

/// The sums of one side.
#[derive(Clone, Copy, Default)]
struct Sum {
    score: u64,
    residual: u64,
    bytes: u64,
}

impl Sum {
    fn add(&mut self, totals: &Totals) {
        self.score = self.score.saturating_add(totals.score);
        self.residual = self.residual.saturating_add(totals.residual);
        self.bytes = self.bytes.saturating_add(totals.bytes);
    }

    fn tie_breakers(self) -> Key {
        Key::new(0, self.residual, self.bytes)
    }
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        let number = number(&self.b);
        let inputs = Input::each(&[&self.a, &self.b][..if number.is_some() { 1 } else { 2 }])?;
        if !inputs.iter().any(Input::is_directory) {
            out.ignore(&[Flag::Glob], "without a directory")?;
        }
        let work = |it: &Loaded<'_>| Scores::of(it);
        let sides =
            Sides { reading: &self.reading, globs: &self.globs, refuses_empty_pipe: true, work };
        let (a, b) = (sides.open(&inputs[0]), inputs.get(1).map(|input| sides.open(input)));
        // A plain condition stays silent, as scripts ask it thousands of times.
        let is_gate =
            self.margin.is_some() || !a.is_module() || b.as_ref().is_some_and(|b| !b.is_module());
        let pairs = match b {
            Some(b) => sides.pairs(b, a)?,
            None => {
                out.ignore(&[Flag::Fine], "with a number")?;
                Box::new(sides.modules(a).map(|it| Pair {
                    name: None,
                    before: None,
                    after: Some(it),
                }))
            }
        };

        let (mut a, mut b, mut culprits) = (Sum::default(), Sum::default(), Vec::new());
        let mut scale = Scale::default();
        for pair in pairs {
            let Some((name, difference)) =
                super::diff::accept(pair, &mut scale, Format::Text, out)?
            else {
                continue;
            };
            difference.after.iter().for_each(|it| a.add(&it.totals));
            difference.before.iter().for_each(|it| b.add(&it.totals));
            if is_gate && number.is_none() {
                culprits.extend(Culprit::all(name, &difference));
            }
        }
        // A bad file has set the exit code.
        if out.status() != Status::Done {
            return Ok(());
        }
        let limit = self.limit(number.unwrap_or(b.score.into()));
        let mut ordering = (i128::from(a.score) * UNITS).cmp(&limit);
        if self.fine && number.is_none() {
            ordering = ordering.then(a.tie_breakers().cmp(&b.tie_breakers()));
        }
        if !self.op.holds(ordering) {
            out.raise(Status::False);
            if is_gate {
                let (path, limit) = (escape::path(&self.a), limit as f64 / UNITS as f64);
                writeln!(
                    out,
                    "{path} scores {}, which is not {} {limit}",
                    a.score,
                    self.op.words()
                )?;
                Culprit::write(out, culprits, [b.score, a.score])?;
            }
        }
        Ok(())
    }

    /// B with the margin, in [`UNITS`].
    fn limit(&self, b: i128) -> i128 {
        let margin = match self.margin {
            None => 0,
            Some(Margin::Points(points)) => i128::from(points) * UNITS,
            Some(Margin::Share(share)) => b.saturating_abs().saturating_mul(share),
        };
        b.saturating_mul(UNITS).saturating_add(margin)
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
