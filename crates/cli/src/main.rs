//! The `irscore` command: arguments, files and reports. It knows nothing of the grammar.

mod arguments;
mod batch;
mod commands;
mod diagnostic;
mod input;
mod log;
mod output;
mod reading;
mod rows;
mod selection;
mod status;
mod summary;

use std::process::ExitCode;

fn main() -> ExitCode {
    let (command, color) = arguments::parse();
    let mut output = output::Output::new(color);
    let ending = command.run(&mut output);
    output.finish(ending).into()
}
