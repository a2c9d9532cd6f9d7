//! The command line as a whole, and its short forms.

use std::ffi::{OsStr, OsString};
use std::fmt::Write;
use std::path::Path;

use anstyle::Style;
use clap::parser::ValueSource;
use clap::{ArgMatches, ColorChoice, CommandFactory, FromArgMatches, Parser};

use crate::commands::{self, Command};

const USAGE: &str = "\
irscore [OPTIONS] FILE            (score)
       irscore [OPTIONS] BEFORE AFTER    (diff)
       irscore [OPTIONS] A B C...        (series)
       irscore COMMAND [OPTIONS] ...";

const EXAMPLES: &str = "\
Examples:
  irscore reduce crash.ll -- llc -O2  Shrink a module while llc fails on it
  irscore before.ll after.ll          What a reduction removed
  irscore crash.ll --top 10           The ten most complex functions
  irscore score --total crash.ll      The bare number
  irscore test new.ll -le old.ll      A condition for a shell script
  irscore print crash.bc              Bitcode as text

Exit codes:
  0 done or true, 1 false, 2 usage or I/O, 3 bad module, 4 unsupported";

/// Tells how complex LLVM IR is, with llvm-reduce's exact score and without LLVM
#[derive(Parser)]
#[command(name = "irscore", version, override_usage = USAGE, after_help = EXAMPLES)]
#[command(help_template = help_template())]
// A later option outranks an earlier one, such as an alias or a wrapper script gives.
#[command(args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value_t, display_order = 100)]
    color: ColorChoice,
}

/// clap lists commands under one heading, so the list by purpose is part of the template.
fn help_template() -> String {
    let mut text = String::from("{about}\n\n{usage-heading} {usage}\n");
    let (heading, literal) = (Style::new().bold().underline(), Style::new().bold());
    for (purpose, commands) in commands::BY_PURPOSE {
        _ = writeln!(text, "\n{heading}{purpose}:{heading:#}");
        for (name, summary) in *commands {
            _ = writeln!(text, "  {literal}{name:12}{literal:#} {summary}");
        }
    }
    format!("{text}\n{heading}Options:{heading:#}\n{{options}}{{after-help}}")
}

/// A command line that has been understood.
pub struct Line {
    pub command: Command,
    pub color: ColorChoice,
    /// The options that were written on it, as in `--no-demangle`.
    pub options: Vec<String>,
}

/// Reads a command line. Help and the version are "errors" with an exit code of 0.
pub fn parse(mut words: Vec<OsString>) -> Result<Line, clap::Error> {
    put_command_first(&mut words);
    commands::mix::respell_options(&mut words);
    let mut matches = Arguments::command().try_get_matches_from(words)?;
    let options = matches.subcommand().map(|(_, it)| written_options(it)).unwrap_or_default();
    let Arguments { command, color } = Arguments::from_arg_matches_mut(&mut matches)?;
    Ok(Line { command, color, options })
}

fn written_options(matches: &ArgMatches) -> Vec<String> {
    let ids = matches.ids().map(clap::Id::as_str);
    let written = ids.filter(|id| matches.value_source(id) == Some(ValueSource::CommandLine));
    written.map(|id| format!("--{}", id.replace('_', "-"))).collect()
}

/// Spells out a short form, and moves a command in front of the options that precede it.
fn put_command_first(words: &mut Vec<OsString>) {
    if words.get(1).is_none_or(|word| is_command(word)) {
        return;
    }
    let operands = operand_positions(words);
    let Some(&first) = operands.first() else { return };
    let is_after_separator = words[..first].iter().any(|word| word == "--");
    if !is_after_separator && (is_command(&words[first]) || is_mistyped_command(&words[first])) {
        words[1..=first].rotate_right(1);
        return;
    }
    let command = match operands.len() {
        1 => "score",
        2 => "diff",
        _ => "series",
    };
    words.insert(1, command.into());
}

fn is_command(word: &OsStr) -> bool {
    word == "help" || word.to_str().is_some_and(<Command as clap::Subcommand>::has_subcommand)
}

/// Whether the word is no file and is close to a command, which clap will then suggest.
fn is_mistyped_command(word: &OsStr) -> bool {
    let suggests =
        |error: clap::Error| error.get(clap::error::ContextKind::SuggestedSubcommand).is_some();
    word.as_encoded_bytes().iter().all(u8::is_ascii_lowercase)
        && !Path::new(word).exists()
        && Arguments::try_parse_from([OsStr::new("irscore"), word]).is_err_and(suggests)
}

/// Finds the words that are neither options nor their values.
fn operand_positions(words: &[OsString]) -> Vec<usize> {
    let mut positions = Vec::new();
    let mut rest = words.iter().enumerate().skip(1);
    while let Some((position, word)) = rest.next() {
        match word.as_encoded_bytes() {
            b"--" => positions.extend(rest.by_ref().map(|(position, _)| position)),
            [b'-', b'-', name @ ..] if !name.contains(&b'=') && takes_value(name) => {
                _ = rest.next()
            }
            [b'-', _, ..] => {}
            _ => positions.push(position),
        }
    }
    positions
}

/// Asks the first command that has this long option. A short option with a value, such as `-o`,
/// must follow its command.
fn takes_value(long: &[u8]) -> bool {
    let look_up = |command: &clap::Command| {
        let mut options = command.get_arguments();
        let option = options.find(|option| option.get_long().map(str::as_bytes) == Some(long))?;
        Some(option.get_action().takes_values())
    };
    let root = Arguments::command();
    // Building a command is what costs, so stop at the first that knows.
    let look_inside = |command: &clap::Command| {
        let mut command = command.clone();
        command.build();
        look_up(&command)
    };
    look_up(&root).or_else(|| root.get_subcommands().find_map(look_inside)).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled_out(line: &str) -> String {
        let mut words = format!("irscore {line}").split(' ').map(OsString::from).collect();
        put_command_first(&mut words);
        words[1..].join(OsStr::new(" ")).into_string().unwrap()
    }

    #[test]
    fn the_number_of_files_picks_the_command() {
        assert_eq!(spelled_out("-"), "score -");
        assert_eq!(spelled_out("--llvm 19 a.ll --top 3"), "score --llvm 19 a.ll --top 3");
        assert_eq!(spelled_out("a.ll --strict b.ll"), "diff a.ll --strict b.ll");
        assert_eq!(spelled_out("--color never a.ll b.ll"), "diff --color never a.ll b.ll");
        assert_eq!(spelled_out("--llvm=19 a.ll b.ll c.ll"), "series --llvm=19 a.ll b.ll c.ll");
        assert_eq!(spelled_out("-- score --top"), "diff -- score --top");
    }

    #[test]
    fn options_may_precede_a_command() {
        assert_eq!(spelled_out("--llvm 19 score a.ll"), "score --llvm 19 a.ll");
        assert_eq!(spelled_out("--function diff a.ll"), "score --function diff a.ll");
        assert_eq!(spelled_out("--version"), "--version");
    }

    /// A doc comment on a command's arguments, or on a group of them, would replace its summary.
    #[test]
    fn building_a_command_keeps_its_summary() {
        for command in Arguments::command().get_subcommands() {
            let mut built = command.clone();
            built.build();
            assert_eq!(built.get_about(), command.get_about());
        }
    }
}
