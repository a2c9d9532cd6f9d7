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
mod props;
mod remarks;
pub mod score;
mod series;
pub mod test;
mod track;

use crate::output::Output;
use crate::status::Stop;

/// Declares each command with its summary. Its module has `Args`, which has `run`.
macro_rules! commands {
    ($($(#[$summary:meta])* $Variant:ident($module:ident),)*) => {
        #[derive(clap::Subcommand)]
        #[command(defer = true)]
        pub enum Command {
            $($(#[$summary])* $Variant($module::Args),)*
        }

        impl Command {
            pub fn run(self, output: &mut Output) -> Result<(), Stop> {
                match self {
                    $(Self::$Variant(args) => args.run(output),)*
                }
            }
        }
    };
}

commands! {
    /// Score each function and the whole module
    Score(score),
    /// Show what changed between two files or two directories
    Diff(diff),
    /// Show a reduction's history, and find its simplest file
    Series(series),
    /// Compare scores, and answer with the exit code
    Test(test),
    /// Log a reducer's candidate, and keep the simplest
    Track(track),
    /// Show the source with each line's cost and the reason for it
    Explain(explain),
    /// Print LLVM's function properties
    Props(props),
    /// Count instructions by category
    Counts(counts),
    /// Count each machine instruction in remarks, or each opcode in IR
    Mix(mix),
    /// List, filter and count optimization remarks
    Remarks(remarks),
    /// Print a shell's completion script
    Completions(completions),
    /// Print the man page
    Man(man),
}
