//! The project's chores that need LLVM itself. Run `cargo xtask` for the list.

mod bench;
mod compare;
mod debug_names;
mod intrinsics;
mod oracle;
mod project;
mod properties;
mod scores;
mod tables;
mod verdicts;

use std::process::ExitCode;

const USAGE: &str = "\
Usage: cargo xtask TASK

  intrinsics                          Regenerate the table of intrinsics
  debug-names                         Regenerate the table of words in debug info
  tables                              List where the other tables differ from each release
  scores                              Regenerate LLVM's scores for the fixtures
  verdicts [NAME]...                  Regenerate LLVM's verdicts for the verifier's tests
  props                               Regenerate LLVM's function properties for the fixtures
  compare [--llvm N] IRSCORE PATH...  List where a binary disagrees with LLVM
  compare-props [--set SET] IRSCORE PATH...
                                      List where its `props` disagrees with LLVM 22
  bench [--rounds N] [GROUP]...       Time a release build beside LLVM 22

Tasks install the LLVM releases they need on first use, with micromamba and g++.";

fn main() -> anyhow::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["intrinsics"] => intrinsics::regenerate().map(|()| ExitCode::SUCCESS),
        ["debug-names"] => debug_names::regenerate().map(|()| ExitCode::SUCCESS),
        ["tables"] => tables::check(),
        ["scores"] => scores::regenerate().map(|()| ExitCode::SUCCESS),
        ["verdicts", ..] => verdicts::regenerate(&arguments[1..]).map(|()| ExitCode::SUCCESS),
        ["compare", "--llvm", release, irscore, _, ..] => {
            compare::run(oracle::parse_release(release)?, irscore, &arguments[4..])
        }
        ["compare", irscore, _, ..] if !irscore.starts_with('-') => {
            compare::run(oracle::NEWEST, irscore, &arguments[2..])
        }
        ["props"] => properties::regenerate().map(|()| ExitCode::SUCCESS),
        ["compare-props", "--set", set, irscore, _, ..] => {
            properties::compare(set, irscore, &arguments[4..])
        }
        ["compare-props", irscore, _, ..] if !irscore.starts_with('-') => {
            properties::compare("detailed", irscore, &arguments[2..])
        }
        ["bench", ..] => bench::run(&arguments[1..]),
        _ => {
            eprintln!("{USAGE}");
            Ok(ExitCode::from(2))
        }
    }
}
