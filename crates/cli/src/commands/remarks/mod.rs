//! `irscore remarks`: lists, filters and counts optimization remarks.

mod count;
mod filter;
mod list;
mod symbols;

use std::cmp::Reverse;
use std::io::{self, Seek};
use std::path::PathBuf;

use irscore::remarks::{Reader, Remark};

use self::count::{Counts, Group};
use self::filter::Filter;
use self::list::Listing;
use self::symbols::Symbols;
use crate::diagnostic::Failure;
use crate::input::{self, Globs, Input, Rewindable};
use crate::output::{Format, Output};
use crate::selection::Naming;
use crate::status::Stop;
use crate::work::Outcome;

const EXAMPLES: &str = "\
Examples:
  clang -O2 -g -c a.c -fsave-optimization-record
  irscore remarks a.opt.yaml --type missed --pass inline  What was not inlined
  irscore remarks build/ --sort hotness --top 10          The ten hottest
  irscore remarks build/ --count-by pass                  Remarks for each pass";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Remarks in YAML or bitstream form, directories, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    filter: Filter,

    #[command(flatten)]
    naming: Naming,

    /// Count the remarks instead of listing them
    #[arg(long, value_name = "GROUP", conflicts_with = "sort")]
    count_by: Option<Group>,

    /// The order of the list
    #[arg(long, value_enum, value_name = "ORDER", default_value_t)]
    sort: Order,

    /// Show only the first N remarks or counts
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    #[command(flatten)]
    globs: Globs,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Order {
    #[default]
    Input,
    Hotness,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<(), Stop> {
        let inputs = super::expand(&self.paths, &self.globs, input::REMARKS, output)?.list;
        self.report(&inputs, output)?;
        super::check_matched(&self.naming, output)
    }

    fn report(&self, inputs: &[Input], output: &mut Output) -> io::Result<()> {
        let symbols = Symbols::new(&self.naming);
        let top = self.top.unwrap_or(usize::MAX);
        if let Some(group) = self.count_by {
            let mut counts = Counts::new(group);
            let any_read = self.for_each(inputs, &symbols, output, |_, _, remark| {
                counts.add(remark);
                Ok(())
            })?;
            if any_read {
                counts.write(output, self.format, &symbols, top)?;
            }
            return Ok(());
        }

        let mut listing = Listing::new(self.format, output.screen(), &symbols, top);
        let any_read = match self.sort {
            Order::Input => self.for_each(inputs, &symbols, output, |out, input, remark| {
                listing.write(out, input, remark)
            })?,
            Order::Hotness => {
                let mut hottest = Vec::new();
                let any_read = self.for_each(inputs, &symbols, output, |_, input, remark| {
                    hottest.push((input, remark.clone()));
                    if hottest.len() / 2 > top {
                        keep_hottest(&mut hottest, top);
                    }
                    Ok(())
                })?;
                keep_hottest(&mut hottest, top);
                hottest.iter().try_for_each(|(input, it)| listing.write(output, input, it))?;
                any_read
            }
        };
        if any_read {
            listing.finish(output)?;
        }
        Ok(())
    }

    /// Visits the remarks that pass the filters and reports bad inputs. Returns whether any was good.
    fn for_each<'i>(
        &self,
        inputs: &'i [Input],
        symbols: &Symbols<'_>,
        output: &mut Output,
        mut visit: impl FnMut(&mut Output, &'i Input, &Remark) -> io::Result<()>,
    ) -> io::Result<bool> {
        let (mut any_read, mut remark) = (false, Remark::default());
        for input in inputs {
            let outcome = Outcome::new(
                input.path(),
                checked(input).map(|it| Reader::new(it).follow_sections()),
            );
            let Some(mut reader) = output.accept(outcome, self.format)? else { continue };
            any_read = true;
            loop {
                match reader.read_into(&mut remark) {
                    Ok(true)
                        if self.filter.matches(&remark) && symbols.is_shown(remark.function()) =>
                    {
                        visit(output, input, &remark)?;
                    }
                    Ok(true) => {}
                    Ok(false) => break,
                    Err(error) => output.fail(input.path(), &error.into(), self.format)?,
                }
            }
        }
        Ok(any_read)
    }
}

/// Reads an input through once, so that a bad one prints nothing though its remarks are not kept.
fn checked(input: &Input) -> Result<Box<dyn Rewindable>, Failure> {
    let mut bytes = input.rewindable()?;
    let (mut reader, mut remark) = (Reader::new(&mut bytes).follow_sections(), Remark::default());
    while reader.read_into(&mut remark)? {}
    bytes.rewind()?;
    Ok(bytes)
}

/// Ties stay in input order, and remarks without hotness come last.
fn keep_hottest(remarks: &mut Vec<(&Input, Remark)>, top: usize) {
    remarks.sort_by_cached_key(|(_, remark)| Reverse(remark.hotness()));
    remarks.truncate(top);
}
