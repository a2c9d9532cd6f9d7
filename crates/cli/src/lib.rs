//! The `irscore` command: arguments, files and reports. It knows nothing of the grammar.
//!
//! Data flows one way, and no stage uses a later one:
//!
//! | Stage | Makes |
//! |---|---|
//! | `input` | Files and their bytes, from paths |
//! | `work` | An outcome for each module, on several threads and in order |
//! | `rows` | Scores and differences, as plain data |
//! | `output` | Text, JSON, CSV, plots, files and the exit code |
//!
//! `arguments` picks one of the `commands`, and that joins the stages.

mod arguments;
mod commands;
mod demangle;
mod diagnostic;
mod escape;
mod flag;
mod input;
mod log;
mod output;
mod rows;
mod selection;
mod status;
mod work;

use std::ffi::OsString;

/// Runs a command line, whose first word is the program's name, and returns its exit code.
///
/// This is meant as the whole work of a process. It uses the standard streams, may handle signals,
/// and may leave a module's memory for the system to free.
///
/// ```
/// assert_eq!(irscore_cli::run(["irscore", "test", "fixtures/demo/after.ll", "-eq", "21"]), 0);
/// ```
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    match arguments::parse(arguments.into_iter().map(Into::into).collect()) {
        Ok(line) => {
            let mut output = output::Output::new(line.color, line.options);
            let ending = line.command.run(&mut output);
            output.finish(ending) as u8
        }
        // Help and the version come this way too.
        Err(error) => {
            _ = error.print();
            error.exit_code() as u8
        }
    }
}
