//! The `irscore` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    irscore_cli::run(std::env::args_os()).into()
}
