//! Runs a test on a candidate, and tells one failure from another. It knows nothing of the IR.
//!
//! A [`Runner`] runs a [`Command`] in a way that leaves no file or process behind. A [`Failure`] is
//! read from the [`Run`] that this gives. A [`Tool`] is one of LLVM's programs.
//!
//! A command also knows the shorter commands that may stand for it: with fewer options, with a
//! smaller [`Pipeline`], or with the [`Backend`] of a clang. Its caller tries them.

/// A pattern that is compiled once, where it is first used.
macro_rules! regex {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($pattern).expect("the pattern is sound")
        });
        &*PATTERN
    }};
}

mod clang;
mod command;
mod failure;
mod family;
mod opt;
mod options;
mod pipeline;
mod run;
pub mod shell;
mod tool;

pub use clang::{Backend, is_source};
pub use command::Command;
pub use failure::{Failure, Kind, excerpt};
pub use pipeline::Pipeline;
pub use run::{Ending, Error, Run, Runner};
pub use tool::{Tool, find_program};
