//! The commands, one module each.
//!
//! A command's arguments are built only when it is chosen. They carry plain comments, as clap would
//! take a doc comment for the command's summary.

mod completions;
mod counts;
mod diff;
mod explain;
mod man;
pub mod mix;
mod passes;
mod print;
mod props;
mod reduce;
mod remarks;
mod run;
mod score;
mod series;
mod test;
mod track;
mod verify;

use std::path::PathBuf;

use crate::flag::Flag;
use crate::input::{Endings, Globs, Inputs};
use crate::output::Output;
use crate::selection::Naming;
use crate::status::{Status, Stop};

/// Declares each command with its summary, under its purpose. Its module has `Args`, which has `run`.
macro_rules! commands {
    ($($purpose:literal { $($Variant:ident($module:ident): $summary:literal,)* })*) => {
        #[derive(clap::Subcommand)]
        #[command(defer = true)]
        pub enum Command {
            $($(#[command(about = $summary)] $Variant($module::Args),)*)*
        }

        impl Command {
            pub fn run(self, output: &mut Output) -> Result<(), Stop> {
                match self {
                    $($(Self::$Variant(args) => args.run(output),)*)*
                }
            }
        }

        /// Each purpose, with the names and summaries of its commands.
        pub const BY_PURPOSE: &[(&str, &[(&str, &str)])] =
            &[$(($purpose, &[$((stringify!($module), $summary)),*])),*];
    };
}

commands! {
    "Score and compare" {
        Score(score): "Score each function and the whole module",
        Explain(explain): "Show the source with each line's cost and the reason for it",
        Diff(diff): "Show what changed between two files or two directories",
        Test(test): "Compare scores, and answer with the exit code",
    }
    "Reduce a test case" {
        Reduce(reduce): "Shrink a module while a test or a failure holds",
        Track(track): "Log a reducer's candidate, and keep the simplest",
        Series(series): "Show a reduction's history, and find its simplest file",
    }
    "Check and convert" {
        Verify(verify): "Say whether LLVM's verifier accepts each module",
        Run(run): "Interpret a program, and say whether its behaviour is defined",
        Print(print): "Write a module as text, as LLVM has read it",
    }
    "Study a compiler's output" {
        Passes(passes): "Show the score after each pass, from a compiler's dump",
        Props(props): "Print LLVM's function properties",
        Counts(counts): "Count instructions by category",
        Mix(mix): "Count each machine instruction in remarks, or each opcode in IR",
        Remarks(remarks): "List, filter and count optimization remarks",
    }
    "Set up" {
        Completions(completions): "Print a shell's completion script",
        Man(man): "Print the man page",
    }
}

/// The inputs that `paths` stand for.
fn expand(
    paths: &[PathBuf],
    globs: &Globs,
    endings: Endings,
    out: &mut Output,
) -> Result<Inputs, Stop> {
    let inputs = Inputs::expand(paths, globs, endings)?;
    if !inputs.has_directory {
        out.ignore(&[Flag::Glob], "without a directory")?;
    }
    Ok(inputs)
}

/// Ends a report that takes `--function`, with a warning if that left nothing to show.
fn check_matched(naming: &Naming, out: &mut Output) -> Result<(), Stop> {
    if naming.has_matched_nothing() && out.status() == Status::Done {
        out.caution("no function matches --function")?;
    }
    Ok(())
}
